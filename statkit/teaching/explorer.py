"""An explorer: a plain drawing function, with a control for each of its arguments.

>>> from statkit.teaching.controls import Slider
>>> @explorer("A line through the origin.")
... def tilt(figure):
...     ax = figure.subplots()
...     ax.set(xlim=(0, 1), ylim=(0, 5))
...
...     @controls(slope=Slider("Slope", 0, 5, start=1))
...     def draw(slope):
...         ax.plot([0, 1], [0, slope])
...         return f"The line ends at {slope}."
...
...     return draw
>>> tilt(slope=3).readout
'The line ends at 3.'
"""

import inspect
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
from IPython.display import display

from statkit.base.errors import StatkitWarning, check_choice
from statkit.base.language import _, get_language, set_language
from statkit.plots.picture import SCREEN_DPI, picture
from statkit.plots.style import CourseFigure, as_typed, course_style
from statkit.teaching.canvas import LIVE_DPI, Canvas
from statkit.teaching.controls import Control
from statkit.teaching.panel import Panel


@dataclass(frozen=True)
class Drawing:
    """A function that draws what moves and returns the read-out, with its controls."""

    draw: Callable[..., str]
    controls: dict[str, Control]


def controls(**declared: Control) -> Callable[[Callable[..., str]], Drawing]:
    """Give each argument of a drawing function its control."""
    return lambda draw: Drawing(draw, declared)


class Recipe:
    """What `@explorer` makes of a function. Calling it gives a new `Explorer`.

    Arguments that the function names go to it; the others set where the controls start.
    """

    def __init__(self, stage: Callable[..., Drawing], alt: str, size: tuple[float, float]) -> None:
        self.stage, self.alt, self.size = stage, alt, size
        self.__name__, self.__doc__ = stage.__name__, stage.__doc__

    def __call__(self, *arguments: Any, **options: Any) -> "Explorer":
        named = inspect.signature(self.stage).parameters
        own = {name: options.pop(name) for name in named if name in options}
        with course_style():
            figure = CourseFigure(figsize=self.size, dpi=LIVE_DPI)
            figure.alt = _(self.alt)
            return Explorer(figure, self.stage(figure, *arguments, **own), options)

    def __repr__(self) -> str:
        return _("Write {name}() to open this explorer.", name=self.__name__)


def explorer(
    alt: str, size: tuple[float, float] = (7.0, 3.8)
) -> Callable[[Callable[..., Drawing]], Recipe]:
    """Make an explorer of a function that sets the stage on a figure and returns a `Drawing`.

    `alt` describes the picture to a reader who cannot see it. `size` is in inches.
    """
    return lambda stage: Recipe(stage, alt, size)


class Explorer:
    """A figure that follows its controls, in the language in which it was made."""

    def __init__(self, figure: CourseFigure, drawing: Drawing, start: dict[str, Any]) -> None:
        self.figure = figure
        self.controls = drawing.controls
        self.values = {name: control.start for name, control in self.controls.items()}
        self.readout = ""
        self.warnings: list[str] = []
        self._draw = drawing.draw
        self._language = get_language()
        self._canvas = Canvas(figure)
        self.set(**start)
        self._canvas.freeze()

    def set(self, **values: Any) -> "Explorer":
        """Move some controls, and bring `figure`, `readout` and `warnings` up to date."""
        with self._own_settings(), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", StatkitWarning)
            for name in values:
                check_choice("control", name, self.controls)
            self.values = {
                name: self.controls[name].checked(name, value)
                for name, value in (self.values | values).items()
            }
            with self._canvas.redrawing():
                self.readout = self._draw(**self.values)
        self.warnings = list(dict.fromkeys(str(warning.message) for warning in caught))
        return self

    def frame(self) -> bytes:
        """Return the picture as a JPEG."""
        with self._own_settings():
            return self._canvas.frame()

    def panel(self) -> Panel:
        """Return new live widgets: the controls, the read-out and the picture."""

        def move(values: dict[str, Any]) -> tuple[bytes, list[str]]:
            return self.set(**values).frame(), [self.readout, *self.warnings]

        width = round(self.figure.get_figwidth() * SCREEN_DPI)
        return Panel(self.controls, self.values, move, self.figure.alt, width)

    def __repr__(self) -> str:
        return f"{self.figure.alt}\n{self._caption()}"

    def _ipython_display_(self) -> None:
        # One output holds both: a kernel shows the widgets, and any other reader the picture.
        live = self.panel()._repr_mimebundle_()
        with self._own_settings(), mpl.rc_context({"savefig.bbox": "tight"}):
            caption = self.figure.text(
                0.02, -0.02, as_typed(self._caption()), va="top", wrap=True, linespacing=1.5
            )
            data, metadata = picture(self.figure, repr(self))
            caption.remove()
        display(live | data, metadata=metadata, raw=True)

    def _caption(self) -> str:
        settings = (self.controls[name].caption(value) for name, value in self.values.items())
        lines = [" · ".join(filter(None, settings)), self.readout, *self.warnings]
        return "\n".join(filter(None, lines))

    @contextmanager
    def _own_settings(self) -> Iterator[None]:
        outside = get_language()
        set_language(self._language)
        try:
            with course_style():
                yield
        finally:
            set_language(outside)
