import pytest
from django.db import connection

from evaluation.bulk import CHUNK_ROWS
from evaluation.corpora.staging import Stage, staging
from evaluation.models import Corpus, Joke, OpenImport
from modeling.errors import UserError

pytestmark = pytest.mark.django_db


def jokes(stage, count):
    return (Joke(corpus=stage.corpus, key=f"j{number}", split="test") for number in range(count))


def test_rows_appear_all_at_once_and_are_prepared_outside_any_transaction():
    depth = len(connection.atomic_blocks)
    with staging("new") as stage:

        def watched():
            for joke in jokes(stage, CHUNK_ROWS + 1):
                assert len(connection.atomic_blocks) == depth
                yield joke

        stage.insert(Joke, watched())
        assert not Corpus.objects.exists()
        assert not stage.corpus.jokes.exists()
        stage.publish()
    assert Corpus.named("new").jokes.count() == CHUNK_ROWS + 1


def test_the_next_import_clears_what_a_killed_or_stalled_one_left():
    stalled = Stage(OpenImport.objects.create(id=7, corpus_name="new").id, Corpus(name="new"), True)
    stalled.create(stalled.corpus)
    stalled.insert(Joke, jokes(stalled, 5))

    with staging("new") as stage:
        stage.insert(Joke, jokes(stage, 3))
        stage.publish()

    with pytest.raises(UserError, match="Another import into new"):
        stalled.publish()
    assert Joke._base_manager.count() == Joke.objects.count() == 3
    assert not OpenImport.objects.exists()
