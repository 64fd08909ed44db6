"""Intervals and tests on a known truth, and the families for counts."""

import numpy as np
import pytest

import statkit as sk
from tests.examples import WAGE, assert_close, sample
from tests.reference.simulation import COVERS, REJECTS, share

BIKES = sk.load_dataset("seoul_bikes").query("open == 'yes'")
DAYS = BIKES.groupby("date").agg(bikes=("bikes", "sum"), temp=("temperature", "mean"))
DAYS["day"] = (DAYS.index - DAYS.index[0]).days


@pytest.mark.parametrize(
    ("name", "least"),
    [("`s(x)`", 0.92), ("`s(x)`, binomial", 0.92), ("`smooth_spline`", 0.92), ("`loess`", 0.88)],
)
def test_a_band_covers(name, least):
    assert least < share(COVERS[name], 300, runs=50) < 0.985


@pytest.mark.parametrize(
    "name",
    ["term `s(z)` beside `s(x)`", "bend of `lo(x, z, span=0.5)`", "`anova`, a line and 2.01 df"],
)
def test_a_test_holds_its_level(name):
    assert share(REJECTS[name], 30, runs=200) <= 0.08


@pytest.mark.filterwarnings("ignore::statkit.StatkitWarning")
def test_terms_that_overlap_share_one_covariance():
    fit = sk.gam("log(bikes) ~ s(day, 12) + temp", DAYS)
    assert fit.coef_table.loc["temp", "std_error"] == pytest.approx(0.0077, rel=0.05)  # mgcv's
    alone = fit.sigma / DAYS["temp"].std() / np.sqrt(len(DAYS) - 1)
    assert fit.vif["temp"] == pytest.approx((fit.coef_table.loc["temp", "std_error"] / alone) ** 2)


def test_noise_beside_a_season_is_seldom_significant():
    rng, p_values = np.random.default_rng(0), []
    for _run in range(40):
        fit = sk.gam("y ~ s(day, 12) + temp", DAYS.assign(y=rng.normal(size=len(DAYS))))
        tables = fit.coef_table, fit.term_table, fit.parametric_table
        p_values.append([table.loc["temp", "p_value"] for table in tables])
    assert (np.mean(np.less(p_values, 0.05), axis=0) <= 0.1).all()  # taken as independent, 0.5


def test_the_term_table_of_a_linear_model_is_drop1s():
    fit = sk.lm("y ~ poly(x, 3, raw=TRUE) + g + z", sample().eval("x = x + 2000"), weights="w")
    assert_close(fit.term_table, sk.drop1(fit)[["df", "statistic", "p_value"]][1:], 1e-5)


def test_anova_tests_only_what_it_can_when_the_data_chose():
    data = sample()
    line, curve, both = (sk.gam(f"y ~ {right}", data) for right in ("x", "s(x)", "s(x) + g"))
    expected = [curve.nonparametric_table["p_value"].iloc[0], both.term_table.loc["g", "p_value"]]
    assert_close(sk.anova(line, curve, both)["p_value"][1:], expected)
    table = sk.anova(line, sk.smooth_spline("y ~ x", data))
    assert table["p_value"].isna().all()
    assert "gives no test" in repr(table)


def test_counts_that_vary_too_much_are_sent_to_the_quasi_family():
    with pytest.warns(sk.StatkitWarning, match="quasipoisson"):
        plain = sk.glm("bikes ~ temp", DAYS, "poisson")
    quasi = sk.glm("bikes ~ temp", DAYS, "quasipoisson")
    assert_close(quasi.coef, plain.coef)
    assert quasi.coef_table.loc["temp", "std_error"] == pytest.approx(0.00199, abs=5e-6)  # R's
    assert_close(quasi.rate_ratios()["upper"], np.exp(quasi.confint()["upper"]))
    assert np.isnan(quasi.aic)
    assert "AIC" not in repr(quasi.summary())

    rng = np.random.default_rng(0)
    k = rng.binomial(20, rng.beta(2, 2, 60))
    with pytest.warns(sk.StatkitWarning, match="quasibinomial"):
        sk.glm("cbind(k, f) ~ 1", {"k": k, "f": 20 - k})


@pytest.mark.filterwarnings("ignore::statkit.StatkitWarning")
@pytest.mark.parametrize("left", ["I(wage > 250)", "health_ins", "rich", "cbind(rich, 1 - rich)"])
def test_yes_or_no_is_logistic_in_every_fitter(left):
    data = WAGE[:600].assign(rich=lambda d: 1 * (d["wage"] > 250))
    fit = sk.gam(f"{left} ~ s(age, 3)", data)
    assert fit.family == "binomial"
    assert list(fit.odds_ratios().index) == ["(Intercept)"]
    assert_close(sk.compare([f"{left} ~ age"], data)["aic"], [sk.glm(f"{left} ~ age", data).aic])
