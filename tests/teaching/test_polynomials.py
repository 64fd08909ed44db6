import numpy as np
import pytest

import statkit as sk
from statkit.teaching.exercises import polynomials as exercises
from statkit.teaching.explorers.polynomials import many_samples, raise_the_degree, shape_the_odds
from tests.teaching.plotted import plotted

WAGE = sk.load_dataset("wage")
# R: predict(lm(wage ~ poly(age, d), Wage)) at ages 18, 40, 80 and 85, and R².
IN_R = {
    4: ([51.93145031, 117.35769752, 81.57105050, 58.02564503], 0.08626467),
    15: ([61.81613705, 119.89890713, 86.07775728, -13829.66307924], 0.08937462),
}


@pytest.mark.parametrize("degree", IN_R)
def test_the_polynomial_is_that_of_r(degree):
    heights, r_squared = IN_R[degree]
    shown = raise_the_degree(degree=degree)
    np.testing.assert_allclose(np.interp([18, 40, 80, 85], *plotted(shown, "curve").T), heights)
    assert f"{r_squared:.4f}" in shown.readout


def test_the_samples_scatter_around_the_whole_fit_by_about_a_standard_error():
    shown = many_samples(size=3000)
    whole = np.interp([18, 40, 80], *plotted(shown, "all").T)
    np.testing.assert_allclose(whole, IN_R[4][0][:3])
    ages, heights = plotted(shown, "samples").T
    at_40 = heights[ages == 40]
    assert at_40.mean() == pytest.approx(whole[1], abs=0.8)
    assert at_40.std(ddof=1) == pytest.approx(1.05, rel=0.4)
    assert f"40: {at_40.std(ddof=1):.1f}" in shown.readout


def test_the_fan_widens_with_age_and_degree_and_narrows_with_size():
    def spread(age, **settings):
        ages, heights = plotted(many_samples(**settings), "samples").T
        return heights[ages == age].std()

    assert spread(80) > 3 * max(spread(40), spread(80, degree=1), spread(80, size=3000))


def test_the_best_parabola_is_that_of_r():
    shown = shape_the_odds(reveal=True)
    log_odds = np.interp([18, 50, 80], *plotted(shown, "best", panel=0).T)
    np.testing.assert_allclose(log_odds, [-6.421850, -3.174831, -5.293202], rtol=1e-5)
    assert shown.readout.endswith("709.0.")


def test_the_deviance_is_that_of_the_drawn_probabilities_and_can_go_below_715():
    shown = shape_the_odds(top=-3.2, peak=52, width=19)
    log_odds, drawn = (plotted(shown, "curve", panel) for panel in (0, 1))
    np.testing.assert_allclose(np.log(drawn[:, 1] / (1 - drawn[:, 1])), log_odds[:, 1])
    p = np.interp(WAGE["age"], *drawn.T)
    deviance = -2 * np.log(np.where(WAGE["wage"] > 250, p, 1 - p)).sum()
    assert f"{deviance:.1f}" in shown.readout
    assert deviance < 715


def test_the_f_value_of_r_passes():
    assert exercises.f_value.check(2.30739).correct


def test_the_band_may_use_the_exact_factor():
    row = sk.lm("wage ~ poly(age, 4)", WAGE).predict({"age": [75]}, interval="confidence").iloc[0]
    assert exercises.band_at_75.check([row["lower"].round(1), row["upper"].round(1)]).correct
