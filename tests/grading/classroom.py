"""A course with one tiny assignment, and the steps that its teacher and students take."""

import json
import shutil
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.coursedir import CourseDirectory

from statkit.course.grading import course
from statkit.course.grading.rehearse import answer
from statkit.course.source import read_source
from statkit.course.translate import stamp

ROOT = Path(__file__).parents[2]
ASSIGNMENTS = sorted(path.parent for path in ROOT.glob("lectures/assignments/*/assignment.py"))

QUIZ = """\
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


class Classroom:
    def __init__(self, folder):
        self.root, self.quiz = folder / "course", folder / "quiz"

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

    def hand_in(self, student, content, assignment="quiz-en", day=1):
        folder = self.root / "submitted" / student / assignment
        folder.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content)
        (folder / "quiz.ipynb").write_text(text, encoding="utf-8")
        (folder / "timestamp.txt").write_text(f"2030-01-{day:02} 12:00:00 UTC", encoding="utf-8")

    def grade(self, student, content, assignment="quiz-en", **limits):
        """Return the points of each graded cell, and the autograded notebook."""
        self.hand_in(student, content, assignment)
        self.run(Autograde, assignment, student, RunApart=limits)
        with self.gradebook() as gradebook:
            grades = gradebook.find_submission_notebook("quiz", assignment, student).grades
            points = {grade.name: grade.auto_score for grade in grades}
        path = self.root / "autograded" / student / assignment / "quiz.ipynb"
        return points, nbformat.read(path, 4)

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}", "regression")
