"""Smoothness that the data choose. mgcv's numbers are among the stored problems of R."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import CubicSpline

import statkit as sk
from statkit.methods.automatic_smoothing import Margin, Reml
from tests.examples import CARS, sample


def sine(periods, n, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(size=n)
    truth = np.sin(2 * np.pi * periods * x)
    return pd.DataFrame({"x": x, "truth": truth, "y": truth + rng.normal(0, 0.5, n)})


@pytest.mark.parametrize("period", [None, 1.0])
def test_the_functions_are_scipys_splines_and_d_is_their_roughness(period):
    x = np.append(np.random.default_rng(0).beta(1, 3, 60), [0, 1])
    margin, grid = Margin(x, 7, period), np.linspace(0, 1, 20_001)
    knots = np.quantile(x, np.linspace(0, 1, 7))
    scipys = CubicSpline(knots, margin(knots).T, bc_type="periodic" if period else "natural")
    assert_allclose(margin(grid).T, scipys(grid), atol=1e-10)
    bends = scipys(grid, 2)
    products = np.trapezoid(bends[:, None] * bends[:, :, None], grid, axis=0)
    assert_allclose(products, np.diag(margin.d), atol=1e-4 * margin.d.max())
    beyond = scipys(0.25) if period else scipys(1) + scipys(1, 1) / 4
    assert_allclose(margin(np.array([1.25]))[:, 0], beyond, atol=1e-10)


@pytest.mark.parametrize("n", [40, np.inf])
def test_remls_derivatives_are_those_of_its_value(n):
    rng = np.random.default_rng(1)
    X, y, D = rng.normal(size=(40, 6)), rng.normal(size=40), rng.uniform(size=(6, 2))
    D[:2] = 0
    reml = Reml(X.T @ X, X.T @ y, y @ y, D, n, drift=np.zeros(6))
    (_value, gradient, curvature), steps = reml(np.ones(2)), 1e-5 * np.eye(2)
    for derivative, order in (gradient, 0), (curvature, 1):
        slopes = [(reml(1 + h)[order] - reml(1 - h)[order]) / 2e-5 for h in steps]
        assert_allclose(derivative, slopes, atol=1e-6)


@pytest.mark.parametrize(
    ("fitter", "formula"),
    [(sk.gam, "y ~ s(x)"), (sk.smooth_spline, "y ~ x"), (sk.loess, "y ~ x")],
)
def test_fifteen_periods_are_followed(fitter, formula):
    data = sine(15, 2000)
    fit = fitter(formula, data)
    band = fit.predict(interval="confidence")
    assert ((band["lower"] < data["truth"]) & (data["truth"] < band["upper"])).mean() > 0.88
    assert "chosen" in repr(fit)
    assert not fit.cautions


@pytest.mark.parametrize(
    ("fitter", "formula", "options"),
    [
        (sk.gam, "y ~ s(x, 4)", {}),
        (sk.gam, "y ~ s(x, k=4)", {}),
        (sk.gam, "y ~ lo(x, span=0.5)", {}),
        (sk.gam, "I(y > 0) ~ s(x, 2)", {}),
        (sk.smooth_spline, "y ~ x", {"df": 4}),
        (sk.loess, "y ~ x", {"span": 0.75}),
        (sk.varying_coefficients, "I(y * truth) ~ truth", {"by": "x", "span": 0.75}),
    ],
)
def test_too_stiff_a_choice_is_named(fitter, formula, options):
    fit = fitter(formula, sine(2, 300), **options)
    assert "too stiff" in repr(fit)
    with pytest.warns(sk.StatkitWarning, match="too stiff"):
        fit.predict(se=True)


@pytest.mark.parametrize("seed", range(3))
def test_a_sound_fit_to_many_rows_is_not_called_stiff(seed):
    assert not sk.smooth_spline("y ~ x", sine(1, 100_000, seed), df=30).cautions


def test_a_line_does_not_hide_a_better_curve():
    """Quick waves leave REML a minimum at the line, and a lower one where it follows them."""
    data = sine(5, 300, seed=9).eval("y = y - 0.65 * truth")
    fit = sk.gam("y ~ s(x, k=12)", data)
    assert np.corrcoef(fit.fitted, data["truth"])[0, 1] > 0.7


def test_a_spline_through_few_rows_stays_calm():
    fit = sk.smooth_spline("mpg ~ wt", CARS)
    assert (round(fit.df, 1), round(fit.predict([4.5]).iloc[0], 1)) == (3.4, 13.7)  # mgcv's
    with pytest.warns(sk.StatkitWarning, match="chases single points"):
        sk.smooth_spline("mpg ~ wt", CARS, cv="gcv")


@pytest.mark.parametrize("seed", range(3))
def test_both_ways_to_reml_agree(seed):
    data = sine(1, 40, seed).assign(w=1 + np.arange(40) % 3)
    alone, term = (
        sk.smooth_spline("y ~ x", data, weights="w"),
        sk.gam("y ~ s(x, k=40)", data, weights="w"),
    )
    assert_allclose([alone.fitted, alone.leverages], [term.fitted, term.leverages], atol=2e-3)


def test_reml_allows_for_a_term_whose_df_is_given():
    """With that term's df at REML's own choice, the joint choice must come out again."""
    data = sample(n=45).assign(
        z=lambda d: d["x"] / 2 + d["z"] / 2, y=lambda d: d["y"] + d["z"] ** 2
    )
    joint = sk.gam("y ~ s(x, k=45) + s(z, k=45)", data)
    own = joint.design.terms[1].columns
    linear, X = joint.regression.linear, joint.design_matrix.to_numpy()[:, own]
    X = X - X.mean(axis=0)
    df = np.trace(np.linalg.solve(X.T @ X + np.diag(linear.penalty[own]), X.T @ X))
    mixed = sk.gam(f"y ~ s(x, k=45) + s(z, {df})", data)
    assert_allclose([mixed.fitted, mixed.leverages], [joint.fitted, joint.leverages], atol=2e-3)


@pytest.mark.filterwarnings("ignore::statkit.StatkitWarning")
@pytest.mark.parametrize("slope", [0, 2])
def test_an_exact_line_stays_a_line(slope):
    data = sine(1, 200).eval(f"y = 3 + {slope} * x")
    for fit in sk.gam("y ~ s(x)", data), sk.smooth_spline("y ~ x", data):
        assert fit.df == pytest.approx(2, abs=0.5)


def test_a_period_joins_its_ends():
    fit = sk.gam("y ~ s(x, period=1)", sine(1, 200))
    assert_allclose(fit.predict([-0.7, 0, 5.01]), fit.predict([0.3, 1, 0.01]))


def test_each_level_gets_a_curve_and_a_height_of_its_own():
    data = sine(2, 400).assign(g=["flat", "wavy"] * 200)
    data["y"] -= (data["truth"] - 5) * (data["g"] == "flat")
    fit = sk.gam("y ~ s(x, by=g)", data)
    assert list(fit.term_table.index) == ["g", "s(x, by = g)"]
    new = {"x": [0.125, 0.375] * 2, "g": ["wavy", "wavy", "flat", "flat"]}
    assert_allclose(fit.predict(new), [1, -1, 5, 5], atol=0.35)
    assert_allclose(fit.predict({"x": 0.125, "g": "wavy"}), fit.predict(new)[:1])


def test_a_curve_that_leaves_its_own_level_is_warned_of():
    data = sine(1, 200).assign(g=lambda d: np.where(d["x"] > 0.5, "late", "early"))
    with pytest.warns(sk.StatkitWarning, match="outside the range"):
        sk.gam("y ~ s(x, by=g)", data).predict({"x": 0.9, "g": "early"})


def test_a_surface_does_not_mind_the_units():
    data = sample(n=200).assign(y=lambda d: d["y"] * d["z"])
    fits = [sk.gam("y ~ te(x, z)", data.assign(z=data["z"] * unit + 9)) for unit in (1, 1e6)]
    assert_allclose(fits[0].fitted, fits[1].fitted, atol=1e-5)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("right", ["x + s(x)", "s(x) + s(z) + te(x, z)", "s(x) + s(x, by=g)"])
def test_terms_may_share_a_line(right):
    assert np.isfinite(sk.gam(f"y ~ {right}", sample()).term_table.to_numpy()).all()


@pytest.mark.parametrize(
    ("right", "remedy"),
    [
        ("s(x, 4, k=10)", "Leave out df"),
        ("s(x, z)", r"te\(a, b\)"),
        ("s(x, by=z)", r"factor\(g\)"),
        ("s(x, k=2)", "k must"),
        ("s(w, k=5)", "there are 3"),
        ("s(yes)", "straight line"),
        ("s(x, period=0)", "period must"),
        ('s(x, bs="tp")', "give period"),
        ("te(x)", "two numeric"),
        ("I(s(x))", "term of its own"),
        ("I(2 * lo(x))", "term of its own"),
        ("s(x) * g", "by=group"),
    ],
)
def test_refusals(right, remedy):
    with pytest.raises(sk.StatkitError, match=remedy):
        sk.gam(f"y ~ {right}", sample())
