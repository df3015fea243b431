"""The interface through which training and beam search see every model."""

from abc import ABC, abstractmethod
from typing import Protocol

import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.batching import Batch


class State(Protocol):
    """What a decoder remembers. It has a row for each beam; a set-up's beams are adjacent."""

    def keep_beams(self, rows: Tensor) -> None:
        """Continue from these rows, which may repeat."""

    def keep_setups(self, kept: Tensor) -> None:
        """Drop what beams share, such as the encoder's states, where the mask is false."""


class Network[S: State](nn.Module, ABC):
    """An encoder and a decoder, whose input and output share one table of embeddings."""

    def __init__(self, vocabulary: int, width: int, *, embedding_spread: float) -> None:
        super().__init__()
        self.width = width
        self.embedding_scale = embedding_spread * width**0.5
        self.output = nn.Linear(width, vocabulary)
        nn.init.normal_(self.output.weight, std=width**-0.5)
        nn.init.zeros_(self.output.bias)

    @abstractmethod
    def encode(self, batch: Batch) -> S:
        """The state before the first piece, with one beam for each set-up."""

    @abstractmethod
    def decode(self, pieces: Tensor, state: S) -> Tensor:
        """Advance `state` by (rows, length) pieces, and give (rows, length, features)."""

    def embed(self, pieces: Tensor) -> Tensor:
        table = self.output.weight
        rows = functional.embedding(pieces, table.detach())

        # Autograd would copy the whole table for each lookup. The output layer's gradient is
        # there first, so the rows' can be added to it in place.
        def add_to_table(gradient: Tensor) -> None:
            assert table.grad is not None
            table.grad.index_add_(0, pieces.flatten(), gradient.flatten(0, -2))

        if torch.is_grad_enabled():
            rows.requires_grad_().register_hook(add_to_table)
        return rows * self.embedding_scale

    def loss(self, batch: Batch) -> Tensor:
        """The punchlines' negative log-likelihood, summed over their pieces."""
        features = self.decode(batch.previous, self.encode(batch))[batch.real]
        targets = batch.punchlines[batch.real]
        return functional.cross_entropy(self.output(features), targets, reduction="sum")

    def step(self, pieces: Tensor, state: S) -> Tensor:
        """Advance each row by one piece, and give (rows, vocabulary) log-probabilities."""
        scores = self.output(self.decode(pieces[:, None], state)[:, 0])
        return torch.log_softmax(scores, -1, out=scores)
