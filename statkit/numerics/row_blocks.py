"""Long vectors and tall matrices, handled a block of rows at a time to stay in the CPU's cache."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, wraps
from itertools import pairwise
from typing import Any, TypeVar, cast

import numpy as np

from statkit.base.progress import progress
from statkit.base.types import Floats, Indices

FIRST_ROWS = 4096
ROWS_PER_BLOCK = 2**14  # of vectors
CELLS_PER_BLOCK = 2**16  # of a matrix
CELLS_KEPT = 6 * 10**7  # a larger matrix is built anew at each pass instead of filling the memory
FEW_COLUMNS = 12
# A matrix U, some rows at a time, as dense and sparse parts that stand side by side.
Parts = Iterable[tuple[slice, list[Any]]]
Function = TypeVar("Function", bound=Callable[..., Floats])


def runs(n: int, length: int = ROWS_PER_BLOCK) -> list[slice]:
    return [slice(start, start + length) for start in range(0, n, length)]


def members(group: Indices) -> list[tuple[int, Indices]]:
    """List each group that occurs, with the positions of its rows."""
    order = np.argsort(group.astype(np.min_scalar_type(group.max())), kind="stable")
    ends = np.bincount(group).cumsum().tolist()
    return [(k, order[a:b]) for k, (a, b) in enumerate(pairwise([0, *ends])) if a < b]


def in_blocks(formula: Callable[..., Floats], *arguments: Any) -> Floats:
    """Speed up a formula in which each row of the result needs only that row of the vectors."""
    last = arguments[-1]
    if not isinstance(last, np.ndarray) or last.size <= 2 * ROWS_PER_BLOCK or last.ndim > 1:
        return formula(*arguments)
    result, is_vector = np.empty(len(last)), [getattr(a, "ndim", 0) for a in arguments]
    for rows in runs(len(last)):
        parts = [a[rows] if cut else a for a, cut in zip(arguments, is_vector, strict=True)]
        result[rows] = formula(*parts)
    return result


def row_by_row(formula: Function) -> Function:
    """Always run a formula `in_blocks`."""
    return cast(Function, wraps(formula)(lambda *arguments: in_blocks(formula, *arguments)))


def weighted_dot(a: Floats, w: Floats | None, b: Floats) -> float:
    """Return Σ wᵢ aᵢ bᵢ."""
    if w is None or len(w) <= ROWS_PER_BLOCK:
        return float(np.vdot(a, b if w is None else w * b))
    return sum(float(np.vdot(a[rows], w[rows] * b[rows])) for rows in runs(len(w)))


def inner_products(A: Floats, B: Floats) -> Floats:
    """Return AB'. For a few long rows, one pair at a time is twice as quick as `@`."""
    is_thin = A.shape[-2] <= FEW_COLUMNS and A.shape[-1] >= 32
    return np.vecdot(A[..., None, :], B[..., None, :, :]) if is_thin else A @ B.mT


def gram_of_parts(blocks: Parts, w: Floats | None) -> Floats:
    """Return U'WU."""
    total: Any = 0
    for rows, parts in blocks:
        weighted = [part if w is None else part * w[rows, None] for part in parts]
        products = [[a.T @ b for b in parts] for a in weighted]
        total += np.block(
            [[p if isinstance(p, np.ndarray) else p.toarray() for p in line] for line in products]
        )
    return total


def quadratic_forms(blocks: Parts, A: Floats) -> Floats:
    """Return u'Au for each row u of U."""
    from scipy import sparse

    forms = []
    for _rows, parts in blocks:
        is_dense = sum(part.size for part in parts) > 0.1 * len(A) * parts[0].shape[0]
        U = sparse.hstack([sparse.csr_array(part) for part in parts], format="csr")
        U = U.toarray() if is_dense else U
        forms.append((U * (U @ A)).sum(axis=1))
    return np.concatenate(forms)


