"""Cross-validation: fold by fold, and as a way to choose between models."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from statkit.base.language import N_, _
from statkit.comparison.cross_validation import assign_folds, cross_validate, validate
from statkit.comparison.splits import holdout, train_test_split
from statkit.data.datasets import load_dataset
from statkit.fitting.fit import Fit
from statkit.fitting.linear import lm
from statkit.plots.style import BLACK, BLUE, GREY, RED, figure
from statkit.teaching.controls import Choice, Slider, Toggle
from statkit.teaching.explorer import Drawing, controls, explorer
from statkit.teaching.guesses import GUESSED, Number, Sketch, asks
from statkit.teaching.handles import Handle
from statkit.teaching.limits import make_room, plain_log_scale
from statkit.teaching.split_plots import (
    FUEL,
    divide,
    frame_weights,
    movable_cars,
    plot_split,
    set_car_axes,
    weights_and_fuel,
)

PREDICTORS = ["viktton", "hp", "disp", "qsec", "cyl", "drat", "vs", "am", "gear", "carb"]
FORMULAS = {size: "litermil ~ " + " + ".join(PREDICTORS[:size]) for size in range(1, 11)}
CAR_MODELS = {"A": FORMULAS[1], "B": FORMULAS[2], "C": FORMULAS[4], "D": FORMULAS[10]}
SHUFFLES = 20


def plot_folds(ax: Axes, n: int, k: int) -> None:
    """Draw a bar of n rows for each of k rounds, with that round's test rows marked."""
    sizes = np.bincount(assign_folds(n, k, shuffle=False, seed=None))
    ends, rounds = sizes.cumsum(), range(1, k + 1)
    starts = ends - sizes
    ax.barh(rounds, n, color="#DDDDDD", label=_("Training data"))
    tests = ax.barh(rounds, sizes, left=starts, color=RED, label=_("Test data"))
    spans = [f"{start + 1}–{end}" for start, end in zip(starts, ends, strict=True)]
    ax.bar_label(tests, spans, label_type="center", color="white")
    for each in rounds:
        ax.text(1.02 * n, each, rf"$\to \mathrm{{SSE}}_\mathrm{{test}}^{{({each})}}$", va="center")
    ax.set(xlabel=_("Observation"), ylabel=_("Round"), xlim=(0, 1.17 * n), ylim=(k + 0.6, 0.4))
    ax.set(xticks=[1, *ends], yticks=rounds)
    ax.spines[:].set_visible(False)
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, frameon=False)


def show_four_folds() -> Figure:
    alt = _("Four bars of 100 observations. In each, a different quarter is the test data.")
    fig, ax = figure(alt=alt, size=(7, 2.8))
    plot_folds(ax, n=100, k=4)
    return fig


def show_two_rounds() -> Figure:
    cars = weights_and_fuel()
    alt = _(
        "For each of two folds: the line among its training cars, and its errors on the test cars."
    )
    fig, axes = figure(2, 2, alt=alt, size=(8, 4.9), sharex=True, sharey=True)
    frame_weights(*axes.flat)
    for k, (left, right) in enumerate(axes, 1):
        train, test = divide(cars, list(range(16 * (k - 1), 16 * k)))
        plot_split(left, train, test, show="training")
        errors = plot_split(right, train, test, show="test")
        left.set(title=_("Round {k}: fit", k=k), ylabel=_("Litres per 10 km"))
        right.set(title=_("Round {k}: test", k=k) + f", SSE = {errors @ errors:.4f}")
    for ax in axes.flat:
        ax.label_outer()
    return fig


@explorer(N_("Two folds of cars, each with the line that was fitted to the other."), size=(8, 3.6))
def deal_the_folds(figure: Figure) -> Drawing:
    """Does it matter which cars share a fold?"""
    cars = weights_and_fuel()
    left, right = figure.subplots(1, 2, sharey=True)
    frame_weights(left, right)
    left.set(title=_("Fold 1, with the line from fold 2"))
    right.set(title=_("Fold 2, with the line from fold 1"))

    @controls(second=movable_cars(_("Cars in fold 2"), left, right, range(16, 32), fewest=8))
    def draw(second: list[int]) -> str:
        one, two = divide(cars, second)
        errors = plot_split(left, two, one, show="test"), plot_split(right, one, two, show="test")
        make_room(left, FUEL, [ax.lines[0].get_ydata() for ax in (left, right)])
        sse1, sse2 = (each @ each for each in errors)
        return f"RMSE = √(({sse1:.4f} + {sse2:.4f}) / 32) = {np.sqrt((sse1 + sse2) / 32):.4f}"

    return draw


