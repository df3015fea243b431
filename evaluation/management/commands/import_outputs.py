from argparse import ArgumentParser
from typing import Any

from evaluation.management import base
from evaluation.management.columns import add_column_option
lazy from evaluation.systems.importing import import_outputs


class Command(base.Command):
    help = "Bring in punchlines made elsewhere."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "corpus", metavar="CORPUS", help="if it is new, created with all in test"
        )
        parser.add_argument(
            "file",
            metavar="FILE",
            help="with the columns setup (or id), system and punchline; or with a column for each "
            "system; or with a line for each test set-up. The system `human` is the reference",
        )
        parser.add_argument(
            "--system",
            action="append",
            default=[],
            metavar="NAME",
            help="the name of the file's one system, or a column to read; may be repeated",
        )
        add_column_option(parser)

    def handle(self, *args: Any, **options: Any) -> str:
        return import_outputs(
            options["corpus"],
            options["file"],
            systems=options["system"],
            named=options["column"],
            on_step=self.tell,
        ).summary()
