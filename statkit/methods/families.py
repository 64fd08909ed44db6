"""Families: how the mean μ of the response follows from the linear predictor η = g(μ).

All that differs between linear, logistic and Poisson regression is in this file. Start with
`link`, `mean` and `unit_deviances` in `Binomial`.
"""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from statkit.base.errors import StatkitError, check_choice
from statkit.base.language import N_, _
from statkit.base.types import Floats
from statkit.numerics.distributions import FARTHEST, clipped, log_factorial, y_log_ratio
from statkit.numerics.row_blocks import row_by_row


class Family(ABC):
    """A distribution with its canonical link, for which dμ/dη is also the variance."""

    name: str
    # What reports and pictures say, before translation.
    linear_title: str
    additive_title: str
    out_of_range: str
    link_title = "{name}"

    is_least_squares = False  # the deviance is SSE, so R² and prediction intervals exist
    is_probability = False  # μ is the chance of an event, so y may be two classes
    is_count = True  # y, times any number of trials, should be whole
    smallest, largest = 0.0, np.inf  # values of y
    has_likelihood = True  # and so an AIC
    dispersion_parameters = 0
    default_test = "Chisq"

    @abstractmethod
    def link(self, mu: Floats) -> Floats: ...

    @abstractmethod
    def mean(self, eta: Floats) -> Floats: ...

    @abstractmethod
    def variance(self, mu: Floats) -> Floats: ...

    @abstractmethod
    def start(self, y: Floats, weights: Floats | None) -> Floats:
        """Return a first guess at μ, close to y but inside the range of the link."""

    @abstractmethod
    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        """Return twice each row's log-likelihood at μ = y, less twice that at μ."""

    @abstractmethod
    def log_likelihood(self, y: Floats, mu: Floats, weights: Floats, trials: Floats) -> float: ...

    def variance_slope(self, mu: Floats) -> Floats | float:
        """Return dV/dμ, which for counts is 1."""
        return 1.0

    def check_response(self, label: str, low: float, high: float) -> None:
        """Refuse a smallest or largest y that the distribution cannot give."""
        if low < self.smallest or high > self.largest:
            raise StatkitError(_(self.out_of_range, label=label, low=low, high=high))

    def dispersion(self, squares: Any, df_residual: float) -> Any:
        """Return the σ² in Var(y) = σ² V(μ), given the sum of squares Σ w (y - μ)² / V(μ)."""
        if not self.dispersion_parameters:
            return 1.0
        return squares / df_residual if df_residual > 1e-6 else np.nan

    def df_of_tests(self, df_residual: float) -> float:
        """Return how well σ² is known. With infinitely many, t is normal and F chi-square."""
        return df_residual if self.dispersion_parameters else np.inf

    def __reduce__(self) -> str:
        return self.name.upper()  # a copied or pickled family is still the one instance

    def deviance(self, y: Floats, mu: Floats, weights: Floats | None) -> float:
        units = self.unit_deviances(y, mu)
        return float(units.sum() if weights is None else weights @ units)


class Gaussian(Family):
    """Linear regression: η = μ, and the deviance is SSE."""

    name = "gaussian"
    linear_title, additive_title = N_("Linear regression"), N_("Additive model")
    is_least_squares, is_count = True, False
    smallest = -np.inf
    dispersion_parameters = 1
    default_test = "F"

    def link(self, mu: Floats) -> Floats:
        return mu

    def mean(self, eta: Floats) -> Floats:
        return eta

    def variance(self, mu: Floats) -> Floats:
        return np.ones_like(mu)

    def start(self, y: Floats, weights: Floats | None) -> Floats:
        return y

    @row_by_row
    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return (y - mu) ** 2

    def log_likelihood(self, y: Floats, mu: Floats, weights: Floats, trials: Floats) -> float:
        n = len(y)
        with np.errstate(divide="ignore"):
            log_variance = np.log(self.deviance(y, mu, weights) / n)
        return float(np.log(weights).sum() - n * (np.log(2 * np.pi) + log_variance + 1)) / 2


