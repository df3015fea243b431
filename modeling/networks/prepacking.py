"""Linear layers whose weights are laid out for oneDNN once, for decoding on a CPU."""

import torch
from torch import Tensor, nn

# Below this, calling oneDNN costs more than it saves.
FEWEST_WEIGHTS = 256 * 256
# Only a hint for the layout: any number of rows works.
USUAL_ROWS = 128


class PrepackedLinear(nn.Linear):
    """For inference only: it does not see later changes to its weights."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__(layer.in_features, layer.out_features, device="meta")
        self.weight, self.bias = layer.weight, layer.bias
        self.packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), USUAL_ROWS)

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(inputs, self.packed, self.bias, "none", [], "")


def can_prepack() -> bool:
    has_onednn = torch.backends.mkldnn.is_available()
    return has_onednn and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


def prepack(network: nn.Module) -> None:
    """Swap the large linear layers, on processors where that helps."""
    for name, layer in network.named_children():
        if not isinstance(layer, nn.Linear):
            prepack(layer)
        elif layer.weight.numel() >= FEWEST_WEIGHTS and layer.weight.is_cpu and can_prepack():
            setattr(network, name, PrepackedLinear(layer))
