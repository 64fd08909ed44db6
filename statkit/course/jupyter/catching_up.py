"""Going on in the middle of a lesson, in a kernel that has not seen its beginning.

The course's extension calls `catch_up` just before a cell is run. Nothing that it prints is shown.
"""

from contextlib import suppress
from typing import Any

from statkit.course.updating.names import defined_by, needed_by
from statkit.teaching.watching import watcher

_run: set[str] = set()  # the ids of the cells that have given this kernel its variables


def catch_up(shell: Any, sources: list[list[str]], current: str) -> None:
    """Run the skipped cells that cell `current` builds on. `sources` has each cell's id and code.

    No cell above one that has been run is taken, since it could undo what came later.
    """
    cells = [{"cell_type": "code", "id": key, "source": code} for key, code in sources]
    keys = [cell["id"] for cell in cells]
    start = max((place + 1 for place, key in enumerate(keys) if key in _run), default=0)
    this = cells[keys.index(current)]
    skipped = [cell for cell in cells[start : keys.index(current)] if defined_by([cell])]
    defines = defined_by([this])
    if not defines:  # such as an explorer, which should not wait for what it does not use
        while skipped and not defined_by(skipped[-1:]) & needed_by([this]):
            skipped.pop()
    for cell in skipped:
        _run.add(cell["id"])
        with suppress(Exception):  # an unfinished answer must not hold up the rest
            shell.ex(shell.transform_cell(cell["source"]))
            watcher.note(cell["source"], cell["id"])
    if defines:
        _run.add(current)
