"""Many small weighted regressions at once. The axes are the centre, the column and the row."""

import itertools
from collections import deque
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from statkit.base.errors import StatkitError, warn
from statkit.base.language import _
from statkit.base.progress import progress
from statkit.base.types import Floats, Indices
from statkit.numerics.neighbourhoods import PAIRS, Neighbourhoods
from statkit.numerics.row_blocks import inner_products, runs

_WORST_CONDITION = 1e6  # the normal equations lose about as many digits as this has
_SINGULAR = 100 * np.finfo(float).eps  # R's threshold for a singular value of zero
_PAIRS_AT_ONCE = 2**13  # of centre and neighbour, so that X and K stay in the CPU's cache
_MOST_STORED = 45_000_000  # numbers; a larger matrix is computed again at each use
_Block = tuple[slice | Indices, Floats]  # some centres' neighbours, and the matrix there


class LocalFit(NamedTuple):
    L: Floats  # (X'KWX)⁻¹X'K, so that β = L @ (w * y); or, given w * y, β as one column
    root: Floats  # (X'KWX)⁻¹ = root @ root'
    is_delicate: bool = False  # whether any fit is nearly singular
    determined: bool = True  # whether the data determine every coefficient


class LocalModel(Protocol):
    def X_and_K(self, u: Floats) -> tuple[Floats, Floats]: ...

    def fit(self, u: Floats, w: Floats, wanted: int, wy: Floats | None = None) -> LocalFit: ...


def lengths(u: Floats) -> Floats:
    return np.abs(u[:, 0]) if u.shape[1] == 1 else np.sqrt(np.einsum("cjk,cjk->ck", u, u))


def powers(u: Floats, degree: int) -> Floats:
    """Return 1, then each u, then their squares and products."""
    centres, predictors, neighbours = u.shape
    linear = predictors if degree >= 1 else 0
    pairs = list(itertools.combinations_with_replacement(range(predictors), 2)) * (degree == 2)
    X = np.empty((centres, 1 + linear + len(pairs), neighbours))
    X[:, 0] = 1
    X[:, 1 : 1 + linear] = u[:, :linear]
    for column, (i, j) in enumerate(pairs, start=1 + linear):
        np.multiply(u[:, i], u[:, j], out=X[:, column])
    return X


