"""What a delivered notebook remembers of how it was delivered.

The stamp, `metadata.statkit.delivered`, holds a digest of each cell. So the notebook alone tells
which cells the student has changed, wherever it is moved. The first release stamped nothing, and
some editors drop the stamp. So `released/` has the digests of each format; its files never change.
"""

import json
import re
from functools import cache
from pathlib import Path

from statkit.course.version import digest

Cell = dict
Notebook = dict


def protect(cell: Cell) -> Cell:
    """In Jupyter a course cell cannot be removed, and only code that is shown can be edited."""
    metadata = cell["metadata"]
    metadata["deletable"] = False
    if cell["cell_type"] == "code" and "hide-input" not in metadata.get("tags", []):
        return may_fail(cell)
    metadata["editable"] = False
    return cell


def may_fail(cell: Cell) -> Cell:
    """Let Run All go on past an error in this cell."""
    tags = [*cell["metadata"].get("tags", []), "raises-exception"]
    cell["metadata"]["tags"] = list(dict.fromkeys(tags))
    return cell


def stamp(shipped: Notebook, name: str) -> Notebook:
    """A built notebook as a student gets it. `name` is such as "sv/07-splines.ipynb"."""
    unrun = {"execution_count": None}  # from now on, a count means that the student ran it
    cells = [cell | (unrun if cell["cell_type"] == "code" else {}) for cell in shipped["cells"]]
    delivered = {
        "name": name,
        "version": digest(json.dumps(cells, sort_keys=True)),
        "cells": [f"{cell['id']} {cell_digest(cell)}" for cell in cells],
        # The extension puts a cell's code back if the student empties it.
        "code": {cell["id"]: text_of(cell) for cell in cells if cell["cell_type"] == "code"},
        "exercises": list(dict.fromkeys(filter(None, map(exercise_of, cells)))),
    }
    ours = shipped["metadata"].get("statkit", {}) | {"delivered": delivered}
    return shipped | {"cells": cells, "metadata": shipped["metadata"] | {"statkit": ours}}


def stamp_of(notebook: Notebook) -> dict:
    return notebook.get("metadata", {}).get("statkit", {}).get("delivered", {})


def delivered_cells(notebook: Notebook, shipped: Notebook) -> dict[str, list[str]]:
    """For each cell's id, the digests that it may have been delivered with, the newest first."""
    if stamped := stamp_of(notebook):
        return {key: [found] for key, found in map(str.split, stamped["cells"])}
    versions = [release.get(stamp_of(shipped)["name"], {}) for release in _releases()]
    versions.append(dict(map(str.split, stamp_of(shipped)["cells"])))
    present = set(map(cell_digest, notebook["cells"]))
    likeliest = max(versions, key=lambda cells: len(present & {*" ".join(cells.values()).split()}))
    return {key: found.split() for key, found in likeliest.items()}


def is_current(notebook: Notebook, shipped: Notebook) -> bool:
    """Whether it is of the shipped version, and none of the course's cells is gone or emptied."""
    present = {cell.get("id") for cell in notebook["cells"] if text_of(cell).strip()}
    whole = present >= {cell["id"] for cell in shipped["cells"]}
    return whole and stamp_of(notebook).get("version") == stamp_of(shipped)["version"]


def is_worked(notebook: Notebook) -> bool:
    """Whether anything has been run, guessed, written, moved or removed since the delivery."""
    cells = notebook["cells"]
    now = [f"{cell.get('id')} {cell_digest(cell)}" for cell in cells]
    used = any(cell.get("execution_count") or saved_in(cell) for cell in cells)
    return used or now != stamp_of(notebook).get("cells")


def text_of(cell: Cell) -> str:
    return "".join(cell.get("source", ""))


def saved_in(cell: Cell) -> dict:
    """The guesses and workbench of a cell. VS Code and Colab keep them with its outputs."""
    holders = [cell, *cell.get("outputs", [])]
    states = [each.get("metadata", {}).get("statkit", {}).get("saved", {}) for each in holders]
    return {name: state for each in states for name, state in each.items() if state is not None}


def exercise_of(cell: Cell) -> str:
    """The name of the exercise that a cell checks, if it is an answer cell."""
    found = re.search(r"^exercises\.(\w+)\.check\(", text_of(cell), re.MULTILINE)
    return found[1] if found and cell["cell_type"] == "code" else ""


def cell_digest(cell: Cell) -> str:
    """Blank lines and spaces at the end of a line are nobody's work."""
    lines = filter(None, map(str.rstrip, text_of(cell).splitlines()))
    return digest("\n".join([cell["cell_type"], *lines]))


@cache
def _releases() -> list[dict[str, dict[str, str]]]:
    return [json.loads(p.read_bytes()) for p in sorted(Path(__file__).parent.glob("released/*"))]
