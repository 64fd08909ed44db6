"""Predictions, and the standard errors and intervals around them."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from numbers import Real
from typing import Any, Literal, NamedTuple, overload

import numpy as np
import pandas as pd

from statkit.base.arguments import naming, refuse_unused
from statkit.base.display import HEADINGS, Table
from statkit.base.errors import StatkitError, check_choice, warn
from statkit.base.language import _
from statkit.base.types import Floats, NewData, PerRow
from statkit.fitting.model import Model
from statkit.formulas.columns import as_frame
from statkit.formulas.rows import Rows, complete_rows, read_weights
from statkit.methods.families import Family
from statkit.numerics.distributions import two_sided_quantile

Interval = Literal["confidence", "prediction"]
Scale = Literal["response", "link", "original"]


class Estimate(NamedTuple):
    """Predictions on the link scale and, if asked for, their variances over σ²."""

    eta: Floats
    variance: Floats | None


class Prediction(Model):
    """The part of `Fit` that predicts."""

    @abstractmethod
    def _estimate(self, rows: Rows, with_variance: bool) -> Estimate:
        """Predict complete rows on the link scale."""

    def _stiffness(self) -> list[str]:
        return []

    @cached_property
    def _too_stiff(self) -> list[str]:
        """Looked for when a fit is shown or gives a band, so that a search among fits is quiet."""
        return [] if self.is_exact else self._stiffness()

    @overload
    def predict(
        self, newdata: NewData | None = None, *, scale: Scale = "response"
    ) -> pd.Series: ...

    @overload
    def predict(
        self,
        newdata: NewData | None = None,
        se: bool = False,
        interval: Interval | None = None,
        level: float = 0.95,
        scale: Scale = "response",
        weights: PerRow | float | None = None,
    ) -> Table: ...

    def predict(
        self,
        newdata: NewData | None = None,
        se: bool = False,
        interval: Interval | None = None,
        level: float = 0.95,
        scale: Scale = "response",
        weights: PerRow | float | None = None,
    ) -> pd.Series | Table:
        """Predict each row of `newdata`, or the rows used. An incomplete row gets NaN.

        With `se` or `interval` the result is a table of `fit`, `se`, `lower` and `upper`. A
        "confidence" interval is fit ± t·se, for the mean. A "prediction" interval is
        fit ± t·√(se² + σ²/w), for one observation; new rows get their w from `weights`.

        Intervals are built on the link scale, which `scale="link"` shows; that is R's default.
        `scale="original"` undoes a left side such as log(y), sqrt(y) or 1/y. That estimates the
        median of y, not its mean.

        >>> import statkit as sk
        >>> fit = sk.lm("log10(y) ~ x", {"x": [0, 1, 2], "y": [1, 10, 100]})
        >>> fit.predict({"x": [3, None]}, scale="original").round(6).tolist()
        [1000.0, nan]
        """
        check_choice("scale", scale, ("response", "link", "original"))
        check_interval("interval", interval, self.distribution)
        if not (se or interval or (isinstance(level, float) and level == 0.95)):
            raise refuse_unused("level", _("Add {option}.", option='interval="confidence"'))
        if weights is not None and interval != "prediction":
            raise refuse_unused("weights", _("Add {option}.", option='interval="prediction"'))
        rows = self._rows_to_predict(newdata, self.predictors)
        estimate = self._estimate(rows, with_variance=bool(se or interval))
        noise = 1 / self._weights_of(rows, newdata, weights) if interval == "prediction" else 0.0
        columns = self._band(estimate, level, noise)
        if scale != "link" and not self.distribution.is_least_squares:
            columns = carried(columns, self.distribution.mean)
        if scale == "original":
            self._response.transformation.check(columns["fit"])
            columns = carried(columns, self._response.transformation.undo)
        return self._laid_out(columns, rows, self._caption(scale))

    def errors(self, rows: Rows, scale: Scale = "response") -> Floats:
        """Return y - ŷ in other rows. `holdout` and `cross_validate` are built on this."""
        check_choice("scale", scale, ("response", "original"))
        if not isinstance(rows, Rows):
            raise StatkitError(_("rows must come from a fit. For a DataFrame, use holdout."))
        y, mu = (
            self._response.evaluate(rows),
            self.distribution.mean(self._estimate(rows, False).eta),
        )
        if scale == "response":
            return y - mu
        self._response.transformation.check(mu)
        undo = self._response.transformation.undo
        return undo(y) - undo(mu)

    def _weights_of(self, rows: Rows, newdata: Any, weights: Any) -> Floats:
        if weights is None and rows is self._rows:
            return self._weights
        if weights is None and self._response.weights is not None:
            warn(
                _(
                    "The fit is weighted, and these prediction intervals are for observations of "
                    "weight 1. Give predict the new rows' own with weights=."
                )
            )
        frame = self.data if rows is self._rows else self._as_frame(newdata, self.predictors)
        if weights is None or isinstance(weights, Real):
            weights = np.full(len(frame), 1 if weights is None else weights)
        given = read_weights(frame, weights)
        given = given if rows is self._rows else given[rows.positions]
        return np.where(given > 0, given, np.nan)

    def _band(self, estimate: Estimate, level: float, noise: Any = 0.0) -> dict[str, Floats]:
        if estimate.variance is None:
            return {"fit": estimate.eta}
        for message in self._too_stiff:
            warn(message)
        se, spread = (np.sqrt(self.dispersion * (estimate.variance + v)) for v in (0, noise))
        return band(estimate.eta, se, two_sided_quantile(level, self.df_of_tests) * spread)

    def _caption(self, scale: Scale) -> str:
        """Name the scale of a table, unless it is plainly that of a column in the data."""
        left = self._response
        if self.distribution.is_least_squares and not left.is_transformed:
            return ""
        if scale == "original" and left.is_transformed:
            name = _("median of {name}", name=left.transformation.column)
        else:
            name = left.link_label if scale == "link" else left.mean_label
        return _("Scale: {name}", name=name)

    def _tabulate(self, estimate: Estimate, rows: Rows, level: float = 0.95) -> Any:
        """Lay out a part of the model, such as one term's effect."""
        columns = self._band(estimate, level)
        return self._laid_out(columns, rows, self._caption("link"), fit=HEADINGS["estimate"])

    def _laid_out(self, columns: dict[str, Floats], rows: Rows, caption: str, **heads: str) -> Any:
        """Give each row asked about a line, complete or not."""
        index = rows.index if rows is self._rows else rows.source_index
        if len(index) > len(rows):
            columns = {name: rows.spread(values) for name, values in columns.items()}
        if len(columns) == 1:
            return pd.Series(columns["fit"], index, name="fit", copy=True)
        return Table.of(index, **columns).described(caption, **heads)

    def _rows_to_predict(
        self, newdata: Any, names: tuple[str, ...], argument: str = "newdata"
    ) -> Rows:
        if newdata is None:
            return self._rows
        absent = {*self.predictors} - {*names}
        needed = [node for node in self._recipe.formula.variables if absent.isdisjoint(node.names)]
        with naming(argument):
            return complete_rows(self._as_frame(newdata, names), needed)

    def _as_frame(self, newdata: Any, names: tuple[str, ...]) -> pd.DataFrame:
        if len(names) == 1 and isinstance(newdata, Real | list | range | np.ndarray):
            newdata = {names[0]: newdata}  # with one column to fill, its values will do
        return as_frame(newdata)


def check_interval(argument: str, interval: object, family: Family) -> None:
    check_choice(argument, interval, (None, "confidence", "prediction"))
    if interval == "prediction" and not family.is_least_squares:
        raise StatkitError(
            _(
                'Only a Gaussian model has prediction intervals. Use {argument}="confidence".',
                argument=argument,
            )
        )


def band(eta: Floats, se: Floats, margin: Floats) -> dict[str, Floats]:
    return {"fit": eta, "se": se, "lower": eta - margin, "upper": eta + margin}


def carried(columns: dict[str, Floats], to_scale: Callable[[Floats], Floats]) -> dict[str, Floats]:
    """Carry a fit and the ends of its interval to another scale. The slope there carries `se`."""
    moved = {"fit": to_scale(columns["fit"])}
    if "se" in columns:
        ends = to_scale(columns["lower"]), to_scale(columns["upper"])
        step = 1e-4 * columns["se"]
        with np.errstate(invalid="ignore"):
            se = abs(to_scale(columns["fit"] + step) - to_scale(columns["fit"] - step)) / 2e-4
        moved |= {"se": se, "lower": np.minimum(*ends), "upper": np.maximum(*ends)}
    return moved
