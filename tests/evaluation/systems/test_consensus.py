from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from evaluation.systems.consensus import most_agreed

SCORER = RougeScorer(["rouge2", "rougeL"])
WORDS = st.sampled_from(["A", "cat", "don't", "sat,", "on", "it!"])
PUNCHLINES = st.lists(WORDS, min_size=1, unique=True).map(" ".join)


@given(st.dictionaries(PUNCHLINES, st.integers(1, 5), min_size=1, max_size=8))
def test_the_choice_has_the_best_rouge_against_the_samples(drawn):
    def agreement(punchline):
        return sum(
            count * score.fmeasure
            for other, count in drawn.items()
            for score in SCORER.score(other, punchline).values()
        )

    best = max(map(agreement, drawn))
    assert agreement(most_agreed(Counter(drawn))) == pytest.approx(best, abs=1e-4)


def test_a_punchline_with_no_word_is_the_last_resort():
    assert most_agreed(Counter({"...": 9, "?!": 9, "No.": 1})) == "No."
    assert most_agreed(Counter({"...": 1, "?!": 2})) == "?!"
