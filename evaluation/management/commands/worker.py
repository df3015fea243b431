import argparse
from typing import Any

from evaluation.jobs.worker import run_worker
from evaluation.management import base
from evaluation.models import Queue
from evaluation.supervisor import stop_with_supervisor


class Command(base.Command):
    help = "Run a Celery worker, which does one chunk at a time. Start one for each core."

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--no-training", action="store_true", help="leave training to other workers"
        )
        parser.add_argument("--supervised", action="store_true", help=argparse.SUPPRESS)

    def handle(self, *, no_training: bool, supervised: bool, **options: Any) -> None:
        if supervised:
            stop_with_supervisor()
        else:
            self.tell("The worker is running. Press Ctrl-C to stop it.")
        run_worker([Queue.QUICK.value] if no_training else Queue.values)
