"""The names that a source knows, and the entities that each may stand for."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from modeling.examples import Triple
from modeling.knowledge.entities import WORK_KINDS, Entity, choose_triples
from modeling.knowledge.names import Names


class Lookup[V](Protocol):
    def get(self, key: str, /) -> V | None: ...


class Sense(NamedTuple):
    """One thing that a name can mean."""

    entity: str
    spelling: str
    kind: str
    weight: float
    well_known: bool


class Entry(NamedTuple):
    label: str
    description: str
    triples: tuple[Triple, ...]


@dataclass(frozen=True)
class Lexicon:
    """`senses` also holds each opening of a longer name, so that a scan knows when to stop."""

    senses: Lookup[Sequence[Sense]]
    entries: Lookup[Entry]


def index_entities(
    entities: Sequence[Entity], well_known: int | None = None
) -> tuple[dict[str, list[Sense]], dict[str, Entry]]:
    """The two tables of a lexicon. The senses of a name come likeliest first.

    `well_known` is the prominence of a household name, for a source that is only partly fetched.
    """
    names = Names(entities, well_known)
    senses: dict[str, list[Sense]] = defaultdict(list)
    entries = {}
    for entity, kind in names.entities:
        known = names.is_well_known(entity, kind)
        for name, key in names.of(entity, kind):
            weight = (entity.prominence + 1) * (1 if name == entity.label else 0.6)
            weight *= 0.3 if kind in WORK_KINDS else 1
            senses[key].append(Sense(entity.id, name, kind, weight, known))
        entries[entity.id] = Entry(entity.label, entity.description, choose_triples(entity.triples))

    for key in list(senses):
        senses[key].sort(key=lambda sense: (-sense.weight, sense.entity))
        while key := key.rpartition(" ")[0]:
            senses.setdefault(key, [])
    return dict(senses), entries
