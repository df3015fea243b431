"""One criterion's scores as arrays, which is all that the statistics need to know."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import scipy

type Matrix = np.ndarray | scipy.sparse.csr_array


@dataclass(frozen=True)
class Scale:
    low: float = 1.0
    high: float = 5.0

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}"

    @property
    def edges(self) -> np.ndarray:
        """Of the bins that scores are counted in: one for each point, or ten on a long scale."""
        if self._has_few_points:
            return np.arange(self.low - 0.5, self.high + 1)
        return np.linspace(self.low, self.high, 11)

    @property
    def bins(self) -> list[str]:
        if self._has_few_points:
            return [f"{score:g}" for score in self.ticks]
        return [f"{low:g}–{high:g}" for low, high in pairwise(self.edges)]

    @property
    def ticks(self) -> list[float]:
        """The scores that an axis names."""
        return (self.edges[:-1] + 0.5 if self._has_few_points else self.edges[::2]).tolist()

    @property
    def _has_few_points(self) -> bool:
        return self.low % 1 == self.high % 1 == 0 and self.high - self.low <= 10


@dataclass(frozen=True)
class Scores:
    """One entry for each score. Systems, raters and set-ups are numbered from 0."""

    system: np.ndarray
    rater: np.ndarray
    setup: np.ndarray
    value: np.ndarray

    def __len__(self) -> int:
        return len(self.value)

    def where(self, kept: np.ndarray) -> Scores:
        if kept.all():
            return self
        return Scores(self.system[kept], self.rater[kept], self.setup[kept], self.value[kept])

    @cached_property
    def items(self) -> np.ndarray:
        """The number of the item, a set-up and system, that each score is for."""
        return groups(self.setup, self.system)

    @property
    def levels(self) -> np.ndarray:
        """Each score's place among the different values given, from the lowest."""
        return np.unique(self.value).searchsorted(self.value)


def groups(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Numbers the combinations of two numberings that occur, without gaps."""
    return distinct(first * (second.max(initial=0) + 1) + second)[1]


def distinct(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The numbers that occur, and each entry's place among them."""
    if numbers.max(initial=0) > 20 * len(numbers):
        return np.unique(numbers, return_inverse=True)
    # Where they lie close together, counting is several times faster than sorting.
    found = np.flatnonzero(np.bincount(numbers))
    places = np.empty(numbers.max(initial=0) + 1, dtype=np.int64)
    places[found] = np.arange(len(found))
    return found, places[numbers]


def group_sizes(group: np.ndarray) -> np.ndarray:
    """For each entry, the size of its group."""
    return np.bincount(group)[group]


def group_means(group: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each entry, the mean of its group."""
    return np.bincount(group, values)[group] / group_sizes(group)


def tabulate(rows: np.ndarray, columns: np.ndarray, values: np.ndarray) -> scipy.sparse.csr_array:
    """The sum of the values in each row and column."""
    width = columns.max() + 1
    cells, cell = distinct(rows * width + columns)
    starts = cells.searchsorted(np.arange(rows.max() + 2) * width)
    return scipy.sparse.csr_array((np.bincount(cell, values), cells % width, starts))


def dense_if_full(table: Matrix) -> Matrix:
    """Products of a table that is over a tenth full are faster in dense form."""
    if isinstance(table, scipy.sparse.csr_array) and 10 * table.nnz > np.prod(table.shape):
        return table.toarray()
    return table


def midranks(counts: np.ndarray) -> np.ndarray:
    """The rank that tied values share, given how often each occurs, in rising order."""
    return counts.cumsum(axis=-1) - (counts - 1) / 2
