"""Logistic additive models: separation, the two scales, and models compared fold by fold."""

import warnings
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import statkit as sk
from statkit.base.language import N_, _
from statkit.base.types import Floats
from statkit.plots.style import BLACK, BLUE, GREEN, GREY, RED
from statkit.teaching.controls import Choice, Slider
from statkit.teaching.explorer import Drawing, controls, explorer
from statkit.teaching.guesses import GUESSED, Number, Pick, Sketch, asks
from statkit.teaching.handles import Handle, Values
from statkit.teaching.limits import plain_log_scale
from statkit.teaching.wage_plots import EDUCATION, level_look, relabel

NO_DIPLOMA, *WITH_DIPLOMA = EDUCATION
AGES = np.arange(25, 71)  # further out, the bands dwarf the curves
EFFECT = N_("Effect (log-odds)")


def _probability(eta: Floats) -> Floats:
    return 1 / (1 + np.exp(-eta))


def _fit(everyone: bool, df: int = 5) -> Any:
    subset = None if everyone else f'education != "{NO_DIPLOMA}"'
    formula = f"I(wage > 250) ~ year + s(age, df={df}) + education"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sk.StatkitWarning)  # the lesson has shown the separation
        return sk.gam(formula, sk.load_dataset("wage"), "binomial", subset)


def show_separated_fit() -> Figure:
    alt = _(
        "Effects of year, age and education on the log-odds. The first level's bar is enormous."
    )
    return relabel(_fit(everyone=True).plot(color=GREEN), _(EFFECT), alt)


def show_refit() -> Figure:
    alt = _("The same effects without the first level. The log-odds rise clearly with education.")
    return relabel(_fit(everyone=False).plot(color=GREEN), _(EFFECT), alt)


def show_binned_residuals() -> Figure:
    alt = _("The residuals form two stripes. Nearly all their binned means lie within the bounds.")
    return _fit(everyone=False).plot_residuals(which=["fitted", "qq"], alt=alt)


@explorer(N_("The deviance of one group against its log-odds, and the standard error by step."))
def runaway_estimate(figure: Figure) -> Drawing:
    """Why does an empty cell have no estimate, when a cell with one man in it has?"""
    n = int((sk.load_dataset("wage")["education"] == NO_DIPLOMA).sum())
    grid = np.linspace(-17, -1.8, 153)

    def deviance(eta: Floats, high: int) -> Floats:
        return 2 * (n * np.logaddexp(0, eta) - high * eta)

    def estimates(steps: int, high: int) -> Floats:
        eta = np.zeros(steps + 1)
        for step in range(steps):
            p = _probability(eta[step])
            eta[step + 1] = eta[step] + (high - n * p) / (n * p * (1 - p))
        return eta[1:]

    def nearest_step(x: float, _y: float, values: Values) -> Values:
        return {"steps": np.abs(estimates(15, values["high"]).round(6) - x).argmin() + 1}

    valley, errors = figure.subplots(1, 2)
    valley.set(xlabel=_("Log-odds"), ylabel=_("Deviance"), xlim=(-17, -1), ylim=(-6, 110))
    errors.set(xlabel=_("Steps taken"), ylabel=_("Standard error"))
    plain_log_scale(errors, [0.1, 1, 10, 100])
    errors.set(xlim=(0.5, 15.5), ylim=(0.1, 400), xticks=[1, 5, 10, 15])

    @controls(
        Handle(
            valley,
            x=lambda values: estimates(**values)[-1],
            y=lambda values: deviance(estimates(**values), values["high"])[-1],
            label=_("Steps taken"),
            move=nearest_step,
        ),
        steps=Slider(_("Steps taken"), 1, 15, start=3),
        high=Slider(_("High earners in the group"), 0, 3, start=0),
    )
    def draw(steps: int, high: int) -> str:
        eta = estimates(steps, high)
        se = 1 / np.sqrt(n * _probability(eta) * _probability(-eta))
        valley.plot(grid, deviance(grid, high), color=BLACK, gid="deviance")
        for ax, x, y, gid in [
            (valley, eta, deviance(eta, high), "estimates"),
            (errors, np.arange(1, steps + 1), se, "errors"),
        ]:
            ax.plot(x, y, "o", color=BLUE, markersize=5, gid=gid)
            ax.plot(x[-1], y[-1], "D", color=RED, markersize=8)
        return _(
            "{high} of {n} men. Log-odds: {eta:.2f}. Standard error: {se:.2f}.",
            high=high,
            n=n,
            eta=eta[-1],
            se=se[-1],
        )

    return draw


