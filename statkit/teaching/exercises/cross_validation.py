"""Cross-validation: folds, pooling and choosing a model."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import statkit as sk
from statkit.base.language import N_
from statkit.base.types import Floats
from statkit.teaching.exercise import exercise
from statkit.teaching.exercises.training_and_test import NO_ROOT

SSES, SIZES = np.array([4, 16, 108]), np.array([4, 4, 3])  # of the three folds to be pooled
AVERAGED = N_("That equals the mean of the folds' RMSEs. Add the SSEs, divide by n, take the root.")


def lesson_variables() -> dict[str, Any]:
    return {"cars": sk.load_dataset("cars")}


@exercise(
    hint=N_("How many rows are in one fold? All the others are training data."),
    why=N_("Each fold has 24 rows, so each of the five fits uses the other 96."),
)
def training_rows() -> float:
    return 120 - 120 / 5


@training_rows.mistake(N_("That is the size of one fold, which is the test data."))
def size_of_a_fold() -> float:
    return 120 / 5


@training_rows.mistake(N_("No fit sees all the rows: one fold is always kept for testing."))
def all_rows() -> float:
    return 120


@exercise(
    hint=N_("Add the three SSEs, and divide by the number of rows in all three folds."),
    why=N_("Pooling gives every row the same weight, whichever fold it is in."),
    decimals=2,
)
def pooled_rmse() -> float:
    return np.sqrt((4 + 16 + 108) / (4 + 4 + 3))


@pooled_rmse.mistake(AVERAGED)
def averaged_fold_rmses() -> float:
    return np.mean(np.sqrt(SSES / SIZES))


@pooled_rmse.mistake(N_("You averaged the folds' MSEs, which works only for folds of equal size."))
def averaged_fold_mses() -> float:
    return np.sqrt(np.mean(SSES / SIZES))


@pooled_rmse.mistake(N_("You divided by the number of folds. Divide by the number of rows."))
def divided_by_folds() -> float:
    return np.sqrt(SSES.mean())


@pooled_rmse.mistake(NO_ROOT)
def stopped_at_mse() -> float:
    return SSES.sum() / SIZES.sum()


@exercise(
    hint=N_("Run `sk.cross_validate` with `k=32` for each degree, and compare the `.rmse`."),
    why=N_("The parabola beats the line. Higher degrees fit better, but predict worse."),
    given=lesson_variables,
)
def best_degree(cars: pd.DataFrame) -> int:
    degrees, rmses = [1, 2, 3, 4, 5], []
    for degree in degrees:
        result = sk.cross_validate(f"litermil ~ poly(hp, {degree})", cars, k="loo")
        rmses.append(result.rmse)
    return degrees[np.argmin(rmses)]


@best_degree.mistake(N_("That degree fits the training data best. Look for the lowest CV RMSE."))
def highest_r_squared(cars: pd.DataFrame) -> int:
    return max(range(1, 6), key=lambda d: sk.lm(f"litermil ~ poly(hp, {d})", cars).r_squared)


@best_degree.mistake(N_("Degree 1 is a straight line. Another degree has a lower CV RMSE."))
def straight_line() -> int:
    return 1


@exercise(
    hint=N_("Compare the gaps between the models with how much a new seed changes each RMSE."),
    why=N_("A is far behind in every shuffle. C's extra slope gains nothing, so B is enough."),
    choices=["a", "b", "c"],
)
def grades_choice() -> str:
    return "a"


@grades_choice.mistake(
    N_("R² always favours the largest model. When two predict alike, take the simpler.")
)
def chose_the_largest() -> str:
    return "b"


@grades_choice.mistake(N_("Look again at A. Does any shuffle bring it near the other two?"))
def chose_the_smallest() -> str:
    return "c"


Score = Callable[[Floats], float]


def _left_out_errors(y: Floats) -> Floats:
    return y - (y.sum() - y) / (len(y) - 1)


@exercise(
    hint=N_("Loop over `range(len(y))`. The error of row `i` is `y[i] - np.delete(y, i).mean()`."),
    why=N_("Each value is predicted without its own help, and the root is taken once, at the end."),
    inputs=[(np.array([1.0, 2.0, 6.0]),), (np.array([4.0, 9.0, 3.0, 3.5, 12.0]),)],
)
def loo_rmse() -> Score:
    def loo_rmse(y: Floats) -> float:
        sse = 0.0
        for i in range(len(y)):
            sse = sse + (y[i] - np.delete(y, i).mean()) ** 2
        return np.sqrt(sse / len(y))

    return loo_rmse


@loo_rmse.mistake(N_("Your mean includes the value that it predicts. Leave that value out."))
def nothing_left_out() -> Score:
    return lambda y: float(y.std())


@loo_rmse.mistake(AVERAGED)
def averaged_single_rmses() -> Score:
    return lambda y: np.abs(_left_out_errors(y)).mean()


@loo_rmse.mistake(NO_ROOT)
def mse_of_the_mean() -> Score:
    return lambda y: float(np.mean(_left_out_errors(y) ** 2))
