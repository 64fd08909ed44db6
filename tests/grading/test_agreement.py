"""The workbook, the feedback and the gradebook agree with the files as they are now."""

import contextlib
import random
import shutil
import zipfile
from pathlib import Path

import nbformat
import openpyxl
import pytest
from nbgrader.converters import GenerateFeedback, NbGraderException

from tests.grading.classroom import RIGHT, cell, run_where_there_is_no_sandbox
from tests.grading.platforms import exported, moodle_feedback, moodle_grades, read_roster, worksheet

CODE = {0: {}, 2: {"read": RIGHT["read"]}, 3: RIGHT}  # by the points that it earns


class Student:
    """What the rule says of one student, kept without looking at the course."""

    def __init__(self):
        self.files = self.graded = None  # each (points, written answer)
        self.mark = self.comment = None
        self.was_marked = self.in_gradebook = False

    def grade(self):
        if self.files and self.graded and self.files[1] != self.graded[1] and self.mark is not None:
            self.mark, self.comment, self.was_marked = None, None, True
        self.graded, self.in_gradebook = self.files or self.graded, bool(self.files)

    @property
    def is_current(self):
        return self.in_gradebook and self.files == self.graded

    def row(self):
        if not self.is_current:
            return None, None, "not autograded" if self.files else "not submitted"
        points, written = self.files
        if self.mark is None and (written or self.was_marked):
            return points, None, "needs marking"
        return points, points + (self.mark or 0), "graded"


def check_feedback(room, students):
    for name, student in students.items():
        if page := room.page(name):
            assert student.is_current
            assert f" {student.files[0] + (student.mark or 0):g} of 7" in page.h1.text
            assert student.files[1] in page.text
            comments = [each.select("p")[1].text for each in page.select(".comment")]
            assert comments == [student.comment] * bool(student.comment)


@pytest.mark.parametrize("seed", range(4))
def test_any_order_of_handing_in_grading_marking_and_exporting(room, seed):
    rng, students = random.Random(seed), {"asa": Student(), "bo": Student()}
    with room.gradebook() as gradebook:
        for name in students:
            gradebook.add_student(name)
    steps = ["submit", "grade", "mark", "export"] * 3 + ["feedback", "force", "withdraw"]
    for number in range(45):
        step, (name, student) = rng.choice(steps), rng.choice(list(students.items()))
        if step in ("submit", "withdraw"):
            shutil.rmtree(room.root / "submitted" / name, ignore_errors=True)
            student.files = None
        if step == "submit":
            student.files = points, why = rng.choice(list(CODE)), rng.choice(["", "One.", "Two."])
            nb = room.notebook(**CODE[points], **{"why": why} if why else {})
            room.hand_in(name, nb, day=rng.choice([None, 1, 2]))
        elif step == "mark" and student.in_gradebook:
            student.mark, student.comment = rng.choice([0, 2.5, 4]), f"Comment {number}"
            room.mark(name, student.mark, student.comment)
        elif step in ("grade", "force", "feedback"):
            due = sum(bool(each.files) and not each.is_current for each in students.values())
            room.runs = 0
            with contextlib.suppress(NbGraderException):  # nothing has been handed in
                if step == "feedback":
                    room.run(GenerateFeedback)
                else:
                    room.autograde(Autograde={"force": step == "force"})
            assert step != "grade" or room.runs == due
            for each in students.values():
                each.grade()
            with room.gradebook() as gradebook:
                scores = {
                    s.student_id: s.score for s in gradebook.assignment_submissions("quiz-en")
                }
            assert scores == {n: s.files[0] + (s.mark or 0) for n, s in students.items() if s.files}
            assert step != "feedback" or all(room.page(each) for each in scores)
            check_feedback(room, students)
        elif step == "export":
            assert room.command("grades", "--output", room.root / f"{number}.xlsx") == 0
            _, *rows = openpyxl.load_workbook(room.root / f"{number}.xlsx").active.values
            assert [(r[6], r[9], r[11]) for r in rows] == [s.row() for s in students.values()]
            check_feedback(room, students)


def test_a_withdrawn_mark_is_shown_to_the_teacher_alone(room):
    room.grade("asa", room.notebook(**RIGHT, why="One."))
    room.mark("asa", 1, "Too short")
    room.grade("asa", room.notebook(**RIGHT, why="Two."))
    assert "why: 1 / 4, “Too short”" in room.autograded("asa").cells[0].source
    assert "Too short" not in room.feedback("asa").text


