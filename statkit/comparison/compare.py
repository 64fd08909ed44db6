"""Several models side by side, on the same rows and the same folds (Stockholm, slide 52)."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Unpack

import numpy as np
import pandas as pd
from pandas.plotting import PlotAccessor

from statkit.base.arguments import checked
from statkit.base.display import Table
from statkit.base.errors import StatkitError, check_choice, warn
from statkit.base.language import _
from statkit.base.limits import MAX_MODELS
from statkit.base.progress import progress
from statkit.base.types import Data, Labels
from statkit.comparison.candidates import Fitter, FitterOptions, check_model_is_used, fitted
from statkit.comparison.comparable import (
    check_same_response,
    note_on_r_squared,
    same_likelihood,
    same_original,
    same_response,
)
from statkit.comparison.cross_validation import in_folds, validate
from statkit.comparison.splits import ErrorScale, error_caption
from statkit.fitting.fit import Fit

Entry = str | Fit


class _OneUnit(PlotAccessor):
    def __call__(self, *arguments: Any, **options: Any) -> Any:
        from statkit.plots.comparison import plot_comparison  # matplotlib loads only now

        return plot_comparison(self._parent, super().__call__, arguments, options)


class Comparison(Table):
    """The table that `compare` returns."""

    _metadata = [*Table._metadata, "_scale"]  # noqa: RUF012
    _scale = ""  # what the errors are errors of

    @property
    def plot(self) -> PlotAccessor:
        """pandas' `plot`, which draws `cv_rmse` alone unless `y=` names other columns."""
        return _OneUnit(self)


@checked
def compare(
    formulas: Entry | Iterable[Entry] | Mapping[str, Entry],
    data: Data,
    k: int | str = 10,
    shuffle: bool = True,
    seed: int | None = 0,
    model: Fitter | None = None,
    vary: Mapping[str, Iterable[Any]] | None = None,
    scale: ErrorScale | None = None,
    folds: Labels | None = None,
    **options: Unpack[FitterOptions],
) -> Comparison:
    """Return `df`, `r_squared`, `adj_r_squared`, `aic` and `cv_rmse`, one row for each model.

    `formulas` is one, a list, or a dict from names. An entry may also be a fit of any kind,
    which is refitted to `data`. Formulas are fitted, and `folds` read, as in `cross_validate`.
    A row that any model lacks a value for is left out of all.

    Different left sides of one column, such as y, log(y) and 1/y, are scored in y's own unit.
    R² and AIC cannot be compared between them, and are left blank.

    `vary` tries several values of a `{placeholder}` in the formula, or of an option of the
    model, such as `vary={"span": [0.2, 0.5]}`. They then label the rows.

    >>> import statkit as sk
    >>> curve = {"x": range(20), "y": [x**2 + (-1) ** x for x in range(20)]}
    >>> table = compare("y ~ poly(x, {degree})", curve, k="loo", vary={"degree": [1, 2, 6]})
    >>> int(table["cv_rmse"].idxmin())
    2
    """
    check_choice("scale", scale, (None, "response", "original"))
    each_candidate = _entries(formulas) if vary is None else _variants(formulas, vary, options)
    candidates = list(itertools.islice(each_candidate, MAX_MODELS + 1))
    if len(candidates) > MAX_MODELS:
        raise StatkitError(
            _("At most {limit} models can be compared at once. Try fewer.", limit=MAX_MODELS)
        )
    if not candidates:
        raise StatkitError(_("There are no models to compare. Give a list of formulas."))
    check_model_is_used(model, [entry for _name, entry, _options in candidates])
    fits: dict[Any, Fit] = {}
    for name, entry, varied in progress(candidates):
        name = f"{name} ({len(fits) + 1})" if name in fits else name
        fits[name] = fitted(entry, data, model, {**options, **varied})
    shared = _on_shared_rows(list(fits.values()))
    shared, fold, labels = in_folds(shared, data, folds, k, shuffle, seed)

    scale, blank, notes = _what_to_show(shared, scale)
    columns = {
        figure: [np.nan if figure in blank else getattr(fit, figure) for fit in shared]
        for figure in ("df", "r_squared", "adj_r_squared", "aic")
    }
    columns["cv_rmse"] = [validate(fit, fold, scale, labels).rmse for fit in progress(shared)]
    about = max(error_caption(fit, scale) for fit in shared)
    caption = " ".join(filter(None, [f"{about}." if about and any(notes) else about, *notes]))
    index = pd.Index(list(fits)).set_names(list(vary or ["model"]))
    table, left = Comparison.of(index, **columns).described(caption), shared[0].left_side
    is_undone = scale == "original" and left.is_transformed
    table._scale = left.transformation.column if is_undone else shared[0].response
    return table


