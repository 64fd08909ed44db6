"""The controls of an explorer. Each knows its widget, its extremes and the values it allows."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

import ipywidgets as widgets

from statkit.base.errors import check_choice, check_number, check_whole
from statkit.base.language import _


class Control(ABC):
    """Something that the student sets, and that the drawing function gets as an argument."""

    label: str
    start: Any

    @abstractmethod
    def widget(self, value: Any) -> widgets.DOMWidget:
        """Return a new widget that stands at `value`."""

    @abstractmethod
    def extremes(self) -> list[Any]:
        """Return the values at which a drawing function is tested."""

    def checked(self, name: str, value: Any) -> Any:
        """Return a value that the control can take, or refuse it."""
        check_choice(name, value, self.extremes())
        return value

    def caption(self, value: Any) -> str:
        """Say how the control stands, under a picture that has no live controls."""
        return ""


@dataclass
class Slider(Control):
    """A number from `low` to `high`; a whole number if `step` is an int."""

    label: str
    low: float
    high: float
    start: float
    step: float = 1

    def widget(self, value: float) -> widgets.DOMWidget:
        kind = widgets.IntSlider if isinstance(self.step, int) else widgets.FloatSlider
        decimals = len(f"{self.step:f}".rstrip("0").partition(".")[2])
        return kind(
            value, min=self.low, max=self.high, step=self.step, readout_format=f".{decimals}f"
        )

    def extremes(self) -> list[float]:
        return [self.low, self.high]

    def checked(self, name: str, value: Any) -> float:
        if isinstance(self.step, int):
            return check_whole(name, value, math.ceil(self.low), self.high)
        return check_number(name, value, self.low, self.high)

    def caption(self, value: float) -> str:
        return f"{self.label}: {value:g}"


@dataclass
class LogSlider(Slider):
    """A positive number on a logarithmic scale; `step` is in powers of ten."""

    step: float = 0.1

    def widget(self, value: float) -> widgets.DOMWidget:
        low, high = math.log10(self.low), math.log10(self.high)
        return widgets.FloatLogSlider(value, min=low, max=high, step=self.step)

    def checked(self, name: str, value: Any) -> float:
        # Ten to the power of a logarithm can land just outside the range.
        return check_number(name, value, self.low * (1 - 1e-9), self.high * (1 + 1e-9))


@dataclass
class Choice(Control):
    """One of a few `options`, which map the value that code gets to the text that is shown."""

    label: str
    options: Mapping[Any, str]
    start: Hashable = None

    def __post_init__(self) -> None:
        if self.start is None:
            self.start = next(iter(self.options))

    def widget(self, value: Hashable) -> widgets.DOMWidget:
        options = [(text, option) for option, text in self.options.items()]
        if len(options) > 5:
            return widgets.Dropdown(options=options, value=value)
        return widgets.ToggleButtons(options=options, value=value, style={"button_width": "auto"})

    def extremes(self) -> list[Hashable]:
        return list(self.options)

    def caption(self, value: Hashable) -> str:
        return f"{self.label}: {self.options[value]}"


@dataclass
class Toggle(Control):
    """On or off."""

    label: str
    start: bool = False

    def widget(self, value: bool) -> widgets.DOMWidget:
        return widgets.Checkbox(value, description=self.label, indent=False)

    def extremes(self) -> list[bool]:
        return [False, True]


@dataclass
class DrawAgain(Control):
    """A button whose value counts its clicks, to be used as a random seed."""

    label: str = field(default_factory=lambda: _("Draw again"))
    start: int = 0

    def widget(self, value: int) -> widgets.DOMWidget:
        return _CountingButton(value=value, description=self.label)

    def extremes(self) -> list[int]:
        return [self.start + clicks for clicks in range(3)]

    def checked(self, name: str, value: Any) -> int:
        return check_whole(name, value, 0)


class _CountingButton(widgets.Button, widgets.ValueWidget):
    value: int

    def click(self) -> None:
        self.value += 1