def test_partial_credit_for_code_goes_with_that_code(room):
    nearly = {"double": "def double(x): return 2", "why": "So."}
    room.grade("asa", room.notebook(**nearly))
    room.mark("asa", 0.5, key="double-test")
    room.mark("asa", 4)
    room.grade("asa", room.notebook(**nearly, read=RIGHT["read"]))
    assert room.rows()["asa"].total == 6.5
    room.grade("asa", room.notebook(**RIGHT, why="So."))
    assert (room.rows()["asa"].tests, room.rows()["asa"].status) == (3, "needs marking")


def test_a_corrected_assignment_is_regraded_and_its_marks_are_kept(room):
    room.grade("asa", room.notebook(double="def double(x): return 2", why="So."))
    room.mark("asa", 4)

    def soften(nb):
        cell(nb, "double-test").source = "assert double(1) > 1"
        cell(nb, "question").source = "Why, really?"

    room.correct(soften)
    assert room.rows()["asa"].status == "not autograded"
    room.autograde()
    assert (room.rows()["asa"].total, room.rows()["asa"].notes) == (5, [])


def test_a_correction_that_nbgrader_refuses_leaves_the_release(room):
    room.grade("asa", room.notebook(**RIGHT))
    with pytest.raises(NbGraderException, match="cannot be added or removed: why"):
        room.correct(lambda nb: nb.cells.pop())
    assert room.rows()["asa"].total == 3


def test_a_plain_cell_that_the_teacher_adds_withdraws_no_mark(room):
    room.grade("asa", room.notebook(**RIGHT, why="So."))
    room.mark("asa", 4)
    room.correct(lambda nb: nb.cells.append(nbformat.v4.new_markdown_cell("Good luck!")))
    room.autograde()
    assert room.rows()["asa"].total == 7


def open_stored(room, name):
    with zipfile.ZipFile(Path(__file__).with_name(name)) as stored:
        stored.extractall(room.root.parent)
    room.root = room.root.with_name("course")
    run_where_there_is_no_sandbox(room.root)


@pytest.fixture
def first_release(room):
    """The zip holds a course that version 0.1.0 made, graded, marked and gave feedback in."""
    open_stored(room, "course-0.1.0.zip")


def test_a_course_of_format_2_keeps_its_class_list_marks_and_notes(room):
    """Commit 600d3da collected it from Moodle twice, marked it and exported it."""
    open_stored(room, "course-format-2.zip")
    then = {"0042": 5.5, "0043": None, "0044": 5, "0045": None}  # the last wrote in a comment
    for force in (False, True):
        assert {name: row.total for name, row in room.rows().items()} == then
        assert "“För kort”" in room.rows()["0042"].notes[0]
        table, files = exported(room, "moodle")
        assert [(line[2], line[-1]) for line in table[1:]] == [("0042", "5.5"), ("0044", "5")]
        assert "Nästan" in moodle_feedback(files)[11]
        room.autograde(Autograde={"force": force})
    read_roster(room, worksheet({11: "asa", 12: "minjun2"}))
    assert moodle_grades(exported(room, "moodle")[0]) == {11: "5.5", 12: "5"}


def test_a_course_of_the_first_release_keeps_its_grades(room, first_release):
    then = {"asa": 5.5, "crash": 2, "minjun": 6.5, "overlooked": None}  # the last had a silent 0

    def totals():
        return {name: row.total for name, row in room.rows().items()}

    assert totals() == then
    assert "ended Python" in room.rows()["crash"].notes[0]
    room.command("grades")
    assert "Nästan" in room.page("asa", "quiz-sv").text
    assert "No response" not in room.page("crash", "quiz-sv").text
    room.autograde(Autograde={"force": True})
    assert totals() == then


def test_a_file_that_was_replaced_in_such_a_course_is_noticed(room, first_release):
    spy = f"assert not __import__('os').path.exists({str(room.root)!r})\n" * bool(
        shutil.which("bwrap")
    )
    answers = {"double": spy + "def double(x): return 2", "read": spy + RIGHT["read"]}
    room.hand_in("asa", room.notebook("quiz-sv", **answers, why="Därför."), "quiz-sv")
    assert room.rows()["asa"].status == "not autograded"
    room.autograde()
    assert room.rows()["asa"].total == 4.5
