"""Workers that a command starts for itself."""

import os
from contextlib import AbstractContextManager

from evaluation.supervisor import supervised

MOST_TEMPORARY_WORKERS = 4  # each holds its own copy of a model


def supervised_workers(count: int) -> AbstractContextManager[None]:
    """Only the first takes training, so that quick work never waits behind it."""
    first = ["worker", "--supervised"]
    return supervised([[*first, "--no-training"] if number else first for number in range(count)])


def temporary_workers(chunks: int) -> AbstractContextManager[None]:
    """A worker for each core that there is work for."""
    return supervised_workers(min(max(chunks, 1), os.cpu_count() or 1, MOST_TEMPORARY_WORKERS))
