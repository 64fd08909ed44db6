"""A course with one tiny assignment, and the steps that its teacher and students take."""

import json
import os
import shutil
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback
from nbgrader.coursedir import CourseDirectory

from statkit.course.cli import main
from statkit.course.grading import course
from statkit.course.grading.grades import read_grades
from statkit.course.grading.rehearse import answer
from statkit.course.grading.submissions import Course
from statkit.course.source import read_source
from statkit.course.translate import stamp

ROOT = Path(__file__).parents[2]
ASSIGNMENTS = sorted(path.parent for path in ROOT.glob("lectures/assignments/*/assignment.py"))

HAS_SANDBOX = bool(shutil.which("bwrap") or os.environ.get("CI"))

QUIZ = """\
# %% setup
import os

# %% double
def double(x):
    ### BEGIN SOLUTION
    return x + x  # secret solution
    ### END SOLUTION

# %% double-test points=1
assert double(1) == 2
### BEGIN HIDDEN TESTS
assert double(424242) == 848484, "secret test"
### END HIDDEN TESTS

# %% read
def read():
    ### BEGIN SOLUTION
    return open("data/word.txt", encoding="utf-8").read()
    ### END SOLUTION

# %% read-test points=2
assert read() == "ord"

# %% question [markdown]
# Why?

# %% rubric [markdown]
# A secret rubric.

# %% why [markdown] points=4
# A secret answer.
"""
SWEDISH = (
    "<!-- question -->\nVarför?\n<!-- rubric -->\nEn secret mall.\n<!-- why -->\nEtt secret svar."
)
RIGHT = {
    "double": "def double(x): return 2 * x",
    "read": "def read(): return open('data/word.txt').read()",
}


def run_where_there_is_no_sandbox(root):
    if not HAS_SANDBOX:
        with (root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
            config.write("c.RunApart.sandbox = False\n")


def cell(nb, key):
    return next(each for each in nb.cells if each.id == key)


class Classroom:
    def __init__(self, folder):
        self.root, self.quiz = folder / "kurs [HT26]", folder / "quiz"

    def copy(self, folder):
        """A new gradebook takes nbgrader seconds to make, so tests start from copies."""
        shutil.copytree(self.root.parent, folder, dirs_exist_ok=True)
        return Classroom(folder)

    def prepare(self):
        (self.quiz / "data").mkdir(parents=True)
        (self.quiz / "data/word.txt").write_text("ord", encoding="utf-8")
        (self.quiz / "assignment.py").write_text(QUIZ, encoding="utf-8")
        (self.quiz / "sv.md").write_text(SWEDISH, encoding="utf-8")
        stamp(read_source(self.quiz / "assignment.py"), "sv", [])
        self.root.mkdir()
        (self.root / "nbgrader_config.py").write_text(course.CONFIG, encoding="utf-8")
        run_where_there_is_no_sandbox(self.root)
        for name in course.add(self.root, self.quiz):
            self.run(GenerateAssignment, name)

    def run(self, step, assignment="quiz-en", student="*", **settings):
        """Run one of nbgrader's steps, with any settings given as Class=dict(...)."""
        config = course.read_config(self.root)
        config.CourseDirectory.update(assignment_id=assignment, student_id=student)
        for name, values in settings.items():
            config[name].update(values)
        step(coursedir=CourseDirectory(config=config), config=config).start()

    def notebook(self, assignment="quiz-en", **answers):
        return answer(nbformat.read(self.root / "release" / assignment / "quiz.ipynb", 4), answers)

    def hand_in(self, student, content, assignment="quiz-en", day=1, name="quiz.ipynb"):
        folder = self.root / "submitted" / student / assignment
        folder.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content)
        (folder / name).write_text(text, encoding="utf-8")
        if day:
            (folder / "timestamp.txt").write_text(f"2030-01-{day:02} 12:00 UTC", encoding="utf-8")

    def grade(self, student, content, assignment="quiz-en", **limits):
        """Return the points of each graded cell, and the autograded notebook."""
        self.hand_in(student, content, assignment)
        self.run(Autograde, assignment, student, RunApart=limits)
        with self.gradebook() as gradebook:
            grades = gradebook.find_submission_notebook("quiz", assignment, student).grades
            points = {grade.name: grade.auto_score for grade in grades}
        return points, self.autograded(student, assignment)

    def autograded(self, student, assignment="quiz-en"):
        return nbformat.read(self.root / "autograded" / student / assignment / "quiz.ipynb", 4)

    def autograde(self, assignment="quiz-*", **settings):
        self.run(Autograde, assignment, **settings)

    def correct(self, change):
        path = self.root / "source/quiz-en/quiz.ipynb"
        change(nb := nbformat.read(path, 4))
        nbformat.write(nb, path)
        self.run(GenerateAssignment)

    def add_another(self):
        """Release a second assignment, and return its notebook."""
        (other := self.quiz.with_name("other")).mkdir()
        (other / "assignment.py").write_text(QUIZ.replace("double", "twice"), encoding="utf-8")
        course.add(self.root, other)
        self.run(GenerateAssignment, "other-en")
        return (self.root / "release/other-en/other.ipynb").read_text(encoding="utf-8")

    def mark(self, student, points, comment=None, assignment="quiz-en", key="why"):
        """As Formgrader does."""
        with self.gradebook() as gradebook:
            grade = gradebook.find_grade(key, "quiz", assignment, student)
            grade.manual_score, grade.needs_manual_grade = points, False
            if comment:
                gradebook.find_comment(key, "quiz", assignment, student).manual_comment = comment
            gradebook.db.commit()

    def rows(self):
        with Course(course.read_config(self.root)) as opened:
            return {row.student: row for row in read_grades(opened, opened.submissions())}

    def feedback(self, student, assignment="quiz-en"):
        self.run(GenerateFeedback, assignment, student)
        return self.page(student, assignment)

    def page(self, student, assignment="quiz-en"):
        path = self.root / "feedback" / student / assignment / "quiz.html"
        return BeautifulSoup(path.read_bytes(), "html.parser") if path.exists() else None

    def command(self, name, *arguments):
        return main(["course", name, str(self.root), *map(str, arguments)])

    def configure(self, line):
        with (self.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
            config.write(f"{line}\n")

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}", "regression")
