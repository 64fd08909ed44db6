"""Grade made-up submissions in a scratch copy of a course, before any student's are graded."""

import copy
import logging
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import is_solution
from traitlets.config import Config

from statkit.base.errors import StatkitError, suggestion
from statkit.base.language import _
from statkit.course.glossary import read_toml
from statkit.course.grading.course import read_config
from statkit.course.grading.execute import is_test
from statkit.course.grading.notes import split_language


@dataclass(frozen=True)
class Outcome:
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
        raise StatkitError(
            _("There is no assignment '{name}'.", name=prefix) + " " + suggestion(prefix, known)
        )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        config.CourseDirectory.root = scratch
        config.CourseDirectory.db_url = f"sqlite:///{Path(scratch, 'gradebook.db')}"
        for name in names:
            trials = read_trials(root / "rehearsal" / f"{split_language(name)[0]}.toml")
            shutil.copytree(sources / name, Path(scratch, sources.name, name))
            config.CourseDirectory.assignment_id = name
            yield from _rehearse(config, trials)


def read_trials(path: Path) -> dict[str, dict]:
    """Read each trial's `answers` by cell, and the tests that it `fails`."""
    return {"solution": {}, "blank": {}, **(read_toml(path) if path.exists() else {})}


def _rehearse(config: Config, trials: dict[str, dict]) -> Iterator[Outcome]:
    course = CourseDirectory(config=config)
    name = course.assignment_id
    _convert(GenerateAssignment, config)
    source = Path(course.format_path(course.source_directory, ".", name))
    release = Path(course.format_path(course.release_directory, ".", name))
    solutions = {path.name: nbformat.read(path, 4) for path in source.glob("*.ipynb")}
    cells = [cell for nb in solutions.values() for cell in nb.cells]
    tests = {_key(cell): cell.metadata.nbgrader.points for cell in cells if is_test(cell)}
    solved = {_key(cell): cell.source for cell in cells if is_solution(cell)}

    for number, (title, trial) in enumerate(trials.items()):
        fails = tests if title == "blank" else trial.get("fails", [])
        answers = {} if title == "blank" else solved | trial.get("answers", {})
        for unknown in {*fails, *answers} - {*tests, *solved}:
            raise StatkitError(
                _("The trial '{trial}' names no cell: '{name}'.", trial=title, name=unknown)
            )
        student = config.CourseDirectory.student_id = f"trial-{number}"
        folder = Path(course.format_path(course.submitted_directory, student, name))
        folder.mkdir(parents=True)
        for filename in solutions:
            answered = answer(nbformat.read(release / filename, 4), answers)
            nbformat.write(answered, folder / filename)
        _convert(Autograde, config)
        with Gradebook(course.db_url, course.course_id) as gradebook:
            notebooks = gradebook.find_submission(name, student).notebooks
            points = {g.name: g.score for nb in notebooks for g in nb.grades if g.name in tests}
        expected = {test: 0 if test in fails else most for test, most in tests.items()}
        surprises = [test for test in tests if points[test] != expected[test]]
        yield Outcome(name, title, sum(points.values()), sum(expected.values()), surprises)


def answer(released: NotebookNode, answers: dict[str, str]) -> NotebookNode:
    """Fill in a released notebook as a student would."""
    nb = copy.deepcopy(released)
    for cell in nb.cells:
        if is_solution(cell):
            cell.source = answers.get(_key(cell), cell.source)
    return nb


def _key(cell: NotebookNode) -> str:
    return cell.metadata.nbgrader.grade_id


def _convert(converter: type, config: Config) -> None:
    # Warnings about made-up submissions are no news, but the reason for a failure is.
    log = logging.getLogger("traitlets")
    level = log.level
    log.setLevel(logging.ERROR)
    log.addHandler(handler := logging.StreamHandler())
    course = CourseDirectory(config=config)
    try:
        converter(coursedir=course, config=config).start()
    except NbGraderException:
        raise StatkitError(
            _("nbgrader could not handle '{name}'. Its reason is above.", name=course.assignment_id)
        ) from None
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
