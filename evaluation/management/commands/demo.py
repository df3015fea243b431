import argparse
from contextlib import nullcontext
from typing import Any

from evaluation.address import DEFAULT_HOST, DEFAULT_PORT, absolute_url
from evaluation.demo.login import USERNAME, demo_password
from evaluation.management import base
from evaluation.management.training import train_with_bars
from evaluation.management.watching import watch_jobs
from evaluation.models import Corpus, Study
from evaluation.server import listening, serve
from evaluation.studies.links import named_links
from evaluation.systems.generation import start_generation
from evaluation.systems.training import has_triples_to_learn_from, plan_training
from modeling.presets import MODELS
lazy from evaluation.demo.corpus import NAME, demo_corpus
lazy from evaluation.demo.studies import create_demo_studies
lazy from evaluation.systems.decoding import one_thread

CAVEAT = """\
These models trained for seconds, so they are only a demonstration, and their punchlines are mostly
nonsense. For the real thing, on tens of thousands of jokes (see docs/experiment.md):

  humorlab import_jokes jokes JOKES_FILE
  humorlab link_knowledge jokes --triples TRIPLES_FILE
  humorlab train jokes && humorlab generate jokes
  humorlab create_study first --corpus jokes
"""


class Command(base.Command):
    help = "Run the paper's study in miniature, and serve it. Run again, it reuses its work."

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--jokes", metavar="FILE", help="default: those of pyjokes")
        parser.add_argument("--triples", metavar="FILE", help="default: facts for those jokes")
        parser.add_argument("--no-serve", action="store_true", help="stop before serving")
        parser.add_argument("--port", default=DEFAULT_PORT, type=int, help="default: %(default)s")

    def handle(self, **options: Any) -> None:
        # The port is taken first: nobody should wait for training to learn that it is busy.
        port = nullcontext() if options["no_serve"] else listening(DEFAULT_HOST, options["port"])
        with port as listener:
            study = self.prepare(options["jokes"], options["triples"])
            self.tell(f"\n{CAVEAT}\n")
            self.show(study)
            if listener:
                self.tell("\nThe site is running. Press Ctrl-C to stop.")
                serve(listener)
            else:
                self.tell("\nRun `humorlab serve` to open these links.")

    def prepare(self, jokes: str | None, triples: str | None) -> Study:
        self.tell(f"Jokes: {jokes or 'pyjokes'}. Triples: {triples or 'model-written sample'}.")
        corpus, put_aside = demo_corpus(jokes, triples)
        if put_aside:
            self.tell(f"The demo of other files is kept as {put_aside}, with its ratings.")
        if study := Study.objects.filter(name=NAME).first():
            return study

        self.train(corpus)
        watch_jobs(start_generation(corpus))
        return create_demo_studies()

    def train(self, corpus: Corpus) -> None:
        ready = {system.name for system in corpus.systems.all() if not system.outdated_by}
        if not has_triples_to_learn_from(corpus):
            self.tell("No train joke has triples, so there is no knowledge model. Give --triples.")
            ready.add("knowledge")
        if models := [model for model in MODELS if model not in ready]:
            with one_thread():  # models this small gain nothing from more
                train_with_bars(corpus, plan_training(corpus, models=models, preset="demo"))

    def show(self, study: Study) -> None:
        password = demo_password() or f"(your own; `humorlab changepassword {USERNAME}` resets it)"
        lines = [
            f"Dashboard: {absolute_url('/dashboard/')}",
            f"Username:  {USERNAME}",
            f"Password:  {password}",
            "",
            f"Raters' links, for {study.setups} set-ups from {study.systems.count()} systems:",
            *(f"  {name}  {link}" for name, link in named_links(study).items()),
        ]
        self.stdout.write("\n".join(lines))
        self.stdout.flush()
