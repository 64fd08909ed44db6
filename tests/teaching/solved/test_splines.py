import numpy as np

import statkit as sk
from statkit.teaching.exercises import splines as lesson
from tests.teaching.solved.forms import number, passes


def test_free_coefficients():
    number(lesson.free_coefficients, 5 + 4, 0)


def test_truncated():
    passes(
        lesson.truncated,
        lambda x, knot, degree: np.where(x > knot, (x - knot) ** degree, 0),
        lambda x, knot, degree: (x > knot) * (x - knot) ** degree,
    )


def test_broken_line():
    wage = sk.load_dataset("wage")
    by_hand = "age + I((age - 35) * (age > 35)) + I((age - 60) * (age > 60))"
    for side in ("bs(age, degree=1, knots=c(35, 60))", by_hand):
        passes(lesson.broken_line, sk.lm(f"wage ~ {side}", wage))


def test_inner_knots():
    number(lesson.inner_knots, [32, 39, 46, 53], 0)
    passes(lesson.inner_knots, sk.load_dataset("wage")["age"].quantile([0.2, 0.4, 0.6, 0.8]))
    assert lesson.inner_knots.check_text("32,39,46,53").correct


def test_slope_at_70():
    at_70, at_71 = (7.8 + 3.1 * x - 3.0 * (x - 35) - 1.8 * (x - 60) for x in (70, 71))
    number(lesson.slope_at_70, at_71 - at_70, 1)
