import pyjokes
import pytest

from evaluation.corpora import importing
from evaluation.corpora.importing import import_jokes
from evaluation.models import Corpus, Joke, System
from modeling.errors import UserError
from modeling.tables.sources import Upload
from tests.evaluation.corpora.adding import add_jokes

pytestmark = pytest.mark.django_db

JOKES = pyjokes.get_jokes("en", "all")
RETOLD = [f"{joke} Honestly!" for joke in JOKES]


def splits():
    return dict(Joke.objects.values_list("key", "split"))


def test_every_joke_read_is_accounted_for():
    result = add_jokes("jokes", [*JOKES, *RETOLD, JOKES[0].upper(), ("Why?", "")], test=50)
    left_out = [result.unsplittable, result.incomplete, result.duplicates, result.set_aside]
    assert all(left_out)
    assert result.read == 2 * len(JOKES) + 2 == result.added + sum(left_out)
    assert result.added == Joke.objects.count()
    assert result.totals["test"] == Joke.objects.filter(split="test").count() == 50
    assert result.offensive == Joke.objects.filter(offensive=True).count() > 0
    assert f"{result.set_aside} set aside: retellings" in result.summary()


def test_importing_a_file_again_changes_nothing_even_after_another():
    add_jokes("jokes", JOKES[:150] + RETOLD[:150])
    fingerprint = add_jokes("jokes", JOKES[150:]).corpus.split_fingerprint
    before = splits()
    again = add_jokes("jokes", JOKES[:150] + RETOLD[:150])
    assert (again.added, again.set_aside) == (0, 0)
    assert splits() == before
    assert Corpus.named("jokes").split_fingerprint == fingerprint


def test_more_jokes_move_no_joke_and_outdate_what_was_trained():
    corpus = add_jokes("jokes", JOKES[:150]).corpus
    System.objects.create(corpus=corpus, name="gru", split_fingerprint=corpus.split_fingerprint)
    before = splits()
    result = add_jokes("jokes", JOKES[150:] + RETOLD)
    assert before.items() < splits().items()
    assert result.outdated == ["gru"]


def test_one_bad_file_among_good_ones_stores_nothing(tmp_path):
    (tmp_path / "good.txt").write_text("\n".join(JOKES))
    (tmp_path / "1234").write_text("setup,punchline\n")
    with pytest.raises(UserError, match=r"^mine\.csv holds no joke"):
        import_jokes("jokes", [tmp_path / "good.txt", Upload(tmp_path / "1234", "mine.csv")])
    assert not Corpus._base_manager.exists()


def test_an_import_that_fails_after_writing_leaves_the_corpus_as_it_was(monkeypatch):
    add_jokes("jokes", JOKES[:50])
    before = splits()

    def interrupt(*_):
        assert Joke._base_manager.count() > len(before)
        raise KeyboardInterrupt

    monkeypatch.setattr(importing.Stage, "publish", interrupt)
    with pytest.raises(KeyboardInterrupt):
        add_jokes("jokes", JOKES)
    assert dict(Joke._base_manager.values_list("key", "split")) == before
