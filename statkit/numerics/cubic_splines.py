"""Natural and periodic cubic splines, given by their values g at the knots."""

import numpy as np

from statkit.base.types import Floats
from statkit.numerics.ordering import count_up_to


def distinct_values(x: Floats, period: float | None) -> Floats:
    """Sort x, and count values that differ by rounding once. A period ends where it began."""
    if period is not None:
        x = np.append((x - x.min()) % period, period) + x.min()
    ordered = np.sort(x)
    is_new = np.ones(len(ordered), dtype=bool)
    quartiles = ordered[3 * len(x) // 4] - ordered[len(x) // 4]
    least = 1e-9 * (quartiles or ordered[-1] - ordered[0])
    np.greater(ordered[1:] - ordered[:-1], least, out=is_new[1:])
    return ordered if is_new.all() else ordered[is_new]


def evenly_ranked(ordered: Floats, k: int) -> Floats:
    """Return k evenly spaced quantiles, the smallest and the largest value included."""
    places = np.arange(k) * ((len(ordered) - 1) / (k - 1))
    below = np.minimum(places.astype(np.intp), len(ordered) - 2)
    return ordered[below] + (places - below) * (ordered[below + 1] - ordered[below])


class CubicSplines:
    """`root` is the matrix with |root @ g|² = ∫ g''(x)² dx, where x runs from 0 to 1."""

    def __init__(self, knots: Floats, is_periodic: bool) -> None:
        self.knots, self._is_periodic = knots, is_periodic
        self._gaps = knots[1:] - knots[:-1]
        h, k = self._gaps / (knots[-1] - knots[0]), len(knots)
        # The last knot of a period is its first. A natural spline has g'' = 0 at both ends.
        values = np.eye(k)
        if is_periodic:
            values = values[:, :-1] + np.outer(values[:, -1], values[0, :-1])
        bends = values if is_periodic else values[:, 1:-1]
        # g' has no jump at a knot. That is M g'' = D g, where g''M g'' is the integral.
        left, right = bends[:-1], bends[1:]
        M = (left.T * h) @ (left / 3 + right / 6) + (right.T * h) @ (left / 6 + right / 3)
        D = ((left - right).T / h) @ (values[1:] - values[:-1])
        inverse = np.linalg.inv(np.linalg.cholesky(M))
        self.root = inverse @ D
        self._values_and_bends = np.concatenate([values, bends @ (inverse.T @ self.root)])
        self._squares = h * h / 6

    def table(self, g: Floats) -> Floats:
        """Return what `at` needs of some splines, which are the columns of g."""
        return (self._values_and_bends @ g).T

    def at(self, x: Floats, table: Floats) -> Floats:
        """Return one row for each spline of a table, and one column for each x."""
        knots, n = self.knots, len(x)
        if self._is_periodic:
            x = knots[0] + (x - knots[0]) % (knots[-1] - knots[0])
        interval = count_up_to(knots[1:-1], x)
        t = (x - knots.take(interval)) / self._gaps.take(interval)
        s, scale = 1 - t, self._squares.take(interval)
        # Beyond an end, whose own g'' is 0, the other knot's share goes on as a line.
        falling, rising = (share * (np.maximum(share, 0) ** 2 - 1) for share in (s, t))
        weights, places = np.zeros(2 * len(knots) * n), interval * n + np.arange(n)
        shifts = 0, 1, len(knots), len(knots) + 1
        for shift, each in zip(shifts, (s, t, falling * scale, rising * scale), strict=True):
            weights[shift * n :][places] = each
        return table @ weights.reshape(2 * len(knots), n)
