"""A plain `nn.Transformer` training script, at the paper's size."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from benchmarks.peers.timed_training import Joke, serve
from modeling.presets import PAPER
from modeling.tokenizer import PAD, START


class PlainTransformer(nn.Module):
    """As in PyTorch's tutorials, with one table of embeddings so that the sizes are equal."""

    def __init__(self, vocabulary: int) -> None:
        super().__init__()
        sizes = PAPER.sizes
        self.embedding = nn.Embedding(vocabulary, sizes.width)
        self.positions = nn.Embedding(PAPER.limits.setup + 1, sizes.width)
        shape = sizes.width, sizes.heads, sizes.blocks, sizes.blocks, sizes.feed_forward
        self.transformer = nn.Transformer(*shape, sizes.dropout, batch_first=True)
        self.output = nn.Linear(sizes.width, vocabulary)
        self.output.weight = self.embedding.weight
        nn.init.normal_(self.embedding.weight, std=sizes.width**-0.5)

    def embed(self, pieces: Tensor) -> Tensor:
        return self.embedding(pieces) + self.positions(torch.arange(pieces.shape[1]))

    def forward(self, setups: Tensor, previous: Tensor) -> Tensor:
        states = self.transformer(
            self.embed(setups),
            self.embed(previous),
            tgt_mask=nn.Transformer.generate_square_subsequent_mask(previous.shape[1]),
            src_key_padding_mask=setups == PAD,
            memory_key_padding_mask=setups == PAD,
        )
        return self.output(states)


def update(batch: list[Joke]) -> None:
    setups = pad_sequence([torch.tensor(setup) for setup, _ in batch], True, PAD)
    targets = pad_sequence([torch.tensor([START, *punchline]) for _, punchline in batch], True, PAD)
    logits = model(setups, targets[:, :-1]).flatten(0, 1)
    loss = nn.functional.cross_entropy(logits, targets[:, 1:].flatten(), ignore_index=PAD)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()


if __name__ == "__main__":
    model = PlainTransformer(PAPER.vocabulary.size)
    optimizer = torch.optim.Adam(model.parameters(), lr=1e-5)
    serve(update)
