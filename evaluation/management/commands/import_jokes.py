from argparse import ArgumentParser
from typing import Any

from evaluation.management import base
from evaluation.management.columns import add_column_option
lazy from evaluation.corpora.importing import import_jokes


class Command(base.Command):
    help = "Read jokes, and split them 7:2:1 into train, dev and test, with no retelling across."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("corpus", metavar="CORPUS", help="created if it is new")
        parser.add_argument(
            "sources",
            metavar="SOURCE",
            nargs="+",
            help="a file or URL with the columns setup and punchline, or with whole jokes",
        )
        parser.add_argument("--test", type=base.positive, metavar="N", help="keep N test jokes")
        add_column_option(parser)

    def handle(self, *args: Any, **options: Any) -> str:
        return import_jokes(
            options["corpus"],
            options["sources"],
            test=options["test"],
            named=options["column"],
            on_step=self.tell,
        ).summary()
