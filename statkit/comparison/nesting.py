"""Whether two fits can be tested against each other."""

import itertools
from dataclasses import replace

import numpy as np

from statkit.base.errors import StatkitError, held_warnings, warn
from statkit.base.language import _
from statkit.base.types import Floats
from statkit.comparison.comparable import check_same_response, same_family_and_weights
from statkit.fitting.fit import Fit
from statkit.fitting.linear import LinearFit
from statkit.fitting.local import LoessFit
from statkit.fitting.spline import SplineFit
from statkit.formulas.syntax import column_name


def check_nested(fits: list[Fit]) -> None:
    first = fits[0]
    for fit in fits[1:]:
        if not fit.rows.index.equals(first.rows.index):
            raise StatkitError(
                _(
                    "The models were fitted to different rows ({first} and {other} of them). Fit "
                    "all of them to the same data, after dropping rows with missing values.",
                    first=first.n,
                    other=fit.n,
                )
            )
    if not same_family_and_weights(fits):
        raise StatkitError(_("The models must have the same family and the same weights."))
    check_same_response(fits)
    for one, other in itertools.pairwise(fits):
        small, large = sorted((one, other), key=lambda fit: fit.df)
        if larger_chose(one, other):
            continue  # `anova` goes by their terms
        if not (_bends_lie_within(small, large) and _rest_lies_within(small, large)):
            warn(
                _(
                    "'{small}' is not a special case of '{large}', so the test between them is "
                    "not valid. Use compare for models that are not nested.",
                    small=small.formula,
                    large=large.formula,
                )
            )


def larger_chose(one: Fit, other: Fit) -> bool:
    """Whether the data chose the df that a test would count. A smaller lone curve's do no harm."""
    small, large = sorted((one, other), key=lambda fit: fit.df)
    return large.chooses_smoothness or (small.chooses_smoothness and isinstance(small, LinearFit))


def _bends_lie_within(small: Fit, large: Fit) -> bool:
    """Each smoother needs one of its kind, on its predictors, that is no stiffer."""
    return all(
        any(kind == k and names <= n and df <= d + 0.01 for k, n, d in _smoothers(large))
        for kind, names, df in _smoothers(small)
    )


def _smoothers(fit: Fit) -> list[tuple[str, set[str], float]]:
    """The kind, the predictors and the df beyond a straight line of each smoother."""
    if not isinstance(fit, LinearFit):
        kind = "s" if isinstance(fit, SplineFit) else "lo" if isinstance(fit, LoessFit) else ""
        return [(kind, set(fit.predictors), fit.df - 1 - len(fit.predictors))]
    return [
        (term.label.partition("(")[0], set(fit.terms[term.label]), smooth.df)
        for term, smooth in zip(fit.design.backfitted, fit.regression.terms, strict=True)
    ]


def _rest_lies_within(small: Fit, large: Fit) -> bool:
    """The larger model must be able to reproduce all but the smaller one's bends."""
    if not isinstance(small, LinearFit):
        return True
    eta = small.predict(scale="link").to_numpy() - sum(
        each.values for each in small.regression.bends
    )
    gap = _left_over(large, eta)
    return bool(np.abs(gap).max() <= 1e-6 * np.ptp(eta) + 1e-9 * np.abs(eta).max())


def _left_over(fit: Fit, eta: Floats) -> Floats:
    if isinstance(fit, LinearFit):
        offset = fit.design.offset()
        linear, target = fit.regression.linear, eta if offset is None else eta - offset
        return linear.fit(target).residuals
    # A smoother reproduces whatever added to y just moves its curve by as much.
    name = "`"  # no formula can spell this
    recipe = replace(fit.recipe, formula=replace(fit.recipe.formula, response=column_name(name)))
    rows = replace(fit.rows, columns=fit.rows.columns | {name: fit.left_side.y + eta})
    with held_warnings():
        return recipe.fit_rows(rows).fitted.to_numpy() - fit.fitted.to_numpy() - eta
