"""Keeps large tensors from being mapped afresh, and faulted in page by page, at every step."""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager

# Options of glibc's mallopt(3).
M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4
KEPT_BYTES = 2**30
# oneDNN and PyTorch's wrapper each keep 1,024 kernels, one for each shape. Batches seldom repeat a
# shape, and old kernels split the free memory, which more than doubled what training takes.
KERNEL_CACHES = {"ONEDNN_PRIMITIVE_CACHE_CAPACITY": "32", "LRU_CACHE_CAPACITY": "32"}

glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def keep_freed_memory() -> None:
    """From now on, what this process frees stays with it for the next step."""
    for name, capacity in KERNEL_CACHES.items():
        os.environ.setdefault(name, capacity)
    if glibc:
        glibc.mallopt(M_MMAP_MAX, 0)
        glibc.mallopt(M_TRIM_THRESHOLD, KEPT_BYTES)


@contextmanager
def memory_reused() -> Iterator[None]:
    """The same, and afterwards the system gets back what is free."""
    keep_freed_memory()
    try:
        yield
    finally:
        if glibc:
            glibc.malloc_trim(0)
