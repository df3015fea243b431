"""Systems' ROUGE on the same set-ups, with intervals, paired tests and signs of degenerate text."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from evaluation.analysis.bootstrap import RESAMPLES, SEED, percentile_interval, resampled_totals
from evaluation.analysis.crossed import NO_VARIATION, ONE_SETUP, Inference, holm, t_inference
from evaluation.analysis.ratings import display_order
from evaluation.analysis.rouge import METRICS, Scored, Scoring

# Part of stored tables' keys. Raise it whenever a table's fields or methods change.
TABLE_VERSION = 1


@dataclass(frozen=True)
class RougeRow:
    """Scores run from 0 to 100, and shares from 0 to 1."""

    n: int
    rouge1: float
    rouge2: float
    rougeL: float
    intervals: dict[str, tuple[float, float] | None]
    words: float
    distinct: float
    commonest: float
    copied: float | None  # None where the training jokes are not at hand
    empty: int


@dataclass(frozen=True)
class RougePair:
    metric: str
    a: str
    b: str
    difference: float | None
    low: float | None
    high: float | None
    p: float | None
    p_holm: float | None
    reason: str | None


@dataclass(frozen=True)
class RougeTable:
    scope: str  # which set-ups these are, in words
    systems: dict[str, RougeRow]
    pairs: list[RougePair]
    signature: str
    left_out: int = 0
    notes: tuple[str, ...] = ()


def compare_rouge(
    scope: str,
    scored: Mapping[str, Scored],
    scoring: Scoring,
    copied: Mapping[str, float] | None = None,
) -> RougeTable:
    """Every system must have been scored on the same set-ups, in the same order."""
    names = display_order(scored)
    by_setup = np.hstack([scored[name].rouge for name in names])
    means = np.concatenate(list(resampled_totals(by_setup))) / len(by_setup)
    intervals = percentile_interval(means).T.reshape(len(names), len(METRICS), 2).tolist()
    rows = {
        name: _row(scored[name], ends, copied[name] if copied else None)
        for name, ends in zip(names, intervals, strict=True)
    }
    method = f"intervals: percentile bootstrap, {RESAMPLES} resamples, seed {SEED}"
    return RougeTable(scope, rows, _pairs(scored), f"{scoring.signature} | {method}")


def _row(scored: Scored, intervals: list[list[float]], copied: float | None) -> RougeRow:
    n = len(scored.rouge)
    uses = np.unique(scored.wording, return_counts=True)[1]
    rouge1, rouge2, rouge_l = scored.rouge.mean(axis=0).tolist()
    return RougeRow(
        n,
        rouge1,
        rouge2,
        rouge_l,
        {
            m: (low, high) if n > 1 else None
            for m, (low, high) in zip(METRICS, intervals, strict=True)
        },
        words=float(scored.words.mean()),
        distinct=len(uses) / n,
        commonest=int(uses.max()) / n,
        copied=copied,
        empty=int(scored.empty.sum()),
    )


def _pairs(scored: Mapping[str, Scored]) -> list[RougePair]:
    """Paired t-tests: a bootstrap's smallest p would not survive correction over many pairs."""
    names = list(combinations(sorted(scored), 2))
    pairs = []
    for column, metric in enumerate(METRICS):
        tests = [_paired(scored[a].rouge[:, column] - scored[b].rouge[:, column]) for a, b in names]
        pairs += [
            RougePair(metric, a, b, test.estimate, test.low, test.high, test.p, p_holm, test.reason)
            for (a, b), test, p_holm in zip(names, tests, holm(tests), strict=True)
        ]
    return pairs


def _paired(differences: np.ndarray) -> Inference:
    n, mean = len(differences), float(differences.mean())
    if n < 2:
        return Inference(mean, reason=ONE_SETUP)
    if np.ptp(differences) < 1e-9:
        return Inference(mean, reason=NO_VARIATION)
    return t_inference(mean, float(differences.var(ddof=1)) / n, n - 1)
