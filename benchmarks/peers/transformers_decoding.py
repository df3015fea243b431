"""Beam search with transformers' `generate()`, on the weights of a HumorLab Transformer."""

import sys
import time

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from benchmarks.contenders import answer_with
from benchmarks.peers.pegasus import END, START, paper_size_pegasus

BATCH = 32
RENAMED = {
    "encoder.": "model.encoder.layers.",
    "decoder.": "model.decoder.layers.",
    "encoder_norm": "model.encoder.layer_norm",
    "decoder_norm": "model.decoder.layer_norm",
    ".norm.": ".self_attn_layer_norm.",
    ".self_norm.": ".self_attn_layer_norm.",
    ".setup_norm.": ".encoder_attn_layer_norm.",
    ".attention.": ".self_attn.",
    ".self_attention.": ".self_attn.",
    ".setup_attention.": ".encoder_attn.",
    ".query.": ".q_proj.",
    ".output.": ".out_proj.",
    "feed_forward.0": "final_layer_norm",
    "feed_forward.1": "fc1",
    "feed_forward.3": "fc2",
}


def translate(ours: dict[str, Tensor]) -> dict[str, Tensor]:
    table, bias = ours.pop("output.weight"), ours.pop("output.bias")
    theirs = {
        "lm_head.weight": table @ ours.pop("readout.weight"),
        "final_logits_bias": (table @ ours.pop("readout.bias") + bias)[None],
    }
    for name in "shared", "encoder.embed_tokens", "decoder.embed_tokens":
        theirs[f"model.{name}.weight"] = table
    for name, weight in ours.items():
        for old, new in RENAMED.items():
            name = name.replace(old, new)
        if "key_value" in name:
            halves = (name.replace("key_value", half) for half in ("k_proj", "v_proj"))
            theirs.update(zip(halves, weight.chunk(2), strict=True))
        else:
            theirs[name] = weight
    return theirs


def search(setups: list[list[int]], lengths: list[int], cached: bool) -> list[list[int]]:
    def end_on_time(written: Tensor, chances: Tensor) -> Tensor:
        due = torch.tensor(lengths).repeat_interleave(5) < written.shape[1]
        chances[:, END] = torch.where(due, 0, -torch.inf)
        return chances

    padded = pad_sequence([torch.tensor(setup) for setup in setups], True, START)
    found = model.generate(
        padded,
        attention_mask=padded != START,
        num_beams=5,
        length_penalty=0.0,
        early_stopping=True,
        max_new_tokens=max(lengths) + 1,
        logits_processor=[end_on_time],
        use_cache=cached,
    )
    return [row[1 : row.index(END)] for row in found.tolist()]


@torch.inference_mode()
def decode(
    setups: list[list[int]], lengths: list[int], alone: bool, cached: bool = True
) -> tuple[float, list[list[int]]]:
    size, started, found = 1 if alone else BATCH, time.perf_counter(), []
    for first in range(0, len(setups), size):
        found += search(setups[first : first + size], lengths[first : first + size], cached)
    return time.perf_counter() - started, found


if __name__ == "__main__":
    torch.set_num_threads(1)
    model = paper_size_pegasus(tied=False).eval()
    model.load_state_dict(model.state_dict() | translate(load_file(sys.argv[1])))
    answer_with(decode)
