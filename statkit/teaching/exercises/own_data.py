"""Reading a spreadsheet and choosing a model for it."""

from typing import Any

import pandas as pd

import statkit as sk
from statkit.base.language import N_
from statkit.teaching.exercise import exercise

SURVEY = b"age;commute\n34;12,5\n51;-99\n29;40\n45;22,5\n38;-99\n60;5\n"


def lesson_variables() -> dict[str, Any]:
    cars = sk.load_dataset("cars")
    renamed = cars.rename(columns={"litermil": "fuel (l/10 km)", "viktton": "car weight"})
    weather = sk.load_dataset("stockholm_temperature")
    weather["time"] = weather["year"] + (weather["month"] - 1) / 12
    recent = weather.query("2009 <= time <= 2011.5")
    return {"survey": SURVEY, "cars": cars, "renamed": renamed, "recent": recent}


@exercise(
    hint=N_("Pass `missing=[-99]` to `sk.read_table`. A column's `.mean()` skips missing values."),
    why=N_("Four people answered, so the mean is taken over those four."),
    given=lesson_variables,
)
def mean_commute(survey: bytes) -> float:
    answers = sk.read_table(survey, missing=[-99])
    return answers["commute"].mean()


@mean_commute.mistake(N_("The code -99 was counted as a travel time. Declare it missing."))
def code_counted(survey: bytes) -> float:
    return sk.read_table(survey)["commute"].mean()


@mean_commute.mistake(N_("You counted the missing answers as 0 minutes. Leave them out instead."))
def gaps_as_zero(survey: bytes) -> float:
    return sk.read_table(survey, missing=[-99])["commute"].fillna(0).mean()


@exercise(
    hint=N_("Put each name between backticks, and wrap the predictor in `ns(..., df=3)`."),
    why=N_("Between backticks, spaces and signs are part of the name."),
    given=lesson_variables,
)
def awkward_fit(renamed: pd.DataFrame) -> Any:
    return sk.lm("`fuel (l/10 km)` ~ ns(`car weight`, df=3)", renamed)


@awkward_fit.mistake(N_("The names are right, but that is a straight line. Add `ns`."))
def only_a_line(renamed: pd.DataFrame) -> Any:
    return sk.lm("`fuel (l/10 km)` ~ `car weight`", renamed)


@awkward_fit.mistake(N_("That spline has `df=4`. The question asks for 3."))
def four_df(renamed: pd.DataFrame) -> Any:
    return sk.lm("`fuel (l/10 km)` ~ ns(`car weight`, df=4)", renamed)


@exercise(
    hint=N_("Give `sk.compare` a list of the two formulas, and read the column `cv_rmse`."),
    why=N_("With only 32 cars, the extra flexibility costs more than it gains."),
    given=lesson_variables,
    decimals=3,
)
def best_rmse(cars: pd.DataFrame) -> float:
    models = ["litermil ~ viktton + hp", "litermil ~ s(viktton, 4) + s(hp, 4)"]
    return sk.compare(models, cars, k="loo")["cv_rmse"].min()


@best_rmse.mistake(N_("That is the additive model's error. It has the higher R², but it loses."))
def highest_r_squared(cars: pd.DataFrame) -> float:
    return sk.compare("litermil ~ s(viktton, 4) + s(hp, 4)", cars, k="loo")["cv_rmse"].iloc[0]


@best_rmse.mistake(N_('You used ten folds. The question asks for `k="loo"`.'))
def ten_folds(cars: pd.DataFrame) -> float:
    return sk.cross_validate("litermil ~ viktton + hp", cars).rmse


@best_rmse.mistake(N_("That error is measured on the rows that the model was fitted to."))
def on_training_rows(cars: pd.DataFrame) -> float:
    return sk.holdout(sk.lm("litermil ~ viktton + hp", cars), cars).rmse


@exercise(
    hint=N_("Could you fill in `logwage` for a worker whose wage you do not know?"),
    why=N_(
        "`logwage` is computed from the wage, so it is never known when a prediction is needed."
    ),
    choices=["a", "b", "c"],
)
def too_good() -> str:
    return "c"


@too_good.mistake(N_("The error is real for these columns. But where does `logwage` come from?"))
def trusted() -> str:
    return "a"


@too_good.mistake(N_("An overfitted model does badly on the test folds. This one does well there."))
def overfitted() -> str:
    return "b"


@exercise(
    hint=N_("Give each month its own level, and read the coefficient of `time`."),
    why=N_("The period starts in winter and ends in summer. It is also too short to show a trend."),
    given=lesson_variables,
    decimals=2,
)
def recent_slope(recent: pd.DataFrame) -> float:
    return sk.lm("temperature ~ time + factor(month)", recent).coef["time"]


@recent_slope.mistake(N_("That is the newspaper's slope. The season is still in it."))
def with_the_season(recent: pd.DataFrame) -> float:
    return sk.lm("temperature ~ time", recent).coef["time"]


@recent_slope.mistake(N_("The month went in as a number, but the season is no line. Use `factor`."))
def month_as_number(recent: pd.DataFrame) -> float:
    return sk.lm("temperature ~ time + month", recent).coef["time"]


@exercise(
    hint=N_("When the shop makes its forecast, which days does it know?"),
    why=N_("As in the real task, the model sees only the past, and must reach a month ahead."),
    choices=["a", "b", "c"],
)
def fair_test() -> str:
    return "a"


@fair_test.mistake(N_("After shuffling, the model has seen days on both sides of a test day."))
def shuffled() -> str:
    return "b"


@fair_test.mistake(N_("The model then knows both the day before and the day after."))
def one_day() -> str:
    return "c"
