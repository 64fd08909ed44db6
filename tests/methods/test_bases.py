"""Identities between the bases."""

import numpy as np
import pytest

import statkit as sk
from tests.examples import assert_close, sample


@pytest.mark.parametrize("degree", range(5))
def test_truncated_powers_and_b_splines_give_one_fit(degree):
    data, beyond = sample(degree), {"x": [-1, 3, 7]}
    powers = sk.lm(f"y ~ truncated_power(x, c(2, 4), degree={degree})", data)
    splines = sk.lm(f"y ~ bs(x, knots=c(2, 4), degree={degree})", data)
    assert_close(powers.fitted, splines.fitted)
    with pytest.warns(sk.StatkitWarning, match="outside the range"):
        assert_close(powers.predict(beyond), splines.predict(beyond))


@pytest.mark.parametrize("continuity", [-1, 0, 1, 2])
def test_pieces_meet_in_exactly_the_derivatives_asked_for(continuity):
    fit = sk.lm(f"y ~ piecewise(x, 3, continuity={continuity})", sample())
    left, right = (
        np.polyfit(x - 3, fit.predict(x), 3)[::-1]
        for x in (np.linspace(1, 2.9, 9), np.linspace(3.1, 5, 9))
    )
    assert list(np.isclose(left, right)) == [order <= continuity for order in range(4)]


@pytest.mark.parametrize("seed", range(5))
def test_orthogonal_polynomials_are_orthonormal(seed):
    basis = sk.poly(np.exp(sample(seed)["z"]) + 1e6, 8)
    np.testing.assert_allclose(basis.T @ basis, np.eye(8), atol=1e-7)


def test_haar_wavelets_fit_the_means_of_equal_steps():
    data = sample()
    assert_close(sk.lm("y ~ haar(x, 3)", data).fitted, sk.lm("y ~ cut(x, 8)", data).fitted)


def test_fourier_basis_recovers_its_own_waves():
    x = np.arange(30.0)
    y = 1 + 2 * np.sin(2 * np.pi * x / 12) - 3 * np.cos(4 * np.pi * x / 12)
    fit = sk.lm("y ~ fourier(x, 2, period=12)", {"x": x, "y": y})
    np.testing.assert_allclose(fit.coef, [1, 2, 0, 0, -3], atol=1e-12)


def test_a_missing_x_gets_a_missing_row():
    basis = sk.ns([1, 2, np.nan, 4, 7], df=2)
    assert np.isnan(basis[2]).all()
    assert_close(np.delete(basis, 2, axis=0), sk.ns([1, 2, 4, 7], df=2))


@pytest.mark.parametrize("x", [np.arange(2003, 2010), *(sample(seed)["z"] for seed in range(5))])
def test_labels_of_cut_are_true_of_their_contents(x):
    for value, label in zip(x, sk.cut(x, 4), strict=True):
        low, high = map(float, label[1:-1].split(","))
        assert low < value <= high


X = np.arange(10.0)


@pytest.mark.parametrize(
    ("basis", "options", "named"),
    [
        (sk.cut, {"breaks": 3, "labels": False}, "labels"),
        (sk.cut, {"breaks": 3, "labels": "abc"}, "labels"),
        (sk.cut, {"breaks": [0, np.nan, 9]}, "breaks"),
        (sk.bs, {"df": 5, "boundary_knots": [20, 30]}, "Boundary.knots"),
        (sk.ns, {"boundary_knots": [0, np.inf]}, "Boundary.knots"),
        (sk.piecewise, {"knots": None}, "Knots"),
        (sk.truncated_power, {"knots": [], "degree": 0}, "degree"),
        (sk.poly, {"degree": True}, "degree"),
        (sk.poly, {"x": X.astype("datetime64[D]")}, "x must"),
        (sk.fourier, {"x": X * 1j}, "x must"),
    ],
)
def test_senseless_arguments_are_refused_by_name(basis, options, named):
    with pytest.raises(sk.StatkitError, match=named):
        basis(**{"x": X} | options)


@pytest.mark.parametrize(
    ("x", "period"),
    [
        (np.arange(1, 13), 12),
        (np.delete(np.arange(24), [3, 4, 9]), 24),
        (np.arange(0, 360, 15), 360),
        (np.array([1, 3, 6, 12]), 12),
        (np.arange(1800, 1830, 1 / 12).round(9) % 1, 1),
        (np.arange(48) / 12 % 1, 1),
        (np.array([0, 1.3, 2, 4.7, 5]), 5),
    ],
)
def test_a_period_on_a_grid_is_the_range_and_one_step(x, period):
    np.testing.assert_allclose(sk.fourier(x, 2), sk.fourier(x, 2, period), atol=1e-6)
