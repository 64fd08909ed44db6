"""What all bases share: learning from the training x. It has no statistics, and can be skipped."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.base.types import Floats
from statkit.numerics.knots import as_numbers


class Basis(ABC):
    """Functions of one variable that have learnt their knots, centres or period."""

    size: int
    knots: Floats = np.empty(0)
    # Outside these limits the functions are only a guess, and a prediction gets a warning.
    limits: tuple[float, float] | None = None
    # Whether, with a constant, they give the same curves (their span, in the sense of linear
    # algebra) whichever rows they learnt from.
    fixed_span: bool = False

    @abstractmethod
    def __call__(self, x: Floats) -> Floats:
        """Return one row for each x and one column for each function."""

    def matrix(self, x: ArrayLike) -> "BasisMatrix":
        """The same for a user's x, where a missing value gives a missing row."""
        x = np.empty(0) if isinstance(x, _FromFormula) else as_numbers(x)
        matrix = np.full((len(x), self.size), np.nan).view(BasisMatrix)
        if len(x) and (is_known := np.isfinite(x)).any():
            matrix[is_known] = self(x[is_known])
        matrix.basis = self
        return matrix


class BasisMatrix(np.ndarray):
    """A design matrix that remembers its basis: `.knots`, and `.at(x)` for new values."""

    basis: Basis

    @property
    def knots(self) -> Floats:
        """The inner knots, if the basis has any."""
        return self.basis.knots.copy()

    def at(self, x: ArrayLike) -> "BasisMatrix":
        """Return the same functions at other x."""
        return self.basis.matrix(x)

    def __array_finalize__(self, source: Any) -> None:
        if hasattr(source, "basis"):
            self.basis = source.basis

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        # Sums and products of the matrix are no longer the basis.
        return array[()] if return_scalar else np.asarray(array)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


@dataclass(frozen=True)
class _FromFormula:
    """An x that is known to be finite, and for which no matrix is wanted yet."""

    values: Floats


def learner(function: Callable[..., BasisMatrix]) -> Callable[..., Basis]:
    """Give a formula the basis alone, which it then evaluates a block of rows at a time."""
    return wraps(function)(
        lambda x, *args, **kwargs: function(_FromFormula(x), *args, **kwargs).basis
    )


def known_values(x: Any) -> Floats:
    """Return the values that a basis can learn from."""
    if isinstance(x, _FromFormula):
        return x.values
    x = as_numbers(x)
    known = x[~np.isnan(x)]
    if not len(known) or np.isinf(known).any():
        raise StatkitError(_("x must have at least one value, and none that is infinite."))
    return known
