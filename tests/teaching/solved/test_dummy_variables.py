import statkit as sk
from statkit.teaching.exercises import dummy_variables as lesson
from tests.teaching.solved.forms import choice, fails, number, passes

CARS = sk.load_dataset("cars")


def test_predicted_gpa():
    number(lesson.predicted_gpa, 3.52645015, 2)
    passes(lesson.predicted_gpa, 0.644 + 0.0014 * 1900 + 0.223, 0.867 + 0.0014 * 1900)
    fails(lesson.predicted_gpa, (3, 53), saying="with a point")
    fails(lesson.predicted_gpa, 3.5)  # so rough that it also fits D = 0.8


def test_recoded():
    number(lesson.recoded, [0.55062758, 0.29324342], 2)
    passes(
        lesson.recoded, [0.551, 0.29], (0.55, 0.2932), [0.84 - 0.29, 0.29], [0.844 - 0.293, 0.29]
    )
    fails(lesson.recoded, [0.29, 0.55], [0.56, 0.29], [0.55, 0.28])
    fails(lesson.recoded, [0, 55, 0, 29], saying="with a point")


def test_cylinder_fit():
    for side in ("factor(cyl) + viktton", "viktton + I(cyl == 6) + I(cyl == 8)"):
        passes(lesson.cylinder_fit, sk.lm(f"litermil ~ {side}", CARS))
    passes(lesson.cylinder_fit, sk.lm("litermil ~ viktton + cyl", CARS.astype({"cyl": "category"})))


def test_coefficient_count():
    number(lesson.coefficient_count, 1 + 3 + 6, 0)


def test_gap():
    number(lesson.gap, -0.298307778, 1)
    passes(
        lesson.gap, 1.10 - 1.40, 1.103 - 1.402, 0.00723858 - 0.00203698 * 150, 0.007 - 0.00204 * 150
    )
    fails(lesson.gap, -0.29, -0.31)


def test_confounder():
    choice(lesson.confounder, "a")
