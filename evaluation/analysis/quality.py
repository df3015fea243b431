"""Signs that a rater was not rating. They are shown to the researcher, and exclude nobody."""

from dataclasses import dataclass, field

import numpy as np

from evaluation.analysis.ratings import Ratings
from evaluation.analysis.scores import Matrix, Scores, dense_if_full, groups, tabulate

ENOUGH_SCORES = 10
# Two raters who give nearly everything a 1 match by chance, so the usual score proves nothing.
ENOUGH_UNUSUAL_SCORES = 8
MOST_TWINS_NAMED = 5
CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Twin:
    """Another rater, who gave the same score on this criterion to every item that both rated."""

    rater: str
    criterion: str
    items: int


@dataclass(frozen=True)
class Habits:
    ratings: int = 0
    skipped: int = 0
    median_seconds: float | None = None
    same_score: list[str] = field(default_factory=list)  # criteria on which they never varied
    identical_to: list[Twin] = field(default_factory=list)


def rater_habits(ratings: Ratings) -> dict[str, Habits]:
    names = ratings.names
    order = np.argsort(ratings.rater, kind="stable")
    ends = np.bincount(ratings.rater, minlength=len(names.raters)).cumsum()
    habits = {
        name: _habits(ratings.where(own))
        for name, own in zip(names.raters, np.split(order, ends[:-1]), strict=False)
    }
    for criterion in names.criteria:
        for rater, other, items in _twins(ratings.on(criterion)):
            twin = Twin(names.raters[other], criterion, items)
            habits[names.raters[rater]].identical_to.append(twin)
    return habits


def _habits(own: Ratings) -> Habits:
    seconds = own.seconds[~np.isnan(own.seconds)]
    given = {c: s[~np.isnan(s)] for c, s in zip(own.names.criteria, own.scores.T, strict=True)}
    return Habits(
        ratings=len(own),
        skipped=int(own.skipped.sum()),
        median_seconds=float(np.median(seconds)) if len(seconds) else None,
        same_score=[c for c, s in given.items() if len(s) >= ENOUGH_SCORES and np.ptp(s) == 0],
    )


def _twins(scores: Scores) -> list[tuple[int, int, int]]:
    if not len(scores):
        return []
    item, value, ones = scores.items, scores.levels, np.ones(len(scores))
    answer = groups(item, value)
    usual = tabulate(scores.rater, value, ones).argmax(axis=1)
    unusual = tabulate(scores.rater, answer, ones * (value != usual[scores.rater]))
    rated, answered = tabulate(scores.rater, item, ones), tabulate(scores.rater, answer, ones)
    # Single precision holds these counts exactly, and halves the time of the products.
    tables = [dense_if_full(table.astype(np.float32)) for table in (rated, answered, unusual)]
    twins = []
    # A block of raters at a time, so that memory does not grow with the square of a crowd.
    step = max(1, CELLS_AT_ONCE // rated.shape[0])
    for start in range(0, rated.shape[0], step):
        block = slice(start, start + step)
        shared, agreed, telling = (_dense(table[block] @ table.T) for table in tables)
        alike = (agreed == shared) & (shared >= ENOUGH_SCORES) & (telling >= ENOUGH_UNUSUAL_SCORES)
        np.fill_diagonal(alike[:, block], False)
        twins += [
            (start + int(row), int(other), int(shared[row, other]))
            for row in np.flatnonzero(alike.any(axis=1))
            for other in np.flatnonzero(alike[row])[:MOST_TWINS_NAMED]
        ]
    return twins


def _dense(table: Matrix) -> np.ndarray:
    return table if isinstance(table, np.ndarray) else table.toarray()
