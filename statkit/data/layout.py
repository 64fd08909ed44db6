"""Find the table among a file's titles, empty rows, notes and totals."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from statkit.base.errors import StatkitError, check_whole, warn
from statkit.base.language import _
from statkit.data.cells import FIRST_ROWS
from statkit.data.columns import is_number

TOTALS = {
    *("total", "grandtotal", "sum", "mean", "average"),
    *("summa", "totalt", "totalsumma", "medel", "medelvärde", "genomsnitt", "samtliga", "riket"),
    *("계", "합계", "총계", "소계", "총합계", "평균", "전체", "전국"),
}


def _filled(row: Iterable[str | float | None]) -> list[str]:
    return [text for cell in row if cell is not None and (text := str(cell).strip())]


def cut_out_table(grid: pd.DataFrame, header_row: int | None, last_row: int | None) -> pd.DataFrame:
    """Return the rows under the header with its names, without empty rows and columns."""
    empty = np.ones(len(grid), dtype=bool)
    for position in grid:
        cells = grid[position].to_numpy()[empty]
        empty[empty] = [cell is None or not str(cell).strip() for cell in cells]
    if last_row is not None:
        empty[check_whole("last_row", last_row, 1) :] = True
    used = grid[~empty] if empty.any() else grid
    if len(used) > 1 and header_row is None:
        header_row = _find_header(used.head(FIRST_ROWS))
    if len(used) < 2 or check_whole("header_row", header_row, 1) >= used.index[-1]:
        raise StatkitError(
            _("The file has no rows of data under a header. Check that it is the right file.")
        )
    names = grid.loc[header_row].map(lambda cell: " ".join(str(cell or "").split()))
    body = used.loc[used.index > header_row]
    body = body[[p for p in body if names[p] or _filled(body[p].unique())]]
    _check_names(names[body.columns], body, header_row)
    if last_row is None:
        _check_notes(body)
    short = body.index[body.iloc[:, -1].isna()]  # only the end of a row can be absent
    if len(short):
        raise StatkitError(
            _(
                "Row {row} has fewer cells than the header, so its values may be in the wrong "
                "columns. Add the empty cells, or check sep=, header_row= and last_row=.",
                row=short[0],
            )
        )
    return body.set_axis(names[body.columns].tolist(), axis="columns")


def _find_header(top: pd.DataFrame) -> int:
    """Choose the fullest row above the first numbers. Titles fill at most half of a row."""
    rows = {number: _filled(row) for number, *row in top.itertuples(name=None)}
    widest = max(map(len, rows.values()))
    wide = [number for number, row in rows.items() if len(row) > widest / 2]
    data = next((n for n in wide if any(map(is_number, rows[n]))), None)
    if data == wide[0]:
        raise StatkitError(
            _(
                "Row {row} should name the columns, but has the number {value!r}. Add a row of "
                "names, or say which row has them, as in header_row={row}.",
                row=data,
                value=next(filter(is_number, rows[data])),
            )
        )
    return max((n for n in wide if n < data), key=lambda n: len(rows[n])) if data else wide[0]


def _check_names(names: pd.Series, body: pd.DataFrame, header_row: int | None) -> None:
    for position, name in names.items():
        if not name and not (position == 0 and body[0].is_unique and len(names) > 1):
            row, value = next((n, cell) for n, cell in body[position].items() if _filled([cell]))
            raise StatkitError(
                _(
                    "Column {number} has {value!r} in row {row}, but no name in row {header}. "
                    "Give it a name, or check sep= and header_row=.",
                    number=position + 1,
                    value=value,
                    row=row,
                    header=header_row,
                )
            )
    if names.duplicated().any():
        raise StatkitError(
            _(
                "Several columns are named {name!r} in row {row}. Rename them, or give the "
                "right header_row=.",
                name=names[names.duplicated()].iloc[0],
                row=header_row,
            )
        )


def _check_notes(body: pd.DataFrame) -> None:
    """Refuse closing rows that hold nothing but a text in the first column."""
    end = len(body)
    while end > 1 and body.shape[1] > 1 and not _filled(body.iloc[end - 1, 1:]):
        if is_number(_filled(body.iloc[end - 1])[0]) or len(body) - end > FIRST_ROWS:
            break
        end -= 1
    if end < len(body):
        raise _footer(body.index, end, body.iloc[end, 0])


def check_totals(table: pd.DataFrame, rows: pd.Index, settled: bool) -> None:
    """Look for a total, which a regression would take for one huge observation."""
    labels = table.iloc[:, 0]
    if not pd.api.types.is_numeric_dtype(labels):
        totals = [
            x for x in labels.unique() if str(x).casefold().replace(" ", "").rstrip(":") in TOTALS
        ]
        at = np.flatnonzero(labels.isin(totals))
        if len(at) and at[0] + len(at) == len(table) and at[0] > 0:
            if not settled:
                raise _footer(rows, at[0], totals[0])
        elif len(at):
            warn(
                _(
                    "Row {row} ({value!r}) looks like a total. If so, remove it before you fit "
                    "a model.",
                    row=rows[at[0]],
                    value=totals[0],
                )
            )
    for _name, column in table.select_dtypes("number").items():
        above, last = column.iloc[:-1].dropna(), column.iloc[-1]
        summed = (above >= 0).all() and np.count_nonzero(above) > 3
        if summed and not settled and np.isclose(above.sum(), last, rtol=1e-9, atol=0):
            raise _footer(rows, len(table) - 1, last)


def _footer(rows: pd.Index, start: int, value: object) -> StatkitError:
    return StatkitError(
        _(
            "Row {row} ({value!r}) looks like a total or a note. Give last_row={before} to stop "
            "above it, or last_row={last} to read it as data.",
            row=rows[start],
            value=str(value),
            before=rows[start - 1],
            last=rows[-1],
        )
    )
