"""Backfitting (Seoul, slide 39): y = β₀ + f₁(x₁) + ... + fₚ(xₚ) + ε, one term at a time.

Hold all terms but fⱼ fixed, and smooth what they leave of y against xⱼ. That is the new fⱼ.
A *sweep* gives every term one such turn, and the sweeps go on until nothing changes.

Each fⱼ is split into a straight line and a *bend* away from that line. The lines are columns of
X, beside the intercept and any dummies, so least squares fits them all at once. Only the bends
take turns, which needs far fewer sweeps.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from statkit.base.progress import progress
from statkit.base.types import Floats
from statkit.methods.least_squares import LeastSquares, Regression, sum_of_squares

if TYPE_CHECKING:
    from statkit.methods.local_regression import LoessCurve, LoessSmoother
    from statkit.methods.smoothing_spline import SplineCurve, SplineSmoother

MAX_SWEEPS = 500
TOLERANCE = 1e-6  # stop when the bends move by less than this share of the residuals' size


@dataclass(frozen=True)
class Bend:
    """A curve less its own least squares line."""

    curve: "SplineCurve | LoessCurve"
    line: Floats  # its intercept and slope
    values: Floats  # curve - line, in each row


@dataclass(frozen=True)
class SmoothTerm:
    """An s(x, df) or a lo(x) of the formula."""

    smoother: "SplineSmoother | LoessSmoother"
    x: Floats
    lines: LeastSquares  # the regression on 1 and x

    def bend(self, y: Floats) -> Bend:
        if hasattr(self.smoother, "bend"):  # a spline can leave out its line itself
            curve = self.smoother.bend(y)
            return Bend(curve, np.zeros(2), curve.fitted)
        curve = self.smoother.smooth(y)
        line = self.lines.solve(curve.fitted)
        return Bend(curve, line, curve.fitted - self.lines.X @ line)

    @property
    def df(self) -> float:
        """The degrees of freedom of the bend: the smoother's less the line's."""
        return max(self.smoother.df - len(self.lines.kept), 0.0)

    def reweighted(self, weights: Floats | None) -> "SmoothTerm":
        return SmoothTerm(self.smoother.reweighted(weights), self.x, self.lines.reweighted(weights))


def sweeps(
    linear: LeastSquares, terms: Sequence[SmoothTerm], y: Floats, start: Sequence[Bend] = ()
) -> Iterator[Regression]:
    """Fit each term in turn to what the others leave unexplained, again and again."""
    X, w = linear.X, linear.weights
    f = [bend.values for bend in start] or [np.zeros(len(y)) for _term in terms]  # bends only
    rounding = 1e-14 * sum_of_squares(y, w) + 1e-300  # all that is left in a perfect fit
    lines, residuals = 0 * y, y - sum(f)
    for _sweep in range(MAX_SWEEPS):
        residuals += lines
        beta = linear.solve(residuals)  # the lines have their turn
        residuals -= (lines := X @ beta)

        bends, moved = [], 0.0
        for j, term in enumerate(terms):  # and then each bend
            residuals += f[j]  # now y less all the other terms: the partial residuals
            bends.append(bend := term.bend(residuals))
            residuals -= bend.values
            moved += sum_of_squares(bend.values - f[j], w)
            f[j] = bend.values
        change = (moved / (sum_of_squares(residuals, w) + rounding)) ** 0.5
        yield Regression(linear, y, beta, y - residuals, terms, bends, change)


def backfit(
    linear: LeastSquares,
    terms: Sequence[SmoothTerm],
    y: Floats,
    start: Sequence[Bend] = (),
    tolerance: float = TOLERANCE,
) -> Regression:
    """Sweep until nothing changes."""
    if not terms:  # nothing takes turns
        return linear.fit(y)
    for sweep in progress(sweeps(linear, terms, y, start)):
        if sweep.change < tolerance:
            break
    return sweep
