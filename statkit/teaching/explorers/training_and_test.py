"""Training and test data: errors by flexibility, and the luck of the split."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.polynomial import Legendre
from numpy.polynomial.legendre import legvander
from numpy.typing import ArrayLike

from statkit.base.language import N_, _
from statkit.base.types import Floats
from statkit.comparison.splits import row_order
from statkit.data.datasets import load_dataset
from statkit.plots.style import BLACK, BLUE, GREY, ORANGE, RED, figure, scatter
from statkit.teaching.controls import DrawAgain, Slider
from statkit.teaching.explorer import Drawing, controls, explorer
from statkit.teaching.guesses import Number, Pick, asks
from statkit.teaching.handles import Handle
from statkit.teaching.limits import make_room
from statkit.teaching.split_plots import (
    divide,
    frame_weights,
    movable_cars,
    plot_split,
    plot_test,
    plot_training,
    set_car_axes,
    weights_and_fuel,
)

WAVE = (-2.5, 2.5)  # the usual ends of the wave's y axis
DEGREES = np.arange(1, 14)
NOISE = 0.3
LEGIBLE = 20  # a seed for which degree 13 swings little enough to leave the wave visible
SPLITS = 500


def simulate_wave(rows: int, new_rows: int, seed: int = 0) -> list[pd.DataFrame]:
    """Return training and test data: y = sin(πx) + noise, at evenly spaced x from -1 to 1."""
    places = [np.linspace(-1, 1, n) for n in (rows, new_rows)]
    # A generator each, so that the size of one part does not alter the other.
    generators = np.random.default_rng(seed).spawn(2)
    return [
        pd.DataFrame({"x": x, "y": rng.normal(np.sin(np.pi * x), NOISE)})
        for x, rng in zip(places, generators, strict=True)
    ]


def _wave_panels(axes: Sequence[Axes]) -> list[Legendre]:
    """Draw a line and a flexible curve through the wave's training data, and return them."""
    old, grid = simulate_wave(15, 25, LEGIBLE)[0], np.linspace(-1, 1, 300)
    curves = [Legendre.fit(old["x"], old["y"], degree) for degree in DEGREES[[0, -1]]]
    for ax, curve in zip(axes, curves, strict=True):
        ax.plot(grid, curve(grid), color=BLUE, gid="curve")
        plot_training(ax, old["x"], old["y"])
        ax.set(title=_("Degree {degree}", degree=curve.degree()), xlabel="x")
        make_room(ax, WAVE, curves[-1](grid))
    axes[0].set(ylabel="y")
    return curves


def show_the_shuffle() -> Figure:
    order = load_dataset("simulated", shuffled=True).index
    alt = _("The test rows are the last 30 after shuffling, but lie scattered in the file.")
    fig, ax = figure(alt=alt, size=(7, 1.8))
    plot_training(ax, np.r_[:70, order[:70]], np.repeat([0, 1], 70))
    heights = np.repeat([0, 1], 30)
    plot_test(ax, np.r_[70:100, order[70:]], heights, heights)
    ax.set_yticks([0, 1], [_("After shuffling"), _("In the file")])
    ax.set(xlabel=_("Position of the row"), xlim=(-1, 100), ylim=(-0.6, 1.6))
    fig.legend(loc="outside upper right", ncols=2, frameon=False)
    return fig


@explorer(N_("A line and a curve of degree 13, each fitted to the same 15 points."), size=(8, 3.6))
def guess_the_better_model(figure: Figure) -> Drawing:
    """Is the model that is closer to the old points also closer to new ones?"""
    axes, new = figure.subplots(1, 2, sharey=True), simulate_wave(15, 25, LEGIBLE)[1]
    curves = _wave_panels(axes)
    plot_test(axes[0], [], [], [])
    axes[0].legend(loc="upper left")
    options = {"line": _("The line"), "curve": _("The curve"), "same": _("They are equally good")}

    @asks(Pick(_("Smaller errors on new points"), options, correct="line"))
    def result() -> str:
        for ax, curve in zip(axes, curves, strict=True):
            plot_test(ax, new["x"], new["y"], curve(new["x"]))
        rigid, flexible = (_rmse(new["y"] - each(new["x"])) for each in curves)
        return _("Typical error: {line:.2f} against {curve:.2f}.", line=rigid, curve=flexible)

    return result


