"""A GRU encoder and decoder with additive attention (Bahdanau, Cho and Bengio 2015)."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from modeling.batching import Batch
from modeling.networks.base import Network
from modeling.networks.layers import Bidirectional, Dropout, attention_bias
from modeling.presets import Sizes
from modeling.tokenizer import PAD


@dataclass
class RecurrentState:
    encoded: Tensor  # (set-ups, positions, 2 × width)
    doubled_keys: Tensor  # (set-ups, 1, positions, width)
    bias: Tensor  # (set-ups, 1, positions)
    lower: Tensor  # (rows, width)
    upper: Tensor  # (rows, width)

    def keep_beams(self, rows: Tensor) -> None:
        self.lower, self.upper = self.lower[rows], self.upper[rows]

    def keep_setups(self, kept: Tensor) -> None:
        self.encoded, self.bias = self.encoded[kept], self.bias[kept]
        self.doubled_keys = self.doubled_keys[kept]


class Recurrent[R: RecurrentState](Network[R]):
    """What the GRU and CopyNet share. `reads` is how many reads of the set-up feed the decoder."""

    def __init__(self, vocabulary: int, sizes: Sizes, reads: int) -> None:
        width = sizes.recurrent_width
        # Larger inputs would saturate the gates.
        super().__init__(vocabulary, width, embedding_spread=0.3)
        self.dropout = Dropout(sizes.dropout)
        self.encoder = Bidirectional(nn.GRU, width, width)
        self.bridge = nn.Linear(2 * width, 2 * width)
        self.key = nn.Linear(2 * width, width)
        self.query = nn.Linear(width, width, bias=False)
        self.energy = nn.Linear(width, 1, bias=False)
        self.lower = nn.GRUCell(width + reads * 2 * width, width)
        self.upper = nn.GRUCell(width, width)
        self.readout = nn.Linear(4 * width, width)
        self.readout_norm = nn.LayerNorm(width)

    def read_setups(self, setups: Tensor) -> RecurrentState:
        real = setups != PAD
        encoded, ends = self.encoder(self.dropout(self.embed(setups)), real)
        lower, upper = self.bridge(ends).tanh().chunk(2, -1)
        doubled_keys, bias = 2 * self.key(encoded)[:, None], attention_bias(real)[:, None]
        return RecurrentState(encoded, doubled_keys, bias, lower, upper)

    def attend(self, state: R) -> Tensor:
        """The (set-ups, beams, positions) weights that the last hidden state gives the set-up."""
        queries = self.query(state.upper).view(len(state.encoded), -1, 1, self.width)
        # tanh x = 2 sigmoid 2x − 1, which is three times as fast, and softmax ignores the − 1.
        energies = 2 * self.energy(state.doubled_keys.add(queries, alpha=2).sigmoid_())
        return (energies.squeeze(-1) + state.bias).softmax(-1)

    def advance(self, embedded: Tensor, reads: Tensor, state: R) -> None:
        state.lower = self.lower(torch.cat([embedded, reads], -1), state.lower)
        state.upper = self.upper(self.dropout(state.lower), state.upper)

    def read_out(self, hidden: Tensor, context: Tensor, embedded: Tensor) -> Tensor:
        joined = self.dropout(torch.cat([hidden, context, embedded], -1))
        return self.readout_norm(self.readout(joined).tanh())


class GRU(Recurrent[RecurrentState]):
    def __init__(self, vocabulary: int, sizes: Sizes) -> None:
        super().__init__(vocabulary, sizes, reads=1)

    def encode(self, batch: Batch) -> RecurrentState:
        return self.read_setups(batch.setups)

    def decode(self, pieces: Tensor, state: RecurrentState) -> Tensor:
        embedded = self.dropout(self.embed(pieces))
        hidden, contexts = [], []
        for column in embedded.unbind(1):
            contexts.append((self.attend(state) @ state.encoded).flatten(0, 1))
            self.advance(column, contexts[-1], state)
            hidden.append(state.upper)
        return self.read_out(torch.stack(hidden, 1), torch.stack(contexts, 1), embedded)
