"""Polynomial regression, its uncertainty and its logistic form (Seoul, slides 2-7)."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import statkit as sk
from statkit.base.language import N_
from statkit.base.types import Floats
from statkit.teaching.exercise import exercise


def lesson_variables() -> dict[str, Any]:
    wage = sk.load_dataset("wage")
    return {
        "wage": wage,
        "raw": sk.lm("wage ~ poly(age, 4, raw=TRUE)", wage),
        "fit": sk.lm("wage ~ poly(age, 4)", wage),
    }


@exercise(
    hint=N_("Multiply the five numbers in `raw.coef` by 1, 30, 30², 30³ and 30⁴, and add up."),
    why=N_("The powers all change with age together, so only their sum has a meaning."),
    given=lesson_variables,
    thousands=True,
)
def wage_at_30(raw: Any) -> float:
    b0, b1, b2, b3, b4 = raw.coef
    return b0 + b1 * 30 + b2 * 30**2 + b3 * 30**3 + b4 * 30**4


@wage_at_30.mistake(
    N_("The coefficients in `fit` belong to the orthogonal columns. For plain powers, use `raw`.")
)
def orthogonal_coefficients(fit: Any) -> float:
    return fit.coef @ 30 ** np.arange(5)


@wage_at_30.mistake(N_("You left out the intercept."))
def no_intercept(raw: Any) -> float:
    return raw.coef.iloc[1:] @ 30 ** np.arange(1, 5)


def _around_the_curve(fit: Any, reach: Callable[[float], float]) -> list[float]:
    height, se = fit.predict({"age": [75]}, se=True).iloc[0][["fit", "se"]]
    return [height - reach(se), height + reach(se)]


@exercise(
    hint=N_('`fit.predict({"age": [75]}, se=True)` gives the height and its standard error.'),
    why=N_("The band reaches two standard errors below and above the curve."),
    given=lesson_variables,
    decimals=1,
    thousands=True,
)
def band_at_75(fit: Any) -> list[float]:
    row = fit.predict({"age": [75]}, se=True).iloc[0]
    return [row["fit"] - 2 * row["se"], row["fit"] + 2 * row["se"]]


@band_at_75.also
def with_the_exact_factor(fit: Any) -> list[float]:
    return _around_the_curve(fit, lambda se: 1.96 * se)


@band_at_75.mistake(N_("That is one standard error each way. The band takes two."))
def one_standard_error(fit: Any) -> list[float]:
    return _around_the_curve(fit, lambda se: se)


@band_at_75.mistake(N_("That is the prediction interval for one man. The band is for the mean."))
def for_one_man(fit: Any) -> list[float]:
    return list(fit.predict({"age": [75]}, interval="prediction").iloc[0][["lower", "upper"]])


@band_at_75.mistake(N_("Put the lower limit first."))
def upper_first(fit: Any) -> list[float]:
    return _around_the_curve(fit, lambda se: -2 * se)


def _two_fits(wage: pd.DataFrame) -> list[Any]:
    return [sk.lm(f"wage ~ poly(age, {degree})", wage) for degree in (3, 5)]


@exercise(
    hint=N_("Take both SSEs from the table. How many coefficients does the larger model add?"),
    why=N_("An F this small has a p-value of about 0.1, so the test gives no reason to go past 3."),
    given=lesson_variables,
)
def f_value(wage: pd.DataFrame) -> float:
    small = sk.lm("wage ~ poly(age, 3)", wage)
    large = sk.lm("wage ~ poly(age, 5)", wage)
    gain = (small.deviance - large.deviance) / 2
    return gain / (large.deviance / large.df_residual)


@f_value.mistake(N_("Two coefficients were added. Divide the drop in SSE by 2."))
def not_per_coefficient(wage: pd.DataFrame) -> float:
    small, large = _two_fits(wage)
    return (small.deviance - large.deviance) / large.dispersion


@f_value.near_miss(N_("Nearly. The denominator must come from the larger model, not the smaller."))
def small_variance(wage: pd.DataFrame) -> float:
    small, large = _two_fits(wage)
    return (small.deviance - large.deviance) / 2 / small.dispersion


@f_value.mistake(N_("That is the p-value. The question asks for F."))
def the_p_value(wage: pd.DataFrame) -> float:
    return sk.anova(*_two_fits(wage))["p_value"].iloc[1]


@f_value.mistake(N_("That compares degree 5 with degree 4. The small model should have degree 3."))
def last_step_only(wage: pd.DataFrame) -> float:
    return _two_fits(wage)[1].coef_table["statistic"].iloc[-1] ** 2


@exercise(
    hint=N_(
        "Fit `bikes ~ poly(temperature, d)` for d from 1 to 5, and give the fits to `sk.anova`."
    ),
    why=N_("The cube is the last power with a small p-value. Rentals rise, but fall in the heat."),
)
def bike_degree() -> int:
    evenings = sk.load_dataset("seoul_bikes").query("hour == 18 and open == 'yes'")
    fits = [sk.lm(f"bikes ~ poly(temperature, {d})", evenings) for d in range(1, 6)]
    p_values = sk.anova(*fits)["p_value"].tolist()
    return max(d for d in range(2, 6) if p_values[d - 1] < 0.05)


@bike_degree.mistake(N_("The square is needed, but look at the next row too."))
def stopped_early() -> int:
    return 2


@bike_degree.mistake(N_("SSE falls with every power. Choose by the p-values."))
def lowest_sse() -> int:
    return 5


Curve = Callable[[Floats], Floats]


@exercise(
    hint=N_("`np.exp` turns log-odds into odds. Odds of 3 mean 3 cases out of 3 + 1."),
    why=N_("The odds are positive, so odds / (1 + odds) always lies between 0 and 1."),
    inputs=[(-3.0,), (0.5,), (2.0,)],
)
def probability() -> Curve:
    def probability(log_odds: Floats) -> Floats:
        odds = np.exp(log_odds)
        return odds / (1 + odds)

    return probability


@probability.mistake(N_("Those are the odds, which can exceed 1. Divide by 1 + odds."))
def the_odds() -> Curve:
    return np.exp


@probability.mistake(N_("That is 1 − p. Higher log-odds should give a higher probability."))
def the_opposite() -> Curve:
    return lambda log_odds: 1 / (1 + np.exp(log_odds))


@exercise(
    hint=N_("The response is yes or no, `wage` is in thousands, and the curve must turn once."),
    why=N_("A response that is true or false calls for `sk.glm` with the binomial family."),
    given=lesson_variables,
)
def low_pay(wage: pd.DataFrame) -> Any:
    return sk.glm("I(wage < 70) ~ poly(age, 2)", wage, family="binomial")


@low_pay.mistake(
    N_("That is least squares, which can give impossible probabilities. Use `sk.glm`.")
)
def by_least_squares(wage: pd.DataFrame) -> Any:
    return sk.lm("I(wage < 70) ~ poly(age, 2)", wage)


@low_pay.mistake(N_("That is the probability of earning more than 70. Turn the condition around."))
def wrong_way(wage: pd.DataFrame) -> Any:
    return sk.glm("I(wage > 70) ~ poly(age, 2)", wage)


@low_pay.mistake(N_("Degree 4 can turn three times. One turn is enough."))
def still_degree_4(wage: pd.DataFrame) -> Any:
    return sk.glm("I(wage < 70) ~ poly(age, 4)", wage)


@low_pay.mistake(N_("With degree 1 the risk can only fall or only rise."))
def no_turn(wage: pd.DataFrame) -> Any:
    return sk.glm("I(wage < 70) ~ age", wage)