@explorer(N_("The effect of age on the log-odds of a high wage, fitted to all the men."), (7, 3.3))
def guess_the_refit(figure: Figure) -> Drawing:
    """What say did the separated group have in the curve?"""
    ages = np.arange(18, 81)

    def curve(everyone: bool) -> Floats:
        fit = _fit(everyone)
        effect = fit.partial_effect("s(age, df=5)", {"age": ages})["fit"].to_numpy()
        return effect - effect[40 - ages[0]]  # each fit centres on its own men

    before, after = curve(everyone=True), curve(everyone=False)
    ax = figure.subplots()
    ax.plot(ages, before, color=GREEN, linewidth=6, alpha=0.5, gid="before")
    ax.set(xlabel=_("Age (years)"), ylabel=_("Log-odds, compared with age 40"))
    options = {"much": _("Clearly"), "little": _("Slightly"), "none": _("Not at all")}

    @asks(Pick(_("Does the curve change?"), options, correct="none"))
    def result() -> str:
        ax.plot(ages, after, "--", color=BLACK, gid="after")
        return _("The dashed curve is the new fit.")

    return result


@cache
def _log_odds(df: int) -> tuple[Floats, float]:
    """Return the log-odds of 2006, indexed by level, (fit, lower, upper) and age, and the AIC."""
    fit = _fit(everyone=False, df=df)
    rows = pd.MultiIndex.from_product([WITH_DIPLOMA, AGES], names=["education", "age"]).to_frame()
    table = fit.predict(rows.assign(year=2006), interval="confidence", scale="link")
    by_level = table[["fit", "lower", "upper"]].to_numpy().reshape(-1, len(AGES), 3)
    return by_level.swapaxes(1, 2), fit.aic


def _stage_scales(figure: Figure, levels: list[str]) -> tuple[Axes, Axes]:
    left, right = figure.subplots(1, 2, sharex=True)
    left.set(xlabel=_("Age (years)"), ylabel=_("Log-odds"), xlim=(22, 73))  # room for a handle
    right.set(xlabel=_("Age (years)"), ylabel=_("Probability of a high wage"))
    for level in reversed(levels):
        left.plot([], [], label=_(EDUCATION[level]), **level_look(level))
    figure.legend(loc="outside upper center", ncols=4, columnspacing=1)
    return left, right


@explorer(N_("Two parallel curves of log-odds, and the lower one as a probability."), (8, 3.7))
def guess_the_probability(figure: Figure) -> Drawing:
    """Do parallel log-odds give parallel probabilities?"""
    levels = WITH_DIPLOMA[1::2]  # a college degree's orange would be taken for the guess
    college, advanced = _log_odds(5)[0][1::2, 0]
    left, right = _stage_scales(figure, levels)
    left.plot(AGES, college, **level_look(levels[0]))
    left.plot(AGES, advanced, **level_look(levels[1]))
    right.plot(AGES, _probability(college), **level_look(levels[0]))
    colour = level_look(levels[1])["color"]
    right.plot(45, _probability(advanced[45 - AGES[0]]), "o", color=colour, markersize=9)
    right.set(ylim=(0, 0.2), yticks=np.linspace(0, 0.2, 5))

    @asks(Sketch(_("The curve for an advanced degree"), right, x=(25, 70)))
    def result() -> str:
        right.plot(AGES, _probability(advanced), gid="advanced", **level_look(levels[1]))
        gaps = 100 * (_probability(advanced) - _probability(college))
        return _(
            "The gap is {young:.1f} percentage points at age 25 and {old:.1f} at 45.",
            young=gaps[0],
            old=gaps[45 - AGES[0]],
        )

    return result


