import math

import numpy as np

from statkit.teaching.exercises import logistic_additive_models as lesson
from tests.teaching.solved.forms import choice, fails, number, passes


def test_probability():
    passes(lesson.probability, lambda b0, effects: 1 / (1 + math.exp(-b0 - sum(effects))))
    fails(lesson.probability, lambda b0, effects: 1 / (1 + np.exp(-b0 - effects)))


def test_upper_limit():
    number(lesson.upper_limit, -math.expm1(math.log(0.05) / 268), 4)
    passes(lesson.upper_limit, 1 - 0.9889)
    fails(lesson.upper_limit, 0.011, 0.0112, 3 / 268)


def test_odds_ratio():
    number(lesson.odds_ratio, 3.23220059, 1)


def test_snow_remedy():
    choice(lesson.snow_remedy, "a")


def test_freezing():
    number(lesson.freezing, 0.583676, 2)


def test_next_step():
    choice(lesson.next_step, "b")
