"""Compare a student's answer with a target: a number, an array, a choice or a fit."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
import pandas as pd

from statkit.base.language import _
from statkit.base.types import Floats

ROUNDING_ERROR = 1e-9
COARSEST_ROUNDING = 0.05  # of the target's size, which asks for about two significant digits
NEAR_MISS = 0.01


class Match(IntEnum):
    """How well an answer agrees with a target."""

    NONE = 0
    NEAR = 1
    ROUNDED = 2
    EXACT = 3


@dataclass(frozen=True)
class Comparison:
    """How well an answer agrees and, if it is of the wrong kind altogether, what to say."""

    match: Match = Match.NONE
    remark: str = ""


def is_blank(answer: object) -> bool:
    """Tell whether an answer is still `...`, or has one left in it."""
    if isinstance(answer, list | tuple | set):
        return any(each is ... for each in answer)
    return answer is ...


def compare(answer: Any, target: Any, tolerance: float) -> Comparison:
    """Compare in the way that the kind of target calls for."""
    if answer is None:
        return Comparison(remark=_("The answer is `None`. Is a `return` missing?"))
    if _is_fit(target):
        return _compare_fits(answer, target, tolerance)
    if isinstance(target, bool | np.bool_):
        if not isinstance(answer, bool | np.bool_):
            return Comparison(remark=_("Answer `True` or `False`, without quotes."))
        return Comparison(Match.EXACT if answer == target else Match.NONE)
    if words := _words(target):
        return _compare_words(answer, words, ordered=not isinstance(target, set))
    return _compare_numbers(answer, target, tolerance)


def _is_fit(value: object) -> bool:
    return hasattr(type(value), "predict") and hasattr(value, "fitted")


def _compare_fits(answer: Any, target: Any, tolerance: float) -> Comparison:
    """Two ways to write one model give the same fitted values, so both are right."""
    if not _is_fit(answer):
        return _wrong_kind(_("a fitted model"), answer)
    if set(answer.fitted.index) != set(target.fitted.index):
        return Comparison(
            remark=_(
                "The model is fitted to other rows than the exercise asks for "
                "({given} rows; it should have {wanted}).",
                given=len(answer.fitted),
                wanted=len(target.fitted),
            )
        )
    found = _compare_numbers(answer.fitted, target.fitted, tolerance)
    return found if found.match > Match.NEAR else Comparison()


def _words(value: object) -> list[str]:
    """Return a text, or several, without regard to case or padding; nothing for other values."""
    several = isinstance(value, list | tuple | set | pd.Index | pd.Series)
    items: Any = value.ravel() if isinstance(value, np.ndarray) else value if several else [value]
    if not all(isinstance(item, str) for item in items):
        return []
    return [item.strip().casefold() for item in items]


def _compare_words(answer: object, wanted: list[str], ordered: bool) -> Comparison:
    given = _words(answer)
    if not given:
        return _wrong_kind(_("text in quotes"), answer)
    same = given == wanted if ordered else set(given) == set(wanted)
    return Comparison(Match.EXACT if same else Match.NONE)


def _compare_numbers(answer: Any, target: Any, tolerance: float) -> Comparison:
    wanted = np.asarray(target, dtype=float).squeeze()
    given = _numbers(_in_order_of(target, answer))
    if given is None:
        return _wrong_kind(_shape_in_words(wanted), answer)
    if given.shape != wanted.shape:
        return Comparison(
            remark=_(
                "The answer should be {wanted}, but it is {given}.",
                wanted=_shape_in_words(wanted),
                given=_shape_in_words(given),
            )
        )
    if not np.isfinite(given).all():
        return Comparison(
            remark=_(
                "The answer holds a missing or infinite value. Look for a division by zero, "
                "or for two Series with different rows."
            )
        )
    return Comparison(_match(given, wanted, tolerance))


def _in_order_of(target: object, answer: object) -> object:
    """Put a Series in the target's order, if the two have the same labels."""
    if isinstance(target, pd.Series) and isinstance(answer, pd.Series):
        labels = answer.index
        if labels.is_unique and set(labels) == set(target.index):
            return answer.reindex(target.index)
    return answer


def _numbers(answer: Any) -> Floats | None:
    try:
        if _words(answer) or np.iscomplexobj(answer):
            return None
        return np.asarray(answer, dtype=float).squeeze()
    except (TypeError, ValueError, OverflowError):
        return None


def _match(given: Floats, wanted: Floats, tolerance: float) -> Match:
    size = np.abs(wanted).max() or 1.0

    def within(first: Floats, relative: float, absolute: float = 0.0) -> bool:
        return np.allclose(first, wanted, rtol=relative, atol=absolute + ROUNDING_ERROR * size)

    if within(given, ROUNDING_ERROR):
        return Match.EXACT
    if within(wanted.round(), ROUNDING_ERROR):
        return Match.NONE  # a count is right or wrong
    with np.errstate(over="ignore"):
        decimals = next((d for d in range(12) if (given.round(d) == given).all()), 12)
    half_unit = 0.5 * 10.0**-decimals
    # A number forgets its trailing zeros, so 0.3 may have been typed as 0.30.
    coarsest = 0.5 * 10.0 ** np.floor(np.log10(2 * COARSEST_ROUNDING * size))
    if within(given, tolerance) or within(given, 0, min(half_unit, coarsest)):
        return Match.ROUNDED
    rounded = within(given, 0, half_unit)
    return Match.NEAR if within(given, NEAR_MISS) or (rounded and decimals) else Match.NONE


def _shape_in_words(values: Floats) -> str:
    if values.ndim == 0:
        return _("one number")
    if values.ndim == 1:
        return _("{count} numbers", count=len(values))
    return _("a table of {shape} numbers", shape=" × ".join(map(str, values.shape)))


def _wrong_kind(wanted: str, answer: object) -> Comparison:
    return Comparison(
        remark=_(
            "The answer should be {wanted}, but its type is `{kind}`.",
            wanted=wanted,
            kind=type(answer).__name__,
        )
    )
