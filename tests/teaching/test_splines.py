import numpy as np
import pytest

from statkit.teaching.exercises import splines as exercises
from statkit.teaching.explorers.splines import join_the_pieces, lift_a_point, place_the_knots
from tests.teaching.plotted import plotted

# R: lm(wage ~ bs(age, knots = rep(50, 3 - continuity)), Wage[seq(12, 3000, 40), ]):
# the predictions at ages 19 and 71, and the RMSE.
JOINED_IN_R = {
    -1: (42.16205111, 94.72238355, 37.68931077),
    0: (47.3942698, 94.1925218, 37.93196248),
    1: (44.08891246, 93.01856413, 37.98634946),
    2: (46.44548799, 91.62390437, 38.00095563),
    3: (61.80905773, 103.0322837, 38.3022939),
}
# R: lm(wage ~ bs(age, knots = c(25, 40, 60), degree = d), Wage) at ages 18, 50 and 80.
SPLINES_IN_R = {
    1: [54.33284086, 119.18172612, 88.10436336],
    3: [60.49371419, 119.41253657, 77.09985645],
}


def test_the_lifted_polynomial_is_that_of_least_squares():
    grid, curve = plotted(lift_a_point(place=8, size=16), "curve", panel=0).T
    expected = np.polynomial.Legendre.fit(np.arange(31), np.eye(31)[8], 15)(grid)
    np.testing.assert_allclose(curve, expected, atol=1e-9)


@pytest.mark.parametrize("place", [4, 8, 15])
def test_a_lifted_point_reaches_farthest_under_the_polynomial(place):
    shown, reach = lift_a_point(place=place, size=18), []
    for panel in range(3):
        grid, curve = plotted(shown, "curve", panel).T
        assert curve[::20].sum() == pytest.approx(1)  # fitted values add up to the observed
        reach.append(np.abs(curve[np.abs(grid - place) > 12]).max())
        assert f"{reach[-1]:.3f}" in shown.readout
    polynomial, steps, spline = reach
    assert steps < 1e-9 < spline < polynomial / 20


@pytest.mark.parametrize("continuity", JOINED_IN_R)
def test_the_pieces_are_those_of_r_and_agree_as_far_as_demanded(continuity):
    *ends, rmse = JOINED_IN_R[continuity]
    shown = join_the_pieces(continuity=continuity)
    np.testing.assert_allclose(plotted(shown, "pieces", panel=0)[[0, -1], 1], ends)
    assert f"{7 - continuity}. Training RMSE: {rmse:.2f}" in shown.readout
    for order in range(3):
        ages, heights = plotted(shown, "pieces", panel=order).T
        assert (np.ptp(heights[ages == 50]) < 1e-9) == (order <= continuity)


@pytest.mark.parametrize("order", [1, 2])
def test_each_panel_is_the_slope_of_the_one_above(order):
    shown = join_the_pieces(knot=42)
    above, below = (np.split(plotted(shown, "pieces", panel), 2) for panel in (order - 1, order))
    for piece, slope in zip(above, below, strict=True):
        expected = np.polynomial.Polynomial.fit(*piece.T, 3).deriv()(piece[:, 0])
        np.testing.assert_allclose(slope[:, 1], expected, atol=1e-8)


@pytest.mark.parametrize("degree", SPLINES_IN_R)
def test_the_sum_is_the_spline_of_r(degree):
    curve = plotted(place_the_knots(degree=degree), "sum")
    np.testing.assert_allclose(np.interp([18, 50, 80], *curve.T), SPLINES_IN_R[degree])


@pytest.mark.parametrize("degree", range(4))
def test_the_bumps_add_up_to_one_and_the_terms_to_the_curve(degree):
    shown = place_the_knots(first=70, second=30, third=70, degree=degree)
    bumps, terms = (plotted(shown, gid)[:, 1].reshape(3 + degree, -1) for gid in ("basis", "terms"))
    np.testing.assert_allclose(bumps.sum(axis=0), 1)
    np.testing.assert_allclose(terms.sum(axis=0), plotted(shown, "sum")[:, 1])


def test_the_knots_of_r_pass():
    assert exercises.inner_knots.check([32, 39, 46, 53]).correct
