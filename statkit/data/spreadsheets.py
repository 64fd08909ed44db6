"""A student's own file, as Swedish and Korean spreadsheet programs save it."""

import io
import re
import warnings
from collections.abc import Iterable, Mapping

import pandas as pd

from statkit.base.errors import check_choice
from statkit.data.cells import (
    Source,
    first_lines,
    read_bytes,
    read_text,
    text_cells,
    workbook_cells,
)
from statkit.data.columns import MISSING, Column, likely_marks
from statkit.data.layout import check_totals, cut_out_table

LONG_TEXT = 1_000_000  # characters


def read_table(
    source: Source,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    last_row: int | None = None,
    missing: Mapping[str, object] | Iterable[object] | str = (),
    text: Iterable[str] | str = (),
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file from its path, its bytes or an open file.

    The encoding, separator, decimal mark and header are worked out from the contents. Where a
    file can be read in two ways, a `StatkitError` names the argument that settles it:

    - `encoding`, `sep`, `decimal`: such as "cp949", ";" and ",".
    - `sheet`: the name of a sheet in a workbook.
    - `header_row`, `last_row`: where the table starts and ends, counted from 1 as in Excel.
    - `missing`: more marks for a missing value, such as ["-", -99], or {"age": 99} for one column.
    - `text`: columns to keep as they are written.

    In R: `read.csv`, `read.csv2` or `readxl::read_excel`.

    >>> read_table("Löner 2024\\nålder;lön\\n31;28 500,50\\n45;41 200\\n".encode("cp1252"))
       ålder      lön
    0     31  28500.5
    1     45  41200.0
    """
    check_choice("decimal", decimal, (None, ".", ","))
    by_column = missing if isinstance(missing, Mapping) else {}
    marks, as_text = _as_texts(() if by_column else missing), _as_texts(text)
    content, shortcut = read_bytes(source), None
    if content.startswith(b"PK\3\4"):  # a zip archive, as xlsx is
        grid, sep = workbook_cells(content, sheet), None
    else:
        written, sep = read_text(content, encoding, sep)
        is_default = not (marks or by_column) and header_row is None and last_row is None
        if len(written) > LONG_TEXT and is_default:
            shortcut = _read_plain(written, sep, decimal, as_text)
        grid = None if shortcut else text_cells(written, sep)
    cells, likely = shortcut or (cut_out_table(grid, header_row, last_row), set())
    for argument, names in ("text", as_text), ("missing", by_column):
        for name in names:
            check_choice(argument, name, list(cells.columns))

    columns = [
        Column(name, cells[name], marks | _as_texts(by_column.get(name)))
        for name in cells.select_dtypes(exclude="number")
    ]
    likely |= likely_marks([c for c in columns if c.name not in as_text], None if likely else sep)
    read = {
        c.name: c.as_text() if c.name in as_text else c.convert(decimal, likely) for c in columns
    }
    table = pd.DataFrame(dict(cells.reset_index(drop=True).items()) | read)
    check_totals(table, cells.index, settled=last_row is not None)
    # R and pandas write row labels in a first column without a name.
    return table.set_index("").rename_axis(index=None) if "" in table else table


def _as_texts(given: object) -> set[str]:
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return {str(each) for each in several if each is not None}


def _read_plain(
    text: str, sep: str, decimal: str | None, as_text: set[str]
) -> tuple[pd.DataFrame, set[str]] | None:
    """Let pandas read the numbers of a long, regular file, which is many times quicker.

    Return the cells and the decimal mark, or None if anything needs a closer look.
    """
    if '"' in text or re.search(re.escape(sep) + r" *0\d", text) or re.search(r"\n *0\d", text):
        return None
    try:
        lines = first_lines(text)
        top = cut_out_table(text_cells("".join(lines), sep), None, len(lines))
        columns = [Column(name, top[name], ()) for name in top if name not in as_text]
        likely = {decimal} if decimal else likely_marks(columns, sep)
        numeric = [column.name for column in columns if column.marks and column.shapes]
        if len(likely) != 1 or top.index[0] != 2 or not numeric:
            return None
        with warnings.catch_warnings(action="ignore"):  # of mixed columns, which are seen below
            cells = pd.read_csv(
                io.BytesIO(text.encode()),
                sep=sep,
                decimal=min(likely),
                header=0,
                names=list(top),
                dtype={name: "category" for name in top if name not in numeric},
                na_values={name: ["", *MISSING] for name in numeric},
                keep_default_na=False,
                skip_blank_lines=False,
            )
    except ValueError:  # our own refusals too
        return None
    numbers = cells[numeric].select_dtypes("number")
    regular = (
        text.count(sep) == (len(cells) + 1) * (top.shape[1] - 1)  # no short or long row
        and list(numbers) == numeric
        and numbers.notna().any(axis="columns").all()  # no empty row or note
        and not (numbers.abs() >= 1e15).any(axis=None)  # no long code or infinity
    )
    return (cells.set_axis(range(2, len(cells) + 2)), likely) if regular else None
