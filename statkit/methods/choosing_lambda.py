"""Choosing a smoothing spline's λ by cross-validation (Seoul, slide 28).

Leaving out each row in turn would take n fits for every λ. But one fit to all rows is enough:

    RSS_cv(λ) = Σ (yᵢ - ĝ⁽⁻ⁱ⁾(xᵢ))² = Σ ((yᵢ - ĝ(xᵢ)) / (1 - Sᵢᵢ))².

`Pooled` holds y both by row and by distinct x: the `means` of y at each distinct x, and the
`scatter` around those means, a sum of squares that no curve can remove.
"""

from functools import partial

import numpy as np

from statkit.base.types import Floats
from statkit.methods.least_squares import sum_of_squares
from statkit.methods.smoothing_spline import SplineSmoother, with_df
from statkit.numerics.lambda_search import search_everywhere, search_for_minimum
from statkit.numerics.row_blocks import weighted_dot
from statkit.numerics.spline_equations import Pooled, WeightedSplines
from statkit.numerics.spline_grid import SplineGrid


def leave_one_out(S: SplineSmoother, y: Pooled) -> float:
    """The slide's RSS_cv."""
    g = S.B.grid.values_by_row(S.coefficients(y))
    errors = (y.values - g) / (1 - S.leverages)
    return sum_of_squares(errors, S.B.row_weights)


def leave_one_x_out(S: SplineSmoother, y: Pooled) -> float:
    """The same when all rows with one x are left out together, as with R's `cv=TRUE`."""
    g = S.B.grid.values(S.coefficients(y))
    errors = (y.means - g) / (1 - S.B.pooled_leverages(S.A))
    return y.scatter + sum_of_squares(errors, S.B.pooled_weights)


def generalised(S: SplineSmoother, y: Pooled) -> float:
    """GCV, R's default: RSS_cv with every Sᵢᵢ replaced by their mean, df / n."""
    g = S.B.grid.values(S.coefficients(y))
    rss = y.scatter + sum_of_squares(y.means - g, S.B.pooled_weights)
    return rss / max(1 - S.df / len(y.values), 1e-12) ** 2


def reml(S: SplineSmoother, y: Pooled) -> float:
    """The criterion of `automatic_smoothing.py`, as (SSE + penalty) / |I - S|^(1 / (n - 2)).

    The determinant leaves out the line. With few rows it is steadier than cross-validation.
    """
    g = S.B.grid.values(S.coefficients(y))
    e, line = y.means - g, S.B.grid.values(y.line)
    penalised_sse = y.scatter + weighted_dot(e, S.B.pooled_weights, y.means - line)
    penalised_sse = max(penalised_sse, 1e-13 * float(y.means.var()), 1e-200)  # less is rounding
    return penalised_sse * np.exp(S.B.log_determinant(S.A, S.lam) / (len(y.values) - 2))


RULES = {"reml": reml, "gcv": generalised, "loo": leave_one_out, "grouped": leave_one_x_out}


def choose_smoother(
    x: Floats, y: Floats, weights: Floats | None = None, rule: str = "gcv", all_knots: bool = False
) -> SplineSmoother:
    """Try one λ after another, and return the smoother with the smallest RSS_cv."""
    B = WeightedSplines(SplineGrid(x, all_knots), weights)
    rss_cv = partial(RULES[rule], y=Pooled(B, y - y[0]))  # the level of y makes no difference
    search = search_everywhere if rule == "reml" else search_for_minimum
    return search(partial(SplineSmoother, B), rss_cv, B)


def cv_score(S: SplineSmoother, y: Floats, rule: str) -> float:
    """Return RSS_cv / n, the mean squared error."""
    most = S.B.grid.distinct - 0.01  # a curve through every point gives 0/0, so stop just short
    S = with_df(S.B, most) if S.df > most else S
    return RULES[rule](S, Pooled(S.B, y - y[0])) / S.B.total_weight


def cv_curve(S: SplineSmoother, y: Floats, rule: str) -> Floats:
    """Return rows of λ, df and RSS_cv / n, from nearly a line to a curve well rougher than S."""
    B, pooled = S.B, Pooled(S.B, y - y[0])
    roughest = min(max(3 * S.df, 30), B.grid.most_df - 0.5)
    lams = np.geomspace(with_df(B, 2.02).lam, with_df(B, roughest).lam, 60)
    own = min(max(S.lam, lams[-1]), lams[0])
    smoothers = (SplineSmoother(B, lam) for lam in sorted({*lams, own}, reverse=True))
    return np.array([(S.lam, S.df, RULES[rule](S, pooled) / B.total_weight) for S in smoothers])
