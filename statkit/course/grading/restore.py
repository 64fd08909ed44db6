"""Put a student's cells into a clean copy of the released notebook.

Lost cells, edited tests and answers in the wrong place all end as a notebook that can be graded.
Nothing that the student wrote is dropped: what belongs to no answer cell gets a cell of its own.
"""

import copy
import re

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.utils import is_solution

from statkit.base.language import N_
from statkit.course.grading.execute import code_cells, is_test
from statkit.course.grading.handouts import PICTURE, Handout, Submitted, defined, key_of
from statkit.course.grading.notes import Note
from statkit.course.grading.student_view import without_prompts

# Tests share a kernel with the code that they test. This spots the plain ways to disarm them.
MEDDLING = re.compile(
    r"statkit\.(course(?!\.grading\.expect import (N_, )?expect\s)|teaching\.(answers|precision))"
    r"|__globals__|sys\.modules|get_ipython|builtins|setattr|\b(np|numpy|sk|expect)(\.\w+)+ *=(?!=)"
)
LOST = N_("Missing cells were put back: {about}.")
EDITED = N_("Edited tests were put back: {about}.")
MEDDLED = N_("The code reaches into the testing tools, so a teacher should check its points.")


def restore(handout: Handout, submitted: list[Submitted]) -> tuple[NotebookNode, list[Note]]:
    """Fill in the released notebook, and say what had to be mended."""
    nb = copy.deepcopy(handout.nb)
    found, own = _match(submitted, handout)
    released, nb.cells = nb.cells, own[None]
    lost, edited = [], []
    for key, cell in zip(handout.cells, released, strict=True):
        theirs = found.get(key)
        if not theirs:
            if submitted and (is_solution(cell) or is_test(cell)):
                lost.append(key)
            if submitted and is_solution(cell):
                cell.source = ""  # the stub would undo an answer given in a new cell
        elif is_solution(cell):
            is_code = cell.cell_type == "code"
            cell.source = theirs.source if is_code else inert_markdown(theirs.source)
        elif _is_changed(theirs, cell):
            if is_test(cell):
                edited.append(key)
            if theirs.source.strip() != handout.unabridged.get(key, "").strip():
                nb.cells += _salvage(theirs, cell)
        nb.cells += [cell, *own[key]]
    _put_answers_before_their_tests(nb, handout)

    notes = [
        Note(message, ", ".join(keys)) for message, keys in [(LOST, lost), (EDITED, edited)] if keys
    ]
    given = {line for cell in handout.cells.values() for line in cell.source.splitlines()}
    lines = (line for cell in code_cells(nb) for line in cell.source.splitlines())
    if any(MEDDLING.search(f"{line}\n") for line in lines if line not in given):
        notes.append(Note(MEDDLED, private=True, holds=True))
    return nb, notes


def _is_changed(theirs: Submitted, released: NotebookNode) -> bool:
    same = without_prompts(theirs.source) == without_prompts(released.source)
    return not (theirs.untouched or same)


def _match(
    submitted: list[Submitted], handout: Handout
) -> tuple[dict[str, Submitted], dict[str | None, list[NotebookNode]]]:
    """Find each released cell, and the student's own cells that follow it."""
    released = handout.cells
    by_text = {cell.source.strip(): key for key, cell in released.items()}
    submitted = [
        c if c.key in released else c._replace(key=by_text.get(c.source.strip(), ""))
        for c in submitted
    ]
    # Of a cell and its copies, the last one that was filled in counts.
    chosen = {cell.key: cell for cell in reversed(submitted) if cell.key}
    chosen |= {c.key: c for c in submitted if c.key and _is_changed(c, released[c.key])}
    own: dict[str | None, list[NotebookNode]] = {key: [] for key in [None, *released]}
    after = None
    for cell in submitted:
        if chosen.get(cell.key) is cell:
            after = cell.key
        elif cell.source.strip() and (not cell.key or _is_changed(cell, released[cell.key])):
            own[after].append(
                new_code_cell(cell.source)
                if cell.is_code
                else new_markdown_cell(inert_markdown(cell.source))
            )
    return chosen, own


def _salvage(theirs: Submitted, released: NotebookNode) -> list[NotebookNode]:
    """What was written into a locked cell. It runs first, so the teacher's code prevails."""
    given = {line.strip() for line in released.source.splitlines()} | {""}
    added = [line for line in theirs.source.splitlines() if line.strip() not in given]
    if not added:
        return []
    if released.cell_type == "code":
        return [new_code_cell(theirs.source, metadata={"salvaged": True})]
    return [new_markdown_cell(inert_markdown("\n".join(added)))]


def _put_answers_before_their_tests(nb: NotebookNode, handout: Handout) -> None:
    """An answer may be in a new cell above its untouched stub, or below its test."""
    given = {without_prompts(cell.source) for cell in handout.cells.values()}
    for key, stub in handout.answers.items():
        place = next(i for i, cell in enumerate(nb.cells) if key_of(cell) == key)
        if without_prompts(nb.cells[place].source) not in ("", without_prompts(stub.source)):
            continue
        test = next((i for i, c in enumerate(nb.cells) if i > place and is_test(c)), place)
        answers = [
            i
            for i, cell in enumerate(nb.cells)
            if cell.cell_type == "code"
            and defined(cell.source) & defined(stub.source)
            and without_prompts(cell.source) not in given
        ]
        if answers:
            nb.cells[place].source = nb.cells[answers[-1]].source if answers[-1] > test else ""


def inert_markdown(text: str) -> str:
    """Break tags and all but web links and pictures: Formgrader shows Markdown unfiltered.

    >>> inert_markdown("<script>, [a](javascript:b), $x<y$")
    '< script>, [a] (javascript:b), $x< y$'
    """
    return re.sub(rf"(<(?=[A-Za-z/!?])|\](?=:|\((?!https?://|{PICTURE}\))))", r"\1 ", text)
