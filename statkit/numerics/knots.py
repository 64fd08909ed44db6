"""The arguments of a basis, and R's rules for where knots go and how intervals are written."""

from itertools import pairwise
from typing import Any

import numpy as np

from statkit.base.errors import StatkitError, check_whole, warn
from statkit.base.language import _
from statkit.base.limits import MAX_DESIGN_COLUMNS
from statkit.base.types import Array, Floats


def as_numbers(values: Any, argument: str = "x") -> Floats:
    """Return a number or a list of numbers as a vector of floats."""
    try:
        given = np.atleast_1d(values)
        if given.dtype.kind in "biufO":  # not text, dates or complex numbers
            return np.asarray(values, dtype=float).reshape(len(given))
    except (TypeError, ValueError):
        pass
    raise StatkitError(_("{argument} must be one column or list of numbers.", argument=argument))


def spread_of(x: Array) -> tuple[float, float]:
    """Return the smallest and the largest x, which must differ."""
    low, high = float(x.min()), float(x.max())
    if low == high:
        raise StatkitError(
            _("The variable is always {value:g}, so it has no curve. Leave it out.", value=low)
        )
    return low, high


def check_size(argument: str, value: object, least: int = 1) -> int:
    """Return an argument that counts columns, if a design can hold that many."""
    return check_whole(argument, value, least, MAX_DESIGN_COLUMNS)


def place_knots(
    x: Floats, df: int | None, knots: Any, degree: int, intercept: bool, boundary_knots: Any
) -> tuple[Floats, tuple[float, float]]:
    """Return the inner knots, and the two boundary knots around them."""
    if boundary_knots is None:
        low, high = spread_of(x)
    else:
        ends = np.sort(as_numbers(boundary_knots, "boundary_knots"))
        if len(ends) != 2 or not 0 < ends[1] - ends[0] < np.inf:
            raise StatkitError(_("Boundary.knots must be two different numbers, such as c(0, 1)."))
        low, high = ends
        x = x[(low <= x) & (x <= high)]
        if not len(x):
            raise StatkitError(_("No x lies between the Boundary.knots. Move them to the data."))

    if df is not None and knots is not None:
        raise StatkitError(_("Give either df or knots, not both."))
    if df is not None:
        count = check_size("df", df, least=max(degree + intercept, 1)) - degree - intercept
        return _quantile_knots(x, count, low, high), (low, high)

    given = sorted_knots([] if knots is None else knots)
    inside = (low < given) & (given < high)
    if not inside.all():
        warn(
            _(
                "The knot at {knot:g} is not inside the range of the data, so it has no effect "
                "and is left out.",
                knot=given[~inside][0],
            )
        )
    return given[inside], (low, high)


def _quantile_knots(x: Floats, count: int, low: float, high: float) -> Floats:
    places = np.arange(1, count + 1) / (count + 1) * (len(x) - 1)
    below, ordered = places.astype(np.intp), np.sort(x)
    step = ordered.take(below + 1, mode="clip") - ordered[below]
    knots = ordered[below] + (places - below) * step
    # With many ties a quantile can fall on the boundary. As in R, it moves an eighth of the
    # way to the next knot.
    for end, other_end in (low, high), (high, low):
        if (on_end := knots == end).any():
            neighbour = min([*knots[~on_end], other_end], key=lambda knot: abs(knot - end))
            knots[on_end] += (neighbour - end) / 8
    return knots


def sorted_knots(knots: Any) -> Floats:
    knots = np.sort(as_numbers(knots, "knots"))
    check_size("length(knots)", len(knots), least=0)
    if not np.isfinite(knots).all():
        raise StatkitError(_("Knots must be finite numbers."))
    return knots


def as_labels(labels: Any, count: int) -> tuple[str, ...]:
    """Return one text for each of so many intervals."""
    labels = list(labels) if np.ndim(labels) == 1 else [labels] * isinstance(labels, str)
    labels = tuple(f"{label:g}" if isinstance(label, float) else str(label) for label in labels)
    if not len(labels) == len(set(labels)) == count:
        raise StatkitError(_("Give {count} different labels, one for each interval.", count=count))
    return labels


def interval_labels(breaks: Floats, x: Floats, right: bool, include_lowest: bool) -> list[str]:
    ends = _write_breaks(breaks, x, right)
    labels = [f"({a},{b}]" if right else f"[{a},{b})" for a, b in pairwise(ends)]
    if include_lowest and right:
        labels[0] = f"[{ends[0]},{ends[1]}]"
    elif include_lowest:
        labels[-1] = f"[{ends[-2]},{ends[-1]}]"
    return labels


def _write_breaks(breaks: Floats, x: Floats, right: bool) -> list[str]:
    """Use the fewest digits, from three, that tell the breaks apart and misplace no x."""
    ordered = np.sort(x)
    least = next(d for d in range(3, 18) if len({f"{b:.{d}g}" for b in breaks}) == len(breaks))

    def count_below(end: float) -> int:
        return int(ordered.searchsorted(end, side="right" if right else "left"))

    def write(end: float) -> str:
        texts = (f"{end:.{digits}g}" for digits in range(least, 18))
        return next(text for text in texts if count_below(float(text)) == count_below(end))

    return [write(end).replace("inf", "Inf") for end in breaks]
