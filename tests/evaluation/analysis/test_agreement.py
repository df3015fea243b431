from dataclasses import replace

import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm

from evaluation.analysis import bootstrap
from evaluation.analysis.agreement import Alpha, Icc, intraclass_correlation, ordinal_alpha
from tests.evaluation.analysis.simulating import GRAMMAR, scores_of, simulate


def as_grid(scores):
    """Raters × set-ups × systems."""
    grid = np.full([axis.max() + 1 for axis in (scores.rater, scores.setup, scores.system)], np.nan)
    grid[scores.rater, scores.setup, scores.system] = scores.value
    return grid


def package_alpha(grid):
    return krippendorff.alpha(grid.reshape(len(grid), -1), level_of_measurement="ordinal")


@given(st.integers(0, 10_000), st.sampled_from([0, 0.5]), st.booleans())
def test_alpha_equals_the_krippendorff_package(seed, missing, sliders):
    random = np.random.default_rng(seed)
    scores = simulate(random, (0, 2), raters=4, setups=6, model=GRAMMAR, missing=missing)
    if sliders:
        scores = replace(scores, value=scores.value * 10 + random.integers(0, 9, len(scores)) / 2)
    assert ordinal_alpha(scores).value == pytest.approx(package_alpha(as_grid(scores)), abs=1e-12)


def test_alphas_interval_equals_scipys_bootstrap_over_setups():
    scores = simulate(np.random.default_rng(0), (0, 2), raters=3, setups=15)
    grid = as_grid(scores)
    expected = stats.bootstrap(
        (np.arange(15),),
        lambda setups: package_alpha(grid[:, setups]),
        n_resamples=bootstrap.RESAMPLES,
        method="percentile",
        rng=np.random.default_rng(bootstrap.SEED),
    )
    found = ordinal_alpha(scores)
    assert (found.low, found.high) == pytest.approx(expected.confidence_interval)


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([], "no item has two ratings"),
        ([(0, 0, 0, 1), (0, 0, 1, 5), (1, 1, 0, 3)], "no item has two ratings"),
        ([(0, 0, 0, 2), (0, 1, 0, 2), (0, 0, 1, 5)], "every score is the same"),
    ],
)
def test_alpha_gives_a_reason_where_it_has_no_value(rows, reason):
    assert ordinal_alpha(scores_of(*rows)) == Alpha(None, reason=reason)
    assert intraclass_correlation(scores_of(*rows)) == Icc()


def mean_squares(scores, formula):
    frame = pd.DataFrame({"y": scores.value, "item": scores.items, "rater": scores.rater})
    return anova_lm(ols(formula, frame).fit())["mean_sq"]


def test_a_complete_design_has_the_two_way_icc():
    scores = simulate(np.random.default_rng(0), (0, 2), setups=10)
    item, rater, error = mean_squares(scores, "y ~ C(item) + C(rater)")
    single = (item - error) / (item + 4 * error + 5 * (rater - error) / 20)
    average = (item - error) / (item + (rater - error) / 20)
    assert intraclass_correlation(scores) == Icc(
        pytest.approx(single), pytest.approx(average), "ICC(2)"
    )


def test_items_with_different_raters_have_the_one_way_icc():
    scores = simulate(np.random.default_rng(0), (0, 2), raters=3, setups=10)
    scores = replace(scores, rater=scores.rater + 3 * scores.system)
    item, error = mean_squares(scores, "y ~ C(item)")
    assert intraclass_correlation(scores) == Icc(
        pytest.approx((item - error) / (item + 2 * error)),
        pytest.approx((item - error) / item),
        "ICC(1)",
    )
