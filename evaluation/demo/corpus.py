"""The corpus named `demo`, which is always that of the files last given."""

import hashlib
from pathlib import Path

import pyjokes
from django.db import transaction

from evaluation.corpora.deleting import delete_corpus
from evaluation.corpora.importing import store_jokes
from evaluation.corpora.linking import link_from_files
from evaluation.models import Corpus, Study
from modeling.corpus.reading import Gathered, read_jokes
from modeling.errors import UserError
from modeling.tables.sources import File, load

NAME = "demo"
SIMULATED = "-simulated"
SAMPLE_TRIPLES = Path(__file__).parents[1] / "sample" / "triples.tsv"
# A study takes 40, and needs spares for the set-ups that its rules remove.
FEWEST_TEST_JOKES, MOST_TEST_JOKES = 50, 200


def demo_corpus(jokes: str | None, triples: str | None) -> tuple[Corpus, str]:
    """The corpus, and the name under which that of other files was put aside, if one was."""
    files = [load(source) if source else None for source in (jokes, triples)]
    inputs = _digest(files)
    current = Corpus.objects.filter(name=NAME).first()
    if current and current.demo_inputs == inputs:
        return current, ""
    studies = Study.objects.filter(name__in=[NAME, NAME + SIMULATED])
    if (current and not current.demo_inputs) or studies.exclude(corpus_name=NAME).exists():
        raise UserError(
            f"A corpus or study of your own is named {NAME!r}. To leave it as it is, run the demo "
            "with HUMORLAB_HOME set to another folder."
        )
    # Built beside the current one, which a bad file therefore leaves alone.
    corpus = Corpus.objects.filter(demo_inputs=inputs).first() or _build(inputs, *files)
    with transaction.atomic():
        if current:
            _rename(current, f"{NAME}-{current.demo_inputs}")
        _rename(corpus, NAME)
    return corpus, current.name if current else ""


def _build(inputs: str, jokes: File | None, triples: File | None) -> Corpus:
    gathered = Gathered()
    gathered.add(read_jokes(jokes) if jokes else pyjokes.get_jokes("en", "all"))
    count = len(gathered.jokes)
    if jokes and count < 2 * FEWEST_TEST_JOKES:
        raise UserError(
            f"The demo needs {2 * FEWEST_TEST_JOKES} jokes that have a set-up and a punchline, "
            f"and {jokes.name} has {count}. `humorlab import_jokes` takes fewer."
        )
    test = min(max(count // 10, FEWEST_TEST_JOKES), MOST_TEST_JOKES)
    corpus = store_jokes(f"{NAME}-{inputs}", gathered, test=test).corpus
    try:
        link_from_files(corpus, [triples or SAMPLE_TRIPLES])
    except UserError:
        if triples:  # the sample's facts need not fit the user's jokes, but the user's own must
            delete_corpus(corpus)
            raise
    corpus.demo_inputs = inputs
    corpus.save(update_fields=["demo_inputs"])
    return corpus


def _rename(corpus: Corpus, name: str) -> None:
    """Its studies go with it, and keep their links and ratings."""
    studies = Study.objects.filter(corpus_name=corpus.name)
    for suffix in ("", SIMULATED):
        studies.filter(name=corpus.name + suffix).update(name=name + suffix)
    studies.update(corpus_name=name)
    corpus.name = name
    corpus.save(update_fields=["name"])


def _digest(files: list[File | None]) -> str:
    digest = hashlib.sha256()
    for file in files:
        digest.update(hashlib.sha256(file.content if file else b"the sample").digest())
    return digest.hexdigest()[:8]
