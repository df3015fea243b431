"""A checkpoint, ready to write punchlines."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from modeling.allocator import keep_freed_memory
from modeling.batching import Batcher, Encoded
from modeling.checkpoint import TOKENIZER, WEIGHTS, damaged, read_record
from modeling.examples import Example
from modeling.explanation import Explanation, Word
from modeling.networks.base import Network
from modeling.networks.catalog import NETWORKS, best_device
from modeling.networks.knowledge import KnowledgeTransformer
from modeling.networks.prepacking import prepack
from modeling.sampling import Sampling, sample
from modeling.search import Alphabet, Decoding, beam_search
from modeling.tokenizer import Tokenizer

BATCH_SETUPS = 128
# Graphs are padded to the largest in their batch; this bounds the memory that takes.
BATCH_NODES = 8192


@dataclass(frozen=True)
class Writer:
    network: Network
    batcher: Batcher
    alphabet: Alphabet
    decoding: Decoding

    @classmethod
    def load(cls, folder: Path) -> Writer:
        record = read_record(folder)
        tokenizer = Tokenizer.load(folder / TOKENIZER)
        if hashlib.sha256(tokenizer.model).hexdigest() != record.tokenizer_sha256:
            raise damaged(folder, TOKENIZER)
        network = NETWORKS[record.model](len(tokenizer), record.sizes)
        try:
            network.load_state_dict(load_file(folder / WEIGHTS))
        except (OSError, SafetensorError, RuntimeError) as error:
            raise damaged(folder, WEIGHTS) from error
        return cls.of(network, Batcher(tokenizer, record.limits, best_device()))

    @classmethod
    def of(cls, network: Network, batcher: Batcher) -> Writer:
        keep_freed_memory()
        prepack(network.to(batcher.device).eval())
        alphabet = Alphabet.of(batcher.tokenizer, batcher.device)
        return cls(network, batcher, alphabet, Decoding(max_pieces=batcher.limits.punchline))

    @property
    def settings(self) -> dict[str, float]:
        return asdict(self.decoding)

    def punchlines(self, examples: Sequence[Example]) -> list[str]:
        """One punchline for each example, in their order. Their human punchlines are not read."""
        encoded = [self._encode(example) for example in examples]
        punchlines = [""] * len(encoded)
        for places in _batches(encoded):
            found = self._search([encoded[place] for place in places])
            for place, pieces in zip(places, found, strict=True):
                punchlines[place] = self.batcher.tokenizer.decode(pieces)
        return punchlines

    def samples(self, example: Example, sampling: Sampling) -> Counter[str]:
        """How often each punchline was drawn. The same example always gives the same draw."""
        batch = self.batcher.batch([self._encode(example)])
        drawn = sample(self.network, batch, self.alphabet, self.decoding, sampling)
        return Counter(map(self.batcher.tokenizer.decode, drawn.elements()))

    @torch.inference_mode()
    def explain(self, example: Example) -> Explanation:
        """The punchline word by word, with the knowledge model's gate and attention for each."""
        tokenizer = self.batcher.tokenizer
        encoded = self._encode(example)
        [pieces] = self._search([encoded])
        starts = [at for at, piece in enumerate(pieces) if at == 0 or tokenizer.starts_word(piece)]
        spans = [slice(*ends) for ends in zip(starts, [*starts[1:], None], strict=True)]
        words = [Word(tokenizer.decode(pieces[span])) for span in spans]
        if isinstance(self.network, KnowledgeTransformer) and encoded.graph.nodes:
            batch = self.batcher.batch([replace(encoded, punchline=pieces)])
            [gates], [weights] = self.network.trace(batch)
            words = [
                Word(word.text, gates[span].mean().item(), tuple(weights[span].mean(0).tolist()))
                for word, span in zip(words, spans, strict=True)
            ]
        shown = tuple(word for word in words if word.text)
        return Explanation(tokenizer.decode(pieces), shown, encoded.graph)

    def _encode(self, example: Example) -> Encoded:
        triples = example.triples if isinstance(self.network, KnowledgeTransformer) else ()
        return self.batcher.encode(Example(example.setup, triples=triples))

    def _search(self, encoded: Sequence[Encoded]) -> list[list[int]]:
        return beam_search(self.network, self.batcher.batch(encoded), self.alphabet, self.decoding)


def _batches(encoded: Sequence[Encoded]) -> list[list[int]]:
    """Places in `encoded`, grouped by the length of the set-up."""
    batches: list[list[int]] = []
    linked = largest = 0
    for place in sorted(range(len(encoded)), key=lambda place: len(encoded[place].setup)):
        nodes = len(encoded[place].graph.nodes)
        linked, largest = linked + bool(nodes), max(largest, nodes)
        if not batches or len(batches[-1]) == BATCH_SETUPS or linked * largest > BATCH_NODES:
            batches.append([])
            linked, largest = bool(nodes), nodes
        batches[-1].append(place)
    return batches
