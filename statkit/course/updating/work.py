"""Telling a student's work from the cells that the course delivered."""

import copy
import re
from dataclasses import dataclass

from statkit.course.updating.stamps import (
    Cell,
    Notebook,
    cell_digest,
    delivered_cells,
    exercise_of,
    saved_in,
    stamp_of,
    text_of,
)

_WIDGET = "application/vnd.jupyter.widget-view+json"


@dataclass
class Found:
    """A cell of the student's notebook, and how it stands to the course."""

    cell: Cell
    delivered: list[str]  # its digests as delivered; none if the student added it
    successor: str | None  # the id of the same cell in the new version
    edited: bool
    ran: bool
    above: list[Cell]
    below: list[Cell]  # only those that the student did not add

    @property
    def is_work(self) -> bool:
        return self.edited or bool(saved_in(self.cell)) or is_solved(self.cell)


def read_work(mine: Notebook, shipped: Notebook) -> list[Found]:
    base = delivered_cells(mine, shipped)
    new = {cell["id"]: cell_digest(cell) for cell in shipped["cells"]}
    successors = _successors(base, new)
    answers = {exercise_of(cell): cell["id"] for cell in shipped["cells"] if exercise_of(cell)}
    cells = [_tidy(cell) for cell in mine["cells"]]
    # Some editors drop or renew the ids. An untouched cell is then known by its text.
    present = {cell.get("id") for cell in cells}
    lost = {found: key for key, found in new.items() if key not in present}
    lost |= {found: key for key in base if key not in present for found in base[key]}
    found = []
    for place, cell in enumerate(cells):
        if _is_passing_note(cell):
            continue
        key, now = cell.get("id", ""), cell_digest(cell)
        if key not in base and key not in new:
            key = lost.pop(now, key)
        successor = successors.get(key)
        if (answer := answers.get(exercise_of(cell))) and (key in base or answer not in present):
            key, successor = key if key in base else answer, answer
        delivered = base.get(key, [])
        emptied = bool(delivered or successor) and not cell["source"].strip()
        edited = not emptied and now not in [*delivered, new.get(successor or "")]
        ran = bool(stamp_of(mine) and cell.get("execution_count"))
        below = [c for c in cells[place + 1 :] if c.get("id") in base or _is_passing_note(c)]
        found.append(Found(cell, delivered, successor, edited, ran, cells[:place], below))
    return found


def is_solved(cell: Cell) -> bool:
    checks = [output.get("metadata", {}).get("statkit", {}) for output in cell.get("outputs", [])]
    return any(check.get("status") == "correct" for check in checks)


def _successors(base: dict[str, list[str]], new: dict[str, str]) -> dict[str, str]:
    """A cell keeps its id, unless its very text is now found under another."""
    changed = {found: key for key, found in new.items() if found not in base.get(key, [])}
    moved = {
        key: changed.pop(found[0])
        for key, found in base.items()
        if new.get(key) not in found and found[0] in changed
    }
    return {key: key for key in new if key not in moved.values()} | moved


def _is_passing_note(cell: Cell) -> bool:
    """A note on the update before, in which the student has written nothing."""
    return cell.get("metadata", {}).get("statkit", {}).get("note") == cell_digest(cell)


def _tidy(cell: Cell) -> Cell:
    """A copy, with the outputs of version 0.1.0 in today's form."""
    cell = copy.deepcopy(cell) | {"source": text_of(cell)}
    cell.setdefault("metadata", {})
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        data.pop(_WIDGET, None)  # reopened, it would say "model not found"
        if re.search(r"statkit-feedback.*?<b>✓", "".join(data.get("text/html", "")), re.DOTALL):
            check = {"exercise": exercise_of(cell), "status": "correct"}
            output.setdefault("metadata", {}).setdefault("statkit", check)
    return cell
