import statkit as sk
from statkit.teaching.exercises import basis_functions as lesson
from tests.teaching.solved.forms import choice, fails, number, passes

WAGE = sk.load_dataset("wage")


def test_wage_at_55():
    number(lesson.wage_at_55, 117.822951, 2)
    passes(lesson.wage_at_55, 94.1584 + 23.6646, 94.16 + 23.66)
    fails(lesson.wage_at_55, 117.83, 117.81, 117.8, 118)


def test_indicator():
    passes(
        lesson.indicator,
        lambda x, low, high: (x >= low) & (x < high),
        lambda x, low, high: [1 if low <= each < high else 0 for each in x],
    )


def test_life_stages():
    for side in ("cut(age, c(17, 25, 65, 80))", "I(age > 25) + I(age > 65)"):
        passes(lesson.life_stages, sk.lm(f"wage ~ {side}", WAGE))
    fails(lesson.life_stages, sk.lm("wage ~ cut(age, c(0, 26, 65, 100))", WAGE))


def test_own_basis():
    passes(lesson.own_basis, sk.lm("wage ~ I(age^0.5) + age", WAGE))
    fails(lesson.own_basis, sk.lm("wage ~ log(age) + age", WAGE))


def test_not_linear():
    choice(lesson.not_linear, "c")


def test_wind_basis():
    choice(lesson.wind_basis, "a")
