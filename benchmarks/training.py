"""Training at the paper's size, with PyTorch's usual threads.

All train on the same jokes: HumorLab in its batches of even length, the others in shuffled ones.
"""

import random
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial

from benchmarks.comparing import Comparison, interleave
from benchmarks.contenders import contender
from benchmarks.environments import programs_of
from benchmarks.options import Options
from benchmarks.paper_size import batcher_for, read_jokes
from modeling.batching import Encoded, by_length
from modeling.presets import PAPER

UPDATES, MOST_JOKES, MOST_GIGABYTES = 10, 75_000, 2
SIZE = PAPER.first_step.batch_size


def compare(options: Options) -> Iterator[Comparison]:
    jokes = [batcher_for(options).encode(joke) for joke in read_jokes(options)[:MOST_JOKES]]
    every = by_length(jokes, SIZE)
    # Evenly spaced, so that short and long punchlines have their usual shares.
    even = [every[(2 * number + 1) * len(every) // (2 * UPDATES)] for number in range(UPDATES)]
    drawn = [joke for batch in even for joke in batch]
    random.Random(0).shuffle(drawn)
    shuffled = [drawn[first : first + SIZE] for first in range(0, len(drawn), SIZE)]
    theirs = programs_of("transformers") / "python"
    trainers = {
        "plain": (shuffled, sys.executable, "benchmarks.peers.plain_training"),
        "transformers": (shuffled, theirs, "benchmarks.peers.transformers_training"),
        "float32": (even, sys.executable, "benchmarks.our_training", "transformer", "--float32"),
        **{
            model: (even, sys.executable, "benchmarks.our_training", model)
            for model in ("transformer", "gru", "copynet")
        },
    }
    with ExitStack() as stack:
        contenders = {}
        for name, (batches, *command) in trainers.items():
            train = stack.enter_context(contender(*command))
            train(batches=_pieces(batches[-2:]))  # Adam's state is made in the first update
            contenders[name] = partial(train, batches=_pieces(batches))
        measured = interleave(contenders, options.rounds)
    speeds = {name: [speed for speed, _ in rounds] for name, rounds in measured.items()}
    for what, peer, us, them, target in [
        ("training", "a plain script", "transformer", "plain", 3),
        ("training", "transformers", "transformer", "transformers", 2.4),
        ("training, held to float32", "a plain script", "float32", "plain", 3),
        ("training, held to float32", "transformers", "float32", "transformers", 2.4),
        ("training CopyNet", "our GRU", "copynet", "gru", 0.6),
    ]:
        yield Comparison(what, peer, "pieces/s", speeds[us], speeds[them], target)
    _, peak = measured["transformer"][-1]
    yield Comparison("training's peak memory", "the limit", "GB", [peak], [MOST_GIGABYTES], 1)


def _pieces(batches: Sequence[list[Encoded]]) -> list[list[tuple[list[int], list[int]]]]:
    return [[(joke.setup, joke.punchline) for joke in batch] for batch in batches]
