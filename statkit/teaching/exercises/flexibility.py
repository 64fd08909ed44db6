"""Flexibility, overfitting and adjusted R²."""

from collections.abc import Callable
from typing import Any

import pandas as pd

import statkit as sk
from statkit.base.language import N_
from statkit.teaching.exercise import exercise


def lesson_variables() -> dict[str, Any]:
    return {"cars": sk.load_dataset("cars")}


@exercise(
    hint=N_("A line can hit any 2 points, and a parabola any 3. Count their coefficients."),
    why=N_("Degree 9 has 10 coefficients, one for each point, and gives R² = 1 whatever y is."),
)
def perfect_degree() -> int:
    return 10 - 1


@perfect_degree.mistake(N_("That is the number of coefficients. One of them is the intercept."))
def coefficients_counted() -> int:
    return 10


@perfect_degree.mistake(N_("That degree has only 9 coefficients, too few for 10 points."))
def one_too_few() -> int:
    return 8


@exercise(
    hint=N_("Ask two things: does the curve catch the pattern, and would new data change it much?"),
    why=N_("It follows the noise of each sample. Less flexibility or more data would steady it."),
    choices=["a", "b", "c"],
)
def diagnosis() -> str:
    return "b"


@diagnosis.mistake(N_("An underfitted curve misses the pattern, and changes little with new data."))
def underfitted() -> str:
    return "a"


@diagnosis.mistake(N_("R² only scores the data that the curve was fitted to. Do the curves agree?"))
def trusts_r_squared() -> str:
    return "c"


@exercise(
    hint=N_("Sketch the residuals against the temperature. What shape has the line missed?"),
    why=N_("The residuals form a U, so the line is underfitted. A square lets it bend."),
    choices=["a", "b", "c"],
)
def remedy() -> str:
    return "a"


@remedy.mistake(N_("More days would show the same pattern more clearly. A line cannot bend."))
def more_data() -> str:
    return "b"


@remedy.mistake(N_("A least-squares line's residuals always add up to 0, however badly it fits."))
def trusts_the_sum() -> str:
    return "c"


Adjustment = Callable[[float, int, int], float]


@exercise(
    hint=N_("SSE / SST is `1 - r2`. Multiply it by a ratio of the two divisors in the formula."),
    why=N_("The unexplained share is scaled up, and the more so the closer k comes to n."),
    inputs=[(0.8, 12, 3), (0.35, 20, 6), (0.1, 8, 2)],
)
def adjust() -> Adjustment:
    def adjust(r2: float, n: int, k: int) -> float:
        return 1 - (1 - r2) * (n - 1) / (n - k - 1)

    return adjust


@adjust.mistake(N_("Count the intercept too: the residual degrees of freedom are `n - k - 1`."))
def intercept_forgotten() -> Adjustment:
    return lambda r2, n, k: 1 - (1 - r2) * (n - 1) / (n - k)


@adjust.mistake(N_("The ratio is upside down, so your function rewards extra predictors."))
def upside_down() -> Adjustment:
    return lambda r2, n, k: 1 - (1 - r2) * (n - k - 1) / (n - 1)


@adjust.mistake(N_("It is the unexplained share, `1 - r2`, that is scaled up, not `r2` itself."))
def wrong_share() -> Adjustment:
    return lambda r2, n, k: 1 - r2 * (n - 1) / (n - k - 1)


@exercise(
    hint=N_("Find the small model's adjusted R². Which R² gives the same value with k = 8?"),
    why=N_("The residual degrees of freedom fall by a third, so SSE must fall by a third too."),
)
def break_even() -> float:
    return 1 - (1 - 0.60) * (21 - 8 - 1) / (21 - 2 - 1)


@break_even.mistake(N_("That is the adjusted R² to be matched. Which plain R² gives it?"))
def the_adjusted_value() -> float:
    return 1 - 0.40 * 20 / 18


@break_even.mistake(N_("The larger model has the 2 old predictors as well, so k = 8."))
def only_the_new_ones() -> float:
    return 1 - 0.40 * (21 - 6 - 1) / 18


@exercise(
    hint=N_("Fit each formula with `sk.lm`, and compare their `adj_r_squared`."),
    why=N_("`disp` earns its place beside the weight, but `drat` and `gear` add too little."),
    given=lesson_variables,
)
def best_fit(cars: pd.DataFrame) -> Any:
    formulas = [
        "litermil ~ viktton",
        "litermil ~ viktton + disp",
        "litermil ~ viktton + disp + drat + gear",
    ]
    table = sk.compare(formulas, cars)
    best = table["adj_r_squared"].idxmax()
    return sk.lm(best, cars)


@best_fit.mistake(N_("That model has the highest R², as the largest must. Compare adjusted R²."))
def highest_r_squared(cars: pd.DataFrame) -> Any:
    return sk.lm("litermil ~ viktton + disp + drat + gear", cars)


@best_fit.mistake(N_("The smallest model need not win: a useful predictor raises adjusted R²."))
def smallest(cars: pd.DataFrame) -> Any:
    return sk.lm("litermil ~ viktton", cars)
