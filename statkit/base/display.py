"""Tables and reports: HTML in a notebook, text in a terminal, in the current language."""

import html
from dataclasses import dataclass
from numbers import Integral, Real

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
    "fold": N_("Fold"),
    "model": N_("Model"),
    "sse": N_("SSE"),
    "mse": N_("MSE"),
    "rmse": N_("RMSE"),
}
# MathJax skips elements of this class, so that a dollar sign in a user's label stays one.
_NO_MATHS = "tex2jax_ignore mathjax_ignore"


def show_number(value: object) -> str:
    """Write a number with six significant digits, but never round its whole part."""
    if isinstance(value, Integral) or not isinstance(value, Real):
        return str(value)
    number = float(value)
    return f"{number:.0f}" if 1e5 <= abs(number) < 1e12 else f"{number:.6g}"


def _show_p_value(p: float) -> str:
    return "< 2e-16" if p < 2e-16 else f"{p:.4g}"


def _heading(name: object) -> object:
    return _(HEADINGS[name]) if name in HEADINGS else name


class Table(pd.DataFrame):
    """A DataFrame that shows translated headings, above the column names that code uses."""

    @property
    def _constructor(self) -> type["Table"]:
        return Table

    def __repr__(self) -> str:
        shown = self._as_text().rename(columns=_heading)
        with pd.option_context("display.unicode.east_asian_width", True):
            return shown.to_string(max_rows=60, min_rows=10)

    def _repr_html_(self) -> str:
        shown = self._as_text()
        if any(name in HEADINGS for name in self.columns):
            names = [name if name in HEADINGS else "" for name in self.columns]
            shown.columns = pd.MultiIndex.from_arrays([self.columns.map(_heading), names])
        table = shown.to_html(max_rows=60, border=0, sparsify=False)
        return f'<div class="{_NO_MATHS}">{table}</div>'

    def _as_text(self) -> pd.DataFrame:
        shown = pd.DataFrame(self).map(show_number, na_action="ignore")
        if "p_value" in self:
            shown["p_value"] = self["p_value"].map(_show_p_value, na_action="ignore")
        shown.index.names = [_heading(name) for name in self.index.names]
        return shown.astype(object).where(shown.notna(), "")


@dataclass(frozen=True)
class Report:
    """A title, then lines of text and tables, shown one under the other."""

    title: str
    parts: tuple[str | Table, ...]

    def __repr__(self) -> str:
        return "\n".join(
            [self.title, *(part if isinstance(part, str) else f"\n{part}\n" for part in self.parts)]
        )

    def _repr_html_(self) -> str:
        body = "".join(
            f"<div>{html.escape(part)}</div>" if isinstance(part, str) else part._repr_html_()
            for part in self.parts
        )
        title = f"<p><b>{html.escape(self.title)}</b></p>"
        return f'<div class="{_NO_MATHS}">{title}{body}</div>'
