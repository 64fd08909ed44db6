"""Tail probabilities, quantiles, and the pieces of a likelihood that need care.

Infinite degrees of freedom stand for a known dispersion: t becomes normal and F chi-square.
SciPy is imported on first use, which keeps `import statkit` quick.
"""

from typing import Any, NamedTuple

import numpy as np

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.base.types import Floats

FARTHEST = -float(np.log(np.finfo(float).eps))  # the η of the probability nearest to 1


def two_sided_p(statistic: Any, df: float) -> Any:
    from scipy.special import ndtr, stdtr

    return 2 * (ndtr(-np.abs(statistic)) if df == np.inf else stdtr(df, -np.abs(statistic)))


def two_sided_quantile(level: float, df: float) -> float:
    from scipy.special import ndtri, stdtrit

    if not (isinstance(level, float | np.floating) and 0 < level < 1):
        raise StatkitError(_("level must lie between 0 and 1. For 95%, write level=0.95."))
    tail = (1 + level) / 2
    return float(ndtri(tail) if df == np.inf else stdtrit(df, tail))


def deviance_test(change: Any, df: Any, dispersion: float, df_residual: float) -> tuple[Any, Any]:
    """Return the F or chi-square statistic for a fall in deviance, and its p-value."""
    from scipy.special import chdtrc

    with np.errstate(divide="ignore", invalid="ignore"):
        chi_square = np.where(np.asarray(df) > 1e-6, np.divide(change, dispersion), np.nan)
        if df_residual == np.inf:
            return chi_square, chdtrc(df, np.maximum(chi_square, 0))
        return chi_square / df, f_test_p(np.maximum(chi_square / df, 0), df, df_residual)


class Variance(NamedTuple):
    """An estimate of σ², and its degrees of freedom."""

    size: float
    df: float


def fall_in_deviance(
    fall: float, df: float, usual: Variance, noise: float, spread: float, true: Variance
) -> tuple[float, float]:
    """Return the usual statistic for a fall in deviance on `df`, and a p-value that holds.

    The usual test expects pure noise to give a fall with the mean df σ² and the variance 2 df σ⁴.
    From a smoother it gets `noise` and `spread` in place of those df. The usual p-value stands if
    its 5% test rejects at most 7.5%. Otherwise the F distribution is matched to the true moments.
    """
    from scipy.special import fdtri

    statistic, p = deviance_test(fall, df, *usual)
    if not (df > 1e-6 and noise > 0 and true.size > 0):
        return statistic, p
    whole = max(noise**2 / spread, 1)
    limit = fdtri(df, min(usual.df, 1e7), 0.95) * df * usual.size / (noise * true.size)
    if df > 0.99 and f_test_p(limit, whole, min(true.df, 1e7)) <= 0.075:
        return statistic, p
    return statistic, deviance_test(fall * whole / noise, whole, *true)[1]


def f_test_p(f: Any, df: Any, df_residual: Any) -> Any:
    from scipy.special import fdtrc

    return fdtrc(df, df_residual, f)


def clipped(eta: Floats) -> Floats:
    """Keep a probability from rounding to 0 or 1. As in R, any |η| over 30 counts as the same."""
    if eta.min(initial=0) >= -30 and eta.max(initial=0) <= 30:
        return eta
    return np.where(np.abs(eta) > 30, np.copysign(FARTHEST, eta), eta)


def y_log_ratio(y: Floats, mu: Floats) -> Floats:
    """Return y log(y / μ), which is 0 where y is."""
    return y * np.log(y / mu + 1e-300)


def log_factorial(count: Floats) -> Floats:
    if ((count == 0) | (count == 1)).all():
        return np.zeros_like(count)
    from scipy.special import gammaln  # slow to import, and `lm` does not need it

    return gammaln(count + 1)
