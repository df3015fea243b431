import argparse
import json
from typing import Any

from evaluation.management import base
from evaluation.management.outside import add_outside_options, recipe_from
from evaluation.management.watching import watch_jobs
from evaluation.models import Corpus, Split
from evaluation.systems import outside
from evaluation.systems.generation import Ablation, start_generation
from modeling.errors import UserError
from modeling.outside.recipe import Recipe
lazy from evaluation.systems.trying import try_setup


class Command(base.Command):
    help = "Write punchlines, through the workers. Run again, it does only what is missing."

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("corpus")
        parser.add_argument(
            "--model",
            action="append",
            default=[],
            metavar="NAME",
            help="a system; default: every trained one",
        )
        parser.add_argument("--split", choices=["dev", "test"], default=Split.TEST.value)
        parser.add_argument(
            "--limit",
            type=base.positive,
            metavar="N",
            help="a sample of N set-ups, the same for every system",
        )
        parser.add_argument(
            "--ablate",
            choices=[ablation.value for ablation in Ablation],
            help="add a system: the knowledge model without its own triples, "
            "or any model with the consensus of many samples in place of beam search",
        )
        parser.add_argument("--setup", metavar="TEXT", help="print punchlines for this set-up")
        parser.add_argument("--format", choices=["text", "json"], default="text")
        add_outside_options(parser)

    def handle(self, **options: Any) -> None:
        corpus = Corpus.named(options["corpus"])
        recipe = recipe_from(options)
        if options["setup"] is not None:
            return self.try_setup(corpus, recipe, options)
        if recipe is None:
            return self.generate(corpus, options["model"], options)
        system = outside.add_outside_system(corpus, recipe, options["name"])
        try:
            return self.generate(corpus, [system.name], options)
        finally:
            outside.remove_if_it_wrote_nothing(system)

    def try_setup(self, corpus: Corpus, recipe: Recipe | None, options: dict[str, Any]) -> None:
        if options["limit"] or options["ablate"]:
            raise UserError("--setup goes with neither --limit nor --ablate.")
        draft = outside.draft_system(corpus, recipe, options["name"]) if recipe else None
        punchlines = try_setup(corpus, options["setup"], options["model"], draft)
        if options["format"] == "json":
            self.stdout.write(json.dumps({"punchlines": punchlines}))
            return
        for name, punchline in punchlines.items():
            self.stdout.write(f"{name}: {punchline}")

    def generate(self, corpus: Corpus, names: list[str], options: dict[str, Any]) -> None:
        split = options["split"]
        jobs = start_generation(
            corpus, names=names, split=split, limit=options["limit"], ablation=options["ablate"]
        )
        if jobs:
            watch_jobs(jobs)
        else:
            self.tell("Nothing was missing.")
        outputs = {
            s.name: s.outputs.filter(joke__split=split).count() for s in corpus.systems.all()
        }
        replies = outside.count_replies(corpus, split)
        if options["format"] == "json":
            counts = {name: count._asdict() for name, count in replies.items()}
            self.stdout.write(json.dumps({"outputs": outputs, "replies": counts}))
            return
        for name, count in outputs.items():
            detail = f" ({replies[name]})" if name in replies else ""
            self.stdout.write(f"{name}: {count} {split} outputs{detail}")
