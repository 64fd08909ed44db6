"""Additive models: partial effects, partial residuals and tests."""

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
        "gam1": sk.lm("wage ~ ns(year, 4) + ns(age, 5) + education", wage),
        "gam_m2": sk.gam("wage ~ year + s(age, 5) + education", wage),
    }


@exercise(
    hint=N_('`gam1.partial_effect("ns(age, 5)", {"age": [25, 45]})` gives both effects.'),
    why=N_("The intercept and the other terms are the same for both men, so they cancel."),
    given=lesson_variables,
    thousands=True,
)
def age_gap(gam1: Any) -> float:
    younger, older = gam1.partial_effect("ns(age, 5)", {"age": [25, 45]})["fit"]
    return older - younger


@age_gap.mistake(N_("That is the effect at 45 alone. Subtract the effect at 25."))
def older_alone(gam1: Any) -> float:
    return gam1.partial_effect("ns(age, 5)", {"age": [45]})["fit"].iloc[0]


@age_gap.mistake(N_("The sign is wrong. Take the older man minus the younger."))
def younger_minus_older(gam1: Any) -> float:
    return gam1.partial_effect("ns(age, 5)", {"age": [25, 45]})["fit"] @ [1, -1]


@age_gap.mistake(N_("The effect at 25 is negative, so subtracting it makes the gap larger."))
def effects_added(gam1: Any) -> float:
    return gam1.partial_effect("ns(age, 5)", {"age": [25, 45]})["fit"].sum()


@age_gap.mistake(N_("That model has age alone, so it does not hold year and education fixed."))
def unadjusted(wage: pd.DataFrame) -> float:
    return sk.lm("wage ~ ns(age, 5)", wage).predict({"age": [25, 45]}) @ [-1, 1]


Residual = Callable[[Floats, float, Floats, int], Floats]
EFFECTS = np.array([[1.0, -3.0, 0.5], [-2.0, 1.0, 4.0], [0.5, 7.0, -1.5], [0.5, -5.0, -3.0]])


@exercise(
    hint=N_("`f.sum(axis=1)` adds all terms, row by row, and `f[:, j]` is term j."),
    why=N_("All other terms are removed, so what is left is term j plus noise."),
    inputs=[(np.array([9.0, 12.0, 17.0, 2.0]), 10.0, EFFECTS, j) for j in (0, 2)],
)
def partial_residual() -> Residual:
    def partial_residual(y: Floats, b0: float, f: Floats, j: int) -> Floats:
        others = f.sum(axis=1) - f[:, j]
        return y - b0 - others

    return partial_residual


@partial_residual.mistake(N_("That is the ordinary residual. Term j must stay in."))
def ordinary_residual() -> Residual:
    return lambda y, b0, f, j: y - b0 - f.sum(axis=1)


@partial_residual.mistake(N_("You removed term j and kept the others. Do the opposite."))
def own_term_removed() -> Residual:
    return lambda y, b0, f, j: y - b0 - f[:, j]


@partial_residual.mistake(N_("Subtract the intercept `b0` as well."))
def intercept_kept() -> Residual:
    return lambda y, b0, f, j: y - f.sum(axis=1) + f[:, j]


@exercise(
    hint=N_('Fit `"wage ~ year + age + education"`, and give it and `gam_m2` to `sk.anova`.'),
    why=N_("An F this far above 1 cannot be put down to chance: age needs its curve."),
    given=lesson_variables,
    decimals=2,
)
def f_for_age(wage: pd.DataFrame, gam_m2: Any) -> float:
    straight = sk.gam("wage ~ year + age + education", wage)
    return sk.anova(straight, gam_m2)["statistic"].iloc[-1]


@f_for_age.mistake(N_("That tests whether age matters at all. Keep `age` in the smaller model."))
def age_left_out(wage: pd.DataFrame, gam_m2: Any) -> float:
    return sk.anova(sk.gam("wage ~ year + education", wage), gam_m2)["statistic"].iloc[-1]


@f_for_age.mistake(N_("Divide the fall in deviance by the degrees of freedom that it cost."))
def not_per_df(wage: pd.DataFrame, gam_m2: Any) -> float:
    straight = sk.gam("wage ~ year + age + education", wage)
    return (straight.deviance - gam_m2.deviance) / gam_m2.dispersion


@f_for_age.mistake(N_("That F is from the summary of `gam_m3`, where year has a curve too."))
def from_the_summary(wage: pd.DataFrame) -> float:
    fit = sk.gam("wage ~ s(year, 4) + s(age, 5) + education", wage)
    return fit.nonparametric_table["statistic"].iloc[-1]


def bike_variables() -> dict[str, Any]:
    return {"evenings": sk.load_dataset("seoul_bikes").query("open == 'yes' and hour == 18")}


@exercise(
    hint=N_("Let the data choose for temperature too. Then predict twice, at any one humidity."),
    why=N_("Once the curve is free to turn, it shows that heat keeps cyclists away."),
    given=bike_variables,
    tolerance=0.01,
)
def lost_to_heat(evenings: pd.DataFrame) -> float:
    free = sk.gam("bikes ~ s(temperature) + s(humidity)", evenings)
    warm, hot = free.predict({"temperature": [25, 35], "humidity": [50, 50]})
    return warm - hot


def _fall(terms: str, evenings: pd.DataFrame) -> float:
    fit = sk.gam(f"bikes ~ {terms}", evenings)
    return fit.predict({"temperature": [25, 35], "humidity": [50, 50]}) @ [1, -1]


@lost_to_heat.mistake(N_("That is what `stiff` says. Fit a model without the 2."))
def still_stiff(evenings: pd.DataFrame) -> float:
    return _fall("s(temperature, 2) + s(humidity)", evenings)


@lost_to_heat.mistake(N_("That model has temperature alone, so it does not hold humidity fixed."))
def humidity_left_out(evenings: pd.DataFrame) -> float:
    return _fall("s(temperature)", evenings)


@lost_to_heat.mistake(N_("The sign is wrong. Take the prediction at 25 °C minus that at 35 °C."))
def hot_minus_warm(evenings: pd.DataFrame) -> float:
    return -_fall("s(temperature) + s(humidity)", evenings)


@exercise(
    hint=N_("Which formula has a term that involves both age and education?"),
    why=N_("Only a term with both predictors in it lets the effect of one depend on the other."),
    choices=["a", "b", "c"],
)
def later_peak() -> str:
    return "c"


@later_peak.mistake(N_("The curve gets more flexible, but all levels still share it."))
def more_df() -> str:
    return "a"


@later_peak.mistake(N_("That surface lets the peak move with the year, not with education."))
def wrong_pair() -> str:
    return "b"
