"""Cut the table out of the rows under its header, and look for notes and totals."""

from itertools import pairwise

import numpy as np
import pandas as pd

from statkit.base.errors import StatkitError
from statkit.base.language import N_, _
from statkit.data.arguments import Options, check_columns
from statkit.data.cells import FIRST_ROWS, TOTALS, as_cells, as_whole, distinct, is_total, tidy
from statkit.data.delimited import Delimited
from statkit.data.headers import Top, no_rows
from statkit.data.numbers import is_number
from statkit.data.problems import Doubt, Problem
from statkit.data.workbooks import Sheet

_ALSO_A_LEVEL = ("mean", "average", "medel", "평균")  # as in low, average, high


def find_table(
    sheet: Delimited | Sheet, options: Options
) -> tuple[pd.DataFrame, list[str], dict[int, str]]:
    """Return the table's cells by row and position, its columns' names, and its totals by row."""
    given, last = options.get("header_row", []), options.get("last_row")
    given = given if isinstance(given, list) else [given]
    top = Top(sheet.top(max(given, default=0) + FIRST_ROWS)[:last])
    header = given or top.find_header(named="names" in options)
    written = top.names(header)
    cells = _cut_out(sheet.body(top.end_of(header), written, options), written, sheet)
    names = options.get("names", [written[p] if p < len(written) else "" for p in cells])
    if "names" in options and not len(set(names)) == len(names) == cells.shape[1]:
        raise StatkitError(
            _("names= needs {count} different names, one a column.", count=cells.shape[1])
        )
    problems = [] if "names" in options else _check_names(cells, names, header, sheet)
    as_written = options.get("text") is True  # a list of people, say, which no model will see
    totals = {} if as_written else _total_rows(cells)
    if last is None and not as_written:
        problems += _check_end(cells, totals, sheet)
    elif list(totals) == list(cells.index[len(cells) - len(totals) :]):
        totals = {}  # last_row= has said that these are data
    if not (problems or as_written or "fill" in options):
        problems = _check_labels(cells, names)
    if problems:
        raise Doubt(*problems)
    check_columns(options, names)
    for p, name in zip(cells, names, strict=True):
        if name in options.get("fill", ()):
            cells[p] = as_whole(cells[p].ffill()) if cells[p].dtype == float else cells[p].ffill()
    return cells, names, totals


def _check_labels(cells: pd.DataFrame, names: list[str]) -> list[Problem]:
    """Name the first columns if they give a group's label in its first row only."""
    top, once = cells.head(10 * FIRST_ROWS), []
    for i, name in enumerate(names[:-1]):
        column = top.iloc[:, i]
        if column.nunique(dropna=False) == 1:
            continue
        starts, labels = column.notna(), column.dropna()
        if starts.all() or not starts.iloc[0] or (labels == labels.shift()).any():
            break
        # Either a column to the right starts anew at each label, or most rows lack a label.
        anew = top.iloc[:, i + 1 : i + 4].apply(lambda c, at=starts: (c == c.iloc[0]).equals(at))
        worded = not any(is_number(str(label)) for label in labels)
        if not (
            (len(labels) > 1 and anew.any()) or (worded and len(top) > 2 and starts.mean() <= 0.5)
        ):
            break
        once.append((name, starts.idxmin()))
    fill = [name for name, _row in once]
    message = N_(
        "Column {name!r} is empty in row {row}. Give fill={fill} if an empty cell means the label "
        "above it, or fill=[] if its value is missing."
    )
    return [Problem(_(message, name=n, row=r, fill=fill), {"fill": fill}, n) for n, r in once]


def _cut_out(cells: pd.DataFrame, header: list[str], sheet: Delimited | Sheet) -> pd.DataFrame:
    """Drop empty columns, notes beside the first rows, and repeats of the header."""
    names = {p: name for p, name in enumerate(header) if name}
    cells = cells[[p for p in cells if p in names or cells[p].count()]]
    for left, p in pairwise(cells):
        if p > left + 1 and _are_notes(cells.loc[:, p:], names.get(p, ""), sheet):
            cells = cells.loc[:, :left].dropna(how="all")
            break
    named = [p for p in cells if p in names]
    if named and cells.shape[1] > 1 and all(cells[p].dtype.kind == "O" for p in named):
        repeats = np.all([cells[p] == names[p] for p in named], axis=0)
        cells = as_cells(cells[~repeats]) if repeats.any() else cells
    if cells.empty:
        raise no_rows()
    return cells


def _are_notes(cells: pd.DataFrame, name: str, sheet: Delimited | Sheet) -> bool:
    """Say whether the cells beyond an empty column end early, and are unlike a column."""
    below = cells.index[cells.index > (cells.last_valid_index() or 0)]
    if below.empty or len(cells) - len(below) >= 30:
        return False
    unwritten = (len(row) <= cells.columns[0] for _n, row in sheet.written(below[:FIRST_ROWS]))
    return not name or name.endswith(":") or all(unwritten)


