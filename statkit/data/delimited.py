"""The cells of a text file. Rows are counted from 1, as a spreadsheet shows them."""

import csv
import io
import re
import warnings
from codecs import BOM_UTF8
from collections.abc import Collection, Iterable, Iterator
from itertools import compress, islice
from typing import Any

import numpy as np
import pandas as pd

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.data.arguments import Options, marks_of
from statkit.data.cells import FIRST_ROWS, Row, as_cells, as_whole, tidy
from statkit.data.columns import MISSING, plain_numbers
from statkit.data.separators import find_separator
from statkit.data.sources import check_size, not_a_table

_HINT = re.compile(r'"?sep=([\t ,:;|])"?[\t;,]*\s*')  # a first line that is meant for Excel


class Delimited:
    """A CSV or TSV text. Its `top` shows the layout, and pandas then reads the `body`."""

    mark: str | None = None  # the decimal mark of the columns that pandas has converted

    def __init__(self, content: bytes, sep: str | None, path: Any = None) -> None:
        """Take UTF-8, and the `path` if it holds the same: only a path is read on several cores."""
        lone = ((b[:-1] == ord("\r")) & (b[1:] != ord("\n")) for _start, b in _blocks(content, 1))
        if b"\r" in content and any(each.any() for each in lone):  # an old Mac's line endings
            content, path = re.sub(rb"\r*\n|\r", b"\n", content), None
        self.content, self.path = content, path
        lines = content[:200_000].decode("utf-8-sig", "ignore").replace("\r", "").split("\n")
        hint = _HINT.fullmatch(lines[0])
        self.sep = sep or (hint[1] if hint else find_separator(lines[:FIRST_ROWS]))
        self.skipped = 1 if hint else 0
        ends = sum(np.count_nonzero(block == ord("\n")) for _start, block in _blocks(content))
        self.line_count = int(ends) + (not content.endswith(b"\n"))
        self.one_row_a_line = b'"' not in content

    def top(self, count: int) -> list[Row]:
        rows = list(islice(self._split(self._lines()), count))
        check_size(cells=len(rows) * max(map(len, rows), default=0))
        if any("\n" in cell for row in rows for cell in row):  # a lone quote swallows rows
            rows = list(islice(self._split(self._lines(), strict=True), count))
        quoted = all(line.startswith(b'"') for line in islice(self._lines(), 2))
        if quoted and rows and {len(row) - 1 for row in rows[1:]} == {len(rows[0])}:
            rows[0].insert(0, "")  # R's write.table leaves out the cell above the row labels
        return [[tidy(cell) for cell in row] for row in rows]

    def body(self, after: int, names: list[str], options: Options) -> pd.DataFrame:
        """Return the rows below row `after`, but not the empty ones.

        pandas converts the columns of plain numbers, which is many times quicker than `Column`.
        """
        last = options.get("last_row")
        first = self.top(after + FIRST_ROWS)[after:last]
        self.mark, plain = plain_numbers(first, names, options, self.sep)
        if any(plain.values()) and self._has_codes():
            plain = {p: may_hide for p, may_hide in plain.items() if not may_hide}
        gaps = {p: [*MISSING, *marks_of(options, names[p])] for p in plain}
        width = max(map(len, [names, *first]))
        cells = self._parse(after, last, width, gaps, [])
        if texts := [p for p, column in cells.items() if not _is_safe(column, p in plain)]:
            gaps = {p: gaps[p] for p in gaps if p not in texts}
            cells = self._parse(after, last, cells.shape[1], gaps, texts)
        cells = as_cells(cells)
        self.one_row_a_line |= self.line_count == self.skipped + after + len(cells)
        if not self.one_row_a_line:
            self._widest(last)
        if all(column.hasnans for _p, column in cells.items()):  # a row of NA is not empty
            bare = cells.index[cells.isna().all(axis="columns")]
            cells = cells.drop([n for n, row in self.written(bare) if not any(map(tidy, row))])
            for p in cells.select_dtypes(float):  # to pandas, the empty rows were gaps
                cells[p] = as_whole(cells[p]) if plain.get(p) else cells[p]
        return cells

    def written(self, numbers: Collection[int]) -> Iterator[tuple[int, Row]]:
        """Yield some rows as they are written, for what pandas does not tell."""
        wanted = np.bincount(np.asarray(numbers, int))[1:].astype(bool).tobytes()
        if self.one_row_a_line:
            rows = self._split(compress(self._lines(), wanted))
        else:
            rows = compress(self._split(self._lines()), wanted)
        return zip(numbers, rows, strict=False)

    def _parse(
        self, after: int, last: int | None, width: int, gaps: dict[int, list[str]], texts: list[int]
    ) -> pd.DataFrame:
        """Let pandas type the columns but `texts`. `gaps` has some columns' marks for missing."""
        check_size(cells=(min(self.line_count, last or self.line_count) - after) * width)
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                cells = pd.read_csv(
                    self.path or io.BytesIO(self.content),
                    compression=None,
                    sep=self.sep,
                    decimal=self.mark or "\1",
                    names=range(width),
                    skiprows=self.skipped + after,
                    nrows=last and last - after,
                    dtype=dict.fromkeys(texts, str) or None,
                    na_values={p: ["", *gaps.get(p, ())] for p in range(width)},
                    keep_default_na=False,
                    skipinitialspace=True,
                    skip_blank_lines=False,
                )
        except pd.errors.ParserError:
            if (widest := self._widest(last)) <= width:
                raise not_a_table() from None
            return self._parse(after, last, widest, gaps, texts)
        return cells.set_axis(range(after + 1, after + 1 + len(cells)))

    def _widest(self, last: int | None) -> int:
        """Go through every row, which also refuses a lone quotation mark that swallows rows."""
        return max(map(len, islice(self._split(self._lines(), strict=True), last)))

    def _lines(self) -> Iterator[bytes]:
        file = io.BytesIO(self.content)
        file.seek(len(BOM_UTF8) if self.content.startswith(BOM_UTF8) else 0)
        return islice(file, self.skipped, None)

    def _split(self, lines: Iterable[bytes], strict: bool = False) -> Iterator[Row]:
        texts, count = map(bytes.decode, lines), 0
        try:
            for row in csv.reader(texts, delimiter=self.sep, skipinitialspace=True, strict=strict):
                count += 1
                yield row
        except csv.Error:
            raise StatkitError(
                _(
                    "Row {row} has a quotation mark that does not close at the end of its cell. "
                    "Correct it, or give the right separator with sep=.",
                    row=count + 1,
                )
            ) from None

    def _has_codes(self) -> bool:
        """Say whether any cell is digits with a leading zero, which pandas would drop."""
        code = re.compile(rb'0\d+([.,]\d+)?[" ]*([\r\n%b]|$)' % self.sep.encode())
        for start, block in _blocks(self.content, overlap=2):
            begins = (block[:-2] < ord("-")) | (block[:-2] == ord(self.sep))
            zeros = np.flatnonzero(begins & (block[1:-1] == ord("0")) & (block[2:] - ord("0") < 10))
            zeros = zeros[block.take(zeros + 3, mode="clip") != ord(":")]  # not the hour in 08:15
            if any(code.match(self.content, zero) for zero in (start + zeros + 1).tolist()):
                return True
        return False


def _blocks(content: bytes, overlap: int = 0) -> Iterator[tuple[int, np.ndarray]]:
    """Yield blocks that fit the processor's cache, and where each starts."""
    octets, size = np.frombuffer(content, np.uint8), 2**17
    return ((i, octets[i : i + size + overlap]) for i in range(0, len(octets), size))


def _is_safe(column: pd.Series, plain: bool) -> bool:
    """Say whether pandas left a column as it is written, or found the numbers that we expected."""
    if column.dtype.kind not in "if":
        return pd.api.types.infer_dtype(column) == "string"
    largest = max(np.fmax.reduce(column.to_numpy()), -np.fmin.reduce(column.to_numpy()))
    return np.isnan(largest) or (plain and largest < 1e15)  # not a long code, or the word inf
