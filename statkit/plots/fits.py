"""The picture of a fit: which panels it has, and where they go."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.fitting.fit import Fit
from statkit.plots.panels import Look, draw, is_surface
from statkit.plots.style import PALETTE, course_style, figure
from statkit.plots.views import View, Views

MOST_PANELS = 24


def plot_fit(
    fit: Fit,
    *,
    terms: str | Sequence[str] | None = None,
    x: str | None = None,
    by: str | None = None,
    band: bool = True,
    level: float = 0.95,
    points: bool = True,
    residuals: bool = False,
    ax: Any = None,
    label: str | None = None,
    color: str | None = None,
    alt: str = "",
) -> Figure:
    """Draw a fit, and return the figure.

    One predictor gives its curve and confidence band among the data, and two that interact give
    a curve for each group or a surface with its contours. Otherwise each term has a panel of its
    partial effect, as in R's `plot.Gam`; terms that share a predictor share a panel.

    - `terms` picks the partial effects to draw, and `residuals` adds the partial residuals.
    - `x`, and `by` if given, draw the prediction instead. Other predictors are held typical:
      at their median, or their commonest level.
    - `band=False` and `points=False` leave out the band, and the points or rugs.
    - `ax` is where to draw: one axes for each panel. A 3D one takes a surface, a flat one its
      contours. A second fit on the same axes gets the next colour, and `label` a legend entry.

    >>> import statkit as sk
    >>> picture = sk.gam("wage ~ s(age, 5) + education", sk.load_dataset("wage")).plot()
    >>> [panel.get_xlabel() for panel in picture.axes]
    ['age', 'education']
    """
    views = _choose(Views(fit, band, level), terms, x, by, residuals)
    with course_style():
        views, panels = _new_panels(views) if ax is None else (views, _given_panels(ax, len(views)))
        for view, panel in zip(views, panels, strict=True):
            earlier = sum(line.get_gid() == "fit" for line in panel.lines)
            next_color = PALETTE[earlier % len(PALETTE)]
            draw(panel, view, Look(color or next_color, label, points and not earlier))
    made = panels[0].figure.figure  # the whole figure, even from a subfigure
    if alt:
        made.alt = alt
    return made


def _choose(
    views: Views, terms: str | Sequence[str] | None, x: str | None, by: str | None, residuals: bool
) -> list[View]:
    if (by is not None and x in (None, by)) or (x is not None and terms):
        raise StatkitError(_("Give terms=, or x=, or x= and another predictor as by=."))
    if x is not None:
        return [views.prediction([x] if by is None else [x, by])]
    if terms:
        return [views.effect([term], residuals) for term in np.atleast_1d(terms).tolist()]
    return views.default(residuals)


def _new_panels(views: list[View]) -> tuple[list[View], list[Any]]:
    if len(views) > MOST_PANELS:
        raise StatkitError(
            _(
                "The picture would have {count} panels, and the limit is {limit}. "
                "Choose some with terms=.",
                count=len(views),
                limit=MOST_PANELS,
            )
        )
    slots = [(view, kind) for view in views for kind in ["3d"] * is_surface(view) + [None]]
    needs_room = len(slots) == 4 or any(map(is_surface, views))
    columns = 2 if needs_room else min(len(slots), 3)
    rows = -(-len(slots) // columns)
    size = (7.0, 4.0) if len(slots) == 1 else (5.4 + 1.3 * columns, 3.5 * rows)
    made, placeholder = figure(size=size)
    placeholder.remove()
    grid = made.add_gridspec(rows, columns)
    panels = [made.add_subplot(grid[i], projection=kind) for i, (_view, kind) in enumerate(slots)]
    return [view for view, _kind in slots], panels


def _given_panels(ax: Any, count: int) -> list[Any]:
    panels = np.ravel(ax).tolist()
    if len(panels) != count:
        raise StatkitError(
            _(
                "The picture has {count} panels, so ax needs that many axes. Or choose one panel "
                "with terms= or x=.",
                count=count,
            )
        )
    return panels
