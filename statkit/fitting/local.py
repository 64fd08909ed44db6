"""Local regression as a fitter (Seoul, slides 32-37)."""

from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from statkit.base.arguments import checked
from statkit.base.display import Table
from statkit.base.errors import StatkitError, check_choice
from statkit.base.language import _
from statkit.base.types import Data, Floats, NewData, PerRow
from statkit.fitting.prediction import Estimate
from statkit.fitting.recipe import Recipe, fit_formula
from statkit.fitting.smoother_fit import SmootherFit
from statkit.fitting.summary import figures
from statkit.formulas.evaluate import warn_of_extrapolation
from statkit.formulas.rows import Rows
from statkit.methods.choosing_span import allowance_for_bias, choose_span
from statkit.methods.local_regression import LoessSmoother
from statkit.numerics.outliers import pseudo_values, robustness

NO_DF = 1e-8  # residual degrees of freedom below this are rounding error
ROBUST_REFITS = 3


@checked
def loess(
    formula: str,
    data: Data,
    span: float | None = None,
    degree: int = 2,
    surface: Literal["interpolate", "direct"] = "interpolate",
    family: Literal["gaussian", "symmetric"] = "gaussian",
    normalize: bool = True,
    subset: PerRow | None = None,
    weights: PerRow | None = None,
) -> "LoessFit":
    """Fit a polynomial to the nearest share `span` of the rows around each x₀, as R's `loess`.

    It minimises Σ K(x_i, x₀) (y_i - β₀ - β₁(x_i - x₀) - ...)², with tricube weights K, and
    predicts β₀. `surface="direct"` does so at every x₀; "interpolate" at a few, which it joins.
    `family="symmetric"` resists outliers. Outside the data R gives NA, and this the direct fit.
    Without a `span`, cross-validation chooses one. R's default is 0.75.

    >>> import statkit as sk
    >>> fit = loess("wage ~ age", sk.load_dataset("wage"), span=0.2)
    >>> round(fit.df, 2), round(fit.trace_sts, 2)
    (18.15, 16.46)
    """
    check_choice("family", family, ("gaussian", "symmetric"))
    options: dict[str, Any] = {
        "span": span,
        "degree": degree,
        "surface": surface,
        "normalize": normalize,
    }
    return fit_formula(
        LoessFit, formula, data, subset, weights, **options, robust=family == "symmetric"
    )


class LoessFit(SmootherFit):
    """The result of `loess`."""

    _smoother: LoessSmoother
    _kept: Floats

    def __init__(self, recipe: Recipe, rows: Rows) -> None:
        super().__init__(recipe, rows)
        self._is_robust, self._span = recipe.options["robust"], recipe.options["span"]
        if self._span is None:

            def fit_with(span: float) -> tuple[Floats, Floats]:
                self._fit_with(span)
                return self._response.y - self._curve.fitted, self._smoother.leverages

            power = 1 if self._is_robust else 2  # squares would give the outliers the last word
            self._span = choose_span(fit_with, self._x, self._response.weights, power)
        self._fit_with(self._span)

    def _fit_with(self, span: float) -> None:
        options = {name: self._recipe.options[name] for name in ("degree", "surface", "normalize")}
        y = self._response.y
        self._smoother = LoessSmoother(self._x, self._response.weights, span=span, **options)
        self._curve, self._kept = self._smoother.smooth(y), np.ones(self.n)
        # As in R, degrees of freedom and variances stay those of the first smoother.
        for _refit in range(ROBUST_REFITS if self._is_robust else 0):
            self._kept = robustness(y - self._curve.fitted, y)
            self._curve = self._smoother.reweighted(self._weights * self._kept).smooth(y)

    @property
    def method(self) -> str:
        return _("Local regression")

    @property
    def chooses_smoothness(self) -> bool:
        return self._recipe.options["span"] is None

    @property
    def span(self) -> float:
        """The span, as given or as chosen."""
        return self._span

    @property
    def trace_s(self) -> float:
        """tr S, which is `df`."""
        return self.df

    @property
    def trace_sts(self) -> float:
        """tr S'S, which R's "equivalent number of parameters" approximates."""
        return self._smoother.surface.trace_sts

    @property
    def df_residual(self) -> float:
        """tr (I - S)'(I - S) = n - 2 tr S + tr S'S: R's `one.delta`."""
        return self._smoother.df_residual

    @cached_property
    def dispersion(self) -> float:
        """σ², from residuals in which a robust fit has damped the outliers."""
        y, curve = self._response.y, self._curve
        if self._is_robust:
            y = pseudo_values(y, curve.fitted, self._weights, self._kept)
            curve = self._smoother.smooth(y)
        sse = float(self._weights @ (y - curve.fitted) ** 2)
        return sse / self.df_residual if self.df_residual > NO_DF else np.nan

    @property
    def robustness_weights(self) -> pd.Series:
        """How much of its weight each row kept: below 1 only with `family="symmetric"`."""
        return self._by_row(self._kept, "robustness")

    def local_weights(self, x0: NewData) -> pd.Series:
        """Return K(x_i, x₀), the weight of each row in the local fit at one point.

        >>> fit = loess("y ~ x", {"x": range(9), "y": [3, 1, 4, 1, 5, 9, 2, 6, 5]}, 0.6, degree=1)
        >>> fit.local_weights(4).round(2).tolist()
        [0.0, 0.0, 0.0, 0.67, 1.0, 0.67, 0.0, 0.0, 0.0]
        """
        return self._by_row(self._smoother.local_weights(self._one_point(x0)), "weight")

    def local_fit(self, x0: NewData, newdata: NewData | None = None) -> pd.Series:
        """Return the polynomial that is fitted around x₀, at `newdata` or at the rows used."""
        rows = self._rows_to_predict(newdata, self.predictors)
        values = self._curve.local_polynomial(self._one_point(x0))(self._points(rows))
        return self._tabulate(Estimate(values, None), rows)

    def _one_point(self, x0: NewData) -> Floats:
        points = self._points(self._rows_to_predict(x0, self.predictors, "x0"))
        if len(points) != 1:
            raise StatkitError(_("x0 must be one point: a number, or a dict of the predictors."))
        return points[0]

    @property
    def df_of_tests(self) -> float:
        """δ₁² / δ₂, as in R."""
        delta1 = self.df_residual
        return delta1**2 / self._smoother.surface.delta2 if delta1 > NO_DF else np.nan

    def _estimate(self, rows: Rows, with_variance: bool) -> Estimate:
        x = self._points(rows)
        if self._smoother.surface.is_outside(x).any():
            warn_of_extrapolation(self.formula)
        variance = self._smoother.variance(x) if with_variance else None
        if variance is not None and self.chooses_smoothness:
            variance *= allowance_for_bias(x.shape[1], self._smoother.model.degree)
        return Estimate(self._curve(x), variance)

    def _details(self, full: bool) -> list[str | Table]:
        return [
            figures({_("Span"): self._span, _("Degree"): self._recipe.options["degree"]}),
            *[_("The span was chosen by cross-validation.")] * self.chooses_smoothness,
            figures(
                {_("Effective degrees of freedom") + ", tr S": self.df, "tr S'S": self.trace_sts}
            ),
        ]
