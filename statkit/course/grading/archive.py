"""List the files in a zip or a folder, none of which is trusted."""

import io
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.course.grading.submissions import composed, is_clutter

MOST_FILES = 10_000
MOST_MEGABYTES = 500
OVERHEAD = MOST_MEGABYTES * 2**20 // MOST_FILES  # so that empty files use up the room too


class File(NamedTuple):
    path: PurePosixPath
    size: int
    read: Callable[[], bytes]


@contextmanager
def opened(path: Path) -> Iterator[list[File]]:
    """Nothing is unpacked until all the names and sizes have been checked."""
    if path.is_dir() or path.suffix == ".ipynb":
        base, paths = (path, sorted(path.rglob("*"))) if path.is_dir() else (path.parent, [path])
        for link in filter(Path.is_symlink, paths):
            if not is_clutter(link.relative_to(base)):
                raise _unsafe(str(link))
        files = [
            File(_name(each.relative_to(base).as_posix()), each.stat().st_size, each.read_bytes)
            for each in paths
            if not each.is_dir() and not is_clutter(each.relative_to(base))
        ]
        yield _within_limits(files, path)
        return
    try:
        with _zip(path) as archive:
            yield _within_limits(_listed(archive), path)
    except zipfile.BadZipFile:
        message = _("{path} is no zip that can be read. Download it again.", path=path)
        raise StatkitError(message) from None


def members(file: File, room: int) -> list[File]:
    """What a student's own zip holds. One that is faulty or too large stays a single file."""
    if file.path.suffix.lower() != ".zip" or file.size > room:
        return []
    try:
        files = _listed(_zip(io.BytesIO(file.read())))
        if sum(each.size + OVERHEAD for each in files) > room:
            return []
        for each in files:
            each.read()
    except (zipfile.BadZipFile, StatkitError, ValueError, NotImplementedError):
        return []
    return [each._replace(path=file.path / each.path) for each in files]


def _listed(archive: zipfile.ZipFile) -> list[File]:
    files = []
    for member in archive.infolist():
        name = _name(member.filename)
        if stat.S_ISLNK(member.external_attr >> 16):
            raise _unsafe(member.filename)
        if not member.is_dir() and not is_clutter(name):
            files.append(File(name, member.file_size, partial(_unpack, archive, member)))
    return files


def _zip(path: Path | io.BytesIO) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path, metadata_encoding="utf-8")  # often so, without saying it
    except UnicodeDecodeError:
        return zipfile.ZipFile(path)


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # Only of these two methods does zipfile unpack no more than it is asked for.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except (zlib.error, EOFError, RuntimeError) as error:  # the last for a password
        raise zipfile.BadZipFile from error


def _name(text: str) -> PurePosixPath:
    path = PurePosixPath(composed(text).replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or PureWindowsPath(text).drive:
        raise _unsafe(text)
    return path


def _unsafe(name: str) -> StatkitError:
    return StatkitError(
        _("Nothing was collected: {name!r} is a link, or leads out of its folder.", name=name)
    )


def _within_limits(files: list[File], path: Path) -> list[File]:
    if len(files) > MOST_FILES or sum(file.size for file in files) > MOST_MEGABYTES * 2**20:
        raise StatkitError(
            _(
                "{path} is too large: the limits are {files} files and {megabytes} MB, unpacked. "
                "Collect it in parts.",
                path=path,
                files=MOST_FILES,
                megabytes=MOST_MEGABYTES,
            )
        )
    return files
