import math

import numpy as np

import statkit as sk
from statkit.teaching.exercises import cross_validation as lesson
from tests.teaching.solved.forms import choice, fails, number, passes


def test_training_rows():
    number(lesson.training_rows, 4 * 24, 0)


def test_pooled_rmse():
    number(lesson.pooled_rmse, math.sqrt(128 / 11), 2)
    passes(lesson.pooled_rmse, math.sqrt(11.64), math.sqrt(11.6))
    fails(lesson.pooled_rmse, 3.4, 3.42, saying="close")


def test_best_degree():
    number(lesson.best_degree, 2, 0)
    fails(lesson.best_degree, 1, saying="straight line")
    fails(lesson.best_degree, 3, 4, saying="not the answer")


def test_grades_choice():
    choice(lesson.grades_choice, "a")
    models = ["GPA ~ SAT", "GPA ~ SAT + high_attendance", "GPA ~ SAT * high_attendance"]
    gpa = sk.load_dataset("gpa")
    a, b, c = np.transpose([sk.compare(models, gpa, seed=seed)["cv_rmse"] for seed in range(4)])
    assert np.all(b <= c) and np.all(c < 1.02 * b) and a.min() - c.max() > 2 * np.ptp(b)


def test_loo_rmse():
    passes(
        lesson.loo_rmse,
        lambda y: np.std(y) * len(y) / (len(y) - 1),
        lambda y: np.mean([(v - np.delete(y, i).mean()) ** 2 for i, v in enumerate(y)]) ** 0.5,
    )
    fails(lesson.loo_rmse, lambda y: np.std(y, ddof=1))
