"""Make nbgrader's own commands and buttons do this package's grading.

Every patch of nbgrader is here, and they are why its version is capped. If a patched name has
gone, grading stops, since nbgrader's own would run the students' code outside the sandbox.
"""

import glob
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, wraps
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import nbformat
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from nbgrader.exchange.default import ExchangeReleaseFeedback
from nbgrader.utils import is_locked, is_solution
from traitlets.config import Config

from statkit.base.errors import StatkitError, suggestion
from statkit.base.language import LANGUAGES, _, get_language
from statkit.course.grading.autograde import autograde, bring_up_to_date
from statkit.course.grading.execute import RunApart
from statkit.course.grading.grades import STRAY, UNMARKED
from statkit.course.grading.hand_back import update_feedback
from statkit.course.grading.handouts import key_of
from statkit.course.grading.notes import Note
from statkit.course.grading.submissions import Course, Submission, composed, not_generated
from statkit.course.speaking import speaking


def install() -> None:
    """Replace the methods, in those parts of nbgrader that this process has loaded."""
    _replace(Autograde, "start", _autograde)
    _replace(GenerateFeedback, "start", _generate_feedback)
    _replace(GenerateAssignment, "start", _generate_assignment)
    if api := sys.modules.get("nbgrader.apps.api"):
        _replace(api, "capture_log", _without_traceback)
    if handlers := sys.modules.get("nbgrader.server_extensions.formgrader.apihandlers"):
        _replace(handlers.GradeHandler, "put", _mark)
        _replace(handlers.CommentHandler, "put", _mark)
    for name, module in list(sys.modules.items()):
        if name.startswith("nbgrader.") and getattr(module, "glob", None) is glob:
            vars(module)["glob"] = SimpleNamespace(glob=_glob)


@cache
def _replace(owner: Any, name: str, ours: Callable) -> None:
    if not (theirs := getattr(owner, name, None)):
        # An exception in a file of settings is only logged, and nbgrader would go on without us.
        sys.exit(_("This nbgrader has no {name}. Install the course anew.", name=name))

    @wraps(theirs)
    def method(self: Any, *arguments: Any) -> Any:
        if RunApart(config=_config(self)).in_charge:  # other courses are left to nbgrader
            return ours(self, theirs, *arguments)
        return theirs(self, *arguments)

    setattr(owner, name, method)


def _config(part: Any) -> Config:
    is_handler = hasattr(part, "request")
    return (part.settings["nbgrader_formgrader"] if is_handler else part).config


def _glob(pattern: str) -> list[str]:
    """A folder that exists is taken as it is written, even if it is called [HT26]."""
    folder = os.path.dirname(pattern)  # noqa: PTH120 (pathlib would drop nbgrader's "./")
    while folder and not Path(folder).is_dir():
        folder = os.path.dirname(folder)  # noqa: PTH120
    return glob.glob(glob.escape(folder) + pattern[len(folder) :])  # noqa: PTH207


@contextmanager
def _opened(step: Any) -> Iterator[Course]:
    wanted = os.environ.get("LANGUAGE", "")[:2]
    language = wanted if wanted in LANGUAGES else get_language()
    try:
        with speaking(language), Course(_config(step), step.coursedir) as course:
            yield course
    except StatkitError as refusal:
        step.log.error("%s", refusal)
        raise NbGraderException(str(refusal)) from None


def _chosen(course: Course, step: Any) -> list[Submission]:
    wanted = course.directory
    for student, names in course.strays().items():
        step.log.warning("%s: %s", student, Note(STRAY, ", ".join(names)))
    left_out = set(composed(wanted.student_id_exclude).split(","))
    found = course.submissions(wanted.assignment_id, wanted.student_id)
    if not getattr(step, "create_student", True):
        known = {student.id for student in course.gradebook.students}
        for each in (each for each in found if each.student not in known):
            raise StatkitError(_("{name} is not in the class list.", name=each.student))
    if found:
        return [each for each in found if composed(each.student) not in left_out]
    name = wanted.assignment_id
    sources = course.source.glob(name)
    for source in sorted({source.name for source in sources} - set(course.notebooks)):
        raise not_generated(source)
    message = _("Nothing has been handed in for '{name}'.", name=name)
    hint = "" if name in course.notebooks else suggestion(name, list(course.notebooks))
    raise StatkitError(f"{message} {hint}".strip())


