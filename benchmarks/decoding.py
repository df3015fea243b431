"""Beam-5 decoding at the paper's size, on one thread, as a worker does it.

HumorLab, transformers and CTranslate2 get the same weights, and must write the same punchlines.
"""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from safetensors.torch import save_file

from benchmarks.comparing import Comparison, interleave
from benchmarks.contenders import contender
from benchmarks.environments import programs_of
from benchmarks.forced import ForcedWriter
from benchmarks.options import Options
from benchmarks.paper_size import batcher_for, read_jokes
from modeling.batching import Batcher
from modeling.examples import Example
from modeling.presets import MODELS

BATCHED, ALONE = 128, 8
UNIT = "set-ups/s"


@dataclass
class Task:
    """Set-ups in order of length, and the pieces that each punchline is to have."""

    batcher: Batcher
    jokes: list[Example]
    lengths: list[int]
    expected: list[str] | None = None

    @classmethod
    def draw(cls, options: Options, count: int) -> Task:
        batcher = batcher_for(options)
        distinct = {joke.setup: joke for joke in read_jokes(options)[: 2 * count]}
        jokes = sorted([*distinct.values()][:count], key=lambda j: len(batcher.encode(j).setup))
        return cls(batcher, jokes, [len(batcher.encode(joke).punchline) - 1 for joke in jokes])

    def evened(self, extra: int = 0) -> Task:
        """The same, with every punchline of the mean length."""
        mean = round(statistics.mean(self.lengths)) + extra
        return Task(self.batcher, self.jokes, [mean] * len(self.jokes))

    def by_us(self, writer: ForcedWriter, *, alone: bool = False, check: bool = True) -> float:
        size, started, found = 1 if alone else len(self.jokes), time.perf_counter(), []
        for first in range(0, len(self.jokes), size):
            part = slice(first, first + size)
            found += writer.punchlines(self.jokes[part], self.lengths[part])
        seconds = time.perf_counter() - started
        if check:
            self._check(found)
        return len(found) / seconds

    def by_peer(self, ask: Callable[..., Any], **options: bool) -> float:
        setups = [self.batcher.encode(joke).setup for joke in self.jokes]
        seconds, found = ask(setups=setups, lengths=self.lengths, **options)
        self._check([self.batcher.tokenizer.decode(pieces) for pieces in found])
        return len(found) / seconds

    def _check(self, found: list[str]) -> None:
        self.expected = self.expected or found
        if differing := sum(a != b for a, b in zip(found, self.expected, strict=True)):
            raise SystemExit(f"The engines differ on {differing} of {len(found)} punchlines.")


def compare(options: Options) -> Iterator[Comparison]:
    torch.set_num_threads(1)
    writers = {model: ForcedWriter(model, batcher_for(options)) for model in MODELS}
    ours = writers["transformer"]
    many, few = Task.draw(options, BATCHED), Task.draw(options, ALONE)
    # CTranslate2 stops with no step for the end, so it writes one piece more in as many steps.
    even, even_with_end = many.evened(), many.evened(extra=1)
    with ExitStack() as stack:
        weights = Path(stack.enter_context(TemporaryDirectory()), "weights.safetensors")
        save_file(ours.writer.network.state_dict(), weights)
        generate, translate = (
            stack.enter_context(
                contender(
                    programs_of(peer) / "python", f"benchmarks.peers.{peer}_decoding", weights
                )
            )
            for peer in ("transformers", "ctranslate2")
        )
        few.by_peer(generate, alone=False, cached=False)
        few.by_peer(translate)
        others = ("knowledge", "gru", "copynet")
        speeds = interleave(
            {
                "generate": partial(many.by_peer, generate, alone=False),
                "transformer": partial(many.by_us, ours),
                **{model: partial(many.by_us, writers[model], check=False) for model in others},
                "even": partial(even.by_us, ours),
                "translate": partial(even_with_end.by_peer, translate),
                "alone": partial(few.by_us, ours, alone=True),
                "generate alone": partial(few.by_peer, generate, alone=True),
            },
            options.rounds,
        )
    for what, peer, us, them, target in [
        ("decoding, batched", "transformers", "transformer", "generate", 2.5),
        ("decoding, batched, one length", "CTranslate2", "even", "translate", 1.0),
        ("decoding one set-up", "transformers", "alone", "generate alone", 2.0),
        ("decoding with knowledge", "our Transformer", "knowledge", "transformer", 0.7),
        ("decoding with CopyNet", "our GRU", "copynet", "gru", 0.6),
    ]:
        yield Comparison(what, peer, UNIT, speeds[us], speeds[them], target)
