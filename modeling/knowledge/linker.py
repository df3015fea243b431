"""Find the entities that a set-up mentions, and gather their triples."""

from collections.abc import Iterator
from typing import NamedTuple

from modeling.examples import Triple
from modeling.knowledge.entities import COMMON_KINDS, take_in_turns
from modeling.knowledge.lexicon import Lexicon, Sense
from modeling.knowledge.mentions import Mention, fits, is_headline
from modeling.knowledge.words import singular, split_words

TRIPLES_PER_SETUP = 12
ENTITIES_PER_SETUP = 4


class Link(NamedTuple):
    """Words of a set-up and the entity that they stand for. `named` is false for a common noun."""

    mention: str
    label: str
    description: str
    id: str
    named: bool


class Knowledge(NamedTuple):
    links: tuple[Link, ...] = ()
    triples: tuple[Triple, ...] = ()

    @property
    def labels(self) -> list[str]:
        return [linked.label for linked in self.links]


def link(setup: str, lexicon: Lexicon) -> Knowledge:
    """Longer mentions win over those that they overlap; names come before common nouns."""
    taken: set[int] = set()
    found: dict[str, tuple[Link, tuple[Triple, ...]]] = {}
    for mention, sense in sorted(_matches(setup, lexicon), key=lambda m: m[0].start - m[0].stop):
        places = range(mention.start, mention.stop)
        if not taken.isdisjoint(places):
            continue
        taken.update(places)
        entry = lexicon.entries.get(sense.entity)
        if entry and entry.triples and sense.entity not in found:
            text = setup[mention.span[0].start : mention.span[-1].end]
            named = sense.kind not in COMMON_KINDS
            linked = Link(text, entry.label, entry.description, sense.entity, named)
            found[sense.entity] = linked, entry.triples
    kept = sorted(found.values(), key=lambda pair: (not pair[0].named, -len(pair[0].mention)))
    del kept[ENTITIES_PER_SETUP:]
    triples = take_in_turns([triples for _, triples in kept], TRIPLES_PER_SETUP)
    return Knowledge(tuple(linked for linked, _ in kept), tuple(dict.fromkeys(triples)))


def _matches(setup: str, lexicon: Lexicon) -> Iterator[tuple[Mention, Sense]]:
    words = split_words(setup)
    headline = is_headline(words)
    for start in range(len(words)):
        opening = ""
        for stop in range(start + 1, len(words) + 1):
            key = words[stop - 1].key
            exact = lexicon.senses.get(opening + key)
            options = [(sense, False) for sense in exact or ()]
            if singular(key) != key:
                options += [(s, True) for s in lexicon.senses.get(opening + singular(key)) or ()]
            for sense, plural in options:
                mention = Mention(words, start, stop, plural, headline)
                if fits(mention, sense, options):
                    yield mention, sense
                    break
            if exact is None:
                break
            opening += key + " "
