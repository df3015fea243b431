"""Giving each set-up of a corpus its triples."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.conf import settings
lazy import httpx
lazy from diskcache import Cache, JSONDisk

from evaluation.bulk import in_chunks, update_slowly
from evaluation.corpora.fingerprints import record_triples
from evaluation.corpora.lexicons import save_lexicon
from evaluation.corpora.staging import corpus_lock
from evaluation.models import Corpus, Joke
from modeling.errors import UserError
from modeling.examples import Triple
from modeling.knowledge.entities import Entity
from modeling.knowledge.files import read_entities
from modeling.knowledge.lexicon import Lexicon, index_entities
from modeling.knowledge.linker import Knowledge, link
from modeling.tables.sources import Source
lazy from modeling.knowledge.wikidata import WELL_KNOWN_SITELINKS, Wikidata
lazy from modeling.knowledge.wikidata_api import ADDRESS, Api

# Called with a stage's name and the share of it that is done.
OnProgress = Callable[[str, float], None]


@dataclass(frozen=True)
class Linking:
    setups: int
    linked: int
    named: int  # set-ups with a named entity, and not only common nouns
    triples: int
    outdated: list[str]  # systems that were made with other triples

    def __str__(self) -> str:
        summary = (
            f"{self.linked:,} of {self.setups:,} set-ups ({self.linked / self.setups:.0%}) have "
            f"triples, {self.triples / self.linked:.1f} on average; "
            f"{self.named:,} have a named entity."
        )
        if self.outdated:
            summary += f" Made with other triples, so out of date: {', '.join(self.outdated)}."
        return summary


def ignore_progress(stage: str, done: float) -> None:
    pass


def link_from_files(
    corpus: Corpus,
    triples: Sequence[Source],
    entities: Source | None = None,
    *,
    columns: Sequence[str] = (),
    on_progress: OnProgress = ignore_progress,
) -> Linking:
    """Replace the corpus's triples with those that the files give its set-ups."""
    on_progress("Reading", 0)
    return _link_corpus(corpus, read_entities(triples, entities, columns), on_progress)


def link_from_wikidata(corpus: Corpus, *, on_progress: OnProgress = ignore_progress) -> Linking:
    """Replace the corpus's triples with Wikidata's, for the names in its set-ups."""
    address = os.environ.get("HUMORLAB_WIKIDATA_URL") or ADDRESS
    folder = settings.HOME / "wikidata"
    with httpx.Client() as client, Cache(folder, disk=JSONDisk, eviction_policy="none") as cache:
        api = Api(client, address, os.environ.get("HUMORLAB_CONTACT", "").strip())
        setups = list(corpus.jokes.values_list("setup", flat=True))
        entities = Wikidata(api, cache, on_progress).entities(setups)
    return _link_corpus(corpus, entities, on_progress, WELL_KNOWN_SITELINKS)


def _link_corpus(
    corpus: Corpus,
    entities: Sequence[Entity],
    on_progress: OnProgress,
    well_known: int | None = None,
) -> Linking:
    senses, entries = index_entities(entities, well_known)
    with corpus_lock(corpus.name):  # or an import's jokes would miss their triples
        found, changed = _link_jokes(corpus, Lexicon(senses, entries), on_progress)
        if not any(knowledge.triples for knowledge in found):
            raise UserError(
                f"No set-up in {corpus.name!r} mentions a subject of these triples, so nothing was "
                "changed. Subjects must be names or nouns as the jokes spell them, not ids, with "
                "common nouns in lower case."
            )
        on_progress("Storing", 0)
        _store(corpus, changed)
        save_lexicon(corpus, senses, entries)
        record_triples(corpus)
    on_progress("Storing", 1)
    return Linking(
        setups=len(found),
        linked=sum(bool(knowledge.triples) for knowledge in found),
        named=sum(any(linked.named for linked in knowledge.links) for knowledge in found),
        triples=sum(len(knowledge.triples) for knowledge in found),
        outdated=[s.name for s in corpus.systems.all() if s.outdated_by == "triples"],
    )


def _link_jokes(
    corpus: Corpus, lexicon: Lexicon, on_progress: OnProgress
) -> tuple[list[Knowledge], dict[int, Knowledge]]:
    """Every joke's knowledge, and by the joke's id that which is not stored yet."""
    found: list[Knowledge] = []
    changed = {}
    ids = sorted(corpus.jokes.values_list("pk", flat=True))
    # A query for each chunk: a worker stores its progress, which SQLite refuses amid a long read.
    for chunk in in_chunks(ids):
        rows = Joke.objects.filter(pk__in=chunk).values_list("pk", "setup", "triples", "entities")
        for pk, setup, triples, labels in rows:
            found.append(knowledge := link(setup, lexicon))
            if (tuple(map(Triple._make, triples)), labels) != (knowledge.triples, knowledge.labels):
                changed[pk] = knowledge
        on_progress("Linking", len(found) / len(ids))
    return found, changed


def _store(corpus: Corpus, changed: dict[int, Knowledge]) -> None:
    if not changed:
        return
    # Until the fingerprint is recorded again, a run that was cut short leaves the corpus unlinked.
    corpus.triples_fingerprint = ""
    corpus.save(update_fields=["triples_fingerprint"])
    rows = {pk: (knowledge.triples, knowledge.labels) for pk, knowledge in changed.items()}
    update_slowly(Joke, ["triples", "entities"], rows)
