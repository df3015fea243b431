"""The knowledge fusion layer: attention to a graph's nodes, behind a gate."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from modeling.networks.layers import Attention, Dropout, Memory
from modeling.presets import Sizes

# λ starts at 0.95, so that the second step of training begins about where the first ended.
FIRST_GATE_BIAS = 3.0


@dataclass
class Knowledge:
    """One block's view of the graphs, and what it last did with them."""

    linked: Tensor  # (set-ups,) true where a set-up has a graph
    nodes: Memory  # a row for each linked set-up
    trace: tuple[Tensor, ...] = ()  # the gates and the attention weights

    def keep_setups(self, kept: Tensor) -> Knowledge | None:
        linked = self.linked[kept]
        return Knowledge(linked, self.nodes[kept[self.linked]]) if linked.any() else None


class Fusion(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.dropout = Dropout(sizes.dropout)
        self.norm = nn.LayerNorm(sizes.width)
        self.attention = Attention(sizes.width, sizes.heads)
        self.gate = nn.Linear(sizes.width, 1)
        nn.init.zeros_(self.gate.weight)
        nn.init.constant_(self.gate.bias, FIRST_GATE_BIAS)

    def start(self, nodes: Tensor, sizes: Tensor) -> Knowledge:
        """From all (nodes, width) features and the number that belong to each set-up."""
        linked = sizes > 0
        real = torch.arange(int(sizes.max()), device=sizes.device) < sizes[linked, None]
        return Knowledge(linked, self.attention.remember(nodes, real))

    def forward(self, states: Tensor, knowledge: Knowledge) -> Tensor:
        """λS + (1 − λ)A for the set-ups that have a graph; the others pass unchanged."""
        by_setup = states.view(len(knowledge.linked), -1, states.shape[-1])
        linked = by_setup[knowledge.linked]
        normed = self.norm(linked)
        attended, weights = self.attention(normed, knowledge.nodes)
        # In bfloat16, a gate near 1 would round to 1 and stop learning.
        gates = self.gate(normed).float().sigmoid()
        knowledge.trace = gates, weights
        fused = gates * linked + (1 - gates) * self.dropout(attended)
        return by_setup.index_put((knowledge.linked,), fused).view_as(states)
