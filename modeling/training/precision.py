"""Mixed precision, on the processors that have instructions for it. Others would emulate it."""

import torch


def has_bfloat16() -> bool:
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def mixed_precision() -> torch.autocast:
    """Matrix products on the CPU in bfloat16. Weights, gradients and losses stay float32."""
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16())
