"""The algebra of terms: `a * b` is `a + b + a:b`, and so on."""

import itertools
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from statkit.base.errors import StatkitError, suggestion
from statkit.base.language import _
from statkit.base.limits import MAX_DESIGN_COLUMNS
from statkit.formulas.syntax import Call, Chain, Constant, Name, Node, Prefix, column_name

# Names that stand for a number unless the data have such a column.
CONSTANTS = {"T": True, "F": False, "pi": 3.141592653589793, "Inf": float("inf")}

Term = tuple[Node, ...]  # one variable, or the variables of an interaction


@dataclass(frozen=True)
class Formula:
    text: str
    response: Node
    terms: tuple[Term, ...]  # in R's order: single variables, then pairs, and so on
    intercept: bool
    predictors: tuple[str, ...]  # the columns that the terms are computed from
    offsets: tuple[Node, ...]  # terms whose coefficient is fixed at 1
    beside: tuple[Node, ...]  # predictors that the model uses outside the formula

    @property
    def variables(self) -> list[Node]:
        """All that a prediction is computed from."""
        return [*itertools.chain(*self.terms), *self.offsets, *self.beside]

    @property
    def expressions(self) -> list[Node]:
        return [self.response, *self.variables]


def read_formula(
    tree: Node,
    columns: Collection[str],
    beside: Sequence[str] = (),
    is_categorical: Callable[[str], bool] = lambda name: False,
) -> Formula:
    """Expand a formula into its terms, for data with these columns."""
    if not (isinstance(tree, Chain) and tree.operators == ("~",)):
        raise StatkitError(_('A formula needs a ~ after the response, as in "y ~ x".'))
    response, right = tree.children
    response_columns = columns_in([response], columns)

    others = [name for name in columns if name not in (*response_columns, *beside)]
    expander = _Expander(others, lambda name: name in columns and is_categorical(name))
    sets = sorted(expander.expand(right), key=len)
    terms = tuple(tuple(expander.variables[i] for i in sorted(term)) for term in sets)
    offsets = tuple(term[0] for term in terms if len(term) == 1 and _is_offset(term[0]))
    terms = tuple(term for term in terms if len(term) > 1 or term[0] not in offsets)
    if any(map(_is_offset, itertools.chain(*terms))):
        raise StatkitError(_("An offset is a term of its own. Add it with +, as in + offset(x)."))
    if any(variable.text == response.text for term in terms for variable in term):
        raise StatkitError(
            _("'{name}' is the response. Remove it from the right of ~.", name=response.text)
        )
    if not terms and not expander.intercept:
        raise StatkitError(_("The model has no terms and no intercept. Add one of them."))
    outside = tuple(map(column_name, beside))
    predictors = columns_in(itertools.chain(*terms, offsets, outside), columns)
    return Formula(tree.text, response, terms, expander.intercept, predictors, offsets, outside)


def _is_offset(node: Node) -> bool:
    return isinstance(node, Call) and node.function == "offset"


def columns_in(nodes: Iterable[Node], columns: Collection[str]) -> tuple[str, ...]:
    """Return the columns that some expressions name, each of which must exist."""
    names = [name for node in nodes for name in node.names]
    used = tuple(name for name in dict.fromkeys(names) if name in columns or name not in CONSTANTS)
    check_columns(used, columns)
    return used


def check_columns(names: Iterable[str], columns: Collection[str]) -> None:
    for name in names:
        if name not in columns:
            raise StatkitError(
                _(
                    "The data have no column '{name}'. {suggestion}",
                    name=name,
                    suggestion=suggestion(name, columns),
                )
            )


_Terms = list[frozenset[int]]  # each variable goes by the order of its first appearance


