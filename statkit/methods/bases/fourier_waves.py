"""The Fourier basis (Seoul, slide 12): waves that fit 1, 2, ..., k times into one period."""

import math

import numpy as np
from numpy.typing import ArrayLike

from statkit.base.arguments import checked
from statkit.base.errors import check_number, check_whole
from statkit.base.limits import MAX_DESIGN_COLUMNS
from statkit.base.types import Floats
from statkit.methods.bases.basis import Basis, BasisMatrix, known_values
from statkit.numerics.knots import spread_of


class Fourier(Basis):
    def __init__(self, k: int, period: float, fixed_span: bool) -> None:
        self.size, self.period, self.fixed_span = 2 * k, period, fixed_span

    def __call__(self, x: Floats) -> Floats:
        angle = 2 * np.pi * (x % self.period) / self.period
        frequencies = range(1, self.size // 2 + 1)
        return np.array([wave(j * angle) for j in frequencies for wave in (np.sin, np.cos)]).T


@checked
def fourier(x: ArrayLike, k: int = 1, period: float | None = None) -> BasisMatrix:
    """The pairs sin(2πjx / period), cos(2πjx / period) for j = 1, ..., k.

    The period defaults to the range of x. Where x lies on a grid it is one step more, so that
    January follows December: 12 for the months 1 to 12, and 24 for the hours 0 to 23.

    >>> fourier([0, 3, 6], k=1, period=12).round(3)
    array([[ 0.,  1.],
           [ 1.,  0.],
           [ 0., -1.]])
    """
    k = check_whole("k", k, 1, MAX_DESIGN_COLUMNS // 2)
    if period is not None:
        return Fourier(k, check_number("period", period, 1e-300), fixed_span=True).matrix(x)
    return Fourier(k, _period_of(known_values(x)), fixed_span=False).matrix(x)


def _period_of(x: Floats) -> float:
    low, high = spread_of(x)
    gaps = np.diff(np.unique(x))
    gaps = gaps[gaps > 1e-9 * (high - low)]  # smaller ones are rounding errors
    steps = gaps / (gaps.min() if (gaps % 1).any() else math.gcd(*map(int, gaps)))
    is_grid = np.allclose(steps, steps.round(), rtol=0, atol=0.02)
    return (high - low) * (1 + is_grid / steps.round().sum())
