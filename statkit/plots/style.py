"""How a figure is made in the course's style: palette, font, labels and points."""

import math
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from cycler import cycler
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from numpy.typing import ArrayLike

from statkit.base.exceptions import StatkitWarning
from statkit.base.types import Array, Indices
from statkit.plots.picture import show

_format_warning = warnings.formatwarning

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, RED, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, BLACK, GREY = "#CC79A7", "#56B4E9", "#222222", "#808080"
PALETTE = (BLUE, RED, GREEN, ORANGE, PURPLE, SKY, BLACK)

font_manager.fontManager.addfont(Path(__file__).parent / "fonts" / "StatkitSans.otf")
# Text with mathematics in it uses the first font alone, so that one must have the Hangul.
# DejaVu Sans comes with matplotlib, and fills in rarer signs such as the subscript zero.
FONTS = ["Statkit Sans", "DejaVu Sans"]

STYLE: dict[Any, Any] = {
    "font.size": 10.5,
    "axes.titlesize": 11.5,
    "figure.figsize": (7.0, 4.0),
    "figure.constrained_layout.use": True,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "lines.linewidth": 2.0,
    "legend.framealpha": 0.9,
    "legend.edgecolor": "#DDDDDD",
}
# A setting that was left at matplotlib's default on purpose can be told only by its company.
_COMPANY = {
    "font.size": ("font.family", "font.sans-serif"),
    "axes.spines.top": ("axes.edgecolor", "axes.linewidth"),
    "axes.spines.right": ("axes.edgecolor", "axes.linewidth"),
}
MOST_POINTS = 20_000


def is_chosen(*keys: Any) -> bool:
    """Whether the user has set any of these rcParams."""
    usual = mpl.RcParams({key: STYLE.get(key, mpl.rcParamsDefault[key]) for key in keys})
    return any(mpl.rcParams[key] not in (usual[key], mpl.rcParamsDefault[key]) for key in keys)


def _style() -> dict[Any, Any]:
    """The course's settings, wherever the user has made none."""
    style = {k: v for k, v in STYLE.items() if not is_chosen(k, *_COMPANY.get(k, ()))}
    if "axes.titlesize" in style and "font.size" not in style:
        style["axes.titlesize"] = "large"  # which follows the font's size
    return style | {"font.family": _with_hangul(mpl.rcParams["font.family"])}


def _with_hangul(family: list[str]) -> list[str]:
    is_default = family == ["sans-serif"] and not is_chosen("font.sans-serif")
    return FONTS if is_default else list(dict.fromkeys([*family, *FONTS]))


def colour(number: int) -> Any:
    return mpl.colors.to_hex(f"C{number}", keep_alpha=True)  # now, while the style holds


def ink() -> Any:
    return mpl.rcParams["text.color"] if is_chosen("text.color") else BLACK


@contextmanager
def course_style() -> Iterator[None]:
    """Apply the style inside a `with` block, and leave the user's own settings as they were."""
    # `rc_context` would also undo the interactive mode that a notebook's first figure turns on.
    style = _style()
    before = {key: mpl.rcParams[key] for key in style}
    mpl.rcParams.update(style)
    try:
        yield
    finally:
        mpl.rcParams.update(before)


def use_course_style() -> None:
    """Give every later figure the course's style, those of plain matplotlib too."""
    from IPython.core.getipython import get_ipython

    mpl.rcParams.update(_style())
    shell: Any = get_ipython()
    if shell:
        shell.display_formatter.ipython_display_formatter.for_type(Figure, show)
        warnings.formatwarning = _without_place


def _without_place(message: Any, category: type[Warning], *place: Any, **more: Any) -> str:
    """In a notebook our warning stands under its cell, so the kernel's file name only distracts."""
    if issubclass(category, StatkitWarning):
        return f"{category.__name__}: {message}\n"
    return _format_warning(message, category, *place, **more)


class CourseFigure(Figure):
    """A figure that keeps the course's font, and shows once in a notebook, with alt text."""

    alt = ""

    def draw(self, renderer: RendererBase) -> None:
        # Labels that were added outside `course_style` need Hangul too.
        for text in self.findobj(Text):
            text.set_fontfamily(_with_hangul(text.get_fontfamily()))
        with course_style():  # ticks are placed only now
            super().draw(renderer)

    _ipython_display_ = show


def figure(
    rows: int = 1, columns: int = 1, *, alt: str = "", size: Any = None, **options: Any
) -> tuple[CourseFigure, Any]:
    """Return a figure and its axes, as `plt.subplots` does, in the course's style.

    `alt` tells a reader who cannot see the picture what it shows; the default lists its titles
    and axis labels. `size` is in inches, and `options` go to `plt.subplots`.
    """
    import matplotlib.pyplot as plt  # explorers do without it

    with course_style():
        made: Any
        made, axes = plt.subplots(rows, columns, figsize=size, FigureClass=CourseFigure, **options)
    made.alt = alt
    return made, axes


def as_typed(label: object) -> str:
    """Protect a user's label from matplotlib's reading of `$` and of a leading `_`."""
    text = unicodedata.normalize("NFC", str(label)).replace("$", r"\$")
    # A legend leaves out a label that starts with an underscore.
    return "\N{ZERO WIDTH SPACE}" + text if text.startswith("_") else text


def scatter(ax: Axes, x: ArrayLike, y: ArrayLike, share: float = 1, **options: Any) -> Line2D:
    """Draw points of one colour, smaller and fainter the more there are.

    Of more than `MOST_POINTS`, a sample is drawn, along with every point that lies on its own.
    `share` is the part of the panel's points that these are. `options` go to `ax.plot`.
    """
    across, up = np.asarray(x), np.asarray(y)
    if len(across) > (most := max(200, math.ceil(share * MOST_POINTS))):
        rows = thinned(np.asarray(across, float), np.asarray(up, float), most)
        across, up = across[rows], up[rows]
    size, alpha = (6, 0.85) if len(across) <= 150 else (4, 0.6) if len(across) <= 800 else (3, 0.35)
    look = {"color": GREY, "marker": "o", "markersize": size, "markeredgewidth": 0, "alpha": alpha}
    given = mpl.cbook.normalize_kwargs(options, Line2D)
    return ax.plot(across, up, **{**look, "linestyle": "none", "zorder": 1, **given})[0]


def thinned(x: Array, y: Array, most: int = MOST_POINTS) -> Indices:
    """Pick a random sample of the rows, and one row from each occupied cell of a grid."""
    rows = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if len(rows) <= most:
        return rows
    cells = math.isqrt(most // 2)
    occupant = np.full((cells, cells), -1)
    occupant[cell_of(x[rows], cells - 1), cell_of(y[rows], cells - 1)] = rows
    return np.union1d(rows[sample(len(rows), most)], occupant[occupant >= 0])


def cell_of(x: Array, last: int) -> Indices:
    return ((x - x.min()) * (last / (np.ptp(x) or 1))).astype(int)


def sample(n: int, most: int = MOST_POINTS) -> Indices:
    return np.random.default_rng(0).choice(n, most, replace=False) if n > most else np.arange(n)
