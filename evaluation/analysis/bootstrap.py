"""A seeded bootstrap over set-ups, for statistics that depend only on totals.

It draws the same resamples as `scipy.stats.bootstrap` with this seed, and a test holds it to that.
Counting how often each set-up is drawn turns every total into one matrix product, where SciPy
would copy every column for every resample.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from evaluation.analysis.scores import Matrix, dense_if_full

RESAMPLES = 1000
SEED = 12345
CELLS_AT_ONCE = 250_000


def resampled_totals(by_setup: Matrix) -> Iterator[np.ndarray]:
    """Column totals of a set-ups × columns table, as blocks of resamples × columns."""
    by_setup = dense_if_full(by_setup)
    times = _times_drawn(by_setup.shape[0])
    step = max(1, CELLS_AT_ONCE // max(by_setup.shape))
    for start in range(0, RESAMPLES, step):
        yield times[start : start + step].astype(float) @ by_setup


@lru_cache(maxsize=2)  # A report resamples the same set-ups some twenty times.
def _times_drawn(setups: int) -> np.ndarray:
    generator = np.random.default_rng(SEED)
    times = np.empty((RESAMPLES, setups), dtype=np.uint8)
    for resample in times:
        resample[:] = np.bincount(generator.integers(setups, size=setups), minlength=setups)
    return times


def percentile_interval(resampled: np.ndarray) -> np.ndarray:
    """The low and high ends of the 95% interval, for each column."""
    return np.quantile(resampled, [0.025, 0.975], axis=0)
