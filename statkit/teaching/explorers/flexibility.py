"""Flexibility, overfitting and adjusted R²."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.polynomial import Legendre
from numpy.polynomial.legendre import legfit, legval

from statkit.base.language import N_, _
from statkit.data.datasets import load_dataset
from statkit.plots.style import BLACK, BLUE, RED, SKY, scatter
from statkit.teaching.controls import Choice, DrawAgain, Slider
from statkit.teaching.explorer import Drawing, controls, explorer

HORSEPOWER = np.linspace(52, 335, 284)  # from the weakest car to the strongest
SAMPLES_SHOWN = 8


def frame_cars(*panels: Axes) -> None:
    """Give panels of fuel use against horsepower their labels, and limits that no curve moves."""
    for ax in panels:
        ax.set(xlabel=_("Horsepower"), xlim=(40, 345), ylim=(0, 3))
    panels[0].set(ylabel=_("Fuel use (litres per 10 km)"))


@explorer(N_("Fuel use against horsepower, with a polynomial and its prediction for one new car."))
def raise_the_degree(figure: Figure) -> Drawing:
    """Does a curve that fits better also predict sensibly?"""
    cars = load_dataset("cars")
    x, y = cars["hp"].to_numpy(), cars["litermil"].to_numpy()

    ax = figure.subplots()
    scatter(ax, x, y, color=BLACK)
    frame_cars(ax)

    @controls(
        degree=Slider(_("Degree"), 1, 12, start=1),
        power=Slider(_("Horsepower of a new car"), 55, 335, start=300, step=5),
    )
    def draw(degree: int, power: int) -> str:
        curve = Legendre.fit(x, y, degree)
        ax.plot(HORSEPOWER, curve(HORSEPOWER), color=BLUE, gid="curve")
        ax.axvline(power, color=RED, linestyle=":", linewidth=1)
        ax.plot(power, curve(power), "D", color=RED, markersize=8, gid="prediction")
        return _(
            "R² = {r_squared:.3f}. Prediction for the new car: {fuel:.2f} litres per 10 km.",
            r_squared=1 - np.var(y - curve(x)) / np.var(y),
            fuel=curve(power),
        )

    return draw


@explorer(N_("Curves fitted to several samples of simulated cars, around the true curve."))
def draw_new_cars(figure: Figure) -> Drawing:
    """How much does a curve depend on which cars we happened to get?"""
    cars = load_dataset("cars")
    truth = Legendre.fit(cars["hp"], cars["litermil"], 2)
    noise = np.std(cars["litermil"].to_numpy() - truth(cars["hp"].to_numpy()), ddof=3)
    grid = np.linspace(-1, 1, 121)  # horsepower, on the scale that keeps a high degree stable
    power = np.linspace(HORSEPOWER[0], HORSEPOWER[-1], len(grid))

    ax = figure.subplots()
    ax.plot([], [], color=BLUE, label=_("These cars"))
    ax.plot([], [], color=SKY, linewidth=1, label=_("Other samples"))
    ax.plot([], [], "--", color=BLACK, label=_("The truth"))
    ax.legend(loc="upper left", ncols=3)
    frame_cars(ax)

    @controls(
        degree=Slider(_("Degree"), 1, 15, start=2),
        count=Choice(_("Number of cars"), {32: "32", 320: "320"}),
        seed=DrawAgain(_("Draw new cars")),
    )
    def draw(degree: int, count: int, seed: int) -> str:
        x = np.linspace(HORSEPOWER[0], HORSEPOWER[-1], count)
        # Consecutive seeds, so that a click moves the present curve in among the others.
        generators = map(np.random.default_rng, range(seed, seed + SAMPLES_SHOWN))
        samples = np.column_stack([each.normal(truth(x), noise) for each in generators])
        curves = legval(grid, legfit(np.linspace(-1, 1, count), samples, degree))
        ax.plot(power, curves[:-1].T, color=SKY, linewidth=1, gid="others")
        ax.plot(power, truth(power), "--", color=BLACK, gid="truth")
        ax.plot(power, curves[-1], color=BLUE, gid="curve")
        scatter(ax, x, samples[:, -1], gid="cars")
        return _(
            "Typical distance from the curves to the truth: {distance:.3f} litres per 10 km.",
            distance=np.sqrt(np.mean((curves - truth(power)) ** 2)),
        )

    return draw


@explorer(N_("R² and adjusted R² against the number of pure-noise predictors in the model."))
def add_noise_predictors(figure: Figure) -> Drawing:
    """Can random numbers explain fuel use?"""
    cars = load_dataset("cars")
    y, n = cars["litermil"].to_numpy(), len(cars)
    most = n - 2  # with these, the intercept and the weight, each car has a coefficient

    ax = figure.subplots()
    ax.plot([], [], "o-", color=BLUE, markersize=4, label="R²")
    ax.plot([], [], "s--", color=RED, markersize=4, label=_("Adjusted R²"))
    ax.legend(loc="lower left")
    ax.set(xlabel=_("Number of noise predictors"), ylabel=_("Share explained"))
    ax.set(xlim=(-0.5, most + 0.5), ylim=(0.4, 1.02))

    @controls(count=Slider(_("Number of noise predictors"), 0, most, start=10), seed=DrawAgain())
    def draw(count: int, seed: int) -> str:
        noise = np.random.default_rng(seed).normal(size=(count, n))
        design = np.column_stack([np.ones(n), cars["viktton"], *noise])
        # One QR decomposition tells how much each column adds to those before it.
        gains = (np.linalg.qr(design)[0].T @ y)[1:] ** 2
        r_squared = np.cumsum(gains) / (n * np.var(y))
        predictors = np.arange(1, min(count + 1, most) + 1)
        adjusted = 1 - (1 - r_squared[:most]) * (n - 1) / (n - predictors - 1)
        ax.plot(r_squared, "o-", color=BLUE, markersize=4, gid="plain")
        ax.plot(adjusted, "s--", color=RED, markersize=4, gid="adjusted")
        if count == most:
            return _(
                "R² = {r_squared:.3f}. Adjusted R² is undefined: each car has a coefficient.",
                r_squared=r_squared[-1],
            )
        return _(
            "R² = {r_squared:.3f}. Adjusted R² = {adjusted:.3f}.",
            r_squared=r_squared[-1],
            adjusted=adjusted[-1],
        )

    return draw
