"""Running a Celery worker in this process."""

import os
import socket
import warnings
from collections.abc import Sequence

from celery import signals
from celery.exceptions import SecurityWarning

from evaluation.jobs.celery_app import app
from evaluation.jobs.claims import shutting_down
from evaluation.jobs.heartbeat import heartbeat


def run_worker(queues: Sequence[str]) -> None:
    # With a receiver here, Celery leaves logging as the settings have it.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    signals.worker_shutting_down.connect(lambda **_: shutting_down.set(), weak=False)
    # Root is usual in a container, and the advice is about options that we do not have.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # they would import every page, and SciPy with them
    name = f"{os.getpid()}@{socket.gethostname()}"
    worker = app.Worker(
        hostname=name,
        queues=list(queues),
        pool_cls="solo",  # PyTorch hangs in forked children; start more workers instead
        concurrency=1,
        # Celery's event loop never reconnects to a Redis that went away during a task.
        use_eventloop=False,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
        redirect_stdouts=False,
        quiet=True,
    )
    with heartbeat(name, queues):
        worker.start()
