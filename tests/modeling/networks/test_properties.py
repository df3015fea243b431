"""What holds for every network, whatever its weights."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.examples import Example, Triple
from modeling.presets import MODELS
from tests.modeling.toys import BATCHER, JOKES, WORDS, encoded, network

pytestmark = pytest.mark.parametrize("model", MODELS)

pieces = st.lists(st.integers(3, 9), max_size=6)
labels = st.lists(st.sampled_from(WORDS[:3]), max_size=3).map(" ".join)
triples = st.lists(st.builds(Triple, labels, labels, labels), max_size=3)
examples = st.builds(encoded, pieces, pieces, triples)


def loss(made, *examples):
    return made.loss(BATCHER.batch(examples)).item()


@settings(max_examples=15)
@given(st.lists(examples, min_size=2, max_size=4))
def test_padding_changes_nothing(model, batch):
    made = network(model)
    assert loss(made, *batch) == pytest.approx(sum(loss(made, one) for one in batch), rel=1e-5)


@settings(max_examples=15)
@given(examples)
def test_cached_steps_equal_one_uncached_pass(model, example):
    made, batch = network(model), BATCHER.batch([example])
    state, total = made.encode(batch), 0.0
    for previous, piece in zip(batch.previous.T, example.punchline, strict=True):
        with torch.no_grad():
            chances = made.step(previous, state)
        assert chances.exp().sum().item() == pytest.approx(1, rel=1e-5)
        total -= chances[0, piece].item()
    assert total == pytest.approx(loss(made, example), rel=1e-5)


def test_every_weight_gets_a_finite_gradient_when_some_setups_have_no_triples(model):
    made = network(model).train()
    jokes = [*JOKES[:4], Example("", ""), Example("bap bap bat", "bap bat")]
    made.loss(BATCHER.batch([BATCHER.encode(joke) for joke in jokes])).backward()
    for name, weight in made.named_parameters():
        assert weight.grad.isfinite().all(), name
        assert weight.grad.any(), name


def test_the_shared_table_gets_the_gradient_that_autograd_gives(model):
    ours, plain = network(model), network(model)
    plain.embed = lambda pieces: plain.output.weight[pieces] * plain.embedding_scale
    for made in ours, plain:
        made.loss(BATCHER.batch([BATCHER.encode(joke) for joke in JOKES[:4]])).backward()
    torch.testing.assert_close(ours.output.weight.grad, plain.output.weight.grad)
