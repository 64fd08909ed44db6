"""A user's columns, copied into the three kinds that a formula knows: numbers, truth, levels."""

import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.arrays import BooleanArray

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.base.types import Array, Indices
from statkit.data.numbers import look_like_numbers
from statkit.formulas.factors import Factor, factor_from_codes

Column: TypeAlias = Array | Factor | BooleanArray  # the last is for truth values with gaps

_NUMERIC = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_TIMES = {"date", "datetime", "datetime64", "time", "timedelta", "timedelta64", "period"}


def as_frame(data: Any) -> pd.DataFrame:
    if hasattr(type(data), "to_pandas"):  # polars and pyarrow
        data = data.to_pandas()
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


def at_rows(given: Any, source: pd.Index, positions: Indices) -> pd.Series | None:
    """Pick the used rows' values from a Series or a list. None if it does not have them."""
    if not isinstance(given, pd.Series):
        if np.asarray(given, dtype=object).shape != source.shape:
            return None
        given = pd.Series(given).set_axis(source)
    if given.index.equals(source):
        return given.iloc[positions]
    used = source[positions]
    return given.loc[used] if given.index.is_unique and used.isin(given.index).all() else None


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
    series = data[labels[0]]
    if isinstance(dtype := series.dtype, np.dtype) and dtype.kind in "iuf":
        numbers = series.values.astype(float)
        return numbers, np.isnan(numbers)
    values = series.array
    if isinstance(values, pd.Categorical):
        factor = factor_from_codes(values.codes.astype(np.int32), values.categories.tolist(), False)
        factor = _without_blanks(factor)
        return factor, factor.codes < 0

    kind = "floating" if values.dtype.kind in "iuf" else pd.api.types.infer_dtype(values)
    if kind == "unknown-array":
        kind = pd.api.types.infer_dtype(np.asarray(values))
    if kind in _TIMES or values.dtype.kind in "mM":
        raise StatkitError(
            _(
                "'{name}' holds dates or times, which have no one unit. Make a column of "
                "numbers from it, such as (dates - dates.min()).dt.days. To choose rows, write "
                'subset=dates > "2024-01-31", outside quotes.',
                name=name,
            )
        )
    if kind in _NUMERIC or kind == "boolean":
        numbers = values.to_numpy(dtype=float, na_value=np.nan, copy=True)
        gaps = np.isnan(numbers)
        return truth(numbers == 1, gaps) if kind == "boolean" else numbers, gaps
    return _read_text(name, values)


def _read_text(name: str, values: Any) -> tuple[Factor, Array]:
    try:
        codes, distinct = values.factorize()
        texts = [_as_text(value) for value in distinct.tolist()]
    except (TypeError, NotImplementedError):
        message = _("'{name}' must hold one number or one text in each row.", name=name)
        raise StatkitError(message) from None
    factor = _without_blanks(factor_from_codes(codes, texts, sort=True))
    some = factor.levels[:: len(factor.levels) // 1000 + 1]
    counts = np.bincount(factor.codes + 1)[1:].tolist() if some == factor.levels else None
    return replace(factor, numbers_as_text=look_like_numbers(some, counts)), factor.codes < 0


def _without_blanks(factor: Factor) -> Factor:
    """A cell with nothing but spaces is an empty cell."""
    return factor.with_levels(tuple(filter(str.strip, factor.levels)))


def truth(values: Any, unknown: Any) -> Any:
    """Return truth values that follow R's three-valued logic where some are unknown."""
    if not np.any(unknown):
        return np.asarray(values, dtype=bool)[()]
    values, unknown = np.broadcast_arrays(np.atleast_1d(values), unknown)
    return BooleanArray(values.astype(bool), unknown.copy())


def is_missing(value: Any) -> Any:
    return value.codes < 0 if isinstance(value, Factor) else np.asarray(pd.isna(value))


def is_categorical(data: pd.DataFrame, labels: list[Any]) -> bool:
    column = read_column(data, str(labels[0]), labels)[0]
    return isinstance(column, Factor) or column.dtype.kind == "b"


def _as_text(value: object) -> str:
    if isinstance(value, complex):
        raise TypeError
    return str(value)
