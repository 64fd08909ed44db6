"""The varying-coefficient model as a fitter (Seoul, slide 35)."""

from functools import partial

import numpy as np

from statkit.base.arguments import checked
from statkit.base.display import Table
from statkit.base.errors import StatkitError, check_choice, listed
from statkit.base.language import _
from statkit.base.types import Data, Floats, NewData, PerRow
from statkit.fitting.cautions import too_stiff
from statkit.fitting.fit import Fit
from statkit.fitting.prediction import Estimate
from statkit.fitting.recipe import Recipe, fit_formula
from statkit.fitting.summary import figures
from statkit.formulas.design import Design
from statkit.formulas.evaluate import warn_of_extrapolation
from statkit.formulas.rows import Rows
from statkit.formulas.syntax import column_name
from statkit.formulas.variables import Variables
from statkit.methods.choosing_span import allowance_for_bias, choose_span
from statkit.methods.least_squares import LeastSquares
from statkit.methods.varying_coefficients import VaryingCoefficients
from statkit.numerics.patterns import pattern_p_value, some_rows


@checked
def varying_coefficients(
    formula: str,
    data: Data,
    by: str,
    span: float | None = None,
    degree: int = 1,
    subset: PerRow | None = None,
    weights: PerRow | None = None,
) -> "VaryingFit":
    """Fit y = β₀(t) + β₁(t) x₁ + ... + ε, whose coefficients change with the column t = `by`.

    Around each t₀ it is `lm` with loess's tricube weights in t, and with each coefficient a
    polynomial in t of the given degree. Without a `span`, cross-validation chooses one.

    >>> t, x = np.linspace(0, 1, 50), np.cos(np.arange(50))
    >>> fit = varying_coefficients("y ~ x", {"t": t, "x": x, "y": (4 * t * x).round(3)}, by="t")
    >>> fit.coefficient_curve("x", [0.25, 0.5])["fit"].round(2).tolist()
    [1.0, 2.0]
    """
    return fit_formula(VaryingFit, formula, data, subset, weights, by=by, span=span, degree=degree)


class VaryingFit(Fit):
    """The result of `varying_coefficients`."""

    def __init__(self, recipe: Recipe, rows: Rows) -> None:
        super().__init__(recipe, rows)
        by, span, degree = (recipe.options[name] for name in ("by", "span", "degree"))
        self._design, self._modifier = Design(recipe.formula, rows), column_name(str(by))
        self._design.refuse_smoothers()
        self._modifiers = Variables([self._modifier], rows)
        kept = LeastSquares(self._design.X, None).kept
        if self._modifiers[self._modifier.text].levels or by in self._design.names:
            raise StatkitError(_("by must name a column of numbers that is not a term itself."))
        if len(kept) < len(self._design.names):
            aliased = listed(np.delete(self._design.names, kept))
            raise StatkitError(
                _("{names} repeats earlier columns. Leave it out of the model.", names=aliased)
            )
        X, self._t = self._X_and_t(rows)
        y, weights = self._response.y, self._response.weights
        local = partial(VaryingCoefficients, X, self._t, y, weights, degree=degree)

        def fit_with(span: float) -> tuple[Floats, Floats]:
            fit = local(span=span)
            return y - fit.fitted, fit.leverages

        self._span = choose_span(fit_with, self._t, weights) if span is None else span
        self._local = local(span=self._span)
        self._allowance = allowance_for_bias(1, degree) if span is None else 1

    @property
    def method(self) -> str:
        return _("Varying-coefficient model")

    @property
    def chooses_smoothness(self) -> bool:
        return self._recipe.options["span"] is None

    @property
    def span(self) -> float:
        """The span, as given or as chosen."""
        return self._span

    @property
    def by(self) -> str:
        """The column that the coefficients change with."""
        return self._modifier.name

    @property
    def coefficient_names(self) -> list[str]:
        """The names that `coefficient_curve` takes."""
        return list(self._design.names)

    def coefficient_curve(self, name: str, at: NewData | None = None, level: float = 0.95) -> Table:
        """Return one coefficient β(t) with its band, at some values of t or at the rows used."""
        check_choice("name", name, self._design.names)
        rows = self._rows_to_predict(at, (self.by,), "at")
        t, j = self._t_of(rows), self._design.names.index(name)
        table = self._local.table
        estimate = Estimate(
            table.at("beta", t)[:, j], table.at("covariance", t)[:, j] * self._allowance
        )
        return self._tabulate(estimate, rows, level)

    @property
    def df(self) -> float:
        return float(self._local.leverages.sum())

    @property
    def df_residual(self) -> float:
        """tr (I - S)'(I - S), as in `loess`."""
        return self._local.df_residual

    @property
    def _eta(self) -> Floats:
        return self._local.fitted

    def _leverages(self) -> Floats:
        return self._local.leverages

    def _estimate(self, rows: Rows, with_variance: bool) -> Estimate:
        X, t = self._X_and_t(rows)
        if ((t < self._t.min()) | (t > self._t.max())).any():
            warn_of_extrapolation(self.by)
        variance = self._local.variance(X, t) * self._allowance if with_variance else None
        return Estimate(self._local.predict(X, t), variance)

    def _stiffness(self) -> list[str]:
        rows = some_rows(self.n)
        X, t = (each[rows] for each in self._X_and_t(self._rows))
        e, w, count = (self._response.y - self._eta)[rows], self._weights[rows], X.shape[1]
        X = X - X.mean(axis=0) * (np.ptp(X, axis=0) > 0)
        # A pattern in one coefficient is a pattern in e / x, weighted by x².
        ratios = e[:, None] / np.where(X == 0, np.inf, X)
        p = [
            pattern_p_value(t, r, w * x**2, self.df / count / rows.step)
            for r, x in zip(ratios.T, X.T, strict=True)
        ]
        return too_stiff(self.formula, min(p) * count, self.chooses_smoothness)

    def _X_and_t(self, rows: Rows) -> tuple[Floats, Floats]:
        return self._design.dense(self._design.variables.at(rows), len(rows)), self._t_of(rows)

    def _t_of(self, rows: Rows) -> Floats:
        return self._modifiers.at(rows)[self._modifier.text]

    def _details(self, full: bool) -> list[str | Table]:
        return [
            _("The coefficients change with '{name}'.", name=self.by),
            figures({_("Span"): self._span, _("Effective degrees of freedom"): self.df}),
            *[_("The span was chosen by cross-validation.")] * self.chooses_smoothness,
        ]