def _autograde(step: Any, _theirs: Callable) -> None:
    with _opened(step) as course:
        submissions = _chosen(course, step)
        graded = autograde(course, submissions, step.force)
        update_feedback(course, submissions)
        for submission in graded:
            for note in (note for each in submission.works for note in each.notes()):
                step.log.warning("%s, %s: %s", submission.student, submission.assignment, note)
        unchanged = sum(bool(each.folders) for each in submissions) - len(graded)
        step.log.info(_("Graded: {new}. Unchanged: {old}.", new=len(graded), old=unchanged))


def _generate_feedback(step: Any, _theirs: Callable) -> None:
    with _opened(step) as course:
        submissions = _chosen(course, step)
        autograde(course, submissions)
        update_feedback(course, submissions, create=True)
        if count := sum(each.entry.needs_manual_grade for each in submissions if each.entry):
            step.log.warning("%s: %d", _(UNMARKED), count)
        folder = course.root / course.directory.feedback_directory
        step.log.info(_("The feedback is in {path}.", path=folder))


class ReleaseCurrentFeedback(ExchangeReleaseFeedback):
    def copy_files(self) -> None:
        wanted = self.coursedir
        with _opened(self) as course:
            _refresh(course, course.submissions(wanted.assignment_id, wanted.student_id))
        super().copy_files()


def _mark(handler: Any, theirs: Callable, identifier: str) -> None:
    """A new mark or comment reaches the late penalty and the feedback at once."""
    theirs(handler, identifier)
    book = handler.gradebook
    find = book.find_grade_by_id if "Grade" in type(handler).__name__ else book.find_comment_by_id
    marked = find(identifier)
    # A refusal is logged, and the mark itself is saved.
    with suppress(NbGraderException), _opened(handler) as course:
        _refresh(course, course.submissions(marked.assignment.name, marked.student.id))
    book.db.expire_all()


def _refresh(course: Course, submissions: list[Submission]) -> None:
    for submission in submissions:
        bring_up_to_date(submission)
    update_feedback(course, submissions)


def _generate_assignment(step: Any, theirs: Callable) -> None:
    """nbgrader deletes a release that it fails to replace, and grading needs it."""
    wanted = step.coursedir
    if not step.no_database:
        with _opened(step) as course:
            for path in course.source.glob(f"{wanted.assignment_id}/*.ipynb"):
                _check_cells(course, path)
    release = Path(wanted.root, wanted.release_directory)
    with tempfile.TemporaryDirectory() as backup:
        if release.is_dir():
            shutil.copytree(release, backup, dirs_exist_ok=True)
        try:
            theirs(step)
        finally:
            for kept in Path(backup).glob("*/"):
                if kept.is_dir() and not (release / kept.name).exists():
                    shutil.copytree(kept, release / kept.name)


def _check_cells(course: Course, source: Path) -> None:
    if source.stem not in course.notebooks.get(source.parent.name, []):
        return
    stored = course.gradebook.find_notebook(source.stem, source.parent.name)
    cells = nbformat.read(source, 4).cells
    keys = {key_of(cell) for cell in cells if is_locked(cell) or is_solution(cell)}
    if stored.submissions and (odd := keys ^ {cell.name for cell in stored.source_cells}):
        message = _(
            "'{name}' has been graded, so these cells cannot be added or removed: {cells}. "
            "Undo that, and put any new text in a cell that is there.",
            name=source.parent.name,
            cells=", ".join(sorted(odd)),
        )
        raise StatkitError(message)


def _without_traceback(step: Any, theirs: Callable, *arguments: Any) -> dict:
    """Formgrader shows the log, which has the reason for a refusal, and would add a traceback."""
    result = theirs(step, *arguments)
    if re.search(r"(NbGraderException|ExchangeError): .*\n$", result.get("error", "")):
        del result["error"]
    return result
