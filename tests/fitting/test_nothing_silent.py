"""Calls that could give a wrong result without a word, and advice that must work."""

import re
import unicodedata
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info

import statkit as sk
from tests.examples import CARS, DIAGNOSTICS, MTCARS, SIX, WAGE, assert_close, sample

GAPPED = SIX.assign(k=[1, None, 2, None, 3, None], g=["a", None, "b", "a", None, "b"])


@pytest.mark.parametrize(
    "derive",
    [
        lambda t: t.round(2),
        lambda t: t < 0.05,
        lambda t: t.astype(str),
        lambda t: t * 1000,
        lambda t: np.log10(t.abs()),
        lambda t: t.round(9),
        lambda t: t.rank(),
        lambda t: t.T,
        lambda t: t.describe(),
        lambda t: t.assign(p_value=-t["p_value"]),
        lambda t: t.__imul__(0),
        lambda t: t.rename(columns={"estimate": "p_value"}),
        lambda t: pd.concat({"a": t, "b": t}, axis=1),
    ],
)
def test_a_derived_table_shows_what_it_holds(derive):
    table = derive(sk.lm("mpg ~ wt + hp", CARS).coef_table)
    plain = pd.DataFrame(table).to_string(header=False, index=False).splitlines()
    for shown, held in zip(repr(table).splitlines()[-len(table) :], plain, strict=True):
        assert shown.split()[1:] == held.split()
    assert "2e-16" not in table._repr_html_()


def test_a_caption_does_not_outlive_its_numbers():
    data = sample().assign(passed=lambda d: np.where(d["yes"], "ja", "nej"))
    fit = sk.glm("passed ~ x + z", data)
    for table in fit.coef_table, fit.confint(), fit.partial_effect("x"):
        assert "log-odds of passed = nej" in repr(table)
        assert "log-odds" not in repr(np.exp(table))
    for shown in fit.predict(se=True), sk.anova(fit), sk.holdout(fit, data), sk.compare(fit, data):
        assert "Pr(passed = nej)" in repr(shown)
    assert {ax.get_ylabel() for ax in fit.plot().axes} == {"Effect on log-odds of passed = nej"}


def test_max_looks_at_all_its_arguments():
    assert round(sk.lm("y ~ I(x / max(x, k))", SIX).coef.iloc[1], 6) == 8.665714
    assert_close(sk.lm("y ~ I(x - min(x, 0, k))", SIX).coef, sk.lm("y ~ x", SIX).coef)


@pytest.mark.parametrize(
    "term", ["I(x - mean(x, k))", "ns(x, df=2, df=3)", "I(x * sd(x, na.rm=3))", "scale(x, 1, 0)"]
)
def test_a_formula_s_function_swallows_no_argument(term):
    with pytest.raises(sk.StatkitError, match="cannot be computed"):
        sk.lm(f"y ~ {term}", SIX)


@pytest.mark.parametrize("condition", DIAGNOSTICS["subsets"])
def test_logic_has_three_values_as_in_r(condition):
    fit, r = sk.lm("y ~ 1", GAPPED, subset=condition), DIAGNOSTICS["subsets"][condition]
    assert (list(fit.fitted.index), fit.n_dropped) == (r["rows"], r["dropped"])
    with warnings.catch_warnings(action="ignore"):  # some of the terms are constant
        as_term = sk.lm(f"y ~ as.numeric({condition})", GAPPED)
    assert as_term.n == DIAGNOSTICS["terms"][condition]
    assert_close(as_term.predict(GAPPED).dropna(), as_term.fitted)


def test_a_truth_column_with_gaps_is_neither_true_nor_false():
    data = SIX.assign(b=pd.array([True, None, False, None, True, False], dtype="boolean"))
    assert list(sk.lm("y ~ 1", data, subset="!b | x == 2").fitted.index) == [1, 2, 5]
    assert list(sk.lm("y ~ b", data).coef.index) == ["(Intercept)", "bTRUE"]


