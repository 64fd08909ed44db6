"""Figures marked R come from R 4.5.3 with gam 1.22-7, on ISLR's Wage."""

import re

import numpy as np
import pytest

import statkit as sk
from statkit.teaching.exercises import additive_models as exercises
from statkit.teaching.explorers.additive_models import (
    add_up_the_effects,
    backfitting_steps,
    guess_the_first_step,
    guess_the_other_curve,
    parallel_curves,
    simulate,
    slice_the_surface,
    turn_the_surface,
)
from statkit.teaching.wage_plots import EDUCATION, relabel
from tests.teaching.in_view import assert_in_view
from tests.teaching.plotted import plotted


@pytest.mark.parametrize(("education", "in_r"), [(2, 104.58997), (5, 156.16053)])
def test_the_three_effects_add_up_to_the_prediction_of_r(education, in_r):
    shown = add_up_the_effects(year=2006, age=45, education=education)
    mean = 111.703608  # R
    assert mean + plotted(shown, "effect")[:, 1].sum() == pytest.approx(in_r)
    assert shown.readout.endswith(f"= {in_r:.1f}")


def test_each_handle_moves_its_own_predictor_and_stays_in_view():
    shown = add_up_the_effects()
    for end, man in (-9999, (2003, 18, 1)), (9999, (2009, 80, 5)):
        for grip in shown.grips():
            shown.set(**grip.move(np.array([[end, 0]])))
        assert tuple(shown.values.values()) == man
        assert_in_view(shown, "effect")


def test_the_gap_grows_from_30_to_45():
    shown = guess_the_other_curve(guess=[[25], [100]], answered=True)
    assert plotted(shown, "own")[45 - 25, 1] == pytest.approx(163.71231)  # R
    assert re.findall(r"(\d+) at", shown.readout) == ["34", "62"]  # as the lesson says
    assert_in_view(shown, "own", "parallel")


def test_the_first_step_picks_up_both_effects():
    shown = guess_the_first_step(guess="more", answered=True)
    x, estimate = plotted(shown, "estimate").T
    assert np.polyfit(x, estimate - np.sin(np.pi * x), 1)[0] > 1  # f₂ has the trend 1.5
    assert_in_view(shown, "estimate", "partial")


@pytest.mark.parametrize(
    ("interact", "in_r"), [(False, [104.58997, 156.16053]), (True, [101.48272, 163.71231])]
)
def test_the_gap_joins_the_predictions_of_r(interact, in_r):
    shown = parallel_curves(age=45, interact=interact)
    np.testing.assert_allclose(plotted(shown, "gap")[:, 1], in_r, atol=1e-5)
    gaps = (plotted(shown, "5. Advanced Degree") - plotted(shown, "2. HS Grad"))[:, 1]
    assert gaps[45 - 25] == pytest.approx(in_r[1] - in_r[0])
    assert gaps[45 - 25] / gaps[0] == pytest.approx(2 if interact else 1, abs=0.1)
    assert_in_view(shown, "gap", *EDUCATION)


@pytest.mark.parametrize("steps", [1, 2, 7])
def test_a_step_smooths_the_points_of_its_panel(steps):
    shown, panel = backfitting_steps(steps=steps), (steps - 1) % 2
    x, partial = plotted(shown, "partial", panel).T
    smooth = sk.smooth_spline("r ~ x", {"x": x, "r": partial}, df=7).fitted.to_numpy()
    estimate = plotted(shown, "estimate", panel)[:, 1]
    np.testing.assert_allclose(estimate, smooth[np.argsort(x)], atol=1e-6)


def test_the_steps_end_at_the_additive_fit():
    (a, b), y = simulate(0.5)
    fit = sk.gam("y ~ s(a, 6) + s(b, 6)", {"a": a, "b": b, "y": y})
    x, estimate = plotted(backfitting_steps(steps=40, correlation=0.5), "estimate", 0).T
    np.testing.assert_allclose(estimate, fit.partial_effect("s(a, 6)", {"a": x})["fit"], atol=1e-4)


@pytest.mark.parametrize(
    ("correlation", "steps", "settled"), [(0.0, 4, True), (0.9, 20, False), (0.9, 40, True)]
)
def test_correlation_slows_the_steps(correlation, steps, settled):
    shown = backfitting_steps(steps=steps, correlation=correlation)
    misses = (plotted(shown, "estimate") - plotted(shown, "truth"))[:, 1]
    assert (np.sqrt(np.mean(misses**2)) < 0.1) == settled


def test_the_steps_stay_in_view():
    shown = backfitting_steps()
    for correlation in np.linspace(0, 0.95, 20):
        for steps in 0, 1, 2, 40:
            assert_in_view(shown.set(steps=steps, correlation=correlation), "partial", "estimate")


def test_a_slice_shows_the_rise_at_its_age():
    shown, rise = slice_the_surface(), {}
    for age in range(20, 71):
        assert_in_view(shown.set(age=age), "cut", "slice", "additive")
        rise[age] = plotted(shown, "slice")[-1, 1]
    # R's lo(a, b) is a near relative of ours, not the same smoother.
    np.testing.assert_allclose([rise[30], rise[42], rise[60]], [7.85, 9.65, 1.37], atol=1)
    assert plotted(shown, "additive")[-1, 1] == pytest.approx(6 * 1.1729226, rel=1e-4)  # R
    for ages, in_the_lesson in (range(35, 46), 10), (range(56, 71), 2):
        np.testing.assert_allclose([rise[age] for age in ages], in_the_lesson, atol=1)


def test_the_name_in_saved_notebooks_opens_the_slices():
    assert turn_the_surface().call["name"] == "slice_the_surface"


def test_relabel_translates_each_panel_and_level():
    sk.set_language("sv")
    fit = sk.lm("wage ~ age + education", sk.load_dataset("wage"))
    age, education = relabel(fit.plot(), "effekt", "").axes
    assert (age.get_xlabel(), age.get_ylabel()) == ("Ålder (år)", "effekt")
    assert education.get_xticklabels()[1].get_text() == "2. Gymnasium"


def test_the_f_of_r_passes():
    assert exercises.f_for_age.check(32.459888).status == "correct"
