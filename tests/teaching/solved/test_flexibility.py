import statkit as sk
from statkit.teaching.exercises import flexibility as lesson
from tests.teaching.solved.forms import choice, fails, number, passes


def test_perfect_degree():
    number(lesson.perfect_degree, 9, 0)


def test_diagnosis():
    choice(lesson.diagnosis, "b")


def test_adjust():
    passes(
        lesson.adjust,
        lambda r2, n, k: r2 - (1 - r2) * k / (n - k - 1),
        lambda r2, n, k: 1 - ((1 - r2) / (n - k - 1)) / (1 / (n - 1)),
    )
    fails(lesson.adjust, lambda r2, n, k: r2)


def test_best_fit():
    cars = sk.load_dataset("cars")
    passes(lesson.best_fit, sk.lm("litermil ~ disp + viktton", cars))
    fails(lesson.best_fit, "litermil ~ viktton + disp", saying="Fit the model")


def test_remedy():
    choice(lesson.remedy, "a")


def test_break_even():
    number(lesson.break_even, 11 / 15, 2)  # (4 / 15) / 12 = 0.4 / 18
    fails(lesson.break_even, 0.69, saying="k = 8")