def test_prediction_intervals_follow_the_weights():
    fit, ends = sk.lm("y ~ x", SIX, weights="w"), ["fit", "lower", "upper"]
    assert_close(fit.predict(interval="prediction")[ends], DIAGNOSTICS["own_rows"])
    new = {"x": [7, 8], "n": [2, 5]}
    for weights in "n", [2, 5]:
        table = fit.predict(new, interval="prediction", weights=weights)
        assert_close(table[ends], DIAGNOSTICS["new_rows"])
    with pytest.warns(sk.StatkitWarning, match="weight 1"):
        fit.predict(new, interval="prediction")


@pytest.mark.parametrize("argument", ["weights", "subset"])
@pytest.mark.parametrize("kind", [pd.Series, np.array])
def test_values_for_some_rows_never_meet_others(argument, kind):
    fit = sk.lm("y ~ k", SIX, **{argument: kind(SIX["w"] > 1)})
    assert_close(fit.refit(SIX.copy()).coef, fit.coef)
    moved = SIX.sort_values("k", ignore_index=True)
    for call in fit.refit, lambda d: sk.compare(fit, d, k=2), lambda d: sk.cross_validate(fit, d):
        with pytest.raises(sk.StatkitError, match=f"Give {argument} as the name"):
            call(moved)


@pytest.mark.parametrize(
    ("small", "large", "is_nested"),
    [
        ("s(x, 3) + z", "x + s(z, 8)", False),
        ("s(x, 6) + z", "s(x, 2) + s(z, 9)", False),
        ("x * g", "s(x, 8) + g", False),
        ("cut(x, 3)", "s(x, 8)", False),
        ("s(x, 2)", "lo(x, span=0.2)", False),
        ("s(x, 3) + z", "s(x, 3) + s(z, 3)", True),
        ("x", "s(x, 3) + g", True),
        ("lo(x, span=0.9)", "lo(x, span=0.3)", True),
    ],
)
def test_anova_knows_which_gams_are_nested(small, large, is_nested):
    with warnings.catch_warnings(record=True, action="always") as caught:
        sk.anova(sk.gam(f"y ~ {small}", sample()), sk.gam(f"y ~ {large}", sample()))
    assert any("special case" in str(each.message) for each in caught) != is_nested


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "smoother", [lambda f, d: sk.loess(f, d, 0.75), lambda f, d: sk.smooth_spline(f, d, df=6)]
)
def test_a_smoother_holds_a_line_but_not_a_step(smoother):
    curve = smoother("y ~ x", sample())
    sk.anova(sk.lm("y ~ x", sample()), curve)
    with pytest.warns(sk.StatkitWarning, match="special case"):
        sk.anova(sk.lm("y ~ I(x > 3)", sample()), curve)


@pytest.mark.parametrize("form", ["{}%", "{} kr", "${}", "{},000원", "{},5"])
def test_numbers_with_a_unit_never_become_dummies(form):
    with pytest.raises(sk.StatkitError, match="'k' holds numbers as text"):
        sk.lm("y ~ k", SIX.assign(k=[form.format(v) for v in (15, 20, 15, 20, 30, 30)]))


@pytest.mark.parametrize("dtype", ["category", "str"])
def test_decomposed_letters_are_the_same_letters(dtype):
    cities = [unicodedata.normalize(form, city) for form in ("NFC", "NFD") for city in "서울å"]
    data = SIX.assign(g=pd.Series(cities, dtype=dtype))
    fit = sk.lm('y ~ relevel(g, "울")', data)
    assert fit.df == 3
    assert_close(fit.predict({"g": ["서"]}), [(1.2 + 3.9) / 2])


def test_threads_leave_warnings_and_blas_as_they_were():
    sk.cross_validate("y ~ s(x)", sample())  # loading SciPy adds filters of its own
    before = list(warnings.filters), warnings.showwarning, threadpool_info()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda seed: sk.cross_validate("y ~ ns(x, 3)", sample(seed)), range(12)))
    assert (warnings.filters, warnings.showwarning, threadpool_info()) == before
    with pytest.warns(sk.StatkitWarning, match="Aliased"):
        sk.lm("y ~ x + I(2 * x)", SIX)


def test_vary_takes_lists_of_knots():
    table = sk.compare("y ~ ns(x, knots={k})", sample(), vary={"k": [[3, 5], [4]]})
    by_hand = sk.compare(["y ~ ns(x, knots=c(3, 5))", "y ~ ns(x, knots=4)"], sample())
    assert_close(table, by_hand)
    assert list(table.index) == ["c(3, 5)", "c(4)"]


