"""Flexibility, overfitting and adjusted R²."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.polynomial import Legendre
from numpy.polynomial.legendre import legfit, legval

from statkit.base.language import N_, _
from statkit.base.types import Array, Floats
from statkit.data.datasets import load_dataset
from statkit.plots.style import BLACK, BLUE, GREY, RED, SKY, figure, scatter
from statkit.teaching.controls import Choice, DrawAgain, Slider
from statkit.teaching.explorer import Drawing, controls, explorer
from statkit.teaching.guesses import Pick, Sketch, asks
from statkit.teaching.handles import Handle
from statkit.teaching.limits import make_room, plain_log_scale

HORSEPOWER = np.linspace(52, 335, 284)  # from the weakest car to the strongest
FUEL = (0, 3)  # the usual ends of the axis
DEGREES = range(1, 13)
THREE_DEGREES = (1, 2, 12)
SAMPLES_SHOWN = 6
ROLLS = 100
# Eight cars that lie closest together at the ends, so that a curve through all stays near them.
FEW_CARS = ["Honda Civic", "Fiat 128", "Valiant", "AMC Javelin"]
FEW_CARS += ["Merc 450SE", "Chrysler Imperial", "Camaro Z28", "Ford Pantera L"]


def frame_cars(*panels: Axes) -> None:
    """Give panels of fuel use against horsepower their labels, and limits that no curve moves."""
    for ax in panels:
        ax.set(xlabel=_("Horsepower"), xlim=(40, 345), ylim=FUEL)
    panels[0].set(ylabel=_("Fuel use (litres per 10 km)"))


def roll_dice(count: int, seed: int = 0) -> Array:
    """Return `count` rolls of a die, the same ones each time."""
    return np.random.default_rng(seed).integers(1, 7, count)


def spread_like_the_cars(count: int) -> Floats:
    """Return horsepowers that crowd and thin out as the real cars' do. 32 gives the real ones."""
    return np.quantile(_cars()[0], np.linspace(0, 1, count))


def distances_by_degree(samples: int = 500) -> tuple[Floats, Floats]:
    """Return the simulated curves' distance to their own points, and to the truth at new cars."""
    x, fuel = _simulate(32, range(samples))
    to_points = [_typical(_curves(x, fuel, degree, x) - fuel) for degree in DEGREES]
    return np.array(to_points), np.array([_to_truth(x, fuel, degree) for degree in DEGREES])


@cache
def _cars() -> tuple[Floats, Floats]:
    cars = load_dataset("cars")
    return cars["hp"].to_numpy(float), cars["litermil"].to_numpy()


@cache
def _curve(degree: int) -> Legendre:
    return Legendre.fit(*_cars(), degree)


def _r_squared(y: Floats, fitted: Floats) -> float:
    return float(1 - np.mean((y - fitted) ** 2) / np.var(y))


def _adjusted(r_squared: Floats, predictors: Array) -> Floats:
    n = len(_cars()[0])
    return 1 - (1 - r_squared) * (n - 1) / (n - predictors - 1)


def _r_squared_by_column(*columns: Array) -> Floats:
    """Return the R² of fuel use on the first column, on the first two, and so on."""
    y = _cars()[1]
    # One QR decomposition tells how much each column adds to those before it.
    gains = (np.linalg.qr(np.column_stack([np.ones(len(y)), *columns]))[0].T @ y)[1:] ** 2
    return np.cumsum(gains) / (len(y) * np.var(y))


def _simulate(count: int, seeds: range) -> tuple[Floats, Floats]:
    """Return horsepowers, and for each seed a row of fuel uses around the cars' parabola."""
    (real, y), truth, x = _cars(), _curve(2), spread_like_the_cars(count)
    noise = np.std(y - truth(real), ddof=3)
    return x, np.array([np.random.default_rng(seed).normal(truth(x), noise) for seed in seeds])


