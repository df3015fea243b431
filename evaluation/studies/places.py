"""Handing places out, and taking them back."""

from datetime import datetime

from django.db import transaction
from django.db.models import Case, Exists, Func, OuterRef, Q, QuerySet, When
from django.utils import timezone

from evaluation.models import Place, Rater, Rating, Study
from evaluation.studies.access import BlockedError, Obstacle, lock_rater, lock_study, require_open
from evaluation.studies.progress import with_activity
from modeling.errors import UserError


def join_study(study: Study, participant: str) -> Rater:
    """Give a newcomer who has consented the next free place. Someone returning gets their own."""
    with transaction.atomic():
        study = lock_study(study)
        if returning := study.raters.filter(participant=participant).first():
            return returning
        require_open(study)
        place = _free_place(study) or _reclaim_place(study)
        if place is None:
            raise BlockedError(Obstacle.FULL)
        return _seat(study, place, participant=participant, consented_at=timezone.now())


def next_place(study: Study) -> Place | None:
    """The one that a newcomer would get now."""
    if place := _free_place(study):
        return place
    idle = _idle_raters(study).first()
    return idle.place if idle else None


def invite_rater(study: Study) -> Rater:
    """Give the next free place to a new rater with a private link."""
    with transaction.atomic():
        place = _free_place(lock_study(study))
        if place is None:
            raise UserError(f"Every place in {study.name} is held. Release one first.")
        return _seat(study, place)


def release_place(rater: Rater) -> Rater | None:
    """End a rater's hold on their place. Their ratings stay theirs.

    The place goes to the open link if there is one; otherwise to a new rater, who is returned.
    """
    with transaction.atomic():
        study = lock_study(rater.study)
        if not _release(rater):
            raise UserError(f"{rater.name} no longer holds a place.")
        return None if study.join_token else _seat(study, rater.place)


def _release(rater: Rater) -> bool:
    current = Rater.objects.filter(pk=rater.pk, status=Rater.Status.CURRENT)
    return bool(current.update(status=Rater.Status.RELEASED, left_at=timezone.now()))


def _free_place(study: Study) -> Place | None:
    held = study.raters.filter(status=Rater.Status.CURRENT).values("place")
    return study.places.exclude(pk__in=held).only("study", "size").first()


def _idle_raters(study: Study) -> QuerySet[Rater]:
    """Longest idle first. Only the open link's are timed out: an invited rater may take days."""
    if study.release_after is None:
        return Rater.objects.none()
    cutoff = timezone.now() - study.release_after
    if study.state_since > cutoff:  # Nobody could rate while it was paused.
        return Rater.objects.none()
    crowd = study.raters.filter(status=Rater.Status.CURRENT).exclude(participant="")
    # Every visitor to a full study asks this, so it must not read every rating. The finished are
    # told first, from an index alone; then a rater who is active shows it within a few rows.
    ratings = Rating.objects.filter(rater=OuterRef("pk"))
    finished = Q(place__size__lte=ratings.values(count=Func("rater", function="COUNT")))
    silent = ~Exists(ratings.filter(updated_at__gte=cutoff))
    idle = crowd.filter(Case(When(finished, then=False), default=silent), consented_at__lt=cutoff)
    return with_activity(idle).order_by("last_active")


def _reclaim_place(study: Study) -> Place | None:
    for idle in _idle_raters(study):
        # They may have been saving a rating just then, so look again once that has had to finish.
        lock_rater(idle.token)
        if _idle_raters(study).filter(pk=idle.pk).exists():
            _release(idle)
            return idle.place
    return None


def _seat(
    study: Study, place: Place, participant: str = "", consented_at: datetime | None = None
) -> Rater:
    return study.raters.create(
        place=place,
        number=study.raters.count() + 1,
        participant=participant,
        consented_at=consented_at,
        consent_version=study.consent_version if consented_at else "",
    )
