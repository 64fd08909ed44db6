"""Join the values and slopes at the vertices of a k-d tree into one smooth surface.

The surface is linear in those numbers, so it is given as a sparse matrix: one row for each x,
and for each vertex one column for its value, then one for its slope along each predictor.
"""

from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from statkit.base.types import Floats, Indices
from statkit.numerics.kd_tree import KdTree

if TYPE_CHECKING:
    from scipy import sparse

Sparse: TypeAlias = "sparse.csr_array"
# Columns of the matrix and their entries. The last axis runs over the rows of x.
_Terms = tuple[Indices, Floats]


def interpolation_matrix(tree: KdTree, x: Floats, cell: Indices) -> Sparse:
    """Return the matrix that interpolates to the rows of x, each in its cell of the tree."""
    from scipy import sparse  # slow to load, above all in a browser

    columns, entries = (_blended if x.shape[1] == 2 else _from_corners)(tree, cell, x)
    row_starts = np.arange(0, entries.size + 1, len(entries), dtype=np.int32)
    matrix = sparse.csr_array(
        (entries.T.ravel(), columns.T.astype(np.int32, order="C").ravel(), row_starts),
        shape=(len(x), len(tree.vertices) * (1 + x.shape[1])),
    )
    if x.shape[1] == 2:
        matrix.sum_duplicates()  # edges and corners share vertices
    return matrix


def _hermite(x: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """Return the weights that a cubic gives to its values, and to its slopes, at both ends."""
    width = high - low
    t = (x - low) / width
    s = 1 - t
    rise, bend = t * t * (1 + 2 * s), t * s * width
    return np.array([1 - rise, rise]), np.array([s * bend, -t * bend])


def _from_corners(tree: KdTree, cell: Indices, x: Floats) -> _Terms:
    """Interpolate between the corners of each cell by cubics, one predictor after the other."""
    n, predictors = x.shape
    entries = np.ones((1, 1, n))  # by value or slope, corner and row
    for axis in range(predictors):
        of_value, of_slope = _hermite(x[:, axis], tree.lower[cell, axis], tree.upper[cell, axis])
        entries = np.concatenate([entries[:, :, None] * of_value, entries[:1, :, None] * of_slope])
        entries = entries.reshape(axis + 2, 2 ** (axis + 1), n)
    corners = tree.corners[cell].T
    columns = corners * (1 + predictors) + np.arange(1 + predictors)[:, None, None]
    rows = len(corners) * (1 + predictors)
    return columns.reshape(rows, n), entries.reshape(rows, n)


def _blended(tree: KdTree, cell: Indices, x: Floats) -> _Terms:
    """Blend the curves along a cell's four edges, so that neighbouring cells meet.

    Interpolating across both pairs of edges counts the corners twice, so they are taken off once.
    """
    columns, entries = _from_corners(tree, cell, x)
    terms = [(columns, -entries)]
    for along, across in (0, 1), (1, 0):
        weights = _hermite(x[:, across], tree.lower[cell, across], tree.upper[cell, across])
        for side, (of_value, of_slope) in enumerate(zip(*weights, strict=True)):
            ends = _edge_ends(tree, cell, x, across, side)
            value, slope = _hermite(x[:, along], *tree.vertices[ends, along])
            terms += [
                (3 * ends, value * of_value),
                (3 * ends + 1 + along, slope * of_value),
                (3 * ends + 1 + across, value * of_slope),
            ]
    return np.concatenate([term[0] for term in terms]), np.concatenate([term[1] for term in terms])


def _edge_ends(tree: KdTree, cell: Indices, x: Floats, across: int, side: int) -> Indices:
    """Find the vertices on an edge that are nearest x: the cell's own, or its neighbour's."""
    along = 1 - across
    beyond = x.copy()
    edge = (tree.lower, tree.upper)[side][cell, across]
    beyond[:, across] = np.nextafter(edge, np.inf) if side else edge
    corners = tree.corners.reshape(-1, 2, 2)
    own = corners.take(side, axis=1 + across)[cell].T
    other = corners.take(1 - side, axis=1 + across)[tree.leaves(beyond)].T
    position = tree.vertices[:, along]
    is_nearer = (position[other] - position[own]) * np.array([[1], [-1]]) > 0
    is_inner_edge = edge != (tree.lower, tree.upper)[side][0, across]
    return np.where(is_nearer & is_inner_edge, other, own)
