"""Regression splines and natural splines (Seoul, slides 13-25)."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import statkit as sk
from statkit.base.language import N_
from statkit.base.types import Floats
from statkit.teaching.exercise import exercise


def lesson_variables() -> dict[str, Any]:
    return {"wage": sk.load_dataset("wage")}


@exercise(
    hint=N_("Count the pieces and their coefficients, then subtract the constraints at the knots."),
    why=N_("Six cubics have 24 coefficients, and each of the five knots ties down three."),
)
def free_coefficients() -> int:
    return 6 * 4 - 5 * 3


@free_coefficients.mistake(N_("That is for pieces that need not meet. Subtract the constraints."))
def unconstrained() -> int:
    return 6 * 4


@free_coefficients.mistake(
    N_("Too few: even one cubic has four, and each of the five knots adds to that.")
)
def five_pieces() -> int:
    return 5 * 4 - 5 * 3


@free_coefficients.mistake(N_("One short. Did you count the intercept?"))
def no_intercept() -> int:
    return 3 + 5


@free_coefficients.mistake(N_("Three things agree at a knot: the height and two derivatives."))
def two_constraints() -> int:
    return 6 * 4 - 5 * 2


Power = Callable[[Floats, float, int], Floats]


@exercise(
    hint=N_("`np.maximum(x - knot, 0)` is the distance past the knot, and 0 before it."),
    why=N_("The function is 0 up to the knot, so adding it changes only what comes after."),
    inputs=[(np.array([1.0, 2, 4, 5]), 2, 3), (np.array([0.0, 3, 7]), 4, 2)],
)
def truncated() -> Power:
    def truncated(x: Floats, knot: float, degree: int) -> Floats:
        return np.maximum(x - knot, 0) ** degree

    return truncated


@truncated.mistake(N_("Before the knot the function should be 0."))
def not_truncated() -> Power:
    return lambda x, knot, degree: (x - knot) ** degree


@truncated.mistake(N_("Cut off at 0 before you take the power: an even power is never negative."))
def truncated_too_late() -> Power:
    return lambda x, knot, degree: np.maximum((x - knot) ** degree, 0)


@truncated.mistake(N_("Your power is always 3. Use `degree`."))
def always_cubic() -> Power:
    return lambda x, knot, degree: np.maximum(x - knot, 0) ** 3


@exercise(
    hint=N_("Which of the terms grow when x goes from 70 to 71?"),
    why=N_("A knot's coefficient is the change in slope there, so the changes add up."),
    thousands=True,
)
def slope_at_70() -> float:
    return 3.1 - 3.0 - 1.8


@slope_at_70.mistake(N_("That is how much the slope changes at 60. The earlier terms grow too."))
def last_term_alone() -> float:
    return -1.8


@slope_at_70.mistake(N_("The term that began at 35 does not stop at 60."))
def first_knot_dropped() -> float:
    return 3.1 - 1.8


@exercise(
    hint=N_("`bs` takes `knots=c(...)` and `degree=`."),
    why=N_("A linear spline has degree 1: straight pieces that meet at the knots."),
    given=lesson_variables,
)
def broken_line(wage: pd.DataFrame) -> Any:
    return sk.lm("wage ~ bs(age, knots=c(35, 60), degree=1)", wage)


@broken_line.mistake(N_("That spline is cubic, which is the default. Add `degree=1`."))
def still_cubic(wage: pd.DataFrame) -> Any:
    return sk.lm("wage ~ bs(age, knots=c(35, 60))", wage)


@broken_line.mistake(N_("Your pieces do not meet at the knots. Use `bs`."))
def with_jumps(wage: pd.DataFrame) -> Any:
    return sk.lm("wage ~ piecewise(age, c(35, 60), degree=1)", wage)


@exercise(
    hint=N_("`df=5` gives a natural spline four inner knots, which make five equal groups."),
    why=N_("Each of the five pieces gets about a fifth of the men."),
    given=lesson_variables,
)
def inner_knots(wage: pd.DataFrame) -> Floats:
    return np.quantile(wage["age"], [0.2, 0.4, 0.6, 0.8])


@inner_knots.mistake(N_("Those knots are evenly spaced in age. Use quantiles."))
def evenly_spaced(wage: pd.DataFrame) -> Floats:
    return np.linspace(wage["age"].min(), wage["age"].max(), 6)[1:-1]


@inner_knots.mistake(N_("Those are the right shares. Find the ages at them, with `np.quantile`."))
def levels_for_ages() -> list[float]:
    return [0.2, 0.4, 0.6, 0.8]


@inner_knots.mistake(N_("Those are the right shares. Find the ages at them, with `np.quantile`."))
def per_cent_for_ages() -> list[float]:
    return [20, 40, 60, 80]


@inner_knots.mistake(N_("Those are the knots of `bs`. For the same `df`, `ns` has two more."))
def knots_of_bs(wage: pd.DataFrame) -> Floats:
    return sk.bs(wage["age"], df=5).knots


@inner_knots.mistake(
    N_("`df` counts columns, not knots. A natural spline has `df` − 1 inner knots.")
)
def one_for_each_df(wage: pd.DataFrame) -> Floats:
    return sk.ns(wage["age"], df=6).knots