def _check_names(
    cells: pd.DataFrame, names: list[str], header: list[int], sheet: Delimited | Sheet
) -> list[Problem]:
    """Name the columns that have no name, or the same one."""
    better, messages = list(names), []
    for i, (position, name) in enumerate(zip(cells, names, strict=True)):
        if not name and not (i == 0 and len(names) > 1 and cells[position].is_unique):
            row = cells[position].first_valid_index() or cells.index[0]
            message = _(
                "Column {number} has {value!r} in row {row}, but no name in row {header}. "
                "Give it a name, or check sep= and header_row=.",
                number=position + 1,
                value=str(cells[position][row]),
                row=row,
                header=header[-1],
            )
            if all(position >= len(above) for _n, above in sheet.written(header)):
                return [Problem(message)]  # a stray separator has moved the row's values
        elif name in names[:i]:
            message = _(
                "Several columns are named {name!r} in row {row}. Rename them, or give the "
                "right header_row=.",
                name=name,
                row=header[-1],
            )
        else:
            continue
        messages.append(message)
        while better[i] in ("", *names, *better[:i]):
            better[i] = f"{better[i] or 'x'}_{i + 1}"
    arguments = {"header_row": header if header[1:] else header[0], "names": better}
    return [Problem(message, arguments) for message in dict.fromkeys(messages)]


def check_lengths(cells: pd.DataFrame, sheet: Delimited | Sheet) -> list[Problem]:
    """Name the rows that end before the last column."""
    last = cells.columns[-1]
    rows = [n for n, row in sheet.written(cells.index[cells[last].isna()]) if len(row) <= last]
    message = _(
        "Row {row} has fewer cells than the header, so its values may be in the wrong "
        "columns. Add the empty cells, or check sep=, header_row= and last_row=.",
        row=", ".join(map(str, rows[:8])),
    )
    return [Problem(message)] if len(rows) else []


def _total_rows(cells: pd.DataFrame) -> dict[int, str]:
    """Return the labels that announce a total, by row. A code may stand before the label."""
    for i, (_position, labels) in enumerate(cells.iloc[:, :4].items()):
        if labels.dtype.kind in "if":
            continue
        values = distinct(labels)
        if values.dtype == "str":  # a million ids, perhaps, most often ending in a digit
            values = values[~values.str[-1:].str.isdigit()]
            values = values[values.str.contains("|".join(TOTALS), case=False)]
        totals = [value for value in values.tolist() if is_total(str(value))]
        if totals and i and not labels.is_unique:
            totals = [label for label in totals if label.casefold() not in _ALSO_A_LEVEL]
        if totals and (found := labels[labels.isin(totals)].to_dict()):
            return found
    return {}


def _check_end(
    cells: pd.DataFrame, totals: dict[int, str], sheet: Delimited | Sheet
) -> list[Problem]:
    """Name closing rows that are labelled as totals, or hold nothing but a text."""
    tail = cells.tail(FIRST_ROWS)
    alone = tail.index[tail.iloc[:, 1:].isna().all(axis="columns") & (tail.shape[1] > 1)]
    labels = dict(totals)
    for n, row in sheet.written(alone if tail.index[-1] in alone else []):
        first = tail.loc[n].iloc[0]
        if isinstance(first, str) and not is_number(first) and sum(bool(tidy(c)) for c in row) == 1:
            labels[n] = first
    start = len(tail)
    while start > 1 and tail.index[start - 1] in labels:
        start -= 1
    return [_footer(tail.index, start, labels[tail.index[start]])] if start < len(tail) else []


def check_sums(table: pd.DataFrame, rows: pd.Index) -> list[Problem]:
    """Name a last row that is the sum of the others: a fit takes it for one huge observation."""
    for _name, column in table.items():
        if column.dtype.kind in "if":
            above, last = column.to_numpy()[:-1], column.iloc[-1]
            summed = not (above > last).any() and np.isclose(np.nansum(above), last, 1e-9, 0)
            if summed and not (above < 0).any() and (above > 0).sum() > 3:
                return [_footer(rows, len(rows) - 1, last)]
    return []


def _footer(rows: pd.Index, start: int, value: object) -> Problem:
    before, last = int(rows[start - 1]), int(rows[-1])
    message = _(
        "Row {row} ({value!r}) looks like a total or a note. Give last_row={before} to stop "
        "above it, or last_row={last} to read it as data.",
        row=rows[start],
        value=str(value),
        before=before,
        last=last,
    )
    return Problem(message, {"last_row": before}, choices=[before, last])
