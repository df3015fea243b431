"""Who a link belongs to, and what can stand between them and their next item."""

from enum import StrEnum

from django.db.models import QuerySet

from evaluation.models import Rater, Study
from modeling.errors import UserError


class Obstacle(StrEnum):
    UNKNOWN = "unknown"
    WITHDRAWN = "withdrawn"
    RELEASED = "released"
    PAUSED = "paused"
    CLOSED = "closed"
    FULL = "full"
    NO_CONSENT = "no_consent"


class BlockedError(Exception):
    def __init__(self, obstacle: Obstacle) -> None:
        self.obstacle = obstacle


def rater_named(study: Study, name: str) -> Rater:
    """By the name in reports or else by participant id, for which anyone can type "R3"."""
    by_name = {rater.name: rater for rater in study.raters.all()}
    by_id = {rater.participant: rater for rater in by_name.values() if rater.participant}
    if rater := by_name.get(name.upper()) or by_id.get(name):
        return rater
    raise UserError(f"{study} has no rater {name!r}. Raters have names such as R1.")


def find_rater(token: str) -> Rater:
    return _with_token(Rater.objects.all(), token)


def lock_rater(token: str) -> Rater:
    """Within a transaction. It waits for any rating of theirs that is being saved."""
    return _with_token(Rater.objects.select_for_update(of=["self"]), token)


def _with_token(raters: QuerySet[Rater], token: str) -> Rater:
    try:
        return raters.select_related("study", "place").get(token=token)
    except Rater.DoesNotExist:
        raise BlockedError(Obstacle.UNKNOWN) from None


def lock_study(study: Study) -> Study:
    """Within a transaction. Whoever hands out places takes this lock first."""
    return Study.objects.select_for_update(no_key=True).get(pk=study.pk)


def require_open(study: Study) -> None:
    require_no_obstacle(Rater.Status.CURRENT, study.state, consented=True)


def require_able_to_rate(rater: Rater) -> None:
    require_no_obstacle(rater.status, rater.study.state, consented=bool(rater.consented_at))


def require_no_obstacle(status: str, state: str, *, consented: bool) -> None:
    if status != Rater.Status.CURRENT:
        raise BlockedError(Obstacle(status))
    if state != Study.State.OPEN:
        raise BlockedError(Obstacle(state))
    if not consented:
        raise BlockedError(Obstacle.NO_CONSENT)
