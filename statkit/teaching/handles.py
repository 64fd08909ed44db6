"""Things that the student drags in the picture. Most of them move an explorer's sliders."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from statkit.base.errors import StatkitError, check_whole
from statkit.base.language import _
from statkit.base.types import Array
from statkit.teaching.controls import Control

Values = dict[str, Any]
Coordinate = str | float | Callable[[Values], float] | None


@dataclass(frozen=True)
class Grip:
    """One place to take hold of, as the controls stand when it is taken.

    `move` gets the pointer's path so far, as rows of (x, y) in the data's coordinates, and
    returns the values that change. `kind` is how it moves: "x", "y", "xy", "pick" or "sketch".
    """

    ax: Axes
    x: float
    y: float
    kind: str
    label: str
    move: Callable[[Array], Values]
    chosen: bool = False


class Draggable(ABC):
    @abstractmethod
    def grips(self, values: Values, controls: Mapping[str, Any]) -> list[Grip]:
        """Return the handles to show."""


@dataclass
class Handle(Draggable):
    """A handle at (`x`, `y`), which moves the sliders that they name.

    A coordinate that does not move is a number, a function of the dict of values, or left out.
    For any other rule, `move(x, y, values)` returns the sliders' new values.
    """

    ax: Axes
    x: Coordinate = None
    y: Coordinate = None
    label: str = ""
    move: Callable[[float, float, Values], Values] | None = None

    def grips(self, values: Values, controls: Mapping[str, Any]) -> list[Grip]:
        given = {"x": self.x, "y": self.y}
        named = {axis: name for axis, name in given.items() if isinstance(name, str)}

        def place(coordinate: Coordinate, otherwise: float) -> float:
            found = values[coordinate] if isinstance(coordinate, str) else coordinate
            return otherwise if found is None else found(values) if callable(found) else found

        def move(path: Array) -> Values:
            to = dict(zip("xy", path[-1], strict=True))
            if self.move:
                return _on_steps(self.move(to["x"], to["y"], values), controls)
            return _on_steps({name: to[axis] for axis, name in named.items()}, controls)

        x, y = _low_in(self.ax)
        kind = "".join(named or (axis for axis in given if given[axis] is not None))
        label = self.label or ", ".join(controls[name].label for name in named.values())
        return [Grip(self.ax, place(self.x, x), place(self.y, y), kind, label, move)]


@dataclass
class LineEnds(Draggable):
    """Two handles on a line, at the two x of `at`. The line turns about the one left alone."""

    ax: Axes
    at: tuple[float, float]
    intercept: str = "intercept"
    slope: str = "slope"

    def grips(self, values: Values, controls: Mapping[str, Any]) -> list[Grip]:
        def height(x: float) -> float:
            return values[self.intercept] + values[self.slope] * x

        def turn(x: float, pivot: float, path: Array) -> Values:
            slope = controls[self.slope].nearest((path[-1, 1] - height(pivot)) / (x - pivot))
            turned = {self.slope: slope, self.intercept: height(pivot) - slope * pivot}
            return _on_steps(turned, controls)

        left, right = self.at
        ends = [(left, right, _("The line's left end")), (right, left, _("The line's right end"))]
        return [
            Grip(self.ax, x, height(x), "y", label, partial(turn, x, pivot))
            for x, pivot, label in ends
        ]


@dataclass
class Window(Draggable):
    """A local fit's window on the data `x`: its middle moves `centre`, and its edges `span`."""

    ax: Axes
    x: ArrayLike
    centre: str = "centre"
    span: str = "span"

    def grips(self, values: Values, controls: Mapping[str, Any]) -> list[Grip]:
        centre = values[self.centre]
        distances = np.abs(np.asarray(self.x) - centre)
        reach = float(np.quantile(distances, min(values[self.span], 1), method="inverted_cdf"))

        def widen(side: int, path: Array) -> Values:
            inside = np.mean(distances <= side * (path[-1, 0] - centre))
            return _on_steps({self.span: inside}, controls)

        y, label = _low_in(self.ax)[1], controls[self.span].label
        edges = [
            Grip(self.ax, centre + side * reach, y, "x", label, partial(widen, side))
            for side in (-1, 1)
        ]
        return [*Handle(self.ax, x=self.centre).grips(values, controls), *edges]


@dataclass
class Subset(Control, Draggable):
    """Some of the points (`x`, `y`), as a sorted list of positions. A click moves one in or out.

    If the chosen points are drawn in a panel of their own, name it as `to`: a point can then be
    dragged across. `names` tell the points apart for a screen reader.
    """

    label: str
    ax: Axes
    x: ArrayLike
    y: ArrayLike
    start: Iterable[int] = ()
    to: Axes | None = None
    names: Sequence[str] | None = None
    fewest: int = 0
    most: int | None = None

    def __post_init__(self) -> None:
        self.start = sorted(self.start)
        self._points = np.column_stack([self.x, self.y])
        self._most = len(self._points) if self.most is None else self.most

    def extremes(self) -> list[list[int]]:
        return [list(range(self.fewest)), list(range(self._most))]

    def checked(self, name: str, value: Any) -> list[int]:
        rows = sorted({check_whole(name, row, 0, len(self._points) - 1) for row in value})
        if not self.fewest <= len(rows) <= self._most:
            limits = {"label": self.label, "fewest": self.fewest, "most": self._most}
            raise StatkitError(_("{label}: choose from {fewest} to {most} points.", **limits))
        return rows

    def text(self, value: list[int]) -> str:
        return str(len(value))

    def grips(self, values: Values, controls: Mapping[str, Any]) -> list[Grip]:
        name = next(name for name, each in controls.items() if each is self)
        chosen, grips = set(values[name]), []

        def switch(row: int, here: Axes, there: Axes, path: Array) -> Values:
            dropped_there = there.bbox.contains(*here.transData.transform(path[-1]))
            return {name: chosen ^ {row}} if len(path) == 1 or dropped_there else {}

        for row, (x, y) in enumerate(self._points):
            here, there = (self.ax, self.to or self.ax)[:: -1 if row in chosen else 1]
            label = f"{self.label}: {f'{x:g}, {y:g}' if self.names is None else self.names[row]}"
            move = partial(switch, row, here, there)
            grips.append(Grip(here, x, y, "pick", label, move, row in chosen))
        return grips


def _on_steps(values: Values, sliders: Mapping[str, Any]) -> Values:
    return {name: sliders[name].nearest(float(value)) for name, value in values.items()}


def _low_in(ax: Axes) -> Array:
    """Return a place in the middle of a panel's floor, where a handle hides little."""
    return (ax.transAxes - ax.transData).transform((0.5, 0.06))
