"""Categories as predictors: coding, reference levels and separate slopes."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from statkit.base.language import N_, _
from statkit.base.types import Floats
from statkit.data.datasets import load_dataset
from statkit.plots.style import BLACK, BLUE, GREY, ORANGE, RED, scatter
from statkit.teaching.controls import Choice, DrawAgain, Slider
from statkit.teaching.explorer import Drawing, controls, explorer

# Colour, marker and line style of a dummy's two groups.
LOOKS = [(BLUE, "o", "-"), (ORANGE, "^", "--")]
CODINGS = [(0, 1), (1, 0), (1, 2), (-1, 1)]
GEARS = (3, 4, 5)


def plot_groups(ax: Axes, x: ArrayLike, y: ArrayLike, dummy: ArrayLike) -> None:
    """Draw the rows where `dummy` is 0 as blue circles, and the others as orange triangles."""
    for group, (colour, marker, _style) in enumerate(LOOKS):
        rows = np.asarray(dummy) == group
        points = np.asarray(x)[rows], np.asarray(y)[rows]
        scatter(ax, *points, color=colour, marker=marker, markersize=7, gid=f"points {group}")


def plot_lines(ax: Axes, x: ArrayLike, *heights: ArrayLike) -> None:
    """Draw the line of each of the two groups."""
    for group, (colour, _marker, style) in enumerate(LOOKS):
        ax.plot(x, heights[group], style, color=colour, gid=f"line {group}")


def label_students(ax: Axes) -> None:
    """Name the axes and the groups of a picture of the students."""
    ax.set(xlabel=_("SAT score"), ylabel=_("GPA (synthetic data)"))
    _name_groups(ax, _("Low attendance"), _("High attendance"))


def label_gearboxes(ax: Axes) -> None:
    """Name the axes and the groups of a picture of the cars."""
    ax.set(xlabel=_("Horsepower"), ylabel=_("Fuel use (litres per 10 km)"))
    _name_groups(ax, _("Automatic gearbox"), _("Manual gearbox"))


def _name_groups(ax: Axes, *names: str) -> None:
    for name, (colour, marker, _style) in zip(names, LOOKS, strict=True):
        scatter(ax, [], [], color=colour, marker=marker, label=name)
    ax.legend(loc="upper left")


def _coefficients(y: Floats, *columns: Floats) -> Floats:
    return np.linalg.lstsq(np.column_stack([np.ones(len(y)), *columns]), y, rcond=None)[0]


def _arrow(ax: Axes, x: float, start: float, end: float, label: str) -> None:
    """Show a coefficient as the step from one height to another."""
    ax.plot([x, x], [start, end], color=RED, gid="step")
    ax.plot(x, end, marker="^" if end > start else "v", color=RED)
    ax.annotate(label, (x, (start + end) / 2), (7, 0), textcoords="offset points", va="center")


@explorer(N_("Two parallel lines through the synthetic students, and the dummy's coefficient."))
def flip_the_coding(figure: Figure) -> Drawing:
    """What changes when the two groups get other numbers?"""
    gpa = load_dataset("gpa")
    x, y = gpa["SAT"].to_numpy(), gpa["GPA"].to_numpy()
    high = (gpa["high_attendance"] == "yes").to_numpy()
    ends = np.array([1500, 2130])

    ax = figure.subplots()
    plot_groups(ax, x, y, high)
    ax.plot([], [], color=BLACK, alpha=0.2, linewidth=8, label=_("The line where D = 0"))
    label_students(ax)
    ax.set(xlim=ends, ylim=(2.3, 4))

    names = {codes: _("{low} and {high}", low=codes[0], high=codes[1]) for codes in CODINGS}

    @controls(coding=Choice(_("D for low and high attendance"), names))
    def draw(coding: tuple[int, int]) -> str:
        b0, b1, b2 = _coefficients(y, x, np.where(high, coding[1], coding[0]))
        ax.plot(ends, b0 + b1 * ends, color=BLACK, alpha=0.2, linewidth=8, gid="baseline")
        plot_lines(ax, ends, *(b0 + b1 * ends + b2 * code for code in coding))
        _arrow(ax, 2060, b0 + b1 * 2060, b0 + b1 * 2060 + b2, "b₂")
        return f"b₀ = {b0:.3f}, b₁ = {b1:.4f}, b₂ = {b2:.3f}"

    return draw


@explorer(N_("Fuel use by number of gears, with the steps from the reference level to the others."))
def choose_the_reference(figure: Figure) -> Drawing:
    """Which comparisons do the coefficients make?"""
    cars = load_dataset("cars")
    gear, y = cars["gear"].to_numpy(), cars["litermil"].to_numpy()

    ax = figure.subplots()
    scatter(ax, gear - 0.12, y)
    ax.set(xlabel=_("Number of gears"), ylabel=_("Fuel use (litres per 10 km)"))
    ax.set(xticks=GEARS, xlim=(2.5, 5.6), ylim=(0.5, 2.4))

    @controls(reference=Choice(_("Reference level"), {level: str(level) for level in GEARS}))
    def draw(reference: int) -> str:
        others = [level for level in GEARS if level != reference]
        intercept, *steps = _coefficients(y, *(gear == level for level in others))
        heights = intercept + np.insert(steps, GEARS.index(reference), 0)
        left, right = np.subtract(GEARS, 0.25), np.add(GEARS, 0.1)
        ax.axhline(intercept, color=GREY, linestyle="--", linewidth=1.2, gid="intercept")
        ax.hlines(heights, left, right, color=BLUE, gid="predictions")
        for level, step in zip(others, steps, strict=True):
            _arrow(ax, level + 0.15, intercept, intercept + step, f"{step:+.3f}")
        return _(
            "Intercept: {intercept:.3f}. Predictions for 3, 4 and 5 gears: {predictions}.",
            intercept=intercept,
            predictions=", ".join(f"{height:.3f}" for height in heights),
        )

    return draw


@explorer(N_("Simulated cars with two kinds of gearbox, and a fitted line for each kind."))
def parallel_or_separate(figure: Figure) -> Drawing:
    """How different can two slopes look by chance?"""
    cars = load_dataset("cars")
    hp, manual, fuel = (cars[name].to_numpy() for name in ("hp", "am", "litermil"))
    x, ends = hp / 100, np.array([40, 350])
    parallel = _coefficients(fuel, x, manual) @ [np.ones_like(x), x, manual]
    noise = np.std(fuel - parallel, ddof=3)

    ax = figure.subplots()
    label_gearboxes(ax)
    ax.set(xlim=ends, ylim=(0, 3.2))

    @controls(
        separate=Choice(_("Fitted lines"), {False: _("Parallel"), True: _("Separate slopes")}),
        difference=Slider(_("True difference in slope"), -0.4, 0.4, start=0.0, step=0.05),
        seed=DrawAgain(),
    )
    def draw(separate: bool, difference: float, seed: int) -> str:
        truth = parallel + difference * (x - x.mean()) * manual
        y = truth + np.random.default_rng(seed).normal(0, noise, len(x))
        if separate:
            b0, b1, b2, b3 = _coefficients(y, x, manual, x * manual)
        else:
            b0, b1, b2, b3 = *_coefficients(y, x, manual), 0
        plot_groups(ax, hp, y, manual)
        plot_lines(ax, ends, b0 + b1 * ends / 100, b0 + b2 + (b1 + b3) * ends / 100)
        return _(
            "Slope of manual minus slope of automatic: {b3:.2f} per 100 hp. SSE: {sse:.3f}.",
            b3=b3,
            sse=np.sum((y - (b0 + b1 * x + (b2 + b3 * x) * manual)) ** 2),
        )

    return draw
