"""Figures marked R come from R 4.5.3 with gam 1.22-7, on ISLR's Wage."""

import numpy as np
import pytest

import statkit as sk
from statkit.teaching.exercises import additive_models as exercises
from statkit.teaching.explorers.additive_models import (
    backfitting_steps,
    parallel_curves,
    simulate,
    turn_the_surface,
)
from statkit.teaching.wage_plots import relabel
from tests.teaching.plotted import plotted


@pytest.mark.parametrize(
    ("interact", "in_r"), [(False, [104.58997, 156.16053]), (True, [101.48272, 163.71231])]
)
def test_the_gap_joins_the_predictions_of_r(interact, in_r):
    shown = parallel_curves(age=45, interact=interact)
    np.testing.assert_allclose(plotted(shown, "gap")[:, 1], in_r, atol=1e-5)
    gaps = (plotted(shown, "5. Advanced Degree") - plotted(shown, "2. HS Grad"))[:, 1]
    assert gaps[45 - 25] == pytest.approx(in_r[1] - in_r[0])
    assert gaps[45 - 25] / gaps[0] == pytest.approx(2 if interact else 1, abs=0.1)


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


def test_only_the_joint_surface_rises_unevenly():
    shown = turn_the_surface(model="joint")
    ages, first = plotted(shown, "first").T
    rise = plotted(shown, "last")[:, 1] - first
    # R's lo(a, b) is a near relative of ours, not the same smoother.
    np.testing.assert_allclose(np.interp([30, 42, 60], ages, rise), [7.85, 9.65, 1.37], atol=1)

    shown.set(model="additive")
    rise = (plotted(shown, "last") - plotted(shown, "first"))[:, 1]
    np.testing.assert_allclose(rise, 6 * 1.1729226, rtol=1e-4)  # R's slope for year


@pytest.mark.parametrize(("turn", "side"), [(0, 1), (180, -1)])
def test_looking_along_the_years_shows_the_edges(turn, side):
    shown = turn_the_surface(turn=turn, tilt=0)
    corners = plotted(shown, "surface")
    for age, effect in [*plotted(shown, "first"), *plotted(shown, "last")]:
        on_screen = [side * (age - 49) / 31, 0.8 * (effect + 15) / 30]
        assert np.abs(corners - on_screen).max(axis=1).min() < 1e-9


def test_relabel_translates_each_panel_and_level():
    sk.set_language("sv")
    fit = sk.lm("wage ~ age + education", sk.load_dataset("wage"))
    age, education = relabel(fit.plot(), "effekt", "").axes
    assert (age.get_xlabel(), age.get_ylabel()) == ("Ålder (år)", "effekt")
    assert education.get_xticklabels()[1].get_text() == "2. Gymnasium"


def test_the_f_of_r_passes():
    assert exercises.f_for_age.check(32.459888).status == "correct"