class RowBlocks:
    """The matrix X - origin, where `build(rows)` gives a new array of any slice of X's rows.

    If the first column is an intercept, the others are measured from an origin among the data.
    That keeps the digits which a large offset, such as a year, would take.
    """

    def __init__(
        self,
        build: Callable[[slice], Floats],
        n: int,
        intercept: bool,
        origin: Floats | None = None,
    ) -> None:
        first = build(slice(0, FIRST_ROWS))
        self.n, self.p, self.intercept, self._build = n, first.shape[1], intercept, build
        if origin is None:
            origin = np.zeros(self.p)
            if intercept:
                origin[1:] = first[:, 1:].sum(axis=0) / len(first)
        self.origin = origin
        first -= origin

        self._height = height = max(CELLS_PER_BLOCK // self.p, FIRST_ROWS)
        others = [slice(start, start + height) for start in range(FIRST_ROWS, n, height)]
        self._slices = [slice(0, FIRST_ROWS), *others]
        self._kept = [first] if n * self.p <= CELLS_KEPT else []

    def __iter__(self) -> Iterator[tuple[slice, Floats]]:
        if not self._kept:
            return ((rows, self[rows]) for rows in progress(self._slices))
        if len(self._kept) < len(self._slices):  # built at the first use, which may never come
            self._kept = [self._kept[0], *self._later_blocks()]
        return zip(self._slices, self._kept, strict=True)

    def _later_blocks(self) -> Iterator[Floats]:
        # Memory comes quicker in one piece.
        room = np.empty((len(self._slices) - 1, self.p, self._height))
        for rows, place in zip(self._slices[1:], room, strict=True):
            block = self._build(rows)
            yield np.subtract(block, self.origin, out=place.T[: len(block)])

    def __matmul__(self, coef: Floats) -> Floats:
        product = np.empty((self.n, *coef.shape[1:]))
        for rows, block in self:
            np.matmul(block, coef, out=product[rows])
        return product

    def cross_product(self, w: Floats | None, y: Floats) -> Floats:
        """Return X'Wy."""
        total = np.zeros(self.p)
        for rows, block in self:
            total += (y[rows] if w is None else w[rows] * y[rows]) @ block
        return total

    def gram(self, w: Floats | None) -> Floats:
        """Return X'WX."""
        total = np.zeros((self.p, self.p))
        for rows, block in self:
            rooted = block.T if w is None else block.T * np.sqrt(w[rows])
            total += inner_products(rooted, rooted)
        return total

    @cached_property
    def column_means(self) -> Floats:
        return self.cross_product(None, np.ones(self.n)) / self.n

    def squared_lengths(self, matrix: Floats) -> Floats:
        """Return the squared length of each row of X @ matrix."""
        lengths = np.empty(self.n)
        for rows, block in self:
            product = matrix.T @ block.T
            lengths[rows] = np.einsum("ji,ji->i", product, product)
        return lengths

    def __getitem__(self, rows: slice) -> Floats:
        block = self._build(rows)
        block -= self.origin
        return block


class SparseRowBlocks(RowBlocks):
    """The same for a SciPy sparse matrix, from which the origin has been taken already."""

    def __init__(self, X: Any, intercept: bool, origin: Floats) -> None:
        self._X, self.intercept, self.origin = X, intercept, origin
        self.n, self.p = X.shape
        self._slices, self._kept = runs(self.n, FIRST_ROWS), []

    def __matmul__(self, coef: Floats) -> Floats:
        return self._X @ coef

    def cross_product(self, w: Floats | None, y: Floats) -> Floats:
        return (y if w is None else w * y) @ self._X

    def gram(self, w: Floats | None) -> Floats:
        return (self._X.T @ (self._X if w is None else self._X.multiply(w[:, None]))).toarray()

    def squared_lengths(self, matrix: Floats) -> Floats:
        products = (self._X[rows] @ matrix for rows in self._slices)
        return np.concatenate([np.vecdot(product, product) for product in products])

    def __getitem__(self, rows: slice) -> Floats:
        return self._X[rows].toarray()
