"""A writer of punchlines with given lengths, so that untrained weights do a real model's work."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from benchmarks.paper_size import untrained
from modeling.batching import Batch, Batcher
from modeling.examples import Example
from modeling.networks.base import State
from modeling.search import Decoding
from modeling.tokenizer import END, PAD
from modeling.writer import Writer

NEVER = -1e4


@dataclass
class Countdown:
    inner: State
    left: Tensor  # (set-ups,) pieces still to write

    def keep_beams(self, rows: Tensor) -> None:
        self.inner.keep_beams(rows)

    def keep_setups(self, kept: Tensor) -> None:
        self.inner.keep_setups(kept)
        self.left = self.left[kept]


class ForcedWriter:
    """It has no length reward and no ban on repeats, which each engine defines in its own way."""

    def __init__(self, model: str, batcher: Batcher) -> None:
        self.lengths: dict[tuple[int, ...], int] = {}
        network = untrained(model)
        plain = Decoding(length_reward=0, no_repeat=1000, max_pieces=1000)
        self.writer = replace(Writer.of(network, batcher), decoding=plain)
        alphabet = self.writer.alphabet
        network.output.bias.data[[END, *alphabet.banned.tolist(), *alphabet.blank.tolist()]] = NEVER
        self._encode, self._step = network.encode, network.step
        vars(network).update(encode=self.encode, step=self.step)

    def punchlines(self, jokes: Sequence[Example], lengths: Sequence[int]) -> list[str]:
        setups = (tuple(self.writer.batcher.encode(Example(joke.setup)).setup) for joke in jokes)
        self.lengths = dict(zip(setups, lengths, strict=True))
        return self.writer.punchlines(jokes)

    def encode(self, batch: Batch) -> Countdown:
        left = [self.lengths[tuple(setup[setup != PAD].tolist())] for setup in batch.setups]
        return Countdown(self._encode(batch), torch.tensor(left))

    def step(self, pieces: Tensor, state: Countdown) -> Tensor:
        chances = self._step(pieces, state.inner)
        due = state.left.repeat_interleave(len(pieces) // len(state.left)) <= 0
        chances[:, END] = torch.where(due, 0, -torch.inf)
        state.left -= 1
        return chances
