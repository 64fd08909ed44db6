"""Diagnostics and offsets, against R and against leaving each row out."""

import numpy as np
import pytest

import statkit as sk
from tests.examples import DIAGNOSTICS, MTCARS, assert_close, sample

MODELS = {
    "lm": ("mpg ~ wt + poly(hp, 2) + cyl", {"family": "gaussian"}),
    "weighted": ("mpg ~ wt * am + qsec", {"family": "gaussian", "weights": "w"}),
    "logistic": ("vs ~ wt + disp", {}),
    "counted": ("cbind(gear, carb) ~ wt + cyl", {}),
    "poisson": ("carb ~ wt + cyl + offset(log(hp))", {"family": "poisson"}),
    "offset": ("mpg ~ wt + qsec + offset(hp / 50)", {"family": "gaussian"}),
}


@pytest.mark.parametrize("name", MODELS)
def test_against_r(name):
    formula, options = MODELS[name]
    fit, r = sk.glm(formula, MTCARS, **options), DIAGNOSTICS["models"][name]
    # R's reference fits were iterated further than its default, which ours follows.
    tolerance = 1e-8 if fit.family == "gaussian" else 1e-3
    rowwise = "cooks_distance", "standardized_residuals", "studentized_residuals"
    for member in "coef", "aic", "bic", "vif", *rowwise:
        assert_close(getattr(fit, member), r[member], tolerance)
    assert list(sk.drop1(fit).index) == r["dropped"]
    assert_close(sk.drop1(fit)["p_value"], r["drop1"], 1e-6)
    # R takes a dispersion from the deviance even where it is known, and then rejects too often.
    with_f = r["drop1_f" if fit.family == "gaussian" else "drop1"]
    assert_close(sk.drop1(fit, test="F")["p_value"], with_f, 1e-6)
    new = MTCARS[:3].assign(wt=[2, 3, 4], hp=[100, 150, 200])
    assert_close(fit.predict(new), r["predicted"], 1e-6)
    if fit.family == "gaussian":
        assert_close([fit.f_statistic, fit.r_squared], [r["f"], r["r_squared"]])
    else:
        assert_close(fit.null_deviance, r["null_deviance"], 1e-7)
        assert np.isnan(fit.f_statistic)


def test_odds_ratios():
    table = sk.glm("vs ~ wt + disp", MTCARS).odds_ratios(level=0.9)
    assert list(table) == ["estimate", "lower", "upper"]
    assert_close(table, DIAGNOSTICS["odds"], 1e-3)
    assert "Odds of vs = 1" in repr(table)
    with pytest.raises(sk.StatkitError, match="logistic"):
        sk.lm("mpg ~ wt", MTCARS).odds_ratios()


@pytest.mark.parametrize("seed", range(3))
def test_influence_is_what_leaving_a_row_out_does(seed):
    data = sample(seed, 25)
    fit = sk.lm("y ~ x + z", data)
    for row in data.index[:5]:
        without = fit.refit(data.drop(row))
        moved = ((without.predict(data) - fit.fitted) ** 2).sum()
        assert_close(fit.cooks_distance[row], moved / (3 * fit.dispersion))
        scaled = fit.standardized_residuals[row] * fit.sigma / without.sigma
        assert_close(fit.studentized_residuals[row], scaled)
    assert_close(fit.vif["x"], 1 / (1 - sk.lm("x ~ z", data).r_squared))


@pytest.mark.parametrize("terms", ["x + g", "s(x, 3) + g"])
def test_an_offset_is_a_move_of_the_response(terms):
    data = sample()
    fit, moved = (sk.gam(f, data) for f in (f"y ~ {terms} + offset(z)", f"I(y - z) ~ {terms}"))
    assert_close(fit.predict(data[:9]), moved.predict(data[:9]) + data["z"][:9])
    assert_close(fit.r_squared, moved.r_squared)
    assert_close(sk.cross_validate(fit).sse, sk.cross_validate(moved).sse)
    assert_close(sk.anova(fit)["sum_sq"], sk.anova(moved)["sum_sq"])
    assert [ax.get_xlabel() for ax in fit.plot().axes] == ["x", "g"]


def test_an_offset_is_refused_where_it_would_be_lost():
    for call in (
        lambda: sk.loess("y ~ x + offset(z)", sample()),
        lambda: sk.varying_coefficients("y ~ z + offset(w)", sample(), by="x"),
        lambda: sk.lm("y ~ x * offset(z)", sample()),
    ):
        with pytest.raises(sk.StatkitError, match="offset"):
            call()


def test_the_summary_names_its_sums_and_its_statistic():
    fit = sk.lm("mpg ~ wt", MTCARS)
    assert "SSR: 847.725, SSE: 278.322, SST: 1126.05" in repr(fit.summary())  # R's anova
    assert " t " in repr(fit.summary())
    assert " z " in repr(sk.glm("am ~ wt", MTCARS).summary())