def test_nesting_and_other_spellings_work():
    fit, r = sk.lm("mpg ~ cyl/wt", MTCARS), DIAGNOSTICS["nested"]
    assert list(fit.coef.index) == list(r)
    assert_close(fit.coef, list(r.values()))
    assert_close(sk.lm("mpg ~ cyl + wt %in% cyl", MTCARS).coef, fit.coef)
    assert_close(sk.lm("mpg ~ C(gear)", MTCARS).coef, sk.lm("mpg ~ factor(gear)", MTCARS).coef)


@pytest.mark.parametrize("name", ["Pris (kr)", "car weight", "2020", "a-b", "온도(°C)", "x$"])
def test_the_advice_on_backticks_can_be_pasted(name):
    data = SIX.rename(columns={"k": name})
    with pytest.raises(sk.StatkitError, match="needs backticks") as refusal:
        sk.lm(f"y ~ x + {name}", data)
    mended = re.search("Write: (.*)", str(refusal.value))[1]
    assert_close(sk.lm(mended, data).coef, sk.lm("y ~ x + k", SIX).coef)


@pytest.mark.parametrize("subset", [range(20), list(range(32)), "1:20"])
def test_rows_by_number_get_advice_that_works(subset):
    with pytest.raises(sk.StatkitError, match=r"data\.iloc\[numbers\]"):
        sk.lm("mpg ~ wt", CARS, subset=subset)


def test_a_python_list_gets_r_s_spelling():
    with pytest.raises(sk.StatkitError, match=r"c\(25, 40\)"):
        sk.lm("mpg ~ bs(wt, knots=[2, 3])", CARS)


def test_quartiles_can_be_cross_validated():
    formula = "mpg ~ cut(wt, quantile(wt), include.lowest=TRUE)"
    result, heaviest = sk.cross_validate(formula, CARS, k="loo"), CARS["wt"].idxmax()
    others = CARS.drop(heaviest)
    top = others["mpg"][others["wt"] > others["wt"].quantile(0.75)]
    assert_close(result.predictions[heaviest], top.mean())
    with pytest.raises(sk.StatkitError, match=r"include\.lowest=TRUE"):
        sk.lm("mpg ~ cut(wt, quantile(wt))", CARS)


def test_predictions_and_folds_are_those_of_refitting():
    result = sk.cross_validate("litermil ~ viktton", CARS, k=2, shuffle=False)
    second_half = sk.lm("litermil ~ viktton", CARS[:16]).predict(CARS[16:])
    assert_close(result.predictions[16:], second_half)
    assert_close(result.folds["rmse"], np.sqrt([0.5331 / 16, 1.0270 / 16]), 1e-4)  # the slides'


@pytest.mark.parametrize("options", [{"seed": 1}, {"seed": 2, "k": 3}, {"shuffle": False}])
def test_compare_deals_the_folds_that_it_is_asked_for(options):
    rmse = sk.compare("mpg ~ wt", CARS, **options)["cv_rmse"].iloc[0]
    assert_close(rmse, sk.cross_validate("mpg ~ wt", CARS, **options).rmse)
    assert abs(rmse - sk.cross_validate("mpg ~ wt", CARS).rmse) > 1e-3


def test_cross_validate_takes_fits_and_picks_its_fitter():
    rows = WAGE[:300]
    for formula, options in ("wage ~ s(age)", {}), ("I(wage > 99) ~ age", {"family": "binomial"}):
        expected = sk.cross_validate(formula, rows, model=sk.gam, **options).rmse
        fit = sk.gam(formula, rows, **options)
        assert sk.cross_validate(formula, rows, **options).rmse == expected
        assert sk.cross_validate(fit).rmse == sk.cross_validate(fit, rows).rmse == expected