def _curves(x: Floats, samples: Floats, degree: int, at: Floats) -> Floats:
    # A high degree is numerically stable only between -1 and 1.
    x, at = (np.interp(each, HORSEPOWER[[0, -1]], [-1, 1]) for each in (x, at))
    return legval(at, legfit(x, samples.T, degree))


def _typical(differences: Floats) -> float:
    return float(np.sqrt(np.mean(differences**2)))


def _to_truth(x: Floats, samples: Floats, degree: int) -> float:
    new = spread_like_the_cars(200)
    return _typical(_curves(x, samples, degree, new) - _curve(2)(new))


def _near_and_far(figure: Figure) -> tuple[Axes, Axes]:
    near, far = figure.subplots(1, 2, width_ratios=[3, 2], gridspec_kw={"wspace": 0.1})
    frame_cars(near, far)
    near.set(title=_("Close-up"))
    far.set(title=_("The whole curve"))
    far.locator_params(nbins=4)  # its ticks are drawn anew at most moves
    return near, far


def _degree_name(degree: int) -> str:
    return _("Degree {degree}", degree=degree)


def show_three_models() -> Figure:
    x, y = _cars()
    alt = _("The cars three times: with a line, a gentle curve and a curve that swings wildly.")
    fig, axes = figure(1, 3, size=(8, 3.2), sharey=True, alt=alt)
    for ax, degree in zip(axes, THREE_DEGREES, strict=True):
        scatter(ax, x, y, color=BLACK, markersize=4)
        ax.plot(HORSEPOWER, _curve(degree)(HORSEPOWER), color=BLUE)
        ax.set(title=f"{_degree_name(degree)}: R² = {_r_squared(y, _curve(degree)(x)):.2f}")
    frame_cars(*axes)
    return fig


def show_three_samples() -> Figure:
    x, samples = _simulate(32, range(3))
    alt = _("Fits to three simulated samples. Those of degree 2 agree; those of degree 12 do not.")
    fig, axes = figure(1, 2, size=(8, 3.4), sharey=True, alt=alt)
    for ax, degree in zip(axes, (2, 12), strict=True):
        curves = _curves(x, samples, degree, HORSEPOWER)
        for fuel, curve, style in zip(samples, curves, ["-", "--", ":"], strict=True):
            (line,) = ax.plot(HORSEPOWER, curve, style)
            scatter(ax, x, fuel, color=line.get_color(), markersize=3)
        ax.set(title=_degree_name(degree))
    frame_cars(*axes)
    return fig


def _arch() -> tuple[Floats, Floats]:
    x = np.linspace(0, 10, 50)
    return x, np.random.default_rng(2).normal(x * (10 - x), 2.5)


def show_an_arch() -> Figure:
    x, y = _arch()
    alt = _("Points along an arch. A flat red line misses it; a parabola follows it.")
    fig, ax = figure(alt=alt, size=(7, 3.4))
    scatter(ax, x, y, color=BLACK, gid="points")
    for degree, colour, style in [(1, RED, "-"), (2, BLUE, "--")]:
        fitted = Legendre.fit(x, y, degree)(x)
        label = f"{_degree_name(degree)}: R² = {_r_squared(y, fitted):.2f}"
        ax.plot(x, fitted, style, color=colour, label=label, gid=f"degree {degree}")
    ax.set(xlabel="x", ylabel="y")
    ax.legend(loc="lower center")
    return fig


def show_residual_plots() -> Figure:
    x, y = _arch()
    alt = _("Two residual plots. The line's residuals form an arch; the parabola's do not.")
    fig, axes = figure(1, 2, size=(8, 3), sharey=True, alt=alt)
    for ax, degree, colour in zip(axes, (1, 2), (RED, BLUE), strict=True):
        scatter(ax, x, y - Legendre.fit(x, y, degree)(x), color=colour, gid="residuals")
        ax.axhline(0, color=BLACK, linewidth=1)
        ax.set(title=_degree_name(degree), xlabel="x")
    axes[0].set(ylabel=_("Residual"))
    return fig


