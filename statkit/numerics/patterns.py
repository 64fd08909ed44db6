"""Whether residuals still follow the predictors, as they do where a curve is too stiff."""

import numpy as np

from statkit.base.types import Floats, Indices
from statkit.numerics.distributions import f_test_p
from statkit.numerics.ordering import in_order

_MOST_BINS, _LEAST_ROWS_A_BIN = 512, 3


def some_rows(n: int) -> slice:
    """Pick so many rows that a plain pattern shows. Among more, every curve is a little stiff.

    Of the df that a curve has taken from all rows, these have lost 1 / `step`.
    """
    return slice(None, None, n // 20_000 + 1)


def pattern_p_value(x: Floats, e: Floats, w: Floats | None, df: float) -> float:
    """Test whether the residuals e differ between bins of x, which has a column for each predictor.

    It is an F test at each of several bin widths, with Bonferroni's allowance for their number.
    The curve that left e had `df` degrees of freedom.
    """
    x = x.reshape(len(x), -1)
    n, predictors = x.shape
    halvings = int(np.log2(max(min(n / _LEAST_ROWS_A_BIN, _MOST_BINS), 1)) / predictors)
    side = 2**halvings
    cell = sum(_bins(column, side) * side**j for j, column in enumerate(x.T))
    we = e if w is None else w * e
    total, tests = float(we @ e), []
    squares = we * we * (n / total if total else 0)
    sums = np.array([np.bincount(cell, each, side**predictors) for each in (we, w, squares)])
    for _halving in range(halvings):
        # A bin that is noisier than the rest, or holds one rare event, is judged by its own noise.
        bins = np.count_nonzero(sums[1])
        between = float(sums[0] ** 2 @ (1 / np.maximum(sums[1:].max(axis=0), 1e-300)))
        if df + 0.5 < bins < n - 2 and between < total:
            tests.append((between / (bins - df) / (total - between) * (n - bins), bins))
        side //= 2
        pairs = sums.reshape(3, *(side, 2) * predictors)
        sums = pairs.sum(axis=tuple(range(2, 2 * predictors + 1, 2))).reshape(3, -1)
    if not tests:
        return 1.0
    f, bins = np.array(tests).T
    return float(min(f_test_p(f, bins - df, n - bins).min() * len(tests), 1))


def _bins(x: Floats, count: int) -> Indices:
    """Number bins of equally many rows. Tied rows share a bin."""
    order, ordered = in_order(x)
    starts = ordered.searchsorted(ordered[np.arange(count + 1)[:-1] * len(x) // count])
    bins = np.empty(len(x), dtype=np.intp)
    bins[order] = np.arange(count).repeat(np.append(starts[1:], len(x)) - starts)
    return bins
