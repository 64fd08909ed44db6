"""What the table of one model, or of several side by side, says."""

import math
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from statkit.base.arguments import check_text, checked, refuse_unused
from statkit.base.errors import StatkitError, check_whole, listed
from statkit.base.language import _
from statkit.comparison.comparable import note_on_r_squared, same_likelihood, same_response
from statkit.fitting.fit import Fit
from statkit.fitting.linear import LinearFit
from statkit.formulas.syntax import without_backticks
from statkit.numerics.distributions import two_sided_quantile
from statkit.reporting.formats import ModelTable, save
from statkit.reporting.names import Wording

# For each row's name: the estimate, its interval and its p-value.
Rows = dict[str, tuple[str, str, float]]
_STARS = " * p < 0.05, ** p < 0.01, *** p < 0.001."
_NONE = "–"  # a figure that the model does not have


@checked
def report(
    fits: Fit | Iterable[Fit] | Mapping[str, Fit],
    path: str | os.PathLike[str] | None = None,
    level: float = 0.95,
    digits: int = 3,
    labels: Mapping[str, str] | None = None,
    odds_ratios: bool = False,
    rate_ratios: bool = False,
) -> ModelTable:
    """Lay out one model, or several side by side, as a table for a lab report or a thesis.

    It has each estimate with its confidence interval and p-value, in the current language.
    `path` ends in .docx, .tex, .html or .md. A dict of fits names the columns, and `labels`
    gives columns of the data other names. `odds_ratios` shows e^β for logistic models, and
    `rate_ratios` for those of counts. A number gets `digits` decimals, or more where it needs them.
    A gam begins with the df and the test of each whole term; a smooth term has no estimate.

    >>> import statkit as sk
    >>> fit = sk.lm("mpg ~ wt + factor(am)", sk.load_dataset("cars"))
    >>> report(fit, labels={"wt": "Weight"}).cells.iloc[1].tolist()
    ['Weight', '-5.353', '[-6.965, -3.741]', '< 0.001']
    """
    named = _named(fits)
    digits = check_whole("digits", digits, 1, 15)
    check_text(path=os.fspath(path) if isinstance(path, os.PathLike) else path)
    names = _checked_labels({} if labels is None else labels, list(named.values()))
    if odds_ratios and not all(fit.distribution.is_probability for fit in named.values()):
        raise refuse_unused("odds_ratios", _("Only logistic models have them."))
    if rate_ratios and not all(fit.family.endswith("poisson") for fit in named.values()):
        raise refuse_unused("rate_ratios", _("Only models of counts have them."))
    ratio = _("Odds ratio") if odds_ratios else _("Rate ratio") if rate_ratios else ""
    wording = Wording(names, [fit for fit in named.values() if isinstance(fit, LinearFit)])
    models = [_terms(fit, level, digits, wording, bool(ratio)) for fit in named.values()]
    figures = [_figures(fit, digits) for fit in named.values()]
    interval = _("{level:g}% confidence interval", level=100 * level)

    if len(named) == 1:
        headings = ["", ratio or _("Estimate"), interval, _("p-value")]
        lines = [[term, b, ends, _p(p)] for term, (b, ends, p) in models[0].items()]
        lines += [[name, value, "", ""] for name, value in figures[0].items()]
        notes = [f"{name}." for name in named if isinstance(fits, Mapping)]
    else:
        headings, lines = ["", *named], []
        for term in dict.fromkeys(term for rows in models for term in rows):
            found = [rows.get(term, ("", "", np.nan)) for rows in models]
            lines.append([term, *(estimate + _stars(p) for estimate, _interval, p in found)])
            lines.append(["", *(ends for _estimate, ends, _p_value in found)])
        lines = [line for line in lines if any(line)]
        for name in dict.fromkeys(name for each in figures for name in each):
            lines.append([name, *(each.get(name, "") for each in figures)])
        notes = [_("In brackets: {interval}.", interval=interval) + _STARS]
    notes += _notes(named, wording, ratio)

    cells = pd.DataFrame(lines, columns=list(map(_one_line, headings))).map(_one_line)
    table = ModelTable(cells, tuple(map(_one_line, notes)))
    if path is not None:
        save(table, Path(path).expanduser())
    return table


def _named(fits: Any) -> dict[str, Fit]:
    if not isinstance(fits, Mapping):
        fits = {f"({i})": fit for i, fit in enumerate(fits if np.iterable(fits) else [fits], 1)}
    if not fits or not all(isinstance(fit, Fit) for fit in fits.values()):
        raise StatkitError(_("fits must be a fitted model, a list of them, or a dict from names."))
    return {str(name): fit for name, fit in fits.items()}


def _checked_labels(labels: Any, fits: list[Fit]) -> dict[str, str]:
    variables = {node.text for fit in fits for node in fit.recipe.formula.variables}
    columns = sorted(variables.union(*(fit.rows.columns for fit in fits)))
    if not isinstance(labels, Mapping) or labels.keys() - columns:
        raise StatkitError(_("labels must be a dict with keys in {names}.", names=listed(columns)))
    given = {name: _one_line(str(label)).strip() for name, label in labels.items()}
    shown = [given.get(name, name) for name in variables.union(*(f.predictors for f in fits))]
    for label in given.values():
        if [*shown, _("Intercept")].count(label) > 1:
            raise StatkitError(_("labels calls two terms '{name}'. Give each its own.", name=label))
    return given


