import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from IPython.core.formatters import DisplayFormatter

import statkit as sk
from statkit.teaching.exercise import check_text, exercise


def asking_for(right, wrong=None, **options):
    made = exercise(hint="Hint.", why="Why.", **options)(answer_is(right))
    if wrong is not None:
        made.mistake("Known.")(answer_is(wrong))
    return made


def answer_is(value):
    def answer():
        return value

    return answer


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (0.2208012, "Why."),
        (0.221, "Why."),
        (np.float32(0.2208), "Why."),
        (pd.Series([0.2208]), "Why."),
        (0.2179, "Known."),
        (0.218, "Known."),
        (0.22, "close"),  # both the solution and the mistake round to this
        (0.2, "close"),
        (0.2215, "close"),
        (0.3, "not the answer"),
        (0, "not the answer"),
        ("0.2208", "Quotes"),
        ((0, 2208), "with a point"),
        ((0.1, 0.2), "one number, but it is 2 numbers"),
        (np.nan, "missing"),
        (None, "return"),
        ([1, ...], "Replace"),
    ],
)
def test_a_number(answer, message):
    assert message in asking_for(0.2208012, wrong=0.21792).check(answer).message


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.floats(1.01, 9.9), st.integers(-5, 1), st.integers(3, 8), st.sampled_from([-1, 1]))
def test_three_digits_pass_and_three_percent_off_does_not(mantissa, power, digits, sign):
    value = sign * mantissa * 10.0**power
    assert asking_for(value).check(float(f"{value:.{digits}g}")).correct
    assert not asking_for(value).check(value * 1.0312345).correct


@pytest.mark.parametrize("scale", [-1e-3, 0.1, 1, 10])
def test_a_rounding_to_two_digits_passes_up_to_two_per_cent_off(scale):
    # 1.2 is 1.96% below 1.224, and 2.04% below 1.225.
    assert asking_for(1.224 * scale).check(1.2 * scale).correct
    assert not asking_for(1.225 * scale).check(1.2 * scale).correct


def test_a_count_must_be_exact():
    assert asking_for(29860.0).check(29860).correct
    assert not asking_for(29860.0).check(29861).correct


def test_an_array_may_come_in_any_container():
    target = pd.Series([1.234, -5.678, 0.0], index=list("abc"))
    for answer in [[1.23, -5.68, 0], (1.234, -5.678, 1e-15), target.to_frame(), target[::-1]]:
        assert asking_for(target).check(answer).correct
    assert not asking_for(target).check(target.to_numpy()[::-1]).correct
    assert "3 numbers, but it is one number" in asking_for(target).check(1.234).message


def test_choices_and_words():
    choice = asking_for("b", wrong="a", choices=["a", "b", "c"])
    assert choice.check(" B ").correct
    assert choice.check("a").message == "Known."
    assert choice.check(2).message == "Answer with one of 'a', 'b', 'c'."
    assert asking_for({"x", "y"}).check(["y", "x"]).correct
    assert not asking_for(["x", "y"]).check(["y", "x"]).correct
    assert asking_for(True).check(np.True_).correct
    assert not asking_for(True).check("False").correct


def test_a_fit_is_judged_by_its_fitted_values():
    cars = sk.load_dataset("cars")
    quadratic = asking_for(sk.lm("litermil ~ poly(hp, 2)", cars))
    assert quadratic.check(sk.lm("litermil ~ hp + I(hp^2)", cars[::-1])).correct
    assert not quadratic.check(sk.lm("litermil ~ hp", cars)).correct
    assert "other rows" in quadratic.check(sk.lm("litermil ~ hp", cars[:20])).message
    assert "Fit the model" in quadratic.check("litermil ~ hp").message


def test_a_function_is_tried_on_copies_of_the_inputs():
    def in_place(x):
        x *= 2
        return x

    double = asking_for(lambda x: 2 * x, inputs=[(np.array([1.0, 2.0]),), (np.array([3.0]),)])
    assert double.check(in_place).correct and double.check(in_place).correct
    assert not double.check(lambda x: np.array([2.0, 4.0])).correct
    assert double.check(lambda x: ...).status == "unanswered"
    assert "IndexError" in double.check(lambda x: x[9]).message
    assert "function itself" in double.check(4.0).message


def test_the_worked_solution_is_the_code_as_a_student_would_write_it():
    @exercise(hint="", why="")
    def scale():
        def scale(x: float, by: float = 2) -> float:
            return by * x

        return scale

    assert scale.solution_code == "def scale(x, by=2):\n    return by * x"


def test_a_rounding_that_ends_in_zero_is_accepted():
    gap = exercise(hint="", why="")(the_gap)
    assert [gap.check(answer).status for answer in (-0.30, -0.29)] == ["correct", "wrong"]


