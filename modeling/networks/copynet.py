"""CopyNet (Gu, Lu, Li and Li 2016): the GRU model, which can also copy from the set-up."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from modeling.batching import Batch
from modeling.networks.gru import Recurrent, RecurrentState
from modeling.presets import Sizes

# Stands for minus infinity where a whole row may be masked, which would give NaN.
NEVER = -1e9


@dataclass
class CopyState(RecurrentState):
    setups: Tensor  # (set-ups, 1, positions) the pieces that can be copied
    copy_keys: Tensor  # (set-ups, positions, width)
    copy_scores: Tensor  # (rows, positions) of the last step

    def keep_beams(self, rows: Tensor) -> None:
        super().keep_beams(rows)
        self.copy_scores = self.copy_scores[rows]

    def keep_setups(self, kept: Tensor) -> None:
        super().keep_setups(kept)
        self.setups, self.copy_keys = self.setups[kept], self.copy_keys[kept]


class CopyNet(Recurrent[CopyState]):
    """Its features are the GRU model's, followed by a copy score for each place in the set-up."""

    def __init__(self, vocabulary: int, sizes: Sizes) -> None:
        super().__init__(vocabulary, sizes, reads=2)
        self.copy_key = nn.Linear(2 * self.width, self.width)

    def encode(self, batch: Batch) -> CopyState:
        state = self.read_setups(batch.setups)
        return CopyState(
            **vars(state),
            setups=batch.setups[:, None],
            copy_keys=self.copy_key(state.encoded).tanh(),
            copy_scores=state.bias[:, 0],
        )

    def decode(self, pieces: Tensor, state: CopyState) -> Tensor:
        embedded = self.dropout(self.embed(pieces))
        hidden, contexts, copy_scores = [], [], []
        for piece, column in zip(pieces.unbind(1), embedded.unbind(1), strict=True):
            weights = torch.stack([self.attend(state), self._select(piece, state)], 2)
            reads = (weights.flatten(1, 2) @ state.encoded).view(len(pieces), -1)
            self.advance(column, reads, state)
            beams = state.upper.view(len(state.setups), -1, self.width)
            state.copy_scores = (beams @ state.copy_keys.mT + state.bias).flatten(0, 1)
            hidden.append(state.upper)
            contexts.append(reads[:, : 2 * self.width])
            copy_scores.append(state.copy_scores)
        features = self.read_out(torch.stack(hidden, 1), torch.stack(contexts, 1), embedded)
        return torch.cat([features, torch.stack(copy_scores, 1)], -1)

    def loss(self, batch: Batch) -> Tensor:
        features = self.decode(batch.previous, self.encode(batch))[batch.real]
        scores = self._scores(features).log_softmax(-1, dtype=torch.float32)
        targets = batch.punchlines[batch.real][:, None]
        setups = batch.setups[batch.real.nonzero()[:, 0]]
        # A target can be generated, or copied from any place that holds it.
        places = torch.arange(self.output.out_features, scores.shape[1], device=scores.device)
        ways = scores.gather(1, torch.cat([targets, places.expand_as(setups)], 1))
        wrong = torch.cat([targets, setups], 1) != targets
        return -ways.masked_fill(wrong, -torch.inf).logsumexp(1).sum()

    def step(self, pieces: Tensor, state: CopyState) -> Tensor:
        chances = self._scores(self.decode(pieces[:, None], state)[:, 0]).softmax(-1)
        generated, copied = chances.tensor_split([self.output.out_features], 1)
        setups = state.setups[:, 0].repeat_interleave(len(pieces) // len(state.setups), 0)
        return generated.scatter_add_(1, setups, copied).log_()

    def _scores(self, features: Tensor) -> Tensor:
        """Generate scores and then copy scores, for the one softmax over both modes."""
        readout, copy_scores = features.tensor_split([self.width], 1)
        return torch.cat([self.output(readout), copy_scores], 1)

    def _select(self, piece: Tensor, state: CopyState) -> Tensor:
        """Selective read: weights on the places that the last piece may have been copied from."""
        setups, _, positions = state.setups.shape
        holds_it = (state.setups == piece.view(setups, -1, 1)) & (state.bias == 0)
        scores = state.copy_scores.view(setups, -1, positions).masked_fill(~holds_it, NEVER)
        return scores.softmax(-1) * holds_it
