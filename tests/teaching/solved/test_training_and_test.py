import math

import numpy as np

import statkit as sk
from statkit.teaching.exercises import training_and_test as lesson
from tests.teaching.solved.forms import choice, fails, number


def test_delivery_rmse():
    number(lesson.delivery_rmse, math.sqrt((1 + 1 + 9 + 25) / 4), 0)


def test_x1_rmse():
    number(lesson.x1_rmse, 3.78720973, 1)
    data = sk.load_dataset("simulated", shuffled=True)
    fit = sk.lm("y ~ x1", data[:70])
    fails(lesson.x1_rmse, sk.holdout(fit, data[70:]), saying="`.rmse`")
    fails(lesson.x1_rmse, fit, saying="fitted model")


def test_baseline_rmse():
    number(lesson.baseline_rmse, 5.51148413, 1)


def test_lucky_split():
    choice(lesson.lucky_split, "c")


def test_sorted_file():
    choice(lesson.sorted_file, "a")
    rng = np.random.default_rng(0)
    area = rng.uniform(25, 120, 200)
    price = rng.normal(50 * area, 800)
    cheap, dear = np.split(np.argsort(price), [140])
    line = np.poly1d(np.polyfit(area[cheap], price[cheap], 1))
    assert np.mean(line(area[dear]) < price[dear]) > 0.8


def test_one_miss():
    number(lesson.one_miss, math.sqrt(4 * 3**2), 0)


def test_grades_rmse():
    parts = sk.train_test_split(sk.load_dataset("gpa"), train=60, seed=1)
    X, new = (np.c_[np.ones(len(p)), p["SAT"], p["high_attendance"] == "yes"] for p in parts)
    errors = parts[1]["GPA"] - new @ np.linalg.lstsq(X, parts[0]["GPA"])[0]
    number(lesson.grades_rmse, math.sqrt(np.mean(errors**2)), 3)
