"""Additive models: a sum of effects, backfitting, parallel curves and a surface."""

from functools import cache
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from statkit.base.language import N_, _
from statkit.base.types import Floats
from statkit.data.datasets import load_dataset
from statkit.fitting.additive import gam
from statkit.fitting.linear import lm
from statkit.methods.smoothing_spline import smoothing_spline
from statkit.plots.style import BLACK, BLUE, GREEN, GREY, RED, figure, scatter
from statkit.teaching.controls import Slider, Toggle
from statkit.teaching.explorer import Drawing, Explorer, controls, explorer
from statkit.teaching.guesses import Pick, Sketch, asks
from statkit.teaching.handles import Handle
from statkit.teaching.wage_plots import (
    EDUCATION,
    PREDICTORS,
    label_wage_axes,
    level_look,
    relabel,
)

NATURAL = "wage ~ ns(year, 4) + ns(age, 5) + education"
SMOOTH = "wage ~ s(year, 4) + s(age, 5) + education"
LOCAL = "wage ~ s(year, df=4) + lo(age, span=0.7) + education"
SURFACE = "lo(year, age, span=0.5)"
EFFECT = N_("Effect (thousands of dollars)")
YEARS = np.arange(2003, 2010)
WORKING_AGES = np.arange(25, 66)  # every level of education has men of these ages
TRUTH: dict[str, Any] = {"color": BLACK, "linestyle": "--", "linewidth": 1.3}


def _show_effects(formula: str, colour: str) -> Figure:
    alt = _("Three partial effects on wage: year rises a little, age arches, education climbs.")
    return relabel(gam(formula, load_dataset("wage")).plot(color=colour), _(EFFECT), alt)


def show_natural_splines() -> Figure:
    return _show_effects(NATURAL, RED)


def show_smoothing_splines() -> Figure:
    return _show_effects(SMOOTH, BLUE)


def show_chosen_smoothness() -> Figure:
    return _show_effects("wage ~ s(year) + s(age) + education", BLUE)


def show_too_stiff() -> Figure:
    evenings = load_dataset("seoul_bikes").query("open == 'yes' and hour == 18")
    grid = pd.DataFrame({"temperature": np.arange(-14, 38), "humidity": 50})
    fig, ax = figure(alt=_("Bikes against temperature. Only the freer curve falls in the heat."))
    scatter(ax, evenings["temperature"], evenings["bikes"], markersize=4)
    for term, colour, dashes in ("s(temperature, 2)", RED, "--"), ("s(temperature)", BLUE, "-"):
        curve = gam(f"bikes ~ {term} + s(humidity)", evenings).predict(grid)
        ax.plot(grid["temperature"], curve, dashes, color=colour, linewidth=3, label=term)
    ax.set(xlabel=_("Temperature (°C)"), ylabel=_("Bikes rented, 6 to 7 pm"))
    ax.legend(loc="upper left")
    return fig


def show_local_regression() -> Figure:
    return _show_effects(LOCAL, GREEN)


def show_surface() -> Figure:
    fig, (left, right) = figure(1, 2, size=(9, 4.4), width_ratios=[3, 2])
    left.set_axis_off()
    box = fig.add_subplot(left.get_subplotspec(), projection="3d")
    gam(f"wage ~ {SURFACE} + education", load_dataset("wage")).plot(ax=[box, right])
    alt = _("The joint effect of year and age as a surface, and that of education.")
    return relabel(fig, _(EFFECT), alt)


