"""Tests of each term that can be read off one fit, without fitting again."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from statkit.base.display import Table
from statkit.base.types import Array
from statkit.fitting.model import Model
from statkit.formulas.design import Term
from statkit.methods.least_squares import LeastSquares, sum_of_squares
from statkit.numerics.distributions import Variance, deviance_test, fall_in_deviance

if TYPE_CHECKING:
    from statkit.fitting.linear import LinearFit

# A span that was picked for fitting well makes small p-values about this much more common.
_CHOSEN_SPAN = 2


def wald_squares(fit: "LinearFit", columns: Any) -> float:
    """Return b'V⁻¹b for some coefficients b. In least squares, SSE rises so much without them."""
    root: Any = np.linalg.qr(fit.covariance_root[columns].T, mode="r")  # V = root'root
    return np.sum(np.linalg.solve(root.T, fit.regression.coef[columns]) ** 2)


def whole_test(fit: "LinearFit", terms: Sequence[Term], lines: Array | None = None) -> Any:
    """Return the statistic and p-value of some terms, or of what they have beyond some `lines`."""
    columns = fit.design.columns_of(terms)
    if not set(terms) & set(fit.design.smooth_terms):  # then it agrees with `coef_table`
        columns &= fit.regression.linear.is_free
        return deviance_test(
            wald_squares(fit, columns), columns.sum(), fit.dispersion, fit.df_of_tests
        )
    model = fit.whole_model
    bends = [j for j, term in enumerate(fit.design.backfitted) if term in terms]
    if lines is None or not lines.any():
        wald, df = model.test(model.part(columns, bends), fit.doubt)
    else:
        wald, df = model.test(model.part(columns & ~lines, bends), fit.doubt, model.part(lines))
    statistic, p = deviance_test(wald, df, *true_variance(fit))
    is_chosen = any(term.label in getattr(fit, "spans", ()) for term in terms)
    return statistic, np.minimum(p * (_CHOSEN_SPAN if is_chosen else 1), 1)


def true_variance(fit: Model) -> Variance:
    """Estimate σ² with a smoother counted by what it really takes from the residuals."""
    if fit.df_of_tests == np.inf or not fit.df_residual > 1e-6:
        return Variance(fit.dispersion, fit.df_of_tests)
    df = max(fit.n - fit.noise_fitted, 1e-6)
    return Variance(fit.dispersion * fit.df_residual / df, df)


def _df(fit: "LinearFit", term: Term) -> float:
    bends = zip(fit.design.backfitted, fit.regression.terms, strict=True)
    return fit.regression.linear.df[term.columns].sum() + sum(s.df for t, s in bends if t is term)


def _statistic(fit: "LinearFit") -> str:
    return "χ²" if fit.df_of_tests == np.inf else "F"


def term_table(fit: "LinearFit") -> Table:
    """Test each term as a whole, given all the others."""
    terms = fit.design.terms
    statistic, p = np.reshape([whole_test(fit, [term]) for term in terms], (-1, 2)).T
    df = [_df(fit, term) for term in terms]
    table = Table.of([term.label for term in terms], df=df, statistic=statistic, p_value=p)
    return table.described(statistic=_statistic(fit))


def parametric_table(fit: "LinearFit") -> Table:
    """Test how much each term's line lowers the sum of squares, after the lines before it."""
    design, last = fit.design, fit.regression
    lines, to_lines = last.linear, np.eye(design.X.p)
    if design.penalised:  # a term's line is the one nearest to its curve
        lines = LeastSquares(design.X, lines.weights, np.flatnonzero(lines.is_free))
        for term in design.penalised:
            own = design.columns_of([term])
            to_lines[np.ix_(own & lines.is_free, own)] = fit.whole_model.nearest(own, lines.is_free)
    effects = lines.XtWX.R @ to_lines[lines.kept]
    owns = [design.columns_of([term])[lines.kept] for term in design.terms]
    df = np.array([*(own.sum() for own in owns), fit.df_residual])
    rss = sum_of_squares(last.residuals, lines.weights)
    sum_sq = np.array([*(np.sum((effects[own] @ last.coef) ** 2) for own in owns), rss])
    mean_sq = sum_sq / np.where(df > 1e-6, df, np.nan)
    dispersion = fit.dispersion if fit.distribution.is_least_squares else mean_sq[-1]
    usual, true = Variance(dispersion, fit.df_residual), true_variance(fit)
    tests = np.full((len(df), 2), np.nan)
    for j, own in enumerate(owns):
        # The sums of squares take the bends as known. Where a line and a bend overlap, they vary.
        root = effects[own] @ fit.covariance_root if design.smooth_terms else np.eye(own.sum())
        moments = np.sum(root**2), np.sum((root @ root.T) ** 2)
        tests[j] = fall_in_deviance(sum_sq[j], df[j], usual, *moments, true)
    columns = {"df": df, "sum_sq": sum_sq, "mean_sq": mean_sq}
    labels = [*(term.label for term in design.terms), "Residuals"]
    table = Table.of(labels, **columns, statistic=tests[:, 0], p_value=tests[:, 1])
    return table.described(statistic="F")


def nonparametric_table(fit: "LinearFit") -> Table:
    """Test each bend: by the rise in SSE without it or, if the data chose it, as a whole term."""
    design, last, rows = fit.design, fit.regression, []
    usual, w = Variance(fit.dispersion, fit.df_of_tests), last.linear.weights
    for term in design.smooth_terms:
        lines = design.columns_of([term]) & last.linear.is_free
        df = _df(fit, term) - lines.sum()
        if fit.chooses_smoothness:
            is_straight = term in design.backfitted and df < 1e-6
            rows.append(
                (df, *((np.nan, np.nan) if is_straight else whole_test(fit, [term], lines)))
            )
            continue
        j = design.backfitted.index(term)
        without = last.linear.fit(last.residuals + last.bends[j].values).residuals
        rise = sum_of_squares(without, w) - sum_of_squares(last.residuals, w)
        moments = fit.whole_model.noise_in_bend(j)
        rows.append((df, *fall_in_deviance(rise, df, usual, *moments, true_variance(fit))))
    df, statistic, p = np.reshape(rows, (-1, 3)).T
    labels = [term.label for term in design.smooth_terms]
    table = Table.of(labels, df=df, statistic=statistic, p_value=p)
    return table.described(statistic=_statistic(fit))