def weighted_least_squares(
    X_and_K: Callable[[Floats], tuple[Floats, Floats]],
    u: Floats,
    w: Floats,
    wanted: int,
    wy: Floats | None = None,
) -> LocalFit:
    """Solve for the first `wanted` coefficients at each centre: for any y or, quicker, for one."""
    for rows in runs(u.shape[2], max(_PAIRS_AT_ONCE // u.shape[0] // u.shape[1], 64)):
        X, K = X_and_K(u[:, :, rows])
        if not rows.start:
            right, gram = np.zeros((*X.shape[:2], u.shape[2] if wy is None else 1)), np.zeros(1)
        gram = gram + inner_products(X * (K * w[..., rows])[:, None], X)
        if wy is None:
            np.multiply(X, K[:, None], out=right[:, :, rows])
        else:
            right[:, :, 0] += np.vecdot(X, (K * wy[..., rows])[:, None])
    if not gram.any(axis=(1, 2)).all():
        raise StatkitError(
            _(
                "A neighbourhood has no rows with weight: they all lie on its rim or count as "
                "outliers. Raise span."
            )
        )

    # Invert it, with the columns of X scaled to length one so that their units do not matter.
    norms = np.sqrt(gram.diagonal(axis1=1, axis2=2))[:, :, None]
    norms[norms == 0] = 1
    values, vectors = np.linalg.eigh(gram / (norms * norms.mT))
    delicate = values[:, 0] * _WORST_CONDITION <= values[:, -1]
    values[delicate] = 1
    root = vectors / (norms * np.sqrt(values)[:, None])
    L = root[:, :wanted] @ root.mT @ right
    if not delicate.any():
        return LocalFit(L, root)

    # The pseudo-inverse never forms X'KWX: slower, but safe when that is near singular.
    X, K = X_and_K(u[delicate])
    w = w[delicate, None] if w.ndim == 2 else w
    scale, norms = np.sqrt(K[:, None] * w), norms[delicate]
    left, values, axes = np.linalg.svd((X / norms * scale).mT, full_matrices=False)
    kept = values > _SINGULAR * values[:, :1]
    half = axes.mT / np.where(kept, values, np.inf)[:, None] / norms
    safe = half[:, :wanted] @ left.mT * (scale / np.where(w > 0, w, 1))
    L[delicate] = safe if wy is None else safe @ (wy[delicate] if wy.ndim == 2 else wy)[..., None]
    root[delicate] = 0
    root[delicate, :, : half.shape[2]] = half  # there may be fewer points than coefficients
    return LocalFit(L, root, True, bool((kept.sum(axis=1) == X.shape[1]).all()))


def shift_towards_zero(X: Floats) -> Floats:
    """Return the T for which X @ T has no column far from 0, if there is an intercept to tell."""
    T = np.eye(X.shape[1])
    if (X[:, 0] == 1).all():
        T[0, 1:] = -np.clip(0, X[:, 1:].min(axis=0), X[:, 1:].max(axis=0))
    return T


def warn_undetermined() -> None:
    warn(
        _(
            "Some neighbourhoods have too few distinct values to determine the local fit, so a "
            "pseudo-inverse was used and the curve is unreliable there. Raise span or lower degree."
        )
    )


class LocalOperator:
    """The matrix V for which V @ (Σ wy at each point) is the local fit at each centre.

    It has `per_centre` rows for each centre: the value, then any slopes.
    `weights` holds Σ w at each point.
    """

    def __init__(
        self,
        near: Neighbourhoods,
        model: LocalModel,
        weights: Floats,
        centres: Floats,
        per_centre: int = 1,
    ) -> None:
        self._near, self._model, self._weights = near, model, weights
        self._centres, self._per_centre = centres, per_centre
        self.height = len(centres) * per_centre
        self._is_small = (self.height + len(centres)) * min(near.size, len(weights)) <= _MOST_STORED
        self._solved: list[tuple[Floats, Floats]] = []  # roots and radii, by batch
        self._has_warned = self._is_delicate = False

    def __matmul__(self, totals: Floats) -> Floats:
        if totals.ndim == 1 and not self._solved:  # the first use needs no V
            return np.concatenate([beta for _rows, beta in self._fit(totals)]).ravel()
        product = np.zeros((self.height, *totals.shape[1:]))
        for run, rows, V in self._stored_columns or self.columns():
            product[rows] += V @ totals[run]
        return product

    def squares(self, weights: Floats) -> Floats:
        """Return the diagonal of V diag(weights) V', where there are no slopes."""
        return np.concatenate([np.vecdot(V[:, 0] ** 2, weights[rows]) for rows, V in self._fit()])

    def at_centres(self) -> Floats:
        """Return each value's entry of V for a point at its own centre, where u = 0 and K = 1."""
        return (self._roots_and_radii[0][:, 0] ** 2).sum(axis=1)

    @property
    def run_length(self) -> int:
        """How many columns of V to hold at once."""
        return min(2**22 // self.height + 1, 2**14)

    def columns(self) -> Iterator[tuple[slice, Indices, Floats]]:
        """Yield one run of points after another, the rows of V that it touches, and V there."""
        for run in progress(runs(len(self._weights), self.run_length)):
            x = self._near.points[run]
            centres = self.touching(x)
            yield run, self.rows_of(centres), self.columns_at(x, centres)

    @cached_property
    def _stored_columns(self) -> list[tuple[slice, Indices, Floats]]:
        return list(self.columns()) if self._is_small else []

    def touching(self, x: Floats) -> Indices:
        """Find the centres whose neighbourhoods reach the box around some x."""
        x = np.ascontiguousarray(x.T)
        gaps = (
            self._centres - self._centres.clip(x.min(axis=1), x.max(axis=1))
        ) / self._near.scales
        return np.flatnonzero(np.linalg.norm(gaps, axis=1) <= self._roots_and_radii[1])

    def rows_of(self, centres: Indices) -> Indices:
        return (centres[:, None] * self._per_centre + np.arange(self._per_centre)).ravel()

    def columns_at(self, x: Floats, centres: Indices) -> Floats:
        """Return some centres' rows of V at any x: a point, or a new x of negligible weight."""
        roots, radii = (each[centres] for each in self._roots_and_radii)
        left = self._slopes_in_x(roots[:, : self._per_centre].copy(), radii)
        # The inverse itself is quicker, but has lost the digits of a nearly singular fit.
        left = left if self._is_delicate else left @ roots.mT
        V, coordinates = np.empty((*left.shape[:2], len(x))), np.ascontiguousarray(x.T)
        for batch in runs(len(centres), PAIRS // x.size + 1):
            u = self._near.offsets(coordinates, self._centres[centres[batch]])
            u /= radii[batch, None, None]
            X, K = self._model.X_and_K(u)
            np.matmul(left[batch], roots[batch].mT @ X if self._is_delicate else X, out=V[batch])
            V[batch] *= K[:, None]
        return V.reshape(-1, len(x))

    @cached_property
    def _roots_and_radii(self) -> tuple[Floats, Floats]:
        if not self._solved:
            deque(self._fit(), maxlen=0)
        roots, radii = map(np.concatenate, zip(*self._solved, strict=True))
        return roots, radii

    def _fit(self, totals: Floats | None = None) -> Iterator[_Block]:
        solved = []
        for members, radii, u in self._near.around(self._centres):
            wy = None if totals is None else totals[members]
            fit = self._model.fit(u, self._weights[members], self._per_centre, wy)
            if not fit.determined and not self._has_warned:
                self._has_warned = True
                warn_undetermined()
            self._is_delicate |= fit.is_delicate
            solved.append((fit.root, radii))
            yield members, self._slopes_in_x(fit.L, radii)
        self._solved = solved

    def _slopes_in_x(self, rows: Floats, radii: Floats) -> Floats:
        if rows.shape[1] < self._per_centre:  # a local constant has no slope
            return rows * np.eye(self._per_centre, 1)
        if self._per_centre > 1:
            rows[:, 1:] /= radii[:, None, None] * self._near.scales[:, None]
        return rows