def show_bias_and_variance() -> Figure:
    x, samples = _simulate(32, range(15))
    truth = _curve(2)
    alt = _("Lines that agree but miss the truth, and flexible curves that scatter around it.")
    fig, axes = figure(1, 2, size=(8, 3.6), sharey=True, alt=alt)
    titles = {1: _("Degree 1: large bias"), 6: _("Degree 6: large variance")}
    for ax, (degree, title) in zip(axes, titles.items(), strict=True):
        ax.plot(HORSEPOWER, _curves(x, samples, degree, HORSEPOWER).T, color=SKY, linewidth=0.8)
        # Least squares is linear in y, so the mean of all fits is the fit to the truth.
        mean = _curves(x, truth(x), degree, HORSEPOWER)
        ax.plot(HORSEPOWER, mean, color=RED, linewidth=3, label=_("Mean curve"), gid="mean")
        ax.plot(HORSEPOWER, truth(HORSEPOWER), "--", color=BLACK, label=_("The truth"))
        ax.set(title=title)
    frame_cars(*axes)
    axes[0].legend(loc="upper left")
    return fig


def show_the_trade_off() -> Figure:
    to_points, to_truth = distances_by_degree()
    alt = _(
        "With rising degree, the distance to the points falls. That to the truth is least at 2."
    )
    fig, (left, right) = figure(1, 2, size=(8, 3.4), alt=alt)
    left.plot(DEGREES, to_points, "o-", color=BLACK)
    left.set(title=_("To the sample's own points"), ylim=(0, 0.3))
    left.set(ylabel=_("Typical distance (litres per 10 km)"))
    right.plot(DEGREES, to_truth, "D--", color=RED)
    right.set(title=_("To the truth, at new cars"))
    plain_log_scale(right, [0.1, 1, 10, 100])
    for ax in (left, right):
        ax.set(xlabel=_("Degree"), xticks=DEGREES)
    return fig


@explorer(N_("R² without the die, and with each of 100 sets of rolls."), size=(7, 3))
def guess_the_die(figure: Figure) -> Drawing:
    """How often does a useless predictor lower R²?"""
    weight, power = load_dataset("cars")[["viktton", "hp"]].to_numpy().T
    dice = (roll_dice(len(power), seed) for seed in range(ROLLS))
    without, with_die = np.array([_r_squared_by_column(weight, power, d)[1:] for d in dice]).T

    ax = figure.subplots()
    ax.axhline(without[0], color=BLACK, linewidth=1, label=_("Without the die"), gid="without")
    ax.set(xlabel=_("Attempt"), ylabel="R²", xlim=(0, ROLLS + 1))
    ax.set(ylim=without[0] + np.array([-1.1, 1.1]) * np.max(with_die - without))
    ax.legend(loc="lower left")
    options = {"never": _("Never"), "half": _("About half the time"), "mostly": _("Nearly always")}

    @asks(Pick(_("The die lowers R²"), options, correct="never"))
    def result() -> str:
        scatter(ax, np.arange(ROLLS) + 1, with_die, color=BLUE, gid="with")
        falls = np.sum(with_die < without)
        return _("R² fell in {falls} of {rolls} attempts.", falls=falls, rolls=ROLLS)

    return result


@explorer(N_("Fuel use against horsepower, for you to draw a curve through."))
def guess_the_curve(figure: Figure) -> Drawing:
    """Which curve would a person draw through the cars?"""
    x, y = _cars()
    ax = figure.subplots()
    scatter(ax, x, y, color=BLACK, zorder=3)
    frame_cars(ax)

    def mark(guess: Floats) -> str:
        return _("It has R² = {r_squared:.2f}.", r_squared=_r_squared(y, np.interp(x, *guess)))

    @asks(Sketch(_("Your curve"), ax, x=(x.min(), x.max()), points=40), mark=mark)
    def result() -> str:
        ax.plot(HORSEPOWER, _curve(2)(HORSEPOWER), color=BLUE, gid="curve")
        r_squared = _r_squared(y, _curve(2)(x))
        return _("The blue parabola has R² = {r_squared:.2f}.", r_squared=r_squared)

    return result


