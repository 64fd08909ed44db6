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
import inspect
import re
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from statkit.base.errors import listed
from statkit.base.language import _
from statkit.teaching.answers import Comparison, Match, compare, is_blank
from statkit.teaching.feedback import Feedback, Fold, Status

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
    tolerance: float
    mistakes: list[tuple[str, Code]] = field(default_factory=list)

    def mistake(self, message: str) -> Callable[[Code], Code]:
        """Register code that makes a likely mistake, and what to tell a student who makes it."""

        def register(code: Code) -> Code:
            self.mistakes.append((message, code))
            return code

        return register

    def check(self, answer: object) -> Feedback:
        """Tell whether an answer is right and, if not, what probably went wrong."""
        status, message = self._judge(answer)
        verdicts = {"correct": _("Correct."), "wrong": _("Not yet."), "unanswered": _("Your turn.")}
        hint = Fold(_("Hint"), _(self.hint))
        if status == "correct":
            folds: tuple[Fold, ...] = (Fold(_("Worked solution"), "", self.solution_code),)
        else:
            folds = (hint, Fold(_("Worked solution"), _(self.why), self.solution_code))
        return Feedback(status, verdicts[status], message, folds)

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
    def _targets(self) -> list[list[Any]]:
        """The results of the solution, and then of each mistake."""
        codes = [self.solution, *(code for message, code in self.mistakes)]
        return [self._results(self.run(code)) for code in codes]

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
            return "wrong", _(
                "Your function stopped with `{kind}: {error}`.",
                kind=type(error).__name__,
                error=error,
            )
        if any(map(is_blank, results)):
            return "unanswered", _("Replace `...` with your answer and run the cell again.")
        if self.choices and not any(compare(answer, each, 0).match for each in self.choices):
            return "wrong", _("Answer with one of {choices}.", choices=listed(self.choices))
        return self._diagnose(results)

    def _diagnose(self, results: list[Any]) -> tuple[Status, str]:
        right, *wrong = (self._compare(results, target) for target in self._targets)
        likeliest = max((each.match for each in wrong), default=Match.NONE)
        if right.match == Match.EXACT or right.match == Match.ROUNDED > likeliest:
            return "correct", _(self.why)
        if likeliest >= Match.ROUNDED and likeliest > right.match:
            message, _code = self.mistakes[[each.match for each in wrong].index(likeliest)]
            return "wrong", _(message)
        if right.match:
            return "wrong", _("That is close. Keep more decimals, or look over each step.")
        return "wrong", right.remark or _("That is not the answer. The hint may help.")

    def _compare(self, results: list[Any], targets: list[Any]) -> Comparison:
        each = (compare(*pair, self.tolerance) for pair in zip(results, targets, strict=True))
        return min(each, key=lambda comparison: comparison.match)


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
) -> Callable[[Code], Exercise]:
    """Make an exercise of its solution, a function that is named as the student's variable is.

    `why` explains the right answer. `given` returns the lesson's variables, which the solution
    and the mistakes take as arguments, by name. If the answer is a function, `inputs` holds the
    arguments to try it on. `choices` lists the answers to a multiple-choice question.
    `tolerance` is the relative error allowed; a correctly rounded answer passes besides.
    """
    return lambda solution: Exercise(solution, hint, why, given, inputs, choices, tolerance)
