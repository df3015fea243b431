"""The one report behind the page, the text and every export."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from evaluation.analysis.correlation import Correlation, rouge_correlations
from evaluation.analysis.quality import Habits, rater_habits
from evaluation.analysis.ratings import Ratings, is_human
from evaluation.analysis.results import Comparison, CriterionResult, criterion_results
from evaluation.analysis.rouge import Scorer, Scoring, score_outputs
from evaluation.analysis.rouge_table import RougeTable, compare_rouge
from evaluation.analysis.scores import Scale
from evaluation.reports.claims import claim
from evaluation.reports.phrases import tagged
from evaluation.reports.record import Record, StudyFacts


@dataclass(frozen=True)
class Variant:
    """The same results from another choice of ratings."""

    title: str
    ratings: int
    criteria: dict[str, CriterionResult]


@dataclass(frozen=True)
class Flags:
    ratings: int
    knew: int
    confused: int
    skipped: int


@dataclass(frozen=True)
class Report:
    """Ratings by excluded raters count only in `habits` and the variant "with_excluded"."""

    name: str
    simulated: bool
    interim: bool
    marks: tuple[str, ...]
    scale: Scale
    comparison: Comparison | None
    ratings: int  # skips among them
    raters: int
    setups: int
    claims: dict[str, str]
    criteria: dict[str, CriterionResult]
    variants: dict[str, Variant]
    rouge: RougeTable | None
    correlations: list[Correlation]
    flags: dict[str, Flags]
    habits: dict[str, Habits]
    study: StudyFacts | None

    @property
    def systems(self) -> list[str]:
        return list(self.flags)


def build_report(record: Record, score: Scorer = score_outputs) -> Report:
    systems = [system.name for system in record.study.systems] if record.study else []
    everyone = Ratings.of(record.ratings, record.criteria, systems)
    excluded = record.excluded
    counts = np.array([name not in excluded for name in everyone.names.raters], dtype=bool)
    counted = everyone.where(counts[everyone.rater])
    criteria = criterion_results(counted, record.scale, record.comparison)

    def variant(title: str, ratings: Ratings) -> Variant:
        if len(ratings) == len(counted):
            return Variant(title, len(ratings), criteria)
        results = criterion_results(ratings, record.scale, record.comparison)
        return Variant(title, len(ratings), results)

    variants = {}
    if excluded:
        variants["with_excluded"] = variant("With the excluded raters", everyone)
    if record.study or not np.isnan(counted.batch).all():
        first = counted.where(counted.batch == 1)
        variants["first_exposures"] = variant("First exposures only", first)
    if record.study or counted.knew.any():
        unknown = counted.where(~counted.knew)
        variants["unknown_jokes"] = variant("Without jokes that the rater knew", unknown)

    rouge, correlations = _rouge(record, counted, score)
    return Report(
        name=record.name,
        simulated=record.simulated,
        interim=record.interim,
        marks=record.marks,
        scale=record.scale,
        comparison=record.comparison,
        ratings=len(counted),
        raters=len(np.unique(counted.rater)),
        setups=len(np.unique(counted.setup)),
        claims={name: tagged(claim(name, own), record.marks) for name, own in criteria.items()},
        criteria=criteria,
        variants=variants,
        rouge=rouge,
        correlations=correlations,
        flags=_flags(counted),
        habits=rater_habits(everyone),
        study=record.study,
    )


def _flags(ratings: Ratings) -> dict[str, Flags]:
    systems = ratings.names.systems
    totals = [
        np.bincount(ratings.system[flagged], minlength=len(systems)).tolist()
        for flagged in (slice(None), ratings.knew, ratings.confused, ratings.skipped)
    ]
    return {system: Flags(*counts) for system, *counts in zip(systems, *totals, strict=True)}


def _rouge(
    record: Record, ratings: Ratings, score: Scorer
) -> tuple[RougeTable | None, list[Correlation]]:
    """From the study's own copy of the punchlines, so that retraining changes nothing here."""
    by_system = defaultdict(list)
    for punchline in sorted(record.punchlines):
        if punchline.reference and not is_human(punchline.system):
            by_system[punchline.system].append(punchline)
    if not (by_system and record.study):
        return None, []
    scored = {
        system: score([p.reference for p in own], [p.text for p in own], Scoring())
        for system, own in by_system.items()
    }
    setups = [punchline.setup for punchline in next(iter(by_system.values()))]
    table = compare_rouge(f"the study's {len(setups):,} set-ups", scored, Scoring())
    table = replace(
        table,
        left_out=record.study.setups - len(setups),
        notes=("The command “humorlab rouge” gives this table for the whole test split.",),
    )
    return table, rouge_correlations(ratings, scored, setups)