class Binomial(Family):
    """Logistic regression: η = log(μ / (1 - μ)). y is 0 or 1, or a share of some trials."""

    name = "binomial"
    link_title = N_("log-odds of {name}")
    linear_title, additive_title = N_("Logistic regression"), N_("Logistic additive model")
    is_probability = True
    largest = 1.0
    out_of_range = N_(
        "A binomial response lies between 0 and 1, but '{label}' runs from {low:g} to {high:g}. "
        "Make it true or false, as in I({label} > {low:g}), "
        'or use family="poisson" for a count.'
    )

    def link(self, mu: Floats) -> Floats:
        return np.log(mu / (1 - mu))

    @row_by_row
    def mean(self, eta: Floats) -> Floats:
        return 1 / (1 + np.exp(-clipped(eta)))

    def variance(self, mu: Floats) -> Floats:
        return mu * (1 - mu)

    def variance_slope(self, mu: Floats) -> Floats | float:
        return 1 - 2 * mu

    def start(self, y: Floats, weights: Floats | None) -> Floats:
        trials = 1.0 if weights is None else weights
        return (trials * y + 0.5) / (trials + 1)

    @row_by_row
    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        if ((y == 0) | (y == 1)).all():  # -2 log of the probability of what happened
            return -2 * np.log(abs(1 - y - mu))
        return 2 * (y_log_ratio(y, mu) + y_log_ratio(1 - y, 1 - mu))

    def log_likelihood(self, y: Floats, mu: Floats, weights: Floats, trials: Floats) -> float:
        successes, failures = trials * y, trials * (1 - y)
        orderings = log_factorial(trials) - log_factorial(successes) - log_factorial(failures)
        each = orderings + successes * np.log(mu) + failures * np.log1p(-mu)
        return float((weights / trials) @ each)  # a weight beyond the trials repeats the row


class Poisson(Family):
    """Regression of counts: η = log(μ)."""

    name = "poisson"
    link_title = N_("log of mean {name}")
    linear_title, additive_title = N_("Poisson regression"), N_("Poisson additive model")
    out_of_range = N_(
        "A Poisson response is a count, but '{label}' has negative values. Use family=\"gaussian\"."
    )

    def link(self, mu: Floats) -> Floats:
        return np.log(mu)

    def mean(self, eta: Floats) -> Floats:
        return np.exp(np.clip(eta, -FARTHEST, 300))

    def variance(self, mu: Floats) -> Floats:
        return mu

    def start(self, y: Floats, weights: Floats | None) -> Floats:
        return y + 0.1

    @row_by_row
    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return 2 * (y_log_ratio(y, mu) - (y - mu))

    def log_likelihood(self, y: Floats, mu: Floats, weights: Floats, trials: Floats) -> float:
        return float(weights @ (y * np.log(mu) - mu - log_factorial(y)))


class Quasi(Family):
    """The same fit, but y may vary σ² times as much as the family says. σ² is estimated."""

    has_likelihood, is_count = False, False
    dispersion_parameters = 1
    default_test = "F"


class QuasiBinomial(Quasi, Binomial):
    name = "quasibinomial"
    linear_title = N_("Quasi-binomial regression")
    additive_title = N_("Quasi-binomial additive model")


class QuasiPoisson(Quasi, Poisson):
    name = "quasipoisson"
    linear_title = N_("Quasi-Poisson regression")
    additive_title = N_("Quasi-Poisson additive model")


GAUSSIAN, BINOMIAL, POISSON = Gaussian(), Binomial(), Poisson()
QUASIBINOMIAL, QUASIPOISSON = QuasiBinomial(), QuasiPoisson()
FAMILIES = {f.name: f for f in (GAUSSIAN, BINOMIAL, POISSON, QUASIBINOMIAL, QUASIPOISSON)}


def find_family(name: str) -> Family:
    check_choice("family", name, FAMILIES)
    return FAMILIES[name]