@explorer(N_("A polynomial fitted to eight cars, one of which can be moved up and down."))
def chase_a_car(figure: Figure) -> Drawing:
    """How far does a curve follow a single observation?"""
    x, real = load_dataset("cars").loc[FEW_CARS, ["hp", "litermil"]].to_numpy().T
    moves = np.arange(len(x)) == 3
    grid = np.linspace(x.min(), x.max(), 150)

    ax = figure.subplots()
    scatter(ax, x[~moves], real[~moves], color=BLACK, zorder=3, gid="cars")
    frame_cars(ax)
    ax.set(xlim=(40, 275))
    ax.plot([], [], ":", color=GREY, label=_("Before the car was moved"))
    ax.legend(loc="lower right")

    @controls(
        Handle(ax, x=x[moves][0], y="fuel"),
        degree=Slider(_("Degree"), 1, len(x) - 1, start=1),
        fuel=Slider(_("The red car's fuel use"), 0.5, 2.6, start=2.2, step=0.02),
    )
    def draw(degree: int, fuel: float) -> str:
        y = np.where(moves, fuel, real)
        before, after = Legendre.fit(x, real, degree), Legendre.fit(x, y, degree)
        ax.plot(grid, before(grid), ":", color=GREY, gid="before")
        ax.plot(grid, after(grid), color=BLUE, gid="curve")
        ax.plot(x[moves], fuel, "o", color=RED, markersize=8, gid="moved")
        scatter(ax, x[moves], [fuel], color=RED, markersize=26, alpha=0.4)  # round the handle
        return _(
            "R² = {r_squared:.3f}. The curve follows the red car {share:.0f}% of the way.",
            r_squared=_r_squared(y, after(x)),
            share=100 * Legendre.fit(x, moves.astype(float), degree)(x[moves][0]),
        )

    return draw


@explorer(
    N_("Fuel use against horsepower, with a polynomial and its prediction for one new car."),
    size=(8, 3.6),
)
def raise_the_degree(figure: Figure) -> Drawing:
    """Does a curve that fits better also predict sensibly?"""
    x, y = _cars()
    near, far = _near_and_far(figure)
    scatter(near, x, y, color=BLACK)
    scatter(far, x, y, color=BLACK, markersize=3)

    @controls(
        Handle(near, x="power"),
        degree=Slider(_("Degree"), 1, 12, start=1),
        power=Slider(_("Horsepower of a new car"), 55, 335, start=300, step=5),
    )
    def draw(degree: int, power: int) -> str:
        curve = _curve(degree)
        fuel = curve(power)
        for ax in (near, far):
            ax.plot(HORSEPOWER, curve(HORSEPOWER), color=BLUE, gid="curve")
            ax.axvline(power, color=RED, linestyle=":", linewidth=1)
        far.plot(power, fuel, "D", color=RED, markersize=8, gid="prediction")
        make_room(far, FUEL, curve(HORSEPOWER))
        # Beyond the close-up, the diamond waits at the edge as an arrowhead.
        marker = "v" if fuel < FUEL[0] else "^" if fuel > FUEL[1] else "D"
        near.plot(power, np.clip(fuel, *FUEL), marker, color=RED, markersize=8, clip_on=False)
        return _(
            "R² = {r_squared:.3f}. Prediction for the new car: {fuel:.2f} litres per 10 km.",
            r_squared=_r_squared(y, curve(x)),
            fuel=fuel,
        )

    return draw


