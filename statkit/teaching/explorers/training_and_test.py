"""Training and test data: errors by flexibility, and the luck of the split."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.polynomial.legendre import legvander
from numpy.typing import ArrayLike

from statkit.base.language import N_, _
from statkit.base.types import Floats
from statkit.comparison.splits import row_order
from statkit.data.datasets import load_dataset
from statkit.plots.style import BLACK, BLUE, GREY, RED, scatter
from statkit.teaching.controls import DrawAgain, Slider
from statkit.teaching.explorer import Drawing, controls, explorer

WEIGHTS = np.array([0.5, 2.7])  # the ends of the axis, in tonnes
DEGREES = np.arange(1, 14)
NOISE = 0.3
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


def plot_training(ax: Axes, x: ArrayLike, y: ArrayLike) -> None:
    """Draw training data as black dots."""
    scatter(ax, x, y, color=BLACK, markersize=5, zorder=3, label=_("Training data"), gid="training")


def plot_test(ax: Axes, x: ArrayLike, y: ArrayLike, predicted: ArrayLike) -> None:
    """Draw test data as red diamonds, each joined to its prediction."""
    ax.vlines(x, predicted, y, color=RED, linewidth=1, gid="errors")
    scatter(ax, x, y, color=RED, marker="D", markersize=5, label=_("Test data"), gid="test")


def set_car_axes(ax: Axes) -> None:
    """Make room for fuel use against weight, with a key to the two kinds of point."""
    plot_training(ax, [], [])
    plot_test(ax, [], [], [])
    ax.legend(loc="upper left", handletextpad=0.1)
    ax.set(xlabel=_("Weight (tonnes)"), ylabel=_("Fuel use (litres per 10 km)"))
    ax.set(xlim=WEIGHTS, ylim=(0.4, 2.7))


def plot_split(ax: Axes, train: pd.DataFrame, test: pd.DataFrame, show: str = "both") -> None:
    """Draw the line that the training cars give, with the "training" or "test" cars, or both."""
    line = np.polyfit(train["viktton"], train["litermil"], 1)
    ax.plot(WEIGHTS, np.polyval(line, WEIGHTS), color=BLUE, gid="line")
    if show != "test":
        plot_training(ax, train["viktton"], train["litermil"])
    if show != "training":
        plot_test(ax, test["viktton"], test["litermil"], np.polyval(line, test["viktton"]))


@explorer(N_("A polynomial among simulated points, and training and test RMSE at each degree."))
def errors_by_degree(figure: Figure) -> Drawing:
    """How flexible should a model be, and how does that depend on the amount of data?"""
    left, right = figure.subplots(1, 2)
    left.set(xlabel="x", ylabel="y", xlim=(-1.05, 1.05), ylim=(-2.4, 2.4))
    right.set(xlabel=_("Degree"), ylabel="RMSE", xlim=(0.5, 13.5), ylim=(0, 1.2))
    right.set_xticks(DEGREES[::2])
    right.plot([], [], "o-", color=BLACK, markersize=4, label=_("Training data"))
    right.plot([], [], "D--", color=RED, markersize=4, label=_("Test data"))
    right.axhline(NOISE, color=GREY, linestyle=":", linewidth=1.5, label=_("Noise level"))
    right.legend(loc="upper center")

    @controls(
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
    cars = load_dataset("cars")[["viktton", "litermil"]]
    orders = np.array([row_order(len(cars), True, seed) for seed in range(SPLITS)])
    x, y = cars["viktton"].to_numpy()[orders], cars["litermil"].to_numpy()[orders]
    edges = np.linspace(0, 0.5, 41)

    left, right = figure.subplots(1, 2)
    set_car_axes(left)
    right.set(xlabel=_("Test RMSE"), ylabel=_("Number of splits"), xlim=(0, 0.5), ylim=(-8, 140))

    @controls(
        tested=Slider(_("Cars in the test data"), 2, 26, start=12),
        seed=DrawAgain(_("Shuffle again")),
    )
    def draw(tested: int, seed: int) -> str:
        split, size = seed % SPLITS, len(cars) - tested
        rmse = _rmse_of_lines(x, y, size)
        plot_split(left, cars.take(orders[split, :size]), cars.take(orders[split, size:]))
        counts = np.histogram(rmse.clip(max=edges[-1]), edges)[0]
        heights = np.append(counts, 0)
        right.fill_between(edges, heights, step="post", color=GREY, alpha=0.5, linewidth=0)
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


def _rmse(errors: Floats) -> Floats:
    return np.sqrt(np.mean(errors**2, axis=1))
