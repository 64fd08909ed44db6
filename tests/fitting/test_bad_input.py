"""Inputs on which other libraries go wrong, with the right answers from R or by hand."""

import unicodedata

import numpy as np
import pandas as pd
import pytest

import statkit as sk
from tests.examples import TWELVE, assert_close, assert_prints_as, sample

pytestmark = pytest.mark.filterwarnings("error")
X = TWELVE["x"]


@pytest.fixture(params=["lm", "glm", "gam"])
def least_squares(request):
    options = {} if request.param == "lm" else {"family": "gaussian"}
    return lambda formula, data=TWELVE: getattr(sk, request.param)(formula, data, **options)


def test_caret_is_a_power(least_squares):
    assert_prints_as(least_squares("y ~ x + I(x^2)").coef, "1.772727 0.676823 -0.0154845")


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("y ~ x + x^2", r"write I\(x\^2\)"),
        ("y ~ x*x", r"write I\(x \* x\)"),
        ("y ~ x/z", r"write I\(x/z\)"),
        ("y ~ 2*x", r"write I\(2 \* x\)"),
        ("y ~ x - z", r"I\(a - b\)"),
        ("y ~ x + y", "is the response"),
        ("y = x", "cannot be read"),
        ("y + x", "needs a ~"),
        ("y ~ car weight", "backticks"),
        ("y ~ log(x - 1)", "no finite value"),
        ("y ~ I(sqrt(x - 2) > 1)", "no finite value"),
        ("y ~ cut(x, c(3, 6, 12))", "outside the breaks"),
        ("y ~ pol(x, 2)", "Did you mean 'poly'"),
        ("y ~ bs(x, knot=4)", "Did you mean 'knots'"),
        ("y ~ poly(x, 12)", "degree below 12"),
        ("y ~ poly(x, 2.5)", "whole number"),
        ("y ~ log(g)", "needs numbers"),
        ('y ~ relevel(g, ref="B")', "Did you mean 'b'"),
        ("y ~ factor(x)", "identifies the rows"),
        ("y ~ factor(0 * x)", "in every row"),
        ("y ~ poly(x, 6) * g", "14 coefficients, but there are only 12 rows"),
        ("g ~ x", "holds categories"),
    ],
)
def test_refusals_name_the_cause(least_squares, formula, cause):
    with pytest.raises(sk.StatkitError, match=cause):
        least_squares(formula)


@pytest.mark.parametrize(
    ("x", "degree", "rss"),
    [(X * 10_000, 4, "14.539336"), (X + 2000, 3, "20.311688")],
)
def test_raw_powers_of_large_integers(least_squares, x, degree, rss):
    fit = least_squares(f"y ~ poly(x, {degree}, raw=TRUE)", TWELVE.assign(x=x))
    assert_prints_as(fit.deviance, rss)


def test_a_raw_quartic_in_years_keeps_six_digits(least_squares):
    fit = least_squares("y ~ poly(x, 4, raw=TRUE)", TWELVE.assign(x=X + 2000))
    assert fit.deviance == pytest.approx(14.539336, abs=5e-6)


def test_large_offsets(least_squares):
    fit = least_squares("y ~ x", TWELVE.assign(x=X + 1.7e9, y=TWELVE["y"] + 1e9))
    assert_prints_as(fit.coef["x"], "0.475524")
    assert_close(fit.deviance, least_squares("y ~ x").deviance, 1e-7)


@pytest.mark.parametrize("fitter", [sk.glm, sk.gam])
@pytest.mark.parametrize(("left", "modelled"), [("I(b > 0)", "TRUE"), ("answer", "yes")])
def test_binomial_says_which_class_it_models(fitter, left, modelled):
    data = TWELVE.assign(answer=np.where(TWELVE["b"], "yes", "no"))
    fit = fitter(f"{left} ~ x", data, "binomial")
    assert_prints_as(fit.coef, "-2.144398 0.329907")
    assert f"is '{modelled}'" in repr(fit.summary())
    with pytest.raises(sk.StatkitError, match="exactly two classes"):
        fitter("factor(x %% 3) ~ z", data, "binomial")
    with pytest.raises(sk.StatkitError, match="between 0 and 1"):
        fitter("I(b + 1) ~ x", data, "binomial")


@pytest.mark.parametrize("term", ["I(x - mean(x))", "scale(x)", "I(x / max(x))", "cut(x, 4)"])
def test_terms_are_not_relearnt_from_new_rows(least_squares, term):
    expected = "3.666667 " * 3 if "cut" in term else "2.717949 3.193473 3.668998"
    assert_prints_as(least_squares(f"y ~ {term}").predict(TWELVE[:3]), expected)


def test_unseen_level(least_squares):
    with pytest.raises(sk.StatkitError, match="'g' has the level 'c'"):
        least_squares("y ~ g").predict({"g": ["a", "c"]})
    with pytest.raises(sk.StatkitError, match=r"fold \d.*'g' has the level 'rare'"):
        sk.cross_validate("y ~ g", TWELVE.assign(g=[*"aaababbbbab", "rare"]), k=3)


@pytest.mark.parametrize(("term", "rss"), [("bs(x, df=4)", "15.042687"), ("I(x > 6)", "16.033333")])
def test_missing_value(least_squares, term, rss):
    fit = least_squares(f"y ~ {term}", TWELVE.assign(x=X.where(X != 4)))
    assert (fit.n, fit.n_dropped) == (11, 1)
    assert_prints_as(fit.deviance, rss)


