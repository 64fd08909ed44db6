"""Figures marked R come from R 4.5.3 with gam 1.22-7, on ISLR's Wage."""

import numpy as np
import pytest
from scipy import stats

import statkit as sk
from statkit.teaching.exercises import logistic_additive_models as exercises
from statkit.teaching.explorers.logistic_additive_models import (
    MODELS,
    fold_by_fold,
    runaway_estimate,
    two_scales,
)
from tests.teaching.plotted import plotted


def test_an_empty_cell_falls_by_one_in_each_step():
    estimates = plotted(runaway_estimate(steps=15, high=0), "estimates")[:, 1]
    np.testing.assert_allclose(np.diff(estimates)[5:], -1, atol=1e-3)


@pytest.mark.parametrize("high", [1, 5])
def test_a_filled_cell_settles_at_its_observed_log_odds(high):
    shown = runaway_estimate(steps=15, high=high)
    best, se = np.log(high / (268 - high)), np.sqrt(1 / high + 1 / (268 - high))
    np.testing.assert_allclose(plotted(shown, "band")[-2:, 1], [best - 2 * se, best + 2 * se])

    eta, deviance = plotted(shown, "deviance").T
    outcomes = np.arange(268)[:, None] < high
    log_likelihood = stats.bernoulli.logpmf(outcomes, 1 / (1 + np.exp(-eta))).sum(axis=0)
    np.testing.assert_allclose(deviance, -2 * log_likelihood)


def test_both_scales_show_the_fit_of_r():
    shown, in_r = two_scales(df=5), np.array([-3.3912475, -2.1226808, -2.6841083])
    for panel, expected in enumerate([in_r, 1 / (1 + np.exp(-in_r))]):
        curve = plotted(shown, "5. Advanced Degree", panel).T
        np.testing.assert_allclose(np.interp([30, 50, 70], *curve), expected, rtol=1e-3)
    gap = plotted(shown, "5. Advanced Degree", 0) - plotted(shown, "2. HS Grad", 0)
    np.testing.assert_allclose(gap[:, 1], 2.99680555, rtol=1e-5)
    assert "622.5" in shown.readout


@pytest.mark.parametrize(("df", "humps"), [(2, 1), (5, 2)])
def test_the_second_hump_needs_degrees_of_freedom(df, humps):
    rises = np.diff(plotted(two_scales(df=df), "2. HS Grad", 0)[:, 1]) > 0
    assert np.sum(rises[:-1] & ~rises[1:]) == humps


@pytest.fixture(scope="module")
def folds():
    return fold_by_fold()


def test_both_models_are_refitted_on_the_same_folds(folds):
    wage = sk.load_dataset("wage")
    x, y = wage["age"].to_numpy(), wage["wage"].to_numpy()
    fold = sk.cross_validate("wage ~ 1", wage).fold.to_numpy()

    def rmse(degree, test):
        curve = np.polynomial.Polynomial.fit(x[~test], y[~test], degree)
        return np.sqrt(np.mean((y[test] - curve(x[test])) ** 2))

    line, quartic = ([rmse(degree, fold == k) for k in range(1, 11)] for degree in (1, 4))
    folds.set(a="age", b="poly(age, 4)")
    np.testing.assert_allclose(plotted(folds, "A")[:, 1], line)
    np.testing.assert_allclose(plotted(folds, "difference")[:, 1], np.subtract(line, quartic))


@pytest.mark.parametrize(("a", "b", "wins"), [(3, 4, [10]), (1, 2, [4, 5, 6]), (4, 5, [7])])
def test_the_folds_bear_out_the_lesson(folds, a, b, wins):
    folds.set(a=MODELS[a], b=MODELS[b])
    assert np.sum(plotted(folds, "difference")[:, 1] > 0) in wins


def test_independent_answers_pass():
    assert exercises.upper_limit.check(stats.beta.ppf(0.95, 1, 268)).status == "correct"
    assert exercises.odds_ratio.check(np.exp(2.99680555 - 1.82364235)).status == "correct"  # R
