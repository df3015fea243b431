from argparse import ArgumentParser
from typing import Any

from evaluation.management import base
from evaluation.management.results import REPORT_FORMATS, add_format_options
from evaluation.models import Study
lazy from evaluation.reports.rendering import render_report
lazy from evaluation.reports.studies import study_report


class Command(base.Command):
    help = "Print a study's results."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        add_format_options(parser, REPORT_FORMATS)

    def handle(self, **options: Any) -> None:
        report = study_report(Study.named(options["study"]))
        self.stdout.write(render_report(report, options["format"], options["table"]))