class _Expander:
    def __init__(self, other_columns: list[str], is_categorical: Callable[[str], bool]) -> None:
        self.other_columns, self.is_categorical = other_columns, is_categorical
        self.intercept = True
        self.variables: list[Node] = []
        self._numbers: dict[str, int] = {}

    def expand(self, node: Node) -> _Terms:
        match node:
            case Name(text="."):
                return _distinct(self._variable(column_name(name)) for name in self.other_columns)
            case Call(function="s" | "te") if "by" in node.keywords:
                # Each level's curve is centred, so without this term all would share one height.
                by = node.children[node.keywords.index("by")]
                return [self._variable(by), self._variable(node)]
            case Name() | Call():
                return [self._variable(node)]
            case Constant(text="0" | "1") | Prefix(operator="+" | "-"):
                return self._add([], "+", node)
            case Prefix(operator="("):
                return self.expand(node.children[0])
            case Chain(operators=("+" | "-", *_)):
                terms: _Terms = []
                for sign, child in zip(("+", *node.operators), node.children, strict=True):
                    terms = self._add(terms, sign, child)
                return terms
            case Chain(operators=("*" | ":" as operator, *_)) if "/" not in node.operators:
                return self._interact(node, keep_margins=operator == "*")
            case Chain(operators=("/", *_)) if self._is_nesting(node):
                return self._nest(node.children)
            case Chain(operators=("%in%",), children=(_inner, outer)) if self._is_factor(outer):
                return self._interact(node, keep_margins=False)
            case Chain(operators=("|",), children=(_inner, outer)) if self._is_factor(outer):
                raise StatkitError(
                    _(
                        "There are no random effects here. For a level of its own in each group, "
                        "add the term {group}.",
                        group=outer.text,
                    )
                )
            case Chain(operators=("^",), children=(base, Constant(value=float(power)))):
                terms = self.expand(base)
                if len(terms) > 1 and power.is_integer() and power >= 1:
                    return _power(terms, int(power))
        raise _needs_i(node.text)

    def _is_factor(self, node: Node) -> bool:
        if isinstance(node, Call):
            return node.function in ("factor", "as.factor", "C", "relevel", "cut")
        return isinstance(node, Name) and self.is_categorical(node.name)

    def _is_nesting(self, node: Chain) -> bool:
        """Between numbers, a / b is nearly always meant as a ratio, which is refused."""
        has_number = any(isinstance(child, Constant) for child in node.children)
        return set(node.operators) == {"/"} and self._is_factor(node.children[0]) and not has_number

    def _nest(self, nodes: tuple[Node, ...]) -> _Terms:
        """g/x is g + g:x."""
        terms = self.expand(nodes[0])
        for node in nodes[1:]:
            terms = _distinct(terms + _products([frozenset().union(*terms)], self.expand(node)))
        return terms

    def _variable(self, node: Node) -> frozenset[int]:
        if node.text not in self._numbers:
            self._numbers[node.text] = len(self.variables)
            self.variables.append(node)
        return frozenset([self._numbers[node.text]])

    def _add(self, terms: _Terms, sign: str, node: Node) -> _Terms:
        if isinstance(node, Prefix) and node.operator in ("+", "-"):
            return self._add(terms, "+" if sign == node.operator else "-", node.children[0])
        if node.text in ("0", "1"):
            self.intercept = (node.text == "1") == (sign == "+")
            return terms
        others = self.expand(node)
        if sign == "+":
            return _distinct(terms + others)
        if set(terms).isdisjoint(others):
            raise StatkitError(
                _(
                    "'- {term}' removes a term that is not in the model. Check the name, or "
                    "write I(a - b) for a difference.",
                    term=node.text,
                )
            )
        removed = set(others)
        return [term for term in terms if term not in removed]

    def _interact(self, node: Node, keep_margins: bool) -> _Terms:
        if any(isinstance(child, Constant) for child in node.children):
            raise _needs_i(node.text)
        terms, *factors = (self.expand(child) for child in node.children)
        for others in factors:
            if not (terms and others) or (len(terms) == 1 and terms == others):
                raise _needs_i(node.text)
            products = _products(terms, others)
            terms = _distinct(terms + others + products) if keep_margins else products
        return terms


def _power(terms: _Terms, power: int) -> _Terms:
    result = terms
    for _step in range(min(power, len(terms)) - 1):
        result = _products(terms, result)
    return result


def _products(left: _Terms, right: _Terms) -> _Terms:
    return _distinct(a | b for a in left for b in right)


def _distinct(terms: Iterable[frozenset[int]]) -> _Terms:
    found: dict[frozenset[int], None] = {}
    for term in terms:
        found[term] = None
        if len(found) > MAX_DESIGN_COLUMNS:
            raise StatkitError(
                _(
                    "The formula has more than {limit} terms. Use fewer variables or interactions.",
                    limit=MAX_DESIGN_COLUMNS,
                )
            )
    return list(found)


def _needs_i(text: str) -> StatkitError:
    return StatkitError(
        _(
            "In a formula, '{text}' is not arithmetic: +, * and ^ combine terms. "
            "To compute it, write I({text}).",
            text=text,
        )
    )
