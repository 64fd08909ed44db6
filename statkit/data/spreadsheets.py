"""A student's own file, as Swedish and Korean spreadsheet programs and R save it.

`sources` fetches the bytes, and `delimited`, `workbooks` or `rfiles` opens them. `headers` and
`layout` then find the table, and `columns` gives each column its type.
"""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from typing import Any

import pandas as pd

from statkit.base.arguments import check_known, checked, refuse_unused
from statkit.base.errors import StatkitError, check_choice, listed, warn
from statkit.base.language import _
from statkit.data import layout
from statkit.data.arguments import Options, checked_options, extended
from statkit.data.columns import type_columns
from statkit.data.delimited import Delimited
from statkit.data.problems import Doubt, Problem, refusal
from statkit.data.rfiles import R_FILE, RObject, read_frames
from statkit.data.sources import Source, as_utf8, read_bytes, unpacked
from statkit.data.workbooks import WORKBOOK, Sheet, read_sheets

Tables = dict[str, Any]  # by name: a `Delimited`, a `Sheet`, or an `RObject`
_FOR_R = ("encoding", "sheet", "missing", "text")


@checked
def read_table(
    source: Source,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    header_row: int | list[int] | None = None,
    last_row: int | None = None,
    names: Iterable[str] | None = None,
    missing: Mapping[str, object] | Iterable[object] | str = (),
    text: Iterable[str] | str | bool = (),
    numbers: Iterable[str] | str = (),
    dates: str | None = None,
    fill: Iterable[str] | str | None = None,
) -> pd.DataFrame:
    """Read a CSV, xlsx, xls, ods, RData or rds file from its path, address, bytes or open file.

    The encoding, separator, decimal mark and header are worked out from the contents. Where a
    file can be read in two ways, a `StatkitError` lists the doubts and ends in a call to paste:

    - `encoding`, `sep`, `decimal`: such as "cp949", ";" and ",".
    - `sheet`: the name of a sheet in a workbook, or of an object in an RData file.
    - `header_row`, `last_row`: where the table starts and ends, counted from 1 as in Excel.
      A header of several rows is a list, such as [1, 2].
    - `names`: the columns' names, in place of those in `header_row` or in a file without any.
    - `missing`: more marks for a missing value, such as ["-", -99], or {"age": 99} for one column.
    - `text`: columns to keep as they are written, or True for all.
    - `numbers`: columns to read as numbers, though they have a unit or look like codes or months.
    - `dates`: "dmy", "mdy" or "ymd", the order in dates such as 01/02/2024 or 20240201.
    - `fill`: columns in which an empty cell means the label above it, or [] for none.

    In R: `read.csv`, `read.csv2`, `readxl::read_excel`, `load` or `readRDS`.

    >>> read_table("Löner 2024\\nålder;lön\\n31;28 500,50\\n45;41 200\\n".encode("cp1252"))
       ålder      lön
    0     31  28500.5
    1     45  41200.0
    """
    return read_numbered(**locals())[0]


def read_numbered(source: Source, **arguments: Any) -> tuple[pd.DataFrame, pd.Series]:
    """Return what `read_table` does, and each row's number in the file, by the table's labels."""
    check_known("read_table", arguments, inspect.signature(read_table).parameters)
    options = checked_options(arguments)
    tables = _open(source, options)
    problems: list[Problem] = []
    # Read again with each remedy, so that later problems show and the offered call is tried.
    while True:
        try:
            table, rows, totals = _read(tables(options.get("sheet")), options)
            break
        except StatkitError as error:
            if not problems:
                raise
            raise refusal([*problems, Problem(str(error))], source, options) from None
        except Doubt as doubt:
            tried, options = options, extended(options, doubt)
            if options == tried or len(problems) > 1000:
                raise refusal(problems + doubt.problems, source, options) from None
            problems += [problem for problem in doubt.problems if problem.arguments]
    if problems:
        raise refusal(problems, source, options)
    if totals:
        message = _(
            "Row {row} ({value!r}) looks like a total. If so, remove it before you fit a model.",
            row=min(totals),
            value=totals[min(totals)],
        )
        warn(message)
    return table, pd.Series(rows, table.index)


def _open(source: Source, options: Options) -> Callable[[str | None], Tables]:
    """Return a function that gives a file's tables. Of a workbook it loads the wanted one only."""
    saved = read_bytes(source)
    content = unpacked(saved)
    if content.startswith(WORKBOOK):
        _refuse(options, "encoding", "sep")
        return cache(partial(read_sheets, content))
    if R_FILE.match(content):
        _refuse(options, *(name for name in options if name not in _FOR_R))
        frames = read_frames(content, options.get("encoding"))
        return lambda _wanted: frames
    _refuse(options, "sheet")
    content = as_utf8(content, options.get("encoding"))
    on_disk = content is saved and isinstance(source, str | os.PathLike) and os.path.isfile(source)  # noqa: PTH113
    text = Delimited(content, options.get("sep"), source if on_disk else None)
    return lambda _wanted: {"": text}


def _refuse(options: Options, *unused: str) -> None:
    for name in unused:
        if name in options:
            raise refuse_unused(f"{name}=", _("Leave it out for this kind of file."))


def _read(tables: Tables, options: Options) -> tuple[pd.DataFrame, pd.Index, dict[int, str]]:
    """Make one attempt. Return the table, its rows' numbers, and the labels of its totals."""
    sheet = _choose(tables, options.get("sheet"))
    if isinstance(sheet, RObject):
        return sheet.read(options), pd.RangeIndex(1, len(sheet) + 1), {}

    cells, names, totals = layout.find_table(sheet, options)
    table, problems = type_columns(cells, names, options, sheet.sep, sheet.mark, totals)
    problems = layout.check_lengths(cells, sheet) + problems
    if "last_row" not in options:
        problems += layout.check_sums(table, cells.index)
    if problems:
        raise Doubt(*problems, columns=names)
    if "" in table:  # R and pandas write row labels in a first column without a name
        table = table.set_index("").rename_axis(index=None)
    return table, cells.index, totals


def _choose(tables: Tables, name: str | None) -> Delimited | Sheet | RObject:
    if name is not None:
        check_choice("sheet", name, tables)
        return tables[name]
    if len(tables) > 1:
        longest = max(tables, key=lambda each: len(tables[each]))
        message = _(
            "The file has several tables: {names}. Choose one with sheet=. The longest "
            "is {name!r}.",
            names=listed(tables, most=50),
            name=longest,
        )
        raise Doubt(Problem(message, {"sheet": longest}, choices=list(tables)))
    return next(iter(tables.values()), Sheet([]))
