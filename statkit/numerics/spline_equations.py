"""The two sides of a smoothing spline's equations (B'WB + λΩ)c = B'Wy, as bands."""

import math
from functools import cached_property

import numpy as np

from statkit.base.types import Floats
from statkit.numerics import banded
from statkit.numerics.spline_grid import SplineGrid

RIGID = 1e100  # stands in for λ = ∞: no bend survives it, and nothing overflows
_FAINT = 1e-12  # a share of the data's weight too small to matter, yet above rounding error
_MOST_LEVERAGE = 1 - 1e-12  # beyond this, 1 − Sᵢᵢ is only rounding error


class WeightedSplines:
    """The basis B with the rows' weights W. What is `pooled` has one value for each cell."""

    def __init__(self, grid: SplineGrid, weights: Floats | None) -> None:
        self.grid, self.row_weights = grid, weights
        self.pooled_weights = grid.counts.astype(float) if weights is None else grid.pool(weights)
        self.total_weight = float(self.pooled_weights.sum())
        self._mean_weight = self.total_weight / len(grid.cell_of_row)
        self._gram = grid.gram(self.pooled_weights)
        self._whole_gram = (self._gram * [1, 2, 2, 2]).ravel()  # off the diagonal, twice
        # With a knot at every x there are two more B-splines than data, which only λΩ settles.
        # A faint penalty on g″ at both ends keeps them settled as λ → 0.
        self._ends = np.zeros(self._gram.shape)
        self._ends[:3] = grid.end_bends[0] * self._gram[0, 0]
        self._ends[-3:] = grid.end_bends[1] * self._gram[-1, 0]
        self._faint = self._gram + _FAINT * self._ends

    def gram_plus_penalty(self, lam: float, natural: bool = False) -> banded.Factored:
        """Factor B'WB + λΩ.

        With a knot at every x the solution is a natural spline, with g″ = 0 at both ends (but for
        R's rounding of Ω). `natural` imposes that, which keeps 1 − Sᵢᵢ accurate as λ → 0.
        """
        firm = self.grid.every_x_a_knot and (natural or lam == 0)
        data = self._gram + self._ends if firm else self._faint
        strength = min(lam, RIGID) * self._mean_weight
        return banded.invert(data + strength * self.grid.penalty) or banded.invert_from_roots(
            math.sqrt(strength) * self.grid.penalty_root, banded.square_root(data)
        )

    def trace(self, A: banded.Factored) -> float:
        """Return tr(A⁻¹B'WB), which needs only the band of the inverse."""
        return float(min(max(self._whole_gram.dot(A.inverse.ravel()), 2), self.grid.most_df))

    def log_determinant(self, A: banded.Factored, lam: float) -> float:
        """Return -log|I - S| without the line: log|A|, less what that tends to as λ grows."""
        return self._growing_determinant(A, lam) - self._determinant_of_line

    def _growing_determinant(self, A: banded.Factored, lam: float) -> float:
        return 2 * np.log(abs(A.R[:, 0])).sum() - (self.grid.size - 2) * math.log(min(lam, RIGID))

    @cached_property
    def _determinant_of_line(self) -> float:
        return self._growing_determinant(self.gram_plus_penalty(RIGID), RIGID)

    def pooled_leverages(self, A: banded.Factored) -> Floats:
        return _leverages(self.grid.variances(A.inverse), self.pooled_weights)

    def row_leverages(self, A: banded.Factored) -> Floats:
        variances = self.grid.variances(A.inverse).take(self.grid.cell_of_row)
        return _leverages(variances, self.row_weights)

    def balanced_lam(self) -> float:
        """Return the λ at which data and penalty weigh the same, ends aside (R's `ratio`)."""
        return self._gram[2:-3, 0].sum() / self.grid.penalty[2:-3, 0].sum() / self._mean_weight

    @cached_property
    def line_directions(self) -> list[tuple[Floats, Floats, float]]:
        """For the constant and the centred x: coefficients v, B'WBv and v'B'WBv."""
        ones = np.ones(self.grid.size)
        masses = banded.multiply(self._gram, ones)
        total = masses.sum()
        centred = self.grid.line - self.grid.line.dot(masses) / total
        moments = banded.multiply(self._gram, centred)
        # Rounding is all that is left of the length when one x has all the weight.
        length = max(centred.dot(moments), 1e-12 * masses.dot(centred * centred))
        return [(ones, masses, total), (centred, moments, length)]


def _leverages(variances: Floats, weights: Floats | None) -> Floats:
    if weights is not None:
        variances *= weights
    return np.minimum(variances, _MOST_LEVERAGE, out=variances)


class Pooled:
    """A response, split into its least squares `line` and `BtWe`, B'W times the line's residuals.

    That keeps the line exact however large λ is.
    """

    def __init__(self, B: WeightedSplines, y: Floats) -> None:
        self._B, self.values = B, y
        self._sums = B.grid.pool(y if B.row_weights is None else B.row_weights * y)
        self.line, self.BtWe = np.zeros(B.grid.size), B.grid.project(self._sums)
        for direction, weighted, length in B.line_directions:
            amount = direction.dot(self.BtWe) / length
            self.line += amount * direction
            self.BtWe -= amount * weighted

    @cached_property
    def means(self) -> Floats:
        return self._sums / np.where(self._B.grid.counts, self._B.pooled_weights, 1)

    @cached_property
    def scatter(self) -> float:
        squares = (self.values - self.means.take(self._B.grid.cell_of_row)) ** 2
        return float(
            squares.sum() if self._B.row_weights is None else squares @ self._B.row_weights
        )
