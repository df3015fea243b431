import os
import subprocess
import sys

import pytest

from modeling.allocator import KERNEL_CACHES
from modeling.networks.prepacking import can_prepack

SHAPES = """
import torch
from modeling.allocator import keep_freed_memory
from modeling.networks.prepacking import PrepackedLinear
keep_freed_memory()
layer = PrepackedLinear(torch.nn.Linear(64, 64))
with torch.inference_mode():
    for rows in [*range(2, 42), 41, 2]:
        layer(torch.zeros(rows, 64))
"""


@pytest.mark.skipif(not can_prepack(), reason="this processor has no oneDNN kernels")
def test_the_kernel_for_an_old_shape_is_dropped_and_a_recent_one_is_kept():
    usual = {name: value for name, value in os.environ.items() if name not in KERNEL_CACHES}
    logged = usual | {"ONEDNN_VERBOSE": "profile_create"}
    log = subprocess.check_output([sys.executable, "-c", SHAPES], env=logged, text=True)
    made = [line for line in log.splitlines() if "cache_miss" in line and "inner_product" in line]
    assert [sum(f"mb{rows}ic" in line for line in made) for rows in (2, 41)] == [2, 1]
