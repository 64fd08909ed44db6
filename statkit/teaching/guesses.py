"""A guess: an explorer that takes the student's answer first, and then lays the result over it."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from statkit.base.errors import StatkitError, check_choice, check_number
from statkit.base.language import _
from statkit.base.types import Array
from statkit.plots.style import ORANGE
from statkit.teaching.controls import Choice, Control, Slider, Toggle
from statkit.teaching.handles import Draggable, Grip, Values
from statkit.teaching.scene import Drawing

# How a guess is drawn in every lesson: broad and pale, so that the result shows on top of it.
GUESSED: dict[str, Any] = {"color": ORANGE, "linewidth": 5, "alpha": 0.7, "zorder": 1.9}


class Question(Control):
    """A control that stands at None until the student has guessed."""

    def reply(self, guess: Any) -> str:
        return _("Your guess: {guess}.", guess=self.text(guess).rstrip("."))

    def instruction(self) -> str:
        return _("Make a guess, and the result is shown.")


@dataclass
class Pick(Question, Choice):
    """One of some `options`. If one is `correct`, the student is told whether it was theirs."""

    correct: Hashable = None

    def __post_init__(self) -> None:
        if self.correct is not None:
            check_choice("correct", self.correct, self.options)

    def form(self) -> dict[str, Any]:
        return super().form() | {"kind": "choice"}

    def reply(self, guess: Hashable) -> str:
        if self.correct is None:
            return super().reply(guess)
        answer = self.text(self.correct).rstrip(".")
        verdict = _("That is right.") if guess == self.correct else _("The answer: {a}.", a=answer)
        return f"{super().reply(guess)} {verdict}"


@dataclass
class Number(Question, Slider):
    """A number from `low` to `high`, by slider or typed."""

    start: Any = None

    def checked(self, name: str, value: Any) -> float:
        return check_number(_("Your guess"), value, self.low, self.high)

    def from_json(self, sent: Any) -> float:
        return self._typed(sent)  # recorded as it was typed, not moved to a step


@dataclass
class Sketch(Question, Draggable):
    """A curve drawn across `ax`, over the range `x` or else the whole axis.

    The guess is an array of two rows, the x and the y of the part that was drawn.
    """

    label: str
    ax: Axes
    x: tuple[float, float] | None = None
    points: int = 25
    start: Any = field(default=None, init=False)

    def __post_init__(self) -> None:
        self._grid = np.linspace(*(self.x or self.ax.get_xlim()), self.points)

    def form(self) -> dict[str, Any]:
        return {"kind": "note"}

    def instruction(self) -> str:
        return _("Draw in the picture, or reach it with Tab and use the arrow keys.")

    def reply(self, guess: Array) -> str:
        return _("The broad orange curve is your guess.")

    def extremes(self) -> list[Array]:
        return [np.array([self._grid, np.full(self.points, y)]) for y in self.ax.get_ylim()]

    def checked(self, name: str, value: Any) -> Array:
        with suppress(TypeError, ValueError):
            curve = np.array(value, dtype=float)
            if curve.ndim == 2 and len(curve) == 2 and curve.size and np.isfinite(curve).all():
                return curve
        raise StatkitError(_("A sketch is two rows of numbers: the x and the y."))

    def to_json(self, value: Array) -> list[list[float]]:
        return value.tolist()

    def grips(self, values: Values, controls: Mapping[str, Any]) -> list[Grip]:
        drawn = values["guess"]
        middle = np.full(self.points, np.mean(self.ax.get_ylim()))
        heights = middle if drawn is None else np.interp(self._grid, *drawn)
        return [
            Grip(self.ax, x, y, "sketch", self.label, partial(self._stroke, drawn))
            for x, y in zip(self._grid, heights, strict=True)
        ]

    def _stroke(self, drawn: Array | None, path: Array) -> Values:
        """Draw over the curve. Where the pointer has passed twice, the last time counts."""
        heights = {} if drawn is None else dict(drawn.T)
        nodes = np.abs(path[:, :1] - self._grid).argmin(axis=1)
        low, high = self.ax.get_ybound()
        y = path[:, 1].clip(low, high)
        for end in range(len(path)):
            ends = sorted([max(end - 1, 0), end], key=lambda each: path[each, 0])
            passed = self._grid[nodes[ends[0]] : nodes[ends[1]] + 1]
            heights |= dict(zip(passed, np.interp(passed, path[ends, 0], y[ends]), strict=True))
        return {"guess": np.array(sorted(heights.items())).T}


class _Answered(Toggle):
    def form(self) -> dict[str, Any]:
        return {"kind": "commit", "again": _("Guess again")}


def asks(
    question: Question, *handles: Draggable, mark: Callable[[Any], object] | None = None
) -> Callable[[Callable[[], str]], Drawing]:
    """Hold back a function that draws the result and returns its read-out, until a guess is made.

    `mark(guess)` draws the guess. If it returns text, that is shown along with the result.
    """

    def hold_back(result: Callable[[], str]) -> Drawing:
        def draw(guess: Any, answered: bool) -> str:
            lines: list[object] = []
            if guess is not None:
                if isinstance(question, Sketch):
                    dot = "o" if guess.shape[1] == 1 else ""
                    question.ax.plot(*guess, marker=dot, gid="guess", **GUESSED)
                lines = [question.reply(guess), mark and mark(guess)]
            if not answered:
                return question.instruction()
            return " ".join(line for line in [*lines, result()] if isinstance(line, str))

        controls = {"guess": question, "answered": _Answered(_("Show the result"))}
        return Drawing(draw, controls, handles, is_guess=True)

    return hold_back
