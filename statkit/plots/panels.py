"""Draw the views of a fit: a curve, a curve for each group, levels, contours or a surface."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.text import Text

from statkit.base.arguments import check_text, one_or_more, refuse_unused
from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.base.types import Floats
from statkit.formulas.syntax import without_backticks
from statkit.plots import style
from statkit.plots.layout import MOST_TICKS, Layout, jitter, name_axes, name_levels, room, wrapped
from statkit.plots.views import Axis, View

MOST_PANELS = 24
MOST_BANDS = 7
SURFACE_POINTS = 40
RUG_CELLS = 500
# Groups differ in more than colour, for readers who cannot see it.
DASHES, MARKERS = ("-", "--", "-.", ":"), ("o", "^", "s", "D")


@dataclass(frozen=True)
class Look:
    color: Any
    label: str | None
    points: bool
    variant: int = 0  # of DASHES and MARKERS


def plot_views(views: list[View], ax: Any, look: Look, layout: Layout) -> Any:
    """Draw each view in a panel of its own, and return their figure."""
    check_text(label=look.label)
    if look.color is not None and not mpl.colors.is_color_like(look.color):
        raise StatkitError(_('color must be a colour, such as "red" or "#0072B2".'))
    if look.color is not None and all(len(view.axes) == 2 for view in views):
        raise refuse_unused("color", _("The colours tell groups or heights apart."))
    if ax is not None and (layout.sharey or layout.figsize is not None):
        raise refuse_unused("sharey" if layout.sharey else "figsize", _("Give it to plt.subplots."))
    with style.course_style():
        slots = _new_panels(views, layout) if ax is None else _given_panels(views, one_or_more(ax))
        for view, panel in slots:
            earlier = sum(line.get_gid() == "fit" for line in panel.lines)
            panel.statkit_scale = view.scale
            panel.statkit_x = view.axes[0].transformed
            color = look.color or style.colour(earlier)
            _draw(panel, view, replace(look, color=color, points=look.points and not earlier))
        layout.share([panel for view, panel in slots if not view.is_surface])
        return layout.write_on([panel for _view, panel in slots])


def _new_panels(views: list[View], layout: Layout) -> list[tuple[View, Any]]:
    if len(views) > MOST_PANELS:
        message = _("A picture has at most {n} panels. Choose some with terms=.", n=MOST_PANELS)
        raise StatkitError(message)
    slots = [(view, kind) for view in views for kind in ["3d"] * view.is_surface + [None]]
    panels = layout.new_panels([kind for _view, kind in slots], row_height=3.1)
    return [(view, panel) for (view, _kind), panel in zip(slots, panels, strict=True)]


def _given_panels(views: list[View], panels: list[Any]) -> list[tuple[View, Any]]:
    if len(panels) != len(views) or not all(isinstance(panel, Axes) for panel in panels):
        message = _("ax needs axes for {n} panels. Or choose with terms= or x=.", n=len(views))
        raise StatkitError(message)
    for view, panel in zip(views, panels, strict=True):
        column, earlier = vars(panel).get("statkit_scale", view.scale)
        if column and column == view.scale[0] and earlier != view.scale[1]:
            message = _('ax shows another scale, {y}. Give both scale="original".', y=earlier)
            raise StatkitError(message)
        for text in panel.findobj(Text):  # the user's own font may lack Hangul
            text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *style.FONTS])))
    return list(zip(views, panels, strict=True))


def _draw(ax: Axes, view: View, look: Look) -> None:
    if view.is_surface:
        (_surface if ax.name == "3d" else _contours)(ax, view, look)
        return
    x, *by = view.axes
    name_axes(ax, without_backticks(x.transformed.text) if x.transformed else x.name)
    if x.levels:
        name_levels(ax, x.levels)
    if by:
        _groups(ax, view, x, by[0], look)
    else:
        _estimate(ax, view.at({x.name: x.values}), x, look)
        across = x.places + (jitter(len(x.places)) if x.levels else 0)
        _observations(ax, view, across, slice(None), replace(look, color=style.GREY))
    if view.is_probability:
        _zoom_on_probabilities(ax)
    is_tilted = x.levels and ax.get_xticklabels()[0].get_rotation()  # and takes height
    ax.set_ylabel(wrapped(view.label, room(ax)[1] * (0.7 if is_tilted else 1)))
    if look.label or 0 < sum(len(axis.values) for axis in by) <= 2 * MOST_BANDS:
        # The search for the best corner is slow among many points.
        drawn = sum(np.size(line.get_xdata()) for line in ax.lines)
        title = wrapped(by[0].name, room(ax)[0] / 2) if by else None
        ax.legend(title=title, loc="best" if drawn < 5000 else "upper right")


def _groups(ax: Axes, view: View, x: Axis, by: Axis, look: Look) -> None:
    count, groups = len(by.values), by.places
    # Where x has levels too, the groups stand side by side at each.
    shifts = np.linspace(-0.3, 0.3, count + 2)[1:-1] * min(1.6, count / 2 + 0.5)
    across = x.places + (shifts[groups] + jitter(len(groups)) / count if x.levels else 0)
    members = pd.Series(groups).groupby(groups).indices
    for j, level in enumerate(by.levels):
        label = f"{look.label}: {level}" if look.label else level
        own = Look(style.colour(j), label, look.points, j % len(DASHES))
        table = view.at({x.name: x.values, by.name: by.values[j]})
        _estimate(ax, table if count <= MOST_BANDS else table[["fit"]], x, own, shifts[j])
        _observations(ax, view, across, members[j], own)


def _estimate(ax: Axes, table: pd.DataFrame, x: Axis, look: Look, shift: float = 0) -> None:
    """Draw a curve with its band, or a mark with a bar at each level."""
    label = None if look.label is None else wrapped(look.label, max(2.5, room(ax)[0] / 2))
    line: Any = {"color": look.color, "label": label, "gid": "fit", "zorder": 3}
    if x.levels:
        line |= {"ms": 8 if len(x.levels) <= MOST_TICKS else 2, "markeredgecolor": style.ink()}
    at = x.ticks + shift if x.levels else x.ticks
    ax.plot(at, table["fit"], (MARKERS if x.levels else DASHES)[look.variant], **line)
    if "lower" in table:
        band: Any = ax.vlines if x.levels else partial(ax.fill_between, alpha=0.22, lw=0)
        band(at, table["lower"], table["upper"], color=look.color, gid="band")


def _zoom_on_probabilities(ax: Axes) -> None:
    """A rare event gets an axis of its own size, or its curve would lie flat on the floor."""
    highest = max(np.nanmax(line.get_ydata()) for line in ax.lines if line.get_gid() == "fit")
    top = min(1, max(4 * highest, 1e-6))
    ax.set_ylim(-0.05 * top, 1.05 * top)


def _observations(ax: Axes, view: View, across: Floats, rows: Any, look: Look) -> None:
    if not look.points:
        return
    x, y = across[rows], None if view.points is None else view.points.to_numpy()[rows]
    if y is None:
        _rug(ax, x, 0.015, look.color)
    elif view.is_probability and ((y == 0) | (y == 1)).all():
        _rug(ax, x[y == 0], 0.015, look.color)
        _rug(ax, x[y == 1], 0.985, look.color)
    else:
        share, marker = len(x) / len(across), MARKERS[look.variant]
        style.scatter(ax, x, y, share, color=look.color, marker=marker, gid="points")


def _rug(ax: Axes, x: Floats, height: float, color: Any) -> None:
    """Mark where the rows lie, once for each stretch of the axis that the eye can tell apart."""
    if len(x) > RUG_CELLS:
        x = x[~pd.Index(style.cell_of(x, RUG_CELLS)).duplicated()]
    look: Any = {"color": color, "markersize": 7, "markeredgewidth": 0.6, "gid": "rug"}
    ax.plot(x, np.full(len(x), height), "|", transform=ax.get_xaxis_transform(), **look)


def _heights(ax: Axes, view: View) -> tuple[Floats, Floats, Floats]:
    """Estimate in the data's convex hull. An empty corner would be pure guesswork."""
    from scipy.spatial import ConvexHull  # slow to load, and only surfaces need it

    x, y = view.axes
    name_axes(ax, x.name, y.name)
    picks = [np.linspace(0, len(axis.values) - 1, SURFACE_POINTS).astype(int) for axis in (x, y)]
    across, up = np.meshgrid(x.values[picks[0]], y.values[picks[1]])
    heights = view.at({x.name: across.ravel(), y.name: up.ravel()})["fit"].to_numpy()
    data = np.column_stack([x.places, y.places])[style.thinned(x.places, y.places)]
    low, width = data.min(axis=0), np.ptp(data, axis=0)
    # Jiggling (QJ) gives even points on one line a hull.
    sides = ConvexHull((data - low) / width, qhull_options="QJ").equations
    outside = (np.dstack([across, up]) - low) / width @ sides[:, :2].T + sides[:, 2]
    is_covered = outside.max(axis=2) < 2 / SURFACE_POINTS
    return across, up, np.where(is_covered, heights.reshape(up.shape), np.nan)


def _contours(ax: Axes, view: View, look: Look) -> None:
    filled = ax.contourf(*_heights(ax, view), levels=12)
    filled.set_gid("fit")  # matplotlib 3.10.0 does not take it as an argument
    name_axes(ax, title=look.label)
    ax.figure.colorbar(filled, ax=ax, label=wrapped(view.label, room(ax)[1]))
    if look.points:
        x, y = view.axes
        style.scatter(ax, x.places, y.places, color=style.BLACK, markersize=2, gid="points")


def _surface(ax: Any, view: View, look: Look) -> None:
    ax.plot_surface(*_heights(ax, view), cmap=mpl.rcParams["image.cmap"], lw=0.2, ec="white")
    name_axes(ax, title=look.label or view.label)
    ax.view_init(elev=25, azim=-50)
    ax.set_box_aspect(None, zoom=0.88)
    for axis in ax.xaxis, ax.yaxis, ax.zaxis:
        axis.set_major_locator(mpl.ticker.MaxNLocator(4))
