"""Tables, intervals and partial effects against R's, and a sample of the differential run."""

import gzip
import json

import numpy as np
import pytest

import statkit as sk
from tests.examples import CARS, WAGE, R, assert_close
from tests.reference.differential import STORED, differences, is_within_target

SAMPLE = json.loads(gzip.decompress(STORED.read_bytes()))


@pytest.mark.parametrize("case", SAMPLE, ids=lambda case: case["problem"]["name"])
def test_random_problem(case):
    found = differences(**case)
    assert is_within_target(case["problem"], found), found


def test_weighted_lm():
    fit, r = sk.lm("mpg ~ wt * box + ns(hp, 2)", CARS, weights="carb"), R["line"]
    assert_close(fit.coef_table, r["table"])
    assert_close(fit.confint(0.9), r["confint"])
    assert_close(sk.anova(fit), r["anova"])
    for member in "covariance", "leverages", "aic", "r_squared", "adj_r_squared":
        assert_close(getattr(fit, member), r[member])
    for interval in "confidence", "prediction":
        table = fit.predict(CARS.iloc[[0, 14, 30]], interval=interval)
        assert_close(table[["fit", "lower", "upper"]], r[interval])


def test_r_squared_without_an_intercept():
    fit = sk.lm("mpg ~ wt - 1", CARS)
    assert_close([fit.r_squared, fit.adj_r_squared], list(R["through_origin"].values()))


def test_poisson():
    fit, r = sk.glm("carb ~ hp + gears", CARS, "poisson"), R["counts"]
    assert_close(fit.coef_table, r["table"])
    assert_close(fit.deviance_residuals, r["residuals"])
    assert_close(fit.null_deviance, r["null_deviance"])
    assert_close(sk.anova(fit)[["df", "change", "df_residual", "deviance", "p_value"]], r["anova"])


@pytest.mark.parametrize(
    ("left", "weights"), [("cbind(gear, carb)", None), ("I(gear / (gear + carb))", "gear + carb")]
)
def test_binomial_counts(left, weights):
    fit, r = sk.glm(f"{left} ~ wt + box", CARS, weights=weights), R["shares"]
    assert_close(fit.coef_table, r["table"])
    assert_close([fit.aic, fit.deviance], [r["aic"], r["deviance"]])


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("splines", "wage ~ s(year, 4) + s(age, 5) + education"),
        ("local", "wage ~ s(year, df = 4) + lo(age, span = 0.7) + education"),
        ("logistic", "I(wage > 250) ~ year + s(age, df = 5) + education"),
    ],
)
def test_gam(name, formula):
    r, options = R[name], {"family": "binomial", "subset": 'education != "1. < HS Grad"'}
    fit = sk.gam(formula, WAGE, **(options if name == "logistic" else {}))
    assert fit.coef.to_dict() == pytest.approx(r["coef"], rel=1e-4)
    assert_close(fit.aic, r["aic"], 1e-6)
    assert_close(fit.parametric_table.iloc[:, :4], np.array(r["parametric"])[:, :4], 1e-3)
    # On 4 df, R's chi-square test of a bend rejects too often, so its p-value is no reference.
    columns = slice(2 if name == "logistic" else 3)
    bends = fit.nonparametric_table.round({"df": 1}).iloc[:, columns]
    assert_close(bends, np.array(r["nonparametric"])[:, columns], 1e-3)
    effects = [fit.partial_effect(term, fit.data[:20]) for term in fit.terms]
    ours = np.transpose([effect["fit"] for effect in effects])
    np.testing.assert_allclose(ours, r["effects"], atol=1e-3 * np.abs(r["effects"]).max())
    # R treats the terms as independent, which here they nearly are. Its lo allows less for bias.
    errors = np.transpose([effect["se"] for effect in effects])
    assert_close(errors, r["effect_se"], 0.3 if name == "local" else 0.05)


SIX = {"x": range(1, 7), "s": [1, 2, 4, 5, 7, 9], "f": [9, 8, 6, 5, 3, 1], "w": [1, 2, 3, 1, 2, 3]}


def test_a_weight_on_counted_trials_repeats_the_row():
    assert sk.glm("cbind(s, f) ~ x", SIX, weights="w").aic == pytest.approx(33.571226, abs=1e-6)
