"""The two ways to a whole loess surface, each with the exact statistics of its smoother matrix.

That matrix S, with ŷ = Sy, is n by n and is never formed. Everything here is by distinct point.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.base.progress import progress
from statkit.base.types import Array, Floats, Indices
from statkit.numerics.interpolation import Sparse, interpolation_matrix
from statkit.numerics.kd_tree import KdTree
from statkit.numerics.local_fits import LocalModel, LocalOperator
from statkit.numerics.neighbourhoods import Neighbourhoods
from statkit.numerics.row_blocks import runs

MOST_DIRECT = 30_000  # distinct points: the direct surface takes their number squared in time
MOST_DIRECT_DELTA2 = 5_000  # and its δ₂ their number cubed
MOST_PAIRS = MOST_DIRECT**2  # of vertex and point, with several predictors
MOST_VERTEX_NUMBERS = 4_200  # values and slopes: the statistics hold their number squared
_MOST_STORED = 15_000_000  # entries of the interpolation matrix
_Parts = Iterable[tuple[Indices, Sparse]]  # some rows of that matrix at a time


class _Products(NamedTuple):
    AtA: Floats
    VVt: Floats
    VWA: Floats
    covariance: Floats  # of the local fits, over σ²


class DirectSurface:
    """A local fit at every x: the definition of loess. S = V, the `fits` at the points."""

    def __init__(self, near: Neighbourhoods, model: LocalModel, weights: Floats | None) -> None:
        self._near, self._model, self._row_weights = near, model, weights
        self.weights = near.counts.astype(float) if weights is None else near.totals(weights)

    def reweighted(self, weights: Floats | None) -> Self:
        return type(self)(self._near, self._model, weights)

    @cached_property
    def fits(self) -> LocalOperator:
        _check_points(len(self.weights), MOST_DIRECT)
        return self._fits_at(self._near.points)

    def at_points(self, local_fits: Floats) -> Floats:
        return local_fits

    def at(self, x: Floats, totals: Floats, local_fits: Floats) -> Floats:
        """Return the surface at any x, given Σ wy at each point, and `fits` times that."""
        return self._fits_at(x) @ totals if len(x) else np.empty(0)

    def variance(self, x: Floats) -> Floats:
        return self._fits_at(x).squares(self.weights) if len(x) else np.empty(0)

    def is_outside(self, x: Floats) -> Array:
        return np.zeros(len(x), dtype=bool)

    @cached_property
    def diagonal(self) -> Floats:
        """Sᵢᵢ / wᵢ at each point."""
        return self.fits.at_centres()

    @property
    def trace(self) -> float:
        return float(self.diagonal @ self.weights)

    @cached_property
    def trace_sts(self) -> float:
        return float(self._near.counts @ self.fits.squares(self._squared_weights))

    @cached_property
    def delta2(self) -> float:
        """tr [(I - S)'(I - S)]²."""
        second, third, fourth = self._higher_traces()
        n, df = len(self._near.point_of_row), self.trace
        return float(n - 4 * df + 4 * self.trace_sts + 2 * second - 4 * third + fourth)

    def _higher_traces(self) -> tuple[float, float, float]:
        """Return tr S², tr SS'S and tr (SS')²."""
        counts, weights = self._near.counts, self.weights
        _check_points(len(counts), MOST_DIRECT_DELTA2)
        second = third = fourth = 0.0
        points, everyone = self._near.points, np.arange(len(counts))
        for run in progress(runs(len(counts), self.fits.run_length)):
            columns = self.fits.columns_at(points[run], everyone)
            transposed = self.fits.columns_at(points, everyone[run]).T
            sst = self.fits @ (self._squared_weights[:, None] * transposed)
            second += float(weights @ (columns * transposed) @ weights[run])
            third += float(counts @ (columns * sst) @ weights[run])
            fourth += float(counts @ (sst * sst) @ counts[run])
        return second, third, fourth

    def _fits_at(self, x: Floats, per_centre: int = 1) -> LocalOperator:
        return LocalOperator(self._near, self._model, self.weights, x, per_centre)

    @cached_property
    def _squared_weights(self) -> Floats:
        rows = self._row_weights
        return self.weights if rows is None else self._near.totals(rows * rows)


class InterpolatedSurface(DirectSurface):
    """Local `fits` V at the vertices of a k-d tree, and interpolation A between them: S = AV.

    There are few vertices, so each trace can be turned into one of small matrices, as in
    tr S'S = tr (A'A)(VV'). Outside the tree's box, where R has NA, the surface is the direct one.
    """

    def reweighted(self, weights: Floats | None) -> Self:
        other = super().reweighted(weights)
        other._tree, other._stored = self._tree, self._stored
        return other

    @cached_property
    def fits(self) -> LocalOperator:
        points, predictors = self._near.points.shape
        if predictors > 1:
            self._check_vertices(MOST_PAIRS // points)
        return self._fits_at(self._tree.vertices, per_centre=1 + predictors)

    def at_points(self, local_fits: Floats) -> Floats:
        values = np.empty(len(self.weights))
        for run, A in self._to_points():
            values[run] = A @ local_fits
        return values

    def at(self, x: Floats, totals: Floats, local_fits: Floats) -> Floats:
        values = np.empty(len(x))
        for run, A in self._interpolation(x.clip(*self._tree.box)):
            values[run] = A @ local_fits
        if (is_outside := self.is_outside(x)).any():
            values[is_outside] = super().at(x[is_outside], totals, local_fits)
        return values

    def variance(self, x: Floats) -> Floats:
        values, is_inside = np.empty(len(x)), self._tree.contains(x)
        for run, A in self._interpolation(x, is_inside.nonzero()[0]):
            values[run] = _diagonal(A, (A @ self._products.covariance).T).clip(0)
        values[~is_inside] = super().variance(x[~is_inside])
        return values

    def factors(self, x: Floats) -> list[Any]:
        """Return the rows of A and of V' at any x. Outside the box, those of its nearest point."""
        x, vertices = x.clip(*self._tree.box), np.arange(len(self._tree.vertices))
        self._check_vertices(MOST_VERTEX_NUMBERS // (1 + x.shape[1]))
        A = interpolation_matrix(self._tree, x, self._tree.leaves(x))
        return [A, self.fits.columns_at(x, vertices).T]

    def variance_beyond_box(self, x: Floats) -> Floats:
        """Return how much more the direct fit at each x varies than the box's nearest point."""
        extra, is_outside = np.zeros(len(x)), self.is_outside(x)
        if is_outside.any():
            x = x[is_outside]
            extra[is_outside] = self.variance(x) - self.variance(x.clip(*self._tree.box))
        return extra.clip(0)

    def is_outside(self, x: Floats) -> Array:
        return ~self._tree.contains(x)

    @cached_property
    def diagonal(self) -> Floats:
        self._check_vertices(MOST_VERTEX_NUMBERS)
        diagonal = np.empty(len(self.weights))
        for run, A in self._to_points():
            vertices, A = self._without_empty_columns(A)
            diagonal[run] = _diagonal(A, self.fits.columns_at(self._near.points[run], vertices))
        return diagonal

    @cached_property
    def trace_sts(self) -> float:
        return float(np.sum(self._products.VVt * self._products.AtA))

    def _higher_traces(self) -> tuple[float, float, float]:
        s, sst = self._products.VWA, self._products.VVt @ self._products.AtA
        return np.sum(s * s.T), np.sum(sst * s.T), np.sum(sst * sst.T)

    def _without_empty_columns(self, A: Sparse) -> tuple[Indices, Sparse]:
        """Return the vertices that A draws on, and its columns for those."""
        uses = np.bincount(A.indices, minlength=A.shape[1]).reshape(len(self._tree.vertices), -1)
        vertices = np.flatnonzero(uses.any(axis=1))
        return vertices, A[:, self.fits.rows_of(vertices)]

    @cached_property
    def _tree(self) -> KdTree:
        return KdTree(self._near.counted, self._near.span, self._near.scales, self._near.as_lo)

    def _interpolation(self, x: Floats, rows: Indices | None = None) -> _Parts:
        """Go through some rows of x cell by cell, so that each part of A needs few vertices."""
        rows = np.arange(len(x)) if rows is None else rows
        cells = self._tree.leaves(x.take(rows, axis=0))
        order = cells.astype(np.min_scalar_type(len(self._tree.corners))).argsort(kind="stable")
        for run in progress(runs(len(rows), self.fits.run_length)):
            part = rows[order[run]]
            yield part, interpolation_matrix(self._tree, x.take(part, axis=0), cells[order[run]])

    def _to_points(self) -> _Parts:
        return self._stored or self._interpolation(self._near.points)

    @cached_property
    def _stored(self) -> _Parts:
        """A for the points, kept for backfitting unless it is too large."""
        points, predictors = self._near.points.shape
        is_small = points * 2**predictors * (1 + predictors) <= _MOST_STORED
        return list(self._interpolation(self._near.points)) if is_small else []

    @cached_property
    def _products(self) -> _Products:
        self._check_vertices(MOST_VERTEX_NUMBERS // (1 + self._near.points.shape[1]))
        AtA, VVt, VWA, covariance = np.zeros((4, self.fits.height, self.fits.height))
        for run, A in self._to_points():
            x, root = self._near.points[run], np.sqrt(self.weights[run])
            corners, A = self._without_empty_columns(A)
            touching, dense = self.fits.touching(x), A.toarray()
            of_A, of_V = self.fits.rows_of(corners), self.fits.rows_of(touching)
            AtA[np.ix_(of_A, of_A)] += dense.T @ (dense * self._near.counts[run, None])
            V = self.fits.columns_at(x, touching)
            if self._row_weights is not None:
                VVt[np.ix_(of_V, of_V)] += V * self._squared_weights[run] @ V.T
            V *= root
            VWA[np.ix_(of_V, of_A)] += V @ (dense * root[:, None])
            covariance[np.ix_(of_V, of_V)] += V @ V.T
        return _Products(AtA, covariance if self._row_weights is None else VVt, VWA, covariance)

    def _check_vertices(self, most: int) -> None:
        if len(self._tree.vertices) > most:
            raise StatkitError(
                _(
                    "The span is so small that it needs {vertices} local fits, and this is limited "
                    "to {most}. Raise span.",
                    vertices=len(self._tree.vertices),
                    most=most,
                )
            )


SURFACES = {"interpolate": InterpolatedSurface, "direct": DirectSurface}


def _check_points(points: int, most: int) -> None:
    if points > most:
        raise StatkitError(
            _(
                "On the direct surface this is limited to {most} distinct points, and the data "
                'have {points}. Use surface="interpolate".',
                most=most,
                points=points,
            )
        )


def _diagonal(A: Sparse, B: Floats) -> Floats:
    """Return the diagonal of the product AB, and compute nothing else of it."""
    rows = np.arange(A.shape[0]).repeat(np.diff(A.indptr))
    return np.add.reduceat(A.data * B[A.indices, rows], A.indptr[:-1])
