import re
from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from evaluation.management import base
from evaluation.management.columns import add_column_option
from evaluation.management.results import REPORT_FORMATS, add_format_options
lazy from evaluation.analysis.scores import Scale
lazy from evaluation.reports.analyzing import analyze
lazy from evaluation.reports.rendering import render_report

END = r"\s*(-?\d{1,9}(?:\.\d+)?)\s*"


def scale_ends(text: str) -> tuple[float, float]:
    ends = re.fullmatch(rf"{END}(?:-|–|to|\.\.){END}", text)
    if not ends or float(ends[1]) >= float(ends[2]):
        raise ArgumentTypeError(f"expected the lowest and highest score, as in 1-7, not {text!r}")
    return float(ends[1]), float(ends[2])


class Command(base.Command):
    help = "Print the results of a ratings file or a study's zip. It needs no database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file",
            help="a study's .zip, or a table with the columns item, system and rater, and either "
            "criterion and score or a column for each criterion",
        )
        parser.add_argument(
            "--scale", type=scale_ends, help="default: 1-5. Write a negative one as --scale=-3-3"
        )
        parser.add_argument(
            "--compare", nargs=2, metavar=("A", "B"), help="the pair that you named in advance"
        )
        parser.add_argument(
            "--criterion", action="append", default=[], metavar="NAME", help="analyze only these"
        )
        add_column_option(parser)
        add_format_options(parser, REPORT_FORMATS)

    def handle(self, **options: Any) -> None:
        report = analyze(
            options["file"],
            scale=options["scale"] and Scale(*options["scale"]),
            comparison=options["compare"] and tuple(options["compare"]),
            criteria=options["criterion"],
            named=options["column"],
        )
        self.stdout.write(render_report(report, options["format"], options["table"]))
        if not report.study:
            self.tell(f"Assumed a scale of {report.scale}; --scale sets it.")
