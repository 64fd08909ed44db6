"""Following the cells that a student runs, to help with an error or an overwritten variable."""

import ast
import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import pandas as pd

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.teaching.answers import compare
from statkit.teaching.feedback import Help
from statkit.teaching.precision import Precision
from statkit.teaching.slips import help_with

_SAME = Precision(1e-6, absolute=1e-9, lenient=False)


class Watcher:
    def __init__(self) -> None:
        self.variables: dict[str, Any] = {}
        self._code = ""  # of the cell that is running
        self._values: dict[str, Any] = {}  # as the lesson's own cells left them
        self._lines: dict[str, str] = {}  # where each name got that value, or else its first

    def attend(self, shell: Any) -> None:
        self.variables = shell.user_ns
        shell.events.register("pre_run_cell", self._before)
        shell.events.register("post_run_cell", self._after)

    def note(self, code: str, cell_id: str) -> None:
        """Remember what a cell has assigned. The build ends the ids of its cells in `--1`."""
        is_lessons = re.search(r"--\d+$", cell_id) and ".check(" not in code
        for name, line in _names(code, ast.Store).items():
            if is_lessons and name in self.variables:
                self._values[name], self._lines[name] = self.variables[name], line
            self._lines.setdefault(name, line)

    def overwritten(self) -> str:
        """Advise on a variable of the lesson that this cell reads, and the student has replaced."""
        assigned = _names(self._code, ast.Store)
        for name in _names(self._code, ast.Load):
            if name in self._values and name not in assigned:
                mine, lessons = self.variables.get(name), self._values[name]
                if mine is not lessons and not _same(mine, lessons):
                    return self._advice(name)
        return ""

    def unlike(self, given: Mapping[str, Any]) -> str:
        """Advise on a variable that is not what an exercise takes it to be, however it changed."""
        changed = (name for name in given if not _same(self.variables[name], given[name]))
        return next(map(self._advice, changed), "")

    def has_caret(self) -> bool:
        return any(isinstance(node, ast.BitXor) for node in _nodes(self._code))

    def _advice(self, name: str) -> str:
        return _(
            "`{name}` no longer has the lesson's value. Run the cell with `{line}` again, and then "
            "this one, and give your own values other names. If you have edited that cell, empty "
            "it before you run it.",
            name=name,
            line=self._lines.get(name, name),
        )

    def _before(self, info: Any) -> None:
        self._code = info.raw_cell

    def _after(self, result: Any) -> None:
        from IPython.display import display  # a web page checks answers without it

        error = result and (result.error_before_exec or result.error_in_exec)
        if result and not error:
            self.note(result.info.raw_cell, result.info.cell_id or "")
        elif isinstance(error, Exception) and not isinstance(error, AssertionError):
            speaks = isinstance(error, StatkitError)  # the reader's language, as it is
            advice = "" if speaks else help_with(error, self._code, self.variables)
            if advice := f"{advice} {self.overwritten()}".strip():
                display(Help(advice))


def _nodes(code: str) -> list[ast.AST]:
    """All of a cell but its functions, whose names are their own."""
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        body = [each for each in ast.parse(code).body if not isinstance(each, ast.FunctionDef)]
        return [node for statement in body for node in ast.walk(statement)]
    return []


def _names(code: str, use: type) -> dict[str, str]:
    """The names that a cell loads or stores, each with its line."""
    lines, found = [line.split("  #")[0].strip() for line in code.split("\n")], {}
    for node in _nodes(code):
        if isinstance(node, ast.Name) and isinstance(node.ctx, use):
            found[node.id] = lines[node.lineno - 1]
        elif isinstance(node, ast.alias) and use is ast.Store:
            found[node.asname or node.name] = lines[node.lineno - 1]
    return found


def _same(mine: Any, lessons: Any) -> bool:
    if not isinstance(lessons, pd.DataFrame):
        return compare(mine, lessons, _SAME).agrees
    # Lessons and students add columns.
    shared = lessons.columns.intersection(mine.columns if isinstance(mine, pd.DataFrame) else [])
    return len(shared) > 0 and lessons[shared].equals(mine[shared])


watcher = Watcher()
