"""From a column of cells to numbers, dates, truth values or text."""

import re
from collections.abc import Callable, Collection
from functools import cached_property

import numpy as np
import pandas as pd

from statkit.base.errors import StatkitError
from statkit.base.language import N_, _

# Not "-": Swedish and Korean official tables write it for zero, others for a missing value.
MISSING = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A", "#SAKNAS!", ".", ".."}
TRUTH = {"TRUE": True, "FALSE": False, "SANT": True, "FALSKT": False}

_SPACES, _MINUSES = " \u2009\u202f'’", "−–－"
_NUMBER = {  # by decimal mark; the other mark may stand between thousands
    mark: re.compile(
        rf"[-+{_MINUSES}]?(?=[{mark}]?\d)(\d*|[1-9]\d?\d?([{_SPACES}{other}])\d{{3}}(\2\d{{3}})*)"
        rf"([{mark}]\d*)?([eE][-+{_MINUSES}]?\d+)?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}
# What formats add to a number. CP949 stores the won sign as a backslash.
_UNIT = re.compile(r"[₩￦\\$€£%()<>\s]|kr|SEK|:-|-$|[천만억]?원")
_CODE = re.compile(r"0\d+|\d{16,}")  # as a number it would lose its zeros or its last digits
_DATE = re.compile(r"^(\d{4})[-/.] ?(\d\d?)[-/.] ?(\d\d?)\.?(?=([ T]\d\d?:[\d:.]+)?$)")
_SHAPE = str.maketrans("23456789", "11111111")

_THOUSAND = N_(
    "Column {name!r} has {value!r} in row {row}, which may have decimals or thousands. "
    "Give the file's decimal mark: decimal=',' or decimal='.'."
)
_OTHER_MARK = N_(
    "Column {name!r} has {value!r} in row {row}, which does not fit the decimal mark {mark!r}. "
    "Use one mark in the whole column and give it with decimal=, or keep the column as text "
    "with text=[{name!r}]."
)
_NOT_A_NUMBER = N_(
    "Column {name!r} seems to hold numbers, but has {value!r} in row {row}. Write plain numbers "
    "without units, or give missing=[{value!r}] if it marks a missing value, text=[{name!r}] if "
    "the column is text, or header_row= and last_row= if the row is outside the table."
)
_MISSING_OR_LEVEL = N_(
    "Column {name!r} has {value!r} in row {row}. Give missing=[{value!r}] if it marks a missing "
    "value, or text=[{name!r}] if it is a category."
)


def is_number(cell: str | float) -> bool:
    """Say whether a cell is a number with either decimal mark."""
    return isinstance(cell, float) or any(form.fullmatch(cell) for form in _NUMBER.values())


class Column:
    """A column's cells. Each distinct value is looked at once, which keeps long files quick."""

    def __init__(self, name: str, cells: pd.Series, missing: Collection[str]) -> None:
        self.name, self.rows = name, cells.index
        self.codes, distinct = cells.factorize()
        self.values = pd.Series([str(cell).strip() for cell in distinct.tolist()], dtype=object)
        self.values = self.values[~self.values.isin({"", *missing})]
        self.marked = self.values.isin(MISSING)
        stored = np.array([type(cell) is float for cell in distinct.tolist()])[self.values.index]
        self.stored, self.written = self.values[stored], self.values[~stored & ~self.marked]

    @cached_property
    def shapes(self) -> set[str]:
        """The few patterns, such as '11,01', that the many written values follow."""
        joined = "\0".join(self.written.tolist()).translate(_SHAPE)
        return set(joined.split("\0")) - {""}

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks with which every written value is a number."""
        return {mark for mark, form in _NUMBER.items() if all(map(form.fullmatch, self.shapes))}

    def as_text(self) -> pd.Series:
        return self._spread(self.values).infer_objects()

    def convert(self, decimal: str | None, likely: set[str]) -> pd.Series:
        """Read the column. `likely` holds the decimal marks that the rest of the file uses."""
        if self.marks or all(map(is_number, self.shapes)):
            if all(map(str.isdigit, self.shapes)) and any(map(_CODE.fullmatch, self.shapes)):
                return self._spread(self.values[~self.marked]).infer_objects()
            return self._numbers(decimal or self._find_mark(likely))
        if all(shape.upper() in TRUTH for shape in self.shapes) and self.stored.empty:
            truth = self._spread(self.written.str.upper().map(TRUTH))
            return truth.astype("boolean" if truth.hasnans else bool)
        if all(map(_DATE.match, self.shapes)) and self.stored.empty:
            iso = self.written.str.replace(_DATE, r"\1-\2-\3", regex=True)
            dates = pd.to_datetime(iso, format="ISO8601", errors="coerce")
            if not dates.hasnans:
                return self._spread(dates)
        if self._mostly_numbers():
            self._refuse(_NOT_A_NUMBER, self.written, lambda value: not is_number(value))
        self._refuse(_MISSING_OR_LEVEL, self.values[self.marked], bool)
        return self.as_text()

    def _mostly_numbers(self) -> bool:
        """Say whether half of the rows, or of the distinct values, look like numbers."""
        present = self.values[~self.marked]
        numeric = [is_number(_UNIT.sub("", value)) for value in present.tolist()]
        rows = np.bincount(self.codes)[present.index]
        return bool(max(np.mean(numeric), np.average(numeric, weights=rows)) >= 0.5)

    def _find_mark(self, likely: set[str]) -> str:
        marks = self.marks if len(self.marks) == 1 else likely
        if marks != {"."} and self.marks:
            # 1,234 needs evidence. Among decimal commas, 1.234 may be a slip of the finger.
            doubt = re.compile(r"\D?[1-9]\d?\d?" + (r"\." if marks == {","} else "[.,]") + r"\d{3}")
            if any(map(doubt.fullmatch, self.shapes)):
                self._refuse(_THOUSAND, self.written, doubt.fullmatch)
        return "," if marks == {","} else "."

    def _numbers(self, mark: str) -> pd.Series:
        if mark not in self.marks:
            fits = _NUMBER[mark].fullmatch
            self._refuse(_OTHER_MARK, self.written, lambda value: not fits(value), mark=mark)
        plain = dict.fromkeys(_SPACES + ".,") | {mark: "."} | dict.fromkeys(_MINUSES, "-")
        joined = "\0".join(self.written.tolist()).translate(str.maketrans(plain))
        written = np.array(joined.split("\0") if joined else [], dtype=float)
        numbers = pd.Series(written, self.written.index).combine_first(self.stored.astype(float))
        column = self._spread(numbers)
        whole = self.stored.empty and not any(c in joined for c in ".eE")
        return column.astype("int64") if whole and (column.abs() < 2**53).all() else column

    def _spread(self, distinct: pd.Series) -> pd.Series:
        """Give each row the reading of its cell, or a missing value where there is none."""
        every = distinct.reindex(range(self.codes.max() + 1))
        return every.take(self.codes).reset_index(drop=True)

    def _refuse(
        self, message: str, values: pd.Series, wrong: Callable[[str], object], **details: str
    ) -> None:
        """Refuse the first wrong value, if there is one."""
        for code, value in values.items():
            if wrong(value):
                row = self.rows[np.argmax(self.codes == code)]
                raise StatkitError(_(message, name=self.name, value=value, row=row, **details))


def likely_marks(columns: Collection[Column], sep: str | None) -> set[str]:
    """Return the decimal marks that these columns show their file to use."""
    proven = {mark for column in columns if len(column.marks) == 1 for mark in column.marks}
    commas = any("," in shape for column in columns if column.marks for shape in column.shapes)
    return {"."} if sep == "," and not proven and not commas else proven
