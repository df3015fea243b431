import pytest
import torch
from torch import nn

from modeling.networks import prepacking
from modeling.networks.prepacking import USUAL_ROWS, PrepackedLinear, can_prepack, prepack
from modeling.presets import MODELS
from modeling.writer import Writer
from tests.modeling.toys import BATCHER, JOKES, network

pytestmark = pytest.mark.skipif(not can_prepack(), reason="this processor has no oneDNN kernels")


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("shape", [(1,), (5, 1), (3, 7), (USUAL_ROWS,), (5 * USUAL_ROWS + 1,)])
@torch.inference_mode()
def test_a_prepacked_layer_equals_the_plain_one(shape, bias):
    torch.manual_seed(0)
    layer, wide = nn.Linear(70, 130, bias), torch.randn(*shape, 80)
    for inputs in wide[..., :70], wide[..., :70].contiguous():
        torch.testing.assert_close(PrepackedLinear(layer)(inputs), layer(inputs))


def test_only_large_layers_are_swapped():
    layers = nn.Sequential(nn.Linear(8, 8), nn.Sequential(nn.Linear(512, 512)))
    prepack(layers)
    assert [type(layers[0]), type(layers[1][0])] == [nn.Linear, PrepackedLinear]


@pytest.mark.parametrize("model", MODELS)
def test_prepacking_changes_no_punchline(model, monkeypatch):
    expected = Writer.of(network(model), BATCHER).punchlines(JOKES[:3])
    monkeypatch.setattr(prepacking, "FEWEST_WEIGHTS", 0)
    writer = Writer.of(network(model), BATCHER)
    assert isinstance(writer.network.output, PrepackedLinear)
    assert writer.punchlines(JOKES[:3]) == expected
