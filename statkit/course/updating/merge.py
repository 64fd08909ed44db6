"""Merging a new version of a lesson into the notebook that a student has worked in.

| The student     | The course   | The notebook gets                                          |
|-----------------|--------------|------------------------------------------------------------|
| left a cell     | anything     | the course's                                               |
| edited or added | left it      | the student's                                              |
| answered        | changed it   | the answer, and the course's cell to read                  |
| edited          | changed it   | the course's, then the student's to read                   |
| edited          | removed it   | the student's, with a note                                 |
| removed a cell  | anything     | the course's                                               |
"""

import copy
import re
from collections import defaultdict
from collections.abc import Sequence

from statkit.course.speaking import speaking
from statkit.course.updating import names, notes
from statkit.course.updating.stamps import (
    Cell,
    Notebook,
    cell_digest,
    delivered_cells,
    exercise_of,
    is_current,
    may_fail,
    saved_in,
    stamp_of,
    text_of,
)
from statkit.course.updating.work import Found, is_solved, read_work
from statkit.course.version import digest


def merge(
    mine: Notebook, shipped: Notebook, others: Sequence[Notebook] = (), backup: str = ""
) -> Notebook:
    """The stamped notebook `shipped`, with all the work of `mine` and of its `others` copies.

    No argument is changed. The notebook says what happened, and links to `backup` if given.
    """
    if not others and is_current(mine, shipped):
        return mine
    with speaking(stamp_of(shipped)["name"].partition("/")[0]):
        cells = _Merge(mine, copy.deepcopy(shipped), others).cells(backup)
    _make_ids_unique(cells)
    metadata = mine.get("metadata", {}) | shipped["metadata"]
    metadata.pop("widgets", None)
    return shipped | {"cells": cells, "metadata": copy.deepcopy(metadata)}


