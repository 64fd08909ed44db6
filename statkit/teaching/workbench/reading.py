"""The table on the bench: where it comes from, what is in doubt, and the code that loads it."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from statkit.base.errors import StatkitError, held_warnings, listed
from statkit.base.language import N_, _
from statkit.data.arguments import Options, checked_options, extended, is_text, marks_of
from statkit.data.problems import Doubt, Problem, TableError
from statkit.data.spreadsheets import read_numbered

DATA = "bench_data"  # no lesson has a variable that begins so
_ODD = N_(
    "{name} seems to hold numbers or dates, but also has {values}. Correct them in the file, "
    "let them be missing, or read the column as text."
)


@dataclass
class Reading:
    """While there are `problems`, `table` is only what the proposed `options` would give."""

    title: str
    table: pd.DataFrame = field(default_factory=pd.DataFrame)
    code: list[str] = field(default_factory=list)
    options: Options = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def sheets(self) -> list[str]:
        return next((each.choices for each in self.problems if "sheet" in each.arguments), [])

    def common_marks(self, options: Options) -> list[str]:
        """Return the marks for a missing value that hold in every column."""
        first, *others = (marks_of(options, name) for name in list(self.table) or [""])
        return [mark for mark in first if all(mark in each for each in others)]

    def changed(self, options: Options, value: Any, argument: str, column: str = "") -> Options:
        """Return the arguments of `read_table` after a control has been set."""
        if argument == "missing":
            change = {argument: self._with_marks(options, _split(value), column)}
        elif argument == "kind":
            text = [name for name in self.table if is_text(options, name)]
            kinds = {"text": text, "numbers": options.get("numbers", [])}
            change = {kind: [n for n in kinds[kind] if n != column] for kind in kinds}
            change |= {value: [*change[value], column]} if value else {}
        elif argument == "fill":
            change = {argument: [name for name in self.options["fill"] if name != column]}
        elif argument in ("header_row", "last_row"):
            rows = [int(row) if row.isdecimal() else row for row in re.findall(r"[^\s;,]+", value)]
            change = {argument: rows[0] if len(rows) == 1 else rows or None}
        else:
            change = {argument: value}
        return checked_options(options | change)

    def _with_marks(self, options: Options, new: list[str], column: str) -> Any:
        marks = {name: marks_of(options, name) for name in self.table}
        if column:
            marks[column] = new
        else:
            old = self.common_marks(options)
            marks = {n: [*(m for m in marks[n] if m not in old + new), *new] for n in marks}
        if all(each == new for each in marks.values()):
            return new
        return {name: each for name, each in marks.items() if each}


def read(file: str, options: Options) -> Reading:
    """Read a file, and label its rows as a spreadsheet numbers them."""
    reading = Reading(file, options=options)
    with held_warnings() as held:
        try:
            try:
                table, rows = read_numbered(file, **options)
            except TableError as refusal:
                reading.problems, reading.options = refusal.problems, refusal.arguments
                table, rows = read_numbered(file, **refusal.arguments)
                if (proposed := _without_odd(reading, table, options)) != reading.options:
                    again = read(file, proposed)
                    return replace(again, problems=reading.problems + again.problems)
        except StatkitError as refusal:
            reading.problems = reading.problems or [Problem(str(refusal))]
            return reading
    reading.warnings = [str(each) for each in held]
    reading.table = table.set_axis(rows.to_numpy())
    reading.code = _loading(repr(file) + keywords(options), rows.tolist())
    return reading


def _without_odd(reading: Reading, table: pd.DataFrame, asked: Options) -> Options:
    """Propose that stray values among numbers are missing. A common one, as '4+', is a category."""
    options = reading.options
    for problem in (each for each in reading.problems if each.odd):
        name = str(problem.column)
        problem.message = _(_ODD, name=name, values=listed(problem.odd, 20))
        lost = table[name].isin([value for value in problem.odd if re.search(r"\d", value)])
        if is_text(options, name) and (lost.mean() <= 0.1 or name in asked.get("numbers", ())):
            kind = "numbers" if name in asked.get("numbers", ()) else None
            options = replace(reading, table=table).changed(options, kind, "kind", name)
            remedy = Problem("", {"missing": {name: problem.odd}})
            options = extended(options, Doubt(remedy, columns=list(table)))
    return options


def keywords(options: Options) -> str:
    return "".join(f", {name}={value!r}" for name, value in options.items())


def _loading(arguments: str, rows: list[int]) -> list[str]:
    if rows and rows[-1] - rows[0] == len(rows) - 1:
        return [
            f"{DATA} = sk.read_table({arguments})",
            f"{DATA}.index = range({rows[0]}, {rows[0]} + len({DATA}))",
        ]
    return [
        "from statkit.data.spreadsheets import read_numbered",
        f"{DATA}, bench_rows = read_numbered({arguments})",
        f"{DATA}.index = list(bench_rows)",
    ]


def _split(marks: str) -> list[str]:
    """Tell marks apart at a semicolon, or at a comma that is not inside a number."""
    parts = map(str.strip, re.split(r";|(?<!\d),|,(?!\d)", marks))
    return list(dict.fromkeys(filter(None, parts)))
