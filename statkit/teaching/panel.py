"""The live widgets of an explorer."""

import html
from collections.abc import Callable, Iterable, Mapping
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
        self._picture, self._alt = Picture("jpeg", width="100%"), alt
        self.image = self._picture.image
        self.readout = widgets.HTML()
        for name, widget in self.inputs.items():
            widget.tooltip = controls[name].label
            widget.layout.width = "auto"
            widget.observe(self._redraw, "value")
        super().__init__(
            [*_arranged(list(self.inputs.values())), self._picture, self.readout],
            layout={"max_width": f"{width}px"},
        )
        self.add_class("statkit-explorer")
        self.add_class("mathjax_ignore")  # a dollar sign in a label stays one
        self._redraw()

    def _redraw(self, change: object = None) -> None:
        try:
            frame, lines = self._move({name: each.value for name, each in self.inputs.items()})
        except Exception as error:  # Jupyter would hide it in a log
            self.readout.value = paragraph([f"{type(error).__name__}: {error}"], f"color: {RED}")
            self._picture.hide()
        else:
            self._picture.show(frame, self._alt)
            self.readout.value = paragraph(lines)


class Picture(widgets.VBox):
    """An image with alt text. The widget takes none, so a screen reader finds it just before."""

    def __init__(self, kind: str, width: str = "fit-content") -> None:
        self.image = widgets.Image(format=kind, layout={"width": width, "max_width": "100%"})
        self._description = widgets.HTML(layout={"height": "0"})
        super().__init__([self._description, self.image])

    def show(self, content: bytes, alt: str) -> None:
        self._description.value = f'<span role="img" aria-label="{html.escape(alt)}"></span>'
        self.image.value = content
        self.image.layout.visibility = "visible"

    def hide(self) -> None:
        self.image.layout.visibility = "hidden"


def paragraph(lines: list[str], style: str = "") -> str:
    """Return lines of plain text as HTML that a screen reader announces."""
    text = html.escape("\n".join(lines)).replace("\n", "<br>")
    return f'<div role="status" style="line-height: 1.5; {style}">{text}</div>'


def labelled(inputs: Iterable[tuple[str, widgets.DOMWidget]]) -> widgets.GridBox:
    """Put each input beside its label. The labels' column fits the longest, in any language."""
    cells = []
    for label, widget in inputs:
        widget.tooltip = label
        cells += [widgets.HTML(html.escape(label)), widget]
    return widgets.GridBox(
        cells, layout={"grid_template_columns": "fit-content(50%) 1fr", "grid_gap": "0 8px"}
    )


def _arranged(inputs: list[widgets.DOMWidget]) -> list[widgets.Box]:
    """Put each slider and choice beside its label, and the buttons and toggles in a row below."""
    grid = labelled((widget.tooltip, widget) for widget in inputs if not widget.description)
    row = [widget for widget in inputs if widget.description]
    return [grid, widgets.HBox(row, layout={"flex_flow": "row wrap", "grid_gap": "0 16px"})]
