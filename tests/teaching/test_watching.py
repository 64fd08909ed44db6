"""A careless student's cells, in a real IPython shell."""

import json

import matplotlib as mpl
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import statkit as sk
from statkit.course.updating.stamps import exercise_of, text_of
from statkit.teaching import watching
from tests.course.small_course import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::statkit.StatkitWarning")
LESSONS = sorted((ROOT / "notebooks/en").glob("[0-9]*.ipynb"))
X1 = 'exercises.x1_rmse.check(sk.holdout(sk.lm("y ~ x1", train), test).rmse)'


class Student:
    def __init__(self, shell):
        self.shell, self.helps = shell, []

    def run(self, code, cell_id="own"):
        return self.shell.run_cell(code, cell_id=cell_id).result

    def follow(self, lesson):
        """Run what the lesson shows, and yield each exercise as it is reached."""
        cells = [c for c in json.loads(LESSONS[lesson].read_bytes())["cells"] if "outputs" in c]
        for cell in cells:
            if cell is cells[0] or "hide-input" not in cell["metadata"].get("tags", []):
                self.run(text_of(cell).removesuffix("bench") + "\nNone", cell["id"])
            if name := exercise_of(cell):
                yield getattr(self.shell.user_ns["exercises"], name)

    def has_read(self, lesson):
        list(self.follow(lesson))
        return self


@pytest.fixture
def student(monkeypatch):
    shell = InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}))
    shell.showtraceback = shell.showsyntaxerror = lambda *_, **__: None
    student = Student(shell)
    monkeypatch.setattr("IPython.display.display", lambda help: student.helps.append(help.text))
    watching.watcher.attend(shell)
    with mpl.rc_context():
        yield student
    watching.watcher.__init__()
    shell.restore_sys_module_state()


@pytest.mark.parametrize("lesson", range(len(LESSONS)))
def test_a_lesson_that_is_followed_has_no_changed_variable(student, lesson):
    for exercise in student.follow(lesson):
        assert exercise.check(-987.6).status == "wrong", exercise.name
    assert student.helps == []


@pytest.mark.parametrize(
    "slip",
    [
        "train, test = sk.train_test_split(data, seed=1)",
        "test = test[:5]",
        'test["y"] = test["y"] * 2',
        "test = train",
    ],
)
def test_a_changed_variable_is_named_with_its_cell(student, slip):
    student.has_read(3).run(slip)
    feedback = student.run(X1)
    assert feedback.status == "unanswered"
    assert "`test` no longer" in feedback.message and "`test = shuffled[70:]`" in feedback.message
    student.run("train = shuffled[:70]\ntest = shuffled[70:]", "split--1")
    assert student.run(X1).correct


def test_a_variable_that_only_the_students_way_uses_is_named_too(student):
    student.has_read(0).run("b1 = 5")
    assert "`b1 = np.sum(" in student.run("exercises.prediction.check(b0 + b1 * 1.8)").message
    assert student.run("exercises.prediction.check(1.55)").correct
    assert student.run("b1 = 6\nexercises.prediction.check(b0 + b1)").status == "wrong"
    assert "`**`" in student.run("exercises.tonnes.check(5^3)").message


SLIPS = {
    "(128/11)^0.5": "`**`",
    "x^2": "`**`",
    "sqrt(2)": "`np.sqrt`",
    'lm("litermil ~ hp", cars)': "`sk.lm`",
    "1.25 ton": "no unit",
    "a = 1250kg": "no unit",
    "a = 1 250": "no unit",
    "2(3 + 4)": "`*`",
    "sk.holdout(fit, cars).RMSE": "'rmse'",
    "np.sqrt()": "Shift+Tab",
    "cars[hp]": 'cars["hp"]',
    'cars["HP"]': "spelling",
    "Cars": "'cars'",
    "answer = b": "quotes",
    "a = “b”": "marked sign",
    "np.mean((x)": "partner",
    "  a = 1\n b = 2": "four spaces",
    "for a in x\n    a": "`:`",
    "sk.lm(litermil ~ hp, cars)": "formula",
    "x.mean * 2": "parentheses",
    "fit.r_squared.real()": "no unit",
    "cars('hp')": "no function",
    "(0,5) * 0.3": "comma",
    '"3" / 2': "Quotes",
    "... * 2": "Replace",
    "scores[2]": "from 0",
    "cars[x > 1 and x < 2]": "&",
    "sum = 3\nsum([1, 2])": "`del sum`",
    'int("a")': "last line",
}


def test_common_errors_get_one_line_of_help_in_the_readers_language(student):
    student.has_read(0)
    for code, saying in SLIPS.items():
        for language in ["en", "sv", "ko"]:
            sk.set_language(language)
            student.run(code)
        english, *others = student.helps
        assert saying in english and len({english, *others}) == 3, code
        student.helps.clear()


def test_an_overwritten_toolbox_is_named(student):
    student.has_read(0).run("sk = 3")
    student.run('sk.lm("litermil ~ hp", cars)')
    assert "`import statkit as sk`" in student.helps[0]


def test_the_librarys_own_refusal_needs_no_help(student):
    student.has_read(0).run('sk.lm("litermil ~ vikton", cars)')
    assert student.helps == []
