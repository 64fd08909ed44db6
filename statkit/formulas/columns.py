"""A user's columns, copied into the three kinds that a formula knows: numbers, truth, levels."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.base.types import Array
from statkit.formulas.factors import Factor, factor_from_codes

Column = Array | Factor

_NUMBER = re.compile(r"\s*[-+−]?[\s\d.,]*\d([eE][-+]?\d+)?\s*")
_NUMERIC = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_TIMES = {"date", "datetime", "datetime64", "time", "timedelta", "timedelta64", "period"}


def as_frame(data: Any) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, pd.Series) and not data.index.inferred_type.startswith("string"):
        return data.to_frame()
    if isinstance(data, Mapping | pd.Series):
        one_row = all(np.ndim(values) == 0 for values in dict(data).values())
        try:
            return pd.DataFrame(dict(data), index=[0] if one_row else None)
        except ValueError:
            pass
    raise StatkitError(
        _(
            "The data must be a DataFrame, or a dict of equally long columns such as "
            "{example}. To read a file, use read_table.",
            example='{"x": [1, 2]}',
        )
    )


def column_labels(data: pd.DataFrame) -> dict[str, list[Any]]:
    """Map each name, as a formula spells it, to the labels of the columns that bear it."""
    labels: dict[str, list[Any]] = {}
    for label in data.columns.tolist():
        labels.setdefault(unicodedata.normalize("NFC", str(label)), []).append(label)
    return labels


def read_column(data: pd.DataFrame, name: str, labels: list[Any]) -> tuple[Column, Array]:
    """Return a copy of a column, and which of its values are missing."""
    if len(labels) > 1:
        raise StatkitError(_("Several columns are called '{name}'. Rename them.", name=name))
    values = data[labels[0]].array
    if isinstance(values, pd.Categorical):
        factor = factor_from_codes(values.codes.astype(np.int32), values.categories.tolist(), False)
        return factor, factor.codes < 0

    kind = "floating" if values.dtype.kind in "iuf" else pd.api.types.infer_dtype(values)
    if kind == "unknown-array":
        kind = pd.api.types.infer_dtype(np.asarray(values))
    if kind in _TIMES or values.dtype.kind in "mM":
        raise StatkitError(
            _(
                "'{name}' holds dates or times, which have no one unit. Make a column of "
                "numbers from it, such as (dates - dates.min()).dt.days.",
                name=name,
            )
        )
    if kind in _NUMERIC or kind == "boolean":
        numbers = values.to_numpy(dtype=float, na_value=np.nan, copy=True)
        return numbers == 1 if kind == "boolean" else numbers, np.isnan(numbers)
    return _read_text(name, values)


def _read_text(name: str, values: Any) -> tuple[Factor, Array]:
    try:
        codes, distinct = values.factorize()
        texts = [unicodedata.normalize("NFC", _as_text(value)) for value in distinct.tolist()]
    except (TypeError, NotImplementedError):
        message = _("'{name}' must hold one number or one text in each row.", name=name)
        raise StatkitError(message) from None
    factor = factor_from_codes(codes, texts, sort=True)
    # A cell with nothing but spaces is an empty cell.
    factor = factor.with_levels(tuple(level for level in factor.levels if level.strip()))
    numbers = sum(bool(_NUMBER.fullmatch(level)) for level in factor.levels[:1000])
    mostly_numbers = 2 * numbers > len(factor.levels[:1000])
    return replace(factor, numbers_as_text=mostly_numbers), factor.codes < 0


def _as_text(value: object) -> str:
    if isinstance(value, complex):
        raise TypeError
    return str(value)
