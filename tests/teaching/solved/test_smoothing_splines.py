import statkit as sk
from statkit.teaching.exercises import smoothing_splines as lesson
from tests.teaching.solved.forms import choice, fails, number, passes


def test_parabola_roughness():
    number(lesson.parabola_roughness, 6**2, 0)


def test_change():
    number(lesson.change, 4.84398602, 1)
    passes(lesson.change, 20 * 0.24, 20 * 0.242)


def test_stiff_fit():
    wage = sk.load_dataset("wage")
    passes(lesson.stiff_fit, sk.smooth_spline("wage ~ age", wage[::-1], df=4.0))
    fails(lesson.stiff_fit, sk.smooth_spline("wage ~ age", wage, df=5))
    fails(lesson.stiff_fit, sk.smooth_spline("wage ~ age", wage, df=3), saying="intercept")


def test_rss_cv():
    passes(lesson.rss_cv, lambda e, h: sum(e**2 / (1 - h) ** 2), lambda e, h: e / (1 - h) ** 2 @ e)


def test_smallest_loss():
    choice(lesson.smallest_loss, "c")


def test_best_rss_cv():
    number(lesson.best_rss_cv, 1.18287681, 2)  # R's leave-one-out errors of the line
