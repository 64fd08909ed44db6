"""The design matrix: each term learns its columns from the training rows, then fills any rows."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.base.limits import MAX_DESIGN_COLUMNS
from statkit.base.types import Array, Floats
from statkit.formulas.formula import Formula
from statkit.formulas.functions import Expansion
from statkit.formulas.rows import Rows
from statkit.formulas.smooths import SMOOTHS
from statkit.formulas.variables import Values, Variable, Variables
from statkit.numerics.row_blocks import CELLS_KEPT, RowBlocks, SparseRowBlocks

INTERCEPT = "(Intercept)"
_MANY_LEVELS = 100  # from here on, a factor's zeros cost more than a sparse matrix does


@dataclass(frozen=True, eq=False)
class Term:
    """One variable's columns, or the products of several variables' columns."""

    variables: tuple[Variable, ...]
    # For each variable, whether the model has the rest of this term without it. A factor then
    # needs no column for its reference level: that would be the dummy trap.
    has_margin: tuple[bool, ...]
    start: int

    @cached_property
    def label(self) -> str:
        return ":".join(variable.label for variable in self.variables)

    @cached_property
    def width(self) -> int:
        return math.prod(map(len, self._names_by_variable))

    @property
    def columns(self) -> slice:
        return slice(self.start, self.start + self.width)

    @property
    def is_factor(self) -> bool:
        return len(self.variables) == 1 and bool(self.variables[0].levels)

    def names(self) -> list[str]:
        combinations = itertools.product(*reversed(self._names_by_variable))
        return [":".join(reversed(names)) for names in combinations]

    def evaluate(self, values: Values, rows: Any) -> Floats:
        product, *others = (
            variable.columns(values[variable.label], rows, has_margin)
            for variable, has_margin in zip(self.variables, self.has_margin, strict=True)
        )
        for other in others:
            product = np.hstack([product * column[:, None] for column in other.T])
        return product

    @cached_property
    def _names_by_variable(self) -> list[tuple[str, ...]]:
        return list(map(Variable.names, self.variables, self.has_margin))


class Design:
    """A formula whose terms have learnt their knots and levels."""

    def __init__(self, formula: Formula, rows: Rows, bases: Values | None = None) -> None:
        self.formula = formula
        self.variables = Variables(
            [*itertools.chain(*formula.terms), *formula.offsets], rows, bases
        )
        self.terms = _code_terms(formula, self.variables)
        values = self.variables.training
        self.smooth_terms = [
            term
            for term in self.terms
            if any(getattr(each.node, "function", "") in SMOOTHS for each in term.variables)
        ]
        _refuse_interactions(self.smooth_terms)
        # Those that are columns with a penalty. The others have only their lines in X.
        self.penalised = {
            term: values[term.label].basis
            for term in self.smooth_terms
            if isinstance(values.get(term.label), Expansion)
        }
        self.backfitted = [term for term in self.smooth_terms if term not in self.penalised]
        shrunk = sum(basis.penalties.any(axis=1).sum() for basis in self.penalised.values())
        _check_width(self.terms, len(rows), shrunk)
        self.names = [INTERCEPT] * formula.intercept
        for term in self.terms:
            self.names += term.names()
        build = _sparse_matrix if _is_sparse(self.terms, len(rows)) else matrix
        self.X = build(self.terms, self.variables.training, len(rows), formula.intercept)

    def matrix(self, values: Values, n: int) -> RowBlocks:
        """Return the design matrix of other rows."""
        build = _sparse_matrix if n and isinstance(self.X, SparseRowBlocks) else matrix
        return build(self.terms, values, n, self.formula.intercept, self.X.origin)

    def dense(self, values: Values, n: int) -> Floats:
        """Return the design matrix of any rows as one plain array."""
        return _block(self.terms, values, n, self.formula.intercept, slice(None))

    def offset(self, values: Values | None = None) -> Floats | None:
        """Return the sum of any `offset()` terms, by default in the training rows."""
        parts = [(values or self.variables.training)[node.text] for node in self.formula.offsets]
        return np.sum(parts, axis=0) if parts else None

    def columns_of(self, terms: Iterable[Term]) -> Array:
        """Mark the columns of some terms."""
        marked = np.zeros(self.X.p, dtype=bool)
        for term in terms:
            marked[term.columns] = True
        return marked

    def refuse_smoothers(self) -> None:
        if self.smooth_terms:
            raise StatkitError(
                _(
                    "'{term}' is a smoother, which only gam can fit. Use gam, or a basis such as "
                    "ns(x, df=4).",
                    term=self.smooth_terms[0].label,
                )
            )

    @property
    def has_constant(self) -> bool:
        """Whether there is an intercept, or a factor whose dummies add up to one."""
        return self.formula.intercept or any(
            all(variable.levels for variable in term.variables) and not any(term.has_margin)
            for term in self.terms
        )

    def has_fixed_span(self) -> bool:
        """Tell whether any part of the rows would have led to the same set of possible fits.

        Other rows may shift a variable's columns by constants. The model must make up for that
        with a constant, the rest of the term, and every part of that rest.
        """
        present = {frozenset(v.label for v in term.variables) for term in self.terms}

        def absorbs_shift(term: Term, variable: Variable) -> bool:
            rest = [other.label for other in term.variables if other is not variable]
            parts = (p for k in range(len(rest)) for p in itertools.combinations(rest, k + 1))
            return self.has_constant and all(frozenset(part) in present for part in parts)

        offsets = (self.variables[node.text] for node in self.formula.offsets)
        return all(self.variables.is_fixed(offset, False) for offset in offsets) and all(
            self.variables.is_fixed(variable, absorbs_shift(term, variable))
            for term in self.terms
            for variable in term.variables
        )


def matrix(
    terms: Sequence[Term], values: Values, n: int, intercept: bool, origin: Floats | None = None
) -> RowBlocks:
    """Put the columns of some terms side by side."""
    return RowBlocks(partial(_block, terms, values, n, intercept), n, intercept, origin)


def _block(terms: Sequence[Term], values: Values, n: int, intercept: bool, rows: slice) -> Floats:
    ends = list(itertools.accumulate((term.width for term in terms), initial=int(intercept)))
    block = np.empty((len(range(n)[rows]), ends[-1]), order="F")
    block[:, : ends[0]] = 1
    for term, (start, end) in zip(terms, itertools.pairwise(ends), strict=True):
        block[:, start:end] = term.evaluate(values, rows)
    return block


def _is_sparse(terms: Sequence[Term], n: int) -> bool:
    dummies = sum(term.width for term in terms if term.is_factor)
    filled = sum(1 if term.is_factor else term.width for term in terms)
    return dummies >= max(_MANY_LEVELS, 10 * filled) and n * filled <= CELLS_KEPT


def _sparse_matrix(
    terms: Sequence[Term], values: Values, n: int, intercept: bool, given: Floats | None = None
) -> RowBlocks:
    """Do as `matrix`, but give a factor one entry in each row instead of one for each level."""
    from scipy import sparse

    origin = np.zeros(terms[-1].columns.stop) if given is None else given
    columns, entries = [np.zeros(n, np.int32)] * intercept, [np.ones(n)] * intercept
    for term in terms:
        if term.is_factor:
            column = values[term.label].codes - term.has_margin[0]  # -1 for the reference
            columns.append(term.start + column.clip(0))
            entries.append(column >= 0)
        else:
            block = term.evaluate(values, slice(None))
            if given is None:
                origin[term.columns] = block.mean(axis=0) * intercept
            columns += [np.full(n, term.start + j, np.int32) for j in range(term.width)]
            entries += list((block - origin[term.columns]).T)
    row_starts = np.arange(n + 1, dtype=np.int32) * len(columns)
    parts = np.column_stack(entries).ravel(), np.column_stack(columns).ravel(), row_starts
    return SparseRowBlocks(sparse.csr_array(parts, (n, len(origin)), float), intercept, origin)


def _code_terms(formula: Formula, variables: Variables) -> list[Term]:
    """Decide, by R's rule, which factors leave out their reference level."""
    terms: list[Term] = []
    earlier: list[set[str]] = []
    has_constant = formula.intercept
    for nodes in formula.terms:
        members = tuple(variables[node.text] for node in nodes)
        labels = {variable.label for variable in members}
        has_margin = []
        for variable in members:
            rest = labels - {variable.label}
            has_margin.append(any(rest <= term for term in earlier) if rest else has_constant)
            if variable.levels and not has_constant:
                # Without an intercept, the first factor keeps every level and stands in for it.
                has_margin[-1], has_constant = False, True
        start = terms[-1].columns.stop if terms else int(formula.intercept)
        terms.append(Term(members, tuple(has_margin), start))
        earlier.append(labels)
    return terms


def _refuse_interactions(smooth_terms: list[Term]) -> None:
    for term in smooth_terms:
        if len(term.variables) > 1:
            raise StatkitError(
                _(
                    "'{term}' puts a smoother in an interaction. Use s(x, by=group) for a curve "
                    "in each group, or te(a, b) for two numbers.",
                    term=term.label,
                )
            )


def _check_width(terms: list[Term], n: int, shrunk: int) -> None:
    """Penalised columns need no rows of their own."""
    width = terms[-1].columns.stop if terms else 1
    if width <= min(n + max(shrunk - 2, 0), MAX_DESIGN_COLUMNS):
        return
    widest = max(terms, key=lambda term: term.width)
    cause = (
        _("The model has {width} coefficients, but there are only {n} rows.", width=width, n=n)
        if width > n + max(shrunk - 2, 0)
        else _(
            "The model has {width} coefficients, and the limit is {limit}.",
            width=width,
            limit=MAX_DESIGN_COLUMNS,
        )
    )
    remedy = _(
        "Use fewer or simpler terms. The largest is '{term}', with {count}.",
        term=widest.label,
        count=widest.width,
    )
    raise StatkitError(f"{cause} {remedy}")
