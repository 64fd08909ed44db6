"""Natural splines (Seoul, slides 20-25): cubic splines that are straight beyond the outer knots.

A straight line has g'' = 0. That is two conditions, one at each end, so two columns go.
"""

import numpy as np
from numpy.typing import ArrayLike

from statkit.base.arguments import checked
from statkit.base.types import Floats
from statkit.methods.bases.b_splines import BSplines
from statkit.methods.bases.basis import Basis, BasisMatrix, known_values
from statkit.numerics.knots import place_knots


class NaturalSplines(Basis):
    def __init__(self, cubic: BSplines) -> None:
        self.knots, self.size, self.fixed_span = cubic.knots, cubic.size - 2, cubic.fixed_span
        self._cubic = cubic
        curvature = cubic(np.array(cubic.limits), derivative=2)  # each B-spline's g'' at the ends
        # QR finds columns for which curvature @ Q[:, 2:] = 0. So each of those holds the weights
        # of a sum of B-splines that has g'' = 0 at both ends.
        self._sums = np.linalg.qr(curvature.T, mode="complete").Q[:, 2:]

    def __call__(self, x: Floats) -> Floats:
        nearest = np.clip(x, *self._cubic.limits)
        B = self._cubic(nearest)
        beyond = np.flatnonzero(x != nearest)
        if len(beyond):  # go on along the tangent
            B[beyond] += (x - nearest)[beyond, None] * self._cubic(nearest[beyond], derivative=1)
        return (self._sums.T @ B.T).T  # B @ sums, stored column by column


@checked
def ns(
    x: ArrayLike,
    df: int | None = None,
    knots: ArrayLike | None = None,
    intercept: bool = False,
    boundary_knots: ArrayLike | None = None,
) -> BasisMatrix:
    """Natural cubic splines, as R's `ns`: cubic splines with g'' = 0 beyond the boundary knots.

    By default K inner knots give K + 1 columns. Given `df` in place of `knots`, df - 1 knots
    are put at quantiles of x. The boundary knots default to the range of x.

    >>> basis = ns(range(11), df=2)
    >>> basis.knots
    array([5.])
    >>> np.allclose(np.diff(basis.at([10, 11, 12]), n=2, axis=0), 0)  # straight beyond 10
    True
    """
    # The two conditions leave as many columns as a spline of degree 1 has.
    inner, boundary = place_knots(known_values(x), df, knots, 1, intercept, boundary_knots)
    fixed_span = df is None and boundary_knots is not None
    return NaturalSplines(BSplines(inner, boundary, 3, intercept, fixed_span)).matrix(x)
