import itertools
from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from modeling.examples import Triple
from modeling.presets import MODELS
from modeling.search import BLOCK, Alphabet, Decoding, beam_search, largest
from modeling.tokenizer import END, START, UNKNOWN
from tests.modeling.toys import BATCHER, encoded, network


@pytest.fixture(params=MODELS)
def model(request):
    return request.param


BLANK, VOCABULARY = 3, 6
ALPHABET = Alphabet(banned=torch.tensor([UNKNOWN, START]), blank=torch.tensor([START, BLANK]))
SETUPS = [
    encoded([4, 5, 4, 3, 5], triples=[Triple("a", "b", "c")]),
    encoded([5]),
    encoded([3, UNKNOWN, 4], triples=[Triple("c", "a", "b"), Triple("c", "b", "")]),
    encoded([4, 4]),
]


def batch_of(examples):
    """A batch whose labels, too, lie within the tiny vocabulary."""
    batch = BATCHER.batch(examples)
    if batch.graphs:
        labels = batch.graphs.labels
        labels[labels > END] = 3 + labels[labels > END] % 3
    return batch


def allowed(pieces, decoding):
    """Whether a punchline may begin so; it is finished if it closes with END."""
    words = [piece for piece in pieces if piece != END]
    runs = [tuple(words[at : at + decoding.no_repeat]) for at in range(len(words))]
    must_show = END in pieces or len(words) == decoding.max_pieces
    shows = bool(words) and words[-1] != BLANK
    return len(words) <= decoding.max_pieces and len(set(runs)) == len(runs) and shows >= must_show


@torch.no_grad()
def chance(made, setup, pieces):
    """The log-probability from one pass over the whole punchline, with no cache."""
    return -made.loss(batch_of([replace(setup, punchline=list(pieces))])).item()


def plain_search(made, setup, decoding):
    """Beam search as in a textbook: one set-up, no cache, and no early stop."""
    beams, finished = [[]], []
    while beams:
        longer = [[*beam, piece] for beam in beams for piece in range(END, VOCABULARY)]
        longer = [pieces for pieces in longer if allowed(pieces, decoding)]
        kept = sorted(longer, key=lambda pieces: -chance(made, setup, pieces))[: decoding.beam]
        finished += [pieces[:-1] for pieces in kept if pieces[-1] == END]
        beams = [pieces for pieces in kept if pieces[-1] != END]
    return best_of(finished, made, setup, decoding)


def best_of(punchlines, made, setup, decoding):
    return max(punchlines, key=lambda p: chance(made, setup, [*p, END]) + decoding.reward(len(p)))


@pytest.mark.parametrize("length_reward", [0.0, 2.5])
def test_a_wide_beam_equals_exhaustive_search(model, length_reward):
    made = network(model, VOCABULARY)
    decoding = Decoding(100, length_reward, rewarded_pieces=3, no_repeat=2, max_pieces=4)
    every = [list(p) for n in range(5) for p in itertools.product(range(3, VOCABULARY), repeat=n)]
    every = [pieces for pieces in every if allowed([*pieces, END], decoding)]
    expected = [best_of(every, made, setup, decoding) for setup in SETUPS[:2]]
    assert beam_search(made, batch_of(SETUPS[:2]), ALPHABET, decoding) == expected


@pytest.mark.parametrize("beam", [1, 3], ids=["greedy", "beam 3"])
def test_batched_cached_search_that_stops_early_equals_plain_search(model, beam):
    made = network(model, VOCABULARY, seed=1)
    decoding = Decoding(beam, length_reward=1.2, rewarded_pieces=4, no_repeat=3, max_pieces=6)
    expected = [plain_search(made, setup, decoding) for setup in SETUPS]
    assert beam_search(made, batch_of(SETUPS), ALPHABET, decoding) == expected


def test_dropping_a_setup_leaves_the_other_beams_as_they_were(model):
    made, pieces = network(model, VOCABULARY), torch.tensor([4, 5, 3, 4])

    @torch.no_grad()
    def second_step(setups, kept):
        state, kept = made.encode(batch_of(setups)), torch.tensor(kept)
        made.step(torch.full((len(setups),), START), state)
        state.keep_setups(kept)
        state.keep_beams(kept.nonzero()[:, 0].repeat_interleave(2))
        return made.step(pieces, state)

    for kept in [False, True, True, False], [False, True, False, True]:
        alone = second_step(list(itertools.compress(SETUPS, kept)), [True, True])
        torch.testing.assert_close(second_step(SETUPS, kept), alone)


@pytest.mark.parametrize("favourite", [UNKNOWN, START, END, BLANK])
def test_a_model_that_longs_to_write_nothing_still_writes_something(model, favourite):
    made = network(model, VOCABULARY)
    made.output.bias.data[favourite] = 30
    for pieces in beam_search(made, batch_of(SETUPS), ALPHABET, Decoding(max_pieces=5)):
        assert pieces[-1] > BLANK
        assert min(pieces) > END


@given(st.integers(1, 8 * BLOCK), st.integers(1, 6), st.integers(0, 1000), st.floats(0, 1))
def test_the_largest_values_are_those_of_topk(length, count, seed, share_banned):
    torch.manual_seed(seed)
    values = torch.randn(3, length).round(decimals=1)
    values[torch.rand(3, length) < share_banned] = -torch.inf
    top, places = largest(values, count)
    assert top.equal(values.topk(min(count, length)).values)
    assert top.equal(values.gather(1, places))
    assert all(len(row.unique()) == len(row) for row in places)
