"""All that a report is computed from, whether it came from the database, a zip or a ratings file.

A study's zip stores these classes field by field: see `archive.FORMAT` before changing them.
"""

from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from evaluation.analysis.ratings import Rating
from evaluation.analysis.results import Comparison
from evaluation.analysis.scores import Scale
from evaluation.protocol.audit import Audit
from evaluation.protocol.designs import Design
from evaluation.protocol.screening import Screening
from evaluation.protocol.wording import Wording


@dataclass(frozen=True)
class ExclusionFacts:
    reason: str
    excluded_on: date
    undone_on: date | None


@dataclass(frozen=True)
class RaterFacts:
    """`done` and `total` count practice items and checks too."""

    name: str
    status: str
    done: int
    total: int
    checks_passed: int
    checks_answered: int
    exclusions: list[ExclusionFacts]

    @property
    def exclusion(self) -> str | None:
        """The reason, while one is in force."""
        return next((entry.reason for entry in self.exclusions if not entry.undone_on), None)


@dataclass(frozen=True)
class SystemFacts:
    name: str
    kind: str
    provenance: dict[str, Any]


@dataclass(frozen=True)
class StudyFacts:
    created_on: date
    corpus: str
    design: Design
    setups: int
    places: int
    practice: int
    checks: int
    seed: int
    only_linked: bool
    case_folded: bool
    open_link: bool
    wording: Wording
    screening: Screening
    audit: Audit
    systems: list[SystemFacts]
    raters: list[RaterFacts]


class Punchline(NamedTuple):
    setup: str  # its id
    system: str
    text: str
    reference: str


@dataclass(frozen=True)
class Record:
    name: str
    scale: Scale
    criteria: list[str]
    ratings: list[Rating]  # those of excluded raters too
    comparison: Comparison | None = None
    simulated: bool = False
    interim: bool = False
    study: StudyFacts | None = None
    punchlines: list[Punchline] = field(default_factory=list)

    @property
    def marks(self) -> tuple[str, ...]:
        """What must be said wherever any part of the results is shown."""
        return ("simulated",) * self.simulated + ("interim",) * self.interim

    @property
    def excluded(self) -> set[str]:
        return {r.name for r in self.study.raters if r.exclusion} if self.study else set()
