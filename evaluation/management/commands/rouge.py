from argparse import ArgumentParser
from typing import Any

from evaluation.management import base
from evaluation.management.results import TABLE_FORMATS, add_format_options
from evaluation.models import Corpus, Split
lazy from evaluation.reports.rendering import render_rouge
lazy from evaluation.reports.rouge import rouge_table
lazy from evaluation.reports.trivial import add_trivial_systems


class Command(base.Command):
    help = "Print the ROUGE table, on the set-ups that every listed system has."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("corpus")
        parser.add_argument("--split", choices=[Split.DEV.value, Split.TEST.value], default="test")
        parser.add_argument("--stem", action="store_true", help="apply the Porter stemmer")
        parser.add_argument(
            "--ascii",
            action="store_true",
            help="keep only a-z and 0-9, as rouge-score does, to compare with published figures",
        )
        parser.add_argument(
            "--system", action="append", default=[], metavar="NAME", help="list only these"
        )
        parser.add_argument(
            "--trivial", action="store_true", help="add three rows that learn nothing, for scale"
        )
        only = parser.add_mutually_exclusive_group()
        for kind, entity in [("linked", "any linked entity"), ("named", "a linked proper name")]:
            only.add_argument(
                f"--only-{kind}",
                action="store_const",
                const=kind,
                dest="only",
                help=f"only set-ups with {entity}",
            )
        add_format_options(parser, TABLE_FORMATS)

    def handle(self, **options: Any) -> None:
        corpus = Corpus.named(options["corpus"])
        if options["trivial"] and len(add_trivial_systems(corpus, options["split"])) == 1:
            self.tell(f"{corpus} has no training jokes, so the one trivial row is the set-up.")
        table = rouge_table(
            corpus,
            split=options["split"],
            stem=options["stem"],
            ascii_words=options["ascii"],
            only=options["only"],
            trivial=options["trivial"],
            names=options["system"],
        )
        self.stdout.write(render_rouge(table, options["format"], options["table"]))
        if options["format"] == "csv":
            self.tell(f"On {table.scope}; {table.left_out:,} left out.\n{table.signature}")
