"""Cross-validation: fold by fold, and as a way to choose between models."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from statkit.base.language import N_, _
from statkit.comparison.cross_validation import assign_folds, cross_validate, validate
from statkit.data.datasets import load_dataset
from statkit.fitting.linear import lm
from statkit.plots.style import BLACK, BLUE, GREY, RED
from statkit.teaching.controls import Choice, Slider, Toggle
from statkit.teaching.explorer import Drawing, controls, explorer
from statkit.teaching.explorers.training_and_test import plot_split, set_car_axes

CAR_MODELS = {
    "A": "litermil ~ viktton",
    "B": "litermil ~ viktton + hp",
    "C": "litermil ~ viktton + hp + disp + qsec",
    "D": "litermil ~ viktton + hp + disp + qsec + cyl + drat + vs + am + gear + carb",
}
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
    ax.set(xlabel=_("Observation"), ylabel=_("Fold"), xlim=(0, 1.17 * n), ylim=(k + 0.6, 0.4))
    ax.set(xticks=[1, *ends], yticks=rounds)
    ax.spines[:].set_visible(False)
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, frameon=False)


@explorer(N_("The training and test cars of one fold, and a bar for the SSE of each fold so far."))
def step_through_folds(figure: Figure, k: int | str = 4) -> Drawing:
    """Where does the cross-validated error come from?"""
    cars = load_dataset("cars")[["viktton", "litermil"]]
    results = {each: cross_validate(CAR_MODELS["A"], cars, k, each) for each in (False, True)}
    folds = {each: result.fold.to_numpy() for each, result in results.items()}
    sses = {each: result.folds["sse"].to_numpy() for each, result in results.items()}
    last = len(sses[False])

    left, right = figure.subplots(1, 2, width_ratios=[3, 2])
    set_car_axes(left)
    right.set(xlabel=_("Fold"), ylabel=_("Test SSE"), xlim=(0.4, last + 0.6))
    right.set_ylim(0, 1.1 * np.max(list(sses.values())))
    right.set_xticks(range(1, last + 1, 1 + (last - 1) // 8))

    @controls(fold=Slider(_("Fold"), 1, last, start=2), shuffle=Toggle(_("Shuffle the cars first")))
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
    training = [np.sqrt(fit.deviance / fit.n) for fit in fits]
    ax.plot(places, training, "s--", color=BLACK, label=_("Training RMSE"), gid="training")
    ax.legend(loc="upper left")
    ax.set(xlabel=_("Model (number of predictors)"), ylabel="RMSE")
    ax.set(xlim=(-0.15, places[-1] + 0.15), ylim=(0.13, 0.36))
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
        wins = np.bincount(winners, minlength=len(names))
        return _(
            "Lowest CV RMSE: {rmse:.3f} (model {name}). Wins in {shuffles} shuffles: {wins}.",
            rmse=rmse.min(),
            name=names[winners[seed]],
            shuffles=SHUFFLES,
            wins=", ".join(f"{name} {count}" for name, count in zip(names, wins, strict=True)),
        )

    return draw
