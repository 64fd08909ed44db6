"""A kind of question, and one draw of its numbers. docs/questions.md tells how to write one."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.course import prose

PUBLISHED = range(12)  # the seeds of every draw on the site and in the notebooks
TRIES = 200
_FORMAT = re.compile(r"(.+?)(?::([+,]*(?:\.\d+)?[defg%]?))?$")
_compiled = cache(lambda expression: compile(expression, expression, "eval"))


@dataclass(frozen=True)
class Question:
    """A function of `questions.py`, and the parts of its text in one language."""

    lesson: str
    function: Callable[[np.random.Generator], dict[str, Any] | None]
    parts: dict[str, str]

    @property
    def name(self) -> str:
        return f"{self.lesson}.{self.function.__name__}"

    @property
    def kind(self) -> str:
        return self.function.__name__.partition("_")[0]

    @property
    def points(self) -> int:
        rubric = re.findall(r"(?m)^- ", self.parts.get("rubric", ""))
        return len(rubric) or (1 if self.named("choice") else 2)

    def named(self, role: str) -> list[str]:
        """The names of the choices, or of the mistakes."""
        return [part.split()[1] for part in self.parts if part.startswith(f"{role} ")]

    def draw(self, *seed: int) -> "Draw":
        """The same numbers in every language. Those that make a poor question are drawn again."""
        rng = np.random.default_rng([*self.name.encode(), *seed])
        for _try in range(TRIES):
            values = self.function(rng)
            if values and (draw := Draw(self, values, seed)).is_clear():
                return draw
        raise StatkitError(
            _(
                "{name} gives no usable numbers. It must return locals(), "
                "and its answer and mistakes must differ when rounded.",
                name=self.name,
            )
        )


@dataclass(frozen=True)
class Draw:
    """A question with its function's variables."""

    question: Question
    values: dict[str, Any]
    seed: tuple[int, ...]

    @property
    def is_number(self) -> bool:
        return not (self.question.named("choice") or "rubric" in self.question.parts)

    @property
    def decimals(self) -> int:
        return self.values.get("decimals", 2)

    def value(self, expression: str) -> Any:
        names = self.question.function.__globals__ | {"say": self.say} | self.values
        try:
            return eval(_compiled(expression), names)
        except Exception as error:
            raise StatkitError(f"{self.question.name}: {expression}: {error}") from error

    def numbers(self) -> dict[str, float]:
        """The answer, and then each mistake, unrounded."""
        names = ["answer", *self.question.named("mistake")] if self.is_number else []
        return {name: float(self.value(name)) for name in names}

    def is_clear(self) -> bool:
        """Whether the answer rounds one way only, and no mistake can be taken for another."""
        units = [number * 10**self.decimals for number in self.numbers().values()]
        is_tie = any(abs(answer % 1 - 0.5) < 0.01 for answer in units[:1])
        return not is_tie and not any(abs(a - b) < 0.999 for a, b in combinations(units, 2))

    def say(self, part: str) -> str:
        """A part of the text, with its numbers filled in."""
        text, shown = self.question.parts[part], {}
        for placeholder in prose.PLACEHOLDER.findall(text):
            expression, form = _FORMAT.findall(placeholder)[0]
            shown[placeholder] = self._shown(self.value(expression), form)
        return prose.fill(text, shown) if shown else text

    def identity(self) -> str:
        """What tells this draw from another: its words, and the numbers behind its picture."""
        kinds = (int, float, np.number, np.ndarray, pd.Series, pd.DataFrame)
        drawn = self.values.values() if "picture" in self.values else []
        numbers = [np.asarray(each).tolist() for each in drawn if isinstance(each, kinds)]
        return f"{self.say('question')}{numbers}"

    def _shown(self, value: Any, form: str) -> str:
        if isinstance(value, pd.DataFrame):
            return self._table(value, form)
        if isinstance(value, list | tuple | np.ndarray | pd.Series) and np.ndim(value):
            return ", ".join(self._shown(each, form) for each in value)
        text = format(value, form or ("g" if isinstance(value, float) else ""))
        return re.sub(r"^-(?=0\.?0*%?$)", "+" if "+" in form else "", text)  # no "-0.00"

    def _table(self, frame: pd.DataFrame, form: str) -> str:
        titles = {"estimate": _("Estimate"), "std_error": _("Std. error"), "p_value": _("p-value")}

        def cell(value: Any, column: object = None) -> str:
            if isinstance(value, str):
                return self.say(value) if value in self.question.parts else titles.get(value, value)
            if pd.isna(value):
                return ""
            if column == "p_value":
                return "< 0.001" if value < 0.001 else f"{value:.3f}"
            return self._shown(value, form if isinstance(value, float) else "")

        if not isinstance(frame.index, pd.RangeIndex):
            frame = frame.reset_index(names=frame.index.name or " ")
        rows = [list(map(cell, frame.columns)), ["--:"] * frame.shape[1]]
        rows += [list(map(cell, row, frame.columns)) for row in frame.itertuples(index=False)]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)
