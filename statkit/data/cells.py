"""From a CSV, TSV or xlsx file to a grid of cells, with rows counted from 1.

A cell is text, or a float that a workbook stored as such. None is beyond the end of its row.
"""

import csv
import io
import os
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from pathlib import Path
from typing import IO, Any

import pandas as pd

from statkit.base.errors import StatkitError, check_choice, listed, suggestion
from statkit.base.language import N_, _
from statkit.base.limits import MAX_FILE_BYTES, MAX_FILE_CELLS
from statkit.data.columns import is_number

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[Any]
Row = tuple[str | float | None, ...]

# A byte-order mark decides, or else the first of these that fits. EUC-KR is the common part of
# CP949; the whole of it comes later, since it would also take "Ålder" for Korean.
ENCODINGS = ("utf-8", "euc_kr", "cp1252", "cp949")
SEPARATORS = ("\t", ";", ",", "|")  # a tie goes to the earlier: commas also occur in numbers
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
FIRST_ROWS = 200  # enough to see how a file is laid out
_NOT_A_TABLE = N_(
    "The file cannot be read as CSV, TSV or xlsx. Open it in a spreadsheet program and save it "
    "as xlsx or 'CSV UTF-8', without a password."
)


def read_bytes(source: Source) -> bytes:
    """Return the contents of a path, an upload or an open file."""
    if isinstance(source, str | os.PathLike):
        return _read_path(Path(os.path.expanduser(source)))  # noqa: PTH111, Path's fails on "~$a"
    if isinstance(source, io.TextIOWrapper):
        source = source.buffer
    content = source.read(MAX_FILE_BYTES + 1) if hasattr(source, "read") else source
    if not isinstance(content, bytes | bytearray | memoryview | str):
        raise StatkitError(
            _(
                "Give a file's name, its bytes or an open file, not a {kind}.",
                kind=type(source).__name__,
            )
        )
    _check_size(size=len(content))
    return content.encode() if isinstance(content, str) else bytes(content)


def read_text(content: bytes, encoding: str | None, sep: str | None) -> tuple[str, str]:
    """Return the text of a file, and the separator between its cells."""
    text = _decode(content, encoding)
    if declared := re.match(r'"?sep=(.)"?[\t;,]*(\r\n|\r|\n)', text):  # a hint meant for Excel
        text, sep = text[declared.end() :], sep or declared[1]
    if sep is None:
        sep = _find_separator(first_lines(text))
    check_choice("sep", sep, (*SEPARATORS, " ", ":"))
    _check_size(cells=text.count(sep) + text.count("\n" if "\n" in text else "\r"))
    return text, sep


def first_lines(text: str) -> list[str]:
    """Return enough of a text to see how it is laid out."""
    return io.StringIO(text[:1_000_000], newline="").readlines()[:FIRST_ROWS]


def text_cells(text: str, sep: str) -> pd.DataFrame:
    """Return the cells of a CSV or TSV text."""
    lines = io.StringIO(text, newline="")
    rows: list[Row] = []
    try:
        rows.extend(
            map(tuple, csv.reader(lines, delimiter=sep, skipinitialspace=True, strict=True))
        )
    except csv.Error:
        raise StatkitError(
            _(
                "Row {row} has a quotation mark that does not close at the end of its cell. "
                "Correct it, or give the right separator with sep=.",
                row=len(rows) + 1,
            )
        ) from None
    return _grid(rows, beyond=None)


