"""Regression splines: how pieces join, and what they are built from (Seoul, slides 13-25)."""

import warnings
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.polynomial import Polynomial

import statkit as sk
from statkit.base.errors import ExtrapolationWarning
from statkit.base.language import N_, _
from statkit.base.types import Floats
from statkit.plots.style import BLACK, BLUE, GREEN, GREY, PALETTE, RED, figure, scatter
from statkit.teaching.controls import Choice, Slider
from statkit.teaching.explorer import Drawing, controls, explorer
from statkit.teaching.explorers.basis_functions import FINE_AGES
from statkit.teaching.explorers.polynomials import (
    AGES,
    ages_and_wages,
    cross_validated,
    few_men,
    plot_band,
)
from statkit.teaching.guesses import GUESSED, Number, Sketch, asks
from statkit.teaching.handles import Handle
from statkit.teaching.limits import make_room
from statkit.teaching.wage_plots import label_wage_axes, plot_mean_wages, plot_wages

KNOTS = (25, 40, 60)
HIDDEN_KNOT = 36
POINTS, BETWEEN_POINTS = np.arange(31.0), np.linspace(0, 30, 601)
FAR = 12


def _mark_knots(ax: Axes, *knots: float) -> None:
    for knot in knots:
        ax.axvline(knot, color=GREY, linewidth=1, linestyle=":")


def _among_the_wages(alt: str) -> tuple[Figure, Axes]:
    fig, ax = figure(alt=alt)
    plot_wages(ax, sk.load_dataset("wage"))
    return fig, ax


def _wage_on(term: str) -> Any:
    return sk.lm(f"wage ~ {term}", sk.load_dataset("wage"))


def show_four_joins() -> Figure:
    terms = {
        _("Piecewise cubic"): "piecewise(age, 50)",
        _("Continuous piecewise cubic"): "piecewise(age, 50, continuity=0)",
        _("Cubic spline"): "bs(age, knots=50)",
        _("Linear spline"): "bs(age, knots=50, degree=1)",
    }
    few, alt = few_men(), _("Four curves with a knot at age 50.")
    fig, axes = figure(2, 2, size=(8, 4.2), sharex=True, sharey=True, alt=alt)
    for ax, (title, term) in zip(axes.flat, terms.items(), strict=True):
        fit = sk.lm(f"wage ~ {term}", few)
        for end, knot in (few["age"].min(), 49.999), (few["age"].max(), 50.001):
            ages = np.linspace(end, knot)  # each side by itself, so that a jump is not joined up
            ax.plot(ages, fit.predict({"age": ages}), color=BLUE, zorder=3)
        plot_wages(ax, few, markersize=4)
        _mark_knots(ax, 50)
        ax.set(title=title)
        ax.label_outer()
    fig.supylabel(axes[0, 0].get_ylabel(), fontsize="medium")
    for ax in axes[:, 0]:
        ax.set(ylabel="")
    return fig


def show_each_knot() -> Figure:
    def columns(ages: Floats) -> Floats:
        powers = ages[:, None] ** np.arange(4)
        return np.column_stack([powers, np.maximum(ages[:, None] - KNOTS, 0) ** 3])

    x, y = ages_and_wages()
    so_far = np.cumsum(columns(AGES) * np.linalg.lstsq(columns(x), y)[0], axis=1)
    alt = _("At each knot, a new term bends the curve off its old path.")
    fig, ax = figure(size=(7, 3.4), alt=alt)
    for curve, knot in zip(so_far.T[3:-1], KNOTS, strict=True):
        shown = (knot <= AGES) & np.logical_and.accumulate(np.abs(curve - 100) < 55)
        ax.plot(AGES[shown], curve[shown], "--", color=RED, linewidth=1.3)
    ax.plot(AGES, so_far[:, -1], color=BLUE, gid="curve")
    _mark_knots(ax, *KNOTS)
    label_wage_axes(ax)
    return fig


def show_spline() -> Figure:
    fig, ax = _among_the_wages(_("A cubic spline through the wages, with its confidence band."))
    plot_band(ax, _wage_on(f"bs(age, knots=c{KNOTS})"), BLACK, "--")
    return fig


