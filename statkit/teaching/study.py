"""Three models for a student's own data, and the code that reproduces the comparison."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from statkit.base.display import Table
from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.comparison.compare import compare
from statkit.fitting.additive import gam
from statkit.fitting.linear import LinearFit, glm, lm
from statkit.formulas.syntax import column_name

FOLDS = 10
LEAST_VALUES_TO_BEND = 10


def is_number(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)


def possible_responses(data: pd.DataFrame) -> list[str]:
    """Return the columns of numbers, and those with two classes."""
    return [name for name in data if is_number(data[name]) or data[name].nunique() == 2]


@dataclass(frozen=True)
class Study:
    """A question put to some data. `loading` is the code that gives those data."""

    data: pd.DataFrame
    loading: str
    response: str
    predictors: Sequence[str]
    df: int = 4

    def __post_init__(self) -> None:
        if not self.predictors or self.response in self.predictors:
            raise StatkitError(_("Choose at least one predictor, and not the response itself."))

    @property
    def is_binary(self) -> bool:
        values = self.data[self.response]
        return not is_number(values) or set(values.dropna().unique()) == {0, 1}

    @cached_property
    def formulas(self) -> dict[str, str]:
        """By the model's name. With nothing to bend, only the linear model is left."""
        linear = self._formula("{x}")
        curved = {
            _("splines"): self._formula("ns({x}, df={df})"),
            _("additive"): self._formula("s({x}, df={df})"),
        }
        return {_("linear"): linear} | {name: f for name, f in curved.items() if f != linear}

    @cached_property
    def comparison(self) -> Table:
        table = compare(self.formulas, self.data, k=self._folds, **self._family)
        return table.dropna(axis="columns", how="all")

    @property
    def best(self) -> str:
        return self.comparison["cv_rmse"].idxmin()

    def fit(self, model: str) -> LinearFit:
        fitter, options = self._fitter(model)
        return fitter(self.formulas[model], self.data, **options)

    def code(self, model: str) -> str:
        """Return the lines that repeat the comparison and fit one of the models."""
        fitter, options = self._fitter(model)
        models = "".join(f"    {literal(n)}: {literal(f)},\n" for n, f in self.formulas.items())
        return (
            f"import statkit as sk\n\ndata = {self.loading}\nmodels = {{\n{models}}}\n"
            f"print(sk.compare(models, data, k={self._folds}{keywords(self._family)}))\n"
            f"fit = sk.{fitter.__name__}(models[{literal(model)}], data{keywords(options)})\n"
            "fit.plot()"
        )

    @property
    def _family(self) -> dict[str, Any]:
        return {"family": "binomial"} if self.is_binary else {}

    @property
    def _folds(self) -> int:
        return max(2, min(FOLDS, len(self.data[[self.response, *self.predictors]].dropna())))

    def _fitter(self, model: str) -> tuple[Callable[..., LinearFit], dict[str, str]]:
        return gam if model == _("additive") else glm if self.is_binary else lm, self._family

    def _formula(self, curve: str) -> str:
        terms = []
        for name in self.predictors:
            column, x = self.data[name], column_name(name).text
            can_bend = is_number(column) and column.nunique() >= LEAST_VALUES_TO_BEND
            terms.append(curve.format(x=x, df=self.df) if can_bend else x)
        return f"{column_name(self.response).text} ~ {' + '.join(terms)}"


def literal(value: object) -> str:
    """Write a value as Python code, so that a user's text stays text."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def keywords(options: dict[str, Any]) -> str:
    return "".join(f", {name}={literal(value)}" for name, value in options.items())
