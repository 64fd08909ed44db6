"""Step functions, and curves as sums of basis functions (Seoul, slides 8-12)."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

import statkit as sk
from statkit.base.language import N_, _
from statkit.base.types import Floats
from statkit.plots.style import BLACK, BLUE, GREEN, GREY, ORANGE, PURPLE, figure
from statkit.teaching.controls import Choice, Slider, Toggle
from statkit.teaching.explorer import Drawing, controls, explorer
from statkit.teaching.explorers.polynomials import (
    ages_and_wages,
    cross_validated,
    wage_and_high_wage,
)
from statkit.teaching.guesses import GUESSED, Number, Pick, asks
from statkit.teaching.handles import Handle
from statkit.teaching.limits import make_room
from statkit.teaching.wage_plots import plot_mean_wages

FINE_AGES = np.linspace(18, 80, 621)  # close enough for a jump to look upright
TIMES = (np.arange(256) + 0.5) / 256
SHAPES = {
    "growth": 2 * TIMES**3 - 1,
    "seasons": 0.7 * np.sin(6 * np.pi * TIMES) + 0.3 * np.cos(12 * np.pi * TIMES),
    "pulse": np.where(np.abs(TIMES - 21 / 32) < 1 / 32, 1.0, -0.5),
}
BASES = [N_("Polynomials"), N_("Fourier"), N_("Haar wavelets")]
TARGET: dict[str, Any] = {"color": GREY, "linewidth": 5, "alpha": 0.4, "gid": "shape"}


def show_both_models() -> Figure:
    alt = _("Four steps for the wage, and four for a high wage.")
    return wage_and_high_wage("cut(age, 4)", _("Piecewise constant"), alt)


def show_errors() -> Figure:
    steps = cross_validated("cut(age, {size})", range(2, 13))
    powers = cross_validated("poly(age, {size})", range(1, 12))
    fig, ax = figure(size=(7, 3.2), alt=_("Steps need more coefficients than a polynomial does."))
    ax.plot(steps["df"], steps["cv_rmse"], "s-", label=_("Steps"))
    ax.plot(powers["df"], powers["cv_rmse"], "o--", label=_("Polynomials"))
    ax.set(xlabel=_("Number of coefficients"), ylabel=_("Cross-validated RMSE"))
    ax.legend()
    return fig


def show_waves_and_wavelets() -> Figure:
    bases = [sk.fourier(FINE_AGES, 2, period=62), sk.haar(FINE_AGES, 2)]
    fig, axes = figure(
        3, 2, sharex=True, sharey=True, alt=_("Three waves and three Haar wavelets.")
    )
    for column, basis, title in zip(axes.T, bases, BASES[1:], strict=True):
        for j, ax in enumerate(column):
            ax.plot(FINE_AGES, basis[:, j])
            ax.set(xlabel=_("Age (years)"), ylabel=f"$b_{j + 1}(x)$")
            ax.label_outer()
        column[0].set(title=_(title))
    return fig


def show_two_fits() -> Figure:
    fig, axes = figure(1, 2, size=(7, 3.2), sharey=True, alt=_("A Fourier fit and a Haar fit."))
    for ax, term, title in zip(
        axes, ["fourier(age, 2, 62)", "haar(age, 3)"], BASES[1:], strict=True
    ):
        sk.lm(f"wage ~ {term}", sk.load_dataset("wage")).plot(ax=ax, points=False)
        plot_mean_wages(ax)
        ax.set(title=_(title))
        ax.label_outer()
    return fig


def show_seasons() -> Figure:
    weather, months = sk.load_dataset("stockholm_temperature"), np.linspace(1, 12, 111)
    fig, ax = figure(size=(7, 3.2), alt=_("A wave follows the seasons better than a parabola."))
    ax.plot(weather.groupby("month")["temperature"].mean(), "o", color=BLACK, zorder=3)
    for term, dashes, label in [
        ("fourier(month, 1, period=12)", "-", _("Fourier")),
        ("poly(month, 2)", "--", _("Parabola")),
    ]:
        curve = sk.lm(f"temperature ~ {term}", weather).predict({"month": months})
        ax.plot(months, curve, dashes, label=label)
    ax.set(xlabel=_("Month"), ylabel=_("Temperature (°C)"), xticks=range(1, 13))
    ax.legend(loc="lower center")
    return fig


class _Steps:
    """The mean wage between cut points. Each cut point is the first age of its interval."""

    def __init__(self, x: Floats, y: Floats, cuts: ArrayLike) -> None:
        self.cuts = np.unique(np.ceil(cuts))
        group = np.digitize(x, self.cuts)
        self.counts = np.bincount(group)
        self.means = np.bincount(group, y) / self.counts
        self.rmse = np.std(y - self.means[group])

    def draw(self, ax: Axes, **look: Any) -> None:
        # Ages are whole years, so a jump drawn between two of them leaves no doubt.
        edges = np.array([18, *self.cuts, 81]) - 0.5
        ax.vlines(edges[1:-1], 40, 145, color=look["color"], linewidth=1, linestyle=":")
        ax.hlines(self.means, edges[:-1], edges[1:], **look)


def _stage_steps(figure: Figure) -> Axes:
    ax = figure.subplots()
    plot_mean_wages(ax)
    ax.legend(loc="upper left")
    ax.set(xlim=(17, 81), ylim=(40, 160))
    return ax


def _cut_handle(ax: Axes, name: str, label: str) -> Handle:
    return Handle(
        ax, lambda values: values[name] - 0.5, None, label, lambda x, _y, _values: {name: x + 0.5}
    )


@explorer(N_("The mean wages, and one cut point to place among them."))
def guess_the_cut(figure: Figure) -> Drawing:
    """Does a cut point help most where the men are many, or where the curve is steep?"""
    x, y = ages_and_wages()
    ax = _stage_steps(figure)

    def mark(guess: float) -> str:
        steps = _Steps(x, y, [guess])
        steps.draw(ax, gid="guess", **GUESSED)
        return _("Its RMSE is {rmse:.2f}.", rmse=steps.rmse)

    @asks(Number(_("Best cut point"), 19, 77), Handle(ax, x="guess"), mark=mark)
    def result() -> str:
        best = min((_Steps(x, y, [cut]) for cut in range(19, 78)), key=lambda steps: steps.rmse)
        best.draw(ax, color=BLUE, linewidth=2.5, gid="steps")
        return _("The best is {cut:.0f}, with {rmse:.2f}.", cut=best.cuts[0], rmse=best.rmse)

    return result


@explorer(N_("A step function through the mean wages, with three cut points that can be moved."))
def move_the_cuts(figure: Figure) -> Drawing:
    """Where do three cut points do the most good?"""
    x, y = ages_and_wages()
    ax = _stage_steps(figure)
    starts = {"first": 34, "second": 50, "third": 65}
    sliders = {
        name: Slider(_("Cut point {number}", number=number), 19, 77, start, hidden=True)
        for number, (name, start) in enumerate(starts.items(), 1)
    }

    @controls(*(_cut_handle(ax, name, each.label) for name, each in sliders.items()), **sliders)
    def draw(first: int, second: int, third: int) -> str:
        steps = _Steps(x, y, [first, second, third])
        steps.draw(ax, color=BLUE, linewidth=2.5, gid="steps")
        return _(
            "Cut points: {cuts}. Training RMSE: {rmse:.2f}. Men in each interval: {counts}.",
            cuts=", ".join(f"{cut:.0f}" for cut in steps.cuts),
            rmse=steps.rmse,
            counts=", ".join(map(str, steps.counts)),
        )

    return draw


def _three_functions(ages: Floats) -> dict[str, Floats]:
    """Three functions of each kind, all between -1 and 1 so that one slider suits them."""
    return {
        "powers": sk.poly((ages - 49) / 31, 3, raw=True),
        "steps": np.eye(4)[sk.cut(ages, 4).codes, 1:],
        "fourier": sk.fourier(ages, 2, period=62)[:, :3],
        "haar": sk.haar(ages, 2),
    }


@explorer(N_("Three weighted basis functions, and their sum among the mean wages."))
def mix_a_curve(figure: Figure) -> Drawing:
    """Which weights turn three fixed shapes into the wage curve?"""
    x, y = ages_and_wages()
    at_men, on_grid = _three_functions(x), _three_functions(FINE_AGES)
    looks = [(ORANGE, "-"), (GREEN, "--"), (PURPLE, ":")]

    left, right = figure.subplots(1, 2, sharex=True)
    # Plain labels and few ticks, since both panels are painted anew when the right axis widens.
    for number, (colour, dashes) in zip("₁₂₃", looks, strict=True):
        left.plot([], [], dashes, color=colour, label=f"β{number}b{number}")
    left.legend(loc="upper center", ncols=3, columnspacing=1)
    left.set(title=_("The three terms"), xlabel=_("Age (years)"), xlim=(15, 83), ylim=(-55, 75))
    plot_mean_wages(right)
    right.set(title=_("Their sum, plus the intercept"), ylim=(40, 170))
    left.set(xticks=[20, 40, 60, 80], yticks=[-50, 0, 50])
    right.locator_params(axis="y", nbins=4)

    names = [_("Powers"), _("Steps"), _("Fourier"), _("Haar wavelets")]

    def handle(j: int) -> Handle:
        """Hold a term where its function is 1, so that the height is the weight."""

        def peak(values: dict[str, Any]) -> float:
            function = on_grid[values["basis"]][:, j]
            highest = FINE_AGES[function > function.max() - 1e-4]
            return highest[(len(highest) - 1) // (2 + j)]  # apart from the other two

        return Handle(left, x=peak, y=f"b{j + 1}")

    @controls(
        *map(handle, range(3)),
        basis=Choice(_("Basis"), dict(zip(at_men, names, strict=True))),
        b1=Slider("β₁", -50, 50, start=20, hidden=True),
        b2=Slider("β₂", -50, 50, start=10, hidden=True),
        b3=Slider("β₃", -50, 50, start=-10, hidden=True),
        reveal=Toggle(_("Show the least-squares curve")),
    )
    def draw(basis: str, b1: int, b2: int, b3: int, reveal: bool) -> str:
        # With centred columns the best intercept is the mean, whatever the weights are.
        centre = at_men[basis].mean(axis=0)
        columns, shapes = at_men[basis] - centre, on_grid[basis] - centre
        weights, best = np.array([b1, b2, b3]), np.linalg.lstsq(columns, y)[0]
        for term, (colour, dashes) in zip((on_grid[basis] * weights).T, looks, strict=True):
            left.plot(FINE_AGES, term, dashes, color=colour, gid="terms")
        right.plot(FINE_AGES, y.mean() + shapes @ weights, color=BLUE, gid="sum")
        make_room(right, (40, 170), y.mean() + shapes @ weights, step=40)
        if reveal:
            right.plot(FINE_AGES, y.mean() + shapes @ best, "--", color=BLACK, gid="best")
        return f"β₁ = {b1}, β₂ = {b2}, β₃ = {b3}. " + _(
            "Training RMSE of your curve: {rmse:.2f}. The least with this basis: {least:.2f}.",
            rmse=np.std(y - columns @ weights),
            least=np.std(y - columns @ best),
        )

    return draw


class _Copies:
    """Three panels, in each of which a basis copies a shape with its most useful functions."""

    def __init__(self, figure: Figure) -> None:
        # On this even grid each basis is orthogonal, so every weight can be found on its own.
        bases = [sk.poly(TIMES, 30), sk.fourier(TIMES, 15, period=1), sk.haar(TIMES, 5)]
        self.units = [basis / np.linalg.norm(basis, axis=0) for basis in bases]
        self.panels = figure.subplots(1, 3, sharey=True)
        for ax, title in zip(self.panels, BASES, strict=True):
            ax.set(title=_(title), xlabel=_("Time"), xlim=(0, 1), ylim=(-1.4, 1.5))
            ax.set_xticks([0, 0.5, 1])

    def draw_shape(self, y: Floats) -> None:
        for ax in self.panels:
            ax.plot(TIMES, y, **TARGET)

    def draw_copies(self, y: Floats, count: int) -> str:
        errors = []
        for ax, unit, title in zip(self.panels, self.units, BASES, strict=True):
            weights = y @ unit
            kept = np.argsort(-np.abs(weights).round(9), kind="stable")[:count]
            fitted = y.mean() + unit[:, kept] @ weights[kept]
            ax.plot(TIMES, fitted, color=BLUE, linewidth=1.5, gid="fit")
            errors.append(f"{_(title)} {np.std(y - fitted):.3f}")
        return "RMSE: " + " · ".join(errors)


@explorer(N_("A brief pulse, to be copied with four functions of each basis."), size=(7.0, 3.0))
def guess_the_basis(figure: Figure) -> Drawing:
    """Which basis suits something that happens in one place only?"""
    copies = _Copies(figure)
    copies.draw_shape(SHAPES["pulse"])

    @asks(Pick(_("Basis"), {name: _(name) for name in BASES}, correct=BASES[2]))
    def result() -> str:
        return copies.draw_copies(SHAPES["pulse"], 4)

    return result


@explorer(
    N_("One shape, approximated with polynomials, with Fourier waves and with Haar wavelets."),
    size=(7.0, 3.0),
)
def match_the_shape(figure: Figure) -> Drawing:
    """Which basis needs the fewest functions? Each may pick its most useful of about thirty."""
    copies = _Copies(figure)

    @controls(
        shape=Choice(
            _("Shape"), {"growth": _("Growth"), "seasons": _("Seasons"), "pulse": _("Pulse")}
        ),
        count=Slider(_("Number of basis functions"), 1, 30, start=4),
    )
    def draw(shape: str, count: int) -> str:
        copies.draw_shape(SHAPES[shape])
        return copies.draw_copies(SHAPES[shape], count)

    return draw
