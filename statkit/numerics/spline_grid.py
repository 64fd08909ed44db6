"""What a smoothing spline needs from x alone: distinct values, knots, basis B and penalty Ω."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg import lapack

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.base.types import Floats, Indices
from statkit.numerics.de_boor import nonzero_b_splines
from statkit.numerics.ordering import count_up_to, in_order
from statkit.numerics.row_blocks import ROWS_PER_BLOCK, in_blocks, inner_products, runs

# Four B-splines are non-zero between two knots. They form ten pairs, six of which stand twice in
# a quadratic form.
_FIRST, _SECOND = np.triu_indices(4)
_TIMES = np.where(_FIRST == _SECOND, 1.0, 2.0)
_PLACE_IN_BAND = 4 * _FIRST + _SECOND - _FIRST
_FOUR, _SIX = np.arange(4), np.arange(1, 7)
_SHIFTED = np.minimum(_FOUR[:3, None] + _FOUR, 3)
# R's Ω has 0.333 where the integral has 1/3, as its `keep.stuff=TRUE` shows. With the exact value
# one small or skewed data set in six would differ from R by over a thousandth of the sd of y.
_THIRD = 0.333


def knot_count(distinct: int) -> int:
    """Return how many knots R takes for this many distinct x (`.nknots.smspl`)."""
    if distinct < 50:
        return distinct
    for start, low, high in (50, 50, 100), (200, 100, 140), (800, 140, 200):
        if distinct < 4 * start:
            share = (distinct - start) / (3 * start)
            return int(2 ** (math.log2(low) + (math.log2(high) - math.log2(low)) * share))
    return int(200 + (distinct - 3200) ** 0.2)


def _starts_of_ties(ordered: Floats) -> Indices:
    """Find where each distinct x begins. As in R, x is told apart to a millionth of its IQR."""

    def quantile(share: float) -> float:
        below, part = divmod(share * (len(ordered) - 1), 1)
        return (1 - part) * ordered[int(below)] + part * ordered[int(below) + 1]

    if len(ordered) == 0 or ordered[0] == ordered[-1]:
        return np.arange(min(len(ordered), 1))
    spread = ordered[-1] - ordered[0]
    iqr = quantile(0.75) - quantile(0.25)
    bins = ordered - ordered.sum() / len(ordered)
    bins /= 1e-6 * (iqr if iqr > 1e-15 * spread else spread)
    np.rint(bins, out=bins)
    is_new = np.empty(len(ordered), dtype=bool)
    is_new[0] = True
    np.not_equal(bins[1:], bins[:-1], out=is_new[1:])
    return is_new.nonzero()[0]


def _sum_by(places: Indices, values: Floats, size: int) -> Floats:
    """Add each value to its place in an array of the given size."""
    return np.asarray(np.bincount(places.ravel(), values.ravel(), size), dtype=float)


def _outer_products(E: Floats) -> Floats:
    """Return the band of E'E for a banded E with two more columns than rows."""
    band, columns = np.zeros((4, len(E) + 3)), E.T
    for i in range(4):
        band[: 4 - i, i : i + len(E)] += columns[i] * columns[i:]
    return band.T[:-1].copy()


