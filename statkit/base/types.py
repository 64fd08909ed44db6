"""Names for the kinds of array and argument that the package passes around."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]


class OtherTable(Protocol):
    """A table of polars or pyarrow."""

    def to_pandas(self) -> Any: ...


Data: TypeAlias = pd.DataFrame | Mapping[str, Any] | OtherTable
# Rows to predict. With one predictor, its values will do.
NewData: TypeAlias = Data | float | Sequence[float | None] | Array
# One value for each row, a column's name, or an expression in the columns.
PerRow: TypeAlias = str | Sequence[float | None] | Array | pd.Series
# A column's name, or one label for each row.
Labels: TypeAlias = str | Sequence[Any] | Array | pd.Series
