"""Two things that go wrong with one's own data: coded gaps, and too few rows to pick a winner."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import statkit as sk
from statkit.base.language import N_, _
from statkit.plots.style import BLACK, BLUE, RED, scatter
from statkit.teaching.controls import Choice, DrawAgain, Slider, Toggle
from statkit.teaching.explorer import Drawing, controls, explorer
from statkit.teaching.wage_plots import label_wage_axes

LINE, SPLINE = "wage ~ age", "wage ~ ns(age, 4)"
WORKERS, SHUFFLES = 300, 4


def _set_stage(ax: Axes) -> None:
    label_wage_axes(ax)
    ax.plot([], [], "--", color=BLACK, label=_("Straight line"))
    ax.plot([], [], color=BLUE, label=_("Natural spline"))
    ax.legend(loc="upper left", ncols=2)
    ax.set_ylim(0, 360)


def _draw_fits(ax: Axes, line: sk.Fit, spline: sk.Fit) -> None:
    age = line.data["age"]
    grid = np.linspace(age.min(), age.max(), 100)
    ax.plot(grid, line.predict(grid), "--", color=BLACK, gid="line")
    ax.plot(grid, spline.predict(grid), color=BLUE, gid="spline")


@explorer(N_("Wage against age. Some ages are a code for unknown, and they pull the fits."))
def code_the_gaps(figure: Figure) -> Drawing:
    """What happens when "unknown" is typed as a number?"""
    workers = sk.load_dataset("wage")[["age", "wage"]][:WORKERS]
    ax = figure.subplots()
    _set_stage(ax)
    ax.set_xlim(-4, 103)

    @controls(
        unknown=Slider(_("Workers of unknown age"), 0, 40, start=15),
        code=Choice(_("Typed as"), {99: "99", 0: "0"}),
        declared=Toggle(_("Treat the code as missing")),
    )
    def draw(unknown: int, code: int, declared: bool) -> str:
        is_unknown = np.arange(WORKERS) < unknown
        data = workers.assign(
            age=np.where(is_unknown, np.nan if declared else code, workers["age"])
        )
        scatter(ax, data["age"][~is_unknown], data["wage"][~is_unknown])
        if not declared:
            scatter(ax, data["age"][is_unknown], data["wage"][is_unknown], color=RED, marker="D")
        line = sk.lm(LINE, data)
        _draw_fits(ax, line, sk.lm(SPLINE, data))
        return _(
            "Rows used: {n}. Slope of the line: {slope:.3f}.", n=line.n, slope=line.coef["age"]
        )

    return draw


@explorer(N_("A sample with a line and a spline, and which one wins each of four shuffles."))
def race_the_models(figure: Figure) -> Drawing:
    """How many rows does it take for cross-validation to pick a winner that lasts?"""
    wage = sk.load_dataset("wage")[["age", "wage"]]
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    _set_stage(left)
    left.set_xlim(15, 83)
    right.axhline(0, color=BLACK, linewidth=1)
    right.set(xlabel=_("Shuffle of the folds"), ylabel=_("Spline's CV RMSE over the line's (%)"))
    right.set(xlim=(0.4, SHUFFLES + 0.6), ylim=(-20, 20), xticks=range(1, SHUFFLES + 1))

    @controls(rows=Slider(_("Rows"), 20, 1000, start=40, step=20), seed=DrawAgain())
    def draw(rows: int, seed: int) -> str:
        data = wage.iloc[np.random.default_rng(seed).permutation(len(wage))[:rows]]
        scatter(left, data["age"], data["wage"])
        _draw_fits(left, sk.lm(LINE, data), sk.lm(SPLINE, data))
        line, spline = (
            np.array([sk.cross_validate(f, data, k=5, seed=s).rmse for s in range(SHUFFLES)])
            for f in (LINE, SPLINE)
        )
        excess = 100 * (spline / line - 1)
        colours = np.where(excess < 0, BLUE, BLACK)
        right.vlines(range(1, SHUFFLES + 1), 0, excess, colours, linewidth=18, gid="excess")
        return _(
            "The spline wins {wins} of {shuffles} shuffles.",
            wins=np.sum(excess < 0),
            shuffles=SHUFFLES,
        )

    return draw
