"""The smoothing spline (Seoul, slides 26-27): the g that minimises

    Σ wᵢ (yᵢ - g(xᵢ))² + λ ∫ g''(x)² dx.

That g is a cubic spline, so it is a sum of B-splines: (g(x₁), ..., g(xₙ)) = Bc, where column j of
B holds B-spline j. The penalty is then λ c'Ωc, with Ωⱼₖ = ∫ bⱼ''(x) bₖ''(x) dx, and the minimum is
that of least squares with λΩ added:

    c = (B'WB + λΩ)⁻¹ B'Wy,    ĝ = Bc = S y,    df = tr(S).

λ is on R's scale, where x runs from 0 to 1 and the weights average 1.
"""

from dataclasses import dataclass
from functools import cached_property, partial

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.base.types import Floats
from statkit.numerics.lambda_search import check_df_is_met, check_lam, search_for_df
from statkit.numerics.spline_equations import Pooled, WeightedSplines
from statkit.numerics.spline_grid import SplineGrid


class SplineSmoother:
    """The matrix S = B (B'WB + λΩ)⁻¹ B'W for one λ. It depends on x and w, but not on y."""

    def __init__(self, B: WeightedSplines, lam: float, natural: bool = False) -> None:
        self.B, self.lam = B, lam
        self.A = B.gram_plus_penalty(lam, natural)  # B'WB + λΩ; `natural` only spares rounding
        self.wanted_df: float | None = None

    @cached_property
    def df(self) -> float:
        """tr(S) = tr(A⁻¹ B'WB)."""
        return self.B.trace(self.A)

    @property
    def noise_fitted(self) -> float:
        """tr(2S - S²): how many σ² the fit takes from the SSE of pure noise. It is df - λ df'."""
        lower, higher = (SplineSmoother(self.B, self.lam * step).df for step in (0.99, 1.01))
        return self.df + (lower - higher) / 0.02

    def coefficients(self, y: Pooled) -> Floats:
        """c = A⁻¹B'Wy, with y = line + e. A line has g'' = 0 and passes unchanged; e needs A."""
        return y.line + self.A.solve(y.BtWe)  # the line's own c, plus A⁻¹B'We

    def smooth(self, y: Floats) -> "SplineCurve":
        """ĝ = Sy."""
        return SplineCurve(self.B.grid, self.coefficients(Pooled(self.B, y)))

    def bend(self, y: Floats) -> "SplineCurve":
        """ĝ less the least squares line."""
        return SplineCurve(self.B.grid, self.A.solve(Pooled(self.B, y).BtWe))

    @property
    def leverages(self) -> Floats:
        """Sᵢᵢ = wᵢ b(xᵢ)'A⁻¹b(xᵢ): how much yᵢ counts in its own ĝ(xᵢ)."""
        return self.B.row_leverages(self.A)

    def variance(self, x: Floats) -> Floats:
        """b(x)'A⁻¹b(x): the variance of ĝ(x) over σ², with an allowance for its bias."""
        return self.B.grid.variances_at(x, self.A.inverse)

    def reweighted(self, weights: Floats | None) -> "SplineSmoother":
        """The smoother with the same x and df, but other weights."""
        B = WeightedSplines(self.B.grid, weights)
        return with_df(B, self.wanted_df or self.df, guess=self.lam)


@dataclass
class SplineCurve:
    """ĝ(x) = Σ cⱼ bⱼ(x), which goes on as a straight line beyond the data."""

    grid: SplineGrid
    c: Floats

    @cached_property
    def fitted(self) -> Floats:
        return self.grid.values_by_row(self.c)

    def __call__(self, x: Floats, derivative: int = 0) -> Floats:
        return self.grid.values_at(x, self.c, derivative)


def with_df(B: WeightedSplines, df: float, guess: float | None = None) -> SplineSmoother:
    """Try one λ after another until tr(S) = df. The larger λ is, the smaller is tr(S)."""
    S = search_for_df(partial(SplineSmoother, B), df, B.grid, guess)
    S.wanted_df = df
    return S


def smoothing_spline(
    x: Floats,
    weights: Floats | None = None,
    *,
    df: float | None = None,
    lam: float | None = None,
    all_knots: bool = False,
) -> SplineSmoother:
    """Return the smoother that has this `df`, or this `lam`.

    >>> import numpy as np
    >>> x = np.arange(10.0)
    >>> S = smoothing_spline(x, df=4)
    >>> print(S.leverages.sum().round(6), S.smooth(2 * x)(np.array([20.0])))
    4.0 [40.]
    """
    if (df is None) == (lam is None):
        raise StatkitError(_("Give either df or lam: each of them decides the other."))
    B = WeightedSplines(SplineGrid(x, all_knots), weights)
    if df is None:
        return SplineSmoother(B, check_lam(lam))
    return check_df_is_met(partial(with_df, B), df, B)
