"""A student's folder of lessons: delivered, merged, and never left half written.

For each lesson the order is: back up, replace the file in one step, remove its `.new` copies.
Stopped at any point, the next run finds all the work and goes on.
"""

import contextlib
import glob
import json
import os
import re
import shutil
import sqlite3
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from statkit.base.errors import StatkitError
from statkit.base.language import LANGUAGES, _, get_language
from statkit.course.updating import notes
from statkit.course.updating.merge import merge
from statkit.course.updating.overview import COURSE_PAGE, course_page, is_lesson
from statkit.course.updating.stamps import Notebook, is_current, is_worked, stamp, stamp_of
from statkit.course.version import digest

RECORD = ".statkit.json"
BACKUPS = "backups"
_INERT = {"text/plain", "image/png", "image/jpeg"}
_DAMAGED = (ValueError, TypeError, LookupError, AttributeError, RecursionError)


def update_folder(folder: Path, shipped: Path) -> None:
    """Bring `folder` up to date with the notebooks in `shipped`, and say what happened."""
    if folder.exists() and not folder.is_dir():
        raise StatkitError(_("{path} is a file. Name a folder.", path=folder))
    folder.mkdir(parents=True, exist_ok=True)
    record, written, course = read_record(folder), 0, course_notebooks(shipped)
    _remove_dropped(folder, course, record)
    for name, notebook in course.items():
        try:
            written += _Lesson(folder, name, record).update(stamp(notebook, name))
        except OSError as error:
            print(_("{name} is left as it is, until next time: {cause}", name=name, cause=error))
    with contextlib.suppress(OSError):  # it only remembers the language
        _write(folder / RECORD, json.dumps({"language": get_language()}).encode())
    print(_("The course is in {folder}. New or updated notebooks: {n}.", folder=folder, n=written))


def read_record(folder: Path) -> dict[str, str]:
    """The language; and from version 0.1.0, the digest of each file as it was delivered."""
    try:
        return dict(json.loads((folder / RECORD).read_bytes()))
    except (OSError, TypeError, ValueError):
        return {}


def lessons_in(folder: Path, language: str) -> list[str]:
    names = (f"{language}/{path.name}" for path in (folder / language).glob("*.ipynb"))
    return sorted(filter(is_lesson, names))


def last_worked_on(folder: Path, languages: list[str]) -> str | None:
    worked = {}
    for name in (name for language in languages for name in lessons_in(folder, language)):
        with contextlib.suppress(OSError, *_DAMAGED):
            notebook = json.loads((folder / name).read_bytes())
            if stamp_of(notebook) and is_worked(notebook):
                worked[name] = (folder / name).stat().st_mtime
    return max(worked, key=worked.__getitem__, default=None)


def course_notebooks(shipped: Path) -> dict[str, Notebook]:
    notebooks = {
        path.relative_to(shipped).as_posix(): json.loads(path.read_bytes())
        for path in sorted(shipped.glob("*/*.ipynb"))
    }
    plan = plan_of(shipped)
    pages = {
        f"{each}/{COURSE_PAGE}": course_page(notebooks, each, **plan) for each in plan["languages"]
    }
    return notebooks | pages


def plan_of(shipped: Path) -> dict[str, Any]:
    """The course's `name` and its `languages`, as they were when it was built."""
    for page in shipped.glob(f"*/{COURSE_PAGE}"):
        if plan := json.loads(page.read_bytes())["metadata"]["statkit"].get("course"):
            return plan
    return {"name": "", "languages": [each for each in LANGUAGES if (shipped / each).is_dir()]}


def _remove_dropped(folder: Path, course: dict[str, Notebook], record: dict[str, str]) -> None:
    """Take back what we delivered and no longer ship, unless the student has touched it."""
    for language in LANGUAGES:
        for path in sorted((folder / language).glob("*.ipynb")):
            name = f"{language}/{path.name}"
            with contextlib.suppress(OSError, *_DAMAGED):
                if name not in course and _Lesson(folder, name, record).is_as_delivered():
                    path.unlink()
        with contextlib.suppress(OSError):  # unless it is empty
            (folder / language).rmdir()


