"""The tables of raters, their exclusions and their flags."""

from dataclasses import replace
from functools import partial

from evaluation.analysis.quality import Habits, rater_habits
from evaluation.analysis.ratings import Ratings
from evaluation.reports.phrases import decimal, listed
from evaluation.reports.rating_tables import SYSTEM
from evaluation.reports.record import RaterFacts, Record, StudyFacts
from evaluation.reports.report import Report
from evaluation.reports.table import Column, Table, Value, count

RATER = Column("rater", "Rater")


def _warnings(habits: Habits) -> list[str]:
    """What a researcher should look at before trusting this rater."""
    twins: dict[str, list[str]] = {}
    for twin in habits.identical_to:
        twins.setdefault(twin.rater, []).append(twin.criterion)
    same = [f"the same score throughout on {listed(habits.same_score)}"] * bool(habits.same_score)
    return same + [f"identical to {rater} on {listed(on)}" for rater, on in twins.items()]


def quality_table(record: Record) -> Table:
    """The table of raters alone, for which no test need be run."""
    habits = rater_habits(Ratings.of(record.ratings, record.criteria))
    return replace(raters_table(habits, record.study), marks=record.marks)


def raters_table(by_rater: dict[str, Habits], study: StudyFacts | None) -> Table:
    facts = {rater.name: rater for rater in study.raters} if study else {}
    rows = []
    for name in facts | by_rater:
        habits = by_rater.get(name, Habits())
        status, done, total, passed, answered = _progress(facts.get(name))
        ratings = None if facts else habits.ratings
        remarks = "; ".join(_warnings(habits))
        rows.append(
            [name, status, done, total, ratings, habits.median_seconds, passed, answered, remarks]
        )
    columns = [
        RATER,
        Column("status", "Status"),
        count("done", "Done"),
        count("total", "Of"),
        count("ratings", "Ratings"),
        Column("median_seconds", "Seconds", partial(decimal, digits=1)),
        count("checks_passed", "Checks passed"),
        count("checks_answered", "Of"),
        Column("warnings", "Warnings"),
    ]
    notes = ["Nobody is excluded automatically."]
    if any(habits.median_seconds is not None for habits in by_rater.values()):
        notes.append("Seconds is the median time for an item.")
    if any(rater.status == "released" for rater in facts.values()):
        notes.append("The ratings of a rater whose place was released count, unless excluded.")
    table = Table("raters", "Raters' progress and quality", columns, rows, notes)
    return table.without_empty(*(column.key for column in columns[1:-1]))


def _progress(rater: RaterFacts | None) -> list[Value]:
    if rater is None:
        return [None] * 5
    if rater.exclusion:
        status = "excluded"
    elif rater.status != "current":
        status = rater.status
    else:
        status = {rater.total: "finished", 0: "not started"}.get(rater.done, "rating")
    checks = [rater.checks_passed, rater.checks_answered] if rater.checks_answered else [None] * 2
    return [status, rater.done, rater.total, *checks]


def exclusions_table(study: StudyFacts) -> Table:
    columns = [
        RATER,
        Column("excluded_on", "Excluded"),
        Column("undone_on", "Undone"),
        Column("reason", "Reason"),
    ]
    rows = [
        [rater.name, str(entry.excluded_on), str(entry.undone_on or ""), entry.reason]
        for rater in study.raters
        for entry in rater.exclusions
    ]
    return Table("exclusions", "Exclusions", columns, rows)


def flags_table(report: Report) -> Table:
    columns = [
        SYSTEM,
        count("ratings", "Ratings"),
        count("knew", "Knew the joke"),
        count("confused", "Did not get it"),
        count("skipped", "Skipped as offensive"),
    ]
    rows: list[list[Value]] = [
        [name, f.ratings, f.knew, f.confused, f.skipped] for name, f in report.flags.items()
    ]
    notes = ["A skip has no scores. A rating with either flag counts as any other."]
    return Table("flags", "Flags and skips", columns, rows, notes)
