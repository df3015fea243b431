"""Batched beam search over any network's cached state."""

from dataclasses import dataclass

import torch
from torch import Tensor

from modeling.batching import Batch
from modeling.networks.base import Network
from modeling.tokenizer import END, START, Tokenizer

BLOCK = 64


@dataclass(frozen=True)
class Decoding:
    """A punchline scores its log-probability, plus `length_reward` for each of its first
    `rewarded_pieces` pieces (Huang, Zhao and Ma 2017). No run of `no_repeat` pieces comes twice.
    """

    beam: int = 5
    length_reward: float = 1.0
    rewarded_pieces: int = 12
    no_repeat: int = 3
    max_pieces: int = 40

    def reward(self, pieces: int) -> float:
        return self.length_reward * min(pieces, self.rewarded_pieces)


@dataclass(frozen=True)
class Alphabet:
    """The pieces that are never written, and those that show nothing and so cannot come last."""

    banned: Tensor
    blank: Tensor

    @classmethod
    def of(cls, tokenizer: Tokenizer, device: torch.device) -> Alphabet:
        pieces = [piece for piece in range(len(tokenizer)) if piece != END]
        banned = [piece for piece in pieces if not tokenizer.is_writable(piece)]
        blank = [piece for piece in pieces if not tokenizer.decode([piece])]
        return cls(torch.tensor(banned, device=device), torch.tensor(blank, device=device))


@torch.inference_mode()
def beam_search(
    network: Network, batch: Batch, alphabet: Alphabet, decoding: Decoding
) -> list[list[int]]:
    """The best punchline's pieces for each set-up, without START and END."""
    state = network.encode(batch)
    count, device = len(batch.setups), batch.setups.device
    best: list[list[int]] = [[] for _ in range(count)]
    # These have a row for each set-up that is still being searched; `written` for each beam.
    setups = torch.arange(count, device=device)
    best_scores = torch.full((count,), -torch.inf, device=device)
    scores = torch.zeros(count, 1, device=device)
    written = torch.full((count, 1), START, device=device)

    for length in range(decoding.max_pieces + 1):
        chances = network.step(written[:, -1], state)
        forbid(chances, written, alphabet, decoding)
        scores, rows, pieces = _best_extensions(scores, chances, decoding.beam)

        ended = pieces == END
        top, beams = scores.masked_fill(~ended, -torch.inf).max(1)
        top += decoding.reward(length)
        for place in (top > best_scores).nonzero()[:, 0].tolist():
            best[setups[place]] = written[rows[place, beams[place]], 1:].tolist()
        best_scores = best_scores.maximum(top)
        scores = scores.masked_fill(ended, -torch.inf)

        # Log-probabilities only fall and the reward is bounded, so stopping here loses nothing.
        hopeful = scores.amax(1) + decoding.reward(decoding.max_pieces) > best_scores
        if not hopeful.any():
            break
        if not hopeful.all():
            state.keep_setups(hopeful)
            setups, best_scores = setups[hopeful], best_scores[hopeful]
            scores, rows, pieces = scores[hopeful], rows[hopeful], pieces[hopeful]
        state.keep_beams(rows.flatten())
        written = torch.cat([written[rows.flatten()], pieces.view(-1, 1)], 1)
    return best


def forbid(chances: Tensor, written: Tensor, alphabet: Alphabet, decoding: Decoding) -> None:
    """Take out of (rows, vocabulary) log-probabilities the pieces that may not come next."""
    length = written.shape[1] - 1
    chances.index_fill_(1, alphabet.banned, -torch.inf)
    chances[:, END].masked_fill_(torch.isin(written[:, -1], alphabet.blank), -torch.inf)
    if length == decoding.max_pieces - 1:
        chances.index_fill_(1, alphabet.blank, -torch.inf)
    if length == decoding.max_pieces:
        chances[:, END + 1 :] = -torch.inf
    if length >= decoding.no_repeat:
        runs = written.unfold(1, decoding.no_repeat, 1)
        repeats = (runs[:, :, :-1] == runs[:, -1:, 1:]).all(2)
        chances.scatter_(1, runs[:, :, -1].where(repeats, START), -torch.inf)


def _best_extensions(scores: Tensor, chances: Tensor, beam: int) -> tuple[Tensor, Tensor, Tensor]:
    """For each set-up's `beam` best next steps: the score, the row it extends, and the piece."""
    setups, beams = scores.shape
    chances, pieces = largest(chances, beam)
    totals = (scores.view(-1, 1) + chances).view(setups, -1)
    scores, chosen = totals.topk(min(beam, totals.shape[1]))
    first_rows = torch.arange(setups, device=scores.device)[:, None] * beams
    return scores, first_rows + chosen // pieces.shape[1], pieces.view(setups, -1).gather(1, chosen)


def largest(values: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`topk` for each row, several times as fast on long ones.

    The largest values lie in the blocks with the largest maxima, or after the last whole block.
    """
    rows, length = values.shape
    if length <= count * BLOCK:
        return values.topk(min(count, length))
    columns = torch.arange(length, device=values.device)
    blocks = values.unfold(1, BLOCK, BLOCK).amax(2).topk(count, sorted=False).indices
    within = (blocks[..., None] * BLOCK + columns[:BLOCK]).flatten(1)
    places = torch.cat([within, columns[length - length % BLOCK :].expand(rows, -1)], 1)
    top, chosen = values.gather(1, places).topk(count)
    return top, places.gather(1, chosen)
