"""Pictures of the residuals: those of R's `plot.lm`, and a few more."""

import contextlib
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import date2num
from scipy.special import ndtri

from statkit.base.arguments import one_or_more
from statkit.base.errors import StatkitError, check_choice, held_warnings, listed
from statkit.base.language import _
from statkit.base.types import Floats, Indices
from statkit.fitting.fit import Fit
from statkit.fitting.local import loess
from statkit.fitting.summary import kind_of_residuals
from statkit.formulas.columns import at_rows
from statkit.formulas.factors import level_name
from statkit.formulas.syntax import without_backticks
from statkit.plots.layout import Layout, jitter, name_axes, name_levels, room
from statkit.plots.style import GREY, as_typed, colour, course_style, ink, sample, scatter

NAMED_ROWS = 3
COOK_LEVELS = (0.5, 1)
PANELS = ("fitted", "qq", "scale", "cook", "leverage", "order", "histogram")  # R has the first five
AS_IN_R = ("fitted", "qq", "scale", "leverage")


def plot_residuals(fit: Fit, which: Any, x: Any, layout: Layout) -> Any:
    """Draw the panels that `which` names, and one against `x`."""
    is_binary = fit.observed.isin([0, 1]).all()
    offered = PANELS + ("binned",) * bool(is_binary or fit.distribution.is_probability)
    names = _chosen(which, offered) if which is not None else AS_IN_R if x is None else ()
    if is_binary:  # such errors cannot be normal
        names = tuple("binned" if name == "qq" else name for name in names)
    column = None if x is None else _column(fit, x)
    if fit.is_exact or not fit.sigma > 0:
        message = _("The fit is exact, so it has no residuals to check. Use a simpler model.")
        raise StatkitError(message)
    residuals = _Residuals(fit)
    with course_style():
        panels = layout.new_panels([None] * (len(names) + (x is not None)), row_height=2.45)
        for name, ax in zip(names, panels, strict=False):
            getattr(residuals, name)(ax)
        if column is not None:
            residuals.against(panels[-1], column)
        for quantity in {ax.get_ylabel() for ax in panels}:
            layout.share([ax for ax in panels if ax.get_ylabel() == quantity])
        return layout.write_on(panels)


def _chosen(which: Any, offered: tuple[str, ...]) -> tuple[str, ...]:
    given = one_or_more(which)
    known = {name: name for name in offered} | dict(enumerate(PANELS[:5], start=1))
    for each in given:
        check_choice("which", each, [*known, "all"])
    return PANELS if "all" in given else tuple(known[each] for each in given)


def _column(fit: Fit, x: Any) -> pd.Series:
    if isinstance(x, str) and level_name(x) in fit.rows.columns:
        return fit.data[level_name(x)]
    if (column := at_rows(x, fit.rows.source_index, fit.rows.positions)) is not None:
        return column
    names = listed(fit.rows.columns)
    raise StatkitError(_('x must be one of {names}, or a column such as data["age"].', names=names))


def binned_residuals(fit: Fit) -> pd.DataFrame:
    """Gelman and Hill's check of 0/1 data: the mean of y - p in about √n bins of fitted p.

    If the model is true, a bin of m rows lies within ±1.96 √(Σ p(1 - p)) / m, 95 times in 100.
    """
    p = fit.fitted
    w = fit.weights / fit.dispersion if fit.distribution.is_probability else 1.0
    rows = {"w": w, "p": w * p, "e": w * fit.residuals, "v": w * (p * (1 - p)).clip(0)}
    bins = (p.round(12).rank(method="min") - 1) * int(fit.n**0.5) // fit.n  # equal p stay together
    sums = pd.DataFrame(rows).groupby(bins.to_numpy()).sum()
    return sums.assign(bound=1.96 * sums["v"] ** 0.5).div(sums["w"], axis=0)


