"""Starting, cancelling and retrying jobs."""

import logging
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from kombu.exceptions import OperationalError

from evaluation.jobs.celery_app import app
from evaluation.jobs.kinds import KINDS
from evaluation.models import Chunk, Corpus, Job

logger = logging.getLogger(__name__)


@transaction.atomic
def start_job(
    kind: str, *, title: str, corpus: Corpus | None, chunks: Sequence[dict[str, Any]]
) -> Job:
    """Hand the workers one chunk for each set of arguments."""
    state = Job.State.ACTIVE if chunks else Job.State.DONE
    job = Job.objects.create(kind=kind, title=title, corpus=corpus, state=state)
    created = Chunk.objects.bulk_create(
        Chunk(job=job, queue=KINDS[kind].queue, arguments=arguments) for arguments in chunks
    )
    transaction.on_commit(lambda: send(created))
    return job


def cancel_job(job: Job) -> None:
    """Running chunks stop at their next report. What is stored stays."""
    Job.objects.filter(pk=job.pk, state=Job.State.ACTIVE).update(state=Job.State.CANCELLED)


@transaction.atomic
def retry_job(job: Job) -> None:
    """Take up a failed or cancelled job where it stopped."""
    stopped = Job.objects.filter(pk=job.pk, state__in=[Job.State.FAILED, Job.State.CANCELLED])
    if stopped.update(state=Job.State.ACTIVE, error=""):
        job.chunks.update(attempts=0)
        finish_if_complete(job.pk)
        transaction.on_commit(lambda: send(waiting_chunks().filter(job=job)))


def finish_if_complete(job_id: int) -> None:
    if not Chunk.objects.filter(job=job_id).exclude(state=Chunk.State.DONE).exists():
        Job.objects.filter(pk=job_id, state=Job.State.ACTIVE).update(state=Job.State.DONE)


def waiting_chunks() -> QuerySet[Chunk]:
    # Not a join: Django would move every condition of an update into a subquery, where
    # PostgreSQL does not check it again after waiting for a rival's update.
    active = Job.objects.filter(state=Job.State.ACTIVE)
    return Chunk.objects.filter(state=Chunk.State.WAITING, job__in=active)


def send(chunks: Iterable[Chunk]) -> None:
    """Tell the workers. A message may be lost or doubled: the claim decides who does the work."""
    try:
        for chunk in chunks:
            app.send_task("run_chunk", [chunk.pk], queue=chunk.queue, ignore_result=True)
    except (OperationalError, OSError) as error:
        logger.warning("The broker cannot be reached, so work waits until it is back: %s", error)
