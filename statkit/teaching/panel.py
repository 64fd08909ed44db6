"""The live widgets of an explorer."""

import html
from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as widgets

from statkit.plots.style import RED
from statkit.teaching.controls import Control

Move = Callable[[dict[str, Any]], tuple[bytes, list[str]]]


class Panel(widgets.VBox):
    """Controls above a picture and its read-out. `move` turns values into those two.

    A frame is drawn before the callback returns, on purpose. The browser holds back a slider's
    next value until then and sends only the newest, so frames never queue and the last is drawn.
    """

    def __init__(
        self,
        controls: Mapping[str, Control],
        values: Mapping[str, Any],
        move: Move,
        alt: str,
        width: int,
    ) -> None:
        self._move = move
        self.inputs = {name: control.widget(values[name]) for name, control in controls.items()}
        self.image = widgets.Image(format="jpeg", layout={"width": "100%"})
        # An image widget takes no alt text, so a screen reader finds it just before the picture.
        described = widgets.HTML(
            f'<span role="img" aria-label="{html.escape(alt)}"></span>', layout={"height": "0"}
        )
        self.readout = widgets.HTML()
        for name, widget in self.inputs.items():
            widget.tooltip = controls[name].label
            widget.layout.width = "auto"
            widget.observe(self._redraw, "value")
        super().__init__(
            [*_arranged(list(self.inputs.values())), described, self.image, self.readout],
            layout={"max_width": f"{width}px"},
        )
        self.add_class("statkit-explorer")
        self.add_class("mathjax_ignore")  # a dollar sign in a label stays one
        self._redraw()

    def _redraw(self, change: object = None) -> None:
        try:
            frame, lines = self._move({name: each.value for name, each in self.inputs.items()})
        except Exception as error:  # Jupyter would hide it in a log
            self._say([f"{type(error).__name__}: {error}"], f"color: {RED}")
            self.image.layout.visibility = "hidden"
        else:
            self.image.value = frame
            self.image.layout.visibility = "visible"
            self._say(lines)

    def _say(self, lines: list[str], style: str = "") -> None:
        text = html.escape("\n".join(lines)).replace("\n", "<br>")
        self.readout.value = f'<div role="status" style="line-height: 1.5; {style}">{text}</div>'


def _arranged(inputs: list[widgets.DOMWidget]) -> list[widgets.Box]:
    """Put each slider and choice beside its label, and the buttons and toggles in a row below."""
    cells = []
    for widget in inputs:
        if not widget.description:
            cells += [widgets.HTML(html.escape(widget.tooltip)), widget]
    # The column of labels is as wide as its longest text, in whatever language.
    grid = widgets.GridBox(
        cells, layout={"grid_template_columns": "fit-content(50%) 1fr", "grid_gap": "0 8px"}
    )
    row = [widget for widget in inputs if widget.description]
    return [grid, widgets.HBox(row, layout={"flex_flow": "row wrap", "grid_gap": "0 16px"})]
