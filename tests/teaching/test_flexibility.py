import re
from itertools import product

import numpy as np
import pytest

import statkit as sk
from statkit.teaching.explorers.flexibility import (
    add_noise_predictors,
    chase_a_car,
    distances_by_degree,
    draw_new_cars,
    guess_the_curve,
    guess_the_die,
    guess_the_favourite,
    raise_the_degree,
    roll_dice,
    show_an_arch,
    show_bias_and_variance,
    show_residual_plots,
    spread_like_the_cars,
)
from tests.teaching.in_view import assert_in_view
from tests.teaching.plotted import plotted

CARS = sk.load_dataset("cars")
NEW_POWERS = spread_like_the_cars(200)


def distance(shown):
    return float(re.search(r"\d+\.\d+", shown.readout)[0])


# From R: lm(litermil ~ poly(hp, degree)), its R² and its prediction at 300 hp.
@pytest.mark.parametrize(
    ("degree", "r_squared", "fuel"),
    [(1, 0.5820891, 1.9456659), (2, 0.6810831, 1.7045658), (12, 0.9440801, -163.42821)],
)
def test_the_curve_and_its_prediction_are_those_of_r(degree, r_squared, fuel):
    shown = raise_the_degree(degree=degree, power=300)
    np.testing.assert_allclose(plotted(shown, "prediction"), [[300, fuel]], rtol=1e-6)
    assert np.interp(300, *plotted(shown, "curve", 1).T) == pytest.approx(fuel, rel=1e-6)
    assert f"R² = {r_squared:.3f}" in shown.readout


def test_no_roll_of_the_die_lowers_r_squared():
    shown = guess_the_die(guess="half", answered=True)
    with_die = plotted(shown, "with")[:, 1]
    fit = sk.lm("litermil ~ viktton + hp + die", CARS.assign(die=roll_dice(32)))
    assert with_die[0] == pytest.approx(fit.r_squared)
    assert with_die.min() >= sk.lm("litermil ~ viktton + hp", CARS).r_squared
    assert_in_view(shown, "with")


def test_a_sketch_of_the_least_squares_line_gets_its_r_squared():
    ends = np.array([52, 335])
    line = np.polyval(np.polyfit(CARS["hp"], CARS["litermil"], 1), ends)
    assert "It has R² = 0.58." in guess_the_curve(guess=[ends, line], answered=True).readout


def test_adjusted_r_squared_prefers_the_highest_degree():
    bars = plotted(guess_the_favourite(guess=2, answered=True), "adjusted")[:, 1]
    fits = [sk.lm(f"litermil ~ poly(hp, {degree})", CARS) for degree in (1, 2, 12)]
    np.testing.assert_allclose(bars, [fit.adj_r_squared for fit in fits])
    assert bars.argmax() == 2


def test_the_curve_follows_the_car_by_its_leverage_and_stays_in_view():
    shown = chase_a_car()
    for degree, fuel in product(range(1, 8), (0.5, 2.6)):
        shown.set(degree=degree, fuel=fuel)
        x, y = np.concatenate([plotted(shown, "moved"), plotted(shown, "cars")]).T
        grid, curve = plotted(shown, "curve").T
        expected = np.polyval(np.polyfit(x - 150, y, degree), grid - 150)
        np.testing.assert_allclose(curve, expected, atol=1e-6)
        leverage = np.sum(np.linalg.qr(np.vander(x / 100, degree + 1))[0][0] ** 2)
        assert f" {100 * leverage:.0f}%" in shown.readout
        assert ("100%" in shown.readout) == (degree == 7)
        assert_in_view(shown, "curve", "before", "moved")


def test_the_prediction_and_the_whole_curve_stay_in_view():
    shown = raise_the_degree()
    for degree, power in product(range(1, 13), (55, 320)):
        assert_in_view(shown.set(degree=degree, power=power), "prediction", "curve", panel=1)


def test_the_simulated_cars_have_the_real_horsepowers_and_give_the_bold_curve():
    shown = draw_new_cars(degree=5, seed=4)
    power, fuel = plotted(shown, "cars").T
    np.testing.assert_allclose(power, np.sort(CARS["hp"]))
    x, y = plotted(shown, "curve", 1).T
    np.testing.assert_allclose(y, np.polyval(np.polyfit(power, fuel, 5), x))


