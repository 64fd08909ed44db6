"""The rows that a model uses: chosen by `subset`, complete, and with a positive weight."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from statkit.base.errors import StatkitError, listed
from statkit.base.language import _
from statkit.base.types import Array, Floats, Indices
from statkit.formulas.columns import Column, column_labels, read_column
from statkit.formulas.evaluate import Evaluator
from statkit.formulas.factors import Factor
from statkit.formulas.formula import check_columns, columns_in
from statkit.formulas.syntax import parse


@dataclass(frozen=True)
class Rows:
    """A private copy of some rows and columns of a DataFrame."""

    columns: dict[str, Column]
    weights: Floats | None
    source_index: pd.Index
    positions: Indices  # where each row stood in the source
    incomplete: int = 0  # rows left out for a missing value
    weightless: int = 0  # rows left out for a weight of zero

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def index(self) -> pd.Index:
        whole = len(self) == len(self.source_index)
        return self.source_index.copy() if whole else self.source_index[self.positions]

    def take(self, chosen: Array, incomplete: int = 0, weightless: int = 0) -> "Rows":
        """Return the rows of a mask, or of rising positions."""
        columns = {name: column[chosen] for name, column in self.columns.items()}
        weights = None if self.weights is None else self.weights[chosen]
        positions = self.positions[chosen]
        return Rows(columns, weights, self.source_index, positions, incomplete, weightless)

    def spread(self, values: Floats) -> Floats:
        """Put one value for each row back among the source's rows, with NaN in the gaps."""
        spread = np.full(len(self.source_index), np.nan)
        spread[self.positions] = values
        return spread

    def to_frame(self) -> pd.DataFrame:
        columns = {
            name: column.to_pandas() if isinstance(column, Factor) else column
            for name, column in self.columns.items()
        }
        return pd.DataFrame(columns, index=self.index)


def complete_rows(
    data: pd.DataFrame, names: Sequence[str], subset: Any = None, weights: Any = None
) -> Rows:
    """Copy the named columns, without the rows that cannot or should not be used."""
    labels = column_labels(data)
    check_columns(names, labels)
    columns, missing = {}, np.zeros(len(data), dtype=bool)
    for name in names:
        columns[name], gaps = read_column(data, name, labels[name])
        missing |= gaps
    if weights is not None:
        weights = _read_weights(data, weights)
        missing |= np.isnan(weights)

    rows = Rows(columns, weights, data.index.copy(), np.arange(len(data)))
    if subset is not None or weights is not None or missing.any():
        chosen = np.ones_like(missing) if subset is None else _read_subset(data, subset)
        complete = chosen & ~missing
        used = complete if weights is None else complete & (weights > 0)
        rows = rows.take(used, int(np.sum(chosen & missing)), int(np.sum(complete & ~used)))
    for name, column in rows.columns.items():
        if not isinstance(column, Factor) and np.isinf(column).any():
            raise StatkitError(
                _(
                    "'{name}' is infinite in row {row}. Correct the value or leave the row out.",
                    name=name,
                    row=rows.index[np.isinf(column).argmax()],
                )
            )
    return rows


def training_rows(data: pd.DataFrame, names: Sequence[str], subset: Any, weights: Any) -> Rows:
    """Return the complete rows, or say why there are none."""
    rows = complete_rows(data, names, subset, weights)
    if len(rows):
        return rows
    if len(data) and (empty := [name for name in names if not len(complete_rows(data, [name]))]):
        raise StatkitError(
            _("Every value of {names} is missing. Leave it out of the model.", names=listed(empty))
        )
    raise StatkitError(
        _(
            "There are no rows to use: the data have {total}, and none is in the subset, "
            "complete and of positive weight. Check the data, subset and weights.",
            total=len(data),
        )
    )


def _read_subset(data: pd.DataFrame, subset: Any) -> Array:
    mask = _one_per_row(data, "subset", subset)
    if pd.api.types.infer_dtype(mask) != "boolean":
        raise StatkitError(
            _("subset must be true or false for each row, such as {example}.", example='"age > 30"')
        )
    return mask.to_numpy(dtype=bool, na_value=False)


def _read_weights(data: pd.DataFrame, weights: Any) -> Floats:
    frame = _one_per_row(data, "weights", weights).to_frame("weights")
    values, _missing = read_column(frame, "weights", ["weights"])
    if isinstance(values, Factor) or (values < 0).any() or np.isinf(values).any():
        raise StatkitError(_("weights must be finite numbers, and none of them negative."))
    return values.astype(float)


def _one_per_row(data: pd.DataFrame, argument: str, given: Any) -> pd.Series:
    """Read an argument that is an expression in the columns, a Series or a plain list."""
    if isinstance(given, str):
        if given in data.columns:
            given = f"`{given}`"
        expression = parse(given)
        rows = complete_rows(data, columns_in([expression], column_labels(data)))
        values = Evaluator(rows.columns).column(expression, len(rows))
        if isinstance(values, Factor):
            values = values.to_pandas()
        return pd.Series(values, rows.positions).reindex(range(len(data)))
    if isinstance(given, pd.Series):
        if given.index.equals(data.index):
            return given
        if given.index.is_unique and data.index.isin(given.index).all():
            return given.reindex(data.index)
    elif np.shape(given) == (len(data),):
        return pd.Series(given)
    raise StatkitError(
        _(
            "{argument} needs one value for each of the {count} rows, with the data's own row "
            "labels if it is a Series. It can also be the name of a column.",
            argument=argument,
            count=len(data),
        )
    )
