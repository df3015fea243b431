"""A study's jokes, with every system's punchline and mean scores side by side."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from django.db.models import Avg, Count, FloatField, QuerySet
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast

from evaluation.analysis.ratings import display_order
from evaluation.models import Exclusion, Item, Rating, Study
from evaluation.protocol.drawing import Role
from modeling.examples import Triple


@dataclass(frozen=True)
class RatedPunchline:
    system: str
    text: str
    ratings: int  # skips among them
    means: list[float | None]  # one for each criterion


@dataclass(frozen=True)
class RatedJoke:
    key: str
    setup: str
    triples: list[Triple]
    punchlines: list[RatedPunchline]


def find_jokes(
    study: Study,
    *,
    search: str = "",
    criterion: str = "",
    system: str = "",
    lowest_first: bool = False,
) -> list[str]:
    """The keys of the jokes whose set-up, punchlines or triples hold every word searched for.

    With a criterion they are sorted by one system's mean score, or by the mean of all systems'
    means, with unrated ones last.
    """
    items = study.items.filter(role=Role.STUDY)
    setups = dict(items.values_list("joke_key", "setup").iterator())
    keys = sorted(setups, key=lambda key: (setups[key], key))
    if words := set(search.casefold().split()):
        found = _words_found(items, words)
        keys = [key for key in keys if found[key] == words]
    if not criterion:
        return keys
    means = defaultdict(list)
    ratings = _counted_ratings(study, items.filter(system=system) if system else items)
    for key, _, mean in ratings.values_list("item__joke_key", "item").annotate(m=_mean(criterion)):
        if mean is not None:
            means[key].append(mean if lowest_first else -mean)
    return sorted(keys, key=lambda key: fmean(means[key] or [float("inf")]))


def rated_jokes(study: Study, keys: Sequence[str]) -> list[RatedJoke]:
    items = study.items.filter(role=Role.STUDY, joke_key__in=keys)
    criteria = [criterion.name for criterion in study.criteria]
    averages = {f"mean{number}": _mean(name) for number, name in enumerate(criteria)}
    rows = _counted_ratings(study, items).values_list("item").annotate(n=Count("pk"), **averages)
    scores = {item: figures for item, *figures in rows}
    by_joke: dict[str, dict[str, Item]] = defaultdict(dict)
    for item in items:
        by_joke[item.joke_key][item.system] = item

    def rated(item: Item) -> RatedPunchline:
        count, *means = scores.get(item.pk, [0] + [None] * len(criteria))
        return RatedPunchline(item.system, item.punchline, count, means)

    jokes = []
    for key in keys:
        own = [by_joke[key][system] for system in display_order(by_joke[key])]
        triples = [Triple(*triple) for triple in max((item.triples for item in own), key=len)]
        jokes.append(RatedJoke(key, own[0].setup, triples, list(map(rated, own))))
    return jokes


def _counted_ratings(study: Study, items: QuerySet[Item]) -> QuerySet[Rating]:
    excluded = Exclusion.objects.filter(rater__study=study, undone_at=None).values("rater")
    return Rating.objects.filter(item__in=items).exclude(rater__in=excluded)


def _mean(criterion: str) -> Avg:
    return Avg(Cast(KeyTextTransform(criterion, "scores"), FloatField()))


def _words_found(items: QuerySet[Item], words: set[str]) -> dict[str, set[str]]:
    """Not in SQL, as SQLite folds the case of ASCII letters only."""
    found: dict[str, set[str]] = defaultdict(set)
    rows = items.values_list("joke_key", "setup", "punchline", "triples")
    for key, setup, punchline, triples in rows.iterator(chunk_size=100):
        text = " ".join([key, setup, punchline, *map(" ".join, triples)]).casefold()
        found[key] |= {word for word in words if word in text}
    return found
