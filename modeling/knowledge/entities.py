"""Entities, and the choice of the few triples that stand for each."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain, islice, zip_longest

from modeling.examples import Triple

TRIPLES_PER_ENTITY = 6


_TYPE_RELATIONS = {"instance of", "is a", "is", "isa", "is_a", "instanceof", "type"}
_PERSON_RELATIONS = {"occupation", "sex or gender", "country of citizenship", "place of birth"}
_WORK_RELATIONS = {"cast member", "director", "performer", "original broadcaster"}
_WORK = re.compile(
    r"\b(band|album|song|single|series|sitcom|program|show|episode|novel|book|play"
    r"|musical|opera|painting|video game|duo|(musical|rock|pop|girl) group|(literary|written) work"
    r"|magazine|periodical|newspaper|record label)$",
    re.IGNORECASE,
)
_TERM_OF_ART = re.compile(
    r"\bP\d+|qualifier|mathemat|geometr|in physics|grammatical|\bconcept\b|\bunit of\b|heraldi"
)
_NOT_A_THING = re.compile(r"^Wikimedia |\b(given|family) name$")

# Bookkeeping, and facts that hold for so many entities that they tell none apart.
_NOISE_RELATIONS = frozenset(
    """described by source|different from|said to be the same as|on focus list of wikimedia project
    |maintained by wikiproject|topic's main category|topic's main template|given name|family name
    |sex or gender|languages spoken, written or signed|writing language|language used
    |original language of film or tv show|language of work or name|located in time zone
    |diplomatic relation|twinned administrative body|contains administrative territorial entity
    |contains the administrative territorial entity|has works in the collection|archives at
    |copyright status|copyright status as a creator|emergency phone number|electrical plug type
    |driving side|lowest point|nominated for|film editor|production designer|costume designer
    |director of photography|executive producer|associated electoral district|legal form
    |social media followers|assessment|has list|history of topic|geography of topic
    |economy of topic|demographics of topic|open data portal|externalurl""".replace(
        "\n    ", ""
    ).split("|")
)
_NOISE_OBJECT = re.compile(r"^(Wiki\w+|Category|Template|Portal):|^Wiki(media|Project) |by a part")

# What a listener is likeliest to know of a thing. Other relations follow, in the file's order.
_TELLING_RELATIONS = (
    "position held",
    "occupation",
    "instance of",
    "IsA",
    "subclass of",
    "CapableOf",
    "UsedFor",
    "HasProperty",
    "HasA",
    "AtLocation",
    "notable work",
    "member of political party",
    "member of sports team",
    "sport",
    "industry",
    "product or material produced",
    "spouse",
    "country",
    "capital",
    "continent",
    "part of",
    "founded by",
    "genre",
    "characters",
    "country of citizenship",
)
_RANKS = {relation: rank for rank, relation in enumerate(_TELLING_RELATIONS)}


class Kind(StrEnum):
    """What the linker must know of an entity to judge a mention of it."""

    COMMON = "common"  # A common noun in all its senses, as a list of facts about words has it.
    CONCEPT = "concept"  # One sense of a common noun, as an encyclopedia has it.
    LANGUAGE = "language"
    PERSON = "person"
    WORK = "work"  # Bands, songs and shows, which borrow ordinary words as names.
    FILM = "film"  # Films do too, and are also named for what is better known: "Halloween".
    NAMED = "named"  # Places, companies and the rest.


COMMON_KINDS = (Kind.COMMON, Kind.CONCEPT)
WORK_KINDS = (Kind.WORK, Kind.FILM)


@dataclass(slots=True)
class Entity:
    """A thing and all that a source says of it. Prominence is on the source's own scale."""

    id: str
    label: str
    description: str = ""
    prominence: int = 0
    aliases: list[str] = field(default_factory=list)
    triples: list[Triple] = field(default_factory=list)


def classify(entity: Entity) -> Kind | None:
    """The entity's kind, or None for what no joke means, such as a disambiguation page."""
    types = [t.object for t in entity.triples if t.relation.lower() in _TYPE_RELATIONS]
    if entity.label.islower():
        if entity.id == entity.label:
            return Kind.COMMON
        return None if _TERM_OF_ART.search(entity.description) else Kind.CONCEPT
    if {"language", "natural language", "modern language"}.intersection(types):
        return Kind.LANGUAGE
    if types and all(_NOT_A_THING.search(name) for name in types):
        return None
    relations = {triple.relation for triple in entity.triples}
    if "human" in types or relations & _PERSON_RELATIONS:
        return Kind.PERSON
    if any(name.endswith(("film", "movie")) for name in types):
        return Kind.FILM
    if relations & _WORK_RELATIONS or any(_WORK.search(name) for name in types):
        return Kind.WORK
    return Kind.NAMED


def is_noise(triple: Triple) -> bool:
    return (
        triple.relation.lower() in _NOISE_RELATIONS
        or triple.subject == triple.object
        or bool(_NOISE_OBJECT.search(triple.object))
    )


def choose_triples(triples: Iterable[Triple]) -> tuple[Triple, ...]:
    """The most telling triples: one for each relation before a second for any."""
    by_relation = defaultdict(list)
    useful = [triple for triple in dict.fromkeys(triples) if not is_noise(triple)]
    for triple in [triple for triple in useful if triple.object != "human"] or useful:
        by_relation[triple.relation].append(triple)
    relations = sorted(by_relation, key=lambda relation: _RANKS.get(relation, len(_RANKS)))
    return take_in_turns([by_relation[relation] for relation in relations], TRIPLES_PER_ENTITY)


def take_in_turns[T](groups: Sequence[Sequence[T]], limit: int) -> tuple[T, ...]:
    turns = chain.from_iterable(zip_longest(*groups))
    return tuple(islice((member for member in turns if member is not None), limit))
