"""What the fits that are one smoother share: plain numeric predictors and a curve through y."""

from typing import Any

import numpy as np

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.base.types import Floats
from statkit.fitting.cautions import too_stiff
from statkit.fitting.fit import Fit
from statkit.fitting.recipe import Recipe
from statkit.formulas.functions import Smooth
from statkit.formulas.rows import Rows
from statkit.formulas.variables import Values, Variables
from statkit.numerics.patterns import pattern_p_value, some_rows


class SmootherFit(Fit):
    _smoother: Any
    _curve: Any

    def __init__(self, recipe: Recipe, rows: Rows) -> None:
        super().__init__(recipe, rows)
        if not recipe.formula.terms or not recipe.formula.intercept:
            raise StatkitError(_('A smoother needs a predictor and an intercept, as in "y ~ x".'))
        self._variables = Variables([node for term in recipe.formula.terms for node in term], rows)
        for label, value in self._variables.training.items():
            if self._variables[label].suffixes != ("",) or isinstance(value, Smooth):
                raise StatkitError(
                    _(
                        "'{term}' is not one column of numbers, which is all that a smoother "
                        "takes. For factors and other terms, use gam.",
                        term=label,
                    )
                )
        self._x = _side_by_side(self._variables.training)

    @property
    def df(self) -> float:
        return float(self._smoother.df)

    @property
    def _eta(self) -> Floats:
        return self._curve.fitted

    def _leverages(self) -> Floats:
        return self._smoother.leverages

    def _stiffness(self) -> list[str]:
        rows = some_rows(self.n)
        e = (self._response.y - self._eta)[rows]
        pattern = pattern_p_value(self._x[rows], e, self._weights[rows], self.df / rows.step)
        return too_stiff(self.formula, pattern, self.chooses_smoothness)

    def _points(self, rows: Rows) -> Floats:
        return _side_by_side(self._variables.at(rows))


def _side_by_side(values: Values) -> Floats:
    columns = [value[:].reshape(-1, 1) for value in values.values()]
    return columns[0] if len(columns) == 1 else np.hstack(columns)
