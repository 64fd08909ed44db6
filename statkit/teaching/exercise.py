"""An exercise: its solution and its known mistakes, each written once, as code.

>>> @exercise(hint="Add, then divide.", why="The mean.", given=lambda: {"y": [1, 2, 7]})
... def mean(y):
...     return sum(y) / len(y)
>>> @mean.mistake("That is the sum.")
... def not_divided(y):
...     return sum(y)
>>> mean.check(3.33)
Correct. The mean.
>>> mean.check(10)
Not yet. That is the sum.
>>> print(mean.solution_code)
mean = sum(y) / len(y)
"""

import ast
import copy
import importlib
import inspect
import re
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from statkit.base.errors import StatkitError, listed
from statkit.base.language import _
from statkit.teaching.answers import Comparison, as_numbers, compare, is_blank
from statkit.teaching.feedback import Feedback, Fold, Status
from statkit.teaching.precision import Precision
from statkit.teaching.slips import POWER, slip_in
from statkit.teaching.typed import read_numbers
from statkit.teaching.watching import watcher

Code = Callable[..., Any]
_SIGNATURE = re.compile(r"def \w+\(.*?:$", re.DOTALL | re.MULTILINE)


@dataclass(repr=False)
class Exercise:
    """Checks answers against what `solution` returns. See `exercise` for the fields."""

    solution: Code
    hint: str
    why: str
    given: Callable[[], Mapping[str, Any]]
    inputs: Sequence[tuple[Any, ...]]
    choices: Sequence[str]
    precision: Precision
    thousands: bool = False
    mistakes: list[tuple[str, Code]] = field(default_factory=list)
    near_misses: list[tuple[str, Code]] = field(default_factory=list)
    alternatives: list[Code] = field(default_factory=list)

    @property
    def name(self) -> str:
        """The module and the exercise, such as `least_squares.tonnes`."""
        return f"{self.solution.__module__.rpartition('.')[2]}.{self.solution.__name__}"

    @property
    def kind(self) -> Literal["number", "choice", "code"]:
        """Numbers and choices can be typed into a box. A function or a fit needs code."""
        if self.choices:
            return "choice"
        return "code" if self.inputs or as_numbers(self._right[0][0]) is None else "number"

    def also(self, code: Code) -> Code:
        """Register another right way to the numbers, such as from the lesson's rounded figures."""
        self.alternatives.append(code)
        vars(self).pop("_right", None)
        return code

    def mistake(self, message: str) -> Callable[[Code], Code]:
        """Register code that makes a likely mistake, and what to tell a student who makes it."""

        def register(code: Code) -> Code:
            self.mistakes.append((message, code))
            vars(self).pop("_wrong", None)  # a check may already have cached the results
            return code

        return register

    def near_miss(self, message: str) -> Callable[[Code], Code]:
        """Register a mistake whose one number lies among the right number's roundings."""

        def register(code: Code) -> Code:
            self.near_misses.append((message, code))
            return code

        return register

    def check(self, answer: object) -> Feedback:
        """Tell whether an answer is right and, if not, what probably went wrong."""
        status, message = self._judge(answer)
        if status == "wrong" and (advice := self._changed_variable(message)):
            return Feedback("unanswered", _("This cannot be checked yet."), advice, (), self.name)
        if status == "wrong" and watcher.has_caret():
            message = _(POWER)
        return self._feedback(status, message)

    def check_text(self, text: str) -> Feedback:
        """Check what was typed into a box: a choice, or numbers, which may be calculations."""
        if self.kind == "code":
            return self._feedback("unanswered", _("This exercise is answered in the notebook."))
        if not text.strip(". \n"):
            return self._feedback("unanswered", _("Type your answer first."))
        if self.choices:
            return self.check(text.strip().strip("\"'“”‘’"))
        numbers = read_numbers(text, np.size(self._right[0][0]))
        if numbers is None:
            return self._feedback(
                "wrong", _("Type a number or a calculation, with no unit. Put `;` between numbers.")
            )
        return self.check(numbers)

    def _changed_variable(self, diagnosis: str) -> str:
        used = inspect.signature(self.solution).parameters.keys() & watcher.variables.keys()
        given = self.given() if used else {}
        advice = watcher.unlike({name: given[name] for name in sorted(used)})
        is_explained = diagnosis in [_(message) for message, _code in self.mistakes]
        return advice or ("" if is_explained else watcher.overwritten())

    def _feedback(self, status: Status, message: str) -> Feedback:
        verdicts = {"correct": _("Correct."), "wrong": _("Not yet."), "unanswered": _("Your turn.")}
        hint = Fold(_("Hint"), _(self.hint))
        if status == "correct":
            folds: tuple[Fold, ...] = (Fold(_("Worked solution"), "", self.solution_code),)
        else:
            folds = (hint, Fold(_("Worked solution"), _(self.why), self.solution_code))
        return Feedback(status, verdicts[status], message, folds, self.name)

    def run(self, code: Code) -> Any:
        """Return the answer that the solution, or a mistake, gives."""
        with warnings.catch_warnings(action="ignore"):  # a mistake's warning is not the student's
            given = self.given()
            return code(**{name: given[name] for name in inspect.signature(code).parameters})

    @cached_property
    def solution_code(self) -> str:
        """The body of the solution, with its last `return` turned into an assignment."""
        source = textwrap.dedent(inspect.getsource(self.solution))
        function: Any = ast.parse(source).body[0]
        lines = source.splitlines()
        first = function.body[1 if ast.get_docstring(function) else 0].lineno - 1
        last, name = function.body[-1].lineno - 1, function.name
        lines[last] = lines[last].replace("return", f"{name} =", 1)
        code = textwrap.dedent("\n".join(lines[first:])).removesuffix(f"\n{name} = {name}")
        return _SIGNATURE.sub(_without_types, code).strip()

    def __repr__(self) -> str:
        return _("Check your answer with {name}.check(answer).", name=self.solution.__name__)

    @cached_property
    def _right(self) -> list[list[Any]]:
        """The results of the solution, and then of each alternative."""
        return [self._results(self.run(code)) for code in [self.solution, *self.alternatives]]

    @cached_property
    def _wrong(self) -> list[list[Any]]:
        return [self._results(self.run(code)) for _message, code in self.mistakes]

    def _results(self, answer: Any) -> list[Any]:
        """A function is judged by what it returns, and any other answer as it stands."""
        if not self.inputs:
            return [answer]
        return [answer(*copy.deepcopy(arguments)) for arguments in self.inputs]

    def _judge(self, answer: object) -> tuple[Status, str]:
        if self.inputs and not callable(answer) and not is_blank(answer):
            return "wrong", _("Hand in the function itself: its name, with no parentheses.")
        try:
            results = [answer] if is_blank(answer) else self._results(answer)
        except Exception as error:
            return "wrong", slip_in(answer, error) or _(
                "Your function stopped with `{kind}: {error}`.",
                kind=type(error).__name__,
                error=error,
            )
        if any(map(is_blank, results)):
            return "unanswered", _("Replace `...` with your answer and run the cell again.")
        if self.choices and not any(
            compare(answer, each, self.precision).agrees for each in self.choices
        ):
            return "wrong", _("Answer with one of {choices}.", choices=listed(self.choices))
        return self._diagnose(answer, results)

    def _diagnose(self, answer: object, results: list[Any]) -> tuple[Status, str]:
        numbers = as_numbers(answer)
        for message, code in self.near_misses if numbers is not None and not numbers.ndim else ():
            missed = self.run(code)
            if abs(numbers - missed) <= abs(self._right[0][0] - missed) / 4:
                return "wrong", _(message)
        right = _compare(results, self._right, self._wrong, self.precision)
        if right.agrees:
            return "correct", _(self.why)
        any_decimals = replace(self.precision, decimals=None)
        fitting = {
            message
            for (message, _code), wrong in zip(self.mistakes, self._wrong, strict=True)
            if _compare(results, [wrong], self._right + self._wrong, any_decimals).agrees
        }
        if len(fitting) == 1:  # of several, we cannot know which was made
            return "wrong", _(fitting.pop())
        if self.inputs and (slip := slip_in(answer)):
            return "wrong", slip
        if self.thousands and numbers is not None:
            scaled = _compare([numbers / 1000], self._right, self._wrong, any_decimals)
            if scaled.agrees or scaled.near:
                return "wrong", _("That is in dollars, but `wage` is in thousands. Divide by 1000.")
        if right.near:
            return "wrong", _("That is close. Keep more decimals, or look over each step.")
        return "wrong", right.remark or _("That is not the answer. The hint may help.")


