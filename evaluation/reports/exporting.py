"""Everything that can be downloaded for a study, from the page or with `export_study`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from evaluation.models import Study
from evaluation.protocol.drawing import Role
from evaluation.reports.document import WARNINGS
from evaluation.reports.methods import methods_paragraph
from evaluation.reports.ratings_file import FLAGS, MARKS, NUMBERS
from evaluation.reports.record import Record
from evaluation.reports.rendering import render_report
from evaluation.reports.studies import study_record, study_report
from modeling.errors import UserError
from modeling.tables.writing import csv_bytes
lazy from evaluation.reports.archive import write_archive
lazy from evaluation.reports.charts import draw_chart

ARCHIVE_README = """\
A HumorLab study. `humorlab analyze THIS.zip` computes all of its results again.

study.json    the design, seed, main comparison, exclusions, punchlines and all ratings
ratings.csv   the counted ratings, for other tools
items.csv     the jokes as raters saw them
triples.csv   their set-ups' triples
"""


@dataclass(frozen=True)
class Export:
    title: str
    write: Callable[[Study], bytes]


def _ratings_csv(record: Record) -> bytes:
    """A row for each score. A skip has blank scores."""
    excluded = record.excluded
    marks = [_word(record.simulated), _word(record.interim)]
    rows = (
        [
            *(rating.setup, rating.system, rating.rater, criterion, score),
            *(getattr(rating, number) for number in NUMBERS),
            *(_word(getattr(rating, flag)) for flag in FLAGS),
            *marks,
        ]
        for rating in record.ratings
        if rating.rater not in excluded
        for criterion, score in zip(record.criteria, rating.scores, strict=True)
    )
    header = ["item", "system", "rater", "criterion", "score", *NUMBERS, *FLAGS, *MARKS]
    return csv_bytes(header, rows)


def _word(flag: bool) -> str:
    return "true" if flag else "false"


def _ordered_record(study: Study) -> Record:
    record = study_record(study)
    record.ratings.sort(key=lambda rating: (len(rating.rater), rating.rater, rating.position))
    return record


def _archive(study: Study) -> bytes:
    record = _ordered_record(study)
    items = study.items.filter(role=Role.STUDY).order_by("joke_key", "system")
    texts = items.values_list("joke_key", "system", "setup", "punchline")
    linked = dict(items.exclude(triples=[]).values_list("joke_key", "triples").iterator())
    triples = ([key, *triple] for key, own in linked.items() for triple in own)
    warnings = "".join(f"\n{WARNINGS[mark]}\n" for mark in record.marks)
    extras = {
        "README.txt": (ARCHIVE_README + warnings).encode(),
        "ratings.csv": _ratings_csv(record),
        "items.csv": csv_bytes(["item", "system", "setup", "punchline"], texts),
        "triples.csv": csv_bytes(["item", "subject", "relation", "object"], triples),
    }
    return write_archive(record, extras)


def _report(form: str, encoding: str = "utf-8") -> Callable[[Study], bytes]:
    return lambda study: render_report(study_report(study), form).encode(encoding)


def _chart(chart: str, form: str) -> Callable[[Study], bytes]:
    def write(study: Study) -> bytes:
        return draw_chart(study_report(study), chart, form)

    return write


# By file name. The first with a suffix is what a file with that suffix gets by default.
EXPORTS = {
    "report.html": Export("The report, as one page", _report("html")),
    "report.tex": Export("The report in LaTeX", _report("latex")),
    "report.md": Export("The report in Markdown", _report("markdown")),
    "report.json": Export("Every number, in JSON", _report("json")),
    "report.txt": Export("The report as plain text", _report("text")),
    "ratings.csv": Export("The counted ratings", lambda s: _ratings_csv(_ordered_record(s))),
    "means.csv": Export("The table of means", _report("csv", "utf-8-sig")),
    "methods.txt": Export(
        "The methods paragraph", lambda s: f"{methods_paragraph(study_report(s))}\n".encode()
    ),
    "datasheet.md": Export("The Human Evaluation Datasheet", _report("heds")),
    "means.svg": Export("The chart of means", _chart("means", "svg")),
    "means.pdf": Export("The chart of means", _chart("means", "pdf")),
    "distributions.svg": Export("The chart of scores", _chart("distributions", "svg")),
    "distributions.pdf": Export("The chart of scores", _chart("distributions", "pdf")),
    "study.zip": Export("The whole study, anonymous", _archive),
}


def export_study(study: Study, path: Path, content: str | None = None) -> Export:
    """Writes the export that the path's suffix and `content`, such as "datasheet", call for."""
    fitting = [
        export
        for name, export in EXPORTS.items()
        if Path(name).suffix == path.suffix.lower() and content in (None, Path(name).stem)
    ]
    if not fitting:
        choices = [Path(name) for name in EXPORTS if content in (None, Path(name).stem)]
        if not choices:
            contents = dict.fromkeys(Path(name).stem for name in EXPORTS)
            raise UserError(f"--content must be one of {', '.join(contents)}.")
        suffixes = dict.fromkeys(choice.suffix for choice in choices)
        raise UserError(f"The file's name must end in one of {', '.join(suffixes)}.")
    data = fitting[0].write(study)
    try:
        path.write_bytes(data)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error
    return fitting[0]
