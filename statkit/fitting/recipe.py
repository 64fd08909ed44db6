"""What a fitter was asked to do, kept so that it can be done again on other rows."""

import copy
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import pandas as pd

from statkit.base.arguments import naming
from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.base.threads import one_thread
from statkit.base.types import Data, PerRow
from statkit.formulas.columns import as_frame, column_labels, is_categorical
from statkit.formulas.factors import level_name
from statkit.formulas.formula import Formula, Term, check_columns, read_formula
from statkit.formulas.response import usual_family
from statkit.formulas.rows import Rows, training_rows
from statkit.formulas.syntax import check_formula_text, parse, read_naming_backticks
from statkit.methods.families import GAUSSIAN, Family

Result = TypeVar("Result")


@dataclass(frozen=True)
class Recipe:
    kind: Callable[["Recipe", Rows], Any]  # the class of the result
    formula: Formula
    family: Family
    options: dict[str, Any]
    subset: Any
    weights: Any

    def fit_rows(self, rows: Rows) -> Any:
        with one_thread:
            return self.kind(self, rows)

    def rows_of(self, data: pd.DataFrame) -> Rows:
        return training_rows(data, self.formula.expressions, self.subset, self.weights)

    def check_reusable(self, data: pd.DataFrame, original: Rows) -> None:
        """Refuse to pair one data set's weights or subset with the rows of another."""
        for argument, given in ("subset", self.subset), ("weights", self.weights):
            if given is None or isinstance(given, str):
                continue
            # Row labels prove nothing: rows that are sorted and numbered afresh get the same.
            if not (
                data.index.equals(original.source_index) and self.rows_of(data).same_as(original)
            ):
                raise StatkitError(
                    _(
                        "This fit got {argument} as values for its own rows, which say nothing "
                        "about other rows. Give {argument} as the name of a column instead.",
                        argument=argument,
                    )
                )

    def with_terms(self, terms: Iterable[Term]) -> "Recipe":
        return replace(self, formula=replace(self.formula, terms=tuple(terms)))


def fit_formula(
    kind: Callable[[Recipe, Rows], Result],
    formula: str,
    data: Data,
    subset: PerRow | None,
    weights: PerRow | None,
    family: Family | None = GAUSSIAN,
    **options: Any,
) -> Result:
    """Do what every fitter does with its arguments. Without a `family`, the response decides."""
    check_formula_text(formula)
    frame = as_frame(data)
    labels = column_labels(frame)
    beside = [level_name(options["by"])] if "by" in options else []
    if beside:
        with naming("by"):
            check_columns(beside, labels)

    def read(text: str) -> Formula:
        return read_formula(
            parse(text), labels, beside, lambda name: is_categorical(frame, labels[name])
        )

    terms = read_naming_backticks(read, formula, labels)
    if terms.offsets and not getattr(kind, "takes_offsets", False):
        raise StatkitError(_("Only lm, glm and gam take an offset."))
    subset, weights = map(_copied, (subset, weights))
    rows = training_rows(frame, terms.expressions, subset, weights)
    family = family or usual_family(terms.response, rows)
    return Recipe(kind, terms, family, options, subset, weights).fit_rows(rows)


def _copied(given: Any) -> Any:
    if given is None:
        return None
    return list(given) if isinstance(given, Iterator) else copy.deepcopy(given)