def _what_to_show(
    fits: list[Fit], scale: ErrorScale | None
) -> tuple[ErrorScale, list[str], list[str]]:
    """Return the scale of the errors, the figures to leave blank, and notes that say why."""
    if scale != "response" and not same_response(fits) and same_original(fits):
        note = _("R² and AIC are left out, since the left sides differ.")
        return "original", ["r_squared", "adj_r_squared", "aic"], [note]
    check_same_response(fits)
    blank, notes = [], [note_on_r_squared(fits)]
    if not same_likelihood(fits):
        blank.append("aic")
        notes.append(_("AIC is left out, since the families or the weights differ."))
    if scale == "original" and (left := fits[0].left_side).is_transformed:
        notes.append(_("R² and AIC are those of {response}.", response=left.label))
    return scale or "response", blank, notes


_Candidate = tuple[Any, Entry, dict[str, Any]]  # its name, its formula or fit, and its own options


def _entries(formulas: Any) -> Iterator[_Candidate]:
    if isinstance(formulas, Mapping):
        yield from ((name, entry, {}) for name, entry in formulas.items())
        return
    is_single = isinstance(formulas, str) or not np.iterable(formulas)
    for entry in [formulas] if is_single else formulas:
        is_fit = isinstance(entry, Fit)
        yield f"{entry.method}: {entry.formula}" if is_fit else str(entry), entry, {}


def _variants(formula: Any, vary: Any, fixed: Mapping[str, Any]) -> Iterator[_Candidate]:
    if not (
        isinstance(formula, str)
        and isinstance(vary, Mapping)
        and all(np.iterable(each) and not isinstance(each, str) for each in vary.values())
        and vary.keys() - fixed.keys() == vary.keys() != set()
    ):
        raise StatkitError(
            _(
                "vary needs one formula, and a list of values for each name, as in {example}. "
                "Give no option both there and on its own.",
                example='"y ~ poly(x, {degree})" with vary={"degree": [1, 2, 3]}',
            )
        )
    choices = (itertools.islice(each, MAX_MODELS + 1) for each in vary.values())
    for values in itertools.product(*choices):
        text, options = formula, {}
        for name, value in zip(vary, values, strict=True):
            if f"{{{name}}}" in text:
                text = text.replace(f"{{{name}}}", _in_r(value))
            else:
                options[str(name)] = value
        labels = tuple(value if np.isscalar(value) else _in_r(value) for value in values)
        yield labels if len(labels) > 1 else labels[0], text, options


def _in_r(value: Any) -> str:
    is_list = np.iterable(value) and not isinstance(value, str)
    return f"c({', '.join(map(_in_r, value))})" if is_list else str(value)


def _on_shared_rows(fits: list[Fit]) -> list[Fit]:
    uses = np.bincount(np.concatenate([fit.rows.positions for fit in fits]))
    is_shared = uses == len(fits)
    if (n := int(is_shared.sum())) == max(fit.n for fit in fits):
        return fits
    if not n:
        raise StatkitError(_("No row is complete for all the models. Compare fewer of them."))
    warn(_("The models are compared on the {n} rows that all of them can use.", n=n))
    return [fit.recipe.fit_rows(fit.rows.take(is_shared[fit.rows.positions])) for fit in fits]
