"""Logistic regression (Seoul, slides 3 and 40): η = log(μ / (1 - μ)) = Xβ, where μ = Pr(y = 1).

The best β makes the data most likely, that is, the deviance smallest. No formula gives it. But
close to any guess, the problem is like a weighted regression of the *working response*

    z = η + (y - μ) / V,    with the weights V = μ(1 - μ).

So fit that regression, take its fitted values as the next η, and repeat. This is Fisher scoring.
With smooth terms the regression is a backfitting, and with another family's μ and V (see
`families.py`) the same loop gives Poisson regression.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from statkit.base.progress import progress
from statkit.base.types import Floats
from statkit.methods.backfitting import TOLERANCE
from statkit.methods.families import Family
from statkit.methods.least_squares import Regression

MAX_ITERATIONS = 50


class Round(NamedTuple):
    """One weighted regression to do, and how far the scoring has come."""

    z: Floats
    w: Floats | None
    earlier: Regression | None = None
    mu: Floats | None = None
    deviance: float = np.inf
    change: float = 1.0  # of the deviance in the last round, as a share


@dataclass(frozen=True)
class Solution:
    """The fitted η, the last weighted regression, and how the loop ended."""

    eta: Floats
    regression: Regression
    converged: bool = True
    iterations: int = 1
    last_step: Floats | None = None  # in η

    @classmethod
    def of(cls, fit: Regression, offset: Floats | None) -> "Solution":
        """Least squares needs no scoring: there z = y and V = 1, whatever the guess."""
        return cls(
            fit.fitted if offset is None else fit.fitted + offset, fit, fit.change < TOLERANCE
        )


def fisher_scoring(
    regress: Callable[[Round], Regression],
    y: Floats,
    weights: Floats | None,
    family: Family,
    offset: Floats | None = None,
    tolerance: float = 1e-8,
    mu: Floats | None = None,
) -> Solution:
    """Improve on a first guess at μ, the lessons' p, until the deviance stops changing.

    In `glm`, `regress` is weighted least squares. An offset is a part of η that is known.
    """
    mu = family.start(y, weights) if mu is None else mu  # begin near y
    eta, fit, deviance, change = family.link(mu), None, np.inf, 1.0
    for iteration in progress(range(1, MAX_ITERATIONS + 1)):
        V = family.variance(mu)  # p(1 - p): each row's weight
        z = eta + (y - mu) / V  # the working response
        w = V if weights is None else weights * V
        fit = regress(Round(z if offset is None else z - offset, w, fit, mu, deviance, change))
        earlier, before = eta, deviance
        eta = fit.fitted if offset is None else fit.fitted + offset

        for _attempt in range(20):
            mu = family.mean(eta)
            deviance = family.deviance(y, mu, weights)
            if deviance < 1.5 * before + 0.1:  # not much worse; 0.1 allows for a deviance near 0
                break
            eta = (earlier + eta) / 2  # otherwise go only half as far

        change = min(abs(deviance - before) / (abs(deviance) + 0.1), 1.0)
        if change < tolerance and fit.change < TOLERANCE:
            return Solution(eta, fit, True, iteration, eta - earlier)
    assert fit is not None
    return Solution(eta, fit, False, MAX_ITERATIONS, eta - earlier)
