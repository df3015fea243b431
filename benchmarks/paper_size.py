"""The jokes, tokenizer and untrained networks that the paper-size benchmarks share."""

import random
import string
from functools import cache

import torch

from benchmarks.exports import read_export
from benchmarks.options import Options
from modeling.batching import Batcher
from modeling.examples import Example
from modeling.networks.base import Network
from modeling.networks.catalog import NETWORKS
from modeling.presets import PAPER
from modeling.tokenizer import Tokenizer


@cache
def read_jokes(options: Options) -> list[Example]:
    return read_export(options.jokes)


@cache
def batcher_for(options: Options) -> Batcher:
    tokenizer = Tokenizer.load(options.tokenizer) if options.tokenizer else _learn(options)
    return Batcher(tokenizer, PAPER.limits, torch.device("cpu"))


def untrained(model: str) -> Network:
    torch.manual_seed(0)
    return NETWORKS[model](PAPER.vocabulary.size, PAPER.sizes)


def _learn(options: Options) -> Tokenizer:
    """Made-up words fill the vocabulary where the jokes are too few to."""
    draw, size = random.Random(0), PAPER.vocabulary.size
    filler = ["".join(draw.choices(string.ascii_lowercase, k=8)) for _ in range(size)]
    texts = [text for joke in read_jokes(options) for text in (joke.setup, joke.punchline)]
    return Tokenizer.learn(texts + filler, size=size)
