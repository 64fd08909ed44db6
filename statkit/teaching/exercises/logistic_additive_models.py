"""Logistic additive models: probabilities, an empty cell, odds ratios and a fair comparison."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import statkit as sk
from statkit.base.language import N_
from statkit.base.types import Floats
from statkit.teaching.exercise import exercise


def lesson_variables() -> dict[str, Any]:
    formula = "I(wage > 250) ~ year + s(age, df=5) + education"
    subset = 'education != "1. < HS Grad"'
    return {"gam_lr_s": sk.gam(formula, sk.load_dataset("wage"), "binomial", subset)}


Probability = Callable[[float, Floats], float]


@exercise(
    hint=N_("Add everything up to the log-odds first. `np.exp` turns them into odds."),
    why=N_("The terms add up on the log-odds scale, and only the sum becomes a probability."),
    inputs=[(-1.0, np.array([0.2, 0.9, -0.6])), (0.5, np.array([-0.3, 1.1]))],
)
def probability() -> Probability:
    def probability(b0: float, effects: Floats) -> float:
        odds = np.exp(b0 + np.sum(effects))
        return odds / (1 + odds)

    return probability


@probability.mistake(N_("That sum is the log-odds. Turn it into a probability."))
def log_odds() -> Probability:
    return lambda b0, effects: b0 + sum(effects)


@probability.mistake(N_("You stopped at the odds. Divide them by 1 + odds."))
def stopped_at_odds() -> Probability:
    return lambda b0, effects: np.exp(b0 + np.sum(effects))


@probability.mistake(N_("That is 1 − p, the probability of the other outcome."))
def other_outcome() -> Probability:
    return lambda b0, effects: 1 / (1 + np.exp(b0 + np.sum(effects)))


@exercise(
    hint=N_("Raise both sides to the power 1/268, which is `** (1 / 268)` in Python."),
    why=N_("The true share could well be 1%. An empty cell shows that it is small, not zero."),
    decimals=4,
)
def upper_limit() -> float:
    return 1 - 0.05 ** (1 / 268)


@upper_limit.mistake(N_("That is 1 − p, the probability of the other outcome."))
def complement() -> float:
    return 0.05 ** (1 / 268)


@upper_limit.mistake(N_("That is in per cent. Give a probability between 0 and 1."))
def in_per_cent() -> float:
    return 100 * (1 - 0.05 ** (1 / 268))


@upper_limit.mistake(N_("Only the 268 men in the group count, not all 3000."))
def whole_sample() -> float:
    return 1 - 0.05 ** (1 / 3000)


@exercise(
    hint=N_('Look for zeros in `pd.crosstab(hours["season"], hours["snow"] > 0)`.'),
    why=N_("Spring and summer had no snow at all, so their log-odds have no finite estimate."),
    choices=["a", "b", "c"],
)
def snow_remedy() -> str:
    return "a"


@snow_remedy.mistake(N_("Snow is rare in autumn, but both outcomes occur. That is enough."))
def rare_is_not_empty() -> str:
    return "b"


@snow_remedy.mistake(N_("The merged level would still have no snow, so the separation remains."))
def two_empty_cells() -> str:
    return "c"


@exercise(
    hint=N_("Subtract the two coefficients in `gam_lr_s.coef`, and then use `np.exp`."),
    why=N_("A difference in log-odds is a ratio of odds, the same at every age and in every year."),
    given=lesson_variables,
)
def odds_ratio(gam_lr_s: Any) -> float:
    college, advanced = gam_lr_s.coef.iloc[-2:]
    return np.exp(advanced - college)


@odds_ratio.mistake(N_("That is the difference in log-odds. Its exponential is the odds ratio."))
def not_exponentiated(gam_lr_s: Any) -> float:
    return gam_lr_s.coef.iloc[-1] - gam_lr_s.coef.iloc[-2]


@odds_ratio.mistake(N_("The ratio is upside down. Take the advanced degree minus college."))
def inverted(gam_lr_s: Any) -> float:
    return np.exp(gam_lr_s.coef.iloc[-2] - gam_lr_s.coef.iloc[-1])


@odds_ratio.mistake(N_("That compares with high school, the reference level, not with college."))
def against_the_reference(gam_lr_s: Any) -> float:
    return np.exp(gam_lr_s.coef.iloc[-1])


@odds_ratio.mistake(N_("The coefficients are logarithms, so subtract them instead of dividing."))
def divided(gam_lr_s: Any) -> float:
    return gam_lr_s.coef.iloc[-1] / gam_lr_s.coef.iloc[-2]


@exercise(
    hint=N_('The response is `I(temperature < 0)`. Predict at `{"year": [2000], "month": [12]}`.'),
    why=N_("The warming has lowered this probability: for December 1800 it is above 0.8."),
    given=lambda: {"weather": sk.load_dataset("stockholm_temperature")},
    decimals=2,
)
def freezing(weather: pd.DataFrame) -> float:
    fit = sk.gam("I(temperature < 0) ~ year + s(month, period=12)", weather)
    return fit.predict({"year": [2000], "month": [12]}).iloc[0]


def _december(terms: str, weather: pd.DataFrame) -> float:
    fit = sk.gam(f"I(temperature < 0) ~ {terms}", weather)
    return fit.predict({"year": [2000], "month": [12]}).iloc[0]


@freezing.mistake(N_("That model has no year, so it treats 2000 like 1800."))
def no_warming(weather: pd.DataFrame) -> float:
    return _december("s(month, period=12)", weather)


@freezing.mistake(N_("A straight line in month cannot be high in both January and December."))
def straight_seasons(weather: pd.DataFrame) -> float:
    return _december("year + month", weather)


@freezing.mistake(N_("That is 1 − p, the probability of the other outcome."))
def above_zero(weather: pd.DataFrame) -> float:
    return 1 - _december("year + s(month, period=12)", weather)


@exercise(
    hint=N_("Look in the picture for the largest jump in RMSE. What changes there?"),
    why=N_("Further predictors gained far more here than any change of smoother did."),
    choices=["a", "b", "c"],
)
def next_step() -> str:
    return "b"


@next_step.mistake(N_("The smooth curves in age differ by a few hundredths. Little is left there."))
def another_smoother() -> str:
    return "a"


@next_step.mistake(N_("R² rewards following the noise. The friend wants to predict new cases."))
def highest_r_squared() -> str:
    return "c"