class _Merge:
    def __init__(self, mine: Notebook, shipped: Notebook, others: Sequence[Notebook]) -> None:
        self.course: list[Cell] = shipped["cells"]
        self.versions: dict[str, list[Found]] = defaultdict(list)  # of each of the course's cells
        self.following: dict[str, list[Found]] = defaultdict(list)  # the work after each
        self.own: dict[int, Found] = {}  # the student's cells that will run, by id()
        self.known: set[str] = set()
        for notebook in [mine, *others]:
            self._sort(read_work(notebook, shipped))
        self.changed = [cell for cell in self.course if cell_digest(cell) not in self.known]
        if stamp_of(mine) and list(delivered_cells(mine, shipped)) == [
            cell["id"] for cell in self.course
        ]:
            self._follow_students_order()

    def cells(self, backup: str) -> list[Cell]:
        cells = self._work_after("")
        for cell in self.course:
            cells += self._resolve(cell) + self._work_after(cell["id"])
        cells = self._protect_lesson(self._protect_students_code(cells))
        cells.insert(1, notes.what_changed(self.course, self.changed, backup))
        return cells

    def _sort(self, work: list[Found]) -> None:
        def content(found: Found) -> tuple:
            return cell_digest(found.cell), found.cell.get("attachments"), saved_in(found.cell)

        earlier = {key: list(map(content, each)) for key, each in self.following.items()}
        anchor = ""
        for found in work:
            self.known.update(found.delivered if found.edited else [cell_digest(found.cell)])
            if found.successor:
                anchor = found.successor
                if content(found) not in map(content, self.versions[anchor]):
                    self.versions[anchor].append(found)
            elif found.is_work and content(found) not in earlier.get(anchor, []):
                self.following[anchor].append(found)

    def _follow_students_order(self) -> None:
        ranks, rank = {}, -1
        order = list(self.versions)
        for cell in self.course:
            ranks[cell["id"]] = rank = order.index(cell["id"]) if cell["id"] in order else rank
        self.course = sorted(self.course, key=lambda cell: ranks[cell["id"]])

    def _resolve(self, new: Cell) -> list[Cell]:
        """What stands in the place of one of the course's cells."""
        versions = self.versions[new["id"]]
        edits = sorted((v for v in versions if v.edited), key=lambda v: not is_solved(v.cell))
        if edits and edits[0].delivered[:1] == [cell_digest(new)]:
            cells = [self._keep(edits.pop(0), new["id"])]
        elif edits and _answers(edits[0].cell, new):
            cells = [notes.new_wording(new), self._keep(edits.pop(0), new["id"])]
        else:
            cells = [_refreshed(new, versions)]
        for found in edits:
            cells += self._set_aside(found, notes.your_version())
        return cells

    def _work_after(self, key: str) -> list[Cell]:
        cells = []
        for found in self.following[key]:
            if found.delivered:
                cells += self._set_aside(found, notes.no_longer_in_the_lesson())
            else:
                cells.append(self._keep(found))
        return cells

    def _set_aside(self, found: Found, why: str) -> list[Cell]:
        """Old code would undo the new, so it is only shown. An answer or a guess still runs."""
        cell = found.cell
        if cell["cell_type"] == "code" and not exercise_of(cell) and not saved_in(cell):
            return [notes.quoted(why, cell)]
        cell["metadata"].pop("jupyter", None)  # it may be folded away
        return [notes.label(why), self._keep(found, "")]

    def _keep(self, found: Found, key: str | None = None) -> Cell:
        """It stays theirs to edit, and to remove unless it takes the place of the course's."""
        metadata = found.cell["metadata"]
        metadata.pop("editable", None)
        metadata["deletable"] = not key
        if key is None:
            key = str(found.cell.get("id", ""))
            key = "" if any(key == cell["id"] for cell in self.course) else key
        cell = found.cell | {"id": key}
        self.own[id(cell)] = found
        return cell

    def _protect_students_code(self, cells: list[Cell]) -> list[Cell]:
        """Give it what the lesson no longer defines, and let no error in it stop the rest."""
        result: list[Cell] = []
        for cell in cells:
            if (found := self.own.get(id(cell))) and cell["cell_type"] == "code":
                wanted, known = names.needed_by([cell]), names.defined_by(result)
                if code := names.definitions_of(wanted, found.above, known):
                    result.append(notes.earlier_definitions(code))
                may_fail(cell)
            result.append(cell)
        return result

    def _protect_lesson(self, cells: list[Cell]) -> list[Cell]:
        """Undo what the student's code does to a name that the lesson has begun to use."""
        course = {cell["id"]: cell for cell in self.course}
        result: list[Cell] = []
        above: list[Cell] = []
        taken: set[str] = set()
        for place, cell in enumerate(cells):
            if found := self.own.get(id(cell)):
                replaced = [course[cell["id"]]] if cell["id"] in course else []
                meant = names.defined_by(replaced) | names.needed_by(found.below)
                taken |= names.defined_by([cell]) - meant
            elif cell["id"] in course and cell["cell_type"] == "code":
                wanted = taken & names.needed_by(c for c in cells[place:] if id(c) not in self.own)
                if code := names.definitions_of(wanted, above, names.defined_by(result) - taken):
                    result.append(notes.lessons_definitions(code))
                above.append(cell)
                taken = set()
            result.append(cell)
        return result


def _answers(mine: Cell, new: Cell) -> bool:
    """Whether the student's cell does all that the new answer cell is there for."""
    same = exercise_of(mine) == exercise_of(new) != ""
    return same and names.defined_by([new]) <= names.defined_by([mine])


def _refreshed(new: Cell, versions: list[Found]) -> Cell:
    """The course's cell, with the student's guess, and their results if the code is the same."""
    for found in reversed(versions):
        if saved := saved_in(found.cell):
            new["metadata"].setdefault("statkit", {})["saved"] = saved
        same = cell_digest(found.cell) == cell_digest(new) and "outputs" in found.cell
        if same and (found.ran or found.is_work):
            new |= {key: found.cell.get(key) for key in ("outputs", "execution_count")}
    return new


def _make_ids_unique(cells: list[Cell]) -> None:
    """Give a new id to each cell whose own is missing, malformed or taken."""
    seen = set()
    for cell in cells:
        while cell["id"] in seen or not re.fullmatch(r"[\w-]{1,64}", cell["id"], re.ASCII):
            cell["id"] = digest(cell["id"] + text_of(cell))
        seen.add(cell["id"])
