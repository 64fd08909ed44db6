"""The released notebooks, and how a student's copy is recognised by what it holds."""

import ast
import base64
import contextlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.utils import compute_checksum, is_locked, is_solution

from statkit.course.grading.execute import as_text
from statkit.course.grading.notes import split_language
from statkit.course.grading.shell import bound
from statkit.course.grading.student_view import without_prompts

NOTEBOOK_BYTES = 50 * 2**20
PICTURE = r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+"
SENTENCE = re.compile(r"\w(\s+\w+,?){4}")


class Submitted(NamedTuple):
    """A student's cell. Its text is trusted, but its metadata only to say which cell it is."""

    key: str
    is_code: bool
    source: str
    untouched: bool  # since it was released, even if the teacher has corrected it since


@dataclass(eq=False)
class Handout:
    """A notebook as it was released."""

    path: Path
    gradebook: Gradebook
    source: Path = Path()  # the teacher's version

    def __post_init__(self) -> None:
        self.assignment, self.name = self.path.parent.name, self.path.stem
        self.stem, self.language = split_language(self.assignment)
        self.nb = nbformat.v4.reads(self.path.read_text(encoding="utf-8"))
        for cell in self.nb.cells:  # one that the teacher added without a role is no student's
            cell.metadata.setdefault("nbgrader", NotebookNode(grade_id=key_of(cell), locked=True))
        self.cells = {key_of(cell): cell for cell in self.nb.cells}
        self.answers = {key: cell for key, cell in self.cells.items() if is_solution(cell)}
        self.functions = _functions(cell.source for cell in self.answers.values())

    @cached_property
    def unabridged(self) -> dict[str, str]:
        """The teacher's cells with their hidden tests and rubrics."""
        stored = self.gradebook.find_notebook(self.name, self.assignment).source_cells
        locked = {key for key, cell in self.cells.items() if is_locked(cell)} - set(self.answers)
        return {cell.name: cell.source for cell in stored if cell.name in locked}

    @cached_property
    def asked(self) -> list[str]:
        """The names that the teacher's solutions define."""
        cells = nbformat.read(self.source, 4).cells if self.source.is_file() else []
        answers = [cell for cell in [*cells, *self.answers.values()] if is_solution(cell)]
        return sorted({name for c in answers if c.cell_type == "code" for name in bound(c.source)})

    @cached_property
    def files(self) -> dict[str, str]:
        """The released data. A file of the student's could pose as a library, unseen."""
        folder = self.path.parent
        return {
            path.relative_to(folder).as_posix(): base64.b64encode(path.read_bytes()).decode()
            for path in sorted(folder.rglob("*"))
            if path.is_file() and path.suffix != ".ipynb"
        }

    def answered(self, cells: list[Submitted]) -> set[tuple[str, str]]:
        """What a student has written: the answers by their cell, and the cells that were added."""
        given = {without_prompts(cell.source) for cell in self.cells.values()} | {""}
        return {
            (cell.key if cell.key in self.answers else "", text)
            for cell in cells
            if not cell.untouched and (text := without_prompts(cell.source)) not in given
        }


def recognise(cells: list[Submitted], handouts: list[Handout]) -> Handout | None:
    """The released notebook that these cells come from. Of equals, the first."""
    keys, texts = {cell.key for cell in cells}, {cell.source.strip() for cell in cells}
    functions = _functions(cell.source for cell in cells)

    def likeness(handout: Handout) -> int:
        same_text = sum(cell.source.strip() in texts for cell in handout.cells.values())
        same_function = len(functions & handout.functions)
        same_answers = len(keys & set(handout.answers))
        if not same_function and 2 * max(same_answers, same_text) < max(1, len(handout.answers)):
            return 0
        return same_text + same_function + len(keys & set(handout.cells))

    best = max(handouts, key=likeness, default=None)
    return best if best and likeness(best) else None


def read_cells(content: bytes) -> list[Submitted] | None:
    """The cells of a notebook file, or None if it is none."""
    try:
        cells = json.loads(content)["cells"]
        # A student may have gone on working in the notebook of feedback.
        ours = [cell.get("metadata", {}).get("feedback") for cell in cells]
        return [c for c, text in zip(map(_read_cell, cells), ours, strict=True) if c.source != text]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def key_of(cell: dict[str, Any]) -> str:
    # Some editors drop a cell's metadata but keep its id, which Colab moves into the metadata.
    metadata = cell.get("metadata", {})
    marks = metadata.get("nbgrader")
    key = marks.get("grade_id") if isinstance(marks, dict) else None
    return str(key or cell.get("id") or metadata.get("id"))


def defined(source: str) -> set[str]:
    """The names that a cell's code gives to functions or values."""
    return {"".join(names) for names in re.findall(r"^def +(\w+)|^(\w+) *=(?!=)", source, re.M)}


def _functions(sources: Iterable[str]) -> set[str]:
    return set(re.findall(r"^def +(\w+)", "\n".join(sources), re.M))


def is_prose(cell: NotebookNode) -> bool:
    """Whether a cell holds words. A new cell is a code cell, and many write there."""
    try:
        if cell.cell_type != "code" or not (tree := ast.parse(cell.source)).body:
            return True
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return not re.search(r"^\s*([%!]|def |import )", cell.source, re.M)
    texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return any(isinstance(text, str) and SENTENCE.search(text) for text in texts)


def _read_cell(cell: dict[str, Any]) -> Submitted:
    source, untouched = as_text("".join(cell.get("source", ""))), False
    with contextlib.suppress(ValueError, LookupError, TypeError, AttributeError):
        node = nbformat.from_dict({k: cell[k] for k in ("cell_type", "metadata")})
        node.source = source
        untouched = node.metadata.nbgrader.checksum == compute_checksum(node)
    for name, versions in (cell.get("attachments") or {}).items():
        for kind, content in versions.items():
            address = f"data:{kind};base64,{''.join(''.join(content).split())}"
            if re.fullmatch(PICTURE, address) and not untouched:
                link = f"(attachment:{name})"
                source = source if link in source else f"{source}\n\n![]{link}"
                source = source.replace(link, f"({address})")
    return Submitted(key_of(cell), cell.get("cell_type") == "code", source, untouched)
