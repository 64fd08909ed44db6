"""Searches for a root and for a minimum.

A function of one number returns its value together with the work behind it, and the search returns
the work at the point it finds. SciPy's searches cost as much a step as a whole small spline fit,
and importing them takes longer than a hundred fits.
"""

import math
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from statkit.base.types import Floats

Work = TypeVar("Work")

_GOLDEN = (3 - math.sqrt(5)) / 2


def find_root(function: Callable[[float], tuple[float, Work]], x: float, slope: float) -> Work:
    """Find where a falling function is 0 by the secant method, from guesses of root and slope."""
    low, high = -math.inf, math.inf
    value, work = function(x)
    best = abs(value), work
    for _step in range(60):
        low, high = (x, high) if value > 0 else (low, x)
        if value == 0 or high - low < 1e-7:
            break
        new = x + min(max(-value / slope, -10), 10)
        if not low < new < high:
            new = (low + high) / 2
        new_value, work = function(new)
        slope = min((new_value - value) / (new - x), slope / 10)
        x, value = new, new_value
        if abs(value) < best[0]:
            best = abs(value), work
    return best[1]


def find_minimum(
    function: Callable[[float], tuple[float, Work]], low: float, high: float, tolerance: float
) -> Work:
    """Find a local minimum by Brent's method: parabolas where they behave, else golden sections.

    Like R's `smooth.spline` it ends on the last point tried, which lies right beside the best.
    """
    best = second = third = low + _GOLDEN * (high - low)
    f_best, work = function(best)
    f_second = f_third = f_best
    step = earlier_step = 0.0
    while max(best - low, high - best) > 2 * tolerance:
        room = high - best if best < (low + high) / 2 else low - best
        r = (best - second) * (f_best - f_third)
        q = (best - third) * (f_best - f_second)
        to_vertex = (
            ((best - second) * r - (best - third) * q) / (2 * (q - r)) if q != r else math.inf
        )
        shrinking = tolerance < abs(earlier_step) and abs(to_vertex) < abs(earlier_step) / 2
        if shrinking and low < best + to_vertex < high:
            earlier_step, step = step, to_vertex
            if min(best + step - low, high - best - step) < 2 * tolerance:
                step = math.copysign(tolerance, room)
        else:
            earlier_step, step = room, _GOLDEN * room
        new = best + math.copysign(max(abs(step), tolerance), step)
        f_new, work = function(new)
        if f_new <= f_best:
            low, high = (low, best) if new < best else (best, high)
            third, f_third, second, f_second = second, f_second, best, f_best
            best, f_best = new, f_new
            continue
        low, high = (new, high) if new < best else (low, new)
        if f_new <= f_second or second == best:
            third, f_third, second, f_second = second, f_second, new, f_new
        elif f_new <= f_third or third in (best, second):
            third, f_third = new, f_new
    return work


def newton(
    function: Callable[[Floats], tuple[float, Floats, Floats]], x: Floats, low: Floats, high: Floats
) -> Floats:
    """Find a local minimum within bounds, given the value and two derivatives at each x."""
    value, gradient, curvature = function(x)
    for _step in range(200):
        # A flat direction is settled, and so is one that leads out of bounds.
        is_live = (abs(gradient) > 3e-6) & np.where(gradient < 0, x < high, x > low)
        if not is_live.any():
            break
        sizes, directions = np.linalg.eigh(curvature * is_live * is_live[:, None])
        step = -directions @ (gradient * is_live @ directions / np.maximum(abs(sizes), 1e-7))
        # Towards λ = ∞ the criterion levels off like exp(-x), where Newton's steps stay at 1.
        is_levelling = (abs(step - 1) < 0.15) & (abs(gradient) < 0.1)
        step *= is_live / max(abs(step).max() / 4, 1)
        step[is_levelling] *= 6
        if abs(step).max() < 0.01:  # what is left after it is far smaller still
            return (x + step).clip(low, high)
        for _halving in range(12):
            tried = function(new := (x + step).clip(low, high))
            if tried[0] < value:
                break
            step /= 2
        else:
            break
        x, (value, gradient, curvature) = new, tried
    return x
