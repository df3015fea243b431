"""The Transformer (Vaswani et al. 2017), with each sub-layer's norm before it."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from modeling.batching import Batch
from modeling.networks.base import Network
from modeling.networks.fusion import Fusion, Knowledge
from modeling.networks.layers import Attention, Dropout, Memory, attention_bias
from modeling.presets import Sizes
from modeling.tokenizer import PAD


@dataclass
class BlockState:
    setup: Memory
    keys: Tensor  # (set-ups, heads, pieces of all beams so far, width / heads)
    values: Tensor
    knowledge: Knowledge | None = None


@dataclass
class TransformerState:
    """A set-up's beams share one cache, so choosing among beams moves no keys or values."""

    blocks: list[BlockState]
    ancestry: Tensor  # (rows, pieces of all beams so far) true for those of the row's own past
    length: int = 0

    def keep_beams(self, rows: Tensor) -> None:
        self.ancestry = self.ancestry[rows]

    def keep_setups(self, kept: Tensor) -> None:
        for block in self.blocks:
            block.setup = block.setup[kept]
            block.keys, block.values = block.keys[kept], block.values[kept]
            block.knowledge = block.knowledge and block.knowledge.keep_setups(kept)

    def advance(self, length: int) -> Tensor:
        """Add pieces to each row, and give the (set-ups, 1, new pieces, all pieces) bias."""
        setups, (rows, known) = len(self.blocks[0].keys), self.ancestry.shape
        new = torch.arange(rows // setups * length, device=self.ancestry.device)
        causal = (new[:, None] >= new) & (new[:, None] // length == new // length)
        past = self.ancestry.repeat_interleave(length, 0).view(setups, len(new), known)
        visible = torch.cat([past, causal.expand(setups, -1, -1)], 2)
        self.ancestry = visible[:, length - 1 :: length].flatten(0, 1)
        self.length += length
        return attention_bias(visible)[:, None]


def feed_forward(sizes: Sizes) -> nn.Module:
    return nn.Sequential(
        nn.LayerNorm(sizes.width),
        nn.Linear(sizes.width, sizes.feed_forward),
        nn.ReLU(inplace=True),
        nn.Linear(sizes.feed_forward, sizes.width),
    )


class EncoderBlock(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.dropout = Dropout(sizes.dropout)
        self.norm = nn.LayerNorm(sizes.width)
        self.attention = Attention(sizes.width, sizes.heads)
        self.feed_forward = feed_forward(sizes)

    def forward(self, states: Tensor, real: Tensor) -> Tensor:
        """`states` has a row for each real position, so that padding costs next to nothing."""
        states = states + self.dropout(self.attention.among(self.norm(states), real))
        return states + self.dropout(self.feed_forward(states))


class DecoderBlock(nn.Module):
    """Self-attention, attention to the set-up, fusion (knowledge model only), feed-forward."""

    def __init__(self, sizes: Sizes, *, fused: bool) -> None:
        super().__init__()
        self.dropout = Dropout(sizes.dropout)
        self.self_norm = nn.LayerNorm(sizes.width)
        self.self_attention = Attention(sizes.width, sizes.heads)
        self.setup_norm = nn.LayerNorm(sizes.width)
        self.setup_attention = Attention(sizes.width, sizes.heads)
        if fused:
            self.fusion = Fusion(sizes)
        self.feed_forward = feed_forward(sizes)

    def start(self, encoded: Tensor, real: Tensor) -> BlockState:
        setup = self.setup_attention.remember(encoded, real)
        nothing = setup.keys.detach()[:, :, :0]
        return BlockState(setup, keys=nothing, values=nothing)

    def forward(self, states: Tensor, bias: Tensor, kept: BlockState) -> Tensor:
        normed = self.self_norm(states)
        by_setup = normed.view(len(bias), -1, normed.shape[-1])
        keys, values = self.self_attention.split(self.self_attention.key_value(by_setup))
        kept.keys = torch.cat([kept.keys, keys], 2)
        kept.values = torch.cat([kept.values, values], 2)
        so_far = Memory(kept.keys, kept.values, bias)
        states = states + self.dropout(self.self_attention(normed, so_far)[0])
        states = states + self.dropout(self.setup_attention(self.setup_norm(states), kept.setup)[0])
        if kept.knowledge:
            states = self.fusion(states, kept.knowledge)
        return states + self.dropout(self.feed_forward(states))


class Transformer(Network[TransformerState]):
    def __init__(self, vocabulary: int, sizes: Sizes, *, fused: bool = False) -> None:
        super().__init__(vocabulary, sizes.width, embedding_spread=1.0)
        self.dropout = Dropout(sizes.dropout)
        self.encoder = nn.ModuleList(EncoderBlock(sizes) for _ in range(sizes.blocks))
        self.encoder_norm = nn.LayerNorm(sizes.width)
        self.decoder = nn.ModuleList(DecoderBlock(sizes, fused=fused) for _ in range(sizes.blocks))
        self.decoder_norm = nn.LayerNorm(sizes.width)
        # Without this, shared embeddings make each piece predict itself, which is slow to unlearn.
        self.readout = nn.Linear(sizes.width, sizes.width)
        nn.init.orthogonal_(self.readout.weight)

    def encode(self, batch: Batch) -> TransformerState:
        real = batch.setups != PAD
        states = self._embed_from(0, batch.setups)[real]
        for block in self.encoder:
            states = block(states, real)
        encoded = self.encoder_norm(states)
        blocks = [block.start(encoded, real) for block in self.decoder_blocks]
        return TransformerState(blocks, ancestry=real[:, :0])

    def decode(self, pieces: Tensor, state: TransformerState) -> Tensor:
        states = self._embed_from(state.length, pieces)
        bias = state.advance(pieces.shape[1])
        for block, kept in zip(self.decoder, state.blocks, strict=True):
            states = block(states, bias, kept)
        return self.readout(self.decoder_norm(states))

    @property
    def decoder_blocks(self) -> list[DecoderBlock]:
        return [block for block in self.decoder if isinstance(block, DecoderBlock)]

    def _embed_from(self, first: int, pieces: Tensor) -> Tensor:
        """Embeddings, with the sines and cosines of positions that count from `first`."""
        positions = torch.arange(first, first + pieces.shape[1], device=pieces.device)
        rates = 10_000 ** -(torch.arange(0, self.width, 2, device=pieces.device) / self.width)
        angles = positions[:, None] * rates
        return self.dropout(self.embed(pieces) + torch.cat([angles.sin(), angles.cos()], -1))
