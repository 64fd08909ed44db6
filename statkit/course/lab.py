"""`statkit lab`: a student's own copy of the course, kept up to date without losing any work.

A record in the folder holds a digest of each file as it was delivered. A file that still has that
digest may be replaced; any other belongs to the student.
"""

import hashlib
import itertools
import json
import os
from pathlib import Path

from statkit.base.errors import StatkitError
from statkit.base.language import LANGUAGES, _, get_language
from statkit.base.limits import MAX_FILE_BYTES

RECORD = ".statkit.json"


def shipped_notebooks() -> Path:
    """Inside the package in a wheel, beside it in a clone."""
    package = Path(__file__).parents[1]
    for folder in (package / "notebooks", package.parent / "notebooks"):
        if any(folder.glob("*/*.ipynb")):
            return folder
    raise StatkitError(_("This installation has no notebooks. In a clone, run: statkit build"))


def remembered_language(folder: Path) -> str:
    language = _read_record(folder).get("language", "")
    return language if language in list(LANGUAGES) else get_language()


def copy_course(folder: Path, shipped: Path | None = None) -> str:
    """Bring `folder` up to date, say what happened, and return the first page's address in it."""
    shipped = shipped or shipped_notebooks()
    if folder.exists() and not folder.is_dir():
        raise StatkitError(_("{path} is a file. Name a folder.", path=folder))
    record = _read_record(folder)
    names = sorted(path.relative_to(shipped).as_posix() for path in shipped.glob("*/*.ipynb"))
    written, notes = 0, []
    for name in names:
        content = (shipped / name).read_bytes()
        place, write = _place_for(folder, name, _digest(content), record)
        if write:
            _write(folder / place, content)
            written += 1
        record[place] = _digest(content)
        if place != name:
            notes.append(
                _("Your {name} is kept. The newer version is {new}.", name=name, new=place)
            )
    record["language"] = get_language()
    _write(folder / RECORD, json.dumps(record, indent=1).encode())

    print(_("The course is in {folder}. New or updated notebooks: {n}.", folder=folder, n=written))
    for note in notes:
        print(note)
    return next((name for name in names if name.startswith(f"{get_language()}/")), names[0])


def launch(folder: Path, first_page: str) -> None:
    """Run JupyterLab until it is stopped."""
    from jupyterlab.labapp import LabApp

    print(_("Starting JupyterLab. To stop it, press Ctrl+C twice in this window."))
    options = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{first_page}"]
    # An upload is one message, and by default Jupyter drops one of over 10 MB without a word.
    roomy = {"websocket_max_message_size": 2 * MAX_FILE_BYTES}
    options.append(f"--ServerApp.tornado_settings={roomy}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--allow-root")  # as in a container; the token still guards the server
    LabApp.launch_instance(options)


def _place_for(folder: Path, name: str, digest: str, record: dict[str, str]) -> tuple[str, bool]:
    """Where the shipped version of a file belongs, and whether it has to be written there."""
    stem = name.removesuffix(".ipynb")
    later = (f"{stem}.new{number}.ipynb" for number in itertools.count(2))
    for place in itertools.chain([name, f"{stem}.new.ipynb"], later):
        path = folder / place
        if not os.path.lexists(path):
            return place, True
        found = _digest(path.read_bytes()) if path.is_file() else "not a file"
        if digest in (found, record.get(place)):  # this version, perhaps with the student's edits
            return place, False
        if found == record.get(place):  # an older version, untouched
            return place, True
    raise AssertionError("the names never run out")


def _read_record(folder: Path) -> dict[str, str]:
    """Without a readable record, every file that differs from ours counts as the student's."""
    try:
        return dict(json.loads((folder / RECORD).read_bytes()))
    except (OSError, TypeError, ValueError):
        return {}


def _write(path: Path, content: bytes) -> None:
    """Write all or nothing: half a notebook would pass for one that the student has edited."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    partial.write_bytes(content)
    partial.replace(path)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
