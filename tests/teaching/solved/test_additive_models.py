import numpy as np

import statkit as sk
from statkit.teaching.exercises import additive_models as lesson
from tests.teaching.solved.forms import choice, fails, number, passes


def test_age_gap():
    number(lesson.age_gap, 26.6055257, 0)


def test_partial_residual():
    passes(
        lesson.partial_residual,
        lambda y, b0, f, j: y - b0 - np.delete(f, j, axis=1).sum(axis=1),
        lambda y, b0, f, j: y - b0 - sum(f[:, k] for k in range(f.shape[1]) if k != j),
    )


def test_f_for_age():
    number(lesson.f_for_age, 32.4598877, 2)
    wage = sk.load_dataset("wage")
    curved = sk.gam("wage ~ year + s(age, 5) + education", wage)
    table = sk.anova(sk.lm("wage ~ year + age + education", wage), curved)
    passes(lesson.f_for_age, table["statistic"].iloc[1])
    fails(lesson.f_for_age, table, saying="whole table")
    fails(lesson.f_for_age, 32.43, 32.45, 32.47, 32.5)


def test_lost_to_heat():
    number(lesson.lost_to_heat, 648.409201, 0)


def test_later_peak():
    choice(lesson.later_peak, "c")
