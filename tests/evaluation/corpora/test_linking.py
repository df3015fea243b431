import json
from concurrent.futures import ThreadPoolExecutor
from io import StringIO
from pathlib import Path
from secrets import token_hex

import pyjokes
import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connections

import evaluation
from evaluation.bulk import CHUNK_ROWS
from evaluation.corpora.deleting import delete_corpus
from evaluation.corpora.lexicons import link_setup
from evaluation.corpora.linking import link_from_files
from evaluation.models import Corpus, Joke, System
from modeling.corpus.splitting import split_joke
from modeling.errors import UserError
from tests.evaluation.corpora.adding import add_jokes
from tests.factories import make_corpus

pytestmark = pytest.mark.django_db


@pytest.fixture
def facts(tmp_path):
    def facts(text, name="facts.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return facts


def test_the_command_links_from_several_files(facts):
    corpus = make_corpus(test=10)
    files = [facts("goat,eats,grass\n"), facts("owl,can,hoot\n", "more.csv")]
    out = StringIO()
    options = [f"--triples={file}" for file in files]
    call_command("link_knowledge", "jokes", *options, "--format=json", stdout=out)
    assert json.loads(out.getvalue())["linked"] == 2
    goat = corpus.jokes.get(setup__contains="goat")
    assert (goat.triples, goat.entities) == ([["goat", "eats", "grass"]], ["goat"])


def test_new_setups_are_linked_after_the_file_is_gone(facts):
    corpus, file = make_corpus(test=10), facts("goat,eats,grass\nyak,has,horns\n")
    assert link_setup(corpus, "Two yaks meet.").triples == ()
    link_from_files(corpus, [file])
    file.unlink()
    assert link_setup(corpus, "Two yaks meet.").triples == (("yak", "has", "horns"),)

    before = corpus.triples_fingerprint
    corpus = add_jokes("jokes", [("A yak sings.", "Badly.")]).corpus
    joke = corpus.jokes.get(punchline="Badly.")
    assert (joke.entities, joke.triples) == (["yak"], [["yak", "has", "horns"]])
    assert corpus.triples_fingerprint not in ("", before)


def test_jokes_that_cannot_be_linked_like_the_rest_are_not_stored(facts):
    corpus = make_corpus(test=10)
    link_from_files(corpus, [facts("goat,eats,grass\n")])
    default_storage.delete(f"knowledge/{corpus.pk}.zip")
    with pytest.raises(UserError, match="not in this machine's storage"):
        add_jokes("jokes", [("A goat sings.", "Badly.")])
    assert corpus.jokes.count() == 10


def test_linking_again_replaces_the_triples_and_names_the_systems_made_with_others(facts):
    corpus = make_corpus(test=10)
    link_from_files(corpus, [facts("goat,eats,grass\n")])
    System.objects.create(
        corpus=corpus, name="knowledge", triples_fingerprint=corpus.triples_fingerprint
    )
    assert link_from_files(corpus, [facts("goat,eats,grass\n")]).outdated == []
    assert link_from_files(corpus, [facts("owl,can,hoot\n")]).outdated == ["knowledge"]
    assert corpus.jokes.get(setup__contains="goat").triples == []


def test_a_file_that_links_nothing_changes_nothing(facts):
    corpus = make_corpus(test=10)
    link_from_files(corpus, [facts("goat,eats,grass\n")])
    with pytest.raises(UserError, match="nothing was changed"):
        link_from_files(corpus, [facts("Q1,P2,Q3\n")])
    assert corpus.jokes.get(setup__contains="goat").entities == ["goat"]
    assert link_setup(corpus, "a goat").labels == ["goat"]


@pytest.mark.django_db(transaction=True)
def test_progress_can_be_stored_while_others_write(facts):
    corpus = make_corpus(test=1)
    Joke.objects.bulk_create(
        Joke(corpus=corpus, key=key, setup="A goat.", split="test") for key in range(2 * CHUNK_ROWS)
    )

    def write():
        Corpus.objects.update(demo_inputs=token_hex(4))

    def report(stage, done):
        with ThreadPoolExecutor(1) as other:
            other.submit(write).result()
            other.submit(connections.close_all).result()
        write()

    result = link_from_files(corpus, [facts("goat,eats,grass\n")], on_progress=report)
    assert result.linked >= 2 * CHUNK_ROWS


def test_deleting_a_corpus_deletes_its_lexicon(facts):
    corpus = make_corpus(test=10)
    link_from_files(corpus, [facts("goat,eats,grass\n")])
    name = f"knowledge/{corpus.pk}.zip"
    assert default_storage.exists(name)
    delete_corpus(corpus)
    assert not default_storage.exists(name)


def test_the_sample_gives_most_of_the_demos_setups_triples():
    corpus = Corpus.objects.create(name="demo")
    jokes = filter(None, map(split_joke, pyjokes.get_jokes("en", "all")))
    Joke.objects.bulk_create(
        Joke(corpus=corpus, key=key, setup=joke[0], split="test") for key, joke in enumerate(jokes)
    )
    result = link_from_files(corpus, [Path(evaluation.__file__).parent / "sample/triples.tsv"])
    assert result.linked / result.setups > 0.75
