"""Where and how a smoothing spline's λ is searched for. `at(λ)` makes the smoother."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from statkit.base.errors import StatkitError, warn
from statkit.base.language import _
from statkit.numerics.search import find_minimum, find_root
from statkit.numerics.spline_equations import RIGID, WeightedSplines
from statkit.numerics.spline_grid import SplineGrid, knot_count

# R searches for `spar` within this distance of 0, and to this precision.
_SPAR_LIMIT, _SPAR_TOLERANCE = 1.5, 1e-4 / 3
# df is met to 1e-8, or to 1e-12 for each knot if that is more.
# But near interpolation trace(S) itself may be no better than this.
_DF_SLACK = 1e-3
S = TypeVar("S", bound=Any)  # a smoother, with its lam and df


def search_for_df(at: Callable[..., S], df: float, grid: SplineGrid, guess: float | None) -> S:
    """Find the smoother with trace(S) = df, or the nearest there is."""

    def log_odds(trace: float) -> float:
        # Nearly a straight line in log λ, with a slope from -1/4 to -1.
        return math.log(max(trace - 2, 1e-15) / max(grid.most_df - trace, 1e-15))

    def excess(log_lam: float) -> tuple[float, S]:
        smoother = at(math.exp(log_lam))
        met = abs(smoother.df - df) < max(1e-8, 1e-12 * grid.size)
        return 0.0 if met else log_odds(smoother.df) - log_odds(df), smoother

    if not guess or guess >= RIGID:  # a rough λ for evenly spread x; the search needs no more
        guess = len(grid.cell_of_row) / (math.pi * (df - 1.5)) ** 4 / 2
    if df in (2, grid.most_df):
        found = at(math.inf if df == 2 else 0.0)
    else:
        found = find_root(excess, math.log(guess), slope=-min((df - 1) / (df - 2) / 4, 1))
    if abs(found.df - df) < _DF_SLACK:
        found.df = float(df)  # so that 5 reads 5 and not 4.999999997
    return found


def search_for_minimum(at: Callable[..., S], score: Callable[[S], float], B: WeightedSplines) -> S:
    """Minimise a score as R does, by Brent's method on λ = ratio·256^(3·spar − 1).

    Of several local minima it so finds the one that R finds.
    """
    grid, ratio = B.grid, B.balanced_lam()

    def scored(spar: float) -> tuple[float, tuple[float, S]]:
        smoother = at(ratio * 256 ** (3 * spar - 1), natural=True)
        # Very near interpolation a score is 0/0, and rounding errors would pose as minima.
        interpolates = spar < -0.4 and smoother.df > grid.distinct - 1e-6
        return math.inf if interpolates else score(smoother), (spar, smoother)

    spar, best = find_minimum(scored, -_SPAR_LIMIT, _SPAR_LIMIT, _SPAR_TOLERANCE)
    if spar > _SPAR_LIMIT - 0.01 and best.df > 2.01:
        if len(grid.knots) > knot_count(grid.distinct):
            # R's limit suits R's few knots. With many it would force hundreds of df on the curve.
            line = math.log(search_for_df(at, 2.001, grid, None).lam / best.lam, 256) / 3 + spar
            spar, best = find_minimum(scored, spar - 0.01, line, _SPAR_TOLERANCE)
        elif best.df > 3:
            warn(
                _(
                    "The search for λ stopped at its limit, with {df:.1f} df, as it does in R. "
                    "A smoother curve may be better: give df, or transform x if it is skewed.",
                    df=best.df,
                )
            )
    return at(best.lam) if grid.every_x_a_knot else best


def search_everywhere(at: Callable[..., S], score: Callable[[S], float], B: WeightedSplines) -> S:
    """Find the lowest of a score's minima, from a line to a curve that leaves a third of the df."""

    def scored(log_lam: float) -> tuple[float, S]:
        return score(smoother := at(math.exp(log_lam))), smoother

    most = min(2 + (len(B.grid.cell_of_row) - 2) * 2 / 3, B.grid.most_df - 0.01)
    low, high = (math.log(search_for_df(at, df, B.grid, None).lam) for df in (most, 2.0001))
    steps = np.linspace(low, high, math.ceil((high - low) / 2) + 2)
    best = int(np.argmin([scored(each)[0] for each in steps]))
    low, high = steps.take([best - 1, best + 1], mode="clip")
    return find_minimum(scored, low, high, 1e-3)


def check_lam(lam: Any) -> float:
    if isinstance(lam, bool) or not isinstance(lam, Real) or not float(lam) >= 0:
        raise StatkitError(_("lam must be a number from 0 upwards, not {value}.", value=lam))
    return float(lam)


def check_df_is_met(with_df: Callable[[float], S], df: float, B: WeightedSplines) -> S:
    """Return the smoother with this df, or refuse a df that is out of reach."""
    if isinstance(df, Real) and 2 <= df <= B.grid.most_df:
        smoother = with_df(df)
        if smoother.df > df - _DF_SLACK:
            return smoother
    # The data may all but miss one B-spline, so ask the equations rather than count B-splines.
    most = math.floor(100 * (B.trace(B.gram_plus_penalty(0.0)) + _DF_SLACK)) / 100
    raise StatkitError(
        _(
            "df must be a number from 2 (a straight line) to {most}, the most that {knots} knots "
            "on {distinct} distinct x values allow, not {value}.",
            most=f"{most:.10g}",
            knots=len(B.grid.knots),
            distinct=B.grid.distinct,
            value=df,
        )
    )
