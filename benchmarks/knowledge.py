"""Repeat the second step with one thing changed, to see what would make knowledge help.

python -m benchmarks.knowledge JOKES.jsonl --relinked OTHER.jsonl --workspace HOME/training
"""

import argparse
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from safetensors.torch import load_file
from scipy.stats import sem

from benchmarks.exports import read_export
from modeling.allocator import keep_freed_memory
from modeling.batching import Batcher, Encoded, by_length
from modeling.checkpoint import WEIGHTS
from modeling.corpus.wording import wording
from modeling.examples import Example, Triple
from modeling.knowledge.graph import build_graph
from modeling.networks.fusion import FIRST_GATE_BIAS
from modeling.networks.knowledge import KnowledgeTransformer
from modeling.presets import LAPTOP
from modeling.training.loop import Loop, seed_torch
from modeling.training.progress import Progress
from modeling.training.run import Run
from modeling.training.vocabulary import tokenizer_for

STEP = replace(LAPTOP.second_step, updates=800, checks=1)
HEADING = """\
| second step | dev loss | worse with no triples by | with another joke's by | mean gate λ |
| --- | ---: | ---: | ---: | ---: |"""


@dataclass(frozen=True)
class Variant:
    name: str
    relink: Callable[[Example], Sequence[Triple]] = lambda joke: joke.triples
    gate_bias: float = FIRST_GATE_BIAS
    learning_rate: float = STEP.learning_rate

    def apply(self, jokes: Sequence[Example]) -> list[Example]:
        return [joke._replace(triples=tuple(self.relink(joke))) for joke in jokes]


def names_only(joke: Example) -> list[Triple]:
    return [triple for triple in joke.triples if not triple.subject.islower()]


def with_the_answer(joke: Example) -> list[Triple]:
    """The last triple's object becomes the punchline's longest word."""
    answer = max(wording(joke.punchline).split(), key=len)
    return [*joke.triples[:-1], *(last._replace(object=answer) for last in joke.triples[-1:])]


def second_step(
    variant: Variant, first_step: Path, batcher: Batcher, jokes: list[Example]
) -> KnowledgeTransformer:
    seed_torch("")
    network = KnowledgeTransformer(len(batcher.tokenizer), LAPTOP.sizes)
    network.load_state_dict(load_file(first_step / WEIGHTS), strict=False)
    for block in network.decoder_blocks:
        torch.nn.init.constant_(block.fusion.gate.bias, variant.gate_bias)
    train = [batcher.encode(joke) for joke in variant.apply(jokes)]
    schedule = replace(STEP, learning_rate=variant.learning_rate)
    with TemporaryDirectory() as folder:
        loop = Loop(network, batcher, train, [], schedule, "", Path(folder))
        loop.run(Progress(variant.name, 0, schedule.updates), on_progress=lambda _: None)
    return network.eval()


def ablations(jokes: list[Encoded]) -> tuple[list[Encoded], list[Encoded]]:
    """The jokes with no triples, and with those of the linked joke before."""
    graphs = [joke.graph for joke in jokes if joke.graph.nodes]
    lent = iter([graphs[-1], *graphs])
    return (
        [replace(joke, graph=build_graph([])) for joke in jokes],
        [replace(joke, graph=next(lent)) if joke.graph.nodes else joke for joke in jokes],
    )


@torch.no_grad()
def cells(network: KnowledgeTransformer, batcher: Batcher, dev: list[Encoded]) -> Iterator[str]:
    """Losses are in nats a piece. A difference has a 95% interval over the jokes."""
    pieces = np.mean([len(joke.punchline) for joke in dev])
    own, *ablated = (
        np.array([network.loss(batcher.batch([joke])).item() for joke in jokes]) / pieces
        for jokes in (dev, *ablations(dev))
    )
    yield f"{own.mean():.3f}"
    for worse in ablated - own:
        yield f"{worse.mean():.4f} ± {1.96 * sem(worse):.4f}"
    batches = map(batcher.batch, by_length([joke for joke in dev if joke.graph.nodes], 32))
    yield f"{torch.cat([network.trace(batch)[0][batch.real] for batch in batches]).mean():.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jokes", type=Path, help="a .jsonl file from `humorlab export_corpus`")
    parser.add_argument("--relinked", type=Path, required=True, help="the same, with other triples")
    parser.add_argument("--workspace", type=Path, required=True, help="to reuse a first step")
    parser.add_argument("--only", default="", metavar="PATTERN", help="rows whose names match")
    given = parser.parse_args()
    other = {joke.setup: joke.triples for joke in read_export(given.relinked)}
    train, dev = (read_export(given.jokes, split) for split in ("train", "dev"))
    tokenizer = tokenizer_for(
        LAPTOP.vocabulary, sorted(train), workspace=given.workspace, while_waiting=lambda: None
    )
    run = Run(train, dev, LAPTOP, 1, given.workspace, tokenizer, on_progress=lambda _: None)
    first_step = run.first_step()
    linked = [joke for joke in dev if joke.triples][: STEP.dev_jokes]
    batcher = Batcher(tokenizer, LAPTOP.limits, torch.device("cpu"))
    keep_freed_memory()
    print(HEADING)
    for variant in [
        Variant("unchanged"),
        Variant("a triple gives away a word of the punchline", with_the_answer),
        Variant("only names are linked", names_only),
        Variant("the other triples", lambda joke: other[joke.setup]),
        Variant("the gate starts at 0.5", gate_bias=0),
        Variant("a third of the learning rate", learning_rate=STEP.learning_rate / 3),
        Variant("twice the learning rate", learning_rate=STEP.learning_rate * 2),
    ]:
        if not re.search(given.only, variant.name):
            continue
        network = second_step(variant, first_step, batcher, train)
        measured = cells(network, batcher, [batcher.encode(joke) for joke in variant.apply(linked)])
        print(f"| {' | '.join([variant.name, *measured])} |", flush=True)


if __name__ == "__main__":
    main()
