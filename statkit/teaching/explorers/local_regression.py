"""The moving window, the span and many predictors (Seoul, slides 32-37)."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from statkit.base.language import N_, _
from statkit.base.types import Floats
from statkit.data.datasets import load_dataset
from statkit.fitting.linear import lm
from statkit.fitting.local import loess
from statkit.fitting.varying import varying_coefficients
from statkit.methods.local_regression import LoessSmoother
from statkit.plots import style
from statkit.plots.style import BLACK, BLUE, GREY, ORANGE, RED, scatter
from statkit.teaching.controls import Choice, DrawAgain, Slider, Toggle
from statkit.teaching.exercises.local_regression import wage_with_college
from statkit.teaching.explorer import Drawing, controls, explorer
from statkit.teaching.explorers.smoothing_splines import AGES
from statkit.teaching.guesses import GUESSED, Number, Sketch, asks
from statkit.teaching.handles import Handle, Window
from statkit.teaching.wage_plots import plot_wages

GRID = np.linspace(0, 1, 51)
NOISE = 0.3
DEGREES = {0: N_("0: mean"), 1: N_("1: line"), 2: N_("2: parabola")}


def truth(x: Floats) -> Floats:
    """The regression function of the simulated data."""
    return np.sin(2 * np.pi * x)


def _degrees() -> Choice:
    return Choice(_("Degree"), {degree: _(name) for degree, name in DEGREES.items()}, start=1)


def _plot_truth(ax: Axes) -> None:
    ax.plot(GRID, truth(GRID), "--", color=BLACK, linewidth=1.5, label=_("True curve"), zorder=4)


def two_windows() -> Figure:
    """Draw local lines through simulated data: one at the edge, and one inside (slide 33)."""
    random = np.random.default_rng(3)
    x = random.uniform(size=100)
    y = truth(x) + NOISE * random.normal(size=100)
    smoother = LoessSmoother(x, span=0.3, degree=1, surface="direct")
    curve = smoother.smooth(y)

    alt = _("Simulated points, with the weights and the local line at two target points.")
    figure, panels = style.figure(1, 2, alt=alt, size=(7.6, 3.8), sharey=True)
    for ax, x0 in zip(panels, [0.05, 0.4], strict=True):
        weights = smoother.local_weights(x0)
        near = np.flatnonzero(weights)[x[weights > 0].argsort()]
        line = curve.local_polynomial(x0)
        ax.fill_between(x[near], -2, weights[near] - 2, color=ORANGE, alpha=0.4, label=_("Weights"))
        scatter(ax, x, y, markersize=4, alpha=0.5)
        scatter(ax, x[near], y[near], color=RED, markersize=5)
        _plot_truth(ax)
        ax.plot(GRID, curve(GRID), color=BLUE, label=_("Local regression"))
        ax.plot(x[near], line(x[near]), color=RED, label=_("Local line"))
        ax.plot(x0, line(np.array([x0])), "D", color=BLACK, markersize=7, zorder=5)
        ax.set(title=f"x₀ = {x0}", xlabel="x", ylim=(-2, 2))
    panels[0].set_ylabel("y")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


@explorer(N_("The number of workers of each age, and the window around age 30."))
def guess_the_window(figure: Figure) -> Drawing:
    """How far must the window reach where the workers are few?"""
    x = load_dataset("wage")["age"].to_numpy(float)
    ages, first, counts = np.unique(x, return_index=True, return_counts=True)
    smoother = LoessSmoother(x, span=0.3, degree=1, surface="direct")
    ax = figure.subplots()
    ax.vlines(ages, 0, counts, color=GREY, linewidth=5)
    ax.set(xlabel=_("Age (years)"), ylabel=_("Number of workers"), xlim=(16, 82), ylim=(0, 135))
    ax.plot([30, 75], [125, 125], "D", color=BLACK, markersize=7, zorder=3)

    def window(x0: int) -> Floats:
        inside = smoother.local_weights(x0)[first] > 0
        ax.vlines(ages[inside], 0, counts[inside], color=BLUE, linewidth=5)
        ax.plot(ages[inside][[0, -1]], [125, 125], color=BLUE, gid=f"window{x0}")
        return ages[inside]

    def mark(youngest: float) -> None:
        ax.plot([youngest, 80], [125, 125], gid="guess", **GUESSED)

    window(30)

    @asks(Number(_("Youngest neighbour"), 18, 75), Handle(ax, x="guess", y=125.0), mark=mark)
    def result() -> str:
        return _("The window around 75 reaches down to age {age:.0f}.", age=window(75)[0])

    return result


@explorer(N_("Wage against age with one local fit, above the weights that it uses."), size=(7, 3.9))
def slide_the_window(figure: Figure) -> Drawing:
    """How do many local fits become one curve?"""
    wage = load_dataset("wage")
    x, y = wage[["age", "wage"]].to_numpy(float).T
    ages, first = np.unique(x, return_index=True)
    top, bottom = figure.subplots(2, 1, sharex=True, height_ratios=[3, 1])
    plot_wages(top, wage, alpha=0.2)
    top.set(xlabel="", xlim=(16, 82), ylim=(30, 170))
    bottom.set(xlabel=_("Age (years)"), ylabel=_("Weights"), ylim=(0, 1.1))

    @controls(
        Window(top, x, centre="x0"),
        x0=Slider(_("Target age x₀"), 18, 80, start=30),
        span=Slider(_("Span"), 0.15, 1.0, start=0.3, step=0.05),
        degree=_degrees(),
        whole=Toggle(_("Show the whole curve")),
    )
    def draw(x0: int, span: float, degree: int, whole: bool) -> str:
        smoother = LoessSmoother(x, span=span, degree=degree, surface="direct")
        curve, weights = smoother.smooth(y), smoother.local_weights(x0)
        local, window = curve.local_polynomial(x0), ages[weights[first] > 0]
        traced = AGES[(x0 >= AGES) | whole]
        height = local(np.array([x0]))[0]
        top.axvspan(window[0] - 0.5, window[-1] + 0.5, color=ORANGE, alpha=0.15, linewidth=0)
        top.plot(traced, curve(traced), color=BLUE, gid="curve")
        top.plot(window, local(window), color=RED, linewidth=2.5, gid="local")
        top.plot(x0, height, "D", color=BLACK, markersize=7, gid="prediction")
        bottom.vlines(ages, 0, weights[first], color=ORANGE, linewidth=4, gid="weights")
        return _(
            "{n} workers aged {low:.0f} to {high:.0f} have weight. Prediction: {height:.1f}.",
            n=np.count_nonzero(weights),
            low=window[0],
            high=window[-1],
            height=height,
        )

    return draw


@explorer(N_("Local regressions fitted to 30 simulated samples, their mean, and the true curve."))
def bias_and_variance(figure: Figure) -> Drawing:
    """What goes wrong when the span is too small, and what when it is too large?"""
    x = np.linspace(0, 1, 101)
    samples = truth(x) + NOISE * np.random.default_rng(0).normal(size=(30, len(x)))
    ax = figure.subplots()
    _plot_truth(ax)
    ax.plot([], [], color=GREY, linewidth=0.8, label=_("One sample's fit"))
    ax.plot([], [], color=BLUE, label=_("Mean of the fits"))
    ax.legend(loc="upper right")
    ax.set(xlabel="x", ylabel="y", xlim=(0, 1), ylim=(-1.8, 1.8))

    @controls(span=Slider(_("Span"), 0.06, 1.0, start=0.6, step=0.02), degree=_degrees())
    def draw(span: float, degree: int) -> str:
        smoother = LoessSmoother(x, span=span, degree=degree, surface="direct")
        fits = np.array([smoother.smooth(y).fitted for y in samples])
        lines = [np.column_stack([x, fit]) for fit in fits]
        ax.add_collection(LineCollection(lines, color=GREY, linewidth=0.6, alpha=0.6, gid="fits"))
        ax.plot(x, fits.mean(axis=0), color=BLUE, gid="mean")
        return _(
            "Squared bias {bias:.4f} + variance {variance:.4f} ≈ mean squared error {total:.4f}",
            bias=np.mean((fits.mean(axis=0) - truth(x)) ** 2),
            variance=fits.var(axis=0).mean(),
            total=np.mean((fits - truth(x)) ** 2),
        )

    return draw


def show_lecture_curves(close_up: bool = False) -> Figure:
    """Draw the spans of slides 34 and 37. A hall needs the close-up to see the waves."""
    wage = load_dataset("wage")
    alt = _("Local regressions of wage on age. The smallest span gives a wavy curve.")
    figure, panels = style.figure(1, 2, alt=alt, size=(8, 3.8), sharey=True)
    for ax, wide in zip(panels, [0.7, 0.5], strict=True):
        plot_wages(ax, wage, alpha=0.15)
        for span, dashes, colour in [(0.2, "--", RED), (wide, "-", BLUE)]:
            curve = loess("wage ~ age", wage, span=span).predict(AGES)
            ax.plot(AGES, curve, dashes, color=colour, label=f"{_('Span')} {span}")
        if close_up:
            ax.set_ylim(50, 135)
        ax.legend(loc="lower center" if close_up else "upper right")
        ax.label_outer()
    return figure


def show_errors(lines: pd.DataFrame, parabolas: pd.DataFrame) -> Figure:
    """Draw the cross-validated errors of two tables from `compare`, against the span."""
    figure, ax = style.figure(alt=_("Cross-validated RMSE against span, for lines and parabolas."))
    ax.plot(lines["cv_rmse"], "s--", color=RED, label=_(DEGREES[1]))
    ax.plot(parabolas["cv_rmse"], "o-", color=BLUE, label=_(DEGREES[2]))
    ax.set(xlabel=_("Span"), ylabel=_("RMSE in cross-validation"))
    ax.legend(title=_("Degree"), loc="upper left")
    return figure


def _stage_gap(ax: Axes, xlabel: str) -> pd.DataFrame:
    """Draw the one wage gap that `lm` finds, and return the data."""
    wage = wage_with_college()
    ax.axhline(lm("wage ~ college", wage).coef["college"], color=RED, linestyle="--")
    ax.set(xlabel=xlabel, ylabel=_("Wage gap (thousands of dollars)"), ylim=(-10, 70))
    return wage


def _plot_gap(ax: Axes, t: Floats, gap: pd.DataFrame) -> None:
    ax.plot(t, gap["fit"], color=BLUE, gid="gap")
    ax.fill_between(t, gap["lower"], gap["upper"], color=BLUE, alpha=0.2, linewidth=0, gid="band")


@explorer(N_("The wage gap between graduates and others, against age."))
def guess_the_gap(figure: Figure) -> Drawing:
    """Is a degree worth the same at every age?"""
    ax = figure.subplots()
    by_age = varying_coefficients(
        "wage ~ college", _stage_gap(ax, _("Age (years)")), by="age", span=0.5
    )
    ages = np.arange(22.0, 77.0)  # those of the graduates
    ax.set(xlim=(20, 78))

    @asks(Sketch(_("The gap at each age"), ax, x=(22, 76)))
    def result() -> str:
        _plot_gap(ax, ages, by_age.coefficient_curve("college", ages))
        return _("The blue curve is the estimate, with its pointwise 95% confidence band.")

    return result


def show_gap_over_time() -> Figure:
    """Draw the time-varying coefficient of slide 35."""
    figure, ax = style.figure(alt=_("The wage gap hardly changes from 2003 to 2009."))
    by_year = varying_coefficients(
        "wage ~ college", _stage_gap(ax, _("Year")), by="year", span=0.75
    )
    years = np.arange(2003.0, 2010.0)
    _plot_gap(ax, years, by_year.coefficient_curve("college", years))
    return figure


@explorer(
    N_("The side of a cube that holds a tenth of the data, against the number of predictors.")
)
def guess_the_side(figure: Figure) -> Drawing:
    """How much of each predictor's range does a tenth of the data take up?"""
    p = np.arange(1, 21)
    sides = 0.1 ** (1 / p)
    ax = figure.subplots()
    ax.plot(p[:2], sides[:2], "o", color=BLUE)
    ax.axvline(10, color=GREY, linestyle=":")
    ax.set(xlabel=_("Number of predictors"), ylabel=_("Side of the window"))
    ax.set(xlim=(0, 21), xticks=[1, 2, 5, 10, 15, 20], ylim=(0, 1.02))

    def mark(side: float) -> None:
        ax.plot([9, 11], [side, side], gid="guess", **GUESSED)

    question = Number(_("Side of the window"), 0, 1, step=0.02)

    @asks(question, Handle(ax, x=10.0, y="guess"), mark=mark)
    def result() -> str:
        ax.plot(p, sides, "o-", color=BLUE, gid="sides")
        return _("With 10 predictors the side is {side:.2f}.", side=sides[9])

    return result


