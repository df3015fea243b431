"""Storing one rating. It is safe to repeat, in any order, and committed when this returns.

A first answer takes two statements. They are written out because building them with the ORM
cost more than the rest of the request together, all of it while holding SQLite's write lock.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from django.db import connection, transaction
from django.utils import timezone

from evaluation.models import Rating
from evaluation.protocol.answers import Submission
from evaluation.protocol.itinerary import Itinerary
from evaluation.protocol.wording import Criterion
from evaluation.studies.access import BlockedError, Obstacle, require_no_obstacle

FIND_RATER = """
    SELECT rater.id, rater.status, rater.consented_at IS NOT NULL,
           study.state, study.criteria_records, place.practice, place.batches
    FROM evaluation_rater rater
    JOIN evaluation_study study ON study.id = rater.study_id
    JOIN evaluation_place place ON place.id = rater.place_id
    WHERE rater.token = %s
"""
ADD_RATING = """
    INSERT INTO evaluation_rating (rater_id, item_id, position, batch, revision, seconds,
                                   scores, knew, confused, skipped, created_at, updated_at)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)
    ON CONFLICT (rater_id, item_id) DO NOTHING
"""


@dataclass(frozen=True)
class Receipt:
    position: int
    total: int
    revision: int  # Of the rating as it now stands.
    outdated: bool  # Another answer stands, and this one was not stored.


def save_rating(token: str, fields: Mapping[str, str], *, wins_ties: bool = False) -> Receipt:
    """`wins_ties` is for a form that a person has just sent, which cannot be an old retry."""
    # The lock makes a release or a withdrawal happen wholly before or wholly after.
    lock = "FOR UPDATE OF rater" if connection.features.has_select_for_update else ""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(FIND_RATER + lock, [token])
        if (row := cursor.fetchone()) is None:
            raise BlockedError(Obstacle.UNKNOWN)
        rater, status, consented, state, criteria, practice, batches = row
        require_no_obstacle(status, state, consented=consented)
        itinerary = Itinerary(json.loads(practice), json.loads(batches))
        position = itinerary.position_of(fields.get("item", ""))
        sent = Submission.from_fields(fields, _criteria(criteria))

        answer, now = sent.answer, connection.ops.adapt_datetimefield_value(timezone.now())
        where = (rater, sent.item, position, itinerary.batch_at(position))
        what = (json.dumps(answer.scores), answer.knew, answer.confused, answer.skipped)
        cursor.execute(ADD_RATING, [*where, sent.revision, sent.seconds, *what, now, now])
        stands = (sent.revision, False) if cursor.rowcount else _correct(rater, sent, wins_ties)
    return Receipt(position, len(itinerary), *stands)


@lru_cache
def _criteria(records: str) -> tuple[Criterion, ...]:
    return tuple(map(Criterion.from_record, json.loads(records)))


def _correct(rater: int, sent: Submission, wins_ties: bool) -> tuple[int, bool]:
    """The revision that stands afterwards, and whether the submission was outdated."""
    stored = Rating.objects.filter(rater=rater, item=sent.item)
    earlier = stored.get()
    differs = earlier.answer != sent.answer
    tie_won = wins_ties and differs and sent.revision == earlier.revision
    revision = sent.revision + tie_won
    if revision <= earlier.revision:
        return earlier.revision, differs
    stored.update(revision=revision, updated_at=timezone.now(), **vars(sent.answer))
    return revision, False