@explorer(N_("The three partial effects on one scale, with one man marked in each."), (8, 3.4))
def add_up_the_effects(figure: Figure) -> Drawing:
    """How does a prediction come out of the three panels, and which of them counts most?"""
    wage = load_dataset("wage")
    fit = lm(NATURAL, wage)
    values = {"year": YEARS, "age": np.arange(18, 81), "education": list(EDUCATION)}
    places = values | {"education": np.arange(1, 6)}
    effects = {
        name: pd.Series(fit.partial_effect(term, {name: x})["fit"].to_numpy(), places[name])
        for term, (name, x) in zip(fit.terms, values.items(), strict=True)
    }

    panels = dict(zip(effects, figure.subplots(1, 3, sharey=True), strict=True))
    for name, ax in panels.items():
        ax.axhline(0, color=GREY, linewidth=1)
        ax.plot(effects[name], "s" if name == "education" else "-", color=RED)
        ax.set(xlabel=_(PREDICTORS[name]), ylim=(-42, 42), xmargin=0.08)
    panels["year"].set(ylabel=_(EFFECT), xticks=YEARS[::2])
    panels["education"].set_xticks(places["education"])

    def handle(name: str) -> Handle:
        return Handle(panels[name], x=name, y=lambda man: effects[name][man[name]])

    @controls(
        *map(handle, effects),
        year=Slider(_(PREDICTORS["year"]), 2003, 2009, start=2008, hidden=True),
        age=Slider(_(PREDICTORS["age"]), 18, 80, start=25, hidden=True),
        education=Slider(_(PREDICTORS["education"]), 1, 5, start=4, hidden=True),
    )
    def draw(**man: int) -> str:
        parts = [effects[name][man[name]] for name in panels]
        for (name, ax), part in zip(panels.items(), parts, strict=True):
            ax.plot([man[name]] * 2, [0, part], "o-", color=BLACK, markevery=[1], gid="effect")
        added = " ".join(f"{'−' if part < 0 else '+'} {abs(part):.1f}" for part in parts)
        mean = wage["wage"].mean()
        total = f"{mean:.1f} {added} = {mean + sum(parts):.1f}"
        return _(
            "{year}, age {age}, {level}. Predicted wage: {total}",
            year=man["year"],
            age=man["age"],
            level=_([*EDUCATION.values()][man["education"] - 1]).lower(),
            total=total,
        )

    return draw


@cache
def _level_curves(interact: bool, column: str = "fit") -> Floats:
    """Return the predicted wages of 2006, with a row for each level and a column for each age."""
    formula = NATURAL.replace("+ education", "* education") if interact else NATURAL
    ages = pd.MultiIndex.from_product([EDUCATION, WORKING_AGES], names=["education", "age"])
    rows = ages.to_frame().assign(year=2006)
    predicted = lm(formula, load_dataset("wage")).predict(rows, interval="confidence")
    return predicted[column].to_numpy().reshape(len(EDUCATION), -1)


def _stage_levels(ax: Axes) -> None:
    label_wage_axes(ax)
    ax.set(xlim=(24, 66), ylim=(50, 185))


@explorer(N_("Wage against age for men with high school, and one point for an advanced degree."))
def guess_the_other_curve(figure: Figure) -> Drawing:
    """Is a degree worth the same at every age?"""
    levels, at_45 = list(EDUCATION), 45 - WORKING_AGES[0]
    school, advanced = _level_curves(True)[[1, -1]]
    looks = [level_look(levels[1]), level_look(levels[-1])]

    ax = figure.subplots()
    _stage_levels(ax)
    ax.plot(WORKING_AGES, school, **looks[0])
    ax.plot(45, advanced[at_45], "o", color=looks[1]["color"], markersize=9)
    for level, height in (levels[1], school[at_45] - 13), (levels[-1], advanced[at_45] + 9):
        ax.text(45, height, _(EDUCATION[level]), ha="center")

    @asks(Sketch(_("The curve for an advanced degree"), ax, x=(25, 65)))
    def result() -> str:
        gaps = advanced - school
        for row, look in zip((1, -1), looks, strict=True):
            ends = (_level_curves(True, end)[row] for end in ("lower", "upper"))
            ax.fill_between(WORKING_AGES, *ends, color=look["color"], alpha=0.2, lw=0, gid="band")
        ax.plot(WORKING_AGES, school + gaps[at_45], ":", color=BLACK, gid="parallel")
        ax.plot(WORKING_AGES, advanced, color=looks[1]["color"], linewidth=3, gid="own")
        return _(
            "The gap is {young:.0f} at age 30 and {old:.0f} at 45. The dotted curve is parallel.",
            young=gaps[30 - WORKING_AGES[0]],
            old=gaps[at_45],
        )

    return result


