import pytest
import torch

from modeling.presets import MODELS
from modeling.training.precision import has_bfloat16, mixed_precision
from tests.modeling.toys import BATCHER, JOKES, network

BATCH = BATCHER.batch([BATCHER.encode(joke) for joke in JOKES])


def test_products_are_in_bfloat16_only_where_the_processor_has_it():
    with mixed_precision():
        product = torch.eye(2) @ torch.eye(2)
    assert product.dtype == (torch.bfloat16 if has_bfloat16() else torch.float32)


@pytest.mark.parametrize("model", MODELS)
def test_the_loss_and_gradients_are_close_to_those_of_float32(model):
    mixed, exact = network(model), network(model)
    with mixed_precision():
        loss = mixed.loss(BATCH)
    expected = exact.loss(BATCH)
    (loss + expected).backward()
    torch.testing.assert_close(loss, expected, rtol=1e-3, atol=0)
    for (name, ours), theirs in zip(mixed.named_parameters(), exact.parameters(), strict=True):
        assert (ours.grad - theirs.grad).norm() < 0.1 * theirs.grad.norm() + 0.01, name


def test_a_gate_near_one_still_learns():
    made = network("knowledge")
    gate = made.decoder_blocks[0].fusion.gate
    torch.nn.init.constant_(gate.bias, 12)
    with mixed_precision():
        loss = made.loss(BATCH)
    loss.backward()
    assert gate.bias.grad != 0
