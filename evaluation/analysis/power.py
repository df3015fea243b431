"""The smallest difference in mean score that a planned study would find 80% of the time.

Scores are taken to be a normal impression cut into five points. That gives the variance of a
difference exactly, so no simulation is needed and a study of any size takes milliseconds.
"""

from dataclasses import dataclass
from math import comb, hypot

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.special import nctdtr, ndtr, ndtri, stdtrit

from evaluation.analysis.crossed import SIGNIFICANCE, degrees_of_freedom

POWER = 0.8
NODES, WEIGHTS = hermegauss(32)
WEIGHTS = WEIGHTS / WEIGHTS.sum()


@dataclass(frozen=True)
class Plan:
    raters: int
    setups: int
    systems: int
    once: bool = False


@dataclass(frozen=True)
class Detectable:
    """Differences in points of the 1 to 5 scale; None where the scale has no gap wide enough."""

    main: float | None
    corrected: float | None


@dataclass(frozen=True)
class RaterModel:
    """Standard deviations of what moves a score, where pure noise is 1, and each score's share."""

    leniency: float
    taste: float
    setup: float
    output: float
    topic: float
    shares: tuple[float, ...]

    @property
    def spread(self) -> float:
        return hypot(self.leniency, self.taste, self.setup, self.output, self.topic, 1)

    @property
    def cuts(self) -> np.ndarray:
        return self.spread * ndtri(np.cumsum(self.shares)[:-1])


# Fitted to the crowd ratings of He, Peng and Liang (2019).
WITH_HUMAN_PUNS = RaterModel(0.97, 0.65, 0.23, 0.50, 0.29, (0.635, 0.140, 0.081, 0.076, 0.067))


def smallest_difference(plan: Plan) -> Detectable:
    """For the main comparison, and for a pair that Holm's correction treats most strictly."""
    if plan.setups < 2 or plan.systems < 2:
        return Detectable(None, None)
    leads = np.linspace(0, 8, 401) ** 2 / 8
    difference, v, df = _expected_test(plan, WITH_HUMAN_PUNS, leads)

    def detected_at(significance: float) -> float | None:
        missed = nctdtr(df, difference / np.sqrt(v), stdtrit(df, 1 - significance / 2))
        found = np.flatnonzero(missed <= 1 - POWER)
        if not len(found):
            return None
        around = [found[0], found[0] - 1]
        return float(np.interp(1 - POWER, missed[around], difference[around]))

    return Detectable(detected_at(SIGNIFICANCE), detected_at(SIGNIFICANCE / comb(plan.systems, 2)))


def _expected_test(
    plan: Plan, model: RaterModel, leads: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The true difference, its variance and the test's df, as A pulls ahead of a typical B."""
    a, b = leads, np.zeros_like(leads)

    def expected_score(system: np.ndarray, known: float) -> np.ndarray:
        """Leads × nodes: the mean score, once effects with this deviation have been drawn."""
        impression = system[:, None, None] + known * NODES[:, None]
        return 1 + ndtr((impression - model.cuts) / np.sqrt(model.spread**2 - known**2)).sum(axis=2)

    def covariance(x: np.ndarray, y: np.ndarray, *shared: float) -> np.ndarray:
        first, second = (expected_score(system, hypot(*shared)) for system in (x, y))
        return (first * second) @ WEIGHTS - (first @ WEIGHTS) * (second @ WEIGHTS)

    def variance(system: np.ndarray) -> np.ndarray:
        above = ndtr((system[:, None] - model.cuts) / model.spread)
        return above @ (2 * np.arange(len(model.cuts)) + 1) - above.sum(axis=1) ** 2

    def within_systems(common: float, own: float) -> np.ndarray:
        return covariance(a, a, common, own) + covariance(b, b, common, own)

    rater, setup = (
        within_systems(common, own) - 2 * covariance(a, b, common)
        for common, own in [(model.leniency, model.taste), (model.setup, model.output)]
    )
    noise = variance(a) + variance(b)
    ratings = float(plan.raters * plan.setups)
    if plan.once:
        ratings /= plan.systems
        noise -= within_systems(model.leniency, model.taste)
        noise -= within_systems(model.setup, model.output)
    else:
        noise -= 2 * covariance(a, b, model.leniency, model.setup, model.topic) + rater + setup

    d_r, d_i = plan.raters - 1, max(1, min(plan.setups, 2 * ratings) - 1)
    v_r = noise / ratings + (rater / plan.raters if d_r else 0)
    v = v_r + setup / min(plan.setups, ratings)
    df = [degrees_of_freedom(*both, d_r, d_i) if d_r else d_i for both in zip(v, v_r, strict=True)]
    return (expected_score(a, 0) - expected_score(b, 0)) @ WEIGHTS, v, np.array(df)
