"""The smoothing spline as a fitter (Seoul, slides 26-31)."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from statkit.base.arguments import checked
from statkit.base.display import Table
from statkit.base.errors import StatkitError, check_choice, check_whole, warn
from statkit.base.language import _
from statkit.base.types import Data, Floats, PerRow
from statkit.fitting.prediction import Estimate
from statkit.fitting.recipe import Recipe, fit_formula
from statkit.fitting.smoother_fit import SmootherFit
from statkit.fitting.summary import figures
from statkit.formulas.rows import Rows
from statkit.methods import choosing_lambda
from statkit.methods.smoothing_spline import SplineSmoother, smoothing_spline
from statkit.numerics.knots import as_numbers

Rule = Literal["reml", "gcv", "loo", "grouped"] | bool
_RULE_NAMES = {"reml": "REML", "gcv": "GCV", "loo": "LOOCV", "grouped": "CV"}


@checked
def smooth_spline(
    formula: str,
    data: Data,
    df: float | None = None,
    lam: float | None = None,
    cv: Rule | None = None,
    all_knots: bool = False,
    subset: PerRow | None = None,
    weights: PerRow | None = None,
) -> "SplineFit":
    """Find the g that minimises Σ w_i (y_i - g(x_i))² + λ ∫ g''(x)² dx, as R's `smooth.spline`.

    Give the smoothness as `df`, the trace of S, or as `lam`, on R's scale where x runs from 0
    to 1. Otherwise REML chooses it, or the rule `cv`: "gcv", which is R's default, "loo" (leave out
    one row), or "grouped" (leave out one distinct x), which is R's `cv=TRUE`.

    >>> import statkit as sk
    >>> round(smooth_spline("wage ~ age", sk.load_dataset("wage"), cv=True).df, 1)
    6.8
    """
    rule = _rule(cv) if cv is not None else "reml" if df is None and lam is None else "gcv"
    options: dict[str, Any] = {"df": df, "lam": lam, "rule": rule, "all_knots": all_knots}
    return fit_formula(SplineFit, formula, data, subset, weights, **options)


def _rule(cv: Rule) -> str:
    rule = {True: "grouped", False: "gcv"}[bool(cv)] if isinstance(cv, bool | np.bool_) else cv
    check_choice("cv", rule, choosing_lambda.RULES)
    return rule


class SplineFit(SmootherFit):
    """The result of `smooth_spline`. Its standard errors are the Bayesian ones, σ√(S_ii / w_i)."""

    _smoother: SplineSmoother

    def __init__(self, recipe: Recipe, rows: Rows) -> None:
        super().__init__(recipe, rows)
        if self._x.shape[1] > 1:
            raise StatkitError(
                _('smooth_spline takes one predictor. For several, use gam("y ~ s(a) + s(b)").')
            )
        x, y, weights = self._x[:, 0], self._response.y, self._response.weights
        df, lam, all_knots = (recipe.options[name] for name in ("df", "lam", "all_knots"))
        self._rule = recipe.options["rule"]
        if df is None and lam is None:
            self._smoother = choosing_lambda.choose_smoother(x, y, weights, self._rule, all_knots)
        else:
            self._smoother = smoothing_spline(x, weights, df=df, lam=lam, all_knots=all_knots)
        self._curve = self._smoother.smooth(y)
        for message in self._cautions():
            warn(message)

    @property
    def method(self) -> str:
        return _("Smoothing spline")

    @property
    def chooses_smoothness(self) -> bool:
        return all(self._recipe.options[name] is None for name in ("df", "lam"))

    @property
    def noise_fitted(self) -> float:
        return self._smoother.noise_fitted

    def _cautions(self) -> list[str]:
        is_searched = self.chooses_smoothness and self._rule != "reml"
        if not is_searched or self.df < max(0.6 * self._smoother.B.grid.distinct, self.n / 3):
            return []
        message = _(
            "Cross-validation chose {df:.1f} df for {n} rows, so the curve chases single points "
            "and can swing wildly between them. Leave out cv, and REML chooses.",
            df=self.df,
            n=self.n,
        )
        return [message]

    @property
    def lam(self) -> float:
        """λ, on R's scale."""
        return self._smoother.lam

    @property
    def knots(self) -> Floats:
        """The distinct x or, from 50 of them on, R's choice among them."""
        return self._smoother.B.grid.knots.copy()

    @property
    def cv_score(self) -> float:
        """The cross-validation rule's mean squared error at this λ."""
        return choosing_lambda.cv_score(self._smoother, self._response.y, self._rule)

    def cv_curve(self, cv: Rule | None = None) -> Table:
        """Return `lam`, `df` and the `score` of a rule, from a near line to a rough curve."""
        rule = self._rule if cv is None else _rule(cv)
        lam, df, score = choosing_lambda.cv_curve(self._smoother, self._response.y, rule).T
        return Table.of(None, lam=lam, df=df, score=score)

    def derivative(self, x: ArrayLike, order: int = 1) -> Floats:
        """Return the first, second or third derivative of the curve at some x."""
        return self._curve(as_numbers(x), check_whole("order", order, 0, 3))

    def _estimate(self, rows: Rows, with_variance: bool) -> Estimate:
        x = self._points(rows)[:, 0]
        return Estimate(self._curve(x), self._smoother.variance(x) if with_variance else None)

    def _details(self, full: bool) -> list[str | Table]:
        lines: list[str | Table] = [
            figures({_("Effective degrees of freedom"): self.df, "λ": self.lam})
        ]
        if self.chooses_smoothness:
            lines.append(_("The smoothness was chosen by {rule}.", rule=_RULE_NAMES[self._rule]))
        if full:
            score = _("Cross-validation score ({rule})", rule=self._rule)
            lines.append(figures({_("Knots"): len(self.knots), score: self.cv_score}))
        return lines
