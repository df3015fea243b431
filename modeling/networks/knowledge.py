"""The paper's model: a Transformer whose decoder also attends to a graph of triples."""

import torch
from torch import Tensor, nn

from modeling.batching import Batch, Graphs
from modeling.knowledge.graph import Kind
from modeling.networks.layers import Bidirectional
from modeling.networks.transformer import Transformer, TransformerState
from modeling.presets import Sizes
from modeling.tokenizer import PAD

GRAPH_LAYERS = 2


class GraphAttention(nn.Module):
    """Each node attends along its incoming edges. The work grows with the edges alone."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.heads = sizes.heads
        self.project = nn.Linear(sizes.width, 3 * sizes.width, bias=False)
        nn.init.normal_(self.project.weight, std=sizes.width**-0.5)

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        sources, targets = edges
        # Sums over hundreds of edges need more digits than bfloat16 has.
        projected = self.project(nodes).float()
        queries, keys, values = projected.unflatten(1, (3, self.heads, -1)).unbind(1)
        products = queries.index_select(0, targets) * keys.index_select(0, sources)
        scores = products.sum(-1) * keys.shape[-1] ** -0.5

        # A softmax over the edges that share a target.
        zeros = scores.new_zeros(len(nodes), self.heads)
        groups = targets[:, None].expand_as(scores)
        peaks = zeros.scatter_reduce(0, groups, scores.detach(), "amax", include_self=False)
        weights = (scores - peaks[targets]).exp()
        messages = weights[..., None] * values.index_select(0, sources)
        mixed = torch.zeros_like(values).index_add(0, targets, messages)
        totals = zeros.index_add(0, targets, weights)
        return nn.functional.elu(mixed / totals[..., None]).flatten(1)


class KnowledgeTransformer(Transformer):
    def __init__(self, vocabulary: int, sizes: Sizes) -> None:
        super().__init__(vocabulary, sizes, fused=True)
        self.label_reader = Bidirectional(nn.LSTM, sizes.width, sizes.width // 2)
        self.label_norm = nn.LayerNorm(sizes.width)
        # A relation and its reverse have one label, and are told apart by their kind.
        self.kinds = nn.Embedding(len(Kind), sizes.width)
        nn.init.normal_(self.kinds.weight, std=0.3)
        self.graph_layers = nn.ModuleList(GraphAttention(sizes) for _ in range(GRAPH_LAYERS))
        self.graph_norm = nn.LayerNorm(sizes.width)

    def encode(self, batch: Batch) -> TransformerState:
        state = super().encode(batch)
        if batch.graphs:
            nodes = self.encode_nodes(batch.graphs)
            for block, kept in zip(self.decoder_blocks, state.blocks, strict=True):
                kept.knowledge = block.fusion.start(nodes, batch.graphs.sizes)
        return state

    def encode_nodes(self, graphs: Graphs) -> Tensor:
        """The (nodes, width) features. A label that many nodes share is read once."""
        _, labels = self.label_reader(self.embed(graphs.labels), graphs.labels != PAD)
        nodes = self.label_norm(labels).index_select(0, graphs.node_labels)
        nodes = nodes + self.kinds(graphs.node_kinds)
        for layer in self.graph_layers:
            nodes = layer(self.dropout(nodes), graphs.edges)
        return self.graph_norm(nodes)

    def trace(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Each punchline piece's gate (set-ups, pieces) and attention (set-ups, pieces, nodes).

        Both are means over the blocks and heads, for the set-ups that have a graph.
        """
        state = self.encode(batch)
        self.decode(batch.previous, state)
        traces = [block.knowledge.trace for block in state.blocks if block.knowledge]
        gates, weights = (torch.stack(parts).mean(0) for parts in zip(*traces, strict=True))
        return gates.squeeze(-1), weights.mean(1)
