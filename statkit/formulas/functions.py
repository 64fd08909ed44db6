"""Every function that a formula may call, under R's names.

Most just compute. A *learner* looks at the training values of its first argument and returns
what to do with any later values, so that new rows get the training rows' knots, means and
levels.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from pandas.arrays import BooleanArray

from statkit.base.errors import StatkitError, check_choice, check_number, check_whole
from statkit.base.language import _
from statkit.base.types import Array, Floats
from statkit.formulas.columns import is_missing
from statkit.formulas.factors import Factor, as_factor, check_level, level_name
from statkit.methods.bases import BASES
from statkit.methods.bases.basis import Basis
from statkit.numerics.knots import check_size, spread_of


@dataclass(frozen=True)
class Expansion:
    """A basis at some x. Its columns are computed for the rows asked for, when asked for."""

    basis: Basis
    x: Floats

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, rows: Any) -> Floats:
        return self.basis(self.x[rows])


@dataclass(frozen=True)
class Smooth:
    """A call to s(), te() or lo(): the variables to smooth over, one a column, and how."""

    function: str
    x: Floats
    options: dict[str, Any]
    by: Factor | None = None

    def __getitem__(self, rows: Any) -> Floats:
        """Return the columns that the smoother fits exactly, which go to least squares."""
        x = self.x[rows]
        if self.options.get("degree", 1) == 1:
            return x
        return np.column_stack([x, *(a * b for a, b in combinations_with_replacement(x.T, 2))])

    @property
    def points(self) -> Floats:
        return self.x[:, 0] if self.function == "s" else self.x


def numbers(value: Any) -> Any:
    """Return a value as floats. TRUE counts as 1."""
    if isinstance(value, Expansion):
        return value[:]
    if isinstance(value, BooleanArray):
        return value.to_numpy(dtype=float, na_value=np.nan)
    if isinstance(value, Factor | Smooth) or np.asarray(value).dtype.kind not in "bif":
        raise StatkitError(
            _(
                "It needs numbers, not categories, text or a smoother. Match levels with == or "
                '%in%, or number them in a column of their own: data["g"].cat.codes + 1.'
            )
        )
    return np.asarray(value, dtype=float)[()]


def vector(value: Any) -> Floats:
    """Return a value as one column of finite floats."""
    x = numbers(value)
    if x.ndim != 1:
        raise StatkitError(_("It needs one column of numbers."))
    if not np.isfinite(x).all():
        raise not_finite()
    return x


def not_finite() -> StatkitError:
    return StatkitError(
        _(
            "Some rows get no finite value, as from log(0), a division by zero or a value outside "
            "the breaks (the lowest break is in no interval without include.lowest=TRUE). Change "
            "the term, or leave those rows out."
        )
    )


def _on_numbers(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x: function(numbers(x))


def _log(x: Any, base: Any = np.e) -> Any:
    return np.log(numbers(x)) / np.log(numbers(base))


def _round(x: Any, digits: Any = 0) -> Any:
    return np.round(numbers(x), check_whole("digits", digits, -15, 15))


def _combine(*values: Any) -> Array:
    check_size("length(c())", sum(np.size(value) for value in values))
    return np.hstack(values)


def seq(start: Any, to: Any, by: Any = None, length_out: Any = None) -> Floats:
    if np.ndim(start) or np.ndim(to) or not (by is None or length_out is None):
        raise StatkitError(_("A sequence takes two single numbers, and either by or length.out."))
    if length_out is not None:
        return np.linspace(start, to, check_size("length.out", length_out))
    by = np.copysign(1, to - start) if by is None else by
    count = check_size("length(seq())", np.floor((to - start) / by + 1e-10) + 1)
    return start + by * np.arange(count)


def _ifelse(test: Any, yes: Any, no: Any) -> Any:
    test = numbers(test)
    if isinstance(yes, str) and isinstance(no, str):
        return as_factor(np.where(np.isnan(test), np.array(None), np.where(test, yes, no)))
    return np.where(np.isnan(test), np.nan, np.where(test, numbers(yes), numbers(no)))


def _cbind(*columns: Any) -> Floats:
    parts = [numbers(column) for column in columns]
    return np.column_stack(
        [np.full(max(map(np.size, parts)), p) if not p.ndim else p for p in parts]
    )


FUNCTIONS: dict[str, Any] = {
    "I": lambda x: x,
    "c": _combine,
    "cbind": _cbind,
    "ifelse": _ifelse,
    "is.na": is_missing,
    "offset": vector,
    "log": _log,
    "round": _round,
    "seq": seq,
    "pmin": lambda x, y: np.minimum(numbers(x), numbers(y)),
    "pmax": lambda x, y: np.maximum(numbers(x), numbers(y)),
    "as.numeric": numbers,
    "ceiling": _on_numbers(np.ceil),
    **{
        name: _on_numbers(getattr(np, name))
        for name in ("sqrt", "exp", "abs", "log2", "log10", "log1p", "sin", "cos", "tan", "floor")
    },
}


@dataclass(frozen=True)
class Statistic:
    """A summary of the training rows, such as their mean. New rows do not change it."""

    value: Any

    def __call__(self, x: Any) -> Any:
        return self.value


@dataclass(frozen=True)
class Standardise:
    centre: float
    sd: float

    def __call__(self, x: Floats) -> Floats:
        return (x - self.centre) / self.sd


def _statistic(function: Callable[..., Any]) -> Callable[..., Statistic]:
    def learn(x: Floats, *, na_rm: bool = True) -> Statistic:
        # Incomplete rows are left out in any case, so R's na.rm has nothing to do.
        check_choice("na.rm", na_rm, (True, False))
        return Statistic(function(x))

    return learn


def _extreme(function: Callable[..., Any]) -> Callable[..., Statistic]:
    """R's min, max and range look at the values of all their arguments together."""

    def learn(x: Floats, *others: Any, na_rm: bool = True) -> Statistic:
        return _statistic(function)(np.hstack([x, *map(numbers, others)]), na_rm=na_rm)

    return learn


