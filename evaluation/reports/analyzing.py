"""The report of a ratings file or a study's zip, with no database."""

from collections.abc import Sequence
from dataclasses import replace

from evaluation.analysis.results import Comparison
from evaluation.analysis.scores import Scale
from evaluation.reports.ratings_file import read_ratings
from evaluation.reports.report import Report, build_report
from modeling.errors import UserError
lazy from evaluation.reports.archive import read_archive


def analyze(
    source: str,
    *,
    scale: Scale | None = None,
    comparison: Comparison | None = None,
    criteria: Sequence[str] = (),
    named: Sequence[str] = (),
) -> Report:
    if source.lower().endswith(".zip"):
        record = read_archive(source)
        changed = scale not in (None, record.scale) or comparison not in (None, record.comparison)
        if changed or criteria or named:
            raise UserError(
                "A study's zip brings its own scale, criteria and main comparison: "
                "leave out --scale, --criterion, --compare and --column."
            )
        return build_report(record)
    record = read_ratings(source, scale or Scale(), criteria=criteria, named=named)
    if comparison:
        systems = {rating.system.casefold(): rating.system for rating in record.ratings}
        a, b = (systems.get(name.casefold()) for name in comparison)
        if not (a and b) or a == b:
            raise UserError(f"--compare needs two of the systems: {', '.join(systems.values())}.")
        record = replace(record, comparison=(a, b))
    return build_report(record)
