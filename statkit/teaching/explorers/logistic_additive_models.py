"""Logistic additive models: separation, the two scales, and models compared fold by fold."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.special import expit

from statkit.base.language import N_, _
from statkit.base.types import Floats
from statkit.comparison.cross_validation import cross_validate
from statkit.data.datasets import load_dataset
from statkit.fitting.additive import gam
from statkit.plots.style import BLACK, BLUE, GREY, RED
from statkit.teaching.controls import Choice, Slider
from statkit.teaching.explorer import Drawing, controls, explorer
from statkit.teaching.wage_plots import EDUCATION, level_look

NO_DIPLOMA, *WITH_DIPLOMA = EDUCATION


@explorer(N_("The deviance of one group against its log-odds, and the estimate after each step."))
def runaway_estimate(figure: Figure) -> Drawing:
    """Why does an empty cell have no estimate, when a cell with one man in it has?"""
    n = int((load_dataset("wage")["education"] == NO_DIPLOMA).sum())
    grid = np.linspace(-17, -1, 161)

    valley, path = figure.subplots(1, 2)
    valley.set(xlabel=_("Log-odds"), ylabel=_("Deviance"), xlim=(-17, -1), ylim=(-4, 100))
    path.set(xlabel=_("Steps taken"), ylabel=_("Log-odds ± 2 standard errors"))
    path.set(xlim=(0.5, 15.5), ylim=(-40, 20), xticks=[1, 5, 10, 15])

    @controls(
        steps=Slider(_("Steps taken"), 1, 15, start=8),
        high=Slider(_("High earners in the group"), 0, 5, start=0),
    )
    def draw(steps: int, high: int) -> str:
        def deviance(eta: Floats) -> Floats:
            return 2 * (n * np.logaddexp(0, eta) - high * eta)

        eta = np.zeros(steps + 1)
        for step in range(steps):
            p = expit(eta[step])
            eta[step + 1] = eta[step] + (high - n * p) / (n * p * (1 - p))
        eta, numbers = eta[1:], np.arange(1, steps + 1)
        se = 1 / np.sqrt(n * expit(eta) * expit(-eta))

        valley.plot(grid, deviance(grid), color=BLACK, gid="deviance")
        valley.plot(eta, deviance(eta), "o", color=BLUE, markersize=5)
        valley.plot(eta[-1], deviance(eta)[-1], "D", color=RED, markersize=8)
        path.vlines(numbers, eta - 2 * se, eta + 2 * se, color=BLUE, gid="band")
        path.plot(numbers, eta, "o", color=BLUE, markersize=5, gid="estimates")
        path.plot(steps, eta[-1], "D", color=RED, markersize=8)
        return _(
            "{high} of {n} men. Log-odds: {eta:.2f}. Standard error: {se:.2f}.",
            high=high,
            n=n,
            eta=eta[-1],
            se=se[-1],
        )

    return draw


@explorer(N_("A high wage by age and education, as log-odds and as a probability."))
def two_scales(figure: Figure) -> Drawing:
    """What becomes of parallel curves and an even band when log-odds turn into probabilities?"""
    wage = load_dataset("wage")
    wage = wage.loc[wage["education"] != NO_DIPLOMA, ["wage", "year", "age", "education"]]
    ages = np.arange(18, 81)
    rows = pd.MultiIndex.from_product([WITH_DIPLOMA, ages], names=["education", "age"]).to_frame()
    rows["year"] = 2006

    left, right = figure.subplots(1, 2)
    left.set(xlabel=_("Age (years)"), ylabel=_("Log-odds"), xlim=(18, 80), ylim=(-12, 2))
    right.set(xlabel=_("Age (years)"), ylabel=_("Probability of a high wage"))
    right.set(xlim=(18, 80), ylim=(-0.01, 0.4))
    for level in reversed(WITH_DIPLOMA):
        left.plot([], [], label=_(EDUCATION[level]), **level_look(level))
    figure.legend(loc="outside upper center", ncols=4, columnspacing=1)

    @controls(
        df=Slider(_("Degrees of freedom for age"), 1, 8, start=5),
        band=Choice(
            _("Band for"), {each: _(EDUCATION[each]) for each in WITH_DIPLOMA}, WITH_DIPLOMA[-1]
        ),
    )
    def draw(df: int, band: str) -> str:
        fit = gam(f"I(wage > 250) ~ year + s(age, {df}) + education", wage, family="binomial")
        table = fit.predict(rows, interval="confidence", scale="link")[["fit", "lower", "upper"]]
        by_level = table.to_numpy().reshape(len(WITH_DIPLOMA), len(ages), 3).swapaxes(1, 2)
        for ax, values in (left, by_level), (right, expit(by_level)):
            for level, (curve, lower, upper) in zip(WITH_DIPLOMA, values, strict=True):
                look = level_look(level)
                ax.plot(ages, curve, gid=level, **look)
                if level == band:
                    ax.fill_between(
                        ages, lower, upper, color=look["color"], alpha=0.25, lw=0, gid="band"
                    )
        p, lower, upper = 100 * expit(by_level[WITH_DIPLOMA.index(band), :, 50 - ages[0]])
        return _(
            "At age 50: {p:.1f}% (from {lower:.1f}% to {upper:.1f}%). AIC: {aic:.1f}.",
            p=p,
            lower=lower,
            upper=upper,
            aic=fit.aic,
        )

    return draw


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
    wage = load_dataset("wage")
    results = {terms: cross_validate(f"wage ~ {terms}", wage, model=gam) for terms in MODELS}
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
        a=Choice(_("Model A"), options, MODELS[3]), b=Choice(_("Model B"), options, MODELS[4])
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