def _quantile(x: Floats, probs: Any = (0, 0.25, 0.5, 0.75, 1), *, na_rm: bool = True) -> Statistic:
    return _statistic(partial(np.quantile, q=probs))(x, na_rm=na_rm)


def _scale(x: Floats, center: Any = True, scale: Any = True) -> Standardise:
    centre = (x.mean() if center else 0.0) if isinstance(center, bool) else float(center)
    if scale is True:
        spread_of(x)
        scale = np.sqrt(np.sum((x - centre) ** 2) / (len(x) - 1))
    return Standardise(centre, 1.0 if scale is False else check_number("scale", scale, 1e-300))


def _factor(x: Any, levels: Any = None, labels: Any = None) -> Callable[[Any], Factor]:
    if levels is None and labels is None:
        return _in_own_order
    order = as_factor(x).levels_present() if levels is None else _level_names(levels)
    names = order if labels is None else _level_names(labels)
    if not len(set(order)) == len(set(names)) == len(order) == len(names):
        raise StatkitError(_("Give each level once, and one different label for each."))
    for level in as_factor(x).levels_present():
        check_level(level, order)
    return partial(_in_order, dict(zip(order, names, strict=True)))


def _relevel(x: Any, ref: Any) -> Callable[[Any], Factor]:
    levels = as_factor(x).levels_present()
    reference = level_name(ref)
    if isinstance(ref, float) and isinstance(x, Factor) and reference not in levels:
        reference = levels[check_whole("ref", ref, 1, len(levels)) - 1]
    check_level(reference, levels)
    return partial(_in_order, {level: level for level in (reference, *levels)})


def _level_names(values: Any) -> tuple[str, ...]:
    return tuple(map(level_name, np.atleast_1d(values).tolist()))


def _in_own_order(x: Any) -> Factor:
    factor = as_factor(x)
    return Factor(factor.codes, factor.levels)


def _in_order(names: dict[str, str], x: Any) -> Factor:
    factor = as_factor(x)
    # Other levels stay, at the end, so that the design can refuse them by name.
    others = [level for level in factor.levels if level not in names]
    return Factor(factor.with_levels((*names, *others)).codes, (*names.values(), *others))


LEVEL_LEARNERS: dict[str, Callable[..., Any]] = {
    "factor": _factor,
    "as.factor": _factor,
    "C": _factor,  # as statsmodels writes it
    "relevel": _relevel,
}
STATISTICS: dict[str, Callable[..., Any]] = {
    "mean": _statistic(np.mean),
    "median": _statistic(np.median),
    "sd": _statistic(partial(np.std, ddof=1)),
    "quantile": _quantile,
    "min": _extreme(np.min),
    "max": _extreme(np.max),
    "range": _extreme(lambda x: np.array([x.min(), x.max()])),
}
LEARNERS: dict[str, Callable[..., Any]] = {
    **LEVEL_LEARNERS,
    **STATISTICS,
    "scale": _scale,
    **BASES,
}
