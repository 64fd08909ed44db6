"""From a column of cells to numbers, dates, truth values or text."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from functools import cached_property
from itertools import zip_longest
from typing import Any

import pandas as pd

from statkit.base.language import N_, _
from statkit.data import dates
from statkit.data.arguments import Options, is_text, marks_of
from statkit.data.cells import FIRST_ROWS, UNSAVED, Row, as_whole, distinct, is_total, tidy_column
from statkit.data.numbers import MINUSES, NUMBER, SPACES, is_number, look_like_numbers
from statkit.data.problems import Doubt, Problem

# Not "-": Swedish and Korean official tables write it for zero, others for a missing value.
MISSING = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A", "#SAKNAS!", ".", ".."}
TRUTH = {"TRUE": True, "FALSE": False, "SANT": True, "FALSKT": False}

_CODE = re.compile(r"0\d+|\d{16,}")  # as a number it would lose its zeros or its last digits
_CLOCK = re.compile(r"\d\d?[.,]\d\d+")  # only a leading zero tells 08.30 from a number
_PADDED = re.compile(r"0\d[.,]\d\d|00\d+[.,]")
_AROUND = re.compile(r"^([₩￦\\$€£]?) ?(.*?) ?(%|t?kr|SEK|:-|€|[천만억]?원|)$")

_THOUSAND = N_("It may have decimals or thousands. Give decimal=',' or decimal='.'.")
_OTHER_MARK = N_(
    "That does not fit the decimal mark {mark!r}. Use one mark in the whole column and give it "
    "with decimal=, or keep the column as text with text={column}."
)
_ODD = N_(
    "The rest seem to be numbers or dates. Correct it, or give missing= if it marks a missing "
    "value, or text={column} if the column is text."
)
_WITH_UNIT = N_("Give numbers={column} to read the numbers without units, or else text={column}.")
_MISSING_OR_LEVEL = N_("Give missing= if it marks a missing value, or text={column} if a category.")
_DAY_OR_MONTH = N_("Give dates='dmy' if the day comes first, or dates='mdy' if the month does.")
_MONTH_OR_NUMBER = N_("Give numbers={column} if it is a number, or dates='ymd' if it is a month.")
_TIME_OR_NUMBER = N_("Give numbers={column} if it is a number, or text={column} if a time or code.")
_NO_VALUE = N_(
    "That is a formula with no saved value. Open the file in a spreadsheet program and save it, "
    "or read such cells as missing."
)


def type_columns(
    cells: pd.DataFrame,
    names: list[str],
    options: Options,
    sep: str | None,
    mark: str | None,
    totals: Collection[int],
) -> tuple[pd.DataFrame, list[Problem]]:
    """Give each column its type. pandas may have converted some, with the decimal `mark`."""
    cells = cells.set_axis(names, axis="columns")
    read, problems = dict(cells.reset_index(drop=True).items()), []
    columns = [Column(name, c, options) for name, c in cells.items() if c.dtype.kind == "O"]
    likely = {mark} if mark else _likely_marks(columns, sep)
    for column in columns:
        try:
            read[column.name] = column.convert(likely, sep, totals)
        except Doubt as doubt:
            problems += doubt.problems
    read = {name: blank(column, marks_of(options, name)) for name, column in read.items()}
    return pd.DataFrame(read, copy=False), problems


def plain_numbers(
    first: list[Row], names: list[str], options: Options, sep: str
) -> tuple[str | None, dict[int, bool]]:
    """From a long file's first rows, tell its decimal mark and which columns pandas can convert.

    Those are given by position, each with whether it may hide a leading zero.
    """
    if len(first) < FIRST_ROWS or "names" in options:
        return None, {}
    cells = (tidy_column(pd.Series(each)) for each in zip_longest(*first, fillvalue=""))
    columns = [Column(name, each, options) for name, each in zip(names, cells, strict=False)]
    marks = {options["decimal"]} if "decimal" in options else _likely_marks(columns, sep)
    mark = marks.pop() if len(marks) == 1 else None
    form = re.compile(r"-?(?!0\d)\d{1,15}" + (rf"([{mark}]\d+)?([eE][-+]?\d+)?" if mark else ""))
    plain = {
        p: column.all(lambda value: value.lstrip("-").isdigit()) or column.all(_CLOCK.fullmatch)
        for p, column in enumerate(columns)
        if column.numeric and column.all(form.fullmatch) and column.undivided is None
    }
    return mark if plain else None, plain


def _likely_marks(columns: list["Column"], sep: str | None) -> set[str]:
    """Return the decimal marks that these columns show their file to use."""
    numeric = [column for column in columns if column.numeric]
    proven = {mark for column in numeric if len(column.marks) == 1 for mark in column.marks}
    commas = any("," in value for column in numeric for value in column.written)
    return {"."} if sep in (",", " ") and not proven and not commas else proven


class Column:
    """A column's distinct values, as they are `written` or as the floats of a workbook."""

    def __init__(self, name: str, cells: pd.Series, options: Options) -> None:
        self.name, self.cells, self.options = name, cells, options
        values = distinct(cells).dropna()
        self.values = values[~values.isin(marks)] if (marks := marks_of(options, name)) else values
        self.present = self.values[~self.values.isin(MISSING)]
        if name in options.get("numbers", ()):
            self.present = _without_unit(self.present)
        self.written = self.present
        if values.dtype == object:
            self.written = self.present[[type(value) is str for value in self.present]]

    def all(self, fits: Callable[[str], object]) -> bool:
        """Look at a few values first, which mostly spares a list of a million."""
        return all(map(fits, self.written.iloc[:20])) and all(map(fits, self.written.tolist()))

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks with which every written value is a number."""
        return {mark for mark, form in NUMBER.items() if self.all(form.fullmatch)}

    @cached_property
    def undivided(self) -> pd.Series | None:
        return dates.undivided(self.present, self.options.get("dates"))

    @property
    def numeric(self) -> bool:
        as_text = is_text(self.options, self.name) or self.written.empty
        return not as_text and bool(self.marks) and dates.dotted_months(self.present) is None

    def convert(self, likely: set[str], sep: str | None, totals: Collection[int]) -> pd.Series:
        """Read the column. `likely` holds the decimal marks that the rest of the file uses."""
        only_text = len(self.written) == len(self.present)
        if is_text(self.options, self.name):
            return self._spread(self.values if only_text else self.values.map(str))
        if self.name in self.options.get("numbers", ()):
            return self._as_numbers(likely, sep)
        if sep is None and len(unsaved := self.written[self.written == UNSAVED]):
            raise self._doubt(_NO_VALUE, unsaved, missing={self.name: [UNSAVED]})
        if self.undivided is not None:
            return self._spread(self.undivided)
        if self.marks and len(padded := self._such(_PADDED.match)):
            raise self._doubt(_TIME_OR_NUMBER, padded, text=[self.name])
        if self.all(str.isdigit) and any(map(_CODE.fullmatch, self.written)):
            return self._spread(self.present.astype(str))
        if (months := dates.dotted_months(self.present)) is not None:
            return self._as_months(self._spread(months))
        if self.marks or self.all(is_number):
            return self._as_numbers(likely, sep)
        if only_text and (days := self._dates()) is not None:
            return self._spread(days)
        if only_text and self.all(lambda value: value.upper() in TRUTH):
            truth = self._spread(self.written.str.upper().map(TRUTH))
            return truth.astype("boolean" if truth.hasnans else bool)
        self._check_text(any(is_total(str(cell)) for cell in self.cells[list(totals)[:50]]))
        return self._spread(self.values if only_text else self.values.map(str))

    def _check_text(self, has_total: bool) -> None:
        """Doubt text that has NA, or is mostly numbers or dates and has no total's label."""
        sample = Counter(self.cells.iloc[:: len(self.cells) // 500 + 1].dropna().tolist())
        for mark in *MISSING, *marks_of(self.options, self.name):
            del sample[mark]
        texts = [str(value) for value in sample]
        if not has_total and look_like_numbers(texts, list(sample.values())):
            raise self._odd(is_number)
        dated = [text for text in texts if dates.DATE.match(text) and re.search(r"\d{4}", text)]
        if 2 * len(dated) >= len(texts) > 0 and not (has_total or self.all(dates.DATE.match)):
            raise self._odd(dates.DATE.match)
        if len(self.present) < len(self.values):
            marked = self.values.drop(self.present.index)
            marks = marked.unique().tolist()
            if marks == ["NA"] and all(re.fullmatch("[A-Z]{2,4}", text) for text in texts):
                raise self._doubt(_MISSING_OR_LEVEL, marked, text=[self.name])  # Namibia
            raise self._doubt(_MISSING_OR_LEVEL, marked, missing={self.name: marks})

    def _as_months(self, months: pd.Series) -> pd.Series:
        order = self.options.get("dates")
        if order != "ymd" and not dates.follow_the_calendar(months):
            ordered = not order and months.nunique() > 1 and months.is_monotonic_increasing
            remedy = {"dates": "ymd"} if ordered else {"numbers": [self.name]}
            raise self._doubt(_MONTH_OR_NUMBER, self.present, **remedy)
        return months

    def _dates(self) -> pd.Series | None:
        order = self.options.get("dates")
        read = dates.readings(self.written, order)
        whole = [days for days in read if not days.hasnans]
        if len(whole) == 2 and not whole[0].equals(whole[1]):
            raise self._doubt(_DAY_OR_MONTH, self.written, ["dmy", "mdy"], dates="dmy")
        best = min(read, key=lambda days: days.isna().sum(), default=None)
        if best is not None and best.hasnans:
            if best.isna().mean() > 0.5 and not order:
                return None  # codes that merely have the shape of dates
            raise self._doubt(_ODD, self.written[best.isna()], text=[self.name])
        return best

    def _as_numbers(self, likely: set[str], sep: str | None) -> pd.Series:
        if not self.marks and not self.all(is_number):
            raise self._odd(is_number)
        mark = self.options.get("decimal") or self._decimal_mark(likely, sep)
        if mark not in self.marks:
            wrong = self._such(lambda value: not NUMBER[mark].fullmatch(value))
            raise self._doubt(_OTHER_MARK, wrong, mark=mark, text=[self.name])
        plain = str.maketrans(
            dict.fromkeys(SPACES + ".,") | {mark: "."} | dict.fromkeys(MINUSES, "-")
        )
        texts = [v.translate(plain) if type(v) is str else repr(v) for v in self.present]
        column = self._spread(pd.Series(map(float, texts), self.present.index, float))
        return column if re.search("[.eE]", "".join(texts)) else as_whole(column)

    def _decimal_mark(self, likely: set[str], sep: str | None) -> str:
        marks = self.marks if len(self.marks) == 1 else likely
        if marks != {"."} and self.marks:
            # 1,234 needs evidence. Among decimal commas, 1.234 may be a slip of the finger.
            doubt = re.compile(r"\D?[1-9]\d?\d?" + (r"\." if marks == {","} else "[.,]") + r"\d{3}")
            if len(wrong := self._such(doubt.fullmatch)):
                swedish = marks == {","} or (sep == ";" and "," in wrong.iloc[0])
                raise self._doubt(_THOUSAND, wrong, [",", "."], decimal="," if swedish else ".")
        return "," if marks == {","} else "."

    def _spread(self, read: pd.Series) -> pd.Series:
        """Give each row the reading of its value, or a missing value where there is none."""
        every = read.infer_objects().reindex(distinct(self.cells).index)
        if self.cells.dtype != "category":
            return every
        codes = self.cells.cat.codes.to_numpy()
        return pd.Series(every.array.take(codes, allow_fill=True)).infer_objects()

    def _such(self, test: Callable[[str], object]) -> pd.Series:
        return self.written[[bool(test(value)) for value in self.written.tolist()]]

    def _odd(self, fits: Callable[[str], object]) -> Doubt:
        """Name what does not fit. Only a few marks without digits are offered as missing."""
        odd = self._such(lambda value: not fits(value))
        marks = [value for value in odd if not re.search(r"\d", value) or value[0] == "#"][:6]
        units = [_AROUND.match(value) for value in odd if value not in marks]
        if 0 < len(marks) <= 5 and all(u and (u[1] or u[3]) for u in units):
            return self._doubt(_ODD, odd[odd.isin(marks)], missing={self.name: marks})
        one_unit = len({u[1] + u[3] for u in units if u}) == 1
        if one_unit and all(u and is_number(u[2]) for u in units):
            return self._doubt(_WITH_UNIT, odd, numbers=[self.name])
        return self._doubt(_ODD, odd, text=[self.name])

    def _doubt(
        self,
        message: str,
        wrong: pd.Series,
        choices: Collection[str] = (),
        mark: str = "",
        **arguments: Any,
    ) -> Doubt:
        """Name the first of the wrong values, and the arguments that get past it."""
        row = self.cells.isin(self.values[wrong.index]).idxmax()
        where = {"name": self.name, "value": str(self.cells[row]), "row": row}
        said = _("Column {name!r} has {value!r} in row {row}.", **where)
        said += " " + _(message, column=[self.name], mark=mark)
        odd = self.values[wrong.index].astype(str).tolist() if message == _ODD else []
        return Doubt(Problem(said, arguments, self.name, list(choices), odd))


def _without_unit(values: pd.Series) -> pd.Series:
    """Take away a currency or a per cent sign, if all the values have the same one."""
    parts = values.astype(str).str.extract(_AROUND).fillna("")
    units = parts[0] + parts[2]
    return values.mask(units != "", parts[1]) if len(set(units) - {""}) == 1 else values


def blank(column: pd.Series, marks: Collection[str]) -> pd.Series:
    """Make the marks missing in a typed column. Numbers go by value: -99 is also -99.0."""
    values: list[Any] = list(marks)
    if column.dtype.kind in "if":
        plain = [re.sub(f"[{MINUSES}]", "-", mark).replace(",", ".") for mark in marks]
        values = pd.to_numeric(pd.Series(plain, dtype=object), errors="coerce").dropna().tolist()
    elif column.dtype.kind == "M":
        values = list(pd.to_datetime(values, format="ISO8601", errors="coerce").dropna())
    elif isinstance(column.dtype, pd.CategoricalDtype):
        return column.mask(column.isin(marks)).cat.set_categories(
            [c for c in column.cat.categories if c not in marks]
        )
    return column.mask(column.isin(values)) if values else column
