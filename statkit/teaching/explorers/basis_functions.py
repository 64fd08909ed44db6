"""Step functions, and curves as sums of basis functions (Seoul, slides 8-12)."""

import numpy as np
from matplotlib.figure import Figure

import statkit as sk
from statkit.base.language import N_, _
from statkit.base.types import Floats
from statkit.plots.style import BLACK, BLUE, GREEN, GREY, ORANGE, PURPLE
from statkit.teaching.controls import Choice, Slider, Toggle
from statkit.teaching.explorer import Drawing, controls, explorer
from statkit.teaching.wage_plots import plot_mean_wages

FINE_AGES = np.linspace(18, 80, 621)  # close enough for a jump to look upright
TIMES = (np.arange(256) + 0.5) / 256


@explorer(N_("A step function through the mean wages, with three cut points that can be moved."))
def move_the_cuts(figure: Figure) -> Drawing:
    """Where do three cut points do the most good?"""
    x, y = sk.load_dataset("wage")[["age", "wage"]].to_numpy().T
    ax = figure.subplots()
    plot_mean_wages(ax)
    ax.legend(loc="upper left")
    ax.set(xlim=(17, 81), ylim=(40, 160))

    @controls(
        first=Slider(_("Cut point {number}", number=1), 19, 77, start=34),
        second=Slider(_("Cut point {number}", number=2), 19, 77, start=50),
        third=Slider(_("Cut point {number}", number=3), 19, 77, start=65),
    )
    def draw(first: int, second: int, third: int) -> str:
        cuts = np.unique([first, second, third])
        group = np.digitize(x, cuts)
        counts = np.bincount(group)
        means = np.bincount(group, y) / counts
        # Ages are whole years, so a jump drawn between two of them leaves no doubt.
        edges = np.array([18, *cuts, 81]) - 0.5
        ax.vlines(edges[1:-1], 40, 160, color=GREY, linewidth=1, linestyle=":")
        ax.hlines(means, edges[:-1], edges[1:], color=BLUE, linewidth=2.5, gid="steps")
        return _(
            "Training RMSE: {rmse:.2f}. Men in each interval: {counts}.",
            rmse=np.sqrt(np.mean((y - means[group]) ** 2)),
            counts=", ".join(map(str, counts)),
        )

    return draw


def _three_functions(ages: Floats) -> dict[str, Floats]:
    """Three functions of each kind, all between -1 and 1 so that one slider suits them."""
    return {
        "powers": sk.poly((ages - 49) / 31, 3, raw=True),
        "steps": np.eye(4)[sk.cut(ages, 4).codes, 1:],
        "fourier": sk.fourier(ages, 2)[:, :3],
        "haar": sk.haar(ages, 2),
    }


@explorer(N_("Three weighted basis functions, and their sum among the mean wages."))
def mix_a_curve(figure: Figure) -> Drawing:
    """Which weights turn three fixed shapes into the wage curve?"""
    x, y = sk.load_dataset("wage")[["age", "wage"]].to_numpy().T
    at_men, on_grid = _three_functions(x), _three_functions(FINE_AGES)
    looks = [(ORANGE, "-"), (GREEN, "--"), (PURPLE, ":")]

    left, right = figure.subplots(1, 2, sharex=True)
    for number, (colour, dashes) in enumerate(looks, 1):
        left.plot([], [], dashes, color=colour, label=rf"$\beta_{number} b_{number}$")
    left.legend(loc="upper center", ncols=3, columnspacing=1)
    left.set(title=_("The three terms"), xlabel=_("Age (years)"), xlim=(17, 81), ylim=(-55, 75))
    plot_mean_wages(right)
    right.set(title=_("Their sum, plus the intercept"), ylim=(40, 170))

    names = [_("Powers"), _("Steps"), _("Fourier"), _("Haar wavelets")]

    @controls(
        basis=Choice(_("Basis"), dict(zip(at_men, names, strict=True))),
        b1=Slider("β₁", -50, 50, start=20),
        b2=Slider("β₂", -50, 50, start=10),
        b3=Slider("β₃", -50, 50, start=-10),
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
        if reveal:
            right.plot(FINE_AGES, y.mean() + shapes @ best, "--", color=BLACK, gid="best")
        return _(
            "Training RMSE of your curve: {rmse:.2f}. The least with this basis: {least:.2f}.",
            rmse=np.std(y - columns @ weights),
            least=np.std(y - columns @ best),
        )

    return draw


@explorer(
    N_("One shape, approximated with polynomials, with Fourier waves and with Haar wavelets."),
    size=(7.0, 3.0),
)
def match_the_shape(figure: Figure) -> Drawing:
    """Which basis needs the fewest functions? Each may pick its most useful of about thirty."""
    shapes = {
        "growth": 2 * TIMES**3 - 1,
        "seasons": 0.7 * np.sin(6 * np.pi * TIMES) + 0.3 * np.cos(12 * np.pi * TIMES),
        "pulse": np.where(np.abs(TIMES - 21 / 32) < 1 / 32, 1.0, -0.5),
    }
    # On this even grid each basis is orthogonal, so every weight can be found on its own.
    bases = [sk.poly(TIMES, 30), sk.fourier(TIMES, 15, period=1), sk.haar(TIMES, 5)]
    units = [basis / np.linalg.norm(basis, axis=0) for basis in bases]
    titles = [_("Polynomials"), _("Fourier"), _("Haar wavelets")]
    panels = figure.subplots(1, 3, sharey=True)
    for ax, title in zip(panels, titles, strict=True):
        ax.set(title=title, xlabel=_("Time"), xlim=(0, 1), ylim=(-1.4, 1.4), xticks=[0, 0.5, 1])

    @controls(
        shape=Choice(
            _("Shape"), {"growth": _("Growth"), "seasons": _("Seasons"), "pulse": _("Pulse")}
        ),
        count=Slider(_("Number of basis functions"), 1, 30, start=4),
    )
    def draw(shape: str, count: int) -> str:
        y, missed = shapes[shape], []
        for ax, unit, title in zip(panels, units, titles, strict=True):
            weights = y @ unit
            kept = np.argsort(-np.abs(weights).round(9), kind="stable")[:count]
            fitted = y.mean() + unit[:, kept] @ weights[kept]
            ax.plot(TIMES, y, color=GREY, linewidth=5, alpha=0.4, gid="shape")
            ax.plot(TIMES, fitted, color=BLUE, linewidth=1.5, gid="fit")
            missed.append(f"{title} {np.std(y - fitted):.3f}")
        return "RMSE: " + " · ".join(missed)

    return draw
