"""The kernels that only large inputs reach, each against the plain calculation."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import BSpline

import statkit as sk
from statkit.fitting import smooth_terms
from statkit.methods.local_regression import LoessSmoother
from statkit.numerics.de_boor import b_splines
from statkit.numerics.ordering import count_up_to, in_order
from statkit.numerics.row_blocks import SparseRowBlocks


def sample(n):
    rng = np.random.default_rng(n)
    data = pd.DataFrame({"x": rng.gamma(3, size=n), "year": rng.uniform(2000, 2010, n)})
    y = np.sin(data["x"]) + rng.normal(size=n)
    return data.assign(y=y, w=rng.uniform(0.5, 2, n), g=rng.integers(120, size=n))


@pytest.mark.filterwarnings("ignore::statkit.StatkitWarning")
@pytest.mark.parametrize(
    ("formula", "family"),
    [
        ("y ~ year + factor(g) + ns(x, 3)", "gaussian"),
        ("y ~ factor(g) + year - 1", "gaussian"),
        ("y ~ factor(g) + g + I(x > 2)", "gaussian"),  # g is aliased
        ("I(y > 0) ~ factor(g) + s(x, 4)", "binomial"),
    ],
)
def test_a_factor_with_many_levels_fits_as_its_dense_dummies_do(formula, family, monkeypatch):
    data = sample(4500)
    sparse = sk.gam(formula, data, family, weights="w")
    assert isinstance(sparse.design.X, SparseRowBlocks)
    monkeypatch.setattr("statkit.formulas.design._MANY_LEVELS", 1000)
    dense = sk.gam(formula, data, family, weights="w")
    for result in (
        lambda fit: fit.coef_table,
        lambda fit: fit.predict(data[:9], se=True),
        lambda fit: fit.partial_effect("factor(g)"),
        lambda fit: fit.leverages,
        lambda fit: sk.cross_validate(fit, k=3).rmse,
    ):
        assert_allclose(result(sparse), result(dense), rtol=1e-6, atol=1e-8)


def test_varying_coefficients_do_not_mind_a_far_origin():
    data = sample(300)
    near, far = (
        sk.varying_coefficients("y ~ year", data.assign(year=data["year"] + shift), "x")
        for shift in (-2005, 1e7)
    )
    assert_allclose(far.predict(se=True), near.predict(se=True), atol=1e-7)


def test_a_long_logistic_regression_meets_its_likelihood_equations():
    data = sample(40_000)
    fit = sk.glm("I(y > 0) ~ poly(x, 3)", data)
    X, y, mu = fit.design_matrix.to_numpy(), data["y"] > 0, fit.fitted.to_numpy()
    assert_allclose(X[:, 1:].T @ X[:, 1:], np.eye(3), atol=1e-12)
    assert_allclose(X.T @ (y - mu) / len(y), 0, atol=1e-8)
    assert fit.deviance == pytest.approx(-2 * np.log(np.where(y, mu, 1 - mu)).sum())
    assert_allclose(np.linalg.inv(fit.covariance), X.T * mu * (1 - mu) @ X, atol=1e-3, rtol=1e-3)


def test_a_spline_with_many_knots_has_the_df_asked_for():
    fit = sk.smooth_spline("y ~ x", sample(25_000), df=7, all_knots=True, weights="w")
    assert fit.leverages.sum() == pytest.approx(7, abs=1e-6)


@pytest.mark.parametrize("columns", [["x"], ["x", "year"]])
def test_a_long_loess_gives_the_same_curve_at_each_use(columns):
    data = sample(35_000)
    smoother = LoessSmoother(data[columns].to_numpy(), data["w"].to_numpy())
    first, *later = (smoother.smooth(data["y"].to_numpy()).fitted for _use in range(3))
    assert_allclose(later, [first, first], atol=1e-9)


@pytest.mark.parametrize(
    "x",
    [
        sample(9000)["x"].to_numpy(),
        sample(9000)["year"].round().to_numpy(),
        np.append(sample(9000)["x"], [1e18, -1e300]),  # too wide for the quick way to tell the rest
        np.ones(9000),
    ],
)
def test_the_quick_orderings_are_numpys(x):
    order, ordered = in_order(x)
    assert np.array_equal(np.sort(order), np.arange(len(x)))
    assert np.array_equal(ordered, x[order])
    assert np.array_equal(ordered, np.sort(x))
    for knots in ordered[::40], ordered[::20]:
        assert np.array_equal(count_up_to(knots, x), knots.searchsorted(x, "right"))


@pytest.mark.parametrize("degree", [0, 1, 2, 3, 7])
def test_b_splines_are_scipys(degree):
    x = np.append(sample(5000)["x"], [-1, 0, 2, 5, 30, 40])
    knots = np.array([*[0.0] * (degree + 1), 1, 2, 2, 5, *[30] * (degree + 1)])
    scipys = BSpline(knots, np.eye(degree + 5), degree)
    for derivative in range(min(degree, 2) + 1):
        assert_allclose(b_splines(knots, degree, x, derivative).T, scipys(x, derivative), atol=1e-9)


@pytest.mark.filterwarnings("ignore::statkit.StatkitWarning")
@pytest.mark.parametrize(
    ("formula", "family", "is_used"),
    [
        ("I(y > 2) ~ s(x, 4) + year", "binomial", True),
        ("I(y > 2) ~ s(x, k=8) + year", "binomial", True),
        ("round(exp(y / 2)) ~ s(x, 4) + offset(log(w))", "poisson", True),
        ("I(y > 1 & g > 20) ~ s(x, 4) + I(g > 20)", "binomial", True),  # separated
        ("I(y > 1 & g > 20 | y > 4.25) ~ s(x, 4) + I(g > 20)", "binomial", False),  # in the sample
        ("I(y > 1) ~ s(x, 4) + factor(x > 14)", "binomial", False),  # a level that the sample lacks
    ],
)
def test_a_head_start_from_a_sample_changes_no_fit(formula, family, is_used, monkeypatch):
    data = sample(40_000)
    plain = sk.gam(formula, data, family)
    monkeypatch.setattr(smooth_terms, "MANY_ROWS", 20_000)
    monkeypatch.setattr(smooth_terms, "LEAST_SAMPLE", 0)
    started = sk.gam(formula, data, family)
    assert np.array_equal(started.fitted, plain.fitted) != is_used
    assert_allclose(started.fitted, plain.fitted, atol=1e-4)
    assert started.cautions == plain.cautions
