"""From a path, an address or an upload to bytes and text, within the limits of size and time."""

import importlib
import io
import os
import re
import sys
import time
from pathlib import Path
from typing import IO, Any

from statkit.base.errors import StatkitError, suggestion
from statkit.base.language import _
from statkit.base.limits import MAX_DOWNLOAD_SECONDS, MAX_FILE_BYTES, MAX_FILE_CELLS

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[Any]
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".rdata", ".rda", ".rds")
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252", "cp949", "mac_roman")
_OTHER_FORMAT = re.compile(rb"\s*(<[!?]|<html|<table|%PDF|\[?\s*\{)")
_PACKED = {b"\x1f\x8b": "gzip", b"BZh91AY": "bz2", b"\xfd7zXZ": "lzma"}  # R uses all three


def read_bytes(source: Source) -> bytes:
    """Return the contents of a path, an address, an upload or an open file."""
    content: Any = source.buffer if isinstance(source, io.TextIOWrapper) else source
    if isinstance(source, str) and re.match("https?://", source, re.IGNORECASE):
        content = _download(source)
    elif isinstance(source, str | os.PathLike):
        content = _read_path(Path(os.path.expanduser(source)))  # noqa: PTH111, Path's fails on "~$a"
    elif hasattr(content, "read") and not getattr(content, "closed", False):
        content = content.read(MAX_FILE_BYTES + 1)
    if not isinstance(content, bytes | bytearray | memoryview | str):
        raise StatkitError(
            _(
                "source must be a file's name, its bytes or an open file, not a {kind}.",
                kind=type(source).__name__,
            )
        )
    check_size(size=len(content))
    return content.encode() if isinstance(content, str) else bytes(content)


def unpacked(content: bytes) -> bytes:
    for start, module in _PACKED.items():
        if content.startswith(start):
            try:
                file = importlib.import_module(module).open(io.BytesIO(content))
                content = file.read(MAX_FILE_BYTES + 1)
            except Exception as error:  # each has its own exceptions for a damaged file
                raise not_a_table() from error
            check_size(size=len(content))
    return content


def as_utf8(content: bytes, encoding: str | None) -> bytes:
    """Return a text file in UTF-8, from the given encoding or the one that chardet finds."""
    if encoding or not content.isascii():
        import chardet

        found = encoding or chardet.detect(
            content, max_bytes=len(content), include_encodings=ENCODINGS, compat_names=False
        ).get("encoding")
        if not found or ("\ufffd" in (text := decoded(content, found)) and not encoding):
            raise not_a_table()  # no text at all, or an earlier program has lost some letters
        content = content if found.startswith("utf-8") else text.encode()
    if b"\0" in content or _OTHER_FORMAT.match(content[:200].removeprefix(b"\xef\xbb\xbf")):
        raise not_a_table()
    return content


def decoded(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except (ValueError, LookupError):
        message = _(
            "The file is not text in the encoding {encoding!r}. Try encoding='utf-8', "
            "'cp1252' (Swedish Windows), 'cp949' (Korean Windows) or 'utf-16'.",
            encoding=encoding,
        )
        raise StatkitError(message) from None


def _read_path(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1) if size <= MAX_FILE_BYTES else b""
    except (OSError, ValueError) as error:
        message = _(
            "Cannot open a file at '{path}'. Check its name and folder, and that no other "
            "program has locked it.",
            path=path.absolute(),
        )
        if isinstance(error, FileNotFoundError):
            tables = [p.name for p in path.parent.glob("*") if p.suffix.lower() in SUFFIXES]
            message += f" {suggestion(path.name, sorted(tables))}" if tables else ""
        raise StatkitError(message) from None
    check_size(size=size)
    return content


def _download(address: str) -> bytearray:
    import requests
    import urllib3

    content, deadline = bytearray(), time.monotonic() + MAX_DOWNLOAD_SECONDS
    try:
        with requests.get(address, stream=True, timeout=MAX_DOWNLOAD_SECONDS / 2) as response:
            response.raise_for_status()
            # read1 returns what has come, so a trickle meets the deadline. Pyodide lacks it.
            read = response.raw.read if sys.platform == "emscripten" else response.raw.read1
            while len(content) <= MAX_FILE_BYTES and (part := read(2**16, decode_content=True)):
                content += part
                if time.monotonic() > deadline:
                    raise TimeoutError
    except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
        raise StatkitError(
            _(
                "Could not fetch {address} within {seconds} seconds ({cause}). Check the address "
                "and the connection, or download the file in a browser and give its name.",
                address=address,
                seconds=MAX_DOWNLOAD_SECONDS,
                cause=getattr(getattr(error, "response", 0), "status_code", type(error).__name__),
            )
        ) from error
    return content


def check_size(size: int = 0, cells: float = 0) -> None:
    if size > MAX_FILE_BYTES or cells > MAX_FILE_CELLS:
        raise StatkitError(
            _(
                "The file is too large: the limits are {megabytes} MB (unpacked) and {millions} "
                "million cells. Copy the rows and columns that you need to a new file.",
                megabytes=MAX_FILE_BYTES // 10**6,
                millions=MAX_FILE_CELLS // 10**6,
            )
        )


def not_a_table() -> StatkitError:
    return StatkitError(
        _(
            "The file is damaged, or is not CSV, xlsx, xls, ods, RData or rds. Open it in a "
            "spreadsheet program and save it as xlsx or 'CSV UTF-8', without a password. An "
            "address must lead to the file itself, not to a page about it."
        )
    )