@explorer(N_("Predicted wage against age, with one curve for each level of education."))
def parallel_curves(figure: Figure) -> Drawing:
    """What does a model rule out by adding its terms?"""
    ax = figure.subplots()
    for level, name in reversed(EDUCATION.items()):
        ax.plot([], [], label=_(name), **level_look(level))
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), handlelength=3)
    _stage_levels(ax)

    def gap(age: int, interact: bool) -> Floats:
        return _level_curves(interact)[[1, -1], age - WORKING_AGES[0]]

    @controls(
        Handle(ax, x="age", y=lambda values: gap(**values).mean()),
        age=Slider(_("Age (years)"), 25, 65, start=30),
        interact=Toggle(_("Give each level its own curve")),
    )
    def draw(age: int, interact: bool) -> str:
        for level, curve in zip(EDUCATION, _level_curves(interact), strict=True):
            ax.plot(WORKING_AGES, curve, gid=level, **level_look(level))
        school, advanced = gap(age, interact)
        ax.plot([age, age], [school, advanced], "o-", color=BLACK, gid="gap")
        return _(
            "At age {age}, advanced degree minus high school: {gap:.1f}.",
            age=age,
            gap=advanced - school,
        )

    return draw


def true_curves(x: Floats) -> Floats:
    """Return f₁ of the first row of x and f₂ of the second."""
    return np.array([np.sin(np.pi * x[0]), 1.5 * x[1] + 1.5 * x[1] ** 2])


def simulate(correlation: float, n: int = 150) -> tuple[Floats, Floats]:
    """Return two predictors on (-1, 1), one in each row, and an additive response."""
    first, other, noise = np.random.default_rng(1).normal(size=(3, n))
    second = correlation * first + np.sqrt(1 - correlation**2) * other
    x = 2 * np.vectorize(NormalDist().cdf)([first, second]) - 1
    return x, true_curves(x).sum(axis=0) + 0.25 * noise


def _backfit(correlation: float, steps: int) -> tuple[Floats, Floats, Floats, Floats]:
    """Return x, the centred y, and the estimated and the true curves at x."""
    x, y = simulate(correlation)
    smoothers = [smoothing_spline(row, None, df=7) for row in x]
    centred, f = y - y.mean(), np.zeros_like(x)
    for step in range(steps):
        j = step % 2
        f[j] = smoothers[j].smooth(centred - f[1 - j]).fitted
    truth = true_curves(x)
    return x, centred, f, truth - truth.mean(axis=1, keepdims=True)


@explorer(N_("Two correlated predictors, and the true curve of each."), (8, 3.3))
def guess_the_first_step(figure: Figure) -> Drawing:
    """What does a curve pick up before the other term has been fitted?"""
    x, centred, f, truth = _backfit(0.9, steps=1)
    pairs, *panels = figure.subplots(1, 3)
    scatter(pairs, *x, markersize=4)
    pairs.set(xlabel="$x_1$", ylabel="$x_2$", title=_("The predictors"))
    for j, ax in enumerate(panels):
        order = np.argsort(x[j])
        ax.plot(x[j, order], truth[j, order], **TRUTH)
        ax.set(xlabel=f"$x_{j + 1}$", ylim=(-3.2, 4.2))
        ax.set_title(_("True curve") + f" $f_{j + 1}$")

    options = {
        "less": _("Rises less than the true curve"),
        "same": _("Follows the true curve"),
        "more": _("Rises more than the true curve"),
    }

    @asks(Pick(_("The first estimate of f₁"), options, correct="more"))
    def result() -> str:
        order = np.argsort(x[0])
        scatter(panels[0], x[0], centred, markersize=4, gid="partial")
        panels[0].plot(x[0, order], f[0, order], color=RED, linewidth=3.5, gid="estimate")
        return _("The red curve is the first estimate.")

    return result


