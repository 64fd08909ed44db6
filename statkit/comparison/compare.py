"""Several models side by side, on the same rows and the same folds (Stockholm, slide 52)."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from statkit.base.display import Table
from statkit.base.errors import StatkitError, listed, warn
from statkit.base.language import _
from statkit.base.limits import MAX_MODELS
from statkit.base.progress import progress
from statkit.comparison.cross_validation import assign_folds, fit_with, validate
from statkit.fitting.additive import gam
from statkit.fitting.fit import Fit


def compare(
    formulas: Any,
    data: Any,
    k: int | str = 10,
    shuffle: bool = True,
    seed: int | None = 0,
    model: Callable[..., Fit] = gam,
    vary: Mapping[str, Iterable[Any]] | None = None,
    **model_options: Any,
) -> Table:
    """Return `df`, `r_squared`, `adj_r_squared`, `aic` and `cv_rmse`, one row for each model.

    `formulas` is one, a list, or a dict from names. An entry may also be a fit of any kind,
    which is refitted to `data`. The default `model` is `gam`, which is `lm` on a formula
    without `s()` or `lo()`. A row that any model lacks a value for is left out of all.

    `vary` tries several values of a `{placeholder}` in the formula, or of an option of the
    model, such as `vary={"span": [0.2, 0.5]}`. They then label the rows.

    >>> import statkit as sk
    >>> curve = {"x": range(20), "y": [x**2 + (-1) ** x for x in range(20)]}
    >>> table = compare("y ~ poly(x, {degree})", curve, k="loo", vary={"degree": [1, 2, 6]})
    >>> int(table["cv_rmse"].idxmin())
    2
    """
    fits: dict[Any, Fit] = {}
    candidates = list(itertools.islice(_candidates(formulas, vary or {}), MAX_MODELS + 1))
    if len(candidates) > MAX_MODELS:
        raise StatkitError(
            _("At most {limit} models can be compared at once. Try fewer.", limit=MAX_MODELS)
        )
    for name, entry, options in progress(candidates):
        if name in fits:
            name = f"{name} ({len(fits) + 1})"
        if isinstance(entry, Fit):
            fits[name] = entry.refit(data)
        else:
            fits[name] = fit_with(model, entry, data, model_options | options)
    if not fits:
        raise StatkitError(_("There are no models to compare. Give a list of formulas."))
    shared = _on_shared_rows(list(fits.values()))
    check_same_response(shared)

    fold = assign_folds(shared[0].n, k, shuffle, seed)
    columns = {
        figure: [getattr(fit, figure) for fit in shared]
        for figure in ("df", "r_squared", "adj_r_squared", "aic")
    }
    columns["cv_rmse"] = [validate(fit, fold).rmse for fit in progress(shared)]
    index = pd.Index(list(fits))
    return Table.of(index.set_names(list(vary or ["model"])), **columns)


def _candidates(
    formulas: Any, vary: Mapping[str, Iterable[Any]]
) -> Iterator[tuple[Any, str | Fit, dict[str, Any]]]:
    """Yield the name, the formula or fit, and the options of each model."""
    if vary:
        if not isinstance(formulas, str) or not all(map(np.iterable, vary.values())):
            raise StatkitError(_("vary needs one formula, and a list of values for each name."))
        choices = (itertools.islice(each, MAX_MODELS + 1) for each in vary.values())
        for values in itertools.product(*choices):
            formula, options = formulas, {}
            for name, value in zip(vary, values, strict=True):
                if f"{{{name}}}" in formula:
                    formula = formula.replace(f"{{{name}}}", str(value))
                else:
                    options[name] = value
            yield values if len(values) > 1 else values[0], formula, options
    elif isinstance(formulas, Mapping):
        yield from ((name, entry, {}) for name, entry in formulas.items())
    else:
        is_single = isinstance(formulas, str) or not np.iterable(formulas)
        for entry in [formulas] if is_single else formulas:
            is_fit = isinstance(entry, Fit)
            yield f"{entry.method}: {entry.formula}" if is_fit else str(entry), entry, {}


def _on_shared_rows(fits: list[Fit]) -> list[Fit]:
    uses = np.bincount(np.concatenate([fit._rows.positions for fit in fits]))
    is_shared = uses == len(fits)
    if (n := int(is_shared.sum())) == max(fit.n for fit in fits):
        return fits
    if not n:
        raise StatkitError(_("No row is complete for all the models. Compare fewer of them."))
    warn(_("The models are compared on the {n} rows that all of them can use.", n=n))
    return [fit._recipe.fit_rows(fit._rows.take(is_shared[fit._rows.positions])) for fit in fits]


def check_same_response(fits: list[Fit]) -> None:
    if not all(np.array_equal(fit._response.y, fits[0]._response.y) for fit in fits):
        raise StatkitError(
            _(
                "The models have different responses, {responses}, so their errors are not in "
                "the same unit. Give them all the same left side.",
                responses=listed(dict.fromkeys(fit._response.label for fit in fits)),
            )
        )