def _terms(fit: Fit, level: float, digits: int, wording: Wording, as_ratios: bool) -> Rows:
    two_sided_quantile(level, 1)  # refuses a senseless level
    if not isinstance(fit, LinearFit):
        return {}
    rows, design, test = {}, fit.design, "χ²" if fit.df_of_tests == np.inf else "F"
    if design.smooth_terms:
        for term, (df, statistic, p) in zip(design.terms, fit.term_table.to_numpy(), strict=True):
            if term in design.smooth_terms or term.width > 1:  # else its coefficient has the test
                name = " × ".join(wording.of(variable.node) for variable in term.variables)
                rows[name] = (f"df = {round(df, 1):g}, {test} = {_fixed(statistic, 2)}", "", p)
    values, seen = np.column_stack([fit.coef, fit.confint(level)]), Counter[str]()
    names, p_values = wording.names(fit), fit.coef_table["p_value"].to_numpy()
    for j in np.flatnonzero(~design.columns_of(design.smooth_terms)):
        seen[name := names[j]] += 1
        with np.errstate(over="ignore", invalid="ignore"):
            shown = np.exp(values[j]) if as_ratios else values[j]
            width = np.inf if fit.is_exact else shown[2] - shown[1]
        estimate, low, high = (_number(v, digits, width) for v in shown)
        name = name if seen[name] == 1 else f"{name} ({seen[name]})"
        rows[name] = (estimate, "" if low == _NONE else f"[{low}, {high}]", p_values[j])
    return rows


def _figures(fit: Fit, digits: int) -> dict[str, str]:
    figures = {_("Rows"): str(fit.n)}
    if fit.distribution.is_least_squares:
        figures["R²"] = _fixed(fit.r_squared, digits)
        figures[_("Adjusted R²")] = _fixed(fit.adj_r_squared, digits)
        figures[_("Residual standard error")] = _number(fit.sigma, digits)
    else:
        figures[_("Deviance")] = f"{fit.deviance:.1f}"
    if not isinstance(fit, LinearFit) or fit.design.smooth_terms:
        figures[_("Effective degrees of freedom")] = f"{fit.df:.1f}"
    if not fit.distribution.has_likelihood:
        return figures | {_("Dispersion"): _number(fit.dispersion, digits)}
    return figures | {"AIC": _NONE if fit.is_exact else f"{fit.aic:.1f}"}


def _notes(named: dict[str, Fit], wording: Wording, ratio: str) -> list[str]:
    notes, fits = [], list(named.values())
    for name, fit in named.items():
        start, formula = f"{name} – " * (len(named) > 1), without_backticks(fit.formula)
        said, scale = [f"{fit.method}: {formula}"], wording.relabelled(fit.left_side.link_label)
        if ratio and fit.distribution.is_probability:
            said.append(_("Odds of {event}", event=wording.relabelled(fit.left_side.event)))
        elif ratio:
            said.append(_("Rate of {name}", name=wording.relabelled(fit.left_side.label)))
        elif not formula.startswith(f"{scale} ~"):
            said.append(_("Scale: {name}", name=scale))
        for title, given in (_("Weights"), fit.recipe.weights), (_("Subset"), fit.recipe.subset):
            if given is not None:
                text = given if isinstance(given, str) else _("given row by row")
                said.append(f"{title}: {text}")
        notes.append(f"{start}{'. '.join(said)}.")
        notes += [start + without_backticks(caution) for caution in fit.cautions]
    if levels := wording.shared_references():
        notes.append(_("Reference levels: {levels}.", levels="; ".join(levels)))
    same_rows = all(fit.rows.index.equals(fits[0].rows.index) for fit in fits)
    if not (same_rows and same_response(fits)):
        note = _("The models differ in their rows or response, so R² and AIC cannot be compared.")
        return [*notes, note]
    if not same_likelihood([fit for fit in fits if fit.distribution.has_likelihood]):
        notes.append(_("AIC cannot be compared, since the families or the weights differ."))
    return [*notes, *filter(None, [note_on_r_squared(fits)])]


def _number(value: float, digits: int, width: float = np.inf) -> str:
    """Write enough decimals to show `digits` digits, and to tell an interval's ends apart."""
    if not value or not math.isfinite(value):
        return _fixed(value, digits)
    leading, finest = (math.floor(math.log10(v)) for v in (abs(value), np.fmin(width or 1, 1e300)))
    decimals = max(digits - 1 - leading, (digits > 2) - finest)
    if not -6 <= leading < 12:
        return f"{value:.{decimals + leading}e}"
    return f"{value:.{max(digits, decimals)}f}"


def _fixed(value: float, digits: int) -> str:
    return _NONE if math.isnan(value) else f"{value:.{digits}f}"


def _p(p: float) -> str:
    return "" if np.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.3f}"


def _stars(p: float) -> str:
    return "*" * sum(p < limit for limit in (0.05, 0.01, 0.001))


def _one_line(text: str) -> str:
    # No format takes control characters in a cell, and LaTeX takes no loose accents.
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", unicodedata.normalize("NFC", text))
