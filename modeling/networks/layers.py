"""Layers that more than one model uses."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn


def attention_bias(real: Tensor) -> Tensor:
    """What to add to attention scores so that only the real positions get weight."""
    return torch.where(real, 0.0, -torch.inf)


def padded(packed: Tensor, real: Tensor) -> Tensor:
    """The (rows, positions, features) tensor whose real positions are the rows of `packed`."""
    return packed.new_zeros(*real.shape, packed.shape[1]).index_put_((real,), packed)


class Dropout(nn.Dropout):
    """Draws its mask from `rand`, which on a CPU is twice as fast as `bernoulli`."""

    def forward(self, states: Tensor) -> Tensor:
        if not (self.training and self.p):
            return states
        return states * torch.rand_like(states).ge_(self.p).div_(1 - self.p)


@dataclass(frozen=True)
class Memory:
    """What attention looks at."""

    keys: Tensor  # (rows, heads, positions, width / heads)
    values: Tensor  # the same
    bias: Tensor  # broadcasts to (rows, heads, queries, positions)

    def __getitem__(self, rows: Tensor) -> Memory:
        return Memory(self.keys[rows], self.values[rows], self.bias[rows])

    def read(self, queries: Tensor) -> tuple[Tensor, Tensor]:
        """The mixed values, shaped as `queries`, and (rows, heads, queries, positions) weights.

        Where `queries` has several beams for each row of the memory, they all read that one row.
        """
        rows, heads, _, size = self.keys.shape
        by_head = queries.view(rows, -1, heads, size).transpose(1, 2)
        weights = torch.add(self.bias, by_head @ self.keys.mT, alpha=size**-0.5).softmax(-1)
        return (weights @ self.values).transpose(1, 2).reshape(queries.shape), weights


class Attention(nn.Module):
    """Multi-head attention, whose keys and values are computed apart so that they can be kept."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(width, 2 * width)
        self.output = nn.Linear(width, width)

    def remember(self, packed: Tensor, real: Tensor) -> Memory:
        """The memory of (real positions, width) states, padded only after the projection."""
        keys, values = self.split(padded(self.key_value(packed), real))
        return Memory(keys, values, attention_bias(real)[:, None, None])

    def among(self, packed: Tensor, real: Tensor) -> Tensor:
        """Self-attention within each row, for (real positions, width) states."""
        mixed, _ = self.remember(packed, real).read(padded(self.query(packed), real))
        return self.output(mixed[real])

    def split(self, keys_values: Tensor) -> tuple[Tensor, Tensor]:
        keys, values = keys_values.unflatten(-1, (2, self.heads, -1)).permute(2, 0, 3, 1, 4)
        return keys.contiguous(), values.contiguous()

    def forward(self, states: Tensor, memory: Memory) -> tuple[Tensor, Tensor]:
        """The result, shaped as `states`, and the weights."""
        mixed, weights = memory.read(self.query(states))
        return self.output(mixed), weights


class Bidirectional(nn.Module):
    """A recurrent layer in each direction. Padding is read last both ways, so it changes nothing.

    PyTorch's packed sequences do the same, but their backward pass is slow on a CPU.
    """

    def __init__(self, layer: type[nn.GRU | nn.LSTM], inputs: int, width: int) -> None:
        super().__init__()
        self.rightward = layer(inputs, width, batch_first=True)
        self.leftward = layer(inputs, width, batch_first=True)

    def forward(self, inputs: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        """All (rows, positions, 2 × width) states, and both directions' last (rows, 2 × width)."""
        rows = torch.arange(len(real), device=real.device)
        last = real.sum(1) - 1
        positions = torch.arange(real.shape[1], device=real.device)
        mirrored = rows[:, None], torch.where(real, last[:, None] - positions, positions)
        rightward = self.rightward(inputs)[0]
        leftward = self.leftward(inputs[mirrored])[0][mirrored]
        ends = torch.cat([rightward[rows, last], leftward[:, 0]], -1)
        return torch.cat([rightward, leftward], -1), ends
