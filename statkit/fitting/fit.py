"""The result of every fitter. To `Model` and `Prediction` it adds what judges and shows a fit."""

import inspect
from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, Self

import numpy as np
import pandas as pd

from statkit.base.arguments import checked
from statkit.base.display import Report, Table
from statkit.base.types import Array, Data, Floats
from statkit.fitting.prediction import Interval, Prediction
from statkit.fitting.summary import summarise
from statkit.formulas.columns import as_frame
from statkit.numerics.distributions import two_sided_p

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Fit(Prediction):
    """A fitted model. It never changes, whatever happens to the data afterwards.

    A figure that a model does not define, such as R² in a logistic regression, is NaN.

    >>> import statkit as sk
    >>> fit = sk.lm("litermil ~ viktton", sk.load_dataset("cars"))
    >>> fit.n, fit.df, fit.df_residual
    (32, 2.0, 30.0)
    >>> bool(np.allclose(fit.fitted + fit.residuals, fit.observed))
    True
    """

    def __init_subclass__(cls) -> None:
        for name, member in inspect.getmembers(cls, inspect.isfunction):
            if not name.startswith("_") and not hasattr(member, "__wrapped__"):
                setattr(cls, name, checked(member))

    def _coefficients(self) -> tuple[list[str], Floats]:
        return [], np.empty(0)

    @property
    def _standard_errors(self) -> Floats:
        return np.empty(0)

    @abstractmethod
    def _details(self, full: bool) -> list[str | Table]:
        """Return the lines and tables that a report shows for this kind of model."""

    @property
    def cautions(self) -> list[str]:
        """What must be kept in mind about this fit, such as aliasing or too stiff a curve."""
        return self._cautions() + self._too_stiff

    def _cautions(self) -> list[str]:
        return []

    @property
    def coef(self) -> pd.Series:
        """The coefficients, NaN where aliased. A lone smoother has none."""
        names, estimates = self._coefficients()
        return pd.Series(estimates, names, name="estimate")

    @property
    def coef_table(self) -> Table:
        """Each coefficient with its standard error, t or z statistic and p-value."""
        names, estimates = self._coefficients()
        errors = self._standard_errors
        with np.errstate(divide="ignore", invalid="ignore"):
            statistics = estimates / errors
        p_values = two_sided_p(statistics, self.df_of_tests)
        return Table.of(
            names, estimate=estimates, std_error=errors, statistic=statistics, p_value=p_values
        ).described(self._caption("link"), statistic="z" if self.df_of_tests == np.inf else "t")

    # How far each row lies from the fit, and sways it. NaN where h = 1, or the fit is exact.

    @abstractmethod
    def _leverages(self) -> Floats: ...

    @property
    def leverages(self) -> pd.Series:
        """The diagonal of the hat matrix S in ŷ = Sy: R's `hatvalues`."""
        return self._by_row(self._h, "leverages")

    @property
    def standardized_residuals(self) -> pd.Series:
        """e / (σ√(1 - h)), with h the leverage and e the deviance residual: R's `rstandard`."""
        with np.errstate(divide="ignore", invalid="ignore"):
            values = self._deviance_residuals / np.sqrt(self.dispersion * self._one_minus_h)
        return self._by_row(values, "standardized_residuals")

    @property
    def studentized_residuals(self) -> pd.Series:
        """As the standardised ones, but with σ estimated without the row: R's `rstudent`."""
        e = self._deviance_residuals
        # Without the row, the deviance falls by this much: exactly so, in least squares.
        own = self._pearson_squares / self._one_minus_h
        fall = e**2 + self._h * own
        rest = np.maximum(self._squares - own, 0)
        with np.errstate(divide="ignore", invalid="ignore"):
            squares = fall / self.distribution.dispersion(rest, self.df_residual - 1)
        return self._by_row(np.sign(e) * np.sqrt(squares), "studentized_residuals")

    @property
    def cooks_distance(self) -> pd.Series:
        """How far the fit moves without each row, r² h / (df (1 - h)): R's `cooks.distance`."""
        room = self._one_minus_h
        with np.errstate(divide="ignore", invalid="ignore"):
            r_squared = self._pearson_squares / (self.dispersion * room)
            return self._by_row(r_squared * self._h / (self.df * room), "cooks_distance")

    @cached_property
    def _h(self) -> Floats:
        return self._leverages()

    @property
    def _one_minus_h(self) -> Floats:
        return np.where((self._h < 1 - 1e-9) & (not self.is_exact), 1 - self._h, np.nan)

    def refit(self, data: Data) -> Self:
        """Fit the same model to other data, learning its knots and levels anew.

        >>> import statkit as sk
        >>> cars = sk.load_dataset("cars")
        >>> sk.lm("litermil ~ viktton", cars).refit(cars.iloc[:20]).n
        20
        """
        frame = as_frame(data)
        self._recipe.check_reusable(frame, self._rows)
        return self._recipe.fit_rows(self._recipe.rows_of(frame))

    def summary(self) -> Report:
        """R's summary, as tables."""
        return summarise(self, self._details(full=True), full=True)

    def plot(
        self,
        *,
        terms: str | Sequence[str] | None = None,
        x: str | None = None,
        by: str | None = None,
        band: bool | Interval = True,
        level: float = 0.95,
        scale: Literal["response", "original"] = "response",
        points: bool = True,
        residuals: bool = False,
        ax: "Axes | Sequence[Axes] | Array | None" = None,
        label: str | None = None,
        color: str | tuple[float, ...] | None = None,
        title: str | None = None,
        xlabel: str | Sequence[str] | None = None,
        ylabel: str | Sequence[str] | None = None,
        alt: str = "",
        figsize: tuple[float, float] | None = None,
        sharey: bool = False,
    ) -> "Figure":
        """Draw the fit, and return the figure.

        One predictor gives its curve and band among the data, and two that interact give a curve
        for each group or a surface with its contours. Otherwise each term has a panel of its
        partial effect, as in R's `plot.Gam`; terms that share a predictor share a panel.

        - `terms` picks the partial effects to draw, and `residuals` adds the partial residuals.
        - `x`, and `by` if given, draw the prediction instead. Other predictors are held typical:
          at their median, or their commonest level. `x` may be transformed, as in "log(x)".
        - `band` is "confidence", "prediction" or False. `points=False` leaves out the data.
        - `scale="original"` draws a model of log(y), sqrt(y) or 1/y in y's own unit.
        - `title`, `xlabel` and `ylabel` replace the words; a list gives one for each panel.
        - `figsize` is in inches, and `sharey=True` gives the panels one y axis.
        - `ax` is where to draw: one axes for each panel. A 3D one takes a surface, a flat one its
          contours. A second fit on the same axes gets the next colour, and `label` a legend entry.

        >>> import statkit as sk
        >>> picture = sk.gam("wage ~ s(age, 5) + education", sk.load_dataset("wage")).plot()
        >>> [panel.get_xlabel() for panel in picture.axes]
        ['age', 'education']
        """
        # matplotlib loads only when it is used
        from statkit.plots.layout import Layout
        from statkit.plots.panels import Look, plot_views
        from statkit.plots.views import Views

        layout = Layout(title, xlabel, ylabel, alt, figsize, sharey)
        views = Views(self, band, level, scale).choose(terms, x, by, residuals, points, ax)
        return plot_views(views, ax, Look(color, label, points), layout)

    def plot_residuals(
        self,
        *,
        which: str | int | Sequence[str | int] | None = None,
        x: str | pd.Series | None = None,
        title: str | None = None,
        xlabel: str | Sequence[str] | None = None,
        ylabel: str | Sequence[str] | None = None,
        alt: str = "",
        figsize: tuple[float, float] | None = None,
        sharey: bool = False,
    ) -> "Figure":
        """Look for a missed bend, non-normal errors, uneven spread and rows that sway the fit.

        `which` picks panels from "fitted", "qq", "scale", "cook", "leverage" (or R's 1 to 5),
        "order" and "histogram", or is "all". The default is R's four. `x` draws the residuals
        against a predictor, or against any Series with the data's row labels. A glm shows its
        deviance residuals. For 0/1 data, "binned" residuals take the place of "qq". `sharey=True`
        gives one y axis to the panels that show the same quantity.

        >>> import statkit as sk
        >>> fit = sk.lm("litermil ~ viktton", sk.load_dataset("cars"))
        >>> [panel.get_xlabel() for panel in fit.plot_residuals(which="order", x="viktton").axes]
        ['Order of the rows', 'viktton']
        """
        from statkit.plots.layout import Layout
        from statkit.plots.residuals import plot_residuals

        return plot_residuals(self, which, x, Layout(title, xlabel, ylabel, alt, figsize, sharey))

    def __repr__(self) -> str:
        return repr(summarise(self, self._details(full=False), full=False))

    def _repr_html_(self) -> str:
        return summarise(self, self._details(full=False), full=False)._repr_html_()
