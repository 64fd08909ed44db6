"""A picture's panels and its words: the user's own, and long ones wrapped to fit."""

import textwrap
import unicodedata
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from statkit.base.arguments import check_text, one_or_more
from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.plots.style import STYLE, as_typed, figure, is_chosen

LETTERS_PER_INCH = 13.5
MOST_LINES = 4
MOST_TICKS = 30


def wrapped(text: object, inches: float) -> str:
    """Break a label, such as a survey question, into lines of about this length."""
    text = unicodedata.normalize("NFC", str(text))
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    width = max(8, int(inches * LETTERS_PER_INCH * len(text) / (len(text) + 0.8 * wide or 1)))
    wrapper = textwrap.TextWrapper(width, max_lines=MOST_LINES, placeholder="…")
    return as_typed("\n".join(map(wrapper.fill, text.splitlines())))


def room(ax: Any) -> tuple[float, float]:
    """The width and height that a panel's labels have, in inches at the course's font size."""
    return ax.bbox.size / ax.figure.dpi * (STYLE["font.size"] / ax.xaxis.label.get_fontsize())


def name_axes(ax: Any, x: Any = None, y: Any = None, title: Any = None) -> None:
    for axis, name, inches in zip((ax.xaxis, ax.yaxis), (x, y), room(ax), strict=True):
        if name is not None:
            axis.set_label_text(wrapped(name, inches))
    if title is not None:
        ax.set_title(wrapped(title, 1.05 * room(ax)[0]))


def name_levels(ax: Any, levels: list[str]) -> None:
    step = -(-len(levels) // MOST_TICKS)
    names = [wrapped(level, 1.8) for level in levels[::step]]
    longest = max(len(line) for name in names for line in name.split("\n"))
    tilt = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
    is_crowded = len(names) * longest > 9 * room(ax)[0]
    ax.set_xticks(range(0, len(levels), step), names, **tilt if is_crowded else {})
    ax.set_xlim(-0.5, len(levels) - 0.5)


def jitter(n: int) -> Any:
    return np.random.default_rng(0).uniform(-0.2, 0.2, n)


@dataclass(frozen=True)
class Layout:
    """What the user asks of any picture. An axis label may be a list, one a panel."""

    title: str | None
    xlabel: Any
    ylabel: Any
    alt: str
    figsize: Any
    sharey: bool

    def __post_init__(self) -> None:
        check_text(title=self.title, alt=self.alt)
        sides = [1, 1] if self.figsize is None else one_or_more(self.figsize)
        if len(sides) != 2 or not all(isinstance(s, Real) and 0 < float(s) <= 100 for s in sides):
            raise StatkitError(_("figsize must be a width and a height in inches, such as (6, 4)."))

    def new_panels(self, projections: list[str | None], row_height: float) -> list[Any]:
        """Make a figure with a panel for each projection, which is "3d" or None."""
        count, size = len(projections), self.figsize
        columns = 2 if count == 4 or "3d" in projections else min(count, 3)
        rows = -(-count // columns)
        if size is None and count > 1 and not is_chosen("figure.figsize"):
            size = (6.0 + columns, 3.5 if rows == 1 else row_height * rows)
        made = figure(size=size)[0]
        made.clear()
        grid = made.add_gridspec(rows, columns)
        return [made.add_subplot(grid[i], projection=kind) for i, kind in enumerate(projections)]

    def share(self, panels: list[Any]) -> None:
        for ax in panels[1:] * self.sharey:
            ends = [*ax.get_ylim(), *panels[0].get_ylim()]
            ax.sharey(panels[0])
            ax.set_ylim(min(ends), max(ends))

    def write_on(self, panels: list[Any]) -> Any:
        """Write the user's words, and return the whole figure, even from a subfigure."""
        made = panels[0].figure.figure
        xs = _for_each("xlabel", self.xlabel, panels, len({ax.get_xlabel() for ax in panels}) == 1)
        for ax, x, y in zip(panels, xs, _for_each("ylabel", self.ylabel, panels), strict=True):
            name_axes(ax, x, y, self.title if len(panels) == 1 else None)
        if self.title is not None and len(panels) > 1:
            made.suptitle(wrapped(self.title, 0.8 * made.get_figwidth()))
        if self.alt:
            made.alt = self.alt
        return made


def _for_each(argument: str, given: Any, panels: list[Any], one_will_do: bool = True) -> Any:
    texts, n = one_or_more(given), len(panels)
    if given is None or (one_will_do and isinstance(given, str)):
        return texts * n
    if len(texts) == n and all(isinstance(text, str | None) for text in texts):
        return texts
    message = _("{argument} needs a list of {n}, one for each panel.", argument=argument, n=n)
    raise StatkitError(message)
