"""Identities between the fitters, and the coverage of their bands."""

import numpy as np
import pandas as pd
import pytest

import statkit as sk
from tests.examples import assert_close, sample


@pytest.mark.parametrize("seed", range(3))
def test_the_stiffest_smoothers_are_the_line(seed):
    data = sample(seed)
    line = sk.lm("y ~ x", data, weights="w").predict(se=True)
    for fit in (
        sk.smooth_spline("y ~ x", data, lam=1e12, weights="w"),
        sk.gam("y ~ s(x, 1)", data, weights="w"),
        sk.loess("y ~ x", data, span=1e9, degree=1, surface="direct", weights="w"),
    ):
        np.testing.assert_allclose(fit.fitted, line["fit"], atol=1e-7)
        assert_close(fit.predict(se=True)["se"], line["se"], 0.01)


@pytest.mark.parametrize("seed", range(3))
def test_one_smooth_term_is_the_smoothing_spline(seed):
    data = sample(seed)
    additive, spline = sk.gam("y ~ s(x, 5)", data), sk.smooth_spline("y ~ x", data, df=6)
    assert_close(additive.predict([-1, 3, 8], se=True), spline.predict([-1, 3, 8], se=True), 1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_backfitting_ends_where_each_term_smooths_its_partial_residuals(seed):
    data = sample(seed).assign(z=lambda rows: rows["z"] + rows["x"])
    fit = sk.gam("y ~ s(x, 4) + s(z, 3) + g", data)
    *_, last = fit.sweeps()
    assert_close(last.effects.sum(axis=1) + data["y"].mean(), fit.fitted, 1e-6)
    for term, x, df in ("s(x, 4)", "x", 5), ("s(z, 3)", "z", 4):
        effect = fit.partial_effect(term)["fit"]
        again = sk.smooth_spline(f"r ~ {x}", data.assign(r=effect + fit.residuals), df=df)
        np.testing.assert_allclose(again.fitted, effect, atol=1e-5)


def test_varying_coefficients_are_weighted_least_squares():
    data = sample()
    kernel = sk.loess("y ~ x", data, span=0.5).local_weights(2.5)
    local = sk.lm("y ~ z * I(x - 2.5)", data, weights=kernel)
    fit = sk.varying_coefficients("y ~ z", data, by="x", span=0.5)
    assert_close(fit.coefficient_curve("z", 2.5)["fit"], [local.coef["z"]])


def test_the_local_fit_is_weighted_least_squares():
    data = sample()
    fit = sk.loess("y ~ x", data, span=0.4, degree=1)
    local = sk.lm("y ~ x", data, weights=fit.local_weights(2.5))
    assert_close(fit.local_fit(2.5, [2, 3]), local.predict([2, 3]))


@pytest.mark.parametrize(
    ("fitter", "formula", "options"),
    [
        (sk.lm, "y ~ ns(x, 4)", {}),
        (sk.glm, "yes ~ poly(x, 2)", {}),
        (sk.glm, "count ~ poly(x, 2)", {"family": "poisson"}),
        (sk.smooth_spline, "y ~ x", {}),
        (sk.loess, "y ~ x", {}),
        (sk.gam, "y ~ s(x, 4) + s(z, 4)", {}),
        (sk.gam, "y ~ lo(x) + z", {}),
        (sk.gam, "yes ~ s(x, 3)", {"family": "binomial"}),
    ],
)
def test_95_percent_bands_cover_about_95_percent(fitter, formula, options):
    rng, n, covered = np.random.default_rng(0), 300, []
    grid = pd.DataFrame({"x": np.linspace(-0.9, 0.9, 10), "z": np.linspace(0.9, -0.9, 10)})

    def truth(x):
        return 0.5 + x - 0.6 * x**2

    for _ in range(200):
        x, z = rng.uniform(-1, 1, (2, n))
        data = {
            "x": x,
            "z": z,
            "y": truth(x) + rng.normal(0, 0.5, n),
            "yes": rng.random(n) < 1 / (1 + np.exp(-truth(x))),
            "count": rng.poisson(np.exp(truth(x))),
        }
        band = fitter(formula, data, **options).predict(grid, se=True, scale="link")
        covered.append(truth(grid["x"]).between(band["lower"], band["upper"]))
    assert 0.93 < np.mean(covered) < 0.98
