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
from collections.abc import Callable
from typing import Any

from statkit.base.language import _
from statkit.plots.style import CourseFigure, course_style
from statkit.teaching import outputs  # noqa: F401  # it must read them before an explorer is run
from statkit.teaching.canvas import LIVE_DPI
from statkit.teaching.controls import Control
from statkit.teaching.handles import Draggable
from statkit.teaching.scene import Drawing, Scene
from statkit.teaching.session import Session


class Explorer(Scene):
    """A scene that a notebook shows live."""

    def _ipython_display_(self) -> None:
        from statkit.teaching.notebook import show  # a web page has no IPython

        show(Session(self))


def controls(*handles: Draggable, **declared: Control) -> Callable[[Callable[..., str]], Drawing]:
    """Give each argument of a drawing function its control. `handles` move them in the picture."""
    return lambda draw: Drawing(draw, declared, handles)


class ExplorerMaker:
    """What `@explorer` makes of a function. Calling it gives a new `Explorer`.

    Arguments that the function names go to it; the others set where the controls start.
    """

    def __init__(self, stage: Callable[..., Drawing], alt: str, size: tuple[float, float]) -> None:
        self.stage, self.alt, self.size = stage, alt, size
        self.__name__, self.__doc__ = stage.__name__, stage.__doc__

    def __call__(self, *arguments: Any, **options: Any) -> Explorer:
        named = inspect.signature(self.stage).parameters
        own = {name: options.pop(name) for name in named if name in options}
        with course_style():
            figure = CourseFigure(figsize=self.size, dpi=LIVE_DPI)
            figure.alt = _(self.alt)
            drawing = self.stage(figure, *arguments, **own)
            call: dict[str, Any] = {"module": self.stage.__module__, "name": self.__name__}
            return Explorer(
                figure, drawing, options, call | {"arguments": arguments, "options": own}
            )

    def __repr__(self) -> str:
        return _("Write {name}() to open this explorer.", name=self.__name__)


def explorer(
    alt: str, size: tuple[float, float] = (7.0, 3.8)
) -> Callable[[Callable[..., Drawing]], ExplorerMaker]:
    """Make an explorer of a function that sets the stage on a figure and returns a `Drawing`.

    `alt` describes the picture to a reader who cannot see it. `size` is in inches.
    """
    return lambda stage: ExplorerMaker(stage, alt, size)
