"""Step functions, and curves as sums of basis functions (Seoul, slides 8-12)."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import statkit as sk
from statkit.base.language import N_
from statkit.base.types import Array, Floats
from statkit.teaching.exercise import exercise


def lesson_variables() -> dict[str, Any]:
    wage = sk.load_dataset("wage")
    return {"wage": wage, "steps": sk.lm("wage ~ cut(age, 4)", wage)}


@exercise(
    hint=N_("Find the interval that holds 55. Only its indicator is 1."),
    why=N_("The height of a step is the intercept plus the coefficient of that interval alone."),
    given=lesson_variables,
    decimals=2,
    thousands=True,
)
def wage_at_55(steps: Any) -> float:
    b0, b1, b2, b3 = steps.coef
    return b0 + b1 * 0 + b2 * 1 + b3 * 0


@wage_at_55.mistake(N_("That is the difference from the youngest group. Add the intercept."))
def only_the_difference(steps: Any) -> float:
    return steps.coef.iloc[2]


@wage_at_55.mistake(N_("The steps do not pile up: each coefficient compares with the first group."))
def piled_up(steps: Any) -> float:
    return steps.coef.iloc[:3].sum()


@wage_at_55.mistake(N_("That is the height of the second step. Age 55 is in the third interval."))
def wrong_interval(steps: Any) -> float:
    return steps.coef.iloc[:2].sum()


Indicator = Callable[[Floats, float, float], Array]


@exercise(
    hint=N_("Make two comparisons, each in parentheses, and join them with `&`."),
    why=N_("Each cut point belongs to exactly one interval, so the indicators add up to 1."),
    inputs=[(np.array([20.0, 30, 35, 40, 50]), 30, 40), (np.array([3.0, 1, 2]), 1, 3)],
)
def indicator() -> Indicator:
    def indicator(x: Floats, low: float, high: float) -> Array:
        return ((low <= x) & (x < high)).astype(int)

    return indicator


@indicator.mistake(N_("A value equal to `high` belongs to the next interval. Use `<` there."))
def both_ends() -> Indicator:
    return lambda x, low, high: (low <= x) & (x <= high)


@indicator.mistake(N_("A value equal to `low` belongs to this interval. Use `<=` there."))
def neither_end() -> Indicator:
    return lambda x, low, high: (low < x) & (x < high)


@indicator.mistake(N_("That is how `cut` does it. Here `low` is included, and `high` is not."))
def right_closed() -> Indicator:
    return lambda x, low, high: (low < x) & (x <= high)


@exercise(
    hint=N_("List the outer limits too, as in `cut(age, c(0, 40, 100))` for one cut point at 40."),
    why=N_("Three intervals take four limits, and give an intercept and two coefficients."),
    given=lesson_variables,
)
def life_stages(wage: pd.DataFrame) -> Any:
    return sk.lm("wage ~ cut(age, c(0, 25, 65, 100))", wage)


@life_stages.mistake(N_("Those are three intervals of equal width. Give the limits with `c(...)`."))
def equal_widths(wage: pd.DataFrame) -> Any:
    return sk.lm("wage ~ cut(age, 3)", wage)


@life_stages.mistake(N_("Men of 25 are still young, and men of 65 are not yet seniors."))
def left_closed(wage: pd.DataFrame) -> Any:
    return sk.lm("wage ~ cut(age, c(0, 25, 65, 100), right=FALSE)", wage)


@life_stages.mistake(
    N_("`cut` puts a limit in the interval below it, so your men of 26 are young.")
)
def a_year_late(wage: pd.DataFrame) -> Any:
    return sk.lm("wage ~ cut(age, c(0, 26, 66, 100))", wage)


@exercise(
    hint=N_("Write one term for each basis function, with `+` between. The root is `sqrt`."),
    why=N_("Any fixed functions of age will do as a basis, and `lm` finds their weights."),
    given=lesson_variables,
)
def own_basis(wage: pd.DataFrame) -> Any:
    return sk.lm("wage ~ age + sqrt(age)", wage)


@own_basis.mistake(N_("The root alone can never turn downwards. Keep `age` in the model too."))
def root_alone(wage: pd.DataFrame) -> Any:
    return sk.lm("wage ~ sqrt(age)", wage)


@own_basis.mistake(N_("Inside `I()` the two are added into one column. Each needs its own weight."))
def one_column(wage: pd.DataFrame) -> Any:
    return sk.lm("wage ~ I(age + sqrt(age))", wage)


@exercise(
    hint=N_("Could you compute every column before you know the coefficients?"),
    why=N_(
        "In c a coefficient sits inside the sine, so that column cannot be computed in advance."
    ),
    choices=["a", "b", "c"],
)
def not_linear() -> str:
    return "c"


@not_linear.mistake(N_("The sine of x is a fixed column, which a coefficient only multiplies."))
def the_sine() -> str:
    return "a"


@not_linear.mistake(N_("The product of x and an indicator is a fixed column like any other."))
def the_product() -> str:
    return "b"


@exercise(
    hint=N_("Which two directions are the same wind?"),
    why=N_("A direction repeats after 360 degrees, whatever range the data happen to cover."),
    choices=["a", "b", "c"],
)
def wind_basis() -> str:
    return "a"


@wind_basis.mistake(N_("That would make 10 and 350 degrees the same wind, but they are 20 apart."))
def period_of_the_data() -> str:
    return "b"


@wind_basis.mistake(N_("A parabola does not know that 359 degrees is next to 0."))
def a_parabola() -> str:
    return "c"
