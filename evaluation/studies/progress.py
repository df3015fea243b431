"""How far a study and each of its raters have got."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, F, Max, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from evaluation.models import Exclusion, Rater, Rating, Study


@dataclass(frozen=True)
class StudyProgress:
    """`done` and `total` are over the places, each with the rater who holds it now."""

    free_places: int
    done: int
    total: int
    closed: bool

    @property
    def finished(self) -> bool:
        return self.done == self.total

    @property
    def interim(self) -> bool:
        return not (self.finished or self.closed)


@dataclass(frozen=True)
class RaterProgress:
    """`done` and `total` count all that a rater is shown, practice and checks included."""

    number: int
    name: str
    place: int
    status: str
    consented: bool
    done: int
    total: int
    last_active: datetime | None
    exclusion: str | None  # The reason, while one is in force.

    @property
    def current(self) -> bool:
        return self.status == Rater.Status.CURRENT

    @property
    def finished(self) -> bool:
        return self.done == self.total


def study_progress(study: Study) -> StudyProgress:
    """Every page about a study shows this, so it counts ratings without reading any."""
    current = study.raters.filter(status=Rater.Status.CURRENT)
    places = study.places.aggregate(
        free=Count("pk", filter=~Q(pk__in=current.values("place"))), items=Sum("size")
    )
    done = Rating.objects.filter(rater__in=current).count()
    return StudyProgress(places["free"], done, places["items"], study.state == Study.State.CLOSED)


def rater_progress(raters: QuerySet[Rater]) -> list[RaterProgress]:
    in_force = Exclusion.objects.filter(rater=OuterRef("pk"), undone_at=None)
    return [
        RaterProgress(
            number=rater.number,
            name=rater.name,
            place=rater.place_number,
            status=rater.status,
            consented=rater.consented_at is not None,
            done=rater.done,
            total=rater.total,
            last_active=rater.last_active,
            exclusion=rater.exclusion,
        )
        for rater in with_activity(raters.order_by("number")).annotate(
            place_number=F("place__number"), exclusion=Subquery(in_force.values("reason"))
        )
    ]


def with_activity(raters: QuerySet[Rater]) -> QuerySet:
    return raters.annotate(
        done=Count("ratings"),
        total=F("place__size"),
        last_active=Coalesce(Max("ratings__updated_at"), "consented_at"),
    )
