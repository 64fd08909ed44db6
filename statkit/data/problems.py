"""What is in doubt about a file, and the arguments of `read_table` that settle it."""

import inspect
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from statkit.base.errors import StatkitError
from statkit.base.language import _


@dataclass
class Problem:
    """One doubt. It has no `arguments` if only a change to the file can settle it."""

    message: str
    arguments: dict[str, Any] = field(default_factory=dict)
    column: str | None = None
    choices: list[Any] = field(default_factory=list)  # for sheet, last_row, decimal and dates
    odd: list[str] = field(default_factory=list)  # what is neither number nor date, among such


class Doubt(Exception):
    """Ends an attempt to read a file. It has the table's `columns`, once they are known."""

    def __init__(self, *problems: Problem, columns: Sequence[str] = ()) -> None:
        self.problems, self.columns = list(problems), columns


class TableError(StatkitError):
    """All the `problems` of a file, and the complete `arguments` with which it can be read."""

    problems: list[Problem]
    arguments: dict[str, Any]


def refusal(problems: list[Problem], source: object, arguments: dict[str, Any]) -> TableError:
    """List the problems, and end in a call to paste."""
    lines = [f"- {p.message}" if len(problems) > 1 else p.message for p in problems]
    if any(problem.arguments for problem in problems):
        lines.append(
            _("If these choices are right, this call reads the file:")
            if all(problem.arguments for problem in problems)
            else _("Correct the file. If these choices are right, this call then reads it:")
        )
        written = ", ".join(f"{name}={value!r}" for name, value in arguments.items())
        lines.append(f"sk.read_table({_as_typed(source)}, {written})")
    error = TableError("\n".join(lines))
    error.problems, error.arguments = problems, arguments
    return error


def _as_typed(source: Any) -> str:
    """Write the source as a call would: its path, its few bytes, or the caller's name for it."""
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    if isinstance(path, str | os.PathLike):
        return repr(os.fspath(path))
    if isinstance(source, bytes) and len(source) <= 200:
        return repr(source)
    frame: Any = inspect.currentframe()
    while frame.f_globals.get("__name__", "").startswith("statkit."):
        frame = frame.f_back
    name = next((name for name, value in frame.f_locals.items() if value is source), "contents")
    return f"{name}.getvalue()" if hasattr(source, "getvalue") else name
