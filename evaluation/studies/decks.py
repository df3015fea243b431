"""All that a rater's browser is ever told about items."""

from dataclasses import dataclass
from typing import Any

from evaluation.models import Item, Rater, Rating

BEHIND = 3
AHEAD = 20
AHEAD_WHEN_ASKED = 40  # A page must load quickly; a request for more is seldom waited for.
# Characters past which a joke is set smaller, so that it shares a phone's screen with the scales.
TYPE_STEPS = (130, 230, 340)


@dataclass(frozen=True)
class Card:
    id: str
    position: int
    setup: str
    punchline: str
    size: int
    revision: int  # 0 until it is rated.
    fields: dict[str, str]


@dataclass(frozen=True)
class Deck:
    """The cards around one position: enough to go on rating through a spell offline."""

    first_unrated: int
    cards: list[Card]

    def to_record(self) -> dict[str, Any]:
        """Not `asdict`, which is slow because it copies every value."""
        return vars(self) | {"cards": [*map(vars, self.cards)]}


def first_unrated(rater: Rater) -> int:
    rated = set(rater.ratings.values_list("position", flat=True))
    return rater.place.itinerary.first_unrated(rated)


def deal(rater: Rater, *, unrated: int, around: int, ahead: int = AHEAD) -> Deck:
    first, last = max(1, around - BEHIND), around + ahead
    ids = rater.place.itinerary.items[first - 1 : last]
    items = Item.objects.filter(pk__in=ids).values_list("pk", "setup", "punchline")
    jokes = {id_: (setup, punchline) for id_, setup, punchline in items}
    # The rater of a preview is not stored, and has no ratings.
    near = rater.ratings.filter(position__range=(first, last)) if rater.pk else []
    ratings = {rating.position: rating for rating in near}
    cards = [_card(id_, at, *jokes[id_], ratings.get(at)) for at, id_ in enumerate(ids, first)]
    return Deck(unrated, cards)


def _card(id_: str, position: int, setup: str, punchline: str, rating: Rating | None) -> Card:
    return Card(
        id=id_,
        position=position,
        setup=setup,
        punchline=punchline,
        size=sum(len(setup + punchline) > step for step in TYPE_STEPS),
        revision=rating.revision if rating else 0,
        fields=rating.answer.to_fields() if rating else {},
    )