@explorer(N_("How much x3 changes the test RMSE, in each of 100 splits."), size=(7, 3.2))
def guess_the_third_predictor(figure: Figure) -> Drawing:
    """How often do test data prefer the model with a useless predictor?"""
    data = load_dataset("simulated").assign(one=1)[["one", "x1", "x2", "x3", "y"]].to_numpy()

    def test_rmse(seed: int, columns: int) -> Floats:
        train, test = np.split(data[row_order(len(data), True, seed)], [70])
        coef = np.linalg.lstsq(train[:, :columns], train[:, -1], rcond=None)[0]
        return _rmse(test[:, -1] - test[:, :columns] @ coef)

    changes = np.array([test_rmse(seed, 4) - test_rmse(seed, 3) for seed in range(100)])
    reach = 1.1 * np.abs(changes).max()
    ax = figure.subplots()
    ax.axhline(0, color=BLACK, linewidth=1)
    ax.set(xlabel=_("Split"), ylabel=_("Change in test RMSE"), xlim=(0, 101), ylim=(-reach, reach))
    ax.text(0.01, 0.98, _("Model 1 is better"), va="top", transform=ax.transAxes)
    ax.text(0.01, 0.02, _("Model 2 is better"), va="bottom", transform=ax.transAxes)

    @asks(Number(_("Splits that model 2 wins"), 0, 100))
    def result() -> str:
        splits, won = np.arange(100) + 1, changes < 0
        scatter(ax, splits[~won], changes[~won], color=BLUE, gid="losses")
        scatter(ax, splits[won], changes[won], color=ORANGE, marker="v", markersize=9, gid="wins")
        return _("Model 2 wins {wins} of the 100 splits.", wins=won.sum())

    return result


@explorer(
    N_("The training cars with their line, and the test cars with its errors."), size=(8, 3.6)
)
def move_the_cars(figure: Figure) -> Drawing:
    """How much does the test RMSE depend on which cars are tested?"""
    cars = weights_and_fuel()
    left, right = figure.subplots(1, 2, sharey=True)
    frame_weights(left, right)
    left.set(title=_("Training data"))
    right.set(title=_("Test data"))

    @controls(tested=movable_cars(_("Cars in the test data"), left, right, range(20, 32), fewest=4))
    def draw(tested: list[int]) -> str:
        train, test = divide(cars, tested)
        return _(
            "Training cars: {n}, RMSE {training:.3f}. Test cars: {m}, RMSE {test:.3f}.",
            n=len(train),
            training=_rmse(plot_split(left, train, test, show="training")),
            m=len(test),
            test=_rmse(plot_split(right, train, test, show="test")),
        )

    return draw


