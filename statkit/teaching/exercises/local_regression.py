"""Tricube weights, local fits, varying coefficients and many predictors."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

import statkit as sk
from statkit.base.language import N_
from statkit.base.types import Floats
from statkit.fitting.local import LoessFit
from statkit.fitting.varying import VaryingFit
from statkit.teaching.exercise import exercise


def wage_with_college() -> pd.DataFrame:
    """Return the Wage data with the lesson's dummy variable for a college degree."""
    wage = sk.load_dataset("wage")
    wage["college"] = wage["education"].isin(["4. College Grad", "5. Advanced Degree"]).astype(int)
    return wage


@cache
def lesson_variables() -> dict[str, Any]:
    wage = wage_with_college()
    return {
        "wage": wage,
        "fit": sk.loess("wage ~ age", wage, span=0.3, degree=1, surface="direct"),
        "by_age": sk.varying_coefficients("wage ~ college", wage, by="age", span=0.5),
    }


Kernel = Callable[[Floats, float], Floats]


@exercise(
    hint=N_("Divide the distance by h. `np.minimum(u, 1)` keeps every u from passing 1."),
    why=N_("The weight is 1 at the target point, and falls smoothly to 0 at the distance h."),
    inputs=[(np.array([0.0, 2.0, 5.0, 7.0, 9.0]), 7.0), (np.array([0.5, 1.5, 4.0]), 2.0)],
)
def tricube() -> Kernel:
    def tricube(distance: Floats, h: float) -> Floats:
        u = np.minimum(distance / h, 1)
        return (1 - u**3) ** 3

    return tricube


@tricube.mistake(N_("Your weights turn negative outside the window. They should be 0 there."))
def no_cut_off() -> Kernel:
    return lambda distance, h: (1 - (distance / h) ** 3) ** 3


@tricube.mistake(N_("There are two cubes: one of u, and one of the whole bracket."))
def one_cube() -> Kernel:
    return lambda distance, h: 1 - np.minimum(distance / h, 1) ** 3


@tricube.mistake(N_("Divide the distance by h first."))
def not_scaled() -> Kernel:
    return lambda distance, h: (1 - np.minimum(distance, 1) ** 3) ** 3


@exercise(
    hint=N_("Fit `sk.lm` with `weights=fit.local_weights(20)`, and predict at age 20."),
    why=N_("Each target point has its own weights, and so its own line."),
    given=lesson_variables,
    thousands=True,
)
def at_twenty(wage: pd.DataFrame, fit: LoessFit) -> float:
    line = sk.lm("wage ~ age", wage, weights=fit.local_weights(20))
    intercept, slope = line.coef
    return intercept + slope * 20


@at_twenty.mistake(N_("That is the line from age 30. A new target point needs new weights."))
def old_line(fit: LoessFit) -> float:
    return fit.local_fit(30, [20]).iloc[0]


@at_twenty.mistake(N_("That is the weighted mean, of degree 0. Fit a line with those weights."))
def weighted_mean(wage: pd.DataFrame, fit: LoessFit) -> float:
    return np.average(wage["wage"], weights=fit.local_weights(20))


@at_twenty.mistake(N_("That is one line through all the workers. You left out the weights."))
def unweighted(wage: pd.DataFrame) -> float:
    return sk.lm("wage ~ age", wage).coef.to_numpy() @ [1, 20]


@exercise(
    hint=N_("Call `sk.loess` with both `span=` and `degree=`."),
    why=N_("Half of the workers is a span of 0.5, and a line has degree 1."),
    given=lesson_variables,
)
def linear_fit(wage: pd.DataFrame) -> LoessFit:
    return sk.loess("wage ~ age", wage, span=0.5, degree=1)


@linear_fit.mistake(N_("That fit uses parabolas, which are the default. Add `degree=1`."))
def default_degree(wage: pd.DataFrame) -> LoessFit:
    return sk.loess("wage ~ age", wage, span=0.5)


@linear_fit.mistake(N_("Without `span=`, the data choose the span."))
def default_span(wage: pd.DataFrame) -> LoessFit:
    return sk.loess("wage ~ age", wage, degree=1)


@linear_fit.mistake(N_("Span and degree are right. Leave `surface` at its default."))
def direct_surface(wage: pd.DataFrame) -> LoessFit:
    return sk.loess("wage ~ age", wage, span=0.5, degree=1, surface="direct")


@exercise(
    hint=N_('Add the two curves, `"(Intercept)"` and `"college"`, at age 50.'),
    why=N_("At a given age, the model is an ordinary regression on a dummy variable."),
    given=lesson_variables,
    thousands=True,
)
def graduate_wage(by_age: VaryingFit) -> float:
    intercept = by_age.coefficient_curve("(Intercept)", [50])["fit"].iloc[0]
    gap = by_age.coefficient_curve("college", [50])["fit"].iloc[0]
    return intercept + gap


@graduate_wage.mistake(N_("That is the gap between the groups. Add the intercept at that age."))
def gap_alone(by_age: VaryingFit) -> float:
    return by_age.coefficient_curve("college", [50])["fit"].iloc[0]


@graduate_wage.mistake(N_("That is the wage without a college degree. Add the gap."))
def intercept_alone(by_age: VaryingFit) -> float:
    return by_age.coefficient_curve("(Intercept)", [50])["fit"].iloc[0]


@exercise(
    hint=N_("A cube's volume is its side to the power of the number of predictors."),
    why=N_("To hold 1% of the data, the window must cover over half of each predictor's range."),
    decimals=2,
)
def side() -> float:
    return 0.01 ** (1 / 8)


@side.mistake(N_("Volume is a power of the side, not a multiple. Take a root."))
def divided() -> float:
    return 0.01 / 8


@side.mistake(N_("That is the side for two predictors. With eight, take the eighth root."))
def square_root() -> float:
    return 0.01 ** (1 / 2)


@side.mistake(N_("That cube holds a tenth of the rows. What share is 500 of 50,000?"))
def a_tenth() -> float:
    return 0.1 ** (1 / 8)
