import numpy as np
import pytest

import statkit as sk
from statkit.plots.style import CourseFigure
from statkit.teaching.exercises import training_and_test as exercises
from statkit.teaching.explorers.training_and_test import (
    errors_by_degree,
    guess_the_better_model,
    guess_the_third_predictor,
    move_the_cars,
    reshuffle,
)
from statkit.teaching.split_plots import plot_split
from tests.teaching.in_view import assert_in_view
from tests.teaching.plotted import numbers, plotted

CARS = sk.load_dataset("cars")


def rmse(errors):
    return np.sqrt(np.mean(errors**2))


@pytest.mark.parametrize(("rows", "expected"), [(np.r_[20:32], 0.1984769), (np.r_[:12], 0.1790871)])
def test_the_red_segments_give_the_lectures_rmse(rows, expected):
    ax = CourseFigure().subplots()
    plot_split(ax, CARS.drop(CARS.index[rows]), CARS.take(rows))
    heights = numbers(ax.collections[0])[:, 1]
    assert rmse(heights[1::2] - heights[::2]) == pytest.approx(expected, abs=5e-8)


@pytest.mark.parametrize(("degree", "rows"), [(1, 100), (13, 15)])
def test_the_error_curves_score_polynomials_through_the_plotted_points(degree, rows):
    shown = errors_by_degree(degree=degree, rows=rows, seed=2)
    (x, y), (new_x, new_y) = plotted(shown, "training").T, plotted(shown, "test").T
    assert len(x) == rows
    fits = [np.poly1d(np.polyfit(x, y, each)) for each in range(1, 14)]
    training, test = [rmse(y - f(x)) for f in fits], [rmse(new_y - f(new_x)) for f in fits]
    np.testing.assert_allclose(plotted(shown, "training-rmse")[:, 1], training)
    np.testing.assert_allclose(plotted(shown, "test-rmse")[:, 1], test)
    np.testing.assert_allclose(plotted(shown, "curve")[:, 1], fits[degree - 1](new_x), atol=1e-7)
    assert f"Test RMSE: {test[degree - 1]:.3f}" in shown.readout


def test_the_highest_degree_overfits_few_rows_but_not_many():
    shown = errors_by_degree()
    for seed in range(5):
        few = plotted(shown.set(rows=15, seed=seed), "test-rmse")[:, 1]
        many = plotted(shown.set(rows=100), "test-rmse")[:, 1]
        assert few[-1] > 1.5 * few.min()
        assert many[-1] < 1.15 * many.min()


@pytest.mark.parametrize("tested", [2, 26])
def test_each_triangle_is_the_holdout_rmse_of_its_split(tested):
    shown = reshuffle(tested=tested, seed=3)
    splits = [sk.train_test_split(CARS, train=32 - tested, seed=seed) for seed in range(4)]
    expected = [sk.holdout(sk.lm("litermil ~ viktton", a), b).rmse for a, b in splits]
    np.testing.assert_allclose(plotted(shown, "seen")[:, 0], expected)
    np.testing.assert_allclose(plotted(shown, "now")[:, 0], expected[-1])
    np.testing.assert_allclose(plotted(shown, "test"), splits[-1][1][["viktton", "litermil"]])
    heights = plotted(shown, "errors")[:, 1]
    assert rmse(heights[1::2] - heights[::2]) == pytest.approx(expected[-1])


def test_few_test_cars_scatter_the_rmse_and_few_training_cars_raise_it():
    shown = reshuffle(seed=499)
    few, some, many = (plotted(shown.set(tested=n), "seen")[:, 0] for n in (2, 12, 26))
    assert few.std() > 2 * some.std()
    assert np.median(many) > np.median(some)


def test_the_exercises_accept_the_figures_from_r():
    assert exercises.x1_rmse.check(3.7872097).correct
    assert exercises.baseline_rmse.check(5.5114841).correct
    assert "training rows" in exercises.x1_rmse.check(3.3720618).message


def test_the_line_predicts_new_points_better_than_the_curve():
    shown = guess_the_better_model(guess="curve", answered=True)
    (x, y), (new_x, new_y) = plotted(shown, "training", 1).T, plotted(shown, "test", 1).T
    line, curve = (rmse(new_y - np.polyval(np.polyfit(x, y, d), new_x)) for d in (1, 13))
    assert line < curve and shown.readout.endswith(f"{line:.2f} against {curve:.2f}.")
    assert_in_view(shown, "curve", "test", "errors")


def test_the_useless_predictor_wins_seldom_and_narrowly():
    shown = guess_the_third_predictor(guess=50, answered=True)
    wins, losses = plotted(shown, "wins"), plotted(shown, "losses")
    train, test = sk.train_test_split(sk.load_dataset("simulated"), train=70, seed=16)
    small, large = (sk.holdout(sk.lm(f, train), test).rmse for f in ("y ~ x1 + x2", "y ~ ."))
    assert dict([*wins, *losses])[17] == pytest.approx(large - small)
    assert 0 < len(wins) < 15 and -0.01 < wins[:, 1].min() <= wins[:, 1].max() < 0


def test_on_fresh_samples_the_useless_predictor_wins_four_times_in_ten():
    rng, wins = np.random.default_rng(0), []
    for _sample in range(1500):
        X = np.c_[np.ones(100), rng.uniform([12, 2], [29, 8], (100, 2)), rng.normal(size=100)]
        y = rng.normal(X @ [4, 0.7, 2, 0], 2)
        small, large = (X[70:, :p] @ np.linalg.lstsq(X[:70, :p], y[:70])[0] for p in (3, 4))
        wins.append(rmse(y[70:] - large) < rmse(y[70:] - small))
    assert np.mean(wins) == pytest.approx(0.4, abs=0.05)


def test_moving_cars_gives_the_lectures_rmses_and_allows_cheating():
    shown = move_the_cars()
    assert shown.readout.endswith("12, RMSE 0.198.")
    assert shown.set(tested=range(12)).readout.endswith("12, RMSE 0.179.")
    easy = np.argsort(sk.lm("litermil ~ viktton", CARS).residuals.abs().to_numpy())[:8]
    assert float(shown.set(tested=easy.tolist()).readout[-6:-1]) < 0.1


def test_the_line_stays_in_view_even_if_the_training_cars_weigh_almost_the_same():
    shown, by_weight = move_the_cars(), np.argsort(CARS["viktton"].to_numpy())
    for first in range(29):
        shown.set(tested=np.delete(by_weight, range(first, first + 4)).tolist())
        assert_in_view(shown, "line", "training", "test", "errors")


def test_the_curve_and_its_errors_stay_in_view():
    shown = errors_by_degree(degree=13)
    for seed in range(30):
        assert_in_view(shown.set(seed=seed), "curve", "test", "training-rmse", "test-rmse")


def test_every_split_stays_in_view():
    shown = reshuffle(seed=499)
    for tested in range(2, 27):
        assert_in_view(shown.set(tested=tested), "seen", "all", "line", "errors")
