"""Scoring punchlines against the human ones with rouge-score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version

import numpy as np
lazy from nltk.stem.porter import PorterStemmer
lazy from rouge_score.rouge_scorer import RougeScorer

from evaluation.protocol.words import ascii_words, words

METRICS = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeL": "ROUGE-L"}
# Part of every signature, and so of stored scores' keys. Raise it whenever `words` changes.
TOKENIZER_VERSION = 1


@dataclass(frozen=True)
class Scored:
    """One entry for each of a system's outputs."""

    rouge: np.ndarray  # outputs × metrics: F1, from 0 to 100
    words: np.ndarray
    wording: np.ndarray  # equal where two outputs have the same words
    empty: np.ndarray

    def at(self, positions: np.ndarray) -> Scored:
        return Scored(*(column[positions] for column in vars(self).values()))


@dataclass(frozen=True)
class Scoring:
    stem: bool = False
    ascii: bool = False  # rouge-score's own words, for comparison with published figures

    @property
    def signature(self) -> str:
        return (
            f"rouge-score {version('rouge-score')} | F1 | "
            f"stemming: {'Porter' if self.stem else 'none'} | "
            f"words: {'ascii' if self.ascii else f'unicode-{TOKENIZER_VERSION}'}"
        )


Scorer = Callable[[Sequence[str], Sequence[str], Scoring], Scored]


def score_outputs(references: Sequence[str], punchlines: Sequence[str], scoring: Scoring) -> Scored:
    tokenizer = _Tokenizer(scoring)
    scorer = RougeScorer(list(METRICS), tokenizer=tokenizer)
    unigrams = RougeScorer(["rouge1"], tokenizer=tokenizer)
    rouge = np.zeros((len(punchlines), len(METRICS)))
    for row, (reference, punchline) in enumerate(zip(references, punchlines, strict=True)):
        # Most outputs share one word with the reference, or none. One word makes no bigram, and
        # is itself the longest common subsequence.
        known = set(tokenizer.tokenize(reference))
        shared = sum(word in known for word in tokenizer.tokenize(punchline))
        if shared > 1:
            scores = scorer.score(target=reference, prediction=punchline)
            rouge[row] = [100 * score.fmeasure for score in scores.values()]
        elif shared == 1:
            f1 = 100 * unigrams.score(target=reference, prediction=punchline)["rouge1"].fmeasure
            rouge[row] = f1, 0, f1
    said = [tuple(tokenizer.words(punchline)) for punchline in punchlines]
    numbers = {wording: number for number, wording in enumerate(said)}
    return Scored(
        rouge,
        words=np.array([len(wording) for wording in said], dtype=int),
        wording=np.array([numbers[wording] for wording in said], dtype=int),
        empty=np.array([not punchline.strip() for punchline in punchlines], dtype=bool),
    )


class _Tokenizer:
    """For rouge-score. It stems as the package does: English words of over three letters."""

    def __init__(self, scoring: Scoring) -> None:
        self.words = cache(ascii_words if scoring.ascii else words)
        self._stem = cache(PorterStemmer().stem) if scoring.stem else None

    def tokenize(self, text: str) -> list[str]:
        if self._stem is None:
            return self.words(text)
        return [self._stem(w) if len(w) > 3 and w.isascii() else w for w in self.words(text)]
