"""The figures that the two lectures print."""

import numpy as np
import pytest

import statkit as sk
from tests.examples import CARS, WAGE, R, assert_close, assert_prints_as


@pytest.mark.parametrize(
    ("right", "printed"),
    [
        ("x1 + x2", "0.8709888 146.0526235 4.8684208 2.2064498"),
        ("x1 + x2 + x3", "0.8710176 146.5228725 4.8840958 2.2099990"),
    ],
)
def test_stockholm_33_and_34(right, printed):
    train, test = sk.train_test_split(sk.load_dataset("simulated", shuffled=True), shuffle=False)
    fit = sk.lm(f"y ~ {right}", train)
    errors = sk.holdout(fit, test)
    assert_prints_as([fit.r_squared, errors.sse, errors.mse, errors.rmse], printed)


def test_stockholm_37_to_51():
    formula = "litermil ~ viktton"
    assert_prints_as(sk.holdout(sk.lm(formula, CARS[:20]), CARS[20:]).rmse, "0.1984769")
    assert_prints_as(sk.holdout(sk.lm(formula, CARS[12:]), CARS[:12]).rmse, "0.1790871")
    result = sk.cross_validate(formula, CARS, k=2, shuffle=False)
    assert_prints_as([*result.folds["sse"], result.rmse], "0.5331 1.0270 0.22080")


def test_seoul_4():
    table = sk.lm("wage ~ poly(age, 4)", WAGE).coef_table
    assert_prints_as(table["estimate"], "111.703608 447.067853 -478.315806 125.521686 -77.911181")
    assert_prints_as(table["std_error"], "0.728741" + " 39.914785" * 4)


@pytest.mark.parametrize(
    "right",
    ["poly(age,4,raw=T)", "age+I(age^2)+I(age^3)+I(age^4)", "cbind(age,age^2,age^3,age^4)"],
)
def test_seoul_5(right):
    printed = "-184.154180 21.2455205 -0.563859313 0.00681068771 -3.20383037e-05"
    assert_prints_as(sk.lm(f"wage~{right}", WAGE).coef, printed)


def test_seoul_11_and_17():
    assert_prints_as(sk.lm("wage~cut(age,4)", WAGE).coef, "94.158392 24.053491 23.664559 7.640592")
    assert_prints_as(sk.lm("wage~bs(age,knots=c(25,40,60))", WAGE).coef.iloc[0], "60.493714")


def test_seoul_30_and_34():
    assert sk.smooth_spline("wage ~ age", WAGE, df=16).leverages.sum() == pytest.approx(16)
    assert_prints_as(sk.smooth_spline("wage ~ age", WAGE, cv=True).df, "6.7946")
    assert_prints_as(sk.smooth_spline("wage ~ age", WAGE, cv="loo").df, "6.82")
    for span, printed in (0.2, "18.15 16.46"), (0.7, "5.80 5.25"):
        fit = sk.loess("wage ~ age", WAGE, span=span)
        assert_prints_as([fit.trace_s, fit.trace_sts], printed)


def test_seoul_42_and_45():
    rights = ["s(age,5)", "year+s(age,5)", "s(year,4)+s(age,5)"]
    *_, fit = fits = [sk.gam(f"wage~{right}+education", WAGE) for right in rights]
    figures = [fit.deviance, fit.df_residual, fit.null_deviance, fit.dispersion, fit.aic]
    assert_prints_as(figures, "3689770 2986 5222086 1235.69 29887.75")
    # R meets a df only to about four digits, which shows in the fifth of an F.
    assert_close(fit.parametric_table["statistic"][:3], [21.981, 158.080, 216.423], 1e-4)
    assert_close(fit.nonparametric_table["statistic"], [1.086, 32.380], 1e-4)
    table = sk.anova(*fits)
    assert_close(table["deviance"], [3711731, 3693842, 3689770], 1e-6)
    assert_prints_as(table["statistic"][1:], "14.477 1.098")
    assert_prints_as(table["p_value"][1:], "0.0001447 0.3486")


def test_seoul_45_and_46():
    fit = sk.gam("wage~s(year,df=4)+lo(age,span=0.7)+education", WAGE)
    assert_close([fit.deviance, fit.df_residual], [3716672, 2988.797], 1e-6)


def test_seoul_47():
    # Only four digits agree: R splits tied rows between the cells of its tree by their order.
    fit = sk.gam("wage~lo(year,age,span=0.5)+education", WAGE)
    assert_close([fit.deviance, fit.df_residual], [3688928, 2987.235], 2e-4)
    assert np.abs(fit.fitted[::10] - R["surface"]).max() < 0.05 * WAGE["wage"].std()


def test_seoul_48_to_50():
    formula = "I(wage>250)~year+s(age,df=5)+education"
    with pytest.warns(sk.StatkitWarning, match="Separation: 'education = 1. < HS Grad'"):
        fit = sk.gam(formula, WAGE, "binomial")
    assert_prints_as([fit.deviance, fit.df_residual], "602.459 2989")
    fit = sk.gam(formula, WAGE, "binomial", subset='(education!="1. < HS Grad")')
    assert_prints_as([fit.deviance, fit.df_residual, fit.coef["year"]], "602.459 2722 0.022865")
    assert np.isfinite(fit.predict(fit.data, se=True)).all(axis=None)