class SplineGrid:
    """The cubic B-splines on R's knots, at the distinct x.

    Knots stand at evenly spaced ranks, so each interval between knots holds about equally many
    distinct x. They are laid out as a table of cells, one line an interval, where spare cells get
    no weight. A sum over the data is then one small matrix product a line.
    """

    def __init__(self, x: Floats, all_knots: bool) -> None:
        order, ordered = in_order(x)
        starts = _starts_of_ties(ordered)
        self.distinct = len(starts)
        if self.distinct < 4:
            raise StatkitError(
                _(
                    "A smoothing spline needs at least 4 distinct x values, but there are {count}. "
                    "Use a straight line or a factor instead.",
                    count=self.distinct,
                )
            )
        count = self.distinct if all_knots else knot_count(self.distinct)
        ranks = (np.arange(count) * ((self.distinct - 1) / (count - 1)) + 1).astype(np.intp) - 1
        ranks[-1] = self.distinct - 1
        self.knots = ordered[starts[ranks]]
        self.span = self.knots[-1] - self.knots[0]
        self.size, self.every_x_a_knot = count + 2, count == self.distinct
        self.most_df = min(self.size, self.distinct)
        self._padded = self.knots.take(np.arange(-3, count + 3), mode="clip")
        intervals = np.arange(count - 1)
        self._coefficients = intervals[:, None] + _FOUR
        self._places = 4 * intervals[:, None] + _PLACE_IN_BAND

        # A line runs from one knot to the next. Its spare cells repeat that knot, with no rows.
        lengths = ranks[1:] - ranks[:-1]
        cell_ranks = np.minimum(ranks[:-1, None] + np.arange(lengths.max() + 1), ranks[1:, None])
        first_rows = starts.take(cell_ranks)
        self.counts = np.empty_like(first_rows)
        flat = first_rows.ravel()
        np.subtract(flat[1:], flat[:-1], out=self.counts.ravel()[:-1])
        self.counts[-1, -1] = len(x) - flat[-1]
        self.cell_of_row = np.empty(len(x), dtype=np.intp)
        self.cell_of_row[order] = np.arange(flat.size).repeat(self.counts.ravel())

        self._set_basis(ordered.take(first_rows))
        self._set_penalty()

    def _set_basis(self, cells: Floats) -> None:
        """Evaluate each cell's four B-splines."""
        self._runs = runs(len(cells), 1 + ROWS_PER_BLOCK // 2 // cells.shape[1])
        basis = np.empty((4, *cells.shape))
        for lines in self._runs:
            near = self._padded[_SIX[:, None, None] + self._coefficients[lines, :1]]
            basis[:, lines] = nonzero_b_splines(near, cells[lines])
        self._basis = basis.swapaxes(0, 1)

    @cached_property
    def _pairs(self) -> Floats:
        """The products of each cell's B-splines, which the search for λ needs again and again."""
        pairs = np.empty((10, *self.counts.shape))
        for lines in self._runs:
            basis = self._basis[lines].swapaxes(0, 1)
            np.multiply(basis[_FIRST] * _TIMES[:, None, None], basis[_SECOND], out=pairs[:, lines])
        return pairs.swapaxes(0, 1)

    def _set_penalty(self) -> None:
        """Find Ω and its root E, so that ∫g″² = c'Ωc = |Ec|² with x scaled to [0, 1]."""
        t = self._padded
        slope = 3 * self.span / (t[4:-1] - t[1:-4])
        gaps = (t[3:-2] - t[2:-3]) / self.span
        widths = gaps[:-1] + gaps[1:]
        # g″ is a broken line. Row j gives its height at knot j from three coefficients.
        bends = np.zeros((len(widths), 4))
        bends[:, 0], bends[:, 2] = 2 * slope[:-1] / widths, 2 * slope[1:] / widths
        bends[:, 1] = -bends[:, 0] - bends[:, 2]
        # The integral of its square is a tridiagonal form in those heights, here factored as LDL'.
        diagonal, below, _status = lapack.dpttrf(_THIRD * widths, (0.5 - _THIRD) * gaps[1:-1])
        root = bends.copy()
        root[:-1, 1:] += below[:, None] * bends[1:, :3]
        root *= np.sqrt(diagonal)[:, None]
        self.penalty_root = root
        self.penalty = _outer_products(root)
        # The coefficients of the line g(x) = x.
        self.line = np.concatenate(([0.0], (1 / slope).cumsum()))
        # The same for g″ at either end alone, as the first three rows of a band and the last.
        ends = bends[:: len(bends) - 1]
        ends = ends / ends[:, ::2].diagonal()[:, None]
        self.end_bends = ends[:, :3, None] * ends.take(_SHIFTED, axis=1)

    def pool(self, values: Floats) -> Floats:
        """Sum the rows' values in each cell."""
        return _sum_by(self.cell_of_row, values, self.counts.size).reshape(self.counts.shape)

    def gram(self, weights: Floats) -> Floats:
        """Return the band of B'WB, given the weight of each cell."""
        sums = np.empty(self._places.shape)
        for lines in self._runs:
            basis = self._basis[lines]
            sums[lines] = inner_products(basis * weights[lines, None], basis)[:, _FIRST, _SECOND]
        return _sum_by(self._places, sums, 4 * self.size).reshape(-1, 4)

    def project(self, values: Floats) -> Floats:
        """Return B'v, given the v of each cell."""
        sums = self._basis @ values[:, :, None]
        return _sum_by(self._coefficients, sums, self.size)

    def values(self, coefficients: Floats) -> Floats:
        """Return Bc in each cell."""
        return (coefficients.take(self._coefficients)[:, None] @ self._basis)[:, 0]

    def values_by_row(self, coefficients: Floats) -> Floats:
        return self.values(coefficients).take(self.cell_of_row)

    def variances(self, inverse: Floats) -> Floats:
        """Return b'Σb in each cell, given the band of Σ."""
        return (inverse.take(self._places)[:, None] @ self._pairs)[:, 0]

    def values_at(self, x: Floats, coefficients: Floats, derivative: int) -> Floats:
        """Return the spline, or a derivative, at any x."""
        by_interval = coefficients.take(self._coefficients.T)

        def values(x: Floats) -> Floats:
            intervals, basis = self._basis_at(x, derivative)
            return np.einsum("ij,ij->j", basis, by_interval.take(intervals, axis=1))

        return in_blocks(values, x)

    def variances_at(self, x: Floats, inverse: Floats) -> Floats:
        """Return b'Σb at any x."""
        by_interval = (inverse.take(self._places) * _TIMES).T

        def variances(x: Floats) -> Floats:
            intervals, basis = self._basis_at(x, 0)
            terms = zip(_FIRST, _SECOND, by_interval, strict=True)
            return np.asarray(sum(basis[i] * basis[j] * each[intervals] for i, j, each in terms))

        return in_blocks(variances, x)

    def matrix(self, x: Floats) -> Any:
        """Return B at any x, as a sparse matrix."""
        from scipy import sparse

        intervals, basis = self._basis_at(x, 0)
        parts = basis.T.ravel(), (intervals[:, None] + _FOUR).ravel(), 4 * np.arange(len(x) + 1)
        return sparse.csr_array(parts, (len(x), self.size))

    def _basis_at(self, x: Floats, derivative: int) -> tuple[Indices, Floats]:
        """Return each x's interval and its four B-splines, continued as lines beyond the knots."""
        inside = np.minimum(np.maximum(x, self.knots[0]), self.knots[-1])
        intervals = count_up_to(self.knots[1:-1], inside)
        near = self._padded.take(_SIX[:, None] + intervals)
        basis = nonzero_b_splines(near, inside, derivative)
        beyond = (x != inside).nonzero()[0]
        if len(beyond) and derivative == 0:
            slopes = nonzero_b_splines(near[:, beyond], inside[beyond], 1)
            basis[:, beyond] += (x - inside)[beyond] * slopes
        elif derivative > 1:
            basis[:, beyond] = 0
        return intervals, basis
