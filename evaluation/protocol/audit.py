"""What still tells the systems apart once their text has been given one form."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

lazy from sklearn.linear_model import LogisticRegression
lazy from sklearn.model_selection import GroupKFold, cross_val_score
lazy from sklearn.pipeline import make_pipeline
lazy from sklearn.preprocessing import StandardScaler

from evaluation.protocol.words import wording

HUMAN = "human"  # The one system with no outputs: its punchlines are the jokes' own.
FOLDS = 5
END_PUNCTUATION = re.compile(r"[.!?。！？][\"')\]]*$")


class Features(NamedTuple):
    words: int
    capital: bool
    end_punctuation: bool
    repeats: bool
    duplicate: bool
    copied: bool
    empty: bool


@dataclass(frozen=True)
class SystemAudit:
    """The mean length of a system's punchlines, the share with each mark, and the count empty."""

    system: str
    words: float
    capital: float  # It starts with a capital.
    end_punctuation: float
    repeats: float  # It says a word twice running, or a pair of words twice.
    duplicate: float  # The system gives it for another of the study's set-ups too.
    copied: float  # It is the punchline of a training joke.
    empty: int


@dataclass(frozen=True)
class Audit:
    systems: tuple[SystemAudit, ...]
    linked: int  # How many of the drawn set-ups have triples.
    human_auc: float | None  # How well the features pick out human punchlines: 0.5 is chance.

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Audit:
        return replace(cls(**record), systems=tuple(SystemAudit(**s) for s in record["systems"]))


def audit(
    punchlines: Mapping[str, Sequence[str]], training_punchlines: Iterable[str], linked: int
) -> Audit:
    """`punchlines` has each system's text as raters see it, for the same set-ups in one order."""
    shown = {wording(text) for texts in punchlines.values() for text in texts}
    copied = shown.intersection(map(wording, training_punchlines))
    features = {system: _features(texts, copied) for system, texts in punchlines.items()}
    systems = tuple(_summarise(system, rows) for system, rows in features.items())
    return Audit(systems, linked, _human_auc(features))


def _features(texts: Sequence[str], copied: set[str]) -> list[Features]:
    wordings = list(map(wording, texts))
    uses = Counter(wordings)
    rows = []
    for text, said in zip(texts, wordings, strict=True):
        words = said.split()
        pairs = list(pairwise(words))
        rows.append(
            Features(
                words=len(words),
                capital=text.lstrip("\"'([")[:1].isupper(),
                end_punctuation=bool(END_PUNCTUATION.search(text)),
                repeats=len(set(pairs)) < len(pairs) or any(a == b for a, b in pairs),
                duplicate=bool(said) and uses[said] > 1,
                copied=bool(said) and said in copied,
                empty=not text,
            )
        )
    return rows


def _summarise(system: str, rows: list[Features]) -> SystemAudit:
    means = {name: fmean(getattr(row, name) for row in rows) for name in Features._fields[:-1]}
    return SystemAudit(system, **means, empty=sum(row.empty for row in rows))


def _human_auc(features: Mapping[str, list[Features]]) -> float | None:
    """The ROC AUC of a logistic regression, on set-ups that it was not fitted to."""
    if len(features.get(HUMAN, ())) < FOLDS or len(features) < 2:
        return None
    scores = cross_val_score(
        make_pipeline(StandardScaler(), LogisticRegression()),
        [row for rows in features.values() for row in rows],
        [system == HUMAN for system, rows in features.items() for _ in rows],
        groups=[setup for rows in features.values() for setup in range(len(rows))],
        cv=GroupKFold(FOLDS),
        scoring="roc_auc",
    )
    return float(scores.mean())
