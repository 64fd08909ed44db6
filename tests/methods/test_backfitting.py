"""Backfitting, and the band around its result, against dense matrices."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import statkit as sk
from tests.examples import sample

SKEWED = np.exp(1.3 * stats.norm.ppf((np.arange(200) + 0.5) / 200)).round(4)
pytestmark = pytest.mark.filterwarnings("ignore:Some values lie outside")


def dense(formula, data, new=None, **options):
    """The matrix that turns y into predictions."""
    fits = (
        sk.gam(formula, data.assign(y=unit), "gaussian", **options) for unit in np.eye(len(data))
    )
    return np.column_stack([fit.predict(new) for fit in fits])


def test_the_sweeps_end_where_each_term_smooths_what_the_other_leaves():
    data = sample(n=40)
    centred = [dense(f"y ~ s({x}, 3)", data) - 1 / 40 for x in "xz"]
    equations = np.block([[np.eye(40), centred[0]], [centred[1], np.eye(40)]])
    f = np.linalg.solve(equations, np.vstack(centred) @ data["y"]).reshape(2, 40)
    fit = sk.gam("y ~ s(x, 3) + s(z, 3)", data)
    assert_allclose(fit.fitted, data["y"].mean() + f.sum(axis=0), atol=1e-5)


def test_the_band_of_lo_covers_where_x_is_sparse():
    data = pd.DataFrame({"x": SKEWED, "y": np.sin(np.arange(1, 201))})
    fit, S = sk.gam("y ~ lo(x, span=0.5)", data), dense("y ~ lo(x, span=0.5)", data)
    se = fit.predict(se=True)["se"].to_numpy() / fit.sigma
    noise = np.random.default_rng(0).normal(size=(200, 20_000))
    sigma = np.sqrt(((noise - S @ noise) ** 2).sum(axis=0) / fit.df_residual)
    margin = stats.t.ppf(0.975, fit.df_residual) * np.outer(se, sigma)
    assert (np.abs(S @ noise) < margin).mean(axis=1).min() > 0.94


GIVEN = [
    "lo(x, span=0.3)",
    "lo(x, span=0.5, degree=2)",
    "lo(x, z, span=0.5)",
    "s(x, 4)",
    "s(x, 4) + lo(z, span=0.6) + I(log(x) + z / 9) + g",
]


@pytest.mark.parametrize("term", GIVEN)
def test_the_leverages_are_the_hat_matrixs_diagonal(term):
    data = sample(n=40)
    fit, S = sk.gam(f"y ~ {term}", data, weights="w"), dense(f"y ~ {term}", data, weights="w")
    assert_allclose(fit.leverages, S.diagonal(), atol=1e-4)
    left = (np.eye(40) - S) * np.sqrt(np.outer(data["w"], 1 / data["w"]))
    assert fit.n - fit.noise_fitted == pytest.approx(np.sum(left**2), abs=1e-3)


@pytest.mark.parametrize("term", GIVEN)
def test_a_band_is_never_much_narrower_than_the_exact_one(term):
    data = sample(n=50).assign(x=SKEWED[3::4])
    new = pd.concat([data, data.assign(x=1.1 * data["x"])])  # the last is outside the data
    fit, L = sk.gam(f"y ~ {term}", data, weights="w"), dense(f"y ~ {term}", data, new, weights="w")
    ratio = fit.predict(new, se=True)["se"] / fit.sigma / np.sqrt(L**2 @ (1 / data["w"]))
    assert ratio.min() > 0.98
    assert ratio.median() < 1.25


@pytest.mark.parametrize("right", ["s(x) - 1", "0 + lo(x)", "s(x) + g:z - 1"])
def test_a_smoother_without_a_level_is_refused(right):
    with pytest.raises(sk.StatkitError, match="needs an intercept"):
        sk.gam(f"y ~ {right}", sample())


def test_a_factor_can_set_the_level():
    x = np.arange(1, 31)
    data = {"x": x, "y": 5 + np.sin(x / 4) + (7 * x % 11 - 5) / 10, "g": x % 3}
    assert sk.gam("y ~ factor(g) + s(x, 4) - 1", data).deviance == pytest.approx(3.262642, rel=1e-4)
