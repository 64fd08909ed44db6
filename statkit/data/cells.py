"""Cells as every format hands them over: tidy text, or a float that a workbook stored."""

import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd

Row = list[Any]
FIRST_ROWS = 200  # enough to see how a file is laid out
UNSAVED = "#FORMULA!"  # stands for a formula that was saved without its value
TOTALS = (
    *("total", "grandtotal", "sum", "mean", "average", "summa", "s:a", "totalt", "totalsumma"),
    *("medel", "medelvärde", "genomsnitt", "samtliga", "riket", "helariket", "helalandet"),
    *("계", "합계", "총계", "소계", "총합계", "평균", "전체", "전국"),
)
_TOTAL = re.compile(rf"[\d.-]*({'|'.join(TOTALS)})(antal|totalt|\(.*\))?[:*]*")


def tidy(cell: Any) -> Any:
    """Drop padding and invisible marks, and join å and Hangul, to match what a student types."""
    if isinstance(cell, str) and not cell.isascii():
        visible = cell.replace("\ufeff", "").replace("\u200b", "").replace("\u00a0", " ")
        cell = unicodedata.normalize("NFC", visible)
    return cell.strip() if isinstance(cell, str) else cell


def tidy_column(cells: pd.Series) -> pd.Series:
    """Tidy a column of text, with empty cells missing.

    It becomes categorical, so that each value is looked at once. A long column of ids or times
    would gain nothing, and stays as it is if it is tidy.
    """
    if len(cells) > 10_000 and cells.dtype == "str" and _are_tidy_ids(cells.dropna()):
        return cells
    codes, values = pd.factorize(cells)
    tidied = [None if (cell := tidy(value)) == "" else cell for value in values.tolist()]
    merged, values = pd.factorize(np.array(tidied, dtype=object))
    if len(values) < len(tidied):
        codes = np.append(merged, -1)[codes]
    levels = pd.Categorical.from_codes(codes, pd.Index(values, dtype=object), validate=False)
    return pd.Series(levels, cells.index)


def _are_tidy_ids(cells: pd.Series) -> bool:
    varied = cells.iloc[:2000].nunique() > 1000
    return varied and cells.str.isascii().all() and cells.str.strip().equals(cells)


def distinct(cells: pd.Series) -> pd.Series:
    """Return the values to look at in a column from `tidy_column`."""
    if cells.dtype == "category":
        return pd.Series(cells.cat.categories, dtype=object)
    return cells.reset_index(drop=True)


def as_cells(table: pd.DataFrame) -> pd.DataFrame:
    """Tidy the columns that are not numbers already."""
    columns = {p: tidy_column(c) if c.dtype.kind == "O" else c for p, c in table.items()}
    return pd.DataFrame(columns, table.index, copy=False)


def is_total(label: str) -> bool:
    short = re.sub(r"\b(summa|totalt|samtliga) .*", r"\1", label.casefold())
    return bool(_TOTAL.fullmatch(short.replace(" ", "")))


def as_whole(column: pd.Series) -> pd.Series:
    """Make integers of floats, if nothing is lost."""
    whole = (column.abs() < 2**53).all() and (column % 1 == 0).all()
    return column.astype("int64") if whole else column
