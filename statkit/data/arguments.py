"""The arguments of `read_table`: checked once, and extended by what settles a problem."""

import codecs
from collections.abc import Collection, Iterable, Mapping
from numbers import Real
from typing import Any

from statkit.base.errors import StatkitError, check_choice, check_whole
from statkit.base.language import _
from statkit.base.limits import MAX_FILE_CELLS
from statkit.data.cells import tidy
from statkit.data.dates import ORDERS
from statkit.data.problems import Doubt
from statkit.data.separators import SEPARATORS

Options = dict[str, Any]
_CHOICES = {"decimal": (".", ","), "sep": (*SEPARATORS, ":"), "dates": ORDERS}


def checked_options(given: Options) -> Options:
    """Return the arguments that were given, with lists for what may be one value or several."""
    options = {name: value for name, value in given.items() if value is not None}
    for name, choices in _CHOICES.items():
        if name in options:
            check_choice(name, options[name], choices)
    try:
        codecs.lookup(options.get("encoding", "utf-8"))
    except (LookupError, TypeError, ValueError):
        check_choice("encoding", options["encoding"], ("utf-8", "cp1252", "cp949", "utf-16"))
    if "sheet" in options:
        options["sheet"] = tidy(str(_plain("sheet", options["sheet"])))
    if "last_row" in options:
        options["last_row"] = _row("last_row", options["last_row"])
    if isinstance(rows := options.get("header_row"), list | tuple | range) and 0 < len(rows) < 99:
        options["header_row"] = sorted({_row("header_row", row) for row in rows})
    elif rows is not None:
        options["header_row"] = _row("header_row", rows)
    if isinstance(marks := options.get("missing"), Mapping):
        options["missing"] = {tidy(str(n)): _several("missing", m) for n, m in marks.items()}
    elif marks is not None:
        options["missing"] = _several("missing", marks)
    for name in "text", "numbers", "names", "fill":
        if name in options and not (name == "text" and options[name] is True):
            options[name] = [str(column) for column in _several(name, options[name])]
    return {n: v for n, v in options.items() if v not in ([], {}) or n in ("names", "fill")}


def _row(name: str, value: object) -> int:
    return check_whole(name, _plain(name, value), 1, MAX_FILE_CELLS)


def _plain(name: str, value: Any) -> Any:
    if isinstance(value, bool) or not isinstance(value, str | Real):
        raise StatkitError(
            _("{name}= takes text or numbers, not {value!r}.", name=name, value=value)
        )
    return tidy(value.item() if hasattr(value, "item") else value)


def _several(name: str, given: Any) -> list[Any]:
    one = isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable)
    one = one or getattr(given, "ndim", 1) != 1
    return [_plain(name, each) for each in ([given] if one else given) if each is not None]


def check_columns(options: Options, columns: Collection[str]) -> None:
    """Refuse an argument that names no column, or gives one two types."""
    for argument in "text", "numbers", "missing", "fill":
        if isinstance(options.get(argument), dict if argument == "missing" else list):
            for name in options[argument]:
                check_choice(argument, name, columns)
    for name in options.get("numbers", ()):
        if is_text(options, name):
            raise StatkitError(
                _("Column {name!r} cannot be read as numbers= and as text=.", name=name)
            )


def is_text(options: Options, name: str) -> bool:
    return options.get("text") is True or name in options.get("text", ())


def marks_of(options: Options, name: str) -> list[str]:
    """Return the marks for a missing value that were given for a column."""
    marks = options.get("missing", ())
    return [str(mark) for mark in (marks.get(name, ()) if isinstance(marks, dict) else marks)]


def extended(options: Options, doubt: Doubt) -> Options:
    """Add the remedies. A new mark for missing values holds in its own column only."""
    options = dict(options)
    for argument, value in (item for p in doubt.problems for item in p.arguments.items()):
        old = options.get(argument, [])
        if argument == "missing":
            old = old if isinstance(old, dict) else {name: old for name in doubt.columns if old}
            value = old | {name: [*old.get(name, ()), *marks] for name, marks in value.items()}
        elif argument in ("text", "numbers"):
            if argument == "text" and "numbers" in options:
                options["numbers"] = [name for name in options["numbers"] if name not in value]
            value = [*dict.fromkeys([*old, *value])]
        options[argument] = value
    return options
