"""Families: how the mean μ of the response follows from the linear predictor η = g(μ)."""

from abc import ABC, abstractmethod

import numpy as np

from statkit.base.types import Floats

# Beyond this |η| a probability cannot be told from 0 or 1, so the weights stop shrinking.
SATURATED = 30.0


class Family(ABC):
    """A distribution with its canonical link, for which dμ/dη is also the variance."""

    name: str
    largest = np.inf  # value of y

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
    def log_likelihood(self, y: Floats, mu: Floats, weights: Floats) -> float: ...

    def __reduce__(self) -> str:
        return self.name.upper()  # a copied or pickled family is still the one instance

    def deviance(self, y: Floats, mu: Floats, weights: Floats | None) -> float:
        units = self.unit_deviances(y, mu)
        return float(units.sum() if weights is None else weights @ units)


class Gaussian(Family):
    """η = μ."""

    name = "gaussian"

    def link(self, mu: Floats) -> Floats:
        return mu

    def mean(self, eta: Floats) -> Floats:
        return eta

    def variance(self, mu: Floats) -> Floats:
        return np.ones_like(mu)

    def start(self, y: Floats, weights: Floats | None) -> Floats:
        return y

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return (y - mu) ** 2

    def log_likelihood(self, y: Floats, mu: Floats, weights: Floats) -> float:
        n = len(y)
        with np.errstate(divide="ignore"):
            log_variance = np.log(self.deviance(y, mu, weights) / n)
        return float(np.log(weights).sum() - n * (np.log(2 * np.pi) + log_variance + 1)) / 2


class Binomial(Family):
    """η = log(μ / (1 - μ)), where y is the share of successes and the weight counts trials."""

    name = "binomial"
    largest = 1.0

    def link(self, mu: Floats) -> Floats:
        return np.log(mu / (1 - mu))

    def mean(self, eta: Floats) -> Floats:
        return 1 / (1 + np.exp(-np.clip(eta, -SATURATED, SATURATED)))

    def variance(self, mu: Floats) -> Floats:
        return mu * (1 - mu)

    def start(self, y: Floats, weights: Floats | None) -> Floats:
        trials = 1.0 if weights is None else weights
        return (trials * y + 0.5) / (trials + 1)

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return 2 * (_y_log_ratio(y, mu) + _y_log_ratio(1 - y, 1 - mu))

    def log_likelihood(self, y: Floats, mu: Floats, weights: Floats) -> float:
        successes, failures = weights * y, weights * (1 - y)
        orderings = _log_factorial(weights) - _log_factorial(successes) - _log_factorial(failures)
        return float(np.sum(orderings + successes * np.log(mu) + failures * np.log1p(-mu)))


class Poisson(Family):
    """η = log(μ)."""

    name = "poisson"

    def link(self, mu: Floats) -> Floats:
        return np.log(mu)

    def mean(self, eta: Floats) -> Floats:
        return np.exp(np.clip(eta, -SATURATED, 10 * SATURATED))

    def variance(self, mu: Floats) -> Floats:
        return mu

    def start(self, y: Floats, weights: Floats | None) -> Floats:
        return y + 0.1

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return 2 * (_y_log_ratio(y, mu) - (y - mu))

    def log_likelihood(self, y: Floats, mu: Floats, weights: Floats) -> float:
        return float(weights @ (y * np.log(mu) - mu - _log_factorial(y)))


def _y_log_ratio(y: Floats, mu: Floats) -> Floats:
    """Return y log(y / μ), which is 0 where y is."""
    return y * np.log(y / mu + 1e-300)


def _log_factorial(count: Floats) -> Floats:
    from scipy.special import gammaln  # slow to import, and `lm` does not need it

    return gammaln(count + 1)


GAUSSIAN, BINOMIAL, POISSON = Gaussian(), Binomial(), Poisson()
FAMILIES = {family.name: family for family in (GAUSSIAN, BINOMIAL, POISSON)}
