"""Tables and reports: HTML in a notebook, text in a terminal, in the current language."""

import html
from dataclasses import dataclass
from functools import cache
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from statkit.base.language import N_, _

HEADINGS = {
    "estimate": N_("Estimate"),
    "std_error": N_("Std. error"),
    "statistic": N_("Statistic"),
    "p_value": N_("p-value"),
    "fit": N_("Prediction"),
    "se": N_("Std. error"),
    "lower": N_("Lower"),
    "upper": N_("Upper"),
    "df": N_("df"),
    "df_residual": N_("Residual df"),
    "deviance": N_("Deviance"),
    "change": N_("Reduction"),
    "sum_sq": N_("Sum of squares"),
    "mean_sq": N_("Mean square"),
    "r_squared": N_("R²"),
    "adj_r_squared": N_("Adjusted R²"),
    "aic": N_("AIC"),
    "cv_rmse": N_("CV RMSE"),
    "npar_df": N_("Npar df"),
    "npar_statistic": N_("Npar statistic"),
    "npar_p_value": N_("Npar p-value"),
    "fold": N_("Fold"),
    "model": N_("Model"),
    "sse": N_("SSE"),
    "mse": N_("MSE"),
    "rmse": N_("RMSE"),
}
MOST_ROWS = 60
# MathJax skips elements of this class, so that a dollar sign in a user's label stays one.
_NO_MATHS = "tex2jax_ignore mathjax_ignore"


def show_number(value: object) -> str:
    """Write a number with six significant digits, but never round its whole part."""
    if isinstance(value, Integral) or not isinstance(value, Real):
        return str(value)
    number = float(value)
    return f"{number:.0f}" if 1e5 <= abs(number) < 1e12 else f"{number:.6g}"


def show_p_value(p: float) -> str:
    return "< 2e-16" if p < 2e-16 else f"{p:.4g}"


@cache
def _column_index(names: tuple[str, ...]) -> pd.Index:
    # Making an Index of text takes pandas longer than a small fit does.
    return pd.Index(names)


class Table(pd.DataFrame):
    """A DataFrame that shows translated headings, above the column names that code uses."""

    _headings = HEADINGS

    @classmethod
    def of(cls, index: Any, /, **columns: Any) -> "Table":
        """Make a table of floats."""
        values = np.array(list(columns.values()), dtype=float).T
        return cls(values, index, _column_index(tuple(columns)).view(), copy=False)

    @property
    def _constructor(self) -> type["Table"]:
        return type(self)

    def _heading(self, name: object) -> object:
        return _(self._headings[name]) if name in self._headings else name

    def __repr__(self) -> str:
        return self._text(with_names=True)

    def _repr_html_(self) -> str:
        return self._html(with_names=True)

    def _text(self, with_names: bool) -> str:
        with pd.option_context("display.unicode.east_asian_width", True):
            return self._shown(with_names).to_string(max_rows=MOST_ROWS, sparsify=False)

    def _html(self, with_names: bool) -> str:
        table = self._shown(with_names).to_html(max_rows=MOST_ROWS, border=0, sparsify=False)
        return f'<div class="{_NO_MATHS}">{table}</div>'

    def _shown(self, with_names: bool) -> pd.DataFrame:
        values = pd.DataFrame(self)
        if len(values) > MOST_ROWS:  # pandas puts dots for the middle row
            values = values.iloc[np.r_[: MOST_ROWS // 2 + 1, -MOST_ROWS // 2 : 0]]
        shown = values.map(show_number, na_action="ignore")
        for name in {"p_value", "npar_p_value"}.intersection(values.columns):
            shown[name] = values[name].map(show_p_value, na_action="ignore")
        shown = shown.astype(object).where(values.notna(), "")
        shown.index = shown.index.set_names([self._heading(name) for name in self.index.names])
        shown.columns = self.columns.map(self._heading)
        if with_names and any(name in HEADINGS for name in self.columns):
            names = [name if name in HEADINGS else "" for name in self.columns]
            shown.columns = pd.MultiIndex.from_arrays([shown.columns, names])
        return shown


class Estimates(Table):
    """A table whose `fit` is a part of a model, such as one term's effect, and no prediction."""

    _headings = HEADINGS | {"fit": HEADINGS["estimate"]}


@dataclass(frozen=True)
class Report:
    """A title, then lines of text and tables, shown one under the other."""

    title: str
    parts: tuple[str | Table, ...]

    def __repr__(self) -> str:
        return "\n".join(
            [
                self.title,
                *(
                    part if isinstance(part, str) else f"\n{part._text(with_names=False)}\n"
                    for part in self.parts
                ),
            ]
        )

    def _repr_html_(self) -> str:
        body = "".join(
            f"<div>{html.escape(part)}</div>"
            if isinstance(part, str)
            else part._html(with_names=False)
            for part in self.parts
        )
        title = f"<p><b>{html.escape(self.title)}</b></p>"
        return f'<div class="{_NO_MATHS}">{title}{body}</div>'
