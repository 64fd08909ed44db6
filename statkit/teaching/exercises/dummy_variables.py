"""Categories as predictors: coding, reference levels and separate slopes."""

from typing import Any

import pandas as pd

import statkit as sk
from statkit.base.language import N_
from statkit.teaching.exercise import exercise


def lesson_variables() -> dict[str, Any]:
    cars = sk.load_dataset("cars")
    return {
        "cars": cars,
        "fit": sk.lm("GPA ~ SAT + high_attendance", sk.load_dataset("gpa")),
        "parallel": sk.lm("litermil ~ hp + am", cars),
        "separate": sk.lm("litermil ~ hp * am", cars),
    }


@exercise(
    hint=N_("Put SAT = 1900 and D = 1 into the model. `fit.coef` holds the three coefficients."),
    why=N_("With D = 1, the dummy's coefficient is added once to the line of the other group."),
    given=lesson_variables,
)
def predicted_gpa(fit: Any) -> float:
    b0, b1, b2 = fit.coef
    return b0 + b1 * 1900 + b2 * 1


@predicted_gpa.also
def from_the_printed_equation(fit: Any) -> float:
    b0, b1, b2 = fit.coef
    return round(b0, 3) + round(b1, 4) * 1900 + round(b2, 3)


@predicted_gpa.mistake(N_("That is the prediction for low attendance. This student has D = 1."))
def dummy_left_out(fit: Any) -> float:
    return fit.coef @ [1, 1900, 0]


@predicted_gpa.mistake(N_("The dummy's coefficient is added to the intercept, not used instead."))
def intercept_left_out(fit: Any) -> float:
    return fit.coef @ [0, 1900, 1]


@predicted_gpa.mistake(N_("The dummy is 0 or 1. It is not the share of lectures attended."))
def share_as_dummy(fit: Any) -> float:
    return fit.coef @ [1, 1900, 0.8]


@exercise(
    hint=N_("The new intercept belongs to the manual cars. What was their intercept before?"),
    why=N_("The intercept moves to the other line, and the step between the lines changes sign."),
    given=lesson_variables,
)
def recoded(parallel: Any) -> list[float]:
    intercept, step = parallel.coef[["(Intercept)", "am"]]
    return [intercept + step, -step]


@recoded.mistake(N_("The sign is right, but the intercept must move to the manual cars' line."))
def intercept_kept(parallel: Any) -> Any:
    return [[1, 0, 0], [0, 0, -1]] @ parallel.coef.to_numpy()


@recoded.mistake(N_("The intercept is right, but the step now goes from manual to automatic."))
def sign_kept(parallel: Any) -> Any:
    return [[1, 0, 1], [0, 0, 1]] @ parallel.coef.to_numpy()


@recoded.mistake(N_("Manual cars lie below automatic ones, so their intercept is the lower."))
def moved_upwards(parallel: Any) -> Any:
    return [[1, 0, -1], [0, 0, -1]] @ parallel.coef.to_numpy()


@exercise(
    hint=N_("Which of them influences both who cycles and the number of sick days?"),
    why=N_("An illness can keep people from cycling and add sick days, whatever cycling does."),
    choices=["a", "b", "c"],
)
def confounder() -> str:
    return "a"


@confounder.mistake(N_("The cycling brings about that fitness, so it is part of the effect."))
def part_of_the_effect() -> str:
    return "b"


@confounder.mistake(N_("The cold adds sick days, but does not influence who cycles. It is noise."))
def only_noise() -> str:
    return "c"


@exercise(
    hint=N_("Join the two predictors with `+`, and wrap the categorical one in `factor()`."),
    why=N_("Three levels give two dummies, and so three parallel lines."),
    given=lesson_variables,
)
def cylinder_fit(cars: pd.DataFrame) -> Any:
    return sk.lm("litermil ~ viktton + factor(cyl)", cars)


@cylinder_fit.mistake(N_("You used `cyl` as a number, which forces equal steps between levels."))
def cylinders_as_number(cars: pd.DataFrame) -> Any:
    return sk.lm("litermil ~ viktton + cyl", cars)


@cylinder_fit.mistake(N_("The cylinders are right, but the weight is missing."))
def weight_left_out(cars: pd.DataFrame) -> Any:
    return sk.lm("litermil ~ factor(cyl)", cars)


@cylinder_fit.mistake(N_("With `*`, each level gets its own slope. Parallel lines need `+`."))
def not_parallel(cars: pd.DataFrame) -> Any:
    return sk.lm("litermil ~ viktton * factor(cyl)", cars)


@exercise(
    hint=N_("Count the dummies of each variable on its own. Each has a reference level."),
    why=N_("One intercept, three dummies for the seasons and six for the days."),
)
def coefficient_count() -> int:
    return 1 + (4 - 1) + (7 - 1)


@coefficient_count.mistake(N_("A dummy for every level is the dummy trap."))
def every_level() -> int:
    return 1 + 4 + 7


@coefficient_count.mistake(N_("Each of the two variables needs a reference level of its own."))
def one_reference() -> int:
    return 1 + 4 + 7 - 1


@coefficient_count.mistake(N_("Those are the dummies. Count the intercept too."))
def dummies_only() -> int:
    return (4 - 1) + (7 - 1)


@exercise(
    hint=N_("Write down the prediction with D = 1 and with D = 0, and subtract."),
    why=N_("With separate slopes, the gap between the lines is b₂ + b₃x, so it depends on x."),
    given=lesson_variables,
)
def gap(separate: Any) -> float:
    return separate.coef["am"] + separate.coef["hp:am"] * 150


@gap.also
def from_four_decimals(separate: Any) -> float:
    return separate.coef.round(4) @ [0, 0, 1, 150]


@gap.mistake(N_("That is the gap at 0 hp. The interaction adds to it."))
def gap_at_zero(separate: Any) -> float:
    return separate.coef["am"]


# The gap at 0 hp is so small that leaving it out cannot be told from rounding the slopes.
NEARLY = N_("Nearly. Use the unrounded numbers in `separate.coef`, and include the gap at 0 hp.")


@gap.mistake(NEARLY)
def slopes_rounded(separate: Any) -> float:
    automatic, difference = separate.coef[["hp", "hp:am"]]
    return (round(automatic + difference, 4) - round(automatic, 4)) * 150


@gap.mistake(NEARLY)
def rounded_twice(separate: Any) -> float:
    return round(from_four_decimals(separate), 2)


@gap.mistake(NEARLY)
def interaction_only(separate: Any) -> float:
    return separate.coef["hp:am"] * 150


@gap.mistake(N_("That is automatic minus manual. Turn the subtraction around."))
def reversed_gap(separate: Any) -> float:
    return -(separate.coef @ [0, 0, 1, 150])
