"""Computing the variables of a formula from columns."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, reduce
from typing import Any

import numpy as np
from pandas.arrays import BooleanArray

from statkit.base.errors import ExtrapolationWarning, StatkitError, suggestion, warn
from statkit.base.language import _
from statkit.base.types import Array
from statkit.formulas.columns import Column, is_missing, truth
from statkit.formulas.factors import Factor, as_factor, check_level, level_name
from statkit.formulas.formula import CONSTANTS
from statkit.formulas.functions import (
    FUNCTIONS,
    LEARNERS,
    LEVEL_LEARNERS,
    STATISTICS,
    Expansion,
    Smooth,
    not_finite,
    numbers,
    seq,
    vector,
)
from statkit.formulas.smooths import SMOOTHS, expanded
from statkit.formulas.syntax import Call, Chain, Constant, Name, Node, Prefix
from statkit.methods.bases.basis import Basis
from statkit.methods.bases.steps import Steps

OPERATORS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": lambda base, power: base**power,
    "%%": np.mod,
    "%/%": np.floor_divide,
    ":": seq,
}
LOGIC: dict[str, Callable[..., Any]] = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
    "&": np.logical_and,
    "|": np.logical_or,
}
_EVERY_FUNCTION: dict[str, Any] = FUNCTIONS | SMOOTHS | LEARNERS
# With these, an expression can have a value in a row where one of its columns has none.
_GAP_FILLERS = {"&", "|", "%in%", "ifelse", "is.na"}


class Evaluator:
    """Evaluates expressions on columns. Without `learnt`, these are the training rows."""

    def __init__(self, columns: dict[str, Column], learnt: dict[str, Any] | None = None) -> None:
        self.columns = columns
        self.training = learnt is None
        self.learnt = {} if learnt is None else learnt  # by the text of each learner's call

    def column(self, node: Node, n: int) -> Any:
        """Return a variable with a valid value for each of the n rows."""
        value = self.with_gaps(node, n)
        plain = value.x if isinstance(value, Smooth | Expansion) else value
        # A column was checked when it was read, and a basis has checked its x.
        is_known = isinstance(value, Expansion) or (
            isinstance(node, Name) and isinstance(plain, np.ndarray)
        )
        if not is_known and not _is_complete(plain):
            raise cannot_compute(node.text, not_finite())
        return value

    def with_gaps(self, node: Node, n: int) -> Any:
        """Return a variable for the n rows, in which values may be missing."""
        if isinstance(node, Name) and node.name in self.columns:
            return self.value(node)
        try:
            with np.errstate(all="ignore"):
                value = self.value(node)
            plain = value.x if isinstance(value, Smooth | Expansion) else value
            if not isinstance(plain, Factor | np.ndarray | BooleanArray) or len(plain) != n:
                raise StatkitError(_("It must give one value for each row."))
        except (TypeError, ValueError, LookupError, ArithmeticError) as error:
            cause = error if isinstance(error, StatkitError) else _("Check its arguments.")
            raise cannot_compute(node.text, cause) from None
        return value

    def gaps(self, node: Node, missing: dict[str, Array]) -> Any:
        """Mark the rows where a missing value leaves an expression without one.

        As in R, `x > 2 | k > 3` is true wherever x > 2, whether k is known or not.
        """
        if isinstance(node, Name):
            return missing.get(node.name, np.False_)
        gaps: Any = reduce(np.logical_or, (self.gaps(c, missing) for c in node.children), np.False_)
        signs = [node.function] if isinstance(node, Call) else getattr(node, "operators", ())
        if _GAP_FILLERS.intersection(signs) and gaps.any():
            with suppress(StatkitError):  # the same refusal comes when the rows are used
                return gaps & is_missing(self.with_gaps(node, len(gaps)))
        return gaps

    def value(self, node: Node, as_levels: bool = False) -> Any:
        match node:
            case Constant():
                return node.value
            case Name():
                value = (
                    self.columns[node.name] if node.name in self.columns else CONSTANTS[node.name]
                )
                if isinstance(value, Factor) and value.numbers_as_text and not as_levels:
                    self._refuse_numbers_as_text(node, value)
                return value
            case Prefix(operator="("):
                return self.value(node.children[0])
            case Prefix():
                x = numbers(self.value(node.children[0]))
                if node.operator == "!":
                    return truth(x == 0, np.isnan(x))
                return -x if node.operator == "-" else x
            case Chain():
                matching = node.operators[0] in ("==", "!=", "%in%")
                value, *others = (self.value(child, matching) for child in node.children)
                for operator, other in zip(node.operators, others, strict=True):
                    value = self._operate(operator, value, other)
                return value
        assert isinstance(node, Call)
        return self._call(node)

    def _refuse_numbers_as_text(self, node: Name, value: Factor) -> None:
        if self.training:
            raise StatkitError(
                _(
                    "'{name}' holds numbers as text, such as '{example}'. Read the file with "
                    "read_table or convert the column with pd.to_numeric. If they are "
                    "categories, write factor({text}).",
                    name=node.name,
                    example=value.levels[len(value.levels) // 2],
                    text=node.text,
                )
            )

    def _operate(self, operator: str, left: Any, right: Any) -> Any:
        if operator in ("==", "!=") and isinstance(right, Factor):
            left, right = right, left
        if operator in ("==", "!=", "%in%") and (
            isinstance(left, Factor) or isinstance(right, str)
        ):
            factor = as_factor(left)
            unknown = is_missing(factor) | (
                is_missing(right) if isinstance(right, Factor) else False
            )
            matches = self._match(factor, right, operator) ^ (operator == "!=")
            return truth(matches, operator != "%in%" and unknown)
        left, right = numbers(left), numbers(right)
        if operator == "%in%":
            return np.isin(left, right)
        if left.ndim and right.ndim and left.shape != right.shape:
            raise ValueError
        if operator in OPERATORS:
            return OPERATORS[operator](left, right)
        unknown = np.isnan(left) | np.isnan(right)
        if operator in ("&", "|") and unknown.any():  # one side may settle it alone
            for side in left, right:
                unknown = unknown & ~(side == 0 if operator == "&" else np.abs(side) > 0)
        return truth(LOGIC[operator](left, right), unknown)

    def _match(self, factor: Factor, wanted: Any, operator: str) -> Any:
        if isinstance(wanted, Factor):
            return wanted.with_levels(factor.levels).codes == factor.codes
        levels = [level_name(level) for level in np.atleast_1d(wanted).tolist()]
        if len(levels) > 1 and operator != "%in%":
            raise StatkitError(_("To match any of several levels, use %in%."))
        for level in levels if self.training else ():
            check_level(level, factor.levels)
        return np.array([*(level in levels for level in factor.levels), False])[factor.codes]

    def _call(self, node: Call) -> Any:
        known = _EVERY_FUNCTION.get(node.function)
        if known is None:
            name = "log" if node.function.lower() == "ln" else node.function
            raise StatkitError(
                _(
                    "A formula has no function '{name}'. {suggestion}",
                    name=node.function,
                    suggestion=suggestion(name, _EVERY_FUNCTION),
                )
            )
        inner = (part for child in node.children for part in child.walk())
        if self.training and any(getattr(part, "function", "") in SMOOTHS for part in inner):
            raise StatkitError(_("A smoother is a term of its own. Add it with +, as in + s(x)."))
        takes_levels = node.function in LEVEL_LEARNERS
        arguments, options = [], {}
        for keyword, child in zip(node.keywords, node.children, strict=True):
            value = self.value(child, takes_levels)
            if keyword is None or node.function in ("c", "cbind"):
                arguments.append(value)
            elif (option := _python_keyword(keyword, known)) in options:
                raise StatkitError(_("The argument '{name}' is given twice.", name=keyword))
            else:
                options[option] = value
        if node.function not in LEARNERS:
            value = known(*arguments, **options)
            is_automatic = isinstance(value, Smooth) and "k" in value.options
            return expanded(node.text, value, self.learnt) if is_automatic else value

        x = options.pop("x") if "x" in options else arguments.pop(0)
        if node.function in STATISTICS:
            x = np.atleast_1d(numbers(x))
            x = x[~np.isnan(x)] if self._skips_gaps(node) else x
            if len(x) < 2 and node.function == "sd":
                raise not_finite()
        x = x if takes_levels else vector(x)
        if node.text not in self.learnt:
            self.learnt[node.text] = known(x, *arguments, **options)
        learnt = self.learnt[node.text]
        if isinstance(learnt, Steps) and not self.training and _has_statistic(node.children[1:]):
            # Breaks such as quantile(x) end where the training rows happened to.
            learnt = replace(learnt, limits=(learnt.breaks[0], learnt.breaks[-1]))
        return _apply(node.text, learnt, x)

    def _skips_gaps(self, node: Call) -> bool:
        """Tell a missing value in a column from one that the formula made, as by log(-1)."""
        return any(is_missing(self.columns[n]).any() for n in node.names if n in self.columns)


def _has_statistic(nodes: tuple[Node, ...]) -> bool:
    parts = (part for node in nodes for part in node.walk())
    return any(isinstance(part, Call) and part.function in STATISTICS for part in parts)


def _python_keyword(keyword: str, function: Callable[..., Any]) -> str:
    """Turn R's name for an argument, such as Boundary.knots, into ours."""
    name = "start" if keyword == "from" else keyword.lower().replace(".", "_")
    parameters = _parameters(function)
    if name not in parameters:
        raise StatkitError(
            _(
                "It has no argument '{name}'. {suggestion}",
                name=keyword,
                suggestion=suggestion(name, parameters),
            )
        )
    return name


@cache
def _parameters(function: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(function).parameters)


def _apply(label: str, learnt: Any, x: Any) -> Any:
    limits = getattr(learnt, "limits", None)
    if limits and len(x) and (x.min() < limits[0] or x.max() > limits[1]):
        warn_of_extrapolation(label)
    if isinstance(learnt, Basis):
        return Expansion(learnt, x)
    return Factor(learnt(x), learnt.labels) if isinstance(learnt, Steps) else learnt(x)


def cannot_compute(label: str, cause: object) -> StatkitError:
    return StatkitError(_("'{term}' cannot be computed. {cause}", term=label, cause=cause))


def warn_of_extrapolation(label: str) -> None:
    message = _(
        "Some values lie outside the range on which '{term}' was fitted. The curve is "
        "extended to reach them, so treat those predictions with care.",
        term=label,
    )
    warn(message, ExtrapolationWarning)


def _is_complete(value: Any) -> bool:
    return bool(
        (value.codes >= 0 if isinstance(value, Factor) else np.isfinite(numbers(value))).all()
    )