def show_two_bands() -> Figure:
    alt = _("At both ends, the natural spline has a narrower band than the cubic one.")
    fig, ax = figure(alt=alt)
    cubic, natural = (_wage_on(f"{basis}(age, knots=c{KNOTS})") for basis in ("bs", "ns"))
    cubic.plot(ax=ax, points=False, color=BLUE, label=_("Cubic spline"))
    ax.lines[0].set_linestyle("--")
    natural.plot(ax=ax, points=False, color=RED, label=_("Natural spline"))
    plot_mean_wages(ax)
    ax.legend(loc="lower center")
    return fig


def show_natural_spline() -> Figure:
    fig, ax = _among_the_wages(
        _("A natural spline through the wages, straight beyond its boundary knots.")
    )
    ages = np.arange(12, 91)
    ax.plot(ages, _wage_on("ns(age, df=4)").predict({"age": ages}), color=RED)
    _mark_knots(ax, 18, 80)
    return fig


def show_forecasts() -> Figure:
    weather = sk.load_dataset("stockholm_temperature")
    past, years = weather.groupby("year", as_index=False).mean(), np.arange(1800, 2051)
    alt = _("After the last year, the cubic spline shoots up and the natural spline goes straight.")
    fig, ax = figure(size=(7, 3.2), alt=alt)
    scatter(ax, past["year"], past["temperature"], markersize=3)
    for term, colour, dashes, label in [
        ("bs(year, df=6)", BLUE, "--", _("Cubic spline")),
        ("ns(year, df=4)", RED, "-", _("Natural spline")),
    ]:
        with warnings.catch_warnings(action="ignore", category=ExtrapolationWarning):
            curve = sk.lm(f"temperature ~ {term}", past).predict({"year": years})
        ax.plot(years, curve, dashes, color=colour, label=label)
    _mark_knots(ax, past["year"].max())
    ax.set(xlabel=_("Year"), ylabel=_("Temperature (°C)"))
    ax.legend(loc="upper left")
    return fig


def show_fifteen() -> Figure:
    fig, ax = _among_the_wages(
        _("The polynomial swings at high ages, where the natural spline stays calm.")
    )
    polynomial, spline = (
        _wage_on(term).predict({"age": AGES}) for term in ("poly(age, 15)", "ns(age, df=15)")
    )
    ax.plot(AGES, polynomial, "--", color=BLUE, label=_("Polynomial"))
    ax.plot(AGES, spline, color=RED, label=_("Natural spline"))
    ax.legend(loc="upper right")
    return fig


@explorer(
    N_("B-splines for three knots, the same B-splines with weights, and their sum."),
    size=(6.7, 4.4),
)
def place_the_knots(figure: Figure) -> Drawing:
    """How do the knots shape the basis functions, and these the curve?"""
    x, y = ages_and_wages()
    top, bottom = figure.subplots(2, sharex=True, height_ratios=[3, 1])
    plot_mean_wages(top)
    top.plot([], [], color=BLACK, label=_("Sum of the weighted B-splines"))
    top.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False, borderpad=0)
    top.set(xlabel="", xlim=(17, 81), ylim=(0, 155))
    bottom.set(xlabel=_("Age (years)"), ylabel=_("B-splines"), ylim=(0, 1.05))
    figure.align_ylabels()
    sliders = {
        name: Slider(_("Knot {number}", number=number), 22, 72, KNOTS[number - 1], hidden=True)
        for number, name in enumerate(["first", "second", "third"], 1)
    }

    @controls(
        *(Handle(top, x=name, y=145) for name in sliders),
        **sliders,
        degree=Slider(_("Degree"), 0, 3, start=3),
    )
    def draw(first: int, second: int, third: int, degree: int) -> str:
        knots = np.unique([first, second, third])
        basis = sk.bs(x, knots=knots, degree=degree, intercept=True)
        weights, shapes = np.linalg.lstsq(basis, y)[0], basis.at(FINE_AGES)
        for shape, weight, colour in zip(shapes.T, weights, cycle(PALETTE[:-1])):
            for ax, heights, gid in (bottom, shape, "basis"), (top, weight * shape, "terms"):
                ax.plot(FINE_AGES, heights, color=colour, linewidth=1.3, gid=gid)
                ax.fill_between(FINE_AGES, heights, color=colour, alpha=0.12, linewidth=0)
        for ax, height in (top, 145), (bottom, 1.05):
            ax.vlines(knots, 0, height, color=GREY, linewidth=1, linestyle=":")
        curve = shapes @ weights
        top.plot(FINE_AGES, curve, color=BLACK, linewidth=2.5, gid="sum")
        top.plot(knots, np.interp(knots, FINE_AGES, curve), "o", color=BLACK, mfc="white")
        top.plot(knots, np.full(len(knots), 145), "v", color=BLACK)
        return _(
            "Knots: {knots}. Free coefficients: {count}. Training RMSE: {rmse:.2f}.",
            knots=", ".join(map(str, knots)),
            count=len(weights),
            rmse=np.std(y - basis @ weights),
        )

    return draw


