import numpy as np
import pytest

import statkit as sk
from statkit.teaching.explorers.flexibility import (
    add_noise_predictors,
    draw_new_cars,
    raise_the_degree,
)
from tests.teaching.plotted import plotted

CARS = sk.load_dataset("cars")


def distance(shown):
    truth = plotted(shown, "truth")[:, 1]
    heights = np.concatenate([plotted(shown, "others"), plotted(shown, "curve")])[:, 1]
    return np.sqrt(np.mean((heights.reshape(-1, len(truth)) - truth) ** 2))


# From R: lm(litermil ~ poly(hp, degree)), its R² and its prediction at 300 hp.
@pytest.mark.parametrize(
    ("degree", "r_squared", "fuel"),
    [(1, 0.5820891, 1.9456659), (2, 0.6810831, 1.7045658), (12, 0.9440801, -163.42821)],
)
def test_the_curve_and_its_prediction_are_those_of_r(degree, r_squared, fuel):
    shown = raise_the_degree(degree=degree, power=300)
    np.testing.assert_allclose(plotted(shown, "prediction"), [[300, fuel]], rtol=1e-6)
    assert np.interp(300, *plotted(shown, "curve").T) == pytest.approx(fuel, rel=1e-6)
    assert f"R² = {r_squared:.3f}" in shown.readout


def test_the_bold_curve_is_fitted_to_the_cars_that_are_shown():
    shown = draw_new_cars(degree=5, seed=4)
    x, y = plotted(shown, "curve").T
    np.testing.assert_allclose(y, np.polyval(np.polyfit(*plotted(shown, "cars").T, 5), x))
    assert f"{distance(shown):.3f}" in shown.readout


def test_the_true_degree_comes_closest_and_more_cars_cure_only_overfitting():
    shown = draw_new_cars()
    for seed in range(0, 40, 8):
        few, many = (
            {d: distance(shown.set(degree=d, count=count, seed=seed)) for d in (1, 2, 12)}
            for count in (32, 320)
        )
        assert min(few, key=few.get) == 2
        assert many[12] < few[12] / 2
        assert many[1] > few[1] * 0.8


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
