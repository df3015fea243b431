"""What a draft would collect and how blind it is, for the command line and the dashboard alike."""

from dataclasses import dataclass, replace
from math import ceil

from evaluation.analysis.power import Detectable, Plan, smallest_difference
from evaluation.models import Study
from evaluation.protocol.audit import Audit
from evaluation.protocol.designs import Design
from evaluation.protocol.drawing import Draw
from evaluation.protocol.screening import Cause, Screening
from evaluation.protocol.timing import minutes_for
from evaluation.reports.phrases import counted
from evaluation.reports.table import NO_VALUE, Column, Document, Section, Table, count
from evaluation.studies.creation import Draft

MORE_RATERS = (2, 5, 10)
SHARE = "{:.0%}".format


@dataclass(frozen=True)
class Forecast:
    raters: int
    design: Design
    ratings: int
    minutes_each: int
    detectable: Detectable


def forecasts(draft: Draft) -> list[Forecast]:
    """The study as drafted, then with more raters, then the same ratings under `once`."""
    options, systems = draft.request.options, len(draft.systems)
    alternatives = [options, *(replace(options, raters=options.raters * n) for n in MORE_RATERS)]
    if options.design is Design.PAPER and systems > 1:
        alternatives.append(replace(options, design=Design.ONCE, raters=options.raters * systems))
    criteria = len(draft.request.wording.criteria)
    return [
        Forecast(
            other.raters,
            other.design,
            other.ratings(systems),
            ceil(minutes_for(other.items_each(systems), criteria)),
            smallest_difference(
                Plan(other.raters, other.setups, systems, once=other.design is Design.ONCE)
            ),
        )
        for other in alternatives
    ]


def summarise(draft: Draft) -> Document:
    sections = [_plan(draft), *draw_sections(draft.draw, draft.request.options.setups)]
    return Document(f"Study {draft.request.name}", sections)


def draw_sections(drawn: Draw | Study, setups: int) -> list[Section]:
    """What each rule removed, and the audit of what was drawn."""
    draw = _draw(drawn.screening, setups, drawn.audit.linked, case_folded=drawn.case_folded)
    return [draw, _audit(drawn.audit)]


def _plan(draft: Draft) -> Section:
    own, *_ = rows = forecasts(draft)
    options, names = draft.request.options, [system.name for system in draft.systems]
    paragraphs = [
        f"{options.setups} set-ups from {', '.join(names)}, drawn with seed {draft.seed}.",
        f"It will collect {own.ratings:,} ratings, and take each rater about "
        f"{counted(own.minutes_each, 'minute')}.",
        "The main comparison is {} against {}.".format(*draft.comparison)
        if draft.comparison
        else "No main comparison is named, so every pair is corrected.",
    ]
    if options.design is Design.ONCE and options.raters < len(names):
        paragraphs.append("With fewer raters than systems, some items are never rated.")
    table = Table(
        "plan",
        "The smallest difference that can be detected, and what more raters would buy",
        [
            Column("study", "Study"),
            Column("design", "Design"),
            count("raters", "Raters"),
            count("ratings", "Ratings"),
            count("minutes", "Minutes each"),
            Column("main", "Main comparison", "{:.2f}".format),
            Column("corrected", "Corrected pairs", "{:.2f}".format),
        ],
        [
            [
                "this one" if row is own else "or",
                row.design,
                row.raters,
                row.ratings,
                row.minutes_each,
                row.detectable.main,
                row.detectable.corrected,
            ]
            for row in rows
        ],
        [
            "Points of funniness on the 1 to 5 scale, found 80% of the time. "
            f"{NO_VALUE} means that no difference on the scale is large enough."
        ],
    )
    return Section("plan", "Plan", paragraphs, [table])


def _draw(screening: Screening, setups: int, linked: int, *, case_folded: bool) -> Section:
    counts = [("set-ups", screening.offensive_setups), *screening.offensive_by_system.items()]
    kept = any(n for _, n in counts) and not screening.removed[Cause.OFFENSIVE]
    flagged = ", ".join(f"{name} ({n:,})" for name, n in counts)
    paragraphs = [
        f"{screening.left:,} of {screening.candidates:,} test set-ups could be used. "
        f"Of the {setups:,} drawn, {linked:,} have triples.",
        f"Flagged offensive{' but kept' if kept else ''}: {flagged}.",
    ]
    if case_folded:
        paragraphs.append("A system writes in one case only, so all text is shown in lower case.")
    table = Table(
        "removed",
        "Set-ups that each rule removed",
        [Column("cause", "Cause"), count("removed", "Removed")],
        [[cause.description, screening.removed[cause]] for cause in Cause],
    )
    return Section("draw", "Draw", paragraphs, [table])


def _audit(audit: Audit) -> Section:
    columns = [
        Column("system", "System"),
        Column("words", "Words", "{:.1f}".format),
        Column("capital", "First capital", SHARE),
        Column("end_punctuation", "End mark", SHARE),
        Column("repeats", "Repeats words", SHARE),
        Column("duplicate", "Used twice", SHARE),
        Column("copied", "From train", SHARE),
        count("empty", "Empty"),
    ]
    rows = [[getattr(system, column.key) for column in columns] for system in audit.systems]
    notes = []
    if audit.human_auc is not None:
        notes.append(
            f"These features pick out the human punchlines with an AUC of {audit.human_auc:.2f} "
            "(cross-validated; 0.5 is chance, and 1 is every time)."
        )
    table = Table("audit", "What still tells the systems apart", columns, rows, notes)
    return Section("audit", "Audit", tables=[table])