def _lifted(basis: Any, place: int) -> Floats:
    """Fit least squares, with an intercept, to points that are all 0 but one."""
    y, centre = np.eye(len(POINTS))[place], basis.mean(axis=0)
    return y.mean() + (basis.at(BETWEEN_POINTS) - centre) @ np.linalg.lstsq(basis - centre, y)[0]


def _plot_points(ax: Axes, place: int) -> None:
    scatter(ax, np.delete(POINTS, place), np.zeros(30), markersize=5)
    ax.plot(place, 1, "D", color=RED, markersize=8)


@explorer(N_("Thirty points at height 0, and one that is lifted to 1."))
def guess_the_reach(figure: Figure) -> Drawing:
    """What does one observation do to a polynomial, far from where it lies?"""
    ax = figure.subplots()
    _plot_points(ax, 8)
    ax.set(xlabel="x", ylabel="y", xlim=(-0.5, 30.5), ylim=(-0.5, 1.1))

    @asks(Sketch(_("Polynomial"), ax, x=(0, 30), points=61))
    def result() -> str:
        curve = _lifted(sk.poly(POINTS, 15), 8)
        ax.plot(BETWEEN_POINTS, curve, color=BLUE, gid="curve")
        far = np.abs(curve[BETWEEN_POINTS > 25]).max()
        return _("Even beyond x = 25, the blue polynomial moves by {far:.2f}.", far=far)

    return result


@explorer(
    N_("One point is lifted. A polynomial ripples everywhere; steps and a spline react nearby.")
)
def lift_a_point(figure: Figure) -> Drawing:
    """How far does the effect of one observation travel?"""
    looks = {
        _("Polynomial"): (BLUE, "--"),
        _("Steps"): (GREEN, ":"),
        _("Cubic spline"): (BLACK, "-"),
    }
    ax = figure.subplots()
    for name, (colour, dashes) in looks.items():
        ax.plot([], [], dashes, color=colour, label=name)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False, borderpad=0)
    ax.set(xlabel="x", ylabel="y", xlim=(-0.5, 30.5))

    @controls(
        Handle(ax, x="place", y=1),
        place=Slider(_("Lifted point"), 0, 30, start=8, hidden=True),
        size=Slider(_("Number of coefficients"), 6, 18, start=16),
    )
    def draw(place: int, size: int) -> str:
        splines = (sk.bs(POINTS, df=size - 1, degree=degree) for degree in (0, 3))
        curves = [_lifted(basis, place) for basis in (sk.poly(POINTS, size - 1), *splines)]
        _plot_points(ax, place)
        make_room(ax, (-0.55, 1.15), curves, step=0.5)
        reach = []
        for curve, (name, (colour, dashes)) in zip(curves, looks.items(), strict=True):
            ax.plot(BETWEEN_POINTS, curve, dashes, color=colour, gid="curve")
            reach.append(f"{name} {np.abs(curve[np.abs(BETWEEN_POINTS - place) > FAR]).max():.3f}")
        return _(
            "Largest change more than {far} away: {changes}", far=FAR, changes=" · ".join(reach)
        )

    return draw


class _TwoCubics:
    """Cubics on each side of a knot, whose derivatives agree up to the order `continuity`."""

    def __init__(self, x: Floats, y: Floats, knot: int, continuity: int) -> None:
        # Each power of the distance past the knot lets one derivative jump there.
        free = np.arange(continuity + 1, 4)
        powers = (x[:, None] - knot) ** np.arange(4)
        X = np.column_stack([powers, powers[:, free] * (x[:, None] >= knot)])
        coef, extra = np.linalg.lstsq(X, y)[0], np.zeros(4)
        extra[free] = coef[4:]
        self.knot, self.count, self.rmse = knot, len(coef), np.std(y - X @ coef)
        self.pieces = Polynomial(coef[:4]), Polynomial(coef[:4] + extra)
        self.sides = np.linspace(x.min(), knot, 60), np.linspace(knot, x.max(), 60)

    def draw(self, ax: Axes, order: int = 0, colours: tuple[str, str] = (BLUE, RED)) -> Floats:
        """Draw a derivative of the two pieces, and return its heights."""
        heights = []
        for piece, ages, colour in zip(self.pieces, self.sides, colours, strict=True):
            heights.append(piece.deriv(order)(ages - self.knot))
            ax.plot(ages, heights[-1], color=colour, gid="pieces")
        return np.array(heights)


