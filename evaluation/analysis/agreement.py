"""How far raters agree on items: Krippendorff's ordinal alpha and the intraclass correlation."""

from dataclasses import dataclass

import numpy as np
import scipy

from evaluation.analysis.bootstrap import percentile_interval, resampled_totals
from evaluation.analysis.scores import (
    Scores,
    distinct,
    group_means,
    group_sizes,
    midranks,
    tabulate,
)

NO_OVERLAP = "no item has two ratings"
SAME_SCORE = "every score is the same"


@dataclass(frozen=True)
class Alpha:
    """Alpha with its 95% interval, or the reason why one or both are missing."""

    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Icc:
    """The reliability of one rater's score, and of the mean of an item's scores."""

    single: float | None = None
    average: float | None = None
    form: str | None = None


def ordinal_alpha(scores: Scores) -> Alpha:
    scores = scores.where(group_sizes(scores.items) > 1)
    if not len(scores):
        return Alpha(None, reason=NO_OVERLAP)
    if np.ptp(scores.value) == 0:
        return Alpha(None, reason=SAME_SCORE)
    coincidences = _Coincidences(scores)
    value = float(coincidences.alpha(coincidences.by_setup.sum(axis=0)[None])[0])
    if coincidences.by_setup.shape[0] < 2:
        return Alpha(value, reason="only one set-up")
    blocks = resampled_totals(coincidences.by_setup)
    resampled = np.concatenate([coincidences.alpha(totals) for totals in blocks])
    low, high = percentile_interval(resampled[~np.isnan(resampled)])
    return Alpha(value, float(low), float(high))


class _Coincidences:
    """For each set-up, how often each value occurs, and then how often each two values meet.

    Both add up over set-ups, so that a resample needs no second look at the scores.
    """

    def __init__(self, scores: Scores) -> None:
        item, ones = scores.items, np.ones(len(scores))
        setup, value = distinct(scores.setup)[1], scores.levels
        levels = value.max() + 1
        cells, cell = distinct(setup * levels + value)
        weighted = tabulate(cell, item, 1 / (group_sizes(item) - 1))
        met = (weighted @ tabulate(item, value, ones)).tocoo()
        where, first = np.divmod(cells[met.row], levels)
        pairs, pair = distinct(first * levels + met.col)
        self._first, self._second = np.divmod(pairs, levels)
        meetings = tabulate(where, pair, met.data)
        self.by_setup = scipy.sparse.hstack([tabulate(setup, value, ones), meetings], format="csr")

    def alpha(self, totals: np.ndarray) -> np.ndarray:
        """Alpha for each row of totals. The ordinal distance is the squared gap in midranks."""
        counts, meetings = np.split(totals, [-len(self._first)], axis=1)
        n = counts.sum(axis=1, keepdims=True)
        rank = midranks(counts) - (n + 1) / 2
        observed = (meetings * (rank[:, self._first] - rank[:, self._second]) ** 2).sum(axis=1)
        expected = (2 * n / (n - 1) * counts * rank**2).sum(axis=1)
        return 1 - observed / np.where(expected > 0, expected, np.nan)


def intraclass_correlation(scores: Scores) -> Icc:
    """Shrout and Fleiss's ICC(2) if every rater scored every item, and otherwise ICC(1)."""
    scores = scores.where(group_sizes(scores.items) > 1)
    item, y = scores.items, scores.value
    sizes = np.bincount(item)
    items, raters = len(sizes), len(distinct(scores.rater)[0])
    if items < 2:
        return Icc()
    item_means = group_means(item, y)
    if np.ptp(item_means) < 1e-12:
        return Icc()
    between = np.square(item_means - y.mean()).sum() / (items - 1)
    within = np.square(y - item_means).sum()
    k = (len(y) - np.square(sizes).sum() / len(y)) / (items - 1)
    if len(y) == items * raters:
        leniency = np.square(group_means(scores.rater, y) - y.mean()).sum()
        error = (within - leniency) / ((items - 1) * (raters - 1))
        noise, form = error + (leniency / (raters - 1) - error) / items, "ICC(2)"
    else:
        noise = error = within / (len(y) - items)
        form = "ICC(1)"
    signal = (between - error) / k
    if signal + noise / k <= 0:
        return Icc()
    return Icc(float(signal / (signal + noise)), float(signal / (signal + noise / k)), form)