class _Residuals:
    """One method for each panel."""

    def __init__(self, fit: Fit) -> None:
        self._fit, self._place = fit, fit.rows.positions + 1.0
        self._e = fit.deviance_residuals.to_numpy()
        self._r = fit.standardized_residuals.to_numpy()
        self._distances = fit.cooks_distance.to_numpy()
        self._eta = fit.predict(scale="link").to_numpy()
        self._outliers = _largest(self._r**2)
        self._along = _("Fitted {response}", response=without_backticks(fit.left_side.link_label))
        self._standard = _("Standardised residual")
        self._residual = kind_of_residuals(fit) or _("Residual")

    def fitted(self, ax: Axes) -> None:
        self._around_zero(ax, _("Is a bend missing?"), self._eta, self._along)

    def qq(self, ax: Axes) -> None:
        name_axes(ax, _("Normal quantile"), self._standard, _("Are the errors normal?"))
        ranks = pd.Series(self._r).rank(method="first")
        offset = 3 / 8 if ranks.count() <= 10 else 1 / 2  # as in R's qqnorm
        scores = ndtri((ranks.to_numpy() - offset) / (ranks.count() + 1 - 2 * offset))
        self._points(ax, scores, self._r, self._outliers)
        lower, upper = np.nanquantile(self._r, [0.25, 0.75])
        slope = (upper - lower) / (2 * ndtri(0.75))
        ax.axline((0, (lower + upper) / 2), slope=slope, color=colour(1), linewidth=1.5)

    def binned(self, ax: Axes) -> None:
        p, e, bound = binned_residuals(self._fit)[["p", "e", "bound"]].to_numpy().T
        name_axes(ax, _("Fitted probability"), _("Binned residual"), _("Are 95% in bounds?"))
        ax.axhline(0, color=ink(), linewidth=0.8)
        ax.plot(p, np.c_[bound, -bound], "_-", color=colour(1), linewidth=1, gid="bound")
        scatter(ax, p, e, gid="points")

    def scale(self, ax: Axes) -> None:
        name_axes(ax, self._along, f"√|{self._standard}|", _("Is the spread even?"))
        self._points(ax, self._eta, abs(self._r) ** 0.5, self._outliers, trend=True)

    def cook(self, ax: Axes) -> None:
        name_axes(ax, _("Order of the rows"), _("Cook's distance"), _("Does one row sway the fit?"))
        self._points(ax, self._place, self._distances, _largest(self._distances))

    def leverage(self, ax: Axes) -> None:
        name_axes(ax, _("Leverage"), self._standard, _("Does one row sway the fit?"))
        self._points(ax, self._fit.leverages.to_numpy(), self._r, _largest(self._distances))
        _cook_contours(ax, self._fit.df)

    def order(self, ax: Axes) -> None:
        e = self._e - self._e.mean()
        title = _("Lag-1 correlation: {r:.2f}", r=e[1:] @ e[:-1] / (e @ e))  # as R's acf
        if len(e) <= 500:
            ax.plot(self._place, self._e, color=GREY, linewidth=0.6)
        self._around_zero(ax, title, self._place, _("Order of the rows"), trend=False)

    def histogram(self, ax: Axes) -> None:
        question = _("Are the errors normal?") * self._fit.distribution.is_least_squares
        name_axes(ax, self._residual, _("Number of rows"), question)
        bins = min(60, max(6, round(2 * len(self._e) ** (1 / 3))))
        edges = ax.hist(self._e, bins, color=GREY, edgecolor="white", gid="bars")[1]
        grid, sd = np.linspace(edges[0], edges[-1], 100), self._e.std()
        density = np.exp(-(((grid - self._e.mean()) / sd) ** 2) / 2) / (sd * np.sqrt(2 * np.pi))
        ax.plot(grid, len(self._e) * np.diff(edges)[0] * density, color=colour(1), linewidth=1.5)

    def against(self, ax: Axes, column: pd.Series) -> None:
        if is_number := column.dtype.kind in "iuf":
            x = column.to_numpy(dtype=float, na_value=np.nan)
        elif column.dtype.kind == "M":
            x = date2num(column)
            ax.xaxis_date()
        else:
            groups = pd.Categorical(column).remove_unused_categories()
            name_levels(ax, list(map(level_name, groups.categories)))
            x = np.where(groups.codes < 0, np.nan, groups.codes + jitter(len(column)))
        self._around_zero(ax, _("Is a pattern left?"), x, str(column.name or ""), is_number)

    def _around_zero(self, ax: Axes, title: str, x: Floats, name: str, trend: bool = True) -> None:
        name_axes(ax, name, self._residual, title)
        ax.axhline(0, color=ink(), linewidth=0.8)
        self._points(ax, x, self._e, self._outliers[np.isfinite(x[self._outliers])], trend)

    def _points(self, ax: Axes, x: Floats, y: Floats, named: Indices, trend: bool = False) -> None:
        scatter(ax, x, y, gid="points")
        ax.margins(y=0.16)
        _name_rows(ax, x, y, self._fit.rows.index, named)
        if trend:
            rows = sample(len(y))  # every k-th row could be the same hour of each day
            # There may be too few distinct x for a trend.
            with contextlib.suppress(StatkitError), held_warnings():
                curve = loess("y ~ x", {"x": x[rows], "y": y[rows]}, span=2 / 3, degree=1)
                # It joins the fitted points, since between far-apart x the curve is free to wave.
                seen, first = np.unique(curve.data["x"], return_index=True)
                ax.plot(seen, curve.fitted.iloc[first], color=colour(1), lw=1.5, gid="trend")


def _largest(values: Floats) -> Indices:
    return pd.Series(values).nlargest(NAMED_ROWS).dropna().index.to_numpy()


def _name_rows(ax: Axes, x: Floats, y: Floats, names: pd.Index, rows: Indices) -> None:
    """Write each name on the roomier side of its point, and clear of the one above it."""
    middle, line_height = np.mean(ax.get_xlim()), 0.2 / room(ax)[1] * np.ptp(ax.get_ylim())
    ordered, heights = sorted(rows, key=lambda row: -y[row]), [np.inf]
    for row in ordered:
        heights.append(min(y[row], heights[-1] - line_height))
    floor = ax.get_ylim()[0] + line_height * np.arange(len(ordered) - 0.4, 0, -1)
    labels = map(", ".join, names[ordered].to_frame().astype(str).fillna("").to_numpy())
    for row, label, height in zip(ordered, labels, np.maximum(heights[1:], floor), strict=True):
        side = "right" if x[row] > middle else "left"
        ax.text(x[row], height, f"  {as_typed(label)}  ", ha=side, va="center")


def _cook_contours(ax: Axes, df: float) -> None:
    right, top = ax.get_xlim()[1], max(map(abs, ax.get_ylim()))
    ax.set(xlim=(0, right), ylim=ax.get_ylim())
    h = np.linspace(0, min(right, 1), 200)[1:]
    for distance, dash in zip(COOK_LEVELS, (":", "--"), strict=True):
        r = np.sqrt(distance * df * (1 - h) / h)
        if r.min() < top:
            label = _("Cook's distance {distance}", distance=distance)
            ax.plot(h, np.c_[r, -r], dash, color=colour(1), linewidth=1, label=[label, "_below"])
            ax.legend(loc="best" if np.size(ax.lines[0].get_xdata()) < 5000 else "lower left")
