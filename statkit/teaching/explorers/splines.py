"""Regression splines: how pieces join, and what they are built from (Seoul, slides 13-25)."""

import numpy as np
from matplotlib.figure import Figure
from numpy.polynomial import Polynomial

import statkit as sk
from statkit.base.language import N_, _
from statkit.base.types import Floats
from statkit.plots.style import BLACK, BLUE, GREY, PALETTE, RED, scatter
from statkit.teaching.controls import Choice, Slider
from statkit.teaching.explorer import Drawing, controls, explorer
from statkit.teaching.explorers.basis_functions import FINE_AGES
from statkit.teaching.wage_plots import plot_mean_wages, plot_wages

FAR = 12


def _fitted(columns: Floats, y: Floats, new_columns: Floats) -> Floats:
    """Fit least squares with an intercept, and predict for new rows of the same columns."""
    centre = columns.mean(axis=0)
    return y.mean() + (new_columns - centre) @ np.linalg.lstsq(columns - centre, y)[0]


@explorer(
    N_("One point is lifted. A polynomial ripples everywhere; steps and a spline react nearby."),
    size=(7.0, 4.8),
)
def lift_a_point(figure: Figure) -> Drawing:
    """How far does the effect of one observation travel?"""
    x, grid = np.arange(31.0), np.linspace(0, 30, 601)
    titles = [_("Polynomial"), _("Steps"), _("Cubic spline")]
    panels = figure.subplots(3, sharex=True, sharey=True)
    for ax, title in zip(panels, titles, strict=True):
        ax.set(ylabel=title, xlim=(-0.5, 30.5), ylim=(-0.3, 1.1))
    panels[-1].set(xlabel="x")

    @controls(
        place=Slider(_("Lifted point"), 0, 30, start=8),
        size=Slider(_("Number of coefficients"), 6, 18, start=16),
    )
    def draw(place: int, size: int) -> str:
        y = 1.0 * (x == place)
        bases = [sk.poly(x, size - 1), sk.bs(x, df=size - 1, degree=0), sk.bs(x, df=size - 1)]
        reach = []
        for ax, basis, title in zip(panels, bases, titles, strict=True):
            curve = _fitted(basis, y, basis.at(grid))
            scatter(ax, x[y == 0], y[y == 0], markersize=4)
            ax.plot(place, 1, "D", color=RED)
            ax.plot(grid, curve, color=BLUE, gid="curve")
            reach.append(f"{title} {np.abs(curve[np.abs(grid - place) > FAR]).max():.3f}")
        return _(
            "Largest change more than {far} away: {changes}", far=FAR, changes=" · ".join(reach)
        )

    return draw


@explorer(
    N_("Two cubic pieces that meet at a knot, with their slopes and second derivatives."),
    size=(7.0, 5.2),
)
def join_the_pieces(figure: Figure) -> Drawing:
    """What does each demand for continuity do to the curve, and what does it cost?"""
    few = sk.load_dataset("wage")[11::40]
    x, y = few[["age", "wage"]].to_numpy().T
    panels = figure.subplots(3, sharex=True, height_ratios=[5, 2, 2])
    plot_wages(panels[0], few, markersize=4)
    panels[0].set(xlabel="", xlim=(18, 72), ylim=(20, 290))
    panels[1].set(ylabel=_("Slope"), ylim=(-10, 20))
    panels[2].set(ylabel=_("Second\nderivative"), xlabel=_("Age (years)"), ylim=(-3.2, 2.5))
    figure.align_ylabels()
    demands = [_("Nothing"), _("Height"), "+ " + _("Slope"), "+ " + _("Second derivative")]

    @controls(
        continuity=Choice(
            _("Must agree"), dict(enumerate([*demands, "+ " + _("Third derivative")], -1))
        ),
        knot=Slider(_("Knot"), 38, 52, start=50),
    )
    def draw(continuity: int, knot: int) -> str:
        # Each power of the distance past the knot lets one derivative jump there.
        free = np.arange(continuity + 1, 4)
        powers = (x[:, None] - knot) ** np.arange(4)
        X = np.column_stack([powers, powers[:, free] * (x[:, None] >= knot)])
        coef, extra = np.linalg.lstsq(X, y)[0], np.zeros(4)
        extra[free] = coef[4:]
        pieces = Polynomial(coef[:4]), Polynomial(coef[:4] + extra)
        sides = np.linspace(x.min(), knot, 60), np.linspace(knot, x.max(), 60)
        for order, ax in enumerate(panels):
            ax.axvline(knot, color=GREY, linewidth=1, linestyle=":")
            for piece, ages, colour in zip(pieces, sides, (BLUE, RED), strict=True):
                ax.plot(ages, piece.deriv(order)(ages - knot), color=colour, gid="pieces")
        return _(
            "Free coefficients: {count}. Training RMSE: {rmse:.2f}.",
            count=len(coef),
            rmse=np.std(y - X @ coef),
        )

    return draw


@explorer(
    N_("B-splines for three knots, the same B-splines with weights, and their sum."),
    size=(7.0, 4.8),
)
def place_the_knots(figure: Figure) -> Drawing:
    """How do the knots shape the basis functions, and these the curve?"""
    x, y = sk.load_dataset("wage")[["age", "wage"]].to_numpy().T
    top, bottom = figure.subplots(2, sharex=True, height_ratios=[5, 2])
    plot_mean_wages(top)
    top.plot([], [], color=BLACK, label=_("Sum of the weighted B-splines"))
    top.legend(loc="upper center", ncols=2)
    top.set(xlabel="", xlim=(17, 81), ylim=(0, 170))
    bottom.set(xlabel=_("Age (years)"), ylabel=_("B-splines"), ylim=(0, 1.05))
    figure.align_ylabels()

    @controls(
        first=Slider(_("Knot {number}", number=1), 22, 72, start=25),
        second=Slider(_("Knot {number}", number=2), 22, 72, start=40),
        third=Slider(_("Knot {number}", number=3), 22, 72, start=60),
        degree=Slider(_("Degree"), 0, 3, start=3),
    )
    def draw(first: int, second: int, third: int, degree: int) -> str:
        knots = np.unique([first, second, third])
        basis = sk.bs(x, knots=knots, degree=degree, intercept=True)
        weights, shapes = np.linalg.lstsq(basis, y)[0], basis.at(FINE_AGES)
        for shape, weight, colour in zip(shapes.T, weights, PALETTE[:-1] * 2, strict=False):
            bottom.plot(FINE_AGES, shape, color=colour, linewidth=1.3, gid="basis")
            top.plot(FINE_AGES, weight * shape, color=colour, linewidth=1.3, gid="terms")
        for ax, height in (top, 145), (bottom, 1.05):
            ax.vlines(knots, 0, height, color=GREY, linewidth=1, linestyle=":")
        top.plot(FINE_AGES, shapes @ weights, color=BLACK, gid="sum")
        return _(
            "Free coefficients: {count}. Training RMSE: {rmse:.2f}.",
            count=len(weights),
            rmse=np.std(y - basis @ weights),
        )

    return draw
