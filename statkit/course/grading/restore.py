"""Put a submission's answers into a clean copy of the released notebook.

Only the text of a student's cells is trusted, never their metadata. So a corrupt file, lost
cells and edited tests all end as a notebook that nbgrader can grade, with a note on top.
"""

import copy
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.preprocessors import OverwriteCells
from nbgrader.utils import is_solution

from statkit.base.language import _
from statkit.course.grading.execute import is_test
from statkit.course.grading.notes import add_note, in_language_of

# Tests share a kernel with the code that they test. This spots the plain ways to disarm them.
MEDDLING = re.compile(
    r"statkit\.course(?!\.grading\.expect import (N_, )?expect\s)|__globals__|sys\.modules"
    r"|get_ipython|builtins|setattr|\b(np|numpy|sk|expect)(\.\w+)+ *=(?!=)"
)


class Submitted(NamedTuple):
    key: str
    is_code: bool
    source: str


class RestoringExporter(NotebookExporter):
    """Reads submissions for nbgrader's Autograde."""

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        assert self.parent
        course, names = self.parent.coursedir, resources["nbgrader"]
        path = Path(filename)
        folder = course.format_path(
            course.submitted_directory, names["student"], names["assignment"]
        )
        if path.parent != Path(folder):  # Autograde's second pass, over its own copy
            return super().from_filename(filename, resources, **options)
        release = course.format_path(course.release_directory, ".", names["assignment"])
        nb = nbformat.read(Path(release, path.name), as_version=4)
        with in_language_of(resources):
            for note in restore(nb, path.read_bytes()):
                add_note(nb, note, self.log)
        return self.from_notebook_node(nb, resources, **options)


class QuietOverwrite(OverwriteCells):
    """Put the hidden tests back, without nbgrader's warning that each cell has changed."""

    def report_change(self, name: str, attr: str, old: Any, new: Any) -> None:
        self.log.debug("Restored the %s of %s", attr, name)


def restore(nb: NotebookNode, submission: bytes) -> list[str]:
    """Fill a released notebook with a submission's answers, and say what had to be mended."""
    try:
        submitted = [_read_cell(cell) for cell in json.loads(submission)["cells"]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return [_("The file is not a readable notebook, so it was graded as blank.")]

    released = {_key(cell): cell for cell in nb.cells if "nbgrader" in cell.metadata}
    found, own = _match(submitted, released)
    nb.cells = own[None]
    lost, edited = [], []
    for key, original in released.items():
        cell = copy.deepcopy(original)
        if key not in found:
            if is_solution(cell) or is_test(cell):
                lost.append(key)
            if is_solution(cell):
                cell.source = ""  # the stub would undo an answer given in a new cell
        elif is_solution(cell):
            cell.source = found[key] if cell.cell_type == "code" else inert_markdown(found[key])
        elif is_test(cell) and found[key].strip() != cell.source.strip():
            edited.append(key)
        nb.cells += [cell, *own[key]]
    nb.nbformat_minor = 5  # the new cells have ids
    for number, cell in enumerate(nb.cells):
        cell.id = f"cell-{number}"

    notes = []
    if lost:
        notes.append(_("Missing cells were put back: {cells}.", cells=", ".join(lost)))
    if edited:
        notes.append(_("Edited tests were put back: {cells}.", cells=", ".join(edited)))
    given = {cell.source for cell in released.values()}
    written = [cell.source for cell in nb.cells if cell.cell_type == "code"]
    if any(MEDDLING.search(source) for source in written if source not in given):
        notes.append(
            _("The code reaches into the testing tools, so a teacher should check its points.")
        )
    return notes


def _match(
    submitted: list[Submitted], released: dict[str, NotebookNode]
) -> tuple[dict[str, str], dict[str | None, list[NotebookNode]]]:
    """Find the text of each released cell, and the student's own cells that follow it."""
    # Of a cell and its copies, the last one that was filled in counts.
    chosen = {cell.key: cell for cell in submitted if cell.key in released}
    chosen |= {
        c.key: c for c in submitted if c.key in chosen and c.source != released[c.key].source
    }
    own: dict[str | None, list[NotebookNode]] = {key: [] for key in [None, *released]}
    after = None
    for cell in submitted:
        if chosen.get(cell.key) is cell:
            after = cell.key
        elif cell.key not in released or cell.source != released[cell.key].source:
            own[after].append(
                new_code_cell(cell.source)
                if cell.is_code
                else new_markdown_cell(inert_markdown(cell.source))
            )
    return {key: cell.source for key, cell in chosen.items()}, own


def _key(cell: dict[str, Any]) -> str:
    # Some editors drop a cell's metadata but keep its id.
    marks = cell.get("metadata", {}).get("nbgrader")
    return str((marks.get("grade_id") if isinstance(marks, dict) else None) or cell.get("id"))


def _read_cell(cell: dict[str, Any]) -> Submitted:
    source = "".join(cell.get("source", "")).encode(errors="replace").decode()
    return Submitted(_key(cell), cell.get("cell_type") == "code", source)


def inert_markdown(text: str) -> str:
    """Break tags and all but web links with a space: Formgrader shows Markdown unfiltered.

    >>> inert_markdown("<script>, [a](javascript:b), $x<y$")
    '< script>, [a] (javascript:b), $x< y$'
    """
    return re.sub(r"(<(?=[A-Za-z/!?])|\](?=:|\((?!https?://)))", r"\1 ", text)
