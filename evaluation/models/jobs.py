"""Work for the workers. These tables are the truth about it; the broker only carries ids."""

from datetime import timedelta

from django.db import models
from django.db.models.functions import Now

from evaluation.models.corpora import Corpus

# Measured on the database's clock, which all machines share.
SILENCE_MEANS_DEATH = timedelta(seconds=30)


class Queue(models.TextChoices):
    QUICK = "quick"
    TRAINING = "training"


class Job(models.Model):
    class State(models.TextChoices):
        ACTIVE = "active"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    kind = models.CharField(max_length=30)  # a key of `jobs.kinds.KINDS`
    title = models.TextField()
    corpus = models.ForeignKey(Corpus, models.CASCADE, null=True, blank=True, related_name="jobs")
    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE, db_index=True)
    error = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title


class Chunk(models.Model):
    """The part of a job that one worker does in one go."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"

    job = models.ForeignKey(Job, models.CASCADE, related_name="chunks")
    queue = models.CharField(max_length=10, choices=Queue)
    arguments = models.JSONField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    claim = models.UUIDField(null=True, blank=True)
    heartbeat = models.DateTimeField(null=True, blank=True)
    attempts = models.PositiveIntegerField(default=0)
    progress = models.FloatField(default=0)  # from 0 to 1
    result = models.JSONField(null=True, blank=True)  # so far, while it runs

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"chunk {self.pk} of job {self.job_id}"


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> WorkerQuerySet:
        return self.filter(heartbeat__gt=Now() - SILENCE_MEANS_DEATH)


class Worker(models.Model):
    name = models.CharField(max_length=300, unique=True)
    queues = models.JSONField()
    busy_with = models.CharField(max_length=10, choices=Queue, blank=True)
    heartbeat = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name
