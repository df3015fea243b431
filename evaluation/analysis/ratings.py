"""Ratings, one by one and as arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

import numpy as np

from evaluation.analysis.scores import Scores
from evaluation.protocol.audit import HUMAN
from modeling.presets import MODELS


class Rating(NamedTuple):
    setup: str  # its id
    system: str
    rater: str
    scores: tuple[float | None, ...]  # one for each criterion
    position: int | None = None
    batch: int | None = None  # in the rater's own order, so that 1 holds the first exposures
    seconds: float | None = None
    knew: bool = False
    confused: bool = False
    skipped: bool = False


def is_human(system: str) -> bool:
    return system.casefold() == HUMAN


def display_order(systems: Iterable[str]) -> list[str]:
    """The paper's models, then any others by name, then the human jokes."""

    def place(name: str) -> tuple[bool, int, str, str]:
        rank = MODELS.index(name) if name in MODELS else len(MODELS)
        return is_human(name), rank, name.casefold(), name

    return sorted(systems, key=place)


@dataclass(frozen=True)
class Names:
    """What the numbers in `Ratings` stand for."""

    criteria: Sequence[str]
    systems: Sequence[str]
    raters: Sequence[str]
    setups: Sequence[str]


@dataclass(frozen=True)
class Ratings:
    """One entry for each rating. A missing number is NaN."""

    names: Names
    setup: np.ndarray
    system: np.ndarray
    rater: np.ndarray
    scores: np.ndarray  # ratings × criteria
    batch: np.ndarray
    seconds: np.ndarray
    knew: np.ndarray
    confused: np.ndarray
    skipped: np.ndarray

    @classmethod
    def of(
        cls, rows: Sequence[Rating], criteria: Sequence[str], systems: Iterable[str] = ()
    ) -> Ratings:
        """`systems` are listed even if nobody has rated them."""
        columns: list[list[Any]] = [
            [row[field] for row in rows] for field in range(len(Rating._fields))
        ]
        setup, system, rater, scores, _, batch, seconds, knew, confused, skipped = columns
        names = Names(
            criteria, display_order({*system, *systems}), sorted({*rater}), sorted({*setup})
        )
        ratings = cls(
            names,
            _numbered(setup, names.setups),
            _numbered(system, names.systems),
            _numbered(rater, names.raters),
            np.array(scores, dtype=float).reshape(len(rows), len(criteria)),
            *(np.array(column, dtype=float) for column in (batch, seconds)),
            *(np.array(column, dtype=bool) for column in (knew, confused, skipped)),
        )
        # One order, so that a study, its zip and its CSV agree to the last digit.
        return ratings.where(np.lexsort([ratings.rater, ratings.system, ratings.setup]))

    def __len__(self) -> int:
        return len(self.setup)

    def where(self, kept: np.ndarray) -> Ratings:
        return replace(self, **{f.name: getattr(self, f.name)[kept] for f in fields(self)[1:]})

    def on(self, criterion: str) -> Scores:
        values = self.scores[:, self.names.criteria.index(criterion)]
        return Scores(self.system, self.rater, self.setup, values).where(~np.isnan(values))


def _numbered(labels: Sequence[object], names: Sequence[object]) -> np.ndarray:
    numbers = {name: number for number, name in enumerate(names)}
    return np.array([numbers[label] for label in labels], dtype=np.int64)
