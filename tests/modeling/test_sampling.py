import itertools
import math
from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from modeling.presets import MODELS
from modeling.sampling import Sampling, sample, share_out
from modeling.search import Decoding
from modeling.tokenizer import END
from tests.modeling.test_search import ALPHABET, SETUPS, VOCABULARY, allowed, batch_of, chance
from tests.modeling.toys import network

DECODING = Decoding(max_pieces=3, no_repeat=2)


def plain_chances(made, setup, sampling, begun=(), so_far=1.0):
    """Each punchline's chance of being drawn, worked out with no cache and no shared rows."""
    if END in begun:
        return {begun[:-1]: so_far}
    longer = [(*begun, piece) for piece in range(END, VOCABULARY)]
    scores = {p: chance(made, setup, p) for p in longer if allowed(p, DECODING)}
    kept = sorted(scores, key=scores.get, reverse=True)[: sampling.top]
    weights = [math.exp(scores[pieces] / sampling.temperature) for pieces in kept]
    chances = {}
    for pieces, weight in zip(kept, weights, strict=True):
        chances |= plain_chances(made, setup, sampling, pieces, so_far * weight / sum(weights))
    return chances


@pytest.mark.parametrize(("model", "top"), list(itertools.product(MODELS, [2, 20])))
def test_punchlines_are_drawn_as_often_as_the_model_says(model, top):
    made, sampling = network(model, VOCABULARY).eval(), Sampling(10_000, top, temperature=2)
    drawn = sample(made, batch_of(SETUPS[:1]), ALPHABET, DECODING, sampling)
    expected = plain_chances(made, SETUPS[0], sampling)
    assert drawn.total() == sampling.samples
    assert drawn.keys() <= expected.keys()
    for pieces, share in expected.items():
        assert drawn[pieces] == pytest.approx(share * sampling.samples, abs=DECODING.max_pieces + 1)


@pytest.mark.parametrize(("longest", "expected"), [(2, 2), (9, DECODING.max_pieces)])
def test_the_lower_cap_ends_a_sample(longest, expected):
    made, sampling = network("gru", VOCABULARY).eval(), Sampling(temperature=2, longest=longest)
    drawn = sample(made, batch_of(SETUPS[:1]), ALPHABET, DECODING, sampling)
    assert max(map(len, drawn)) == expected


def test_the_seed_alone_decides_the_draw():
    made, sampling = network("gru", VOCABULARY).eval(), Sampling(samples=8, temperature=2)
    first, again, other = (
        sample(made, batch_of(SETUPS[:1]), ALPHABET, Decoding(), replace(sampling, seed=seed))
        for seed in (1, 1, 2)
    )
    assert first == again != other


@given(
    st.integers(1, 1000), st.lists(st.integers(0, 99), min_size=1).filter(any), st.integers(0, 99)
)
def test_each_share_is_its_due_rounded_up_or_down(count, weights, seed):
    chances = torch.tensor([weights]) / sum(weights)
    [shares] = share_out(torch.tensor([count]), chances, torch.Generator().manual_seed(seed))
    assert shares.sum() == count
    assert not shares[chances[0] == 0].any()
    assert (shares - count * chances[0]).abs().max() <= 1.001