def test_the_distance_to_the_truth_is_what_theory_expects_at_new_cars():
    truth = sk.lm("litermil ~ poly(hp, 2)", CARS)
    for degree in (2, 5, 12):
        old, new = (np.vander(x / 100 - 2, degree + 1) for x in (CARS["hp"], NEW_POWERS))
        expected = truth.sigma * np.sqrt(np.sum((new @ np.linalg.pinv(old)) ** 2) / len(new))
        assert distances_by_degree()[1][degree - 1] == pytest.approx(expected, rel=0.1)


def test_the_true_degree_comes_closest_and_more_cars_cure_only_overfitting():
    shown = draw_new_cars()
    for seed in range(0, 30, 6):
        few, many = {}, {}
        for degree, (count, found) in product((1, 2, 12), [(32, few), (320, many)]):
            found[degree] = distance(shown.set(degree=degree, count=count, seed=seed))
            assert_in_view(shown, "curve", "others", "truth", panel=1)
        assert few[2] < few[1] < few[12] / 10
        assert many[2] < many[12] < 0.1
        assert many[1] > few[1] * 0.7


def test_the_line_is_too_high_at_the_ends_of_the_arch_and_too_low_in_the_middle():
    arch = show_an_arch()
    y, line = plotted(arch, "points")[:, 1], plotted(arch, "degree 1")[:, 1]
    assert (y < line)[[0, 1, -2, -1]].all() and (y > line)[18:32].all()
    assert np.var(line) < 0.005 * np.var(y)


def test_adjusted_r_squared_stays_in_view_however_far_it_falls():
    shown = add_noise_predictors(count=30)
    for seed in range(30):
        assert_in_view(shown.set(seed=seed), "plain", "adjusted")


def test_each_point_is_the_fit_with_that_many_noise_columns():
    shown = add_noise_predictors(count=12, seed=5)
    noise = np.random.default_rng(5).normal(size=(12, len(CARS)))
    for count in (0, 5, 12):
        columns = {f"z{i}": column for i, column in enumerate(noise[:count])}
        fit = sk.lm("litermil ~ .", CARS[["litermil", "viktton"]].assign(**columns))
        assert plotted(shown, "plain")[count] == pytest.approx([count, fit.r_squared])
        assert plotted(shown, "adjusted")[count] == pytest.approx([count, fit.adj_r_squared])


def test_r_squared_climbs_to_one_where_the_adjusted_one_is_undefined():
    shown = add_noise_predictors(count=30)
    r_squared = plotted(shown, "plain")[:, 1]
    assert (np.diff(r_squared) >= 0).all() and r_squared[-1] == pytest.approx(1)
    assert len(plotted(shown, "adjusted")) == len(r_squared) - 1


def test_noise_leaves_adjusted_r_squared_where_it_was_on_average():
    shown = add_noise_predictors(count=20)
    paths = np.array([plotted(shown.set(seed=seed), "adjusted")[:, 1] for seed in range(200)])
    change = paths[:, -1] - paths[:, 0]
    assert abs(change.mean()) < 0.02 and 0.4 < np.mean(change > 0) < 0.6


def test_the_residual_plots_are_those_of_the_arch():
    x, y = plotted(show_an_arch(), "points").T
    shown = show_residual_plots()
    for panel, degree in enumerate((1, 2)):
        fit = sk.lm(f"y ~ poly(x, {degree})", {"x": x, "y": y})
        np.testing.assert_allclose(plotted(shown, "residuals", panel)[:, 1], fit.residuals)


def test_the_mean_line_is_biased_and_the_mean_flexible_curve_is_not():
    shown = show_bias_and_variance()
    (power, line), (_same, flexible) = (plotted(shown, "mean", panel).T for panel in (0, 1))
    truth = np.polyval(np.polyfit(CARS["hp"], CARS["litermil"], 2), power)
    np.testing.assert_allclose(flexible, truth)
    assert np.sign(line - truth)[[0, 140, -1]].tolist() == [1, -1, 1]
