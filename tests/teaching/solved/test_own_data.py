import pandas as pd

import statkit as sk
from statkit.teaching.exercises import own_data as lesson
from tests.teaching.solved.forms import choice, fails, number, passes

CARS = sk.load_dataset("cars")


def test_mean_commute():
    number(lesson.mean_commute, (12.5 + 40 + 22.5 + 5) / 4, 0)
    fails(lesson.mean_commute, pd.Series([12.5, 40, 22.5, 5]).mean, saying="parentheses")


def test_best_rmse():
    number(lesson.best_rmse, 0.174837326, 3)
    fails(lesson.best_rmse, 0.17, saying="close")
    fails(
        lesson.best_rmse,
        sk.cross_validate("litermil ~ viktton + hp", CARS, k="loo"),
        saying="`.rmse`",
    )


def test_too_good():
    choice(lesson.too_good, "c")


def test_awkward_fit():
    renamed = CARS.rename(columns={"litermil": "fuel (l/10 km)", "viktton": "car weight"})
    passes(lesson.awkward_fit, sk.lm("`fuel (l/10 km)` ~ ns(`car weight`, 3)", renamed))


def test_recent_slope():
    number(lesson.recent_slope, -0.2, 2)  # from R


def test_fair_test():
    choice(lesson.fair_test, "a")
