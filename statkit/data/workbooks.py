"""The cells of an xlsx, xls or ods workbook."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree import ElementTree

import pandas as pd

from statkit.base.errors import StatkitError, check_choice
from statkit.data.arguments import Options
from statkit.data.cells import UNSAVED, Row, as_whole, tidy, tidy_column
from statkit.data.dates import dotted_months
from statkit.data.sources import check_size, not_a_table

WORKBOOK = (b"PK\3\4", b"\xd0\xcf\x11\xe0")  # how the files begin
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_FAR = re.compile(rb'r="[A-Z](?:[A-Z]|[3-9]\d{5}|\d{7})')  # a cell beyond Z299999
_FILLED = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')
_EAST_ASIAN_DATE = re.compile(rb'(<xf [^>]*?numFmtId=)"(?:2[7-9]|3[0-6]|5[0-8])"')
_UNSAVED = re.compile(
    rb'<c (r="\w+")(?![^>]*t="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)


class Sheet:
    """One sheet, with the same methods as a text file."""

    sep = mark = None

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows

    def __len__(self) -> int:
        return len(self.rows)

    def top(self, count: int) -> list[Row]:
        return [[tidy(_cell(value)) for value in row] for row in self.rows[:count]]

    def body(self, after: int, _names: list[str], options: Options) -> pd.DataFrame:
        values = pd.DataFrame(self.rows[after : options.get("last_row")], dtype=object)
        values = values.set_axis(values.index + after + 1)
        values = values[(values != "").any(axis="columns")]
        columns = {p: _column(each, options) for p, each in values.items()}
        return pd.DataFrame(columns).dropna(how="all")

    def written(self, numbers: Iterable[int]) -> Iterator[tuple[int, Row]]:
        return ((n, [*map(_cell, self.rows[n - 1])]) for n in numbers)


def read_sheets(content: bytes, wanted: str | None) -> dict[str, Sheet]:
    """Return the wanted sheet, or else the visible ones that hold anything."""
    import python_calamine as calamine

    try:
        content, ods = _inspect(content) if content.startswith(b"PK") else (content, None)
        book = calamine.load_workbook(io.BytesIO(content))
        if wanted is not None:
            check_choice("sheet", wanted, [*map(tidy, book.sheet_names)])
        # Pyodide's older calamine has neither option.
        new = hasattr(calamine, "CellError")
        merges: Any = {"load_merged_cells": ods is None} if new else {}
        errors: Any = {"preserve_errors": True} if new else {}
        sheets = {}
        for about in book.sheets_metadata:
            visible = about.visible == calamine.SheetVisibleEnum.Visible
            if tidy(about.name) == wanted or (wanted is None and visible):
                sheet = book.get_sheet_by_name(about.name, **merges)
                check_size(cells=(sheet.end[0] + 1) * (sheet.end[1] + 1) if sheet.end else 0)
                rows = sheet.to_python(False, **errors)
                merged = sheet.merged_cell_ranges or [] if ods is None else _merged(ods, about.name)
                for (top, left), (bottom, _right) in merged:
                    for row in rows[top + 1 : bottom + 1]:
                        row[left : left + 1] = rows[top][left : left + 1]
                if wanted is not None or any(map(any, rows)):
                    sheets[tidy(about.name)] = Sheet(rows)
        return sheets
    except (StatkitError, KeyboardInterrupt):
        raise
    except BaseException as error:  # on a damaged file Rust may panic, which is no Exception
        raise not_a_table() from error


def _column(values: pd.Series, options: Options) -> pd.Series:
    """Keep a column of stored numbers as it is, unless they may be dates such as 2020.09."""
    filled = values[values != ""].infer_objects()
    as_written = "text" in options or "dates" in options
    if filled.dtype.kind in "if" and not as_written and dotted_months(filled) is None:
        return as_whole(filled.reindex(values.index))
    return tidy_column(values.map(_cell).astype(object))


def _cell(value: Any) -> str | float:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e15 else value
    if isinstance(value, str | int | datetime.date | datetime.time | datetime.timedelta):
        return str(value).replace("_x000D_", "\r").replace("\r\n", "\n")
    return str(value.value)  # an error, such as #DIV/0!


def _inspect(content: bytes) -> tuple[bytes, bytes | None]:
    """Refuse a huge workbook in time. Return it for calamine, and its XML if it is ods."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_size(size=sum(part.file_size for part in archive.infolist()))
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(unpacked := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            if _FAR.search(part) and (filled := _FILLED.findall(part)):
                letters = max({column for column, _row in filled}, key=lambda c: (len(c), c))
                width = sum((letter - 64) * 26**i for i, letter in enumerate(letters[::-1]))
                check_size(cells=width * max(int(row) for _column, row in filled))
            archive.writestr(name, part if "content.xml" in parts else _spelt_out(name, part))
    return unpacked.getvalue(), parts.get("content.xml")


def _spelt_out(name: str, part: bytes) -> bytes:
    """Rewrite what some versions of calamine miss in xlsx: dates, errors and absent values."""
    if name.endswith("styles.xml"):
        return _EAST_ASIAN_DATE.sub(rb'\1"22"', part)
    if b"</f>" in part:
        part = _UNSAVED.sub(rb'<c \1 t="str"><v>%s</v></c>' % UNSAVED.encode(), part)
    return part.replace(b' t="e"', b' t="str"')


def _merged(ods: bytes, name: str) -> Iterator[tuple[tuple[int, int], ...]]:
    """Yield the corners of an ods sheet's merged cells, which calamine has only for Excel."""
    if not re.search(rb'number-rows-spanned="(?!1")', ods):
        return
    tables = ElementTree.fromstring(ods).iter(_ODS + "table")
    table = next(each for each in tables if each.get(_ODS + "name") == name)
    top = 0
    for row in table.iter(_ODS + "table-row"):
        left = 0
        for cell in row:
            if spanned := cell.get(_ODS + "number-rows-spanned"):
                yield (top, left), (top + int(spanned) - 1, left)
            left += int(cell.get(_ODS + "number-columns-repeated", 1))
        top += int(row.get(_ODS + "number-rows-repeated", 1))
