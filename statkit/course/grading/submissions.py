"""An open course, and its submissions as the files are now."""

import copy
import itertools
import json
import os
import unicodedata
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry, SubmittedAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import parse_utc
from traitlets.config import Config

from statkit.base.errors import StatkitError, suggestion
from statkit.base.language import LANGUAGES, N_, _
from statkit.course.grading.execute import RunApart, as_text
from statkit.course.grading.handouts import Handout
from statkit.course.grading.notes import DIED, OUT_OF_TIME, UNFINISHED, Note, split_language
from statkit.course.grading.work import ELSEWHERE, Work, digest, find_work
from statkit.course.speaking import speaking

RECEIPTS = ("timestamp.txt", "submission_secret.txt")  # the exchange's
CLUTTER = (".*", "__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "feedback")
EARLIER = N_("The answer has changed since it was marked. The earlier marking was: {about}")
UNDATED = N_("The time in timestamp.txt cannot be read.")


def composed(text: str) -> str:
    """One spelling of a name: macOS writes å and Hangul as several characters."""
    return unicodedata.normalize("NFC", text)


def is_clutter(path: PurePath) -> bool:
    return any(fnmatch(part, pattern) for part in path.parts for pattern in CLUTTER)


def files_in(folder: Path) -> dict[str, Path]:
    found = {path.relative_to(folder): path for path in sorted(folder.rglob("*"))}
    return {
        composed(as_text(name.as_posix())): path
        for name, path in found.items()
        if path.is_file() and not is_clutter(name) and str(name) not in RECEIPTS
    }


def write(path: Path, content: bytes) -> None:
    """Replace a file in one step, even a read-only one."""
    if not path.is_file() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{os.getpid()}.part")
        draft.write_bytes(content)
        draft.replace(path)


def free(path: Path) -> Path:
    """The path, with a number if it is taken."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not each.exists())


class Course(AbstractContextManager):
    def __init__(self, config: Config, directory: CourseDirectory | None = None) -> None:
        self.config, self.directory = config, directory or CourseDirectory(config=config)
        self.root = Path(self.directory.root)
        self.source = self.root / self.directory.source_directory
        self.release = self.root / self.directory.release_directory
        self.submitted = self.root / self.directory.submitted_directory
        self.runner = RunApart(config=config)
        self.gradebook = Gradebook(self.directory.db_url, self.directory.course_id)

    def __exit__(self, *_error: object) -> None:
        self.gradebook.close()

    @cached_property
    def notebooks(self) -> dict[str, list[str]]:
        """The names of the generated assignments, and of the notebooks in each."""
        assignments = sorted(self.gradebook.assignments, key=lambda each: each.name)
        return {a.name: [nb.name for nb in a.notebooks] for a in assignments if a.notebooks}

    @cached_property
    def handouts(self) -> list[Handout]:
        names = [Path(a, f"{nb}.ipynb") for a, names in self.notebooks.items() for nb in names]
        paths = [(self.release / name, self.source / name) for name in names]
        return [Handout(path, self.gradebook, source) for path, source in paths if path.is_file()]

    def find_stem(self, name: str) -> str:
        """The assignment that is meant by its name, with or without a language, or by its start."""
        sources = [path.name for path in self.source.glob("*")]
        stems = sorted({split_language(each)[0] for each in [*self.notebooks, *sources]})
        wanted = split_language(name)[0].rstrip("*")
        found = [wanted] if wanted in stems else [stem for stem in stems if stem.startswith(wanted)]
        if len(found) != 1:
            raise unknown(name, stems)
        if all(handout.stem != found[0] for handout in self.handouts):
            raise not_generated(f"{found[0]}*")
        return found[0]

    def student_folders(self) -> list[Path]:
        folders = sorted(self.submitted.glob("*"))
        return [path for path in folders if path.is_dir() and not is_clutter(Path(path.name))]

    def submissions(self, assignment: str = "*", student: str = "*") -> list["Submission"]:
        """All that is in submitted/ or in the gradebook, for names or patterns."""
        spellings = {composed(each.id): each.id for each in self.gradebook.students}
        found = []
        for name in (name for name in self.notebooks if _matches(name, assignment)):
            graded = self.gradebook.db.query(SubmittedAssignment.student_id).filter_by(
                assignment_id=self.gradebook.find_assignment(name).id
            )
            known = {composed(each): Submission(self, each, name, []) for (each,) in graded}
            for folder in self.student_folders():
                key = composed(folder.name)
                if _matches(key, student) and files_in(folder / name):
                    new = Submission(self, spellings.get(key, key), name, [])
                    known.setdefault(key, new).folders.append(folder / name)
            found += [known[key] for key in sorted(known) if _matches(key, student)]
        return found

    def strays(self) -> dict[str, list[str]]:
        """For each student, the files in submitted/ that are in no assignment's folder."""
        strays = {
            composed(folder.name): [
                name for name in files_in(folder) if name.split("/")[0] not in self.notebooks
            ]
            for folder in self.student_folders()
        }
        return {student: names for student, names in strays.items() if names}


def _matches(name: str, pattern: str) -> bool:
    return name == composed(pattern) or fnmatch(name, composed(pattern) or "*")


@dataclass(eq=False)
class Submission:
    """What one student has handed in for one assignment. Without folders, it is gone."""

    course: Course
    student: str
    assignment: str
    folders: list[Path]

    def __post_init__(self) -> None:
        root, directory = self.course.root, self.course.directory
        self.autograded = root / directory.autograded_directory / self.student / self.assignment
        self.feedback = root / directory.feedback_directory / self.student / self.assignment
        self.kept = root / "replaced" / self.student / self.assignment / "graded"

    @property
    def entry(self) -> SubmittedAssignment | None:
        try:
            return self.course.gradebook.find_submission(self.assignment, self.student)
        except MissingEntry:
            return None

    @cached_property
    def receipts(self) -> dict[str, bytes]:
        paths = [folder / name for folder in self.folders for name in RECEIPTS]
        return {path.name: path.read_bytes() for path in paths if path.is_file()}

    @property
    def time(self) -> datetime | None:
        try:
            return parse_utc(self.receipts["timestamp.txt"].decode().strip())
        except (KeyError, ValueError, OverflowError):
            return None

    def copy_receipts(self, folder: Path) -> None:
        for name in RECEIPTS:
            if name in self.receipts and (self.time or name != "timestamp.txt"):
                write(folder / name, self.receipts[name])
            else:
                (folder / name).unlink(missing_ok=True)

    @cached_property
    def works(self) -> list["Graded"]:
        handouts = self.course.handouts
        expected = [handout for handout in handouts if handout.assignment == self.assignment]
        if len(expected) < len(self.course.notebooks[self.assignment]):
            raise not_generated(self.assignment)
        files: dict[str, Path] = {}
        for folder in self.folders:
            for name, path in files_in(folder).items():
                if name not in expected[0].files:
                    files[f"{folder.parent.name}/{name}" if name in files else name] = path
        works = [Graded(self, each.name, find_work(each, files, handouts)) for each in expected]
        if "timestamp.txt" in self.receipts and not self.time:
            works[0].work.notes.append(Note(UNDATED, private=True))
        return works

    def is_current(self) -> bool:
        """Whether the points in the gradebook are those of the files as they are now."""
        return bool(self.folders) and all(w.is_current() for w in self.works) and bool(self.entry)


def unknown(name: str, known: list[str]) -> StatkitError:
    message = _("There is no assignment '{name}'.", name=name)
    return StatkitError(f"{message} {suggestion(name, known)}")


def not_generated(assignment: str) -> StatkitError:
    message = N_(
        "'{name}' has no students' version. In the course's folder, run: "
        'nbgrader generate_assignment "{name}"'
    )
    return StatkitError(_(message, name=assignment))


class Graded:
    """A notebook of a submission as it is now, beside the version that was last autograded."""

    def __init__(self, submission: Submission, name: str, work: Work) -> None:
        self.submission, self.name, self.work = submission, name, work
        self.path = submission.autograded / f"{name}.ipynb"
        self.outputs = submission.autograded / f".{name}.outputs.json"  # without hidden tests
        self.page = submission.feedback / f"{name}.html"
        self.last, self.record = read_autograded(self.path)

    @cached_property
    def fingerprint(self) -> str:
        """Of all that the points depend on."""
        work, limits = self.work, self.submission.course.runner.limits
        content = _content(work.unabridged())
        return digest(content, work.notes, work.ungraded, work.handout.files, limits)

    def is_current(self) -> bool:
        if "fingerprint" in self.record:
            return self.record["fingerprint"] == self.fingerprint
        # Version 0.1.0 kept no fingerprint, but its notebook shows what it graded.
        same = self.last is not None and _content(self.last) == _content(self.work.unabridged())
        return same and not any(note.holds for note in self.work.notes)

    def notes(self) -> list[Note]:
        earlier, doubts = self.record.get("earlier", {}).values(), self.record.get("doubts", {})
        among_code = self.work.unwritten - self.work.elsewhere if self.work.remarks else set()
        return [
            *self.work.notes,
            *(Note(ELSEWHERE, key, private=True) for key in sorted(among_code)),
            *(Note(message, test, private=True) for test, message in doubts.items()),
            *(Note(message) for message in self.record.get("stops", [])),
            *(Note(EARLIER, marking, private=True) for marking in earlier),
        ]


def read_autograded(path: Path) -> tuple[NotebookNode | None, dict[str, Any]]:
    """An autograded notebook without its notes, and what was recorded about its grading."""
    try:
        nb = nbformat.v4.to_notebook(json.loads(path.read_bytes()))
    except (OSError, ValueError):
        return None, {}
    said = nb.metadata.get("statkit_notes", [])
    del nb.cells[: len(said)]
    if "statkit_grading" in nb.metadata:
        return nb, copy.deepcopy(dict(nb.metadata.statkit_grading))
    stops = []
    for language in LANGUAGES:  # version 0.1.0 kept only the translated words
        with speaking(language):
            stops += [message for message in (OUT_OF_TIME, DIED, UNFINISHED) if _(message) in said]
    return nb, {"stops": stops}


def _content(nb: NotebookNode) -> list[tuple]:
    return [
        (cell.cell_type, cell.source.strip(), cell.metadata.get("nbgrader", {}).get("points"))
        for cell in nb.cells
        if cell.source.strip()
    ]