def the_gap():
    return -0.2983


VALUES = st.builds(
    lambda a, b: a * 10.0**b, st.floats(-9.9, -1) | st.floats(1, 9.9), st.integers(-4, 3)
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(VALUES, st.floats(0.9, 1.1), st.none() | st.integers(1, 4))
def test_a_more_exact_answer_never_fails_where_a_rougher_one_passes(value, slip, decimals):
    question = asking_for(value, wrong=value * slip, decimals=decimals)
    roundings = [round(value, d) for d in range(9)]
    passing = [each for each in roundings if question.check(each).correct]
    assert question.check(value).correct
    for rough in passing[:2]:
        nearer = [value + share * (rough - value) for share in (0.1, 0.6, 0.99)]
        if decimals is None:
            nearer += [2 * value - rough, *roundings[roundings.index(rough) :]]
        assert all(question.check(each).correct for each in nearer)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(VALUES, st.integers(1, 4))
def test_the_decimals_that_are_asked_for_must_be_right(value, decimals):
    question, rounded = asking_for(value, decimals=decimals), round(value, decimals)
    assert all(question.check(round(value, d)).correct for d in range(decimals, 9))
    assert not any(question.check(rounded + s * 10.0**-decimals).correct for s in (-1, 1))


def test_each_number_of_a_list_has_its_own_precision():
    pair = asking_for([1234.5678, 0.0123456])
    assert pair.check([1235, 0.01235]).correct and pair.check([1234.568, 0.0123]).correct
    assert not pair.check([1234.5678, 0]).correct and not pair.check([1234.57, 0.02]).correct


@pytest.mark.parametrize(
    ("answer", "close"),
    [(7.07, True), (6.95, True), (7.1, False), (6.9, False), (7.6, False), (0, False)],
)
def test_close_means_within_one_per_cent(answer, close):
    feedback = asking_for(7.0123).check(answer)
    assert (feedback.status, "close" in feedback.message) == ("wrong", close)


def test_a_wrong_count_is_never_close():
    assert "not the answer" in asking_for(1000).check(1001).message


def test_a_mistake_is_named_only_if_it_alone_fits():
    question = asking_for(1.5, wrong=3.141)
    question.mistake("Other.")(answer_is(3.138))
    messages = [question.check(each).message for each in (3.141, 3.138, 3.14)]
    assert messages == ["Known.", "Other.", "That is not the answer. The hint may help."]
    question.mistake("The same number in another way.")(answer_is(3.141))
    assert "not the answer" in question.check(3.141).message


def test_another_right_way_passes_rounded_too():
    question = asking_for(2.3456)
    question.also(answer_is(2.418))
    assert [question.check(x).correct for x in (2.418, 2.42, 2.38, 2.43)] == [1, 1, 1, 0]


@pytest.mark.parametrize(
    ("name", "texts", "status"),
    [
        ("gap", ["-0,3", "−0.298", "1,10 - 1,40", "－０．３", "-sqrt(0.3²)", "-0,3^1"], "correct"),
        ("recoded", ["0,55 0,29", "0.55,0.29", "[0,55, 0,29]", "0.84 - 0.29; 0.29"], "correct"),
        ("gap", ["0.3", "-0.3 l", "1/0", "9^9^9", "(" * 199, "1" * 999, "print(1)", "\0"], "wrong"),
        ("gap", ["1e999", "(-1)^0.5", "()", "<b>", "-0.3; 1"], "wrong"),
        ("gap", ["", " ", "..."], "unanswered"),
        ("cylinder_fit", ["1"], "unanswered"),
    ],
)
def test_typed_text(name, texts, status):
    assert {check_text(f"dummy_variables.{name}", text).status for text in texts} == {status}


@pytest.mark.parametrize("name", ["", "least_squares", "least_squares.np", "nowhere.tonnes"])
def test_an_unknown_exercise_is_named(name):
    with pytest.raises(sk.StatkitError, match="no exercise"):
        check_text(name, "1")


def test_the_output_records_the_exercise_and_its_status():
    data, metadata = DisplayFormatter().format(check_text("least_squares.tonnes", "1250"))
    assert set(data) == {"text/plain", "text/html"}
    assert metadata == {"statkit": {"exercise": "least_squares.tonnes", "status": "wrong"}}


def test_checking_loads_no_drawing_and_no_widgets():
    code = """
import importlib, pkgutil, sys
from statkit.teaching import exercise, exercises
for entry in pkgutil.iter_modules(exercises.__path__):
    module = importlib.import_module(f"{exercises.__name__}.{entry.name}")
    for each in list(vars(module).values()):
        if isinstance(each, exercise.Exercise):
            each.check_text("1")._repr_html_()
assert not {"matplotlib", "ipywidgets"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
