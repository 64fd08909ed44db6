"""Choosing the span of a local regression by cross-validation (Seoul, slide 33).

As for a spline, row i's error had it been left out is about eᵢ / (1 - Sᵢᵢ): one fit a span.
"""

from collections.abc import Callable

import numpy as np

from statkit.base.errors import StatkitError, held_warnings
from statkit.base.progress import progress
from statkit.base.types import Floats
from statkit.numerics.patterns import pattern_p_value

SPANS = (1, 0.75, 0.6, 0.5, 0.4, 0.3, 0.25, 0.2, 0.15, 0.12, 0.1, 0.08, 0.06, 0.04, 0.03, 0.02)


def choose_span(
    fit_with: Callable[[float], tuple[Floats, Floats]], x: Floats, w: Floats | None, power: int = 2
) -> float:
    """Try ever smaller spans, and return the one with the smallest Σ wᵢ |errorᵢ|^power.

    `fit_with(span)` gives the residuals e and the leverages Sᵢᵢ.
    """
    best, least, worse = 1.0, np.inf, 0
    for span in progress(SPANS):
        try:
            with held_warnings() as doubts:
                e, leverages = fit_with(span)
        except StatkitError:  # too few rows for a local fit
            break
        if doubts or leverages.mean() > 1 / 3:
            break
        # An isolated row, with a leverage near 1, would otherwise decide alone.
        errors = np.abs(e / (1 - np.minimum(leverages, 0.5))) ** power
        score = np.average(errors, weights=w)
        best, least, worse = (span, score, 0) if score < least else (best, least, worse + 1)
        # A wide span that misses quick waves altogether also beats the next ones.
        if worse >= 3 and pattern_p_value(x, e, w, leverages.sum()) > 0.01:
            break
    return best


def allowance_for_bias(predictors: int, degree: int) -> float:
    """Return the mean squared error over the variance, at the span where the former is least.

    The variance falls as h^-predictors with the width h, and the squared bias grows as h⁴, or as
    h⁸ for parabolas. At the minimum their slopes cancel.
    """
    return 1 + predictors / (8 if degree == 2 else 4)
