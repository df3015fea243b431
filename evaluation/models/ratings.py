"""Raters, their ratings, and the log of whose ratings are left out."""

from django.db import models
from django.utils import timezone

from evaluation.models.studies import Item, Place, Study, new_key, new_token
from evaluation.protocol.answers import Answer


def rater_name(number: int) -> str:
    """What reports and exports call them."""
    return f"R{number}"


class Rater(models.Model):
    class Status(models.TextChoices):
        CURRENT = "current"
        RELEASED = "released"  # Their ratings stay, and count unless they are excluded.
        WITHDRAWN = "withdrawn"  # Their ratings are deleted.

    study = models.ForeignKey(Study, models.CASCADE, related_name="raters")
    place = models.ForeignKey(Place, models.CASCADE, related_name="raters")
    number = models.PositiveIntegerField()
    token = models.CharField(max_length=32, unique=True, default=new_token)
    key = models.CharField(
        max_length=16, default=new_key, help_text="Names their unsent ratings in their browser."
    )
    participant = models.CharField(
        max_length=200, blank=True, help_text="Their id on a crowd platform. Never exported."
    )
    status = models.CharField(max_length=10, choices=Status, default=Status.CURRENT)
    consented_at = models.DateTimeField(null=True, blank=True)
    consent_version = models.CharField(max_length=12, blank=True)
    ready_for = models.PositiveIntegerField(
        default=0, help_text="The position that they last went on to from a pause."
    )
    left_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["study", "number"], name="rater_once"),
            models.UniqueConstraint(
                fields=["place"], condition=models.Q(status="current"), name="one_rater_a_place"
            ),
            models.UniqueConstraint(
                fields=["study", "participant"],
                condition=~models.Q(participant=""),
                name="participant_once",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return rater_name(self.number)


class Rating(models.Model):
    """One rater's last answer for one item."""

    # The constraint below indexes the rater already.
    rater = models.ForeignKey(Rater, models.PROTECT, related_name="ratings", db_index=False)
    item = models.ForeignKey(Item, models.PROTECT, related_name="ratings")
    scores = models.JSONField(help_text="A score for each criterion; none if skipped.")
    knew = models.BooleanField("knew the joke", default=False)
    confused = models.BooleanField("did not get it", default=False)
    skipped = models.BooleanField("skipped as offensive", default=False)
    position = models.PositiveIntegerField(help_text="From 1, among all that the rater is shown.")
    batch = models.PositiveIntegerField(
        help_text="In the rater's order: 0 is practice, and 1 holds the first exposures."
    )
    seconds = models.FloatField(
        null=True, blank=True, help_text="From showing the item to the first answer."
    )
    revision = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["rater", "item"], name="rating_once")]

    def __str__(self) -> str:
        return f"rating {self.pk}"

    @property
    def answer(self) -> Answer:
        return Answer(self.scores, self.knew, self.confused, self.skipped)


class Exclusion(models.Model):
    """An entry in the log. It copies staff names, so that it outlives their accounts."""

    rater = models.ForeignKey(Rater, models.PROTECT, related_name="exclusions")
    reason = models.TextField()
    excluded_by = models.TextField()
    excluded_at = models.DateTimeField(default=timezone.now)
    undone_by = models.TextField(blank=True)
    undone_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["rater"], condition=models.Q(undone_at=None), name="one_exclusion_in_force"
            ),
            models.CheckConstraint(condition=~models.Q(reason=""), name="exclusion_has_reason"),
        ]

    def __str__(self) -> str:
        return self.reason
