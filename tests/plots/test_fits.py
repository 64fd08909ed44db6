"""A picture shows the numbers that the fit gives. Those are tested against R elsewhere."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import statkit as sk
from statkit.base.language import LANGUAGES
from tests.teaching.plotted import plotted

WAGE, CARS = sk.load_dataset("wage"), sk.load_dataset("cars")
pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def labels(figure):
    return [(ax.get_xlabel(), ax.get_ylabel()) for ax in figure.axes]


@pytest.mark.parametrize(
    ("fitter", "formula"),
    [
        (sk.lm, "wage ~ ns(age, 4)"),
        (sk.lm, "log(wage) ~ age + I(age^2)"),
        (sk.lm, "wage ~ cut(age, 4)"),
        (sk.glm, "I(wage > 250) ~ poly(age, 4)"),
        (sk.smooth_spline, "wage ~ age"),
        (sk.loess, "wage ~ age"),
        (sk.gam, "wage ~ lo(age)"),
    ],
)
def test_one_predictor_gives_the_curve_and_its_band(fitter, formula):
    fit = fitter(formula, WAGE)
    figure = fit.plot(level=0.9)
    age, curve = plotted(figure, "fit").T
    expected = fit.predict(age, interval="confidence", level=0.9)
    assert (age[0], age[-1]) == (18, 80)
    assert np.allclose(curve, expected["fit"])
    edges = pd.DataFrame(plotted(figure, "band")).groupby(0)[1].agg(["min", "max"])
    assert np.allclose(edges, expected[["lower", "upper"]])
    assert labels(figure) == [("age", fit.response)]


def test_a_rare_event_gets_two_rugs_and_an_axis_of_its_size():
    figure = sk.glm("I(wage > 250) ~ poly(age, 4)", WAGE).plot()
    age, height = plotted(figure, "rug").T
    assert set(age[height > 0.5]) == set(WAGE["age"][WAGE["wage"] > 250])
    assert labels(figure) == [("age", "Pr(wage > 250)")]
    assert figure.axes[0].get_ylim()[1] < 0.25


def test_the_panels_of_an_additive_model_add_up_to_its_prediction():
    fit = sk.gam("wage ~ s(year, 4) + s(age, 5) + education", WAGE)
    figure = fit.plot()
    year, age, education = (plotted(figure, "fit", panel) for panel in range(3))
    levels = [tick.get_text() for tick in figure.axes[2].get_xticklabels()]
    new = {"year": year[100:105, 0], "age": age[40:45, 0], "education": levels}
    total = WAGE["wage"].mean() + year[100:105, 1] + age[40:45, 1] + education[:, 1]
    assert np.allclose(total, fit.predict(new))


def test_terms_that_share_a_predictor_share_a_panel():
    apart = sk.lm("litermil ~ viktton + hp + I(viktton^2)", CARS).plot()
    together = sk.lm("litermil ~ poly(viktton, 2) + hp", CARS).plot()
    for part in "fit", "band":
        assert np.allclose(plotted(apart, part), plotted(together, part))


def test_an_interaction_gives_each_group_its_own_line():
    figure = sk.lm("litermil ~ factor(cyl) * viktton", CARS).plot()
    for line, (_cyl, cars) in zip(
        np.split(plotted(figure, "fit"), 3), CARS.groupby("cyl"), strict=True
    ):
        own = np.polyfit(cars["viktton"], cars["litermil"], 1)
        assert np.allclose(line[:, 1], np.polyval(own, line[:, 0]))
    assert [text.get_text() for text in figure.axes[0].get_legend().texts] == ["4", "6", "8"]


def test_the_legend_keeps_clear_of_the_curves_of_a_large_table():
    hours = sk.load_dataset("seoul_bikes")
    figure = sk.lm("bikes ~ factor(hour) * holiday + temperature", hours).plot()
    figure.draw_without_rendering()
    ax = figure.axes[0]
    curves = ax.transData.transform(plotted(figure, "fit"))
    assert ax.get_legend().get_window_extent().count_contains(curves) == 0


def test_other_predictors_are_held_typical():
    fit = sk.lm("wage ~ age + year + education", WAGE)
    age, curve = plotted(fit.plot(x="age"), "fit").T
    assert np.allclose(curve, fit.predict({"age": age, "year": 2006, "education": "2. HS Grad"}))


def test_two_numbers_give_a_surface_and_contours_where_the_data_are():
    figure = sk.loess("litermil ~ viktton + hp", CARS).plot()
    surface, contours, _colour_bar = figure.axes
    assert surface.name == "3d"
    drawn = plotted(figure, "fit", 1)
    assert not ((drawn[:, 0] > 2.2) & (drawn[:, 1] < 100)).any()  # no heavy car is that weak
    filled = contours.collections[0]
    assert (filled.zmin, filled.zmax) == pytest.approx(CARS["litermil"].agg(["min", "max"]), 0.3)


def test_a_second_fit_joins_the_first():
    figure = sk.lm("wage ~ age", WAGE).plot(label="line")
    assert sk.loess("wage ~ age", WAGE).plot(ax=figure.axes[0], label="loess") is figure
    legend = figure.axes[0].get_legend()
    assert [text.get_text() for text in legend.texts] == ["line", "loess"]
    assert len({line.get_color() for line in legend.get_lines()}) == 2
    assert len(plotted(figure, "points")) == len(WAGE)


def test_residual_plots_show_what_r_computes():
    # From R's rstandard, hatvalues, qqnorm, cooks.distance and residuals(type = "partial").
    fit = sk.lm("litermil ~ viktton + hp", CARS)
    figure = fit.plot_residuals()
    leverage, standardised = plotted(figure, "points", 3)[:3].T
    assert np.allclose(standardised, [0.4614132778, 0.0102388367, 0.6140714727])
    assert np.allclose(leverage, [0.0442769148, 0.0404866866, 0.0602009724])
    assert np.allclose(plotted(figure, "points", 1)[:3, 0], [0.445096525, -0.197099084, 0.626099])
    named = {text.get_text().strip() for text in figure.axes[3].texts}
    assert named == {"Chrysler Imperial", "Cadillac Fleetwood", "Lincoln Continental"}

    logistic = sk.glm("am ~ viktton + hp", CARS)
    standardised = plotted(logistic.plot_residuals(), "points", 3)[:3, 1]
    assert np.allclose(standardised, [0.648513209, 1.542538022, 0.257127897], rtol=1e-4)
    partial = plotted(logistic.plot(residuals=True), "points", 0)[:3, 1]
    assert np.allclose(partial, [6.01503092, 5.23703171, 8.28357006], rtol=1e-5)


@pytest.mark.parametrize("language", LANGUAGES)
def test_labels_show_as_typed(language, caplog):
    sk.set_language(language)
    x, group, levels = "$\\frac{뷁$ <b>", "_å", ["_a", "$5 to $^", "똠"]
    data = pd.DataFrame({"y": np.cos(range(30)), x: np.sin(range(30)), group: levels * 10})
    data.index = [f"$^{row}$^" for row in data.index]
    for sign in "+*":
        fit = sk.lm(f"y ~ `{x}` {sign} `{group}`", data)
        figure = fit.plot()
        for each in figure, fit.plot_residuals():
            each.savefig(io.BytesIO())  # read as mathematics, these would fail to parse
    assert len(figure.axes[0].get_legend().texts) == len(levels)
    assert not [record for record in caplog.records if "glyph" in record.message.lower()]


@pytest.mark.parametrize("seed", range(12))
def test_any_model_can_be_drawn(seed):
    rng = np.random.default_rng(seed)
    data = WAGE.sample(400, random_state=seed).assign(
        z=rng.normal(size=400), old=lambda d: d["age"] > 45, many=np.arange(400) % 40
    )
    terms = [
        "s(age)",
        "log(year):z",
        "old",
        "jobclass * health",
        "factor(many)",
        "lo(z, year, span=0.5)",
    ]
    chosen = rng.choice(terms, rng.integers(1, 4), replace=False)
    fit = sk.gam("wage ~ " + " + ".join(chosen), data)
    drawn = fit.plot(residuals=bool(seed % 2), band=bool(seed % 3))
    assert np.isfinite(plotted(drawn, "fit")).all()
    assert np.isfinite(plotted(fit.plot_residuals(), "points")).all()


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"x": "Age"}, "Did you mean 'age'"),
        ({"terms": "s(age)"}, r"s\(age, 5\)"),
        ({"by": "education"}, "x="),
        ({"ax": [None] * 3}, "2 panels"),
        ({"level": 95}, "0.95"),
    ],
)
def test_bad_options_name_the_remedy(options, remedy):
    with pytest.raises(sk.StatkitError, match=remedy):
        sk.gam("wage ~ s(age, 5) + education", WAGE).plot(**options)