@explorer(N_("Two panels of partial residuals, each with its true curve and the present estimate."))
def backfitting_steps(figure: Figure) -> Drawing:
    """How do two curves share out a response, and what slows them down?"""
    panels = figure.subplots(1, 2, sharey=True)
    for j, ax in enumerate(panels, start=1):
        ax.set(xlabel=f"$x_{j}$", xlim=(-1, 1), ylim=(-3.2, 4.2), xticks=[-1, 0, 1])
        ax.set_title(rf"$y - \bar y - \hat f_{3 - j}(x_{3 - j})$")
    panels[0].set_ylabel(_("Partial residual"))
    panels[0].plot([], [], label=_("True curve"), **TRUTH)
    panels[0].plot([], [], color=RED, linewidth=3.5, label=_("Just refitted"))
    panels[0].plot([], [], color=BLUE, label=_("Held fixed"))
    panels[0].legend(loc="upper left")

    @controls(
        steps=Slider(_("Steps taken"), 0, 40, start=1),
        correlation=Slider(_("Correlation of the predictors"), 0.0, 0.95, start=0.9, step=0.05),
    )
    def draw(steps: int, correlation: float) -> str:
        x, centred, f, truth = _backfit(correlation, steps)
        for j, ax in enumerate(panels):
            order, is_new = np.argsort(x[j]), steps > 0 and j == (steps - 1) % 2
            look: Any = {"color": RED, "linewidth": 3.5} if is_new else {"color": BLUE}
            scatter(ax, x[j], centred - f[1 - j], markersize=4, gid="partial")
            ax.plot(x[j, order], f[j, order], gid="estimate", **look)
            ax.plot(x[j, order], truth[j, order], gid="truth", **TRUTH)
        return _(
            "SSE: {sse:.1f}. Typical distance from the true curves: {distance:.2f}.",
            sse=np.sum((centred - f.sum(axis=0)) ** 2),
            distance=np.sqrt(np.mean((f - truth) ** 2)),
        )

    return draw


@explorer(N_("Contours over age and year, and a slice through them at one age."), (8, 3.7))
def slice_the_surface(figure: Figure) -> Drawing:
    """Did wages rise equally at all ages?"""
    wage, ages = load_dataset("wage"), np.arange(20, 71)
    rows = pd.MultiIndex.from_product([YEARS, ages], names=["year", "age"]).to_frame()
    joint = gam(f"wage ~ {SURFACE} + education", wage).partial_effect(SURFACE, rows)
    heights = joint["fit"].to_numpy().reshape(len(YEARS), -1)
    slope = gam("wage ~ year + lo(age, span=0.5) + education", wage).coef["year"]
    additive = slope * (YEARS - YEARS[0])

    above, side = figure.subplots(1, 2, width_ratios=[4, 3])
    levels = np.arange(-40, 16, 5)
    above.contourf(ages, YEARS, heights, levels, cmap="YlGn", alpha=0.6)
    lines = above.contour(ages, YEARS, heights, levels, colors=BLACK, linewidths=0.6)
    above.clabel(lines, [-20, -10, 0, 5, 10])
    above.set(xlabel=_("Age (years)"), ylabel=_(PREDICTORS["year"]), title=_(EFFECT))
    side.axhline(0, color=GREY, linewidth=1)
    side.plot([], [], "o-", color=RED, label=_("Slice of the surface"))
    side.plot(YEARS, additive, "--", color=BLUE, label=_("Additive model"), gid="additive")
    side.set(xlabel=_(PREDICTORS["year"]), title=_("Change since 2003"))
    side.set(xticks=YEARS[::2], ylim=(-5, 15))
    side.legend(loc="upper left")

    @controls(Handle(above, x="age", y=2006), age=Slider(_("Age (years)"), 20, 70, start=25))
    def draw(age: int) -> str:
        change = heights[:, age - ages[0]] - heights[0, age - ages[0]]
        above.plot([age, age], YEARS[[0, -1]], color=RED, linewidth=3, gid="cut")
        side.plot(YEARS, change, "o-", color=RED, gid="slice")
        return _(
            "Change from 2003 to 2009 at age {age}: {joint:.1f}. Additive model: {additive:.1f}.",
            age=age,
            joint=change[-1],
            additive=additive[-1],
        )

    return draw


def turn_the_surface() -> Explorer:
    """Open `slice_the_surface` under the name that students' saved notebooks call."""
    return slice_the_surface()
