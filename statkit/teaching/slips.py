"""One line of help for the slips of Python that beginners make."""

import builtins
import dis
import re
from collections.abc import Mapping
from difflib import get_close_matches
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

import statkit as sk
from statkit.base.language import N_, _

POWER = N_("Python writes a power with `**`, as in `x**2`. `^` means something else.")
_UNIT = N_("Write a number bare, with a point and no unit, and `*` to multiply: `2.5 * x`.")
# The first pattern that is found in "Kind: message", or in a SyntaxError's line, gives the help.
_HELP = {
    r"for \^|xor": POWER,
    "truth value of": N_(
        "`if`, `and`, `max`, `min` and `a <= x < b` work on one number at a time. For an "
        "array, use `np.where`, `np.maximum`, `np.minimum` or `(a <= x) & (x < b)`."
    ),
    "ellipsis": N_("Replace `...` with your answer and run the cell again."),
    "invalid (non-printable )?character": N_(
        'Python does not know the marked sign. Type it anew, as plain `"`, `-`, `*` or `**2`.'
    ),
    "never closed|unmatched|does not match|unterminated|incomplete input": N_(
        "A bracket or a quotation mark lacks its partner. Count them in the marked line."
    ),
    "expected ':'|^(Indentation|Tab)Error": N_(
        "A line with `for` or `def` ends in `:`, and those below it begin with four spaces. "
        "Other lines begin with none."
    ),
    r"decimal literal|leading zeros|'(int|float|numpy.float64)' object is not callable": _UNIT,
    r"^SyntaxError.*\n[^#\"']*\b\d+( +[^\W\d]| +\d| *% *$)": _UNIT,
    r"^SyntaxError.*\n[^#\"']*~": N_('A formula goes in quotes: `sk.lm("y ~ x", data)`.'),
    "^SyntaxError": N_("Python cannot read the marked line. Look for a missing or extra sign."),
    "missing .*argument|takes .*argument|unexpected keyword": N_(
        "The function was not given what it needs. Click in its parentheses and press Shift+Tab."
    ),
    "object is not callable": N_("That is no function. Leave out `()`, or pick with `[]`."),
    "'(method|function|builtin_function_or_method)'": N_(
        "That is a function, not its result. Call it with parentheses, as in `.mean()`."
    ),
    "^TypeError.*(tuple|multiply sequence|'list')": N_(
        "Write decimals with a point, not a comma. To calculate with a list, use `np.array`."
    ),
    r"^TypeError.*\bstr\b": N_(
        "Quotes make a text. Write a number bare, with a point and no unit: `2.5`."
    ),
    "^IndexError": N_("There is no such position. Python counts from 0, so the last is `-1`."),
    "^KeyError": N_(
        'There is no such column or row. Check its spelling. Write `[["a", "b"]]` for two '
        "columns, and `.iloc[0]` for the first row."
    ),
    "^ZeroDivisionError": N_("Something is divided by zero. Look at what follows `/`."),
    "": N_(
        "The last line above says what stopped Python. Ctrl+Z undoes your typing, and a restart "
        "of the kernel undoes what you have run."
    ),
}


def help_with(error: Exception, code: str, variables: Mapping[str, Any]) -> str:
    """Say what to do about an error in a cell."""
    if isinstance(error, NameError) and error.name:
        return _unknown_name(error.name, variables)
    for name in re.findall(r"(?<![\w.])(\w+)\(", code) if "not callable" in str(error) else ():
        if hasattr(builtins, name) and not callable(variables.get(name, print)):
            return _("Your variable `{name}` hides a function. Run `del {name}`.", name=name)
    if (
        isinstance(error, AttributeError)
        and error.name
        and (near := _near(error.name, dir(error.obj)))
    ):
        return f"{_('There is no `.{name}` here.', name=error.name)} {near}"
    report = f"{type(error).__name__}: {error}\n{getattr(error, 'text', None) or ''}"
    return _(next(text for sign, text in _HELP.items() if re.search(sign, report)))


def _unknown_name(name: str, variables: Mapping[str, Any]) -> str:
    for table, value in variables.items():
        if isinstance(value, pd.DataFrame) and table[0] != "_" and name in value.columns:
            return _('A column goes in quotes, as in `{table}["{name}"]`.', table=table, name=name)
    for toolbox, known in {"sk": sk.__all__, "np": dir(np), "pd": dir(pd)}.items():
        if name in known and len(name) > 1:
            return _("Write `{toolbox}.{name}`, with its toolbox.", toolbox=toolbox, name=name)
    advice = _(
        "`{name}` has no value. Run the cell that gives it one, or put it in quotes.",
        name=name,
    )
    return f"{advice} {_near(name, [*variables, *dir(builtins)])}".strip()


def _near(name: str, known: list[str]) -> str:
    folded = {each.casefold(): each for each in known if not each.startswith("_")}
    near = get_close_matches(name.casefold(), folded, n=1, cutoff=0.75)
    return _("Did you mean '{name}'?", name=folded[near[0]]) if near else ""


def slip_in(function: object, error: Exception | None = None) -> str:
    """Say what probably went wrong in a function that failed, or nothing."""
    steps = list(dis.get_instructions(function.__code__)) if hasattr(function, "__code__") else []
    if any(step.opname == "BINARY_OP" and step.argrepr in ("^", "^=") for step in steps):
        return _(POWER)
    if error is not None and "truth value of" in str(error):
        return help_with(error, "", {})
    notebook = getattr(function, "__globals__", {})
    for name in (step.argval for step in steps if step.opname == "LOAD_GLOBAL"):
        if isinstance(notebook.get(name), Number | np.ndarray | pd.Series | pd.DataFrame):
            return _(
                "Your function takes `{name}` from an earlier cell, but the check brings data of "
                "its own. Compute everything from the function's arguments.",
                name=name,
            )
    return ""
