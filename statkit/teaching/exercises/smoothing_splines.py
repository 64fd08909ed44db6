"""Roughness, the smoother matrix and the leave-one-out shortcut."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

import statkit as sk
from statkit.base.language import N_
from statkit.base.types import Floats
from statkit.fitting.fit import Fit
from statkit.teaching.exercise import exercise


def twelve_workers() -> pd.DataFrame:
    """Return the last worker of each age 20, 25, ..., 75: few enough to follow one by one."""
    wage = sk.load_dataset("wage")
    chosen = wage[wage["age"].isin(range(20, 80, 5))].drop_duplicates("age", keep="last")
    return chosen.sort_values("age")[["age", "wage"]].reset_index(drop=True)


@cache
def lesson_variables() -> dict[str, Any]:
    few = twelve_workers()
    fits = [sk.smooth_spline("wage ~ age", few.assign(wage=unit), df=5) for unit in np.eye(12)]
    return {
        "wage": sk.load_dataset("wage"),
        "cars": sk.load_dataset("cars"),
        "S": np.column_stack([fit.fitted for fit in fits]),
    }


@exercise(
    hint=N_("Differentiate twice. The integral of a constant from 0 to 1 is that constant."),
    why=N_("The second derivative is 6 everywhere. The straight part, 2x, costs nothing."),
)
def parabola_roughness() -> float:
    second_derivative = 2 * 3
    return second_derivative**2


@parabola_roughness.mistake(N_("That is the second derivative. Square it before you integrate."))
def not_squared() -> float:
    return 6


@parabola_roughness.mistake(
    N_("That would be right if the second derivative were 3. What is it for 3x²?")
)
def lost_a_factor() -> float:
    return 9


@parabola_roughness.mistake(N_("You used the first derivative. Roughness uses the second."))
def first_derivative() -> float:
    return 28


@exercise(
    hint=N_("The fitted value in row i changes by `S[i, j]` for each unit that wage j changes."),
    why=N_("S does not depend on the wages, so the raise is simply multiplied by its weight."),
    given=lesson_variables,
    thousands=True,
)
def change(S: Floats) -> float:
    return 20 * S[6, 5]


@change.also
def from_the_picture(S: Floats) -> float:
    return 20 * round(S[6, 5], 2)


@change.mistake(N_("That is the change at age 45, the worker's own. The question is about age 50."))
def own_change(S: Floats) -> float:
    return 20 * S[5, 5]


@change.near_miss(N_("That weight belongs to a neighbouring pair. Use row 6 and column 5."))
def off_by_one(S: Floats) -> float:
    return 20 * S[5, 4]


@change.mistake(N_("That is the weight alone. Multiply it by the raise."))
def weight_alone(S: Floats) -> float:
    return S[6, 5]


@exercise(
    hint=N_("Call `sk.smooth_spline` with a formula, the data and `df=`."),
    why=N_("The library searches for the λ at which the trace of S is 4."),
    given=lesson_variables,
)
def stiff_fit(wage: pd.DataFrame) -> Fit:
    return sk.smooth_spline("wage ~ age", wage, df=4)


@stiff_fit.mistake(N_("The `df=` of `ns` leaves out the intercept. A smoothing spline counts it."))
def no_intercept(wage: pd.DataFrame) -> Fit:
    return sk.smooth_spline("wage ~ age", wage, df=3)


@stiff_fit.mistake(N_("You set λ to 4. The degrees of freedom are set with `df=`."))
def lam_for_df(wage: pd.DataFrame) -> Fit:
    return sk.smooth_spline("wage ~ age", wage, lam=4)


@stiff_fit.mistake(N_("Without `df=`, the data choose the flexibility."))
def no_df(wage: pd.DataFrame) -> Fit:
    return sk.smooth_spline("wage ~ age", wage)


@stiff_fit.mistake(N_("That is a regression spline, which has few knots and no penalty."))
def regression_spline(wage: pd.DataFrame) -> Fit:
    return sk.lm("wage ~ ns(age, df=4)", wage)


Score = Callable[[Floats, Floats], np.floating]


@exercise(
    hint=N_("Divide each residual by `1 - leverages`. Then square, and add up."),
    why=N_("Each quotient is the error that a refit without that observation would make."),
    inputs=[
        (np.array([2.0, -1.0, 0.5, -1.5]), np.array([0.7, 0.3, 0.4, 0.8])),
        (np.array([-3.0, 5.0, -2.0]), np.array([0.9, 0.6, 0.75])),
    ],
)
def rss_cv() -> Score:
    def rss_cv(residuals: Floats, leverages: Floats) -> np.floating:
        errors = residuals / (1 - leverages)
        return np.sum(errors**2)

    return rss_cv


@rss_cv.mistake(N_("That is the training error. Use the leverages too."))
def training_error() -> Score:
    return lambda residuals, leverages: np.sum(residuals**2)


@rss_cv.mistake(N_("Square the whole quotient, the denominator too."))
def numerator_squared() -> Score:
    return lambda residuals, leverages: np.sum(residuals**2 / (1 - leverages))


@rss_cv.mistake(N_("That is the mean of the squared errors. The formula asks for their sum."))
def averaged() -> Score:
    return lambda residuals, leverages: np.mean((residuals / (1 - leverages)) ** 2)


@exercise(
    hint=N_("Which λ leaves the curve free to care about the loss alone?"),
    why=N_("The loss never falls as λ grows, so the training data always favour no penalty."),
    choices=["a", "b", "c"],
)
def smallest_loss() -> str:
    return "c"


@smallest_loss.mistake(N_("A huge λ gives the straight line, which has the largest loss of all."))
def the_line() -> str:
    return "a"


@smallest_loss.mistake(N_("That λ is best for left-out workers, not for the training data."))
def the_same() -> str:
    return "b"


@exercise(
    hint=N_("Give each fit's residuals and leverages to your `rss_cv`, and take the smallest."),
    why=N_("The straight line, with 2 degrees of freedom, wins. The bends only follow noise."),
    given=lesson_variables,
    decimals=2,
)
def best_rss_cv(cars: pd.DataFrame) -> float:
    fits = [sk.smooth_spline("litermil ~ viktton", cars, df=df) for df in [2, 4, 8]]
    return min(np.sum((fit.residuals / (1 - fit.leverages)) ** 2) for fit in fits)


@best_rss_cv.mistake(N_("That is the smallest loss, which always favours the roughest curve."))
def roughest_loss(cars: pd.DataFrame) -> float:
    return sk.smooth_spline("litermil ~ viktton", cars, df=8).deviance


@best_rss_cv.mistake(N_("That is the training error. Use the leverages too."))
def loss_of_the_line(cars: pd.DataFrame) -> float:
    return sk.lm("litermil ~ viktton", cars).deviance


@best_rss_cv.mistake(N_("That belongs to the most flexible curve. Another one predicts better."))
def most_flexible(cars: pd.DataFrame) -> float:
    fit = sk.smooth_spline("litermil ~ viktton", cars, df=8)
    return np.sum((fit.residuals / (1 - fit.leverages)) ** 2)
