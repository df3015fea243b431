"""HumorLab's training loop as a contender. It takes the model's name, and maybe `--float32`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from benchmarks.paper_size import untrained
from benchmarks.peers.timed_training import Joke, serve
from modeling.allocator import memory_reused
from modeling.batching import Batcher, Encoded
from modeling.knowledge.graph import build_graph
from modeling.presets import PAPER
from modeling.tokenizer import END, Tokenizer
from modeling.training import precision
from modeling.training.loop import Loop


def encoded(batch: list[Joke]) -> list[Encoded]:
    return [Encoded(setup, punchline, build_graph([])) for setup, punchline in batch]


if __name__ == "__main__":
    if "--float32" in sys.argv:
        precision.has_bfloat16 = lambda: False
    # The jokes arrive as pieces, so any tokenizer will do.
    batcher = Batcher(Tokenizer.learn(["a joke"], size=300), PAPER.limits, torch.device("cpu"))
    network, jokes = untrained(sys.argv[1]), encoded([([END], [END])])
    with TemporaryDirectory() as folder, memory_reused():
        loop = Loop(network, batcher, jokes, [], PAPER.first_step, "", Path(folder))
        serve(lambda batch: loop.update(encoded(batch)))
