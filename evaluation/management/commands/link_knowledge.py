import json
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from evaluation.management import base
from evaluation.management.columns import add_column_option
from evaluation.models import Corpus
from modeling.errors import UserError
lazy from evaluation.corpora.linking import link_from_files, link_from_wikidata


class Command(base.Command):
    help = "Find the entities in each set-up, and give it their triples."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("corpus", metavar="CORPUS")
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument(
            "--triples",
            action="append",
            metavar="FILE",
            help="a file or URL with subject, relation and object columns; may be repeated",
        )
        source.add_argument(
            "--wikidata", action="store_true", help="ask the live API; needs HUMORLAB_CONTACT"
        )
        parser.add_argument(
            "--entities", metavar="FILE", help="aliases, descriptions and prominence of subjects"
        )
        add_column_option(parser)
        parser.add_argument("--format", choices=["text", "json"], default="text")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["wikidata"] and (options["entities"] or options["column"]):
            raise UserError("--entities and --column go with --triples, not with --wikidata.")
        corpus = Corpus.named(options["corpus"])
        with base.progress_bars() as bars:
            bar = bars.add_task("", total=1, detail="")

            def show(stage: str, done: float) -> None:
                bars.update(bar, description=stage, completed=done)

            if options["wikidata"]:
                result = link_from_wikidata(corpus, on_progress=show)
            else:
                result = link_from_files(
                    corpus,
                    options["triples"],
                    options["entities"],
                    columns=options["column"],
                    on_progress=show,
                )
        self.stdout.write(
            json.dumps(asdict(result)) if options["format"] == "json" else str(result)
        )
