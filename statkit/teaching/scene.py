"""An explorer's figure, controls and values, wherever it is shown."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

from PIL.Image import Image

from statkit.base.errors import StatkitWarning, check_choice
from statkit.base.language import get_language, set_language
from statkit.base.threads import one_thread
from statkit.plots.style import CourseFigure, course_style
from statkit.teaching.canvas import Canvas, jpeg
from statkit.teaching.controls import Control
from statkit.teaching.handles import Draggable, Grip


@dataclass(frozen=True)
class Drawing:
    """A function that draws what moves and returns the read-out, with its controls."""

    draw: Callable[..., str]
    controls: dict[str, Control]
    handles: tuple[Draggable, ...] = ()
    is_guess: bool = False


class Scene:
    """A figure that follows its controls, in the language in which it was made."""

    def __init__(
        self, figure: CourseFigure, drawing: Drawing, start: dict[str, Any], call: dict[str, Any]
    ) -> None:
        self.figure = figure
        self.controls, self.is_guess = drawing.controls, drawing.is_guess
        self.values = {name: control.start for name, control in self.controls.items()}
        self.readout = ""
        self.warnings: list[str] = []
        self.call = call | {"language": get_language()}
        self.canvas = Canvas(figure)
        self._drawing = drawing
        self.set(**start)
        self.canvas.freeze()

    def set(self, **values: Any) -> Self:
        """Move some controls, and bring `figure`, `readout` and `warnings` up to date."""
        with self.own_settings(), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", StatkitWarning)
            self.values = self.checked(self.values | values)
            with self.canvas.redrawing(), one_thread:
                self.readout = self._drawing.draw(**self.values)
        self.warnings = list(dict.fromkeys(str(warning.message) for warning in caught))
        return self

    def checked(self, values: dict[str, Any]) -> dict[str, Any]:
        """Return values as their controls hold them, or refuse them."""
        for name in values:
            check_choice("control", name, self.controls)
        return {
            name: None
            if value is None and self.controls[name].start is None  # no guess yet
            else self.controls[name].checked(name, value)
            for name, value in values.items()
        }

    def grips(self, values: dict[str, Any] | None = None) -> list[Grip]:
        """Return the handles in the picture, as the controls stand or at other `values`."""
        values = values or self.values
        if self.is_guess and values["answered"]:
            return []
        parts = [*self._drawing.handles, *self.controls.values()]
        with self.own_settings():
            found = (p.grips(values, self.controls) for p in parts if isinstance(p, Draggable))
            return [grip for grips in found for grip in grips]

    def pixels(self) -> Image:
        """Return the picture, which holds until the next one is asked for."""
        with self.own_settings():
            return self.canvas.pixels()

    def frame(self) -> bytes:
        """Return the picture as a JPEG."""
        return jpeg(self.pixels())

    def settings(self) -> str:
        """Say how the controls stand, under a picture that has no live ones."""
        shown = {} if self.is_guess else self.controls
        texts = (
            (control.label, control.text(self.values[name])) for name, control in shown.items()
        )
        return " · ".join(f"{label}: {text}" for label, text in texts if text)

    def __repr__(self) -> str:
        lines = [self.figure.alt, self.settings(), self.readout, *self.warnings]
        return "\n".join(filter(None, lines))

    @contextmanager
    def own_settings(self) -> Iterator[None]:
        """Use the explorer's language and the course's style inside a `with` block."""
        outside = get_language()
        set_language(self.call["language"])
        try:
            with course_style():
                yield
        finally:
            set_language(outside)
