"""Training with transformers, by the step that its `Trainer` takes: clipping and fused AdamW."""

import torch
from torch.nn.utils.rnn import pad_sequence

from benchmarks.peers.pegasus import START, paper_size_pegasus
from benchmarks.peers.timed_training import Joke, serve

IGNORED = -100


def update(batch: list[Joke]) -> None:
    setups = pad_sequence([torch.tensor(setup) for setup, _ in batch], True, START)
    labels = pad_sequence([torch.tensor(punchline) for _, punchline in batch], True, IGNORED)
    model(setups, attention_mask=setups != START, labels=labels).loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
    optimizer.zero_grad()


if __name__ == "__main__":
    model = paper_size_pegasus(tied=True).train()
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-5, fused=True)
    serve(update)