@explorer(N_("A high wage by age and education, as log-odds and as a probability."), (8, 3.8))
def two_scales(figure: Figure) -> Drawing:
    """What becomes of an even band when log-odds turn into probabilities?"""
    left, right = _stage_scales(figure, WITH_DIPLOMA)
    left.set_ylim(-10.5, 0)
    right.set_ylim(-0.01, 0.4)
    levels = {each: _(EDUCATION[each]) for each in WITH_DIPLOMA}

    def reading(age: int, df: int, band: str) -> Floats:
        return _log_odds(df)[0][WITH_DIPLOMA.index(band), :, age - AGES[0]]

    @controls(
        Handle(left, x="age", y=lambda values: reading(**values)[0]),
        Handle(right, x="age", y=lambda values: _probability(reading(**values))[0]),
        age=Slider(_("Age (years)"), 25, 70, start=50, hidden=True),
        df=Slider(_("The age term's degrees of freedom"), 1, 8, start=5),
        band=Choice(_("Band for"), levels, WITH_DIPLOMA[-1]),
    )
    def draw(age: int, df: int, band: str) -> str:
        by_level, aic = _log_odds(df)
        for ax, values in (left, by_level), (right, _probability(by_level)):
            for level, (curve, lower, upper) in zip(WITH_DIPLOMA, values, strict=True):
                look = level_look(level)
                ax.plot(AGES, curve, gid=level, **look)
                if level == band:
                    ax.fill_between(
                        AGES, lower, upper, color=look["color"], alpha=0.25, lw=0, gid="band"
                    )
                    ends = lower[age - AGES[0]], upper[age - AGES[0]]
                    ax.plot([age, age], ends, "_-", color=BLACK, gid="interval")
        p, lower, upper = 100 * _probability(reading(age, df, band))
        return _(
            "At age {age}: {p:.1f}% (from {lower:.1f}% to {upper:.1f}%). AIC: {aic:.1f}.",
            age=age,
            p=p,
            lower=lower,
            upper=upper,
            aic=aic,
        )

    return draw


@cache
def contest() -> pd.Series:
    """Return the cross-validated RMSE of eight models in age alone and five in all three."""
    wage = sk.load_dataset("wage")
    varying = sk.varying_coefficients("wage ~ year + education", wage, by="age", span=0.7)
    models = {
        N_("Straight line"): "wage ~ age",
        N_("Polynomial"): "wage ~ poly(age, 4)",
        N_("Step function"): "wage ~ cut(age, 4)",
        N_("Fourier basis"): "wage ~ fourier(age, 2, period=62)",
        N_("Cubic spline"): "wage ~ bs(age, df=6)",
        N_("Natural spline"): "wage ~ ns(age, df=4)",
        N_("Smoothing spline"): sk.smooth_spline("wage ~ age", wage, cv=True),
        N_("Local regression"): sk.loess("wage ~ age", wage, span=0.5),
        N_("Lines and dummy variables"): "wage ~ year + age + education",
        N_("Additive model"): "wage ~ year + s(age, 5) + education",
        N_("Surface in year and age"): "wage ~ lo(year, age, span=0.5) + education",
        N_("Coefficients that vary with age"): varying,
        N_("A curve for each education"): "wage ~ year + ns(age, 4) * education",
    }
    return pd.Series(sk.compare(models, wage)["cv_rmse"].to_numpy(), list(models))