def test_dummy_trap(least_squares):
    data = TWELVE.assign(a=1 * (TWELVE["g"] == "a"), b=1 * (TWELVE["g"] == "b"))
    with pytest.warns(sk.StatkitWarning, match="Aliased.*'b'"):
        fit = least_squares("y ~ a + b", data)
    assert_close(fit.coef, [6.5, -7 / 3, None])
    assert_close(fit.predict(data), fit.fitted)
    with pytest.warns(sk.StatkitWarning, match="never did"):
        fit.predict({"a": 1, "b": 1})


@pytest.mark.parametrize("seed", range(5))
def test_a_copy_in_other_units_is_aliased(seed):
    data = sample(seed).assign(stamp=lambda d: 1.7e9 + d["x"], sum=lambda d: d["x"] / 3 - d["z"])
    with pytest.warns(sk.StatkitWarning, match="Aliased, and so not estimated: 'x', 'sum'"):
        fit = sk.lm("y ~ stamp + x + z + sum + g", data)
    assert_close(fit.deviance, sk.lm("y ~ x + z + g", data).deviance, 1e-6)


@pytest.mark.parametrize("fitter", [sk.glm, sk.gam])
@pytest.mark.parametrize(
    ("formula", "family", "cause"),
    [
        ("I(x > 6) ~ x", "binomial", "'x' predicts"),
        ("I(x > 6) ~ z + x", "binomial", ": 'x' predicts"),
        ("I(x > 6 | x == 5) ~ I(pmax(x, 6) - 6)", "binomial", r"pmax.* predicts"),
        ('I(b * (g == "b")) ~ g', "binomial", "'g = a' predicts"),
        ('I(y * (g == "b")) ~ x + g', "poisson", "'g = a' predicts"),
    ],
)
def test_separation_is_named(fitter, formula, family, cause):
    with pytest.warns(sk.StatkitWarning, match=f"Separation.*{cause}"):
        fit = fitter(formula, TWELVE, family)
    assert "Separation" in repr(fit)


def test_a_steep_but_finite_fit_is_not_separation():
    x = np.linspace(-50, 50, 101)
    assert sk.glm("y ~ x", {"x": x, "y": (x > 0) ^ np.isin(x, (-1, 2))}).fitted.min() < 1e-10


def test_non_convergence_is_named(monkeypatch):
    monkeypatch.setattr("statkit.methods.logistic_regression.MAX_ITERATIONS", 2)
    with pytest.warns(sk.StatkitWarning, match="'b ~ x' did not converge"):
        sk.glm("b ~ x", TWELVE)


def test_beyond_the_data(least_squares):
    with pytest.warns(sk.StatkitWarning, match="outside the range"):
        spline = least_squares("y ~ bs(x, knots=c(4, 8))").predict([0, 6, 13])
    assert_prints_as(spline, "-8.320376 4.146784 5.804862")
    with pytest.warns(sk.StatkitWarning, match="outside the range"):
        assert_prints_as(sk.loess("y ~ x", TWELVE, 0.75).predict([6, 13]), "3.476381 4.263515")


@pytest.mark.parametrize("name", ["car weight", "car.weight", "class", "längd", "나이", "<b>$x_1$"])
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_any_column_name(least_squares, name, form):
    data = TWELVE.rename(columns={"x": unicodedata.normalize(form, name)})
    fit = least_squares(f"y ~ `{name}`" if set(name) & set(" <") else f"y ~ {name}", data)
    assert_prints_as(fit.coef, "2.242424 0.475524")
    assert name in repr(fit)
    assert name.replace("<", "&lt;").replace(">", "&gt;") in fit._repr_html_()
    assert "<b>$" not in fit._repr_html_()


def test_smoothers_refuse_what_they_cannot_do():
    tied = pd.DataFrame({"x": [1, 2, 3] * 4, "y": TWELVE["y"]})
    for call, cause in [
        (lambda: sk.lm("y ~ s(x, 4)", TWELVE), "Use gam"),
        (lambda: sk.glm("b ~ lo(x)", TWELVE), "Use gam"),
        (lambda: sk.gam("y ~ s(x):g", TWELVE), "interaction"),
        (lambda: sk.gam("y ~ s(x, 20)", TWELVE), r"'s\(x, 20\)'.* 12"),
        (lambda: sk.gam("y ~ s(g)", TWELVE), "needs numbers"),
        (lambda: sk.smooth_spline("y ~ x", TWELVE, df=13), "to 12"),
        (lambda: sk.smooth_spline("y ~ x + z", TWELVE), "one predictor"),
        (lambda: sk.loess("y ~ x + g", TWELVE), "use gam"),
        (lambda: sk.loess("y ~ x", tied, span=0.3), "span"),
    ]:
        with pytest.raises(sk.StatkitError, match=cause):
            call()


def test_levels_that_are_nearly_the_same():
    with pytest.warns(sk.StatkitWarning, match="'a', 'A '"):
        sk.lm("y ~ g", TWELVE.assign(g=["A ", *TWELVE["g"][1:]]))


def test_refusals_follow_the_language():
    sk.set_language("sv")
    with pytest.raises(sk.StatkitError, match="Menade du 'x'"):
        sk.lm("y ~ X", TWELVE)
