"""Drawing many punchlines for one set-up."""

from collections import Counter
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from modeling.batching import Batch
from modeling.networks.base import Network
from modeling.search import Alphabet, Decoding, forbid, largest
from modeling.tokenizer import END, START


@dataclass(frozen=True)
class Sampling:
    """Each piece is drawn from the `top` likeliest, and a sample is cut after `longest` pieces."""

    samples: int = 1024
    top: int = 20
    temperature: float = 0.9
    longest: int = 24
    seed: int = 0


@torch.inference_mode()
def sample(
    network: Network, batch: Batch, alphabet: Alphabet, decoding: Decoding, sampling: Sampling
) -> Counter[tuple[int, ...]]:
    """How often each punchline was drawn for the batch's one set-up.

    Samples that begin alike share a row, so a likely beginning is computed once.
    """
    decoding = replace(decoding, max_pieces=min(decoding.max_pieces, sampling.longest))
    state, device = network.encode(batch), batch.setups.device
    generator = torch.Generator(device).manual_seed(sampling.seed)
    written = torch.full((1, 1), START, device=device)
    counts = torch.full((1,), sampling.samples, device=device)
    drawn: Counter[tuple[int, ...]] = Counter()
    while len(written):
        chances = network.step(written[:, -1], state)
        forbid(chances, written, alphabet, decoding)
        chances, pieces = largest(chances, sampling.top)
        shares = share_out(counts, (chances / sampling.temperature).softmax(1), generator)
        rows, ranks = shares.nonzero(as_tuple=True)
        written = torch.cat([written[rows], pieces[rows, ranks, None]], 1)
        counts, ended = shares[rows, ranks], written[:, -1] == END
        finished = map(tuple, written[ended, 1:-1].tolist())
        drawn.update(dict(zip(finished, counts[ended].tolist(), strict=True)))
        written, counts = written[~ended], counts[~ended]
        state.keep_beams(rows[~ended])
    return drawn


def share_out(counts: Tensor, chances: Tensor, generator: torch.Generator) -> Tensor:
    """Split each row's count by systematic sampling, which varies less than separate draws."""
    edges = chances.double().cumsum(1)
    offsets = torch.rand(len(counts), 1, generator=generator, device=counts.device)
    below = (edges / edges[:, -1:] * counts[:, None] + offsets).long()
    return below.diff(prepend=torch.zeros_like(below[:, :1]))
