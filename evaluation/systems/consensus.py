"""Minimum Bayes risk decoding (Eikema and Aziz 2020): the sample most like all the others."""

from collections import Counter
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist
from sklearn.feature_extraction import DictVectorizer

from evaluation.protocol.words import words


def most_agreed(drawn: Counter[str]) -> str:
    """The punchline whose ROUGE-2 plus ROUGE-L against all those drawn is highest."""
    worded = {punchline: text for punchline in drawn if (text := words(punchline))}
    if not worded:
        return max(drawn, key=drawn.__getitem__)
    punchlines, texts = list(worded), list(worded.values())
    rouge_l = cdist(texts, texts, scorer=Indel.normalized_similarity)
    counts = [drawn[punchline] for punchline in punchlines]
    return punchlines[np.argmax((_rouge_2(texts) + rouge_l) @ counts)]


def _rouge_2(texts: list[list[str]]) -> np.ndarray:
    """F1 for every pair. A bigram counts once in a text, so one product gives all overlaps."""
    bigrams = DictVectorizer().fit_transform(dict.fromkeys(pairwise(text), 1) for text in texts)
    shared = (bigrams @ bigrams.T).toarray()
    sizes = shared.diagonal()
    return 2 * shared / np.maximum(sizes[:, None] + sizes, 1)
