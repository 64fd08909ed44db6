import math

import numpy as np

import statkit as sk
from statkit.teaching.exercises import polynomials as lesson
from tests.teaching.solved.forms import fails, number, passes

WAGE = sk.load_dataset("wage")


def test_wage_at_30():
    number(lesson.wage_at_30, 103.675597, 0)
    passes(
        lesson.wage_at_30, np.polyval([-3.20383e-05, 0.00681069, -0.563859, 21.2455, -184.154], 30)
    )


def test_band_at_75():
    for factor in (2, 1.96):
        number(lesson.band_at_75, 97.09815184 + factor * 6.75291074 * np.array([-1, 1]), 1)
    band = sk.lm("wage ~ poly(age, 4)", WAGE).predict({"age": [75]}, interval="confidence")
    passes(lesson.band_at_75, band[["lower", "upper"]], [97.1 - 2 * 6.75, 97.1 + 2 * 6.75])
    fails(lesson.band_at_75, [84, 110], [83.4, 110.6])
    fails(lesson.band_at_75, band, saying="whole table")


def test_f_value():
    number(lesson.f_value, 2.30739461, 1)
    passes(lesson.f_value, (4777674 - 4770322) / 2 / (4770322 / 2994), (3.80981 + 0.804976) / 2)


def test_probability():
    passes(lesson.probability, lambda z: 1 / (1 + math.exp(-z)), lambda z: (1 + np.tanh(z / 2)) / 2)


def test_low_pay():
    passes(lesson.low_pay, sk.glm("I(wage < 70) ~ age + I(age^2)", WAGE, family="binomial"))
    passes(lesson.low_pay, sk.glm("low ~ poly(age, 2)", WAGE.assign(low=WAGE["wage"] < 70)))


def test_bike_degree():
    number(lesson.bike_degree, 3, 0)  # R's anova: p = 0.0005, 2e-09, 0.55 and 0.82
    fails(lesson.bike_degree, 5, saying="p-values")