@explorer(N_("A polynomial among simulated points, and training and test RMSE at each degree."))
def errors_by_degree(figure: Figure) -> Drawing:
    """How flexible should a model be, and how does that depend on the amount of data?"""
    left, right = figure.subplots(1, 2)
    left.set(xlabel="x", ylabel="y", xlim=(-1.05, 1.05))
    left.locator_params(nbins=4)
    right.set(xlabel=_("Degree"), ylabel="RMSE", xlim=(0.5, 13.5))
    right.set_xticks(DEGREES[::3])
    right.set_yscale("symlog", linthresh=0.6)  # room for both the valley and the steep rise
    ticks = [0, 0.3, 0.6, 1, 2, 5, 10]
    right.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
    right.minorticks_off()
    right.plot([], [], "o-", color=BLACK, markersize=4, label=_("Training data"))
    right.plot([], [], "D--", color=RED, markersize=4, label=_("Test data"))
    right.axhline(NOISE, color=GREY, linestyle=":", linewidth=1.5, label=_("Noise level"))
    right.legend(loc="upper center")

    @controls(
        Handle(right, x="degree"),
        degree=Slider(_("Degree"), 1, 13, start=3),
        rows=Slider(_("Training rows"), 15, 100, start=15, step=5),
        seed=DrawAgain(),
    )
    def draw(degree: int, rows: int, seed: int) -> str:
        (x, y), (grid, y_test) = (part.to_numpy().T for part in simulate_wave(rows, 200, seed))
        # Legendre polynomials span the same curves as the powers of x, with less rounding error.
        X, on_grid = legvander(x, DEGREES[-1]), legvander(grid, DEGREES[-1])
        coef = np.zeros((X.shape[1], len(DEGREES)))
        for each in DEGREES:
            coef[: each + 1, each - 1] = np.linalg.lstsq(X[:, : each + 1], y, rcond=None)[0]
        curves = (on_grid @ coef).T
        training, test = _rmse(y - (X @ coef).T), _rmse(y_test - curves)

        scatter(left, grid, y_test, color=RED, marker="D", markersize=3, alpha=0.4, gid="test")
        left.plot(grid, curves[degree - 1], color=BLUE, gid="curve")
        plot_training(left, x, y)
        make_room(left, WAVE, curves[degree - 1], step=2.5)
        right.set_ylim(0, max(10, 1.1 * test.max()))
        right.axvline(degree, color=BLUE, linewidth=1)
        right.plot(DEGREES, training, "o-", color=BLACK, markersize=4, gid="training-rmse")
        right.plot(DEGREES, test, "D--", color=RED, markersize=4, gid="test-rmse")
        return _(
            "Training RMSE: {training:.3f}. Test RMSE: {test:.3f}. "
            "Degree with the lowest test RMSE: {best}.",
            training=training[degree - 1],
            test=test[degree - 1],
            best=DEGREES[test.argmin()],
        )

    return draw


@explorer(N_("One random split of the cars, and a histogram of the test RMSE of 500 splits."))
def reshuffle(figure: Figure) -> Drawing:
    """How much of a test RMSE is the luck of the split?"""
    cars = weights_and_fuel()
    orders = np.array([row_order(len(cars), True, seed) for seed in range(SPLITS)])
    x, y = cars["viktton"].to_numpy()[orders], cars["litermil"].to_numpy()[orders]

    left, right = figure.subplots(1, 2)
    set_car_axes(left)
    right.set(xlabel=_("Test RMSE"), ylabel=_("Number of splits"), xlim=(0, 0.5), ylim=(-8, 125))
    edges = np.linspace(0, 0.5, 41)

    @controls(
        tested=Slider(_("Cars in the test data"), 2, 26, start=12),
        seed=DrawAgain(_("Shuffle again")),
    )
    def draw(tested: int, seed: int) -> str:
        split, size = seed % SPLITS, len(cars) - tested
        rmse = _rmse_of_lines(x, y, size)
        plot_split(left, cars.take(orders[split, :size]), cars.take(orders[split, size:]))
        counts = np.histogram(rmse, edges)[0]
        heights = np.append(counts, 0)
        right.fill_between(
            edges, heights, step="post", color=GREY, alpha=0.5, linewidth=0, gid="all"
        )
        right.plot(rmse[: split + 1], np.full(split + 1, -4), "^", color=BLACK, gid="seen")
        right.axvline(rmse[split], color=RED, gid="now")
        low, high = np.quantile(rmse, [0.05, 0.95])
        return _(
            "Test RMSE of this split: {rmse:.3f}. Nine splits in ten give {low:.3f} to {high:.3f}.",
            rmse=rmse[split],
            low=low,
            high=high,
        )

    return draw


def _rmse_of_lines(x: Floats, y: Floats, size: int) -> Floats:
    """For each row, fit a line to its first `size` points and score it on the rest."""
    dx, dy = (each - each[:, :size].mean(axis=1, keepdims=True) for each in (x, y))
    slope = (dx * dy)[:, :size].sum(axis=1) / (dx**2)[:, :size].sum(axis=1)
    return _rmse((dy - slope[:, None] * dx)[:, size:])


def _rmse(errors: ArrayLike) -> Floats:
    return np.sqrt(np.mean(np.square(np.asarray(errors)), axis=-1))