@explorer(N_("The RMSE of 100 shuffles, by a single split and by cross-validation."), size=(7, 2.4))
def guess_the_spread(figure: Figure) -> Drawing:
    """How much of the luck of the split is left after cross-validation?"""
    cars = weights_and_fuel()
    fit, seeds = lm(CAR_MODELS["A"], cars), range(100)
    splits = (train_test_split(cars, train=24, seed=seed) for seed in seeds)
    single = [holdout(fit.refit(train), test).rmse for train, test in splits]
    crossed = [validate(fit, assign_folds(len(cars), 4, True, seed)).rmse for seed in seeds]

    ax = figure.subplots()
    ax.vlines(single, 0.7, 1.3, color=BLACK, linewidth=1, alpha=0.6, gid="single")
    ax.set_yticks([0, 1], [_("Four folds"), _("One split")])
    ax.set(xlabel=_("RMSE (litres per 10 km)"), xlim=(0.04, 0.41), ylim=(-0.6, 1.5))

    def mark(guess: float) -> None:
        ax.plot([guess, guess], [-0.4, 0.4], gid="guess", **GUESSED)

    question = Number(_("Highest RMSE with four folds"), 0.05, 0.4, step=0.01)

    @asks(question, Handle(ax, x="guess"), mark=mark)
    def result() -> str:
        ax.vlines(crossed, -0.3, 0.3, color=BLUE, linewidth=1, alpha=0.6, gid="crossed")
        return _("Four folds give {low:.2f} to {high:.2f}.", low=min(crossed), high=max(crossed))

    return result


@explorer(N_("Training RMSE and cross-validated RMSE against the number of predictors."))
def guess_the_errors(figure: Figure) -> Drawing:
    """What happens to the cross-validated error as predictors are added?"""
    cars, sizes = load_dataset("cars"), list(FORMULAS)
    fits = [lm(formula, cars) for formula in FORMULAS.values()]
    crossed = [cross_validate(fit, k=4).rmse for fit in fits]

    ax = figure.subplots()
    ax.plot([], [], "o-", color=BLUE, label=_("CV RMSE"))
    _plot_training_rmse(ax, sizes, fits)
    ax.plot(1, crossed[0], "o", color=BLUE)
    ax.legend(loc="upper left")
    ax.set_xticks(sizes, [f"{size}\n{PREDICTORS[size - 1]}" for size in sizes])
    ax.set(xlabel=_("Number of predictors, and the last one added"), ylabel="RMSE")
    ax.set(xlim=(0.7, 10.3), ylim=(0.1, 0.3))

    @asks(Sketch(_("Your curve"), ax, x=(1, 10), points=10))
    def result() -> str:
        ax.plot(sizes, crossed, "o-", color=BLUE, gid="crossed")
        return _("The CV RMSE is lowest with {size} predictors.", size=sizes[np.argmin(crossed)])

    return result


def _plot_training_rmse(ax: Axes, places: ArrayLike, fits: Sequence[Fit]) -> None:
    rmse = [np.sqrt(fit.deviance / fit.n) for fit in fits]
    ax.plot(places, rmse, "s--", color=BLACK, label=_("Training RMSE"), gid="training")


