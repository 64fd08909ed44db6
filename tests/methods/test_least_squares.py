"""Least squares against the dense formula."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import statkit as sk
from tests.examples import sample


@pytest.mark.parametrize("n", [20, 40_000])  # one block of rows, and several
def test_estimates_and_variances_are_the_dense_formulas(n):
    data = sample(n=n)
    fit = sk.lm("y ~ x * g + z", data, weights="w")
    X, w = fit.design_matrix.to_numpy(), data["w"].to_numpy()
    inverse = np.linalg.inv(X.T * w @ X)
    assert_allclose(fit.coef, inverse @ (X.T * w) @ data["y"])
    assert_allclose(fit.leverages, w * (X @ inverse * X).sum(axis=1))


def test_refinement_wins_back_the_digits_that_nearly_equal_columns_cost():
    """Wampler's first problem, raised to degree 8. The data are exact, and each estimate is 1."""
    powers = pd.DataFrame({f"x{k}": np.arange(21.0) ** k for k in range(1, 9)})
    fit = sk.lm("y ~ " + " + ".join(powers), powers.assign(y=1 + powers.sum(axis=1)))
    assert_allclose(fit.coef, 1, atol=1e-4)
