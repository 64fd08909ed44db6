"""The smooth terms of a `gam` formula. They are written between its quotes, and never called."""

from typing import Any

import numpy as np

from statkit.base.errors import StatkitError, check_number, check_whole
from statkit.base.language import _
from statkit.base.limits import MAX_DESIGN_COLUMNS, MAX_KNOTS
from statkit.formulas.factors import Factor, as_factor, with_known_levels
from statkit.formulas.functions import Expansion, Smooth, not_finite, vector
from statkit.methods.automatic_smoothing import PenalisedSplines
from statkit.numerics.cubic_splines import distinct_values


def s(
    x: Any, df: Any = None, *, k: Any = None, by: Any = None, period: Any = None, bs: Any = "cr"
) -> Smooth:
    """A curve in x, as a term of `gam`: the g that balances the fit against λ ∫ g''(x)² dx.

    - `s(x)` chooses λ by REML, and takes as many knots as the curve needs.
    - `s(x, k=10)` has k knots, as mgcv's `s(x, bs="cr", k=10)` with `method="REML"`.
    - `s(x, by=g)` gives each level of a factor a curve and a λ of its own, and adds the term g.
    - `s(month, period=12)` ends where it began.
    - `s(x, 4)` has 4 degrees of freedom, where a line has 1, as in R's package gam.

    >>> import statkit as sk
    >>> fit = sk.gam("wage ~ s(age, k=10)", sk.load_dataset("wage"))
    >>> fit.term_table["df"].round(1).tolist()
    [5.5]
    """
    if bs != "cr":
        raise StatkitError(_("Leave out bs. For a curve that ends where it began, give period=."))
    if np.ndim(df):
        raise StatkitError(_("s() smooths one variable. For a surface, use te(a, b)."))
    if df is None:
        period = None if period is None else check_number("period", period, 1e-300)
        return _automatic("s", [x], k, by, period)
    if not (k is None and by is None and period is None):
        raise StatkitError(_("With k, by or period the data choose the df. Leave out df."))
    return Smooth("s", _columns([x]), {"df": check_number("df", df, 1, MAX_DESIGN_COLUMNS)})


def te(*variables: Any, k: Any = None, by: Any = None) -> Smooth:
    """A surface over two numbers, as a term of `gam`: the products of a spline in each.

    Each direction has a λ of its own, chosen by REML, so the units do not matter. `k=5` or
    `k=c(5, 8)` fixes the knots in each direction, as in mgcv's `te`. `by` is as in `s`.

    >>> import statkit as sk
    >>> sk.gam("wage ~ te(year, age)", sk.load_dataset("wage")).term_table.index.tolist()
    ['te(year, age)']
    """
    if len(variables) != 2:
        raise StatkitError(_("te() takes two numeric variables, as in te(a, b)."))
    return _automatic("te", variables, k, by, None)


def lo(*variables: Any, span: Any = None, degree: Any = 1.0) -> Smooth:
    """A local regression on one or two numbers, as a term of `gam`.

    Around each point a line, or with `degree=2` a parabola, is fitted to the nearest share `span`
    of the data. `lo(x)` chooses the span by cross-validation, and `lo(x, span=0.5)` is as in R's
    package gam.

    >>> import statkit as sk
    >>> round(sk.gam("wage ~ lo(age, span=0.7)", sk.load_dataset("wage")).df, 1)
    3.2
    """
    if not 1 <= len(variables) <= 2 or not all(isinstance(x, np.ndarray) for x in variables):
        raise StatkitError(_("lo() takes one or two numeric variables, as in lo(x, span=0.5)."))
    options = {"span": span, "degree": check_whole("degree", degree, 1, 2)}
    return Smooth("lo", _columns(variables), options)


SMOOTHS = {"s": s, "te": te, "lo": lo}


def _columns(variables: Any) -> Any:
    if any(isinstance(x, str) for x in variables):
        raise StatkitError(_('A smooth term goes inside a formula, as in gam("y ~ s(x)", data).'))
    columns = [vector(x) for x in variables]
    return columns[0][:, None] if len(columns) == 1 else np.column_stack(columns)


def _automatic(function: str, variables: Any, k: Any, by: Any, period: float | None) -> Smooth:
    if k is not None:
        least, most = 3 + (period is not None), round(MAX_KNOTS ** (1 / len(variables)))
        k = [
            check_whole("k", float(each), least, most)
            for each in np.broadcast_to(k, len(variables))
        ]
    if not (by is None or isinstance(by, Factor) or getattr(by, "dtype", None) == np.dtype(bool)):
        raise StatkitError(_("by must be a factor. If its numbers are groups, write by=factor(g)."))
    by = None if by is None else as_factor(by)
    return Smooth(function, _columns(variables), {"k": k, "period": period}, by)


def expanded(label: str, call: Smooth, learnt: dict[str, Any]) -> Expansion:
    """Give a term that chooses its own smoothness its basis, which the training rows decide."""
    x = call.x
    levels: tuple[str, ...] = ()
    if call.by is not None:
        if (call.by.codes < 0).any():
            raise not_finite()
        levels = learnt[label].levels if label in learnt else call.by.levels_present()
        x = np.column_stack([x, with_known_levels("by", call.by, levels).codes])
    if label not in learnt:
        k, period = call.options["k"], call.options["period"]
        first = [10] if call.function == "s" else [5, 5]
        for column, needed in zip(call.x.T, k or [3 + (period is not None)] * 2, strict=False):
            _check_distinct(column, needed, period)
        learnt[label] = PenalisedSplines(x, k or first, period, levels, may_grow=k is None)
    return Expansion(learnt[label], x)


def _check_distinct(x: Any, needed: int, period: float | None) -> None:
    # The first rows nearly always have enough.
    if all((count := len(distinct_values(some, period))) < needed for some in (x[: 4 * needed], x)):
        raise StatkitError(
            _(
                "It needs {needed} distinct values for its knots, but there are {count}. Lower k, "
                "or use a straight line or a factor instead.",
                needed=needed - (period is not None),
                count=count - (period is not None),
            )
        )