@explorer(N_("The training and test cars of one fold, and a bar for the SSE of each fold so far."))
def step_through_folds(figure: Figure, k: int | str = 4) -> Drawing:
    """Where does the cross-validated error come from?"""
    cars = weights_and_fuel()
    results = {each: cross_validate(CAR_MODELS["A"], cars, k, each) for each in (False, True)}
    folds = {each: result.fold.to_numpy() for each, result in results.items()}
    sses = {each: result.folds["sse"].to_numpy() for each, result in results.items()}
    last = len(sses[False])

    left, right = figure.subplots(1, 2, width_ratios=[3, 2])
    set_car_axes(left)
    right.set(xlabel=_("Round"), ylabel=_("Test SSE"), xlim=(0.4, last + 0.6))
    right.set_ylim(0, 1.1 * np.max(list(sses.values())))
    right.set_xticks(range(1, last + 1, 1 + (last - 1) // 8))

    @controls(
        fold=Slider(_("Round"), 1, last, start=1), shuffle=Toggle(_("Shuffle the cars first"))
    )
    def draw(fold: int, shuffle: bool) -> str:
        is_test, sse = folds[shuffle] == fold, sses[shuffle][:fold]
        plot_split(left, cars[~is_test], cars[is_test])
        right.bar(range(1, fold + 1), sse, color=[*[GREY] * (fold - 1), RED], gid="sse")
        if fold < last:
            return _(
                "SSE of this fold: {sse:.4f}. Sum so far: {total:.4f}. Cars tested: {tested}.",
                sse=sse[-1],
                total=sse.sum(),
                tested=np.sum(folds[shuffle] <= fold),
            )
        return _(
            "SSE of this fold: {sse:.4f}. All cars are tested: "
            "RMSE = √({total:.4f} / {n}) = {rmse:.4f}.",
            sse=sse[-1],
            total=sse.sum(),
            n=len(cars),
            rmse=results[shuffle].rmse,
        )

    return draw


@explorer(N_("The cross-validated RMSE of four models of fuel use, for 20 shuffles of the cars."))
def choose_a_model(figure: Figure) -> Drawing:
    """Does the winner depend on the number of folds, or on the shuffle?"""
    cars = load_dataset("cars")
    fits = [lm(formula, cars) for formula in CAR_MODELS.values()]
    names, places = list(CAR_MODELS), np.arange(len(fits))

    def scores(k: int, seed: int) -> list[float]:
        fold = assign_folds(len(cars), k, shuffle=True, seed=seed)
        return [validate(fit, fold).rmse for fit in fits]

    rmses = {k: np.array([scores(k, seed) for seed in range(SHUFFLES)]) for k in (2, 4, 10, 32)}

    ax = figure.subplots()
    ax.plot([], [], "o-", color=BLUE, label=_("CV RMSE, this shuffle"))
    ax.plot([], [], color=GREY, linewidth=1, label=_("CV RMSE, other shuffles"))
    _plot_training_rmse(ax, places, fits)
    plain_log_scale(ax, [0.15, 0.2, 0.3, 0.5, 1, 2, 5])
    ax.legend(loc="upper left")
    ax.set(xlabel=_("Model (number of predictors)"), ylabel="RMSE")
    ax.set(xlim=(-0.15, places[-1] + 0.15))
    ax.set_xticks(places, [f"{names[i]} ({len(fit.coef) - 1})" for i, fit in enumerate(fits)])

    @controls(
        k=Choice(_("Number of folds"), {k: str(k) for k in rmses}, start=4),
        seed=Slider(_("Seed of the shuffle"), 0, SHUFFLES - 1, start=0),
    )
    def draw(k: int, seed: int) -> str:
        lines = [np.column_stack([places, each]) for each in rmses[k]]
        ax.add_collection(LineCollection(lines, color=GREY, linewidth=0.7, alpha=0.6, gid="all"))
        rmse, winners = rmses[k][seed], rmses[k].argmin(axis=1)
        ax.plot(places, rmse, "o-", color=BLUE, gid="chosen")
        ax.plot(winners[seed], rmse.min(), "*", color=RED, markersize=16, gid="winner")
        ax.set_ylim(0.13, max(0.4, 1.1 * rmses[k].max()))
        wins = np.bincount(winners, minlength=len(names))
        return _(
            "Lowest CV RMSE: {rmse:.3f} (model {name}). Wins in {shuffles} shuffles: {wins}.",
            rmse=rmse.min(),
            name=names[winners[seed]],
            shuffles=SHUFFLES,
            wins=", ".join(f"{name} {count}" for name, count in zip(names, wins, strict=True)),
        )

    return draw
