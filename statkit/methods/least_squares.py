"""Least squares: the β that minimises SSE = Σ wᵢ (yᵢ - xᵢ'β)².

Row i of the design matrix X is xᵢ' = (1, xᵢ₁, ..., xᵢₚ), and W has the weights on its diagonal.
At the minimum every derivative of SSE is zero, which gives the normal equations

    X'WX β = X'Wy,    so    β̂ = (X'WX)⁻¹ X'Wy    and    Var(β̂) = σ² (X'WX)⁻¹.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from statkit.base.types import Array, Floats, Indices
from statkit.numerics.gram import Gram, keep_digits
from statkit.numerics.row_blocks import RowBlocks, weighted_dot


class LeastSquares:
    """The regression of any y on X. Most of the work is X'WX, which is done once.

    A column that follows from earlier ones, as in the dummy trap, would leave X'WX without an
    inverse. Such a column is not `kept`: it counts as 0, and tables leave it blank.

    A `penalty` is added to the diagonal of X'WX. Only `automatic_smoothing.py` needs one.
    """

    def __init__(
        self,
        X: RowBlocks,
        weights: Floats | None,
        kept: Indices | None = None,
        penalty: Floats | None = None,
    ) -> None:
        self.X, self.weights, self._given, self.penalty = X, weights, kept, penalty
        self.kept = self.XtWX.kept if kept is None else kept

    @cached_property
    def XtWX(self) -> Gram:
        return Gram(self.X, self.weights, self._given, self.penalty)

    @property
    def R_inverse(self) -> Floats:
        """R is the triangular matrix with R'R = X'WX, so that (X'WX)⁻¹ = R⁻¹R⁻¹'."""
        return self.XtWX.R_inverse

    @property
    def weights_or_one(self) -> Floats:
        return np.ones(self.X.n) if self.weights is None else self.weights

    @cached_property
    def df(self) -> Floats:
        """Each column's degrees of freedom: 1, or 0 if it is not kept, or less under a penalty."""
        is_kept = self.R_inverse.any(axis=1)
        return is_kept * (1 - self.XtWX.penalty * (self.R_inverse**2).sum(axis=1))

    @property
    def is_free(self) -> Array:
        """Mark the kept columns that have no penalty."""
        return (self.df > 0) & (self.XtWX.penalty == 0)

    def solve(self, y: Floats) -> Floats:
        """Return β̂. The fitted values are then ŷ = X @ β̂."""

        def beta_hat(y: Floats) -> Floats:
            XtWy = self.X.cross_product(self.weights, y)
            return self.XtWX.solve(XtWy)

        return keep_digits(beta_hat, y, self.XtWX)  # beta_hat(y), with less rounding error

    def variance(self, X0: RowBlocks) -> Floats:
        """Return Var(x₀'β̂) / σ² = x₀'(X'WX)⁻¹x₀ for each row x₀ of X0."""
        return X0.squared_lengths(self.R_inverse)  # that is the squared length of x₀'R⁻¹

    def fit(self, y: Floats) -> "Regression":
        beta = self.solve(y)
        return Regression(self, y, beta, fitted=self.X @ beta)

    def reweighted(self, weights: Floats | None) -> "LeastSquares":
        return LeastSquares(self.X, weights, self.kept, self.penalty)

    def penalised(self, penalty: Floats) -> "LeastSquares":
        other = LeastSquares(self.X, self.weights, self.kept, penalty)
        other.XtWX = Gram(self.X, self.weights, self.kept, penalty, self.XtWX.matrix)
        return other


@dataclass(frozen=True)
class Regression:
    """A fit to one y. Backfitting adds smooth `terms`, their `bends`, and its last `change`."""

    linear: LeastSquares
    y: Floats
    coef: Floats
    fitted: Floats
    terms: Sequence[Any] = ()
    bends: Sequence[Any] = ()
    change: float = 0.0

    @property
    def residuals(self) -> Floats:
        return self.y - self.fitted


def sum_of_squares(e: Floats, w: Floats | None) -> float:
    """Σ wᵢ eᵢ²."""
    return weighted_dot(e, w, e)