class _Lesson:
    """One notebook of the folder, with the `.new` copies that version 0.1.0 put beside it."""

    def __init__(self, folder: Path, name: str, record: dict[str, str]) -> None:
        self.folder, self.name, self.record, self.path = folder, name, record, folder / name
        self.copies = [
            path
            for path in sorted(self.path.parent.glob(f"{glob.escape(self.path.stem)}.new*.ipynb"))
            if re.fullmatch(r"\.new\d*", Path(path.stem).suffix)
        ]
        self.files = self._read()

    def update(self, shipped: Notebook) -> bool:
        if not self.copies and self._is_current(shipped):
            return False
        worked = [path for path in self.files if not self._is_untouched(path)]
        notebook = self._merged(worked, shipped) if worked else shipped
        if self._read() != self.files:  # a Jupyter that is still running has just saved it
            return _Lesson(self.folder, self.name, self.record).update(shipped)
        # Indenting as Jupyter does is slow, so a fresh copy waits for its first save.
        layout: dict[str, Any] = {"indent": 1, "sort_keys": True} if worked else {}
        content = json.dumps(notebook, ensure_ascii=False, **layout) + "\n"
        # The date tells which lesson was last worked on. The second tells an open Jupyter.
        when = max((path.stat().st_mtime + 1 for path in worked), default=None)
        _write(self.path, content.encode(errors="backslashreplace"), when)
        for path in self.copies:
            path.unlink()
        _sign(notebook)
        return True

    def is_as_delivered(self) -> bool:
        """A copy that the student has made under another name is their own."""
        is_ours = self.name in (
            *self.record,
            stamp_of(json.loads(self.files[self.path])).get("name"),
        )
        return is_ours and self._is_untouched(self.path)

    def _read(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in [self.path, *self.copies] if path.exists()}

    def _is_current(self, shipped: Notebook) -> bool:
        try:
            return is_current(json.loads(self.files[self.path]), shipped)
        except _DAMAGED:
            return False

    def _is_untouched(self, path: Path) -> bool:
        delivered = self.record.get(path.relative_to(self.folder).as_posix())
        try:
            content = self.files[path]
            return digest(content, 64) == delivered or not is_worked(json.loads(content))
        except _DAMAGED:
            return False

    def _merged(self, worked: list[Path], shipped: Notebook) -> Notebook:
        backups = {path: self._back_up(path) for path in worked}
        readable, warnings = [], []
        for path, backup in backups.items():
            mine = _mergeable(self.files[path], shipped)
            if mine is None:
                print(_("{name} is damaged. It is kept as {backup}.", name=path, backup=backup))
                warnings.append(notes.damaged(f"../{backup}", self.name))
                checkpoint = path.parent / ".ipynb_checkpoints" / f"{path.stem}-checkpoint.ipynb"
                mine = _mergeable(checkpoint.read_bytes(), shipped) if checkpoint.exists() else None
            if mine is not None:
                readable.append(mine)
        first, *others = readable or [shipped]
        notebook = merge(first, shipped, others, backup=f"../{backups[worked[0]]}")
        if warnings or not all(_is_signed(self.files[path]) for path in worked):
            _disarm(notebook, shipped)
        if readable:
            print(_("{name} is updated, and your work in it is kept.", name=self.name))
        return notebook | {"cells": warnings + notebook["cells"]}

    def _back_up(self, path: Path) -> str:
        content = self.files[path]
        name = f"{BACKUPS}/{path.parent.name}/{path.stem}.{date.today()}.{digest(content, 8)}.ipynb"
        _write(self.folder / name, content, like=path)
        return name


def _mergeable(content: bytes, shipped: Notebook) -> Notebook | None:
    try:
        notebook = json.loads(content)
        merge(notebook, shipped, [notebook])
    except _DAMAGED:
        return None
    return notebook


def _write(path: Path, content: bytes, when: float | None = None, like: Path | None = None) -> None:
    """Write all or nothing, even if the power fails, with the mode that the file had."""
    path, like = path.resolve(), like or path
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with partial.open("wb") as file:
            if like.exists() and os.name != "nt":  # where a read-only file could not be removed
                with contextlib.suppress(OSError):  # a memory stick has no modes
                    shutil.copymode(like, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if when:
            os.utime(partial, (when, when))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _disarm(notebook: Notebook, shipped: Notebook) -> None:
    """Leave only text and pictures in outputs that Jupyter did not trust, so that it now can."""
    ours = {cell["id"]: cell.get("outputs") for cell in shipped["cells"]}
    for cell in notebook["cells"]:
        if cell.get("outputs") != ours.get(cell.get("id")):
            for output in cell.get("outputs") or []:
                for kind in set(output.get("data", {})) - _INERT:
                    del output["data"][kind]


def _is_signed(content: bytes) -> bool:
    with contextlib.suppress(OSError, sqlite3.Error, *_DAMAGED):
        return _notary().check_signature(_as_jupyter_reads(json.loads(content)))
    return False


def _sign(notebook: Notebook) -> None:
    """Unsigned, a notebook works too, but Jupyter asks before an explorer's button runs."""
    with contextlib.suppress(OSError, sqlite3.Error, *_DAMAGED):
        _notary().sign(_as_jupyter_reads(notebook))


def _as_jupyter_reads(notebook: Notebook) -> Any:
    from nbformat.v4 import to_notebook_json

    return to_notebook_json(notebook)


@cache
def _notary() -> Any:
    from nbformat.sign import NotebookNotary  # slow to import, and seldom needed

    return NotebookNotary()