@explorer(N_("Cross-validated RMSE of 13 models. Five of them are still to be shown."), (8, 3.9))
def guess_the_contest(figure: Figure) -> Drawing:
    """What matters more: the kind of curve, or the predictors?"""
    rmse, rows, first = contest().to_numpy(), np.arange(13), 8
    looks: Any = {"color": RED, "marker": "D", "linestyle": "none"}
    ax = figure.subplots()
    ax.plot(rmse[:first], rows[:first], "o", color=BLUE, label=_("Age alone"), gid="age alone")
    ax.plot([], [], label=_("All three predictors"), **looks)
    ax.axhline(first - 0.5, color=GREY, linewidth=1)
    ax.set_yticks(rows, [_(name) for name in contest().index])
    ax.set(xlabel=_("Cross-validated RMSE (thousands of dollars)"))
    ax.set(xlim=(31.8, 42.2), ylim=(12.6, -0.6))
    ax.grid(axis="y", alpha=0.4)
    ax.legend(loc="upper left")

    def mark(guess: float) -> None:
        ax.plot([guess, guess], [first - 0.5, first + 0.5], gid="guess", **GUESSED)

    question = Number(_("RMSE with lines and dummy variables"), 32, 42, step=0.1)

    @asks(question, Handle(ax, x="guess", y=first), mark=mark)
    def result() -> str:
        ax.plot(rmse[first:], rows[first:], gid="all three", **looks)
        return _("The RMSE is {rmse:.1f}.", rmse=rmse[first])

    return result


MODELS = (
    "age",
    "poly(age, 4)",
    "ns(age, 4)",
    "year + age + education",
    "year + s(age, 5) + education",
    "year + ns(age, 4) * education",
)


@explorer(N_("The RMSE of two models in each of ten folds, and the difference between them."))
def fold_by_fold(figure: Figure) -> Drawing:
    """Is one model better in every fold, or only on average?"""
    wage = sk.load_dataset("wage")
    results = {terms: sk.cross_validate(f"wage ~ {terms}", wage) for terms in MODELS}
    rmse = {terms: result.folds["rmse"].to_numpy() for terms, result in results.items()}
    folds = np.arange(1, 11)
    looks: dict[str, Any] = {
        "A": {"color": BLUE, "marker": "o", "linestyle": "none"},
        "B": {"color": RED, "marker": "x", "linestyle": "none", "markeredgewidth": 2},
    }

    left, right = figure.subplots(1, 2, sharex=True)
    left.set(xlabel=_("Fold"), ylabel="RMSE", xticks=folds, xlim=(0.4, 10.6), ylim=(32, 46))
    right.set(xlabel=_("Fold"), ylabel="RMSE(A) − RMSE(B)")
    # Some pairs differ by hundredths and others by several units.
    right.set_yscale("symlog", linthresh=0.1)
    right.set_yticks([-10, -1, -0.1, 0, 0.1, 1, 10], ["−10", "−1", "−0.1", "0", "0.1", "1", "10"])
    right.set_ylim(-12, 12)
    right.axhline(0, color=BLACK, linewidth=1)
    for name, look in looks.items():
        left.plot([], [], label=name, **look)
    left.legend(loc="upper center", ncols=2)

    options = {terms: terms for terms in MODELS}

    @controls(
        a=Choice(_("Model A"), options, MODELS[1]), b=Choice(_("Model B"), options, MODELS[2])
    )
    def draw(a: str, b: str) -> str:
        for (name, look), terms in zip(looks.items(), (a, b), strict=True):
            left.plot(folds, rmse[terms], gid=name, **look)
        gain = rmse[a] - rmse[b]
        right.vlines(folds, 0, gain, color=GREY)
        right.plot(folds, gain, "o", color=BLACK, gid="difference")
        return _(
            "Pooled RMSE: A {a:.2f}, B {b:.2f}. B is better in {wins} of 10 folds.",
            a=results[a].rmse,
            b=results[b].rmse,
            wins=int((gain > 0).sum()),
        )

    return draw
