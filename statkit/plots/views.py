"""What a picture of a fit shows: an estimate, as one or two predictors run through their values."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from statkit.base.arguments import check_text, naming, one_or_more, refuse_unused
from statkit.base.errors import StatkitError, check_choice, held_warnings
from statkit.base.language import _
from statkit.base.types import Array
from statkit.fitting.fit import Fit
from statkit.fitting.linear import LinearFit
from statkit.fitting.prediction import check_interval
from statkit.fitting.varying import VaryingFit
from statkit.formulas.evaluate import Evaluator
from statkit.formulas.factors import level_name
from statkit.formulas.formula import columns_in
from statkit.formulas.functions import vector
from statkit.formulas.syntax import Call, Node, parse, without_backticks
from statkit.formulas.transformation import Transformation

CURVE_POINTS = 300
MOST_NUMERIC_LEVELS = 12


@dataclass(frozen=True)
class Axis:
    """A predictor, and the values at which to estimate."""

    name: str
    values: Any
    ticks: Array  # where along the axis each value is drawn
    places: Array  # and where each row is
    levels: list[str]  # the values' names, if the axis is discrete
    transformed: Node | None = None  # such as log(x), which is then drawn in place of x


@dataclass(frozen=True)
class View:
    """One panel."""

    axes: tuple[Axis, ...]
    label: str
    at: Callable[[dict[str, Any]], pd.DataFrame]  # `fit`, `lower` and `upper` at the axes' values
    points: pd.Series | None = None
    is_probability: bool = False
    scale: tuple[str, str] = ("", "")  # the response's column, and the function of it that is drawn

    @property
    def is_surface(self) -> bool:
        return len(self.axes) == 2 and not self.axes[1].levels


class Views:
    """The panels that a fit can be seen in."""

    def __init__(self, fit: Fit, band: Any, level: float, scale: Any) -> None:
        check_choice("band", band, (True, False, None, "confidence", "prediction"))
        check_choice("scale", scale, ("response", "original"))
        self._interval: Any = band if isinstance(band, str) else "confidence" if band else None
        check_interval("band", self._interval, fit.distribution)
        self._has_own_level = not (isinstance(level, float) and level == 0.95)
        if self._has_own_level and not band:
            raise refuse_unused("level", _("Leave out {option}.", option="band=False"))
        self._fit, self._level, self._data = fit, level, fit.data
        self._is_for_one = self._interval == "prediction"  # for one observation, not the mean
        self._terms = _estimated_terms(fit) if isinstance(fit, LinearFit) else {}
        self._is_undone = scale == "original" and fit.left_side.is_transformed
        middle = {name: _middle(self._data[name]) for name in fit.predictors}
        self._typical = pd.DataFrame(middle, index=[0])

    def choose(self, terms: Any, x: Any, by: Any, residuals: bool, points: bool, ax: Any) -> Any:
        check_text(x=x, by=by)
        if (by is not None and x in (None, by)) or (x is not None and terms is not None):
            raise StatkitError(_("Give terms=, or x=, or x= and another predictor as by=."))
        if residuals and (x is not None or not points):
            option = "x=" if points else "points=False"
            raise refuse_unused("residuals", _("Leave out {option}.", option=option))
        if terms is not None:
            views = [self._effect([term], residuals, "terms") for term in one_or_more(terms)]
        elif x is not None:
            views = [self._along(x, by)]
        else:
            views = self._default(residuals, ax)
        if all(view.is_surface for view in views) and (self._has_own_level or self._is_for_one):
            option = "level" if self._has_own_level else "band"
            raise refuse_unused(option, _("A surface has no band. Choose one predictor with x=."))
        return views

    def _default(self, residuals: bool, ax: Any) -> list[View]:
        """The whole model where one panel can hold it, and otherwise its parts."""
        fit = self._fit
        needs_whole = self._is_for_one or self._is_undone  # a part of a model is no prediction
        groups = _groups(self._terms) if isinstance(fit, LinearFit) else {fit.predictors: []}
        if residuals:
            return [self._effect(terms, True, "residuals") for terms in groups.values() or [[]]]
        if isinstance(fit, VaryingFit) and not needs_whole:
            return [self._coefficient(fit, name) for name in fit.coefficient_names]
        has_offset = bool(groups and fit.recipe.formula.offsets)
        if len(groups) <= 1 and len(fit.predictors) <= 2 and not has_offset:
            return [self._as_written(self._prediction(fit.predictors), ax)]
        views = []
        for columns, terms in groups.items():
            if len(columns) > 2 or needs_whole:
                views += [self._prediction([name]) for name in columns]
            else:
                views.append(self._effect(terms, False, "terms"))
        return views

    def _as_written(self, view: View, ax: Any) -> View:
        """Draw log(y) ~ log(x) as the line that it is, unless the axes already show something."""
        variables = self._fit.recipe.formula.variables
        is_transformed = self._fit.left_side.is_transformed and not self._is_undone
        node = variables[0] if len(variables) == 1 and is_transformed else None
        if isinstance(ax, Axes) and ax.has_data():
            node = vars(ax).get("statkit_x")
        with suppress(StatkitError):
            return self._transformed(view, node) if isinstance(node, Call) else view
        return view

    def _along(self, x: str, by: str | None) -> View:
        predictors, node = self._fit.predictors, None
        x = level_name(x)
        with suppress(StatkitError):
            if x not in predictors and len(names := columns_in([parse(x)], predictors)) == 1:
                x, node = names[0], parse(x)
        check_choice("x", x, predictors)
        if by is not None:
            check_choice("by", by := level_name(by), predictors)
        view = self._prediction([x] if by is None else [x, by])
        if view.axes[0].name != x:  # x has levels, so by must have too
            groups = _discrete(self._data[by], np.unique(self._data[by].dropna()))
            if len(groups.levels) > MOST_NUMERIC_LEVELS:
                raise StatkitError(_("by has too many values for a group each. Swap x and by."))
            view = replace(view, axes=(view.axes[1], groups))
        return view if node is None or not node.children else self._transformed(view, node)

    def _transformed(self, view: View, node: Node) -> View:
        first, *others = view.axes
        if first.levels or view.is_surface:
            raise StatkitError(_("x can be transformed only where it is the axis of a curve."))
        columns_in([node], [first.name])
        evaluator = Evaluator({first.name: first.places})
        places = vector(evaluator.column(node, len(first.places)))
        Transformation(node, evaluator)  # refuses one that is not one-to-one
        ticks = vector(Evaluator({first.name: first.values}, evaluator.learnt).value(node))
        first = replace(first, ticks=ticks, places=places, transformed=node)
        return replace(view, axes=(first, *others))

    def _prediction(self, names: Sequence[str]) -> View:
        """The predicted response, beside the observed one."""
        fit, column = self._fit, ""
        label, points = fit.response, fit.observed
        with suppress(StatkitError):
            column = fit.left_side.transformation.column
        if self._is_undone:
            label = _("{name} (the curve is its median)", name=fit.left_side.transformation.column)
            points = self._data[column]
        if len(names) < len(fit.predictors):
            label = _("{response}, other predictors held fixed", response=label)
        if (weight := float(fit.weights.mean()) if self._is_for_one else None) not in (None, 1):
            label = _("{response}, band for the mean weight", response=label)
        scale: Any = "original" if self._is_undone else "response"
        band: Any = {"interval": self._interval, "level": self._level, "weights": weight}
        view = self._view(names, label, partial(fit.predict, scale=scale, **band), points)
        scale = (column, without_backticks(column if self._is_undone else fit.left_side.label))
        return replace(view, is_probability=fit.distribution.is_probability, scale=scale)

    def _effect(self, terms: Sequence[str], residuals: bool, option: str) -> View:
        """The sum of some terms, on the link scale."""
        fit = self._fit
        if not isinstance(fit, LinearFit) or not (fit.terms and terms):
            message = _("Only lm, glm and gam have terms. Choose a predictor with x=.")
            raise refuse_unused(option, message)
        if self._is_for_one or self._is_undone:
            message = _("A partial effect is no prediction. Choose a predictor with x=.")
            raise refuse_unused("scale" if self._is_undone else "band", message)
        with naming(option):
            names = fit.predictors_of(terms)
        if len(names) > 2:
            raise StatkitError(_("A panel holds two predictors. Choose them with x= and by=."))
        label = _("Effect on {response}", response=fit.left_side.link_label)
        if sum(set(columns) <= set(names) for columns in self._terms.values()) > len(terms):
            label = f"{label} ({', '.join(terms)})"  # other terms depend on these predictors too
        estimate = partial(fit.partial_effect, terms, level=self._level)
        points = fit.partial_residuals(terms) if residuals else None
        return self._view(names, label, estimate, points)

    def _coefficient(self, fit: VaryingFit, name: str) -> View:
        estimate = partial(fit.coefficient_curve, name, level=self._level)
        label = _("Coefficient of {name}, for {response}", name=name, response=fit.response)
        return self._view([fit.by], label, estimate)

    def _view(self, names: Any, label: str, estimate: Any, points: Any = None) -> View:
        nothing = _discrete(pd.Series("", self._data.index, name=""), [""])  # for y ~ 1
        axes = sorted(map(self._axis, names), key=lambda axis: bool(axis.levels)) or [nothing]
        variables = self._fit.recipe.formula.variables
        has_own_curves = any("by" in getattr(node, "keywords", ()) for node in variables)

        def at(columns: dict[str, Any]) -> pd.DataFrame:
            rows = asked = self._typical_rows(columns)
            if len(axes) == 2 and axes[0].levels and self._fit.coef.isna().any():
                # An interaction says nothing of a pair of levels that no row has.
                pairs, seen = (pd.MultiIndex.from_frame(t[list(names)]) for t in (rows, self._data))
                asked = rows[pairs.isin(seen)]
            elif len(axes) == 2 and has_own_curves and axes[1].levels and not axes[0].levels:
                x, by = (axis.name for axis in axes)  # each is known only among its group's rows
                own = self._data[x][self._data[by] == columns[by]]
                asked = rows[rows[x].between(own.min(), own.max())]
            table = pd.DataFrame(estimate(asked)).reindex(rows.index)
            return table if self._interval else table[["fit"]]

        return View(tuple(axes), without_backticks(label), at, points)

    def _typical_rows(self, columns: dict[str, Any]) -> pd.DataFrame:
        """Rows with these columns, and the data's middle values in the others."""
        n = max(map(np.size, columns.values()))
        return pd.DataFrame(dict(self._typical.iloc[[0] * n].reset_index(drop=True)) | columns)

    def _axis(self, name: str) -> Axis:
        column = self._data[name]
        if isinstance(column.dtype, pd.CategoricalDtype):
            return _discrete(column, column.cat.remove_unused_categories().cat.categories)
        ends = [column.min(), column.max()]
        if column.dropna().isin(ends).all():
            return _discrete(column, np.unique(ends))
        grid = np.linspace(ends[0], ends[1], CURVE_POINTS)
        try:
            with held_warnings():  # this is only a trial
                self._fit.predict(self._typical_rows({name: grid}))
        except StatkitError:  # a term such as factor(x) exists only where there are data
            if len(seen := np.unique(column)) <= MOST_NUMERIC_LEVELS:
                return _discrete(column, seen)
            grid = seen[:: -(-len(seen) // CURVE_POINTS)]
        return Axis(name, grid, grid, column.to_numpy(), [])


def _discrete(column: pd.Series, values: Any) -> Axis:
    places, levels = pd.Index(values).get_indexer(column), list(map(level_name, values))
    return Axis(str(column.name), values, np.arange(len(values)), places, levels)


def _estimated_terms(fit: LinearFit) -> dict[str, tuple[str, ...]]:
    """Leave out the terms that are wholly aliased. A flat line would say "no effect"."""
    is_aliased, smooth = fit.coef.isna().to_numpy(), fit.design.smooth_terms
    kept = (t for t in fit.design.terms if t in smooth or not is_aliased[t.columns].all())
    return {term.label: fit.terms[term.label] for term in kept}


def _groups(terms: dict[str, tuple[str, ...]]) -> dict[tuple[str, ...], list[str]]:
    """Join the terms that share a predictor: x and I(x^2) are one curve, and cannot move apart."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for label, columns in terms.items():
        linked = [group for group in groups if set(group) & set(columns)]
        labels = [each for group in linked for each in groups.pop(group)]
        groups[tuple(dict.fromkeys(sum(linked, ()) + columns))] = [*labels, label]
    order = list(terms)
    return dict(sorted(groups.items(), key=lambda group: min(map(order.index, group[1]))))


def _middle(column: pd.Series) -> Any:
    """Return the median or the commonest level, as a value that occurs in the data."""
    is_number = pd.api.types.is_float_dtype(column)
    return column.quantile(0.5, interpolation="lower") if is_number else column.mode().array[:1]
