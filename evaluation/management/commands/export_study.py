from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from evaluation.management import base
from evaluation.models import Study
lazy from evaluation.reports.exporting import export_study


class Command(base.Command):
    help = "Write a study's ratings, archive, report or charts to a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument(
            "file",
            type=Path,
            help=".csv: the counted ratings; .zip: the whole study; .html, .tex, .md, .json or "
            ".txt: the report; .svg or .pdf: the chart of means",
        )
        parser.add_argument(
            "--content",
            help="in place of the usual: means (.csv), methods (.txt), datasheet (.md) or "
            "distributions (.svg, .pdf)",
        )

    def handle(self, **options: Any) -> None:
        export = export_study(Study.named(options["study"]), options["file"], options["content"])
        self.tell(f"{export.title}: {options['file']}")