def workbook_cells(content: bytes, sheet: str | None) -> pd.DataFrame:
    """Return the cells of the named sheet, or of the only visible one that holds anything."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check_size(size=sum(part.file_size for part in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):  # about styles that we do not read
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return _grid(_sheet_rows(_choose_sheet(book, sheet)), beyond="")
    except StatkitError:
        raise
    except Exception as error:  # openpyxl has no one exception for a damaged file
        raise StatkitError(_(_NOT_A_TABLE)) from error


def _read_path(path: Path) -> bytes:
    try:
        _check_size(size=path.stat().st_size)
        with path.open("rb") as file:
            return read_bytes(file)
    except OSError as error:
        message = _(
            "Cannot open a file at '{path}'. Check its name and folder, and that no other "
            "program has locked it.",
            path=path.absolute(),
        )
        if isinstance(error, FileNotFoundError):
            tables = [p.name for p in path.parent.glob("*") if p.suffix.lower() in SUFFIXES]
            message += f" {suggestion(path.name, sorted(tables))}" if tables else ""
        raise StatkitError(message) from None


def _choose_sheet(book: Any, name: str | None) -> Any:
    sheets = {_compose(sheet.title): sheet for sheet in book.worksheets}
    for sheet in sheets.values():
        sheet.reset_dimensions()  # some programs record the wrong size
    if name is not None:
        name = _compose(str(name))
        check_choice("sheet", name, sheets)
        return sheets[name]
    used = [n for n, s in sheets.items() if s.sheet_state == "visible" and any(map(any, s.values))]
    if len(used) > 1:
        raise StatkitError(
            _(
                "The workbook has several sheets: {names}. Choose one with sheet=.",
                names=listed(used),
            )
        )
    return sheets[used[0]] if used else book.worksheets[0]


def _sheet_rows(sheet: Any) -> list[Row]:
    rows: list[Row] = []
    width = 0
    for values in sheet.values:
        cells = ("" if v is None else v if type(v) is float else _compose(str(v)) for v in values)
        rows.append(tuple(cells))
        width = max(width, len(values))
        _check_size(cells=len(rows) * width)
    return rows


def _decode(content: bytes, encoding: str | None) -> str:
    from bs4 import UnicodeDammit

    try:
        if encoding is None:
            text = UnicodeDammit(content or b"\n", user_encodings=ENCODINGS).unicode_markup or ""
        else:
            text = content.decode(encoding)
    except (UnicodeError, LookupError, TypeError):
        raise StatkitError(
            _(
                "The file is not text in the encoding {encoding!r}. Try encoding='utf-8', "
                "'cp1252' (Swedish Windows), 'cp949' (Korean Windows) or 'utf-16'.",
                encoding=encoding,
            )
        ) from None
    damaged = "\0" in text or (encoding is None and "\ufffd" in text)
    if damaged or re.match(r"\s*(<[!?]|<html|<table|%PDF|\{)", text):  # HTML named .xls, say
        raise StatkitError(_(_NOT_A_TABLE))
    return _compose(text)


def _compose(text: str) -> str:
    """Drop invisible marks and join å and Hangul, so that text matches what a student types."""
    visible = text.replace("\ufeff", "").replace("\u200b", "").replace("\u00a0", " ")
    return unicodedata.normalize("NFC", visible)


def _find_separator(lines: list[str]) -> str:
    """Choose the separator that cuts the most rows into equally many cells."""

    def even_rows(sep: str) -> int:
        if all(is_number(line.strip()) for line in lines if sep in line):
            return 0  # one column, perhaps with decimal commas
        rows = csv.reader(lines, delimiter=sep, skipinitialspace=True)
        try:
            widths = Counter(len(row) for row in rows if len(row) > 1)
        except csv.Error:
            return 0
        return max(widths.values(), default=0)

    return max(SEPARATORS, key=even_rows)


def _grid(rows: list[Row], beyond: str | None) -> pd.DataFrame:
    width = max(map(len, rows), default=0)
    _check_size(cells=len(rows) * width)
    rows = [row + (beyond,) * (width - len(row)) for row in rows]
    return pd.DataFrame(rows, index=range(1, len(rows) + 1), dtype=object)


def _check_size(size: int = 0, cells: int = 0) -> None:
    if size > MAX_FILE_BYTES or cells > MAX_FILE_CELLS:
        raise StatkitError(
            _(
                "The file is too large: the limits are {megabytes} MB (unpacked) and {millions} "
                "million cells. Copy the rows and columns that you need to a new file.",
                megabytes=MAX_FILE_BYTES // 10**6,
                millions=MAX_FILE_CELLS // 10**6,
            )
        )
