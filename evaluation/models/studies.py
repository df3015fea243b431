"""A study and what it froze. Nothing here depends on a corpus, system or output staying put."""

import secrets
from enum import StrEnum
from functools import cached_property

from django.db import models
from django.utils import timezone

from evaluation.names import find_named
from evaluation.protocol.audit import Audit
from evaluation.protocol.designs import Design
from evaluation.protocol.drawing import Role
from evaluation.protocol.itinerary import Itinerary
from evaluation.protocol.screening import Screening
from evaluation.protocol.wording import Criterion, consent_version


def new_token() -> str:
    """A link's secret: 128 bits, in hexadecimal so that it cannot spell a system's name."""
    return secrets.token_hex(16)


def new_key() -> str:
    """An id that raters may see, since it follows from nothing."""
    return secrets.token_hex(8)


def _choices(options: type[StrEnum]) -> dict[str, str]:
    return {option.value: option.value for option in options}


class Study(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    name = models.CharField(max_length=100, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    state_since = models.DateTimeField(default=timezone.now)
    simulated = models.BooleanField(default=False)

    corpus_name = models.TextField()
    design = models.CharField(max_length=10, choices=_choices(Design))
    setups = models.PositiveIntegerField()
    seed = models.PositiveBigIntegerField()
    only_linked = models.BooleanField(default=False)
    case_folded = models.BooleanField(default=False)
    compare_a = models.TextField(blank=True)
    compare_b = models.TextField(blank=True)
    screening_record = models.JSONField()
    audit_record = models.JSONField()

    criteria_records = models.JSONField()
    instructions = models.TextField()
    consent = models.TextField()

    join_token = models.CharField(
        max_length=32, unique=True, null=True, blank=True, help_text="Set if there is an open link."
    )
    completion_code = models.TextField(blank=True)
    completion_url = models.TextField(blank=True)
    release_after = models.DurationField(
        null=True, blank=True, help_text="How long a place may stay idle before a newcomer gets it."
    )

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.name

    @classmethod
    def named(cls, name: str) -> Study:
        return find_named(cls, name, created_by="create_study")

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        return tuple(map(Criterion.from_record, self.criteria_records))

    @property
    def comparison(self) -> tuple[str, str] | None:
        """The pair of systems named in advance, whose test needs no correction."""
        return (self.compare_a, self.compare_b) if self.compare_a else None

    @property
    def consent_version(self) -> str:
        return consent_version(self.consent)

    @property
    def screening(self) -> Screening:
        return Screening.from_record(self.screening_record)

    @property
    def audit(self) -> Audit:
        return Audit.from_record(self.audit_record)


class StudySystem(models.Model):
    """A system as it was when the study was drawn."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="systems")
    name = models.TextField()
    kind = models.TextField()
    provenance = models.JSONField(default=dict, help_text="How its outputs were made.")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="system_once")]

    def __str__(self) -> str:
        return self.name


class Item(models.Model):
    """One output as a rater sees it, with a copy of everything that it was made from."""

    id = models.CharField(primary_key=True, max_length=16, default=new_key, editable=False)
    study = models.ForeignKey(Study, models.CASCADE, related_name="items")
    role = models.CharField(max_length=10, choices=_choices(Role), default=Role.STUDY.value)
    joke_key = models.TextField()
    system = models.TextField(blank=True)
    setup = models.TextField()
    punchline = models.TextField(blank=True)
    raw_setup = models.TextField()
    raw_punchline = models.TextField(blank=True)
    reference = models.TextField(blank=True, help_text="The joke's human punchline, for ROUGE.")
    triples = models.JSONField(default=list)  # the set-up's; only one of its items need have them
    expected_score = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="What an attention check asks for on every criterion."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "joke_key", "system"], name="output_once")
        ]

    def __str__(self) -> str:
        return f"{self.system or self.role}: {self.setup}"


class Place(models.Model):
    """One assignment of batches. It outlives the raters who hold it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="places")
    number = models.PositiveIntegerField()
    practice = models.JSONField(default=list, help_text="Item ids, shown before the batches.")
    batches = models.JSONField(help_text="A list of item ids for each batch, in the order shown.")
    size = models.PositiveIntegerField(help_text="Items in all, practice and checks included.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="place_once")]

    def __str__(self) -> str:
        return f"place {self.number}"

    @cached_property
    def itinerary(self) -> Itinerary:
        return Itinerary(self.practice, self.batches)
