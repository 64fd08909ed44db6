"""Polynomial regression, its uncertainty and its logistic form (Seoul, slides 2-7)."""

import numpy as np
from matplotlib.figure import Figure
from numpy.polynomial import Legendre

import statkit as sk
from statkit.base.language import N_, _
from statkit.plots.style import BLACK, BLUE, GREY, scatter
from statkit.teaching.controls import Choice, DrawAgain, Slider, Toggle
from statkit.teaching.explorer import Drawing, controls, explorer
from statkit.teaching.wage_plots import label_wage_axes, plot_mean_wages

AGES = np.arange(18, 80.5, 0.5)
SAMPLES = 20


@explorer(N_("Twenty polynomials, each fitted to its own sample. They fan out at high ages."))
def many_samples(figure: Figure) -> Drawing:
    """Where does the curve depend most on who happened to be asked?"""
    x, y = sk.load_dataset("wage")[["age", "wage"]].to_numpy().T
    ax = figure.subplots()
    ax.plot([], [], color=BLUE, linewidth=1, label=_("One sample"))
    ax.plot([], [], "--", color=BLACK, label=_("All the men"))
    ax.legend(loc="upper left")
    label_wage_axes(ax)
    ax.set(xlim=(18, 80), ylim=(0, 200))
    ages = np.arange(18, 81)

    @controls(
        size=Choice(_("Men in each sample"), {n: str(n) for n in (100, 300, 1000, 3000)}, 300),
        degree=Slider(_("Degree"), 1, 6, start=4),
        seed=DrawAgain(),
    )
    def draw(size: int, degree: int, seed: int) -> str:
        samples = np.random.default_rng(seed).integers(len(x), size=(SAMPLES, size))
        curves = np.array([Legendre.fit(x[rows], y[rows], degree)(ages) for rows in samples])
        ax.plot(ages, curves.T, color=BLUE, linewidth=0.7, alpha=0.6, gid="samples")
        ax.plot(ages, Legendre.fit(x, y, degree)(ages), "--", color=BLACK, gid="all")
        spread = dict(zip(ages, curves.std(axis=0, ddof=1), strict=True))
        return _(
            "Standard deviation of the curves at age 40: {middle:.1f}. At age 80: {end:.1f}.",
            middle=spread[40],
            end=spread[80],
        )

    return draw


@explorer(N_("A polynomial and its confidence band, continued beyond the ages in the data."))
def raise_the_degree(figure: Figure) -> Drawing:
    """What does a higher degree change: the middle, or the ends?"""
    wage = sk.load_dataset("wage")
    ages = np.arange(10, 90.5, 0.5)
    ax = figure.subplots()
    plot_mean_wages(ax)
    ax.axvspan(10, 18, color=GREY, alpha=0.15, linewidth=0, label=_("No data"))
    ax.axvspan(80, 90, color=GREY, alpha=0.15, linewidth=0)
    ax.legend(loc="lower center")
    ax.set(xlim=(10, 90), ylim=(0, 200))

    @controls(degree=Slider(_("Degree"), 1, 15, start=2))
    def draw(degree: int) -> str:
        fit = sk.lm(f"wage ~ poly(age, {degree})", wage)
        curve = fit.predict({"age": ages}, se=True)
        ax.fill_between(ages, curve["lower"], curve["upper"], color=BLUE, alpha=0.2, linewidth=0)
        ax.plot(ages, curve["fit"], color=BLUE, gid="curve")
        height = dict(zip(ages, curve["fit"], strict=True))
        return _(
            "R² = {r_squared:.4f}. Predicted wage at 40: {middle:.0f}. At 85: {beyond:.0f}.",
            r_squared=fit.r_squared,
            middle=height[40],
            beyond=height[85],
        )

    return draw


@explorer(N_("A parabola for the log-odds of a high wage, and the probabilities that it gives."))
def shape_the_odds(figure: Figure) -> Drawing:
    """Which curve of log-odds makes the observed high earners most probable?"""
    wage = sk.load_dataset("wage")
    x, high = wage["age"].to_numpy(), wage["wage"].to_numpy() > 250
    best = sk.glm("I(wage > 250) ~ poly(age, 2)", wage, family="binomial")
    best_curves = [best.predict({"age": AGES}, scale=scale) for scale in ("link", "response")]
    groups = wage.assign(high=high).groupby(np.minimum(x // 5, 14))[["age", "high"]].mean()

    left, right = figure.subplots(1, 2, sharex=True)
    left.set(xlabel=_("Age (years)"), ylabel=_("Log-odds"), xlim=(18, 80), ylim=(-12, 0))
    right.set(xlabel=_("Age (years)"), ylabel=_("Probability"), ylim=(-0.005, 0.125))
    scatter(right, groups["age"], groups["high"], color=BLACK, label=_("Share in an age group"))
    right.legend(loc="upper left")

    @controls(
        top=Slider(_("Highest log-odds"), -5.0, -2.0, start=-2.5, step=0.1),
        peak=Slider(_("Age at the peak"), 30, 70, start=40),
        width=Slider(_("Width (years)"), 5, 40, start=10),
        reveal=Toggle(_("Show the best parabola")),
    )
    def draw(top: float, peak: int, width: int, reveal: bool) -> str:
        curve, each = (top - ((ages - peak) / width) ** 2 for ages in (AGES, x))
        left.plot(AGES, curve, color=BLUE, gid="curve")
        right.plot(AGES, 1 / (1 + np.exp(-curve)), color=BLUE, gid="curve")
        if reveal:
            for ax, heights in zip((left, right), best_curves, strict=True):
                ax.plot(AGES, heights, "--", color=BLACK, gid="best")
        return _(
            "Deviance of your curve: {deviance:.1f}. The least for a parabola: {least:.1f}.",
            deviance=2 * np.sum(np.logaddexp(0, each) - high * each),
            least=best.deviance,
        )

    return draw
