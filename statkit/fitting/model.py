"""What every fit knows: its formula, its rows, ŷ, how far y lies from ŷ, and how well it fits."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from statkit.base.errors import warn
from statkit.base.language import _
from statkit.base.types import Array, Floats
from statkit.fitting.recipe import Recipe
from statkit.formulas.response import Response
from statkit.formulas.rows import Rows
from statkit.methods.families import Family


class Model(ABC):
    """The part of `Fit` that its other parts build on."""

    def __init__(self, recipe: Recipe, rows: Rows) -> None:
        self._recipe, self._rows = recipe, rows
        self._response = Response(recipe.formula.response, rows, recipe.family)

    if not TYPE_CHECKING:  # a type checker would take it as leave to set any attribute

        def __setattr__(self, name: str, value: object) -> None:
            if not name.startswith("_"):
                raise AttributeError(_("A fit cannot be changed. Fit a new model instead."))
            super().__setattr__(name, value)

    # What each kind of model provides.

    @property
    @abstractmethod
    def method(self) -> str:
        """The name of the method, in the current language."""

    @property
    @abstractmethod
    def df(self) -> float:
        """The number of coefficients or, for a smoother, the trace of S."""

    @property
    @abstractmethod
    def _eta(self) -> Floats:
        """The fit at the training rows, on the link scale."""

    # The model and its data.

    @property
    def formula(self) -> str:
        """The formula, as R would write it."""
        return self._recipe.formula.text

    @property
    def family(self) -> str:
        """The family: "gaussian", "binomial", "poisson" or a quasi one."""
        return self._recipe.family.name

    @property
    def distribution(self) -> Family:
        """The family's link, variance function and rules."""
        return self._recipe.family

    @property
    def response(self) -> str:
        """What is predicted, such as "wage" or "Pr(wage > 250)"."""
        return self._response.mean_label

    @property
    def predictors(self) -> tuple[str, ...]:
        """The columns that the right side of the formula uses."""
        return self._recipe.formula.predictors

    @property
    def data(self) -> pd.DataFrame:
        """A copy of the rows and columns that were used."""
        return self._rows.to_frame()

    @property
    def n(self) -> int:
        """The number of rows used."""
        return len(self._rows)

    @property
    def n_dropped(self) -> int:
        """The number of rows left out for a missing value."""
        return self._rows.incomplete

    # One value for each row used.

    @property
    def observed(self) -> pd.Series:
        """y, the response as it was modelled."""
        return self._by_row(self._response.y, self._response.label)

    @property
    def fitted(self) -> pd.Series:
        """ŷ, on the scale of the response."""
        return self._by_row(self._mu, "fitted")

    @property
    def residuals(self) -> pd.Series:
        """y - ŷ. For R's default in a glm, see `deviance_residuals`."""
        return self._by_row(self._response.y - self._mu, "residuals")

    @property
    def deviance_residuals(self) -> pd.Series:
        """Residuals whose squares sum to the deviance."""
        return self._by_row(self._deviance_residuals, "residuals")

    @property
    def weights(self) -> pd.Series:
        """Each row's weight, which in a binomial model includes its number of trials."""
        return self._by_row(self._weights, "weights")

    @cached_property
    def _mu(self) -> Floats:
        return self._recipe.family.mean(self._eta)

    @property
    def _deviance_residuals(self) -> Floats:
        y, mu = self._response.y, self._mu
        units = np.maximum(self.distribution.unit_deviances(y, mu), 0)
        return np.copysign(np.sqrt(self._weights * units), y - mu)

    @property
    def _weights(self) -> Floats:
        return np.ones(self.n) if self._response.weights is None else self._response.weights

    def _by_row(self, values: Array, name: str) -> pd.Series:
        return pd.Series(values, self._rows.index, name=name, copy=True)

    # The size of the errors.

    @property
    def df_residual(self) -> float:
        """n - df."""
        return self.n - self.df

    @cached_property
    def deviance(self) -> float:
        """The residual sum of squares or, in another family, the deviance."""
        return self._recipe.family.deviance(self._response.y, self._mu, self._response.weights)

    @property
    def is_exact(self) -> bool:
        """Whether least squares hits every point, so that the residuals are rounding errors."""
        if not self.distribution.is_least_squares:
            return False
        y, weights = self._response.y, self._response.weights
        return bool(self.deviance <= 1e-28 * (y @ (y if weights is None else weights * y)))

    @cached_property
    def dispersion(self) -> float:
        """σ², estimated by Σ w (y - μ)² / V(μ) / df_residual. For binomial and Poisson it is 1."""
        if self.is_exact and self.df_residual > 1e-6 and np.ptp(self._response.y):
            warn(
                _(
                    "The model hits every point, so its standard errors and tests come from "
                    "rounding alone. Check that the response is not computed from the predictors."
                )
            )
        return self.distribution.dispersion(self._squares, self.df_residual)

    @cached_property
    def _squares(self) -> float:
        is_quasi = not self.distribution.has_likelihood
        return float(self._pearson_squares.sum()) if is_quasi else self.deviance

    @property
    def _pearson_squares(self) -> Floats:
        squares = self._weights * (self._response.y - self._mu) ** 2
        return squares / self.distribution.variance(self._mu)

    @property
    def sigma(self) -> float:
        """The residual standard error, √dispersion."""
        return self.dispersion**0.5

    @property
    def df_of_tests(self) -> float:
        """The degrees of freedom of t and of F's denominator, infinite where σ² is known."""
        return self.distribution.df_of_tests(self.df_residual)

    # How well it fits.

    @cached_property
    def null_deviance(self) -> float:
        """The deviance of the intercept alone: the total sum of squares."""
        family, y, weights = self._recipe.family, self._response.y, self._response.weights
        if self._recipe.formula.offsets:
            return self._deviance_of_offsets()
        if not self._recipe.formula.intercept:
            return family.deviance(y, family.mean(np.zeros(self.n)), weights)
        if y.min() == y.max():
            return 0.0
        return family.deviance(y, np.full(self.n, np.average(y, weights=weights)), weights)

    def _deviance_of_offsets(self) -> float:
        raise NotImplementedError

    @property
    def df_null(self) -> int:
        """The degrees of freedom of `null_deviance`: n - 1, or n without an intercept."""
        return self.n - self._recipe.formula.intercept

    @property
    def r_squared(self) -> float:
        """1 - SSE / SST."""
        defined = self.distribution.is_least_squares and self.null_deviance > 0
        return 1 - self.deviance / self.null_deviance if defined else np.nan

    @property
    def adj_r_squared(self) -> float:
        """1 - (1 - R²)(n - 1) / df_residual."""
        if self.df_residual <= 1e-6:
            return np.nan
        return 1 - (1 - self.r_squared) * self.df_null / self.df_residual

    @property
    def f_statistic(self) -> float:
        """(SSR / its df) / σ², which tests the model against the intercept alone."""
        df = self.df_null - self.df_residual
        if not self.distribution.is_least_squares or df < 1e-6:
            return np.nan
        with np.errstate(divide="ignore", invalid="ignore"):
            return float(np.divide((self.null_deviance - self.deviance) / df, self.dispersion))

    @property
    def aic(self) -> float:
        """-2 log-likelihood + 2 df, where σ counts as one more parameter, as in R."""
        return self._criterion(penalty=2)

    @property
    def bic(self) -> float:
        """As `aic`, with log(n) in place of 2 for each parameter: R's `BIC`."""
        return self._criterion(penalty=np.log(self.n))

    def _criterion(self, penalty: float) -> float:
        parameters = self.df + self.distribution.dispersion_parameters
        return float(penalty * parameters - 2 * self._response.log_likelihood(self._mu))

    # Its parts, for code that builds on a fit.

    @property
    def recipe(self) -> Recipe:
        """The formula and the options, with which the same model can be fitted to other rows."""
        return self._recipe

    @property
    def rows(self) -> Rows:
        """The rows used, as the fitter holds them. `data` gives them as a DataFrame."""
        return self._rows

    @property
    def left_side(self) -> Response:
        """The response as the formula computes it, with its classes or its transformation."""
        return self._response

    @property
    def chooses_smoothness(self) -> bool:
        """Whether y had a say in how smooth the fit is."""
        return False

    @property
    def noise_fitted(self) -> float:
        """tr(2S - S'S): how many σ² the fit takes from the SSE of pure noise."""
        return self.n - self.df_residual
