"""Beam search with CTranslate2 in float32, on the weights of a HumorLab Transformer."""

import itertools
import sys
import time
from pathlib import Path
from typing import Any

import ctranslate2
import numpy
from safetensors.numpy import load_file

from benchmarks.contenders import answer_with
from modeling.presets import PAPER

BATCH = 64
PIECES = ["<unk>", "<s>", "</s>", *map(str, range(3, PAPER.vocabulary.size))]


def convert(weights: dict[str, numpy.ndarray], folder: Path) -> None:
    def linear(spec: Any, *names: str) -> None:
        spec.weight = numpy.concatenate([weights[f"{name}.weight"] for name in names])
        spec.bias = numpy.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def block(spec: Any, name: str, prefix: str) -> None:
        attention = f"{name}.{prefix}attention"
        norm(spec.self_attention.layer_norm, f"{name}.{prefix}norm")
        linear(spec.self_attention.linear[0], f"{attention}.query", f"{attention}.key_value")
        linear(spec.self_attention.linear[1], f"{attention}.output")
        norm(spec.ffn.layer_norm, f"{name}.feed_forward.0")
        linear(spec.ffn.linear_0, f"{name}.feed_forward.1")
        linear(spec.ffn.linear_1, f"{name}.feed_forward.3")

    model = ctranslate2.specs.TransformerSpec.from_config(PAPER.sizes.blocks, PAPER.sizes.heads)
    encoder, decoder, table = model.encoder, model.decoder, weights["output.weight"]
    for number in range(PAPER.sizes.blocks):
        block(encoder.layer[number], f"encoder.{number}", "")
        block(decoder.layer[number], f"decoder.{number}", "self_")
        attention = decoder.layer[number].attention
        norm(attention.layer_norm, f"decoder.{number}.setup_norm")
        for spec, name in zip(attention.linear, ("query", "key_value", "output"), strict=True):
            linear(spec, f"decoder.{number}.setup_attention.{name}")
    norm(encoder.layer_norm, "encoder_norm")
    norm(decoder.layer_norm, "decoder_norm")
    encoder.embeddings[0].weight = decoder.embeddings.weight = table
    # Its own positions count from 1.
    rates = 10_000 ** -numpy.linspace(0, 1, PAPER.sizes.width // 2, endpoint=False)
    angles = numpy.arange(PAPER.limits.setup + 1)[:, None] * rates
    positions = numpy.hstack([numpy.sin(angles), numpy.cos(angles)]).astype("float32")
    encoder.position_encodings.encodings = decoder.position_encodings.encodings = positions
    decoder.projection.weight = table @ weights["readout.weight"]
    decoder.projection.bias = table @ weights["readout.bias"] + weights["output.bias"]
    model.register_source_vocabulary(PIECES)
    model.register_target_vocabulary(PIECES)
    model.validate()
    model.optimize()
    model.save(str(folder))


def decode(setups: list[list[int]], lengths: list[int]) -> tuple[float, list[list[int]]]:
    """It takes one length for a whole call, so equal lengths must be adjacent."""
    started, found = time.perf_counter(), []
    for length, jokes in itertools.groupby(zip(lengths, setups, strict=True), lambda j: j[0]):
        found += translator.translate_batch(
            [[PIECES[piece] for piece in setup] for _, setup in jokes],
            max_batch_size=BATCH,
            beam_size=5,
            length_penalty=0,
            max_decoding_length=length,
        )
    seconds = time.perf_counter() - started
    return seconds, [[int(piece) for piece in result.hypotheses[0]] for result in found]


if __name__ == "__main__":
    path = Path(sys.argv[1])
    convert(load_file(path), path.parent)
    translator = ctranslate2.Translator(str(path.parent), compute_type="float32", intra_threads=1)
    answer_with(decode)
