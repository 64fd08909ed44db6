"""Find the rows that name the columns, among a file's titles and other small tables."""

import re
from collections.abc import Sequence
from itertools import pairwise

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.data.cells import Row, is_total
from statkit.data.columns import MISSING
from statkit.data.dates import DATE
from statkit.data.numbers import UNIT, is_number
from statkit.data.problems import Doubt, Problem

_YEAR = re.compile(r"(1[789]|20)\d\d(\D.*)?")
_UNIT_OR_ID = re.compile(r"[(\[{].*[)\]}]")


def _is_value(cell: str) -> bool:
    return is_number(UNIT.sub("", cell)) or bool(DATE.match(cell))


def no_rows() -> StatkitError:
    return StatkitError(
        _("The file has no rows of data under a header. Check that it is the right file.")
    )


def _two_rows(rows: list[int], n: int) -> Doubt:
    message = _(
        "Both row {first} and row {row} look like names. Give header_row={row} if the "
        "first is a title, or header_row={both} if they name the columns together.",
        first=rows[0],
        row=n,
        both=[*rows, n],
    )
    return Doubt(Problem(message, {"header_row": [*rows, n]}))


class Top:
    """The first rows of a file that hold anything, by their numbers."""

    def __init__(self, rows: list[Row]) -> None:
        self.width = max(map(len, rows), default=0)
        padded = ([*map(str, row)] + [""] * (self.width - len(row)) for row in rows)
        self.rows = {number: row for number, row in enumerate(padded, 1) if any(row)}
        self.filled = {number: sum(map(bool, row)) for number, row in self.rows.items()}
        widest = max(self.filled.values(), default=0)
        # Titles fill at most half of a row. Row labels may have no name.
        self.wide = [n for n in self.rows if self._fullness(n) > widest / 2]

    def _fullness(self, n: int) -> int:
        return self.filled[n] + (not self.rows[n][0] and all(self.rows[n][1:]))

    def _numbers(self, n: int) -> list[str]:
        return [cell for cell in self.rows[n] if is_number(cell)]

    def _names_over_values(self, n: int) -> list[str]:
        """Return a row's words that stand over numbers or dates, or none if it may be data."""
        if n > self.wide[0] and is_total(self.rows[n][0]):
            return []
        below = [self.rows[m] for m in self.rows if m > n][:30]
        names = []
        for position, cell in enumerate(self.rows[n]):
            column = [row[position] for row in below if row[position] not in ("", *MISSING)]
            if cell in column or cell in MISSING or _is_value(cell):
                return []
            if cell and column and 2 * sum(map(_is_value, column)) > len(column):
                names.append(cell)
        return names if all(re.search(r"[^\W\d]|%", name) for name in names) else []

    def find_header(self, named: bool) -> list[int]:
        """Return the rows of the header. With `names=` given, the file should have none."""
        if not self.rows:
            raise no_rows()
        if named:
            if self._names_over_values(n := self.wide[0]):
                said = _("Row {row} has names too. Give header_row={row} to replace them.", row=n)
                raise Doubt(Problem(said, {"header_row": n}))
            return []
        header, observations = self.wide[0], 0
        for above, n in pairwise(self.wide[:30]):
            apart = any(m not in self.rows for m in range(above, n))
            if self._replaces(n, header, observations, apart):
                header, observations = n, 0
            else:
                observations += any(map(_is_value, self.rows[n]))
        rows = [header]
        while self._continues(rows):
            rows.append(rows[-1] + 1)
        names = [name for name in self.names(rows)[1:] if name]
        if self.filled.get(header - 1, 0) > 1 and len(set(names)) < len(names):
            rows.insert(0, header - 1)  # groups, such as years, over repeated names
        if rows == [header] and self._numbers(header) and self.end_of(rows):
            raise Doubt(self._numbers_in_header(header))
        return rows

    def end_of(self, header: list[int]) -> int:
        """Return the last row above the data."""
        end = header[-1] if header else self.wide[0] - 1
        if end >= max(self.rows, default=0):
            raise no_rows()
        return end

    def _replaces(self, n: int, header: int, observations: int, apart: bool) -> bool:
        """Say whether row n shows the header so far to be a title, or a table about the table.

        That header has some `observations` under it, and an empty row may set row n `apart`.
        """
        if observations and not apart:
            return False
        row, names = self.rows[n], self._names_over_values(n)
        if apart and names:
            if self._numbers(header):
                return observations < 10
            reshaped = [*map(bool, row)] != [*map(bool, self.rows[header])]
            return observations <= 1 if reshaped else not observations and len(names) > 1
        fuller = self._fullness(n) > self._fullness(header) or self.rows[header][0][:2] == "# "
        wordy = bool(names) or (apart and not any(map(_is_value, row)))
        return fuller and wordy and not observations

    def _continues(self, rows: list[int]) -> bool:
        """Say whether the next row is a part of the header too."""
        n, first = rows[-1] + 1, self.rows[rows[0]]
        row, later = self.rows.get(n), [self.rows[m] for m in self.rows if m > n]
        if not row or not later or row == first or len(rows) > 4:
            return False
        names = self._names_over_values(n)
        corner = row[0] == first[0] and not any(r[0] == row[0] for r in later)
        if corner and not _is_value(row[0]) and (row[0] or names):
            return True  # the corner is merged, or repeated
        # Under names that span columns, or beside one that spans rows, numbers may be names too.
        spans = len(set(first[1:]) - {""}) < sum(map(any, [*zip(first, row, strict=True)][1:]))
        own = [p for p, cell in enumerate(row) if cell not in ("", first[p])]
        under = [p for p, cell in enumerate(row) if first[p] and p not in own]
        beside = any(all(r[p] not in ("", first[p]) for r in later[:5]) for p in under)
        years = [p for p in own if _YEAR.fullmatch(row[p]) and not _YEAR.fullmatch(later[0][p])]
        all_years = len(years) == len(own) > 1
        if len(rows) == 1 and spans and all_years:
            return True
        if len(rows) == 1 and beside and (spans or all_years) and not names:
            raise _two_rows(rows, n)
        questions = [cell for cell in row if re.search(r"\w\?$", cell)]
        if 2 * len(questions) > self.filled[n] and not any("?" in "".join(r) for r in later[:3]):
            return True
        if not names or self._numbers(rows[0]):
            return False
        several = len(set(names)) > 1
        units = all(map(_UNIT_OR_ID.fullmatch, filter(None, row)))
        if units or set(names) & set(questions) or (several and first[0] and not row[0]):
            return True
        if several or all(" " in cell for cell in row):
            raise _two_rows(rows, n)
        return False

    def _numbers_in_header(self, n: int) -> Problem:
        numbers = self._numbers(n)
        message = _(
            "Row {row} should name the columns, but has the number {value!r}. Say which row has "
            "the names, as in header_row={row}, or give names= if none has.",
            row=n,
            value=numbers[0],
        )
        above = [cell for cell in self.rows.get(n - 1, ()) if cell]
        if above and not self.rows[n - 1][0] and all(map(_YEAR.fullmatch, above)):
            return Problem(message, {"header_row": n - 1})  # years, and no names for the labels
        named = next((m for m in self.wide[1:10] if self._names_over_values(m)), None)
        years = all(map(_YEAR.fullmatch, numbers)) and not is_number(self.rows[n][0])
        if named or years or self._fullness(n) > 2 * len(numbers) + 2:
            return Problem(message, {"header_row": named or n})
        used = sum(map(any, zip(*self.rows.values(), strict=True)))
        return Problem(message, {"names": [f"x{i + 1}" for i in range(used)]})

    def names(self, header: Sequence[int]) -> list[str]:
        """Join the header's rows into one name a column. A survey's questions are left out."""
        rows = [[" ".join(c.split()) for c in self.rows[n]] for n in header if n in self.rows]
        if len(rows) < 2:
            return rows[0] if rows else [""] * self.width
        if all(rows[0]) and len(set(rows[0])) == self.width:
            rows[1:] = [
                r for r in rows[1:] if not any("?" in c or "{" in c or c.count(" ") > 2 for c in r)
            ]
        names, groups = [], [""] * len(rows)
        for cells in zip(*rows, strict=True):
            # A group's name stands over its first column only, so it is carried to the right.
            groups = [cell or left for cell, left in zip(cells, groups, strict=True)]
            parts = dict.fromkeys(filter(None, [*groups[:-1], cells[-1]]))
            names.append(" ".join(parts) if any(cells) else "")
        return names
