"""A polars or pyarrow table gives what the same pandas table gives."""

import numpy as np
import polars as pl
import pyarrow as pa
import pytest

import statkit as sk
from tests.examples import CARS, assert_close

DATA = CARS[["mpg", "wt", "hp", "gear"]].reset_index(drop=True)
DATA = DATA.assign(wt=DATA["wt"].mask(DATA.index == 4), box=np.where(CARS["am"], "수동", "auto"))


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.table])
def test_every_call_that_takes_data(convert):
    def figures(data):
        fit = sk.lm("mpg ~ wt + box", data, weights=data["hp"])
        plain = sk.lm("mpg ~ hp", DATA).refit(data)
        return [
            *fit.coef,
            *fit.predict(data).fillna(0),
            *plain.predict(data.select(["hp"]) if data is not DATA else data),
            sk.holdout(plain, sk.train_test_split(data)[1]).sse,
            sk.holdout(plain, data).sse,
            sk.cross_validate("mpg ~ wt", data, folds=data["gear"]).sse,
            *sk.compare(["mpg ~ hp", plain], data, folds="box")["cv_rmse"],
        ]

    assert_close(figures(convert(DATA)), figures(DATA))


def test_an_enum_keeps_its_reference_level():
    data = pl.from_pandas(DATA).cast({"box": pl.Enum(["수동", "auto"])})
    assert list(sk.lm("mpg ~ box", data).coef.index) == ["(Intercept)", "boxauto"]
