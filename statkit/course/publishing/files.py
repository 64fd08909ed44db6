"""Moving a finished site into its folder without harming other files there."""

import shutil
from pathlib import Path

from statkit.base.errors import StatkitError, listed
from statkit.base.language import _
from statkit.course.plan import read_text

RECORD = ".statkit-site"  # lists the files that were published, the only ones we may replace


def published_before(folder: Path) -> set[str]:
    if (folder / RECORD).is_file():
        return set(read_text(folder / RECORD).splitlines())
    if folder.exists() and (folder.is_file() or any(p.name != ".git" for p in folder.iterdir())):
        raise StatkitError(
            _("{path} holds something other than this site. Name a new folder.", path=folder)
        )
    return set()


def deliver(site: Path, folder: Path, ours: set[str]) -> None:
    new, present = _files(site), _files(folder)
    if theirs := sorted((new & present) - ours):
        raise StatkitError(
            _(
                "The site would replace your own {names} in {path}. Move them first.",
                names=listed(theirs),
                path=folder,
            )
        )
    # Recorded first, so that an interrupted run leaves a folder that the next one accepts.
    write(folder / RECORD, "\n".join(sorted(new | ours)))
    shutil.copytree(site, folder, dirs_exist_ok=True)
    for name in (ours & present) - new:
        (folder / name).unlink()
    write(folder / RECORD, "\n".join(sorted(new)))


def _files(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
