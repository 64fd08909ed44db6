import numpy as np

import statkit as sk
from statkit.teaching.exercises import least_squares as lesson
from tests.teaching.solved.forms import choice, fails, number, passes

CARS = sk.load_dataset("cars")


def test_tonnes():
    number(lesson.tonnes, 1.25, 2)
    fails(lesson.tonnes, (1, 25), saying="with a point")


def test_powerful_mean():
    number(lesson.powerful_mean, 1.594613205, 2)


def test_three_scores():
    number(lesson.three_scores, [0.7740862612, 0.1488787037, 0.4071126419], 2)


def test_prediction():
    number(lesson.prediction, 1.54821887, 2)
    passes(lesson.prediction, 0.15 + 0.78 * 1.8, 0.146 + 0.779 * 1.8, 0.145934 + 0.779047 * 1.8)
    passes(lesson.prediction, sk.lm("litermil ~ viktton", CARS).predict({"viktton": [1.8]}))
    fails(lesson.prediction, 1.5, 1.54, saying="close")


def test_power_fit():
    for data in (CARS, CARS.sort_values("hp"), CARS.reset_index()):
        passes(
            lesson.power_fit, sk.lm("litermil~hp", data), sk.lm("litermil ~ 1 + I(hp / 100)", data)
        )
    fails(lesson.power_fit, sk.lm("mpg ~ hp", CARS))


def test_r_squared():
    passes(
        lesson.r_squared,
        lambda y, f: 1 - sum((y - f) ** 2) / sum((y - np.mean(y)) ** 2),
        lambda y, f: 1 - np.mean((f - y) ** 2) / np.var(y),
    )
    fails(lesson.r_squared, lambda y, f: 1 - sum(y - f) ** 2 / sum((y - y.mean()) ** 2))


def test_new_unit():
    choice(lesson.new_unit, "b")


def test_least_sse():
    number(lesson.least_sse, 0.8**2 + 0.4**2 + 1.6**2 + 1.2**2, 1)
    fails(lesson.least_sse, 16, saying="three points")


def test_loop_total():
    number(lesson.loop_total, sum(1 + 2 * weight for weight in range(1, 4)), 0)


def test_overlap():
    choice(lesson.overlap, "a")
