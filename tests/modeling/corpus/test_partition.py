import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from modeling.corpus.partition import partition
from modeling.corpus.splitting import Pair
from modeling.corpus.wording import identity
from modeling.errors import UserError


def originals(count, seed=0):
    draw = random.Random(seed)

    def words(length):
        return " ".join(f"w{draw.randrange(20_000)}" for _ in range(length))

    return [Pair(f"Why did the {words(6)}?", f"Because {words(4)}.") for _ in range(count)]


def retold(joke, way=0):
    return Pair(f"So{way} {joke.setup}", f"{joke.punchline} Ha.")


def split(jokes, stored=(), test=None):
    new = {identity(joke): joke for joke in jokes}
    return {new[key]: name for key, name in partition(new, stored, test).splits.items()}


@settings(max_examples=10)
@given(seed=st.integers(0, 1000), retellings=st.integers(0, 200))
def test_held_out_jokes_resemble_no_other_and_the_split_is_seven_two_one(seed, retellings):
    jokes = originals(200, seed)
    jokes += [
        retold(joke, n) for n, joke in enumerate(random.Random(seed).choices(jokes, k=retellings))
    ]
    splits = split(jokes)

    vectors = TfidfVectorizer().fit_transform(map(" ".join, splits))
    cosines = (vectors @ vectors.T).toarray() - np.eye(len(splits))
    assert cosines[[name != "train" for name in splits.values()]].max() < 0.5
    counts = Counter(splits.values())
    assert counts["test"] == pytest.approx(len(splits) * 0.1, abs=2)
    assert counts["dev"] == pytest.approx(len(splits) * 0.2, abs=3)


def test_equal_setups_share_a_split_however_unlike_their_punchlines():
    jokes = originals(100)
    twins = [
        Pair(joke.setup.upper(), other.punchline * 9)
        for joke, other in zip(jokes, originals(100, seed=1), strict=True)
    ]
    splits = split(jokes + twins)
    outcomes = {frozenset(map(splits.get, pair)) for pair in zip(jokes, twins, strict=True)}
    assert outcomes == set(map(frozenset, [["train"], ["dev", None], ["test", None]]))


def test_a_much_retold_joke_goes_whole_to_train():
    jokes = originals(300)
    famous = [retold(jokes[0], way) for way in range(12)]
    splits = split(jokes + famous)
    assert {splits[joke] for joke in famous} == {"train"}


def test_how_many_words_are_compared_at_once_changes_nothing(monkeypatch):
    jokes = originals(60)
    jokes += [retold(joke) for joke in jokes[:30]]
    expected = split(jokes)
    monkeypatch.setattr("modeling.corpus.retellings.WORDS_AT_ONCE", 17)
    assert split(jokes) == expected


def test_the_order_of_the_jokes_does_not_matter():
    jokes = originals(60)
    jokes += map(retold, jokes[:30])
    assert split(jokes) == split(jokes[::-1])


def test_a_new_retelling_joins_train_or_is_set_aside_with_its_held_out_original():
    stored = split(originals(100))
    splits = split([*map(retold, stored), *originals(200, seed=1)], list(stored.items()))
    for joke, name in stored.items():
        assert splits.get(retold(joke)) == ("train" if name == "train" else None)
    assert Counter([*stored.values(), *splits.values()]) == {"train": 259, "dev": 74, "test": 37}


@pytest.mark.parametrize(
    ("count", "test", "expected"),
    [(1, None, (1, 0, 0)), (3, None, (1, 1, 1)), (140, 50, (70, 20, 50)), (40, 40, (0, 0, 40))],
)
def test_small_corpora_and_a_chosen_number_of_test_jokes(count, test, expected):
    counts = Counter(split(originals(count), test=test).values())
    assert (counts["train"], counts["dev"], counts["test"]) == expected


def test_a_number_of_test_jokes_that_cannot_be_had_is_refused():
    jokes = originals(10)
    with pytest.raises(UserError, match="only 10 new jokes"):
        split([*jokes, retold(jokes[0])], test=11)
    with pytest.raises(UserError, match="No joke ever changes split"):
        split([], list(split(jokes).items()), test=5)


def test_jokes_with_no_words_can_be_split():
    assert len(split([Pair("🐔?", "🥚"), Pair("🐟?", "🌊"), Pair("?", "!")])) == 3
