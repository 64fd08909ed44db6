"""K-fold cross-validation of any fit (Stockholm, slides 40-52)."""

from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
import pandas as pd

from statkit.base.arguments import checked, refuse_unused
from statkit.base.display import Report, Table
from statkit.base.errors import (
    ExtrapolationWarning,
    StatkitError,
    check_choice,
    check_whole,
    held_warnings,
    warn,
)
from statkit.base.language import _
from statkit.base.threads import one_thread
from statkit.base.types import Array, Data, Floats, Indices, Labels
from statkit.comparison.candidates import Fitter, FitterOptions, check_model_is_used, fitted
from statkit.comparison.splits import Errors, ErrorScale, error_caption, row_order
from statkit.fitting.fit import Fit
from statkit.fitting.linear import LinearFit
from statkit.fitting.summary import figures
from statkit.formulas.columns import as_frame, at_rows
from statkit.methods.cross_validation import cross_validation_errors, deal_folds, pooled_sse
from statkit.methods.least_squares import Regression
from statkit.numerics.row_blocks import SparseRowBlocks


@dataclass(frozen=True, repr=False, eq=False)
class CrossValidation(Errors):
    """The errors of all folds pooled: RMSE = √((SSE₁ + ... + SSE_K) / n)."""

    _fit: Fit
    _fold: Indices
    _y: Floats
    _errors: Floats
    _labels: pd.Index  # of the folds

    @property
    def folds(self) -> Table:
        """Each fold's `n`, `sse`, `mse` and `rmse`."""
        n, sse = np.bincount(self._fold), np.bincount(self._fold, self._errors**2)
        table = Table.of(self._labels, n=n, sse=sse, mse=sse / n, rmse=np.sqrt(sse / n))
        table["n"] = n  # as whole numbers
        return table

    @property
    def fold(self) -> pd.Series:
        """The fold, by its label or its number from 1, in which each row was test data."""
        return pd.Series(self._labels[self._fold], self._fit.rows.index, name="fold")

    @property
    def predictions(self) -> pd.Series:
        """Each row's prediction by the model that did not see it."""
        return pd.Series(self._y - self._errors, self._fit.rows.index, name="predictions")

    def _shown(self) -> Report:
        pooled = figures({"n": self.n, "SSE": self.sse, "MSE": self.mse, "RMSE": self.rmse})
        title = _("Cross-validation: {formula}", formula=self._fit.formula)
        lines = [_("All folds pooled: {figures}", figures=pooled), self.caption]
        if self._fit.n_dropped:
            lines.append(_("Rows dropped for a missing value: {n}", n=self._fit.n_dropped))
        return Report(title, (self.folds, *filter(None, lines)))


@checked
def cross_validate(
    formula: str | Fit,
    data: Data | None = None,
    k: int | str = 10,
    shuffle: bool = True,
    seed: int | None = 0,
    model: Fitter | None = None,
    scale: ErrorScale = "response",
    folds: Labels | None = None,
    **options: Unpack[FitterOptions],
) -> CrossValidation:
    """Predict each of k folds from the other rows, and pool the squared errors.

    A formula is fitted by `model` with the `options`. The default is `gam`, which is `lm` or
    `glm` on a formula without `s()` or `lo()`. A fit is taken as it is, or refitted to `data`.

    `k="loo"` leaves out one row at a time. Without shuffling the folds are contiguous, the first
    ones a row larger where needed. The result is always that of fitting each training part anew,
    knots and λ included. Errors are measured as in `holdout`.

    `folds` is a column's name, or one label for each row. Rows with the same label, such as the
    pupils of one school, are left out together. A row without a label is not used.

    >>> import statkit as sk
    >>> result = cross_validate("litermil ~ viktton", sk.load_dataset("cars"), k=2, shuffle=False)
    >>> result.folds["sse"].round(4).tolist(), round(result.rmse, 4)
    ([0.5331, 1.027], 0.2208)
    """
    check_model_is_used(model, [formula])
    fit = fitted(formula, data, model, options)
    (fit,), fold, labels = in_folds([fit], data, folds, k, shuffle, seed)
    return validate(fit, fold, scale, labels)


