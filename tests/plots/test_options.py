"""Bands, scales, words and residual panels."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import statkit as sk
from statkit.plots.residuals import binned_residuals
from tests.examples import CARS, DIAGNOSTICS, MTCARS, assert_close

pytestmark = pytest.mark.filterwarnings("error")  # such as a letter that the font lacks
QUESTION = "Hur nöjd är du totalt sett med kursens föreläsningar och övningar under terminen?"


@pytest.fixture(autouse=True)
def no_figures_left():
    yield
    plt.close("all")


def drawn(ax, gid):
    return next(line for line in ax.lines if line.get_gid() == gid).get_data()


@pytest.mark.parametrize("band", ["confidence", "prediction"])
@pytest.mark.parametrize("scale", ["response", "original"])
def test_the_band_and_the_scale_are_those_asked_for(band, scale):
    fit = sk.lm("log(mpg) ~ log(hp)", CARS)
    ax = fit.plot(band=band, scale=scale, level=0.9).axes[0]
    ends = fit.predict([52, 335], interval=band, level=0.9, scale=scale)
    heights = ax.collections[0].get_paths()[0].vertices[:, 1]
    assert_close([heights.min(), heights.max()], [ends["lower"][1], ends["upper"][0]])
    shown = np.log if scale == "response" else np.asarray
    assert_close(drawn(ax, "points"), [shown(CARS["hp"]), shown(CARS["mpg"])])


def test_fits_laid_over_each_other_share_their_scales():
    ax = sk.lm("log(mpg) ~ log(hp)", CARS).plot().axes[0]
    sk.lm("log(mpg) ~ hp", CARS).plot(ax=ax)
    first, second = (line.get_xdata() for line in ax.lines if line.get_gid() == "fit")
    assert_close(first, second)
    with pytest.raises(sk.StatkitError, match="another scale"):
        sk.lm("mpg ~ hp", CARS).plot(ax=ax)


def test_long_names_and_hanja_fit_the_picture():
    data = CARS.rename(columns={"mpg": QUESTION, "wt": QUESTION.upper()})
    data["性別"] = np.where(data["am"], "男", "女")
    fit = sk.lm(f"log(`{QUESTION}`) ~ log(`{QUESTION.upper()}`) + hp + 性別", data)
    for made in fit.plot(), fit.plot_residuals(which="all", x="性別"):
        made.canvas.draw()
        for label in (axis.label for ax in made.axes for axis in (ax.xaxis, ax.yaxis)):
            assert "`" not in label.get_text()
            assert all(
                made.bbox.contains(*corner) for corner in label.get_window_extent().corners()
            )


def test_the_user_s_words_are_written_as_text():
    ax = sk.lm("mpg ~ wt", CARS).plot(title="$5 to $9", xlabel="Vikt", ylabel="연비").axes[0]
    assert (ax.get_title(), ax.get_xlabel(), ax.get_ylabel()) == (r"\$5 to \$9", "Vikt", "연비")
    two = sk.lm("mpg ~ wt + hp", CARS)
    assert [ax.get_xlabel() for ax in two.plot(xlabel=["a", "b"]).axes] == ["a", "b"]
    with pytest.raises(sk.StatkitError, match="one for each panel"):
        two.plot(xlabel="a")


def test_residuals_by_order_by_predictor_and_as_a_histogram():
    fit = sk.lm("mpg ~ wt + poly(hp, 2) + cyl", MTCARS)
    order, bars, other = fit.plot_residuals(which=["order", "histogram"], x=CARS["qsec"][::-1]).axes
    assert f"{DIAGNOSTICS['lag_one']:.2f}" in order.get_title()
    assert_close(drawn(order, "points"), [range(1, 33), fit.residuals])
    assert sum(bar.get_height() for bar in bars.patches) == 32
    assert_close(drawn(other, "points"), [CARS["qsec"], fit.residuals])


def test_a_comparison_draws_its_rmse_alone():
    table = sk.compare("mpg ~ poly(wt, {degree})", CARS, vary={"degree": [1, 2, 3]})
    (line,) = table.plot().lines
    assert_close(line.get_data(), [[1, 2, 3], table["cv_rmse"]])
    assert len(table.plot(kind="bar").patches) == len(table.plot.bar().patches) == 3
    assert_close(table.plot(y="aic").lines[0].get_ydata(), table["aic"])


def test_x_stays_on_the_x_axis():
    fit = sk.lm("mpg ~ cyl + gear + wt", MTCARS)
    ax = fit.plot(x="cyl", by="gear").axes[0]
    assert (ax.get_xlabel(), ax.get_legend().get_title().get_text()) == ("cyl", "gear")
    with pytest.raises(sk.StatkitError, match="Swap x and by"):
        fit.plot(x="cyl", by="wt")


def test_the_prediction_band_does_not_depend_on_the_weights_unit():
    plain, weighted = (sk.lm("mpg ~ wt", CARS, weights=w) for w in (None, np.full(32, 100)))
    bands = [fit.plot(band="prediction").axes[0].collections[0] for fit in (plain, weighted)]
    assert_close(*(band.get_paths()[0].vertices for band in bands))


def test_what_is_aliased_is_not_drawn():
    with pytest.warns(sk.StatkitWarning, match="Aliased"):
        fit, cells = (
            sk.lm(f"mpg ~ {x}", MTCARS) for x in ("wt + `car weight` + hp", "gears * cyl")
        )
    assert [ax.get_xlabel() for ax in fit.plot().axes] == ["wt", "hp"]
    means = MTCARS.groupby(["cyl", "gears"], observed=False)["mpg"].mean()  # one cell is empty
    ax = cells.plot().axes[0]
    drawn = [line.get_ydata() for line in ax.lines if line.get_gid() == "fit"]
    np.testing.assert_allclose(np.ravel(drawn), means)


def test_residuals_are_called_what_they_are():
    for fit, name in [
        (sk.lm("mpg ~ wt", CARS, weights="hp"), "Weighted residuals"),
        (sk.glm("am ~ wt", CARS), "Deviance residuals"),
    ]:
        assert fit.plot_residuals(which="fitted").axes[0].get_ylabel() == name
        assert name in repr(fit.summary())


def test_groups_share_the_limit_on_points():
    rng = np.random.default_rng(0)
    data = {"x": rng.random(90_000), "y": rng.random(90_000), "g": [*"abcdef"] * 15_000}
    ax = sk.lm("y ~ x * g", data).plot().axes[0]
    drawn = sum(len(line.get_xdata()) for line in ax.lines if line.get_gid() == "points")
    assert 20_000 <= drawn <= 30_000


def test_outliers_are_named_as_the_data_show_them():
    days = pd.date_range("2024-03-01", periods=6)
    pairs = pd.MultiIndex.from_product([list("abc"), [0, 1]])
    for index, name in (days, "2024-03-03"), (pairs, "b, 0"):
        data = pd.DataFrame({"x": range(6), "y": [0, 1, 9, 3, 4, 5]}, index)
        ax = sk.lm("y ~ x", data).plot_residuals(which="qq").axes[0]
        assert ax.texts[0].get_text().strip() == name


def test_a_comparison_names_its_scale():
    table = sk.compare(["log(mpg) ~ wt", "log(mpg) ~ hp"], CARS).sort_values("cv_rmse")
    assert table.plot().get_xlabel() == table.plot.bar().get_ylabel() == "CV RMSE of log(mpg)"
    assert sk.compare(["log(mpg) ~ wt", "mpg ~ hp"], CARS).plot().get_xlabel() == "CV RMSE of mpg"


def coin_flips(seed, n, log_odds):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=n)
    return pd.DataFrame({"x": x, "y": log_odds(x) > rng.logistic(size=n)})


@pytest.mark.parametrize(
    ("log_odds", "least", "most"),
    [(lambda x: x, 0.93, 0.98), (lambda x: x - 3, 0.93, 0.98), (lambda x: x + x**2 - 1, 0, 0.6)],
)
def test_binned_residuals_stay_within_their_bounds_if_the_model_is_true(log_odds, least, most):
    fits = (sk.glm("y ~ x", coin_flips(seed, 900, log_odds)) for seed in range(40))
    bins = pd.concat(map(binned_residuals, fits))
    assert least < (bins["e"].abs() < bins["bound"]).mean() < most


def test_zeros_and_ones_get_binned_residuals_whatever_their_order():
    data = coin_flips(0, 900, lambda x: x).round().sort_values("y")
    ax = sk.glm("y ~ x", data).plot_residuals().axes[1]
    counted = data.value_counts().reset_index()
    same = binned_residuals(sk.glm("y ~ factor(x > 0)", counted, weights="count"))
    [named] = sk.glm("y ~ x", data).plot_residuals(which="binned").axes
    assert ax.get_ylabel() == named.get_ylabel() == "Binned residual"
    assert np.all(np.diff(drawn(ax, "points")[0]) > 0)
    assert_close(same, binned_residuals(sk.glm("y ~ factor(x > 0)", data)).to_numpy())


def test_a_group_s_own_smooth_ends_where_its_rows_do():
    rng = np.random.default_rng(0)
    x, g = np.r_[np.linspace(0, 2, 80), np.linspace(1, 4, 80)], np.repeat(["a", "b"], 80)
    y = np.sin(2 * x) * np.where(g == "a", 1, -1) + rng.normal(0, 0.05, 160)
    ax = sk.gam("y ~ s(x, by=g)", {"x": x, "g": g, "y": y}).plot().axes[0]
    curves = [line.get_xydata() for line in ax.lines if line.get_gid() == "fit"]
    for curve, sign, ends in zip(curves, (1, -1), ((0, 2), (1, 4)), strict=True):
        at, height = curve[np.isfinite(curve[:, 1])].T
        np.testing.assert_allclose(at[[0, -1]], ends, atol=0.02)
        np.testing.assert_allclose(height, sign * np.sin(2 * at), atol=0.15)