def _local_plane(X: Floats, y: Floats, centre: Floats, span: float) -> tuple[float, Floats]:
    """Return the local linear fit at a point, and the weights. `loess` stops at 4 predictors."""
    distance = np.linalg.norm(X - centre, axis=1)
    radius = np.sort(distance)[round(span * len(y)) - 1]
    weights = np.maximum(1 - (distance / radius) ** 3, 0) ** 3
    design = np.column_stack([np.ones(len(y)), X - centre])
    weighted = design.T * weights
    return np.linalg.solve(weighted @ design, weighted @ y)[0], weights


@explorer(
    N_("The nearest neighbours of a point among many predictors, and the curve that they give."),
    size=(7.6, 3.8),
)
def add_predictors(figure: Figure) -> Drawing:
    """How near are the nearest neighbours, when there are many predictors?"""
    left, right = figure.subplots(1, 2)
    left.set(
        xlabel="x₁", ylabel="x₂", xlim=(0, 1), ylim=(0, 1), title=_("Neighbours of the centre")
    )
    right.set(xlabel="x₁", ylabel="y", xlim=(0, 1), ylim=(-2, 2))
    _plot_truth(right)
    right.plot([], [], color=BLUE, label=_("Local regression"))
    right.legend(loc="upper right")

    @controls(
        predictors=Slider(_("Number of predictors"), 1, 20, start=10),
        span=Slider(_("Span"), 0.06, 0.5, start=0.1, step=0.02),
        seed=DrawAgain(),
    )
    def draw(predictors: int, span: float, seed: int) -> str:
        random = np.random.default_rng(seed)
        available = random.uniform(size=(500, 20))
        X, y = available[:, :predictors], truth(available[:, 0]) + NOISE * random.normal(size=500)
        centres = np.full((len(GRID), predictors), 0.5)
        centres[:, 0] = GRID
        fits, weights = zip(*(_local_plane(X, y, each, span) for each in centres), strict=True)
        near = available[weights[len(GRID) // 2] > 0]
        scatter(left, available[:, 0], available[:, 1], markersize=3, alpha=0.4, gid="all")
        scatter(left, near[:, 0], near[:, 1], color=RED, markersize=5, gid="near")
        left.plot(0.5, 0.5, "D", color=BLACK, markersize=7)
        right.plot(GRID, fits, color=BLUE, gid="curve")
        reach = max(2, 1.05 * np.abs(fits).max())  # few neighbours can give wild fits
        right.set_ylim(-reach, reach)
        return _(
            "The neighbours cover {share:.0f}% of the range of x₁. RMSE against the true curve: "
            "{rmse:.2f}.",
            share=100 * np.ptp(near[:, 0]),
            rmse=np.sqrt(np.mean((fits - truth(GRID)) ** 2)),
        )

    return draw