def in_folds(
    fits: list[Fit], data: Data | None, folds: Any, k: int | str, shuffle: bool, seed: int | None
) -> tuple[list[Fit], Indices, pd.Index | None]:
    """For fits to the same rows: the fits to those that have a fold, their folds, the labels."""
    if folds is None:
        return fits, assign_folds(fits[0].n, k, shuffle, seed), None
    for name, given, usual in ("k", k, 10), ("shuffle", shuffle, True), ("seed", seed, 0):
        if str(given) != str(usual):
            raise refuse_unused(name, _("Leave out {option}.", option="folds="))
    if isinstance(folds, str):
        folds = (fits[0].data if data is None else as_frame(data)).get(folds)
    labels = at_rows(folds, fits[0].rows.source_index, fits[0].rows.positions)
    if labels is not None:
        labels = labels.mask(labels.astype(str).str.strip() == "")
    if labels is None or labels.nunique() < 2:
        raise StatkitError(
            _(
                "folds must be the name of a column in data=, or one label for each of the {n} "
                "rows. It needs at least two different labels. For a number of folds, give k.",
                n=len(fits[0].rows.source_index),
            )
        )
    fold, names = pd.factorize(labels, sort=True)
    if lost := int(np.sum(fold < 0)):
        warn(_("Rows left out for a missing label in folds: {n}", n=lost))
        fits = [fit.recipe.fit_rows(fit.rows.take(fold >= 0, fit.n_dropped + lost)) for fit in fits]
    return fits, fold[fold >= 0], names.rename("fold")


def assign_folds(n: int, k: int | str, shuffle: bool, seed: int | None) -> Indices:
    """Give each row a fold, from 0."""
    is_loo = isinstance(k, str) and k == "loo"
    order = row_order(n, shuffle and not is_loo, seed)
    if not is_loo and (isinstance(k, str) or check_whole("k", k, 2) > n):
        raise StatkitError(
            _('k must be "loo" or at most the number of rows, {n}, not {k}.', n=n, k=k)
        )
    return deal_folds(order, n if is_loo else int(k))


def validate(
    fit: Fit, fold: Indices, scale: ErrorScale = "response", labels: pd.Index | None = None
) -> CrossValidation:
    names = pd.RangeIndex(1, fold.max() + 2, name="fold") if labels is None else labels

    has_learnt = fit.left_side.has_learnt  # then each fold has a transformation of its own

    def test_errors(is_test: Array) -> Floats:
        try:
            trained = fit.recipe.fit_rows(fit.rows.take(~is_test))
            return trained.errors(fit.rows.take(is_test), scale if has_learnt else "response")
        except StatkitError as refusal:
            number = names[fold[is_test][0]]
            raise StatkitError(
                _("With fold {fold} as test data: {cause}", fold=number, cause=refusal)
            ) from None

    check_choice("scale", scale, ("response", "original"))
    with held_warnings() as held, one_thread:
        y, errors = fit.left_side.y, cross_validation_errors(fold, test_errors, _plain(fit, fold))
        if scale == "original" and has_learnt:
            y = fit.left_side.transformation.undo(y)
        elif scale == "original":
            fit.left_side.transformation.check(y - errors)
            undo = fit.left_side.transformation.undo
            y, errors = undo(y), undo(y) - undo(y - errors)
    # Some fold must hold the extremes, so extrapolation is no news.
    news = dict.fromkeys(str(each) for each in held if not isinstance(each, ExtrapolationWarning))
    for message in [each for each in news if each not in fit.cautions][:3]:
        warn(_("In some folds: {warning}", warning=message))
    caption = error_caption(fit, scale)
    return CrossValidation(fit.n, pooled_sse(errors), fit, fold, y, errors, names, caption=caption)


def _plain(fit: Fit, fold: Indices) -> Regression | None:
    """Return the least squares fit whose formula gives the folds' errors, if there is one."""
    if not (isinstance(fit, LinearFit) and fit.distribution.is_least_squares):
        return None
    design, k = fit.design, fold.max() + 1
    is_quicker = k * design.X.p**2 <= 2**24 and not isinstance(design.X, SparseRowBlocks)
    is_exact = not (design.smooth_terms or fit.left_side.has_learnt) and design.has_fixed_span()
    return fit.regression if is_exact and (is_quicker or k == fit.n) else None
