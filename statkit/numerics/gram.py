"""X'WX, factored as R'R for a triangular R, and the care that nearly equal columns need."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.base.types import Floats, Indices
from statkit.numerics.row_blocks import RowBlocks

# Forming X'WX loses about as many digits as the sum of the variance inflation factors has.
MAX_INFLATION = 1e5
# A step of an iteration can spare more, and needs to when separation makes some weights tiny.
MAX_INFLATION_REWEIGHTED = 1e9
# A column is aliased if the earlier ones explain it to this share of its spread.
ALIASED_BELOW = 1e-11
ROUNDING = 4 * np.finfo(float).eps


class Gram:
    """X'WX, plus any diagonal `penalty`, for the `kept` columns: by default, those not aliased."""

    def __init__(
        self,
        X: RowBlocks,
        weights: Floats | None,
        kept: Indices | None = None,
        penalty: Floats | None = None,
        matrix: Floats | None = None,
    ) -> None:
        self.X, self.weights, self.is_reweighted = X, weights, kept is not None
        self.penalty = np.zeros(X.p) if penalty is None else penalty
        with np.errstate(over="ignore", invalid="ignore"):
            self.matrix = X.gram(weights) if matrix is None else matrix  # without the penalty
        self.kept = np.arange(X.p) if kept is None else kept
        most = MAX_INFLATION_REWEIGHTED if self.is_reweighted else MAX_INFLATION
        factors = self._from_normal_equations(most)
        self.is_ill_conditioned = factors is None
        self.R, inverse = factors or self._from_qr(find_aliased=kept is None)
        self.R_inverse = np.zeros((X.p, len(self.kept)))
        self.R_inverse[self.kept] = inverse

    def solve(self, vector: Floats) -> Floats:
        """Return (X'WX)⁻¹ @ vector."""
        return self.R_inverse @ (vector @ self.R_inverse)

    def breaks_aliasing(self, X: RowBlocks) -> bool:
        """Tell whether in some other rows an aliased column no longer repeats the kept ones."""
        null = self._null_space
        size = np.abs(self.X.origin)
        return any(
            (
                np.abs(block @ null) > 1e-6 * (np.abs(block) + 1e-6 * size) @ np.abs(null) + 1e-9
            ).any()
            for _rows, block in X
        )

    @cached_property
    def _null_space(self) -> Floats:
        """For each aliased column, the weights v for which X v = 0."""
        null = np.delete(np.eye(self.X.p), self.kept, axis=1)
        overlap = np.zeros_like(null)
        for block in self._weighted_blocks():
            overlap += block.T @ (block @ null)
        return null - self.R_inverse @ (self.R_inverse.T @ overlap)

    def _weighted_blocks(self) -> Iterator[Floats]:
        for rows, block in self.X:
            yield block if self.weights is None else block * np.sqrt(self.weights[rows, None])

    def _from_normal_equations(self, max_inflation: float) -> tuple[Floats, Floats] | None:
        """Return R and its inverse the quick way, unless that would lose too many digits."""
        XWX = self.matrix + np.diag(self.penalty)
        if not np.isfinite(XWX).all():
            raise StatkitError(_("Some values are too large to square. Use a larger unit."))
        if len(self.kept) < self.X.p:
            XWX = XWX[np.ix_(self.kept, self.kept)]
        try:
            R = np.linalg.cholesky(XWX).T
        except np.linalg.LinAlgError:
            return None
        inverse = np.linalg.inv(R)
        inflation = XWX.diagonal() @ (inverse**2).sum(axis=1)
        return (R, inverse) if inflation < max_inflation else None

    def _from_qr(self, find_aliased: bool) -> tuple[Floats, Floats]:
        """Return R and its inverse from √W X = QR, which never squares the columns."""
        R: Any = np.diag(np.sqrt(self.penalty))[self.penalty > 0]
        for block in self._weighted_blocks():
            R = np.linalg.qr(np.vstack([R, block]), mode="r")
        if find_aliased:
            self.kept = _independent_columns(R, self.X.origin)
        if not len(self.kept):
            raise StatkitError(_("Every term is zero in every row, so there is nothing to fit."))
        R = np.linalg.qr(R[:, self.kept], mode="r")
        return R, np.linalg.inv(R)


def keep_digits(solve: Callable[[Floats], Floats], y: Floats, gram: Gram) -> Floats:
    """Return `solve(y)`, the coefficients of a regression, with as little rounding as can be."""
    # A large level would only cost digits. A row of little weight may hold any value.
    level = 0.0
    if gram.X.intercept and not gram.is_reweighted:  # a working response has no large level
        level = y[0 if gram.weights is None else gram.weights.argmax()]
        y = y - level
    coef = solve(y)
    # Fitting what is left over wins back the digits that nearly equal columns cost.
    for _refinement in range(3 * gram.is_ill_conditioned):
        coef += solve(y - gram.X @ coef) - gram.solve(gram.penalty * coef)
    coef[0] += level
    return coef


def inverse_and_log_determinant(matrix: Floats, diagonal: Floats) -> tuple[Floats, float]:
    """Return A⁻¹ and log|A| for A = matrix + diag(diagonal), which must be positive definite."""
    from scipy.linalg import lapack  # slow to import, and `lm` does not need it

    A = matrix.copy()
    A.flat[:: len(A) + 1] = matrix.diagonal() * (1 + 1e-13) + diagonal  # above rounding error
    R = lapack.dpotrf(A.T, overwrite_a=True)[0]
    inverse = lapack.dtrtri(R)[0]
    return inverse @ inverse.T, 2 * float(np.log(abs(R.diagonal())).sum())


def _independent_columns(R: Floats, origin: Floats) -> Indices:
    """Go through the columns in order, and keep each one that adds a new direction."""
    spread = np.linalg.norm(R, axis=0)
    # The user's numbers were rounded at their full size, before the origin was taken off.
    noise = ROUNDING * (spread + np.abs(origin) * spread[0])
    directions, recipes = np.zeros_like(R.T), np.zeros((len(spread), len(spread)))
    kept: list[int] = []
    for j, column in enumerate(R.T):
        rank = len(kept)
        rest, recipe = column, np.eye(1, len(spread), j)[0]  # rest = R @ recipe throughout
        for _pass in range(2):  # Gram-Schmidt, twice for accuracy
            overlap = directions[:rank] @ rest
            rest, recipe = rest - overlap @ directions[:rank], recipe - overlap @ recipes[:rank]
        length = np.linalg.norm(rest)
        if length > max(ALIASED_BELOW * spread[j], np.abs(recipe) @ noise):
            directions[rank], recipes[rank] = rest / length, recipe / length
            kept.append(j)
    return np.array(kept, dtype=np.intp)
