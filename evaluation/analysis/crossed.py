"""The crossed t-test, for which raters and set-ups are both random samples.

docs/statistics.md has the formulas, and the names here follow it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy

from evaluation.analysis.scores import Scale, Scores, group_means, group_sizes, groups, tabulate

SIGNIFICANCE = 0.05

NO_RATINGS = "no ratings"
ONE_SETUP = "only one set-up"
NO_VARIATION = "no variation"


@dataclass(frozen=True)
class Inference:
    """An estimate with its 95% interval and two-sided p, or the reason why it has none."""

    estimate: float | None
    low: float | None = None
    high: float | None = None
    p: float | None = None
    df: float | None = None
    these_raters_only: bool = False
    reason: str | None = None


class CrossedTest:
    """Tests any mean or pair of systems after one pass over the scores.

    Each Q is a sum of squared group totals. For a pair it expands into products of two systems'
    totals, so one systems × systems matrix for each Q serves every pair.
    """

    def __init__(self, scores: Scores, systems: int) -> None:
        self.counts = np.bincount(scores.system, minlength=systems)
        totals = np.bincount(scores.system, scores.value, minlength=systems)
        self.means = totals / np.maximum(self.counts, 1)
        if not len(scores):
            return
        system, rater, setup, y = scores.system, scores.rater, scores.setup, scores.value
        by_rater = groups(system, rater)
        n, n_rs, n_is = self.counts[system], group_sizes(by_rater), group_sizes(scores.items)
        self._one_rater = np.bincount(system, n_rs == n, minlength=systems) > 0
        self._one_setup = np.bincount(system, n_is == n, minlength=systems) > 0
        self._rounding = 1e-24 * float(np.square(y).max())

        # With one rater or set-up a divisor is 0, and the term that it belongs to is never used.
        w = 1 / n
        centred = w * (y - self.means[system])
        u = centred / np.sqrt(np.where(n_rs < n, 1 - n_rs / n, 1))
        z = u / np.sqrt(np.where(n_is < n, 1 - n_is / n, 1))
        within = w * (y - group_means(by_rater, y)) * np.sqrt(n_rs / np.maximum(n_rs - 1, 1))
        f = np.where(n_rs > 1, within, centred)

        def products(group: np.ndarray, x: np.ndarray) -> np.ndarray:
            sums = tabulate(system, group, x)
            return (sums @ sums.T).toarray()

        self._raters, self._setups = products(rater, u), products(setup, f)
        self._both = products(rater, z) + products(setup, z) - products(groups(rater, setup), z)
        self._rater_shares, self._setup_shares = products(rater, w), products(setup, w)

    def mean(self, system: int, scale: Scale) -> Inference:
        """A mean, with an interval made on the logit scale so that it stays on the rating scale."""
        plain = self._contrast([system], these_raters_only=False)
        if plain.estimate is None or plain.high is None:
            return plain
        width = scale.high - scale.low
        share = (plain.estimate - scale.low) / width
        reach = (plain.high - plain.estimate) / (width * share * (1 - share))
        ends = scipy.special.logit(share) + np.array([-reach, reach])
        low, high = scale.low + width * scipy.special.expit(ends)
        return replace(plain, low=float(low), high=float(high), p=None)

    def difference(self, a: int, b: int, *, these_raters_only: bool = False) -> Inference:
        return self._contrast([a, b], these_raters_only=these_raters_only)

    def _contrast(self, systems: list[int], *, these_raters_only: bool) -> Inference:
        if not all(self.counts[s] for s in systems):
            return Inference(None, reason=NO_RATINGS)
        signs = list(zip(systems, (1, -1), strict=False))
        estimate = float(sum(sign * self.means[s] for s, sign in signs))
        if any(self._one_setup[s] for s in systems):
            return Inference(estimate, reason=ONE_SETUP)

        def q(products: np.ndarray) -> float:
            total = sum(i * j * products[s, t] for s, i in signs for t, j in signs)
            noise = self._rounding + 1e-12 * sum(abs(products[s, s]) for s in systems)
            return float(total) if total > noise else 0.0

        def freedom(shares: np.ndarray) -> float:
            concentration = sum(shares[s, t] for s in systems for t in systems)
            return max(1.0, float(len(systems) ** 2 / concentration - 1))

        fixed = these_raters_only or any(self._one_rater[s] for s in systems)
        v_r, v_f = q(self._raters), q(self._setups)
        v = v_f if fixed else max(q(self._both), v_r, v_f)
        if v == 0:
            return Inference(estimate, these_raters_only=fixed, reason=NO_VARIATION)
        d_i = freedom(self._setup_shares)
        df = d_i if fixed else degrees_of_freedom(v, v_r, freedom(self._rater_shares), d_i)
        return t_inference(estimate, v, df, these_raters_only=fixed)


def t_inference(
    estimate: float, variance: float, df: float, *, these_raters_only: bool = False
) -> Inference:
    reach = float(scipy.special.stdtrit(df, 1 - SIGNIFICANCE / 2) * variance**0.5)
    p = float(2 * scipy.special.stdtr(df, -abs(estimate) / variance**0.5))
    return Inference(estimate, estimate - reach, estimate + reach, p, df, these_raters_only)


def degrees_of_freedom(v: float, v_r: float, d_r: float, d_i: float) -> float:
    return max(1.0, min(v**2 / (v_r**2 / d_r + (v - v_r) ** 2 / d_i), d_r**2))


def holm(tests: Sequence[Inference]) -> list[float | None]:
    """Holm-corrected p-values. A pair with no variation counts as p = 1, but is given no value."""
    family = sum(test.p is not None or test.reason == NO_VARIATION for test in tests)
    corrected: list[float | None] = [None] * len(tests)
    largest = 0.0
    rising = sorted((test.p, index) for index, test in enumerate(tests) if test.p is not None)
    for rank, (p, index) in enumerate(rising):
        largest = max(largest, min(1.0, (family - rank) * p))
        corrected[index] = largest
    return corrected