def test_the_aic_of_two_families_is_not_compared():
    fits = [sk.glm("count ~ x", sample(), family) for family in ("gaussian", "poisson")]
    assert sk.compare(fits, sample())["aic"].isna().all()


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda fit: sk.compare([fit], sample(), subset="x > 1"), "subset"),
        (lambda fit: sk.cross_validate(fit, model=sk.loess), "model"),
        (lambda fit: sk.cross_validate("y ~ x", sample(), span=0.3), "span"),
        (lambda fit: sk.compare("y ~ x", sample(), vary={"degree": [1, 2]}), "degree"),
        (lambda fit: sk.anova(sk.gam("y ~ s(x)", sample()), test="Chisq"), "test"),
        (lambda fit: fit.predict(level=0.9), "level"),
        (lambda fit: fit.predict(se=True, weights=2), "weights"),
        (lambda fit: fit.plot(band=False, level=0.5), "level"),
        (lambda fit: fit.plot(x="x", residuals=True), "residuals"),
        (lambda fit: fit.plot(residuals=True, points=False), "residuals"),
        (lambda fit: fit.plot(terms="x", band="prediction"), "band"),
        (lambda fit: fit.plot(x="x", by="z", band="prediction"), "band"),
        (lambda fit: fit.plot(x="x", by="g", color="red"), "color"),
        (lambda fit: sk.loess("y ~ x", sample()).plot(residuals=True), "residuals"),
    ],
)
def test_an_argument_that_would_change_nothing_is_refused(call, name):
    with pytest.raises(sk.StatkitError, match=name):
        call(sk.lm("y ~ x + z + g", sample()))


def test_degrees_of_freedom_stay_whole_in_a_derived_table():
    table = sk.compare(["mpg ~ wt", "mpg ~ wt + hp"], CARS).sort_values("cv_rmse").round(2)
    assert [line.split()[-5] for line in repr(table).splitlines()[-2:]] == ["3", "2"]


@pytest.mark.parametrize(
    "other", [("mpg ~ wt - 1", None), ("mpg ~ wt + offset(qsec)", None), ("mpg ~ wt", "hp")]
)
def test_r_squared_of_another_total_is_not_compared_in_silence(other):
    fits = [sk.lm("mpg ~ wt", CARS), sk.lm(other[0], CARS, weights=other[1])]
    assert "R² cannot be compared" in repr(sk.compare(fits, CARS))
    assert "R² cannot be compared" in sk.report(fits).notes[-1]
    assert "cannot" not in repr(sk.compare([fits[0], "mpg ~ s(hp)"], CARS))


def test_the_aic_of_repeated_counts_is_not_compared():
    fits = [sk.glm("carb ~ wt", MTCARS, "poisson", weights=w) for w in (None, "w")]
    assert sk.compare(fits, MTCARS)["aic"].isna().all()
    assert "AIC cannot be compared" in sk.report(fits).notes[-1]


def test_figures_that_stay_on_the_log_scale_say_so():
    assert "those of log(mpg)" in repr(sk.compare("log(mpg) ~ wt", CARS, scale="original"))


@pytest.mark.parametrize("use", [repr, sk.drop1, sk.anova, sk.report])
def test_rounding_errors_do_not_pass_for_residuals(use):
    fit = sk.lm("y ~ x + k", SIX.assign(y=0.1 + 0.7 * SIX["x"]), weights="w")
    with pytest.warns(sk.StatkitWarning, match="rounding alone"):
        use(fit)
    assert fit.cooks_distance.isna().all()
    assert fit.studentized_residuals.isna().all()
    with pytest.raises(sk.StatkitError, match="exact"):
        fit.plot_residuals()
    assert not sk.lm("I(y + 1e10) ~ x", SIX).is_exact


def test_the_vif_warns_without_an_intercept():
    with pytest.warns(sk.StatkitWarning, match="intercept"):
        assert len(sk.lm("mpg ~ wt + hp - 1", CARS).vif) == 2


def test_a_summary_shows_every_coefficient_and_a_table_obeys_pandas():
    fit = sk.lm("y ~ g", {"g": [f"n{i % 70}" for i in range(210)], "y": np.sin(np.arange(210))})
    for shown in repr(fit.summary()), fit.summary()._repr_html_():
        assert all(name in shown for name in fit.coef.index)
    assert "..." in repr(fit.coef_table)
    with pd.option_context("display.max_rows", None):
        assert "..." not in repr(fit.coef_table)
