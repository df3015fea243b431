from collections import Counter
from dataclasses import replace
from math import sqrt
from statistics import fmean

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.multitest import multipletests

from evaluation.analysis.crossed import NO_VARIATION, CrossedTest, Inference, holm
from evaluation.analysis.power import WITH_HUMAN_PUNS
from evaluation.analysis.scores import Scale
from tests.evaluation.analysis.simulating import GRAMMAR, scores_of, simulate


def by_the_formulas(scores, signs):
    """V and df, and both for these raters only, a rating at a time as the manual gives them."""
    everything = zip(scores.system, scores.rater, scores.setup, scores.value, strict=True)
    rows = [row for row in everything if row[0] in signs]
    w, u, z, f = [], [], [], []
    for s, r, i, y in rows:
        own = [row for row in rows if row[0] == s]
        by_rater = [row[3] for row in own if row[1] == r]
        n, n_rs, n_is = len(own), len(by_rater), sum(row[2] == i for row in own)
        w.append(signs[s] / n)
        centred = w[-1] * (y - fmean(row[3] for row in own))
        u.append(centred / sqrt(1 - n_rs / n))
        z.append(u[-1] / sqrt(1 - n_is / n))
        f.append(w[-1] * (y - fmean(by_rater)) * sqrt(n_rs / (n_rs - 1)) if n_rs > 1 else centred)

    def q(x, *fields):
        sums = Counter()
        for row, value in zip(rows, x, strict=True):
            sums[tuple(row[field] for field in fields)] += value
        return sum(total**2 for total in sums.values())

    v_r, v_f = q(u, 1), q(f, 2)
    v = max(q(z, 1) + q(z, 2) - q(z, 1, 2), v_r, v_f)
    d_r, d_i = (max(1, 1 / q(np.abs(w) / len(signs), field) - 1) for field in (1, 2))
    return (v, max(1, min(v**2 / (v_r**2 / d_r + (v - v_r) ** 2 / d_i), d_r**2))), (v_f, d_i)


@given(st.integers(0, 10_000), st.sampled_from([0, 0.2, 0.6]))
def test_incomplete_designs_follow_the_formulas(seed, missing):
    random = np.random.default_rng(seed)
    scores = simulate(random, (0, 1, 0), raters=5, setups=7, model=GRAMMAR, missing=missing)
    test = CrossedTest(scores, 3)
    estimate = scores.value[scores.system == 2].mean() - scores.value[scores.system == 0].mean()
    for fixed, (v, df) in enumerate(by_the_formulas(scores, {2: 1, 0: -1})):
        found = test.difference(2, 0, these_raters_only=bool(fixed))
        assert (found.estimate, found.df) == pytest.approx((estimate, df))
        assert (found.low, found.high) == pytest.approx(
            stats.t.interval(0.95, df, estimate, v**0.5)
        )
        assert found.p == pytest.approx(2 * stats.t.sf(abs(estimate) / v**0.5, df))


def test_a_means_interval_is_made_on_the_logit_scale_and_stays_on_the_rating_scale():
    scores = simulate(np.random.default_rng(1), (-1,), raters=3, setups=12)
    (v, df), _ = by_the_formulas(scores, {0: 1})
    m = scores.value.mean()
    h = stats.t.ppf(0.975, df) * v**0.5 * 4 / ((m - 1) * (5 - m))
    found = CrossedTest(scores, 1).mean(0, Scale())
    expected = 1 + 4 * special.expit(special.logit((m - 1) / 4) + np.array([-h, h]))
    assert [found.low, found.high] == pytest.approx(expected)
    assert 1 < found.low < m < found.high < 5


@pytest.mark.parametrize("seed", range(3))
def test_a_complete_design_has_the_variance_of_the_two_way_anova(seed):
    scores = simulate(np.random.default_rng(seed), (0.5, 0))
    a, b = scores.where(scores.system == 0), scores.where(scores.system == 1)
    frame = pd.DataFrame({"d": a.value - b.value, "rater": a.rater, "setup": a.setup})
    rater, setup, error = anova_lm(ols("d ~ C(rater) + C(setup)", frame).fit())["mean_sq"]
    found = CrossedTest(scores, 2).difference(0, 1)
    standard_error = (found.high - found.estimate) / stats.t.ppf(0.975, found.df)
    assert standard_error**2 == pytest.approx(max(rater + setup - error, rater, setup) / 200)


def test_one_rater_gives_the_paired_t_test_for_that_rater_only():
    scores = simulate(np.random.default_rng(0), (1, 0), raters=1, model=GRAMMAR)
    found = CrossedTest(scores, 2).difference(0, 1)
    expected = stats.ttest_rel(*scores.value.reshape(2, -1))
    assert found.these_raters_only
    assert (found.p, found.low, found.high) == pytest.approx(
        (expected.pvalue, *expected.confidence_interval())
    )


@pytest.mark.parametrize(
    "score", [lambda s, r, i: 1, lambda s, r, i: 1.1 + s, lambda s, r, i: 1 + s + (r + i) / 7]
)
def test_a_difference_that_never_varies_has_no_interval_and_no_p(score):
    scores = scores_of(*[(*cell, score(*cell)) for cell in np.ndindex(2, 3, 7)])
    found = CrossedTest(scores, 2).difference(1, 0)
    assert found.estimate == pytest.approx(score(1, 0, 0) - score(0, 0, 0))
    assert replace(found, estimate=None) == Inference(None, reason=NO_VARIATION)


def test_a_system_with_one_setup_or_no_ratings_has_no_inference():
    scores = scores_of((0, 0, 0, 1), (0, 1, 1, 3), (0, 1, 0, 2), (1, 0, 0, 4), (1, 1, 0, 5))
    test = CrossedTest(scores, 3)
    assert test.difference(1, 0) == Inference(2.5, reason="only one set-up")
    assert test.difference(0, 2) == test.mean(2, Scale()) == Inference(None, reason="no ratings")
    assert CrossedTest(scores_of(), 2).difference(0, 1).reason == "no ratings"


def test_systems_with_different_setups_can_be_compared():
    scores = simulate(np.random.default_rng(0), (1, 0), setups=10)
    scores = scores.where(scores.setup % 2 == scores.system)
    (_, df), _ = by_the_formulas(scores, {0: 1, 1: -1})
    assert CrossedTest(scores, 2).difference(0, 1).df == pytest.approx(df)


def test_holm_equals_statsmodels_and_counts_no_variation_as_one():
    ps = [0.04, 0.001, 0.011, 0.01, 0.6, 0.01]
    unvarying, unrated = Inference(0, reason=NO_VARIATION), Inference(None, reason="no ratings")
    corrected = holm([*(Inference(1, p=p) for p in ps), unvarying, unrated])
    expected = multipletests([*ps, 1], method="holm")[1]
    assert corrected == pytest.approx([*expected[:-1], None, None])


@pytest.mark.parametrize(("model", "missing"), [(WITH_HUMAN_PUNS, 0), (GRAMMAR, 0.2)])
def test_five_raters_of_differing_taste_give_at_most_seven_percent_false_positives(model, missing):
    random = np.random.default_rng(0)
    studies = [simulate(random, model=model, missing=missing) for _ in range(1000)]
    tests = [CrossedTest(scores, 2) for scores in studies]
    assert fmean((test.difference(0, 1).p or 1) < 0.05 for test in tests) <= 0.07
    # Taste does differ here: a test that ignores it is wrong far more often.
    assert fmean((t.difference(0, 1, these_raters_only=True).p or 1) < 0.05 for t in tests) > 0.2
