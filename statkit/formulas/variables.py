"""The variables of a formula, such as `education` or `ns(age, 4)`, and the columns each gives."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from pandas.arrays import BooleanArray

from statkit.base.errors import StatkitError, listed, warn
from statkit.base.language import _
from statkit.base.limits import MAX_DESIGN_COLUMNS
from statkit.base.types import Floats
from statkit.formulas.columns import Column
from statkit.formulas.evaluate import Evaluator
from statkit.formulas.factors import TRUTH_LEVELS, Factor, as_factor, with_known_levels
from statkit.formulas.functions import LEVEL_LEARNERS, Expansion, Standardise, numbers
from statkit.formulas.rows import Rows
from statkit.formulas.syntax import Call, Name, Node

Values = dict[str, Any]  # each variable's value in some rows, by its label

# A factor with this many rows and a level for each is a row identifier.
_IDENTIFIER_ROWS = 10


@dataclass(frozen=True)
class Variable:
    node: Node
    suffixes: tuple[str, ...]  # of its columns' names
    levels: tuple[str, ...] = ()  # of a factor; the first is the reference

    @property
    def label(self) -> str:
        return self.node.text

    def names(self, has_margin: bool) -> tuple[str, ...]:
        suffixes = self.suffixes[1:] if self.levels and has_margin else self.suffixes
        return tuple(self.label + suffix for suffix in suffixes)

    def columns(self, value: Any, rows: Any, has_margin: bool) -> Floats:
        if self.levels:
            return value[rows].dummies(with_reference=not has_margin)
        columns = value[rows]
        return columns[:, None] if columns.ndim == 1 else columns


class Variables:
    """Variables that have learnt from the training rows, ready to be evaluated on others."""

    def __init__(self, nodes: Iterable[Node], rows: Rows, bases: Values | None = None) -> None:
        """`bases` replaces what some variables, by label, would have learnt."""
        evaluator = Evaluator(rows.columns)
        evaluator.learnt |= bases or {}
        self._learnt, self._rows = evaluator.learnt, rows
        self._by_label: dict[str, Variable] = {}
        self.training: Values = {}
        for node in nodes:
            if node.text not in self._by_label:
                value = evaluator.column(node, len(rows))
                variable = self._by_label[node.text] = _describe(node, value)
                self.training[node.text] = _conform(variable, value)

    def __getitem__(self, label: str) -> Variable:
        return self._by_label[label]

    def at(self, rows: Rows, only: Iterable[Variable] | None = None) -> Values:
        """Return the values in any rows."""
        if rows is self._rows:
            return self.training
        columns = {
            name: _as_in_training(name, column, self._rows.columns[name])
            for name, column in rows.columns.items()
        }
        evaluator = Evaluator(columns, self._learnt)
        return {
            variable.label: _conform(variable, evaluator.column(variable.node, len(rows)))
            for variable in (self._by_label.values() if only is None else only)
        }

    def is_fixed(self, variable: Variable, has_margin: bool) -> bool:
        """Tell whether what a variable learnt makes no difference to the fitted values."""
        for node in variable.node.walk():
            if not isinstance(node, Call) or node.text not in self._learnt:
                continue
            learnt = self._learnt[node.text]
            # These only shift and mix their own columns, which the margin makes up for.
            harmless = isinstance(learnt, Standardise) or getattr(learnt, "fixed_span", False)
            if node is not variable.node or not (
                node.function in LEVEL_LEARNERS or (harmless and has_margin)
            ):
                return False
        return True


def _describe(node: Node, value: Any) -> Variable:
    if isinstance(value, Factor):
        levels = value.levels_present()
        _check_levels(node.text, levels, len(value))
        return Variable(node, levels, levels)
    if isinstance(value, np.ndarray) and value.dtype == bool and value.ndim == 1:
        return Variable(node, TRUTH_LEVELS, TRUTH_LEVELS)

    width = value.basis.size if isinstance(value, Expansion) else value[:1].size
    if width == 1:
        return Variable(node, ("",))
    if isinstance(node, Call) and node.function in ("cbind", "lo") and len(node.children) >= width:
        names = _argument_names(node)
        if len(names) == width and any(names):
            return Variable(node, names)
    return Variable(node, tuple(str(number + 1) for number in range(width)))


def _argument_names(node: Call) -> tuple[str, ...]:
    arguments = zip(node.keywords, node.children, strict=True)
    if node.function == "lo":
        return tuple(child.text for keyword, child in arguments if not keyword)
    return tuple(key or (child.name if isinstance(child, Name) else "") for key, child in arguments)


def _check_levels(label: str, levels: tuple[str, ...], n: int) -> None:
    if len(levels) == 1:
        raise StatkitError(
            _(
                "'{label}' is '{level}' in every row, so it explains nothing. Leave it out.",
                label=label,
                level=levels[0],
            )
        )
    if len(levels) > MAX_DESIGN_COLUMNS or len(levels) == n >= _IDENTIFIER_ROWS:
        raise StatkitError(
            _(
                "'{label}' has {count} different values in {n} rows, too many for a factor. If it "
                "identifies the rows, leave it out. Otherwise merge its levels.",
                label=label,
                count=len(levels),
                n=n,
            )
        )
    spellings = Counter(level.strip().casefold() for level in levels)
    if twins := [level for level in levels if spellings[level.strip().casefold()] > 1]:
        warn(
            _(
                "'{label}' has levels that differ only in capitals or spaces: {levels}. They count "
                "as different groups. If they are the same, spell them alike.",
                label=label,
                levels=listed(twins),
            )
        )


def _conform(variable: Variable, value: Any) -> Any:
    if variable.levels:
        return with_known_levels(variable.label, as_factor(value), variable.levels)
    return value


def _as_in_training(name: str, column: Column, training: Column) -> Column:
    """Read a new column as the same kind of thing as the training column of its name."""
    if isinstance(training, Factor):
        return as_factor(column)
    if isinstance(column, Factor):
        raise StatkitError(
            _(
                "'{name}' holds text or categories here, but did not in the training data. "
                "Convert it, for example with pd.to_numeric.",
                name=name,
            )
        )
    if column.dtype.kind == "b" == training.dtype.kind or isinstance(column, BooleanArray):
        return column if training.dtype.kind == "b" else numbers(column)
    if training.dtype.kind == "b" and not np.isin(column, (0, 1)).all():
        raise StatkitError(_("'{name}' must be True or False, as in the training data.", name=name))
    return column.astype(bool if training.dtype.kind == "b" else float, copy=False)
