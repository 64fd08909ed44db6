"""Grade made-up submissions in a scratch copy of a course, before any student's are graded."""

import copy
import logging
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import is_solution
from traitlets.config import Config

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.course.grading import marks
from statkit.course.grading.autograde import autograde
from statkit.course.grading.course import read_config
from statkit.course.grading.execute import is_test
from statkit.course.grading.handouts import key_of
from statkit.course.grading.notes import split_language
from statkit.course.grading.submissions import Course, unknown
from statkit.course.plan import read_toml


class Outcome(NamedTuple):
    """The autograded points of one made-up submission, and the tests that surprised."""

    assignment: str
    trial: str
    points: float
    expected: float
    surprises: list[str]


def rehearse(root: Path, prefix: str = "") -> Iterator[Outcome]:
    """Grade the solution, a blank and the stored trials of each assignment that starts so."""
    config = read_config(root)
    sources = Path(root, CourseDirectory(config=config).source_directory)
    known = sorted({path.parent.name for path in sources.glob("*/*.ipynb")})
    names = [name for name in known if name.startswith(prefix)]
    if not names:
        raise unknown(prefix, known)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        config.CourseDirectory.root = scratch
        config.CourseDirectory.db_url = f"sqlite:///{Path(scratch, 'gradebook.db')}"
        for name in names:
            shutil.copytree(sources / name, Path(scratch, sources.name, name))
            _generate(name, config)
        with Course(config) as course:
            expected: dict[tuple[str, str], tuple] = {}
            for name in names:
                trials = read_trials(root / "rehearsal" / f"{split_language(name)[0]}.toml")
                expected |= _hand_in(course, name, trials)
            graded = autograde(course, course.submissions())
            entries = {(each.assignment, each.student): marks.enter(each) for each in graded}
            for (name, student), (title, tests) in expected.items():
                grades = (g for nb in entries[name, student].notebooks for g in nb.grades)
                points = {grade.name: grade.score for grade in grades if grade.name in tests}
                surprises = [test for test in tests if points[test] != tests[test]]
                yield Outcome(name, title, sum(points.values()), sum(tests.values()), surprises)


def read_trials(path: Path) -> dict[str, dict]:
    """Read each trial's `answers` by cell, and the tests that it `fails`."""
    return {"solution": {}, "blank": {}, **(read_toml(path) if path.exists() else {})}


def _hand_in(course: Course, name: str, trials: dict[str, dict]) -> dict[tuple[str, str], tuple]:
    """Submit each trial, and return its title and the points that each test should give."""
    source, release = course.source / name, course.release / name
    solutions = {path.name: nbformat.read(path, 4) for path in source.glob("*.ipynb")}
    cells = [cell for nb in solutions.values() for cell in nb.cells]
    tests = {key_of(cell): cell.metadata.nbgrader.points for cell in cells if is_test(cell)}
    solved = {key_of(cell): cell.source for cell in cells if is_solution(cell)}

    expected = {}
    for number, (title, trial) in enumerate(trials.items()):
        fails = tests if title == "blank" else trial.get("fails", [])
        answers = {} if title == "blank" else solved | trial.get("answers", {})
        for key in {*fails, *answers} - {*tests, *solved}:
            raise StatkitError(
                _("The trial '{trial}' names no cell: '{name}'.", trial=title, name=key)
            )
        student = f"trial-{number}"
        folder = course.submitted / student / name
        folder.mkdir(parents=True)
        for filename in solutions:
            answered = answer(nbformat.read(release / filename, 4), answers)
            nbformat.write(answered, folder / filename)
        points = {test: 0 if test in fails else most for test, most in tests.items()}
        expected[name, student] = title, points
    return expected


def answer(released: NotebookNode, answers: dict[str, str]) -> NotebookNode:
    """Fill in a released notebook as a student would."""
    nb = copy.deepcopy(released)
    for cell in nb.cells:
        if is_solution(cell):
            cell.source = answers.get(key_of(cell), cell.source)
    return nb


def _generate(name: str, config: Config) -> None:
    logging.basicConfig(level=logging.ERROR)  # its warnings are no news, but a failure's reason is
    course = CourseDirectory(config=config, assignment_id=name)
    try:
        GenerateAssignment(coursedir=course, config=config).start()
    except NbGraderException:
        message = _("nbgrader could not handle '{name}'. Its reason is above.", name=name)
        raise StatkitError(message) from None
