"""Timing any trainer, in the process that holds it."""

import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.contenders import answer_with

Joke = tuple[list[int], list[int]]  # the set-up's pieces and the punchline's


def serve(update: Callable[[list[Joke]], None]) -> None:
    def train(batches: list[list[Joke]]) -> tuple[float, float]:
        """Punchline pieces a second, and the most memory used so far in gigabytes."""
        started = time.perf_counter()
        for batch in batches:
            update(batch)
        seconds = time.perf_counter() - started
        pieces = sum(len(punchline) for batch in batches for _, punchline in batch)
        return pieces / seconds, _peak_gigabytes()

    answer_with(train)


def _peak_gigabytes() -> float:
    """Not from `getrusage`, whose peak a process inherits from its parent."""
    kilobytes = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return int(kilobytes) * 1024 / 1e9