@explorer(
    N_("Curves fitted to several samples of simulated cars, around the true curve."), size=(8, 3.8)
)
def draw_new_cars(figure: Figure) -> Drawing:
    """How much does a curve depend on which cars we happened to get?"""
    grid = np.linspace(HORSEPOWER[0], HORSEPOWER[-1], 100)
    near, far = _near_and_far(figure)
    near.plot([], [], color=BLUE, label=_("This sample"))
    near.plot([], [], color=SKY, linewidth=1, label=_("Other samples"))
    near.plot([], [], "--", color=BLACK, label=_("The truth"))
    figure.legend(loc="outside lower center", ncols=3, frameon=False)

    @controls(
        degree=Slider(_("Degree"), 1, 12, start=2),
        count=Choice(_("Number of cars"), {32: "32", 320: "320"}),
        seed=DrawAgain(_("Draw a new sample")),
    )
    def draw(degree: int, count: int, seed: int) -> str:
        # Consecutive seeds, so that a click moves the present curve in among the others.
        x, samples = _simulate(count, range(seed, seed + SAMPLES_SHOWN))
        curves = _curves(x, samples, degree, grid)
        for ax in (near, far):
            ax.plot(grid, curves[:-1].T, color=SKY, linewidth=1, gid="others")
            ax.plot(grid, _curve(2)(grid), "--", color=BLACK, gid="truth")
            ax.plot(grid, curves[-1], color=BLUE, gid="curve")
        scatter(near, x, samples[-1], gid="cars")
        make_room(far, FUEL, curves)
        return _(
            "Typical distance to the truth, at new cars: {distance:.3f} litres per 10 km.",
            distance=_to_truth(x, samples, degree),
        )

    return draw


@explorer(N_("R² and adjusted R² of the polynomials of degree 1, 2 and 12."), size=(7, 3.2))
def guess_the_favourite(figure: Figure) -> Drawing:
    """Does adjusted R² see through the overfitted curve?"""
    x, y = _cars()
    plain = np.array([_r_squared(y, _curve(degree)(x)) for degree in THREE_DEGREES])
    names, places = {degree: _degree_name(degree) for degree in THREE_DEGREES}, np.arange(3)

    ax = figure.subplots()
    ax.bar_label(ax.bar(places - 0.2, plain, 0.38, color=BLUE, label="R²"), fmt="%.2f")
    ax.bar(0, 0, color=RED, label=_("Adjusted R²"))
    ax.set_xticks(places, names.values())
    ax.set(xlim=(-0.6, 2.6), ylim=(0, 1.05))
    ax.legend(loc="upper left", ncols=2)

    @asks(Pick(_("Highest adjusted R²"), names, correct=12))
    def result() -> str:
        adjusted = _adjusted(plain, np.array(THREE_DEGREES))
        ax.bar_label(ax.bar(places + 0.2, adjusted, 0.38, color=RED, gid="adjusted"), fmt="%.2f")
        return _("The red bars show adjusted R².")

    return result


@explorer(N_("R² and adjusted R² against the number of pure-noise predictors in the model."))
def add_noise_predictors(figure: Figure) -> Drawing:
    """Can random numbers explain fuel use?"""
    weight = load_dataset("cars")["viktton"].to_numpy()
    n = len(weight)
    most = n - 2  # with these, the intercept and the weight, each car has a coefficient

    ax = figure.subplots()
    ax.plot([], [], "o-", color=BLUE, markersize=4, label="R²")
    ax.plot([], [], "s--", color=RED, markersize=4, label=_("Adjusted R²"))
    ax.legend(loc="upper left", ncols=2)
    ax.set(xlabel=_("Number of noise predictors"), ylabel=_("Share explained"))
    ax.set(xlim=(-0.5, most + 0.5))

    @controls(
        Handle(ax, x="count"),
        count=Slider(_("Number of noise predictors"), 0, most, start=10),
        seed=DrawAgain(),
    )
    def draw(count: int, seed: int) -> str:
        noise = np.random.default_rng(seed).normal(size=(count, n))
        r_squared = _r_squared_by_column(weight, *noise)
        adjusted = _adjusted(r_squared[:most], np.arange(min(count + 1, most)) + 1)
        ax.plot(r_squared, "o-", color=BLUE, markersize=4, gid="plain")
        ax.plot(adjusted, "s--", color=RED, markersize=4, gid="adjusted")
        make_room(ax, (0.5, 1.1), adjusted, step=0.5)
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
