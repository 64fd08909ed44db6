"""Least squares and R², for the first lesson."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import statkit as sk
from statkit.base.language import N_
from statkit.base.types import Floats
from statkit.teaching.exercise import exercise


def lesson_variables() -> dict[str, Any]:
    cars = sk.load_dataset("cars")
    return {"cars": cars, "fit": sk.lm("litermil ~ viktton", cars)}


@exercise(
    hint=N_("Divide the weight in kilograms by 1000."),
    why=N_("A tonne is 1000 kg, and the data give weights in tonnes."),
)
def tonnes() -> float:
    return 1250 / 1000


@tonnes.mistake(N_("That is the weight in kilograms. The question asks for tonnes."))
def left_in_kilograms() -> float:
    return 1250


@exercise(
    hint=N_(
        '`cars["hp"] > 150` is true for those cars. Use it to choose rows of `cars["litermil"]`.'
    ),
    why=N_("The comparison chooses the rows, and `.mean()` turns them into one number."),
    given=lesson_variables,
)
def powerful_mean(cars: pd.DataFrame) -> float:
    powerful = cars["hp"] > 150
    return cars["litermil"][powerful].mean()


@powerful_mean.mistake(N_("That is the mean of all cars. Choose the rows first."))
def all_cars(cars: pd.DataFrame) -> float:
    return cars["litermil"].mean()


@powerful_mean.mistake(N_("That is the mean of the other cars. Turn the comparison around."))
def other_cars(cars: pd.DataFrame) -> float:
    return cars["litermil"][cars["hp"] <= 150].mean()


@powerful_mean.near_miss(
    N_("You included the cars with exactly 150 horsepower. Use `>`, not `>=`.")
)
def limit_included(cars: pd.DataFrame) -> float:
    return cars["litermil"][cars["hp"] >= 150].mean()


@powerful_mean.mistake(N_("That is their mean horsepower. The fuel use is in `litermil`."))
def mean_power(cars: pd.DataFrame) -> float:
    return cars["hp"][cars["hp"] > 150].mean()


@exercise(
    hint=N_("Find the least-squares slope and intercept first, and then that line's residuals."),
    why=N_("The line −2 + 2.2x hits no point, but four small residuals cost less than one large."),
)
def least_sse() -> float:
    u, v = np.array([1, 2, 3, 4]), np.array([1, 2, 3, 8])
    du, dv = u - u.mean(), v - v.mean()
    slope = np.sum(du * dv) / np.sum(du**2)
    intercept = v.mean() - slope * u.mean()
    return np.sum((v - (intercept + slope * u)) ** 2)


@least_sse.mistake(N_("That is the SSE of the line through three points. Another does better."))
def given_line() -> float:
    return (8 - 4) ** 2


@least_sse.mistake(N_("That is the best line's slope. Go on to its residuals and their squares."))
def stopped_at_the_slope() -> float:
    return 11 / 5


@least_sse.mistake(N_("Square each residual before you add them up."))
def not_squared() -> float:
    return 0.8 + 0.4 + 1.6 + 1.2


@exercise(
    hint=N_("The line is intercept + slope × weight, and `fit.coef` holds both numbers."),
    why=N_("A prediction is the height of the line at that weight."),
    given=lesson_variables,
)
def prediction(fit: Any) -> float:
    intercept, slope = fit.coef
    return intercept + slope * 1.8


@prediction.also
def from_the_printed_line(fit: Any) -> float:
    return fit.coef.round(2) @ [1, 1.8]


@prediction.mistake(N_("You left out the intercept."))
def no_intercept(fit: Any) -> float:
    return fit.coef["viktton"] * 1.8


@prediction.mistake(N_("You used kilograms, but the model was fitted to weights in tonnes."))
def in_kilograms(fit: Any) -> float:
    return fit.coef @ [1, 1800]


@prediction.mistake(N_("You swapped intercept and slope. The slope multiplies the weight."))
def swapped(fit: Any) -> float:
    return fit.coef @ [1.8, 1]


@exercise(
    hint=N_("A formula reads `response ~ predictor`. Horsepower is the column `hp`."),
    why=N_("The response stands to the left of `~`, and the predictor to the right."),
    given=lesson_variables,
)
def power_fit(cars: pd.DataFrame) -> Any:
    return sk.lm("litermil ~ hp", cars)


@power_fit.mistake(N_("That model predicts horsepower from fuel use. Turn the formula around."))
def turned_around(cars: pd.DataFrame) -> Any:
    return sk.lm("hp ~ litermil", cars)


@power_fit.mistake(N_("That is still the model with weight. Use `hp` as the predictor."))
def still_weight(fit: Any) -> Any:
    return fit


@power_fit.mistake(N_("Your model has both weight and horsepower. Use horsepower alone."))
def both_predictors(cars: pd.DataFrame) -> Any:
    return sk.lm("litermil ~ viktton + hp", cars)


@exercise(
    hint=N_("Write down `weight`, `fuel` and `total` after each turn. How many turns are there?"),
    why=N_("The weights are 1, 2 and 3, so the loop adds up 3, 5 and 7."),
)
def loop_total() -> int:
    return 3 + 5 + 7


@loop_total.mistake(N_("That is one turn too many: `range(1, 4)` stops before 4."))
def end_included() -> int:
    return 3 + 5 + 7 + 9


@loop_total.mistake(N_("That is the last `fuel`. Each turn adds to what `total` already holds."))
def last_turn_only() -> int:
    return 7


@exercise(
    hint=N_("Start from an empty list, and put the three names in the list after `in`."),
    why=N_("Each turn of the loop fits one model and adds its R² to the list."),
    given=lesson_variables,
)
def three_scores(cars: pd.DataFrame) -> list[float]:
    scores = []
    for name in ["disp", "qsec", "drat"]:
        model = sk.lm(f"litermil ~ {name}", cars)
        scores.append(model.r_squared)
    return scores


@three_scores.mistake(N_("That is only the last R². Indent `.append`, so that it is in the loop."))
def appended_once(cars: pd.DataFrame) -> list[float]:
    return [sk.lm("litermil ~ drat", cars).r_squared]


@exercise(
    hint=N_("Do cars with large engines differ from the others in acceleration and axle ratio?"),
    why=N_("Each R² counts the shared variation again, so the values cannot be added."),
    choices=["a", "b", "c"],
)
def overlap() -> str:
    return "a"


@overlap.mistake(N_("SSE is never negative, so no model has an R² above 1."))
def above_one() -> str:
    return "b"


@overlap.mistake(N_("R² is a share of the variation in fuel use, and has no unit."))
def units_differ() -> str:
    return "c"


Score = Callable[[Floats, Floats], float]


@exercise(
    hint=N_("Compute SSE from `y - fitted` and SST from `y - y.mean()`. Square before you sum."),
    why=N_("SSE / SST is the share of the variation that is left, so R² is one minus that."),
    inputs=[
        (np.array([1.0, 2.0, 4.0, 9.0]), np.array([0.1, 2.7, 5.3, 7.9])),
        (np.array([3.0, 1.0, 5.0]), np.array([2.0, 3.0, 4.0])),
    ],
)
def r_squared() -> Score:
    def r_squared(y: Floats, fitted: Floats) -> float:
        sse = np.sum((y - fitted) ** 2)
        sst = np.sum((y - y.mean()) ** 2)
        return 1 - sse / sst

    return r_squared


@r_squared.mistake(N_("That is SSE / SST, the share left unexplained. Subtract it from 1."))
def unexplained_share() -> Score:
    return lambda y, fitted: np.sum((y - fitted) ** 2) / np.sum((y - y.mean()) ** 2)


@r_squared.mistake(N_("SST measures the spread around the mean. Subtract `y.mean()` first."))
def not_centred() -> Score:
    return lambda y, fitted: 1 - np.sum((y - fitted) ** 2) / np.sum(y**2)


@exercise(
    hint=N_("Does the line pass any nearer to the cars when the axis gets a new unit?"),
    why=N_("The slope gets 1000 times smaller, but the fitted values stay, and so does R²."),
    choices=["a", "b", "c"],
)
def new_unit() -> str:
    return "b"


@new_unit.mistake(N_("One more kilogram adds far less fuel than one more tonne does."))
def slope_grows() -> str:
    return "a"


@new_unit.mistake(N_("R² is computed from `y` and the fitted values. Do those change?"))
def r_squared_shrinks() -> str:
    return "c"
