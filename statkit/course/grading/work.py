"""Find a student's work among the files that they handed in, whatever those are called."""

import copy
import hashlib
import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from statkit.base.language import N_, get_language
from statkit.course.grading.execute import Job, code_cells, is_given, is_test
from statkit.course.grading.handouts import (
    NOTEBOOK_BYTES,
    Handout,
    Submitted,
    is_prose,
    key_of,
    read_cells,
    recognise,
)
from statkit.course.grading.notes import Note
from statkit.course.grading.restore import restore
from statkit.course.grading.student_view import without_prompts

NONE = N_("No file is a readable notebook of this assignment: {about}.")
CHOSEN = N_("The file that was graded is {about}.")
RIVALS = N_("Other answers, which were not graded, are in: {about}.")
EXTRA = N_("These files were not graded: {about}.")
LANGUAGE = N_("The notebook is the version {about}, and was graded as that.")
ELSEWHERE = N_("An answer cell is empty, but the answer may be in another cell or file: {about}.")
# A comment of three words, or a sentence in quotes.
WORDS = re.compile(r"""# *(?:[^\s#]+ +){2}\S.*|["']\s*(?:\w+[,.]?\s+){4}\w[^"']*""")


@dataclass
class Work:
    """A student's version of one released notebook, restored and without hidden tests."""

    handout: Handout
    nb: NotebookNode
    notes: list[Note]
    ungraded: list[str] = field(default_factory=list)  # digests of files that only a teacher reads

    @property
    def language(self) -> str:
        return self.handout.language or get_language()

    @cached_property
    def unanswered(self) -> set[str]:
        """The answer cells that are as they were released."""
        return {
            key_of(cell)
            for cell in self.nb.cells
            if is_solution(cell)
            and without_prompts(cell.source)
            in ("", without_prompts(self.handout.cells[key_of(cell)].source))
        }

    @property
    def is_blank(self) -> bool:
        own = any("nbgrader" not in cell.metadata for cell in self.nb.cells)
        return self.unanswered == set(self.handout.answers) and not own and not self.ungraded

    @cached_property
    def unwritten(self) -> set[str]:
        return {key for key in self.unanswered if is_grade(self.handout.cells[key])}

    @cached_property
    def remarks(self) -> list[str]:
        """Words among the student's code, if a written answer is empty: it may be those."""
        given = "\n".join(cell.source for cell in self.handout.nb.cells)
        found = [text for cell in code_cells(self.nb) for text in WORDS.findall(cell.source)]
        return [text for text in found if self.unwritten and text not in given]

    @cached_property
    def elsewhere(self) -> set[str]:
        """The written answers that are empty, but may have been given in another cell or file."""
        tasks = by_task(self.nb)
        return {
            key
            for key in self.unwritten
            if self.ungraded or any("nbgrader" not in cell.metadata for cell in tasks[key])
        }

    def unabridged(self) -> NotebookNode:
        """The notebook with the hidden tests and the rubrics."""
        nb = copy.deepcopy(self.nb)
        for cell in nb.cells:
            if "nbgrader" in cell.metadata:
                cell.source = self.handout.unabridged.get(key_of(cell), cell.source)
        return nb

    def job(self, nb: NotebookNode) -> Job:
        cells = code_cells(nb)
        sources = [cell.source for cell in cells]
        return Job(sources, self.handout.files, roles_of(cells), self.handout.asked)


def roles_of(cells: list[NotebookNode]) -> list[str]:
    roles, given = [], "setup"
    for cell in cells:
        given = "given" if is_solution(cell) else given
        roles.append("test" if is_test(cell) else given if is_given(cell) else "")
    return roles


def find_work(expected: Handout, files: dict[str, Path], handouts: list[Handout]) -> Work:
    """Of several notebooks the one with most answers counts, and then the latest copy."""
    candidates: dict[str, tuple[Handout, list[Submitted]]] = {}
    others = []
    for name, path in files.items():
        cells = read_cells(path.read_bytes()) if path.stat().st_size <= NOTEBOOK_BYTES else None
        origin = recognise(cells, [expected, *handouts]) if cells else None
        if not cells or not origin or origin.stem != expected.stem:
            others.append(name)
        elif origin.name == expected.name:
            same_tasks = _points(origin) == _points(expected)
            candidates[name] = (origin if same_tasks else expected, cells)
    if not candidates:
        nb, _notes = restore(expected, [])
        note = Note(NONE, ", ".join(files), holds=True)
        return Work(expected, nb, [note], [_file_digest(files[name]) for name in others])

    answers = {name: origin.answered(cells) for name, (origin, cells) in candidates.items()}

    def rank(name: str) -> tuple:
        tasks = {key for key, _text in answers[name]}
        holds_the_rest = all(other <= answers[name] for other in answers.values())
        return len(tasks - {""}), bool(tasks), holds_the_rest, _copy_number(name), name

    chosen = max(candidates, key=rank)
    origin, cells = candidates[chosen]
    rivals = [name for name in candidates if not answers[name] <= answers[chosen]]
    work = Work(origin, *restore(origin, cells))
    work.ungraded = [_file_digest(files[name]) for name in [*rivals, *others]]
    remarks = [
        Note(CHOSEN, chosen if len(candidates) > 1 or chosen != expected.path.name else ""),
        Note(RIVALS, ", ".join(rivals), holds=True),
        Note(EXTRA, ", ".join(others)),
        Note(LANGUAGE, origin.assignment if origin is not expected else ""),
        Note(ELSEWHERE, ", ".join(sorted(work.elsewhere)), private=True),
    ]
    work.notes += [note for note in remarks if note.about]
    return work


def by_task(nb: NotebookNode) -> dict[str, list[NotebookNode]]:
    """For each answer and test, the cells in which the student worked on that task."""
    tasks: dict[str, list[NotebookNode]] = {}
    task: list[NotebookNode] = []
    closed = False
    for cell in nb.cells:
        is_own = "nbgrader" not in cell.metadata
        if closed and not is_own and not is_test(cell):
            task, closed = [], False
        if is_own or is_solution(cell):
            task.append(cell)
        if not is_own:
            tasks[key_of(cell)] = task
            closed = closed or is_grade(cell)
    prose = [cell for cell in nb.cells if "nbgrader" not in cell.metadata and is_prose(cell)]
    for cell in nb.cells:
        if is_solution(cell) and is_grade(cell) and not without_prompts(cell.source):
            tasks[key_of(cell)] = [*tasks[key_of(cell)], *prose]  # it may have gone anywhere
    return tasks


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _points(handout: Handout) -> dict[str, object]:
    cells = handout.cells.items()
    return {key: cell.metadata.get("nbgrader", {}).get("points") for key, cell in cells}


def _copy_number(name: str) -> int:
    """The number that a browser or a platform gives to a later file of the same name.

    >>> [_copy_number(name) for name in ("1-a.ipynb", "1-a (2).ipynb", "1-a-10.ipynb")]
    [0, 2, 10]
    """
    number = re.search(r"(\d{1,9})\)?$", Path(name).stem)
    return int(number[1]) if number else 0