def _compare(
    results: list[Any], targets: list[list[Any]], rivals: list[list[Any]], precision: Precision
) -> Comparison:
    """Return the worst comparison over the inputs, of which there is one but for functions."""
    found = []
    for i, result in enumerate(results):
        target, *also = (each[i] for each in targets)
        found.append(compare(result, target, precision, also, [each[i] for each in rivals]))
    return min(found, key=lambda each: (each.agrees, each.near))


def _without_types(signature: re.Match[str]) -> str:
    """Write a `def` line as a student would, with no annotations."""
    function: Any = ast.parse(f"{signature[0]} pass").body[0]
    for argument in function.args.args:
        argument.annotation = None
    return f"def {function.name}({ast.unparse(function.args)}):"


def exercise(
    *,
    hint: str,
    why: str,
    given: Callable[[], Mapping[str, Any]] = dict,
    inputs: Sequence[tuple[Any, ...]] = (),
    choices: Sequence[str] = (),
    tolerance: float = 1e-4,
    decimals: int | None = None,
    thousands: bool = False,
) -> Callable[[Code], Exercise]:
    """Make an exercise of its solution, a function that is named as the student's variable is.

    `why` explains the right answer. `given` returns the lesson's variables, which the solution
    and the mistakes take as arguments, by name. If the answer is a function, `inputs` holds the
    arguments to try it on. `choices` lists the answers to a multiple-choice question.
    `tolerance` is the relative error allowed; a correctly rounded answer passes besides.
    If the question asks for a number of `decimals`, those must be right, and nothing else counts.
    `thousands` says that the answer is a wage, which a student may give in dollars by mistake.
    """
    precision = Precision(tolerance, decimals=decimals)
    return lambda solution: Exercise(
        solution, hint, why, given, inputs, choices, precision, thousands
    )


def check_text(name: str, text: str) -> Feedback:
    """Check typed text against the exercise with that name.

    >>> check_text("least_squares.tonnes", "1,25").status
    'correct'
    """
    topic, _dot, short = name.partition(".")
    found = None
    with suppress(ModuleNotFoundError):
        found = getattr(importlib.import_module(f"statkit.teaching.exercises.{topic}"), short, None)
    if not isinstance(found, Exercise):
        raise StatkitError(_("There is no exercise '{name}'. Reload the page.", name=name))
    return found.check_text(text)