@explorer(
    N_("Two cubic pieces that meet at a knot, with their slopes and second derivatives."),
    size=(6.7, 4.6),
)
def join_the_pieces(figure: Figure) -> Drawing:
    """What does each demand for continuity do to the curve, and what does it cost?"""
    few = few_men()
    x, y = few[["age", "wage"]].to_numpy().T
    panels = figure.subplots(3, sharex=True, height_ratios=[5, 2, 2])
    plot_wages(panels[0], few, markersize=4)
    panels[0].set(xlabel="", xlim=(18, 72))
    panels[1].set(ylabel=_("Slope"))
    panels[2].set(ylabel=_("Second\nderivative"), xlabel=_("Age (years)"))
    figure.align_ylabels()
    usual = [(0, 290), (-12, 24), (-5, 4)]
    demands = [_("Nothing"), _("Height"), "+ " + _("Slope"), "+ " + _("Second derivative")]

    @controls(
        Handle(panels[0], x="knot", y=240),
        continuity=Choice(
            _("Must agree"), dict(enumerate([*demands, "+ " + _("Third derivative")], -1))
        ),
        knot=Slider(_("Knot"), 38, 52, start=50, hidden=True),
    )
    def draw(continuity: int, knot: int) -> str:
        cubics = _TwoCubics(x, y, knot, continuity)
        for order, ax in enumerate(panels):
            _mark_knots(ax, knot)
            make_room(ax, usual[order], cubics.draw(ax, order), step=5)
        return _(
            "Free coefficients: {count}. Training RMSE: {rmse:.2f}.",
            count=cubics.count,
            rmse=cubics.rmse,
        )

    return draw


@explorer(N_("A cubic spline with one knot, which is not marked."))
def guess_the_knot(figure: Figure) -> Drawing:
    """Can the eye see where two cubics meet?"""
    x, y = ages_and_wages()
    cubics = _TwoCubics(x, y, HIDDEN_KNOT, continuity=2)
    ax = figure.subplots()
    cubics.draw(ax, colours=(BLACK, BLACK))
    label_wage_axes(ax)
    ax.set(xlim=(17, 81), ylim=(40, 150))

    def mark(guess: float) -> None:
        ax.axvline(guess, **GUESSED)

    @asks(Number(_("Knot"), 19, 79), Handle(ax, x="guess"), mark=mark)
    def result() -> str:
        cubics.draw(ax)
        _mark_knots(ax, HIDDEN_KNOT)
        for piece, years, colour in zip(cubics.pieces, (18, -18), (BLUE, RED), strict=True):
            beyond = np.linspace(0, years)
            ax.plot(HIDDEN_KNOT + beyond, piece(beyond), "--", color=colour, gid="continued")
        return _("The knot is at {knot}.", knot=HIDDEN_KNOT)

    return result


@explorer(
    N_("The prediction error with no knot and with one, and room to sketch it for more."),
    size=(7.0, 3.4),
)
def guess_the_errors(figure: Figure) -> Drawing:
    """Do ten knots predict better than two?"""
    errors = cross_validated("ns(age, df={size})", range(1, 16))["cv_rmse"].to_numpy()
    ax = figure.subplots()
    ax.plot(errors[:2], "o-", color=BLUE)
    ax.set(xlabel=_("Number of inner knots"), ylabel=_("Cross-validated RMSE"))
    ax.set(xticks=range(15), xlim=(-0.4, 14.4), ylim=(38.5, 41.5))

    @asks(Sketch(_("Cross-validated RMSE"), ax, x=(1, 14), points=14))
    def result() -> str:
        ax.plot(errors, "o-", color=BLUE, gid="errors")
        return _(
            "RMSE with two knots: {two:.2f}. With ten: {ten:.2f}.", two=errors[2], ten=errors[10]
        )

    return result
