"""Punchlines that learn nothing about jokes, to give ROUGE a scale."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
lazy from sklearn.feature_extraction.text import TfidfVectorizer

from evaluation.protocol.words import words

COMMON_WORDS = 40
LONGEST_STRING = 30
SETUPS_AT_ONCE = 128


def best_fixed_string(references: Sequence[str]) -> str:
    """The string of common words with the best mean ROUGE-L that a greedy search finds.

    It inserts the best word at the best place until no insertion helps.
    """
    tokenised = [words(reference) for reference in references]
    counts = Counter(word for reference in tokenised for word in dict.fromkeys(reference))
    vocabulary = [word for word, _ in counts.most_common(COMMON_WORDS)]
    lengths = np.array([len(reference) for reference in tokenised])
    places = np.array(
        [[_places(word, text) for text in tokenised] for word in vocabulary], "uint64"
    )

    def mean_rouge_l(start: list[int], end: list[int]) -> np.ndarray:
        """For each word put between the two, by the bit-parallel LCS of Crochemore et al."""
        unmatched = ~np.zeros(len(tokenised), "uint64")
        for word in [*places[start], places, *places[end]]:
            unmatched = (unmatched + (unmatched & word)) | (unmatched & ~word)
        common: np.ndarray = np.bitwise_count(~unmatched)
        return (2.0 * common / (lengths + len(start) + 1 + len(end))).mean(axis=1)

    chosen: list[int] = []
    best = 0.0
    while vocabulary and len(chosen) < LONGEST_STRING:
        scores = np.array([mean_rouge_l(chosen[:i], chosen[i:]) for i in range(len(chosen) + 1)])
        if scores.max() <= best:
            break
        best = scores.max()
        chosen.insert(*divmod(int(scores.argmax()), len(vocabulary)))
    return " ".join(vocabulary[word] for word in chosen)


def _places(word: str, text: list[str]) -> int:
    """A bit for each place at which the word occurs among the first 64."""
    return sum(1 << place for place, other in enumerate(text[:64]) if other == word)


def nearest_setups(setups: Sequence[str], training_setups: Sequence[str]) -> list[int]:
    """For each set-up, the index of the training set-up with the highest TF-IDF cosine."""
    vectorizer = TfidfVectorizer(analyzer=lambda text: words(text) or [""], dtype=np.float32)
    training = vectorizer.fit_transform(training_setups)
    asked = vectorizer.transform(setups)
    nearest = []
    for start in range(0, len(setups), SETUPS_AT_ONCE):
        # Common words make the product dense, and a dense factor makes that several times faster.
        cosines = training @ asked[start : start + SETUPS_AT_ONCE].T.toarray(order="C")
        nearest += (cosines == cosines.max(axis=0)).argmax(axis=0).tolist()
    return nearest
