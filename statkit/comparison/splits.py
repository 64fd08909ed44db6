"""Training and test data (Stockholm, slides 22-39)."""

import math
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from statkit.base.display import Table
from statkit.base.errors import StatkitError, check_choice, check_number, check_whole, warn
from statkit.base.language import _
from statkit.base.types import Floats, Indices
from statkit.fitting.fit import Fit
from statkit.formulas.columns import as_frame
from statkit.formulas.rows import Rows, training_rows


@dataclass(frozen=True, repr=False)
class Errors:
    """The squared errors of n predictions: SSE, MSE = SSE / n and RMSE = √MSE."""

    n: int
    sse: float

    @property
    def mse(self) -> float:
        return self.sse / self.n

    @property
    def rmse(self) -> float:
        return math.sqrt(self.mse)

    def _shown(self) -> Any:
        return Table.of([""], n=[self.n], sse=[self.sse], mse=[self.mse], rmse=[self.rmse])

    def __repr__(self) -> str:
        return repr(self._shown())

    def _repr_html_(self) -> str:
        return self._shown()._repr_html_()


def train_test_split(
    data: Any, train: float = 0.7, shuffle: bool = True, seed: int | None = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split the rows in two. `train` is the training part's share, or its number of rows.

    The same `seed` gives the same split, though not the one that R's `set.seed` gives.

    >>> import statkit as sk
    >>> train, test = train_test_split(sk.load_dataset("simulated"), train=0.7)
    >>> len(train), len(test)
    (70, 30)
    """
    data = as_frame(data)
    share = check_number("train", train, 0)
    size = int(train) if isinstance(train, Integral) else round(share * len(data))
    if not 0 < size < len(data):
        raise StatkitError(
            _(
                "train={train} leaves no rows for training or none for testing. Give a share "
                "such as 0.7, or a whole number below {n}.",
                train=train,
                n=len(data),
            )
        )
    order = row_order(len(data), shuffle, seed)
    return data.take(order[:size]), data.take(order[size:])


def row_order(n: int, shuffle: bool, seed: int | None) -> Indices:
    check_choice("shuffle", shuffle, (True, False))
    if seed is not None:
        check_whole("seed", seed, 0)
    return np.random.default_rng(seed and int(seed)).permutation(n) if shuffle else np.arange(n)


def holdout(fit: Fit, test: Any) -> Errors:
    """Score a fit on test rows: SSE = Σ (y_i - ŷ_i)², MSE = SSE / n and RMSE = √MSE.

    The errors are unweighted, and on the scale of the formula's left side. In a binomial model
    ŷ is a probability, so the MSE is the Brier score.

    >>> import statkit as sk
    >>> cars = sk.load_dataset("cars")
    >>> round(holdout(sk.lm("litermil ~ viktton", cars[:20]), cars[20:]).rmse, 7)
    0.1984769
    """
    check_fit(fit)
    rows = training_rows(as_frame(test), fit._recipe.formula.columns, None, None)
    if rows.incomplete:
        warn(_("Rows dropped for a missing value: {n}", n=rows.incomplete))
    errors = prediction_errors(fit, rows)
    return Errors(len(rows), float(errors @ errors))


def prediction_errors(fit: Fit, rows: Rows) -> Floats:
    predictions = fit._recipe.family.mean(fit._estimate(rows, with_variance=False).eta)
    return fit._response.evaluate(rows) - predictions


def check_fit(fit: object) -> None:
    if not isinstance(fit, Fit):
        raise StatkitError(
            _(
                "A fitted model is needed here, such as the result of lm, not a {kind}.",
                kind=type(fit).__name__,
            )
        )
