"""The check that an assignment's tests make. Students import it, so it needs no nbgrader."""

from typing import Any

import numpy as np

from statkit.base.language import N_, _
from statkit.base.types import Array

__all__ = ["N_", "WrongAnswer", "expect"]


class WrongAnswer(AssertionError):
    def _render_traceback_(self) -> list[str]:
        return [f"✗ {self}"]


def expect(answer: Any, right: Any, *mistakes: tuple[Any, str], tolerance: float = 1e-5) -> None:
    """Compare an answer with the right one, be it a number, list, array, Series or table.

    Each of `mistakes` is a wrong answer and the hint for it. `tolerance` is relative.

    >>> expect((1, 2.0), np.array([1, 2]))
    ✓ Right on this example.
    >>> expect(4, 2, (4, "That is the square."))
    Traceback (most recent call last):
    statkit.course.grading.expect.WrongAnswer: Expected 2, but got 4. That is the square.
    """
    if answer is None:
        raise WrongAnswer(_("The function gave nothing back. Does it end with return?"))
    got, wanted = _as_array(answer), _as_array(right)
    if _agree(got, wanted, tolerance):
        print("✓", _("Right on this example."))
        return
    if got.shape == wanted.shape or got.size + wanted.size <= 12:
        message = _("Expected {right}, but got {answer}.", right=_show(wanted), answer=_show(got))
    else:
        message = _(
            "Expected the shape {right}, but got {answer}.", right=wanted.shape, answer=got.shape
        )
    hints = [_(hint) for wrong, hint in mistakes if _agree(got, _as_array(wrong), tolerance)]
    raise WrongAnswer(" ".join([message, *hints]))


def _as_array(value: Any) -> Array:
    try:
        return np.asarray(value, dtype=float).squeeze()
    except (TypeError, ValueError):
        return np.asarray(value, dtype=object).squeeze()


def _agree(got: Array, wanted: Array, tolerance: float) -> bool:
    if got.shape != wanted.shape:
        return False
    if got.dtype == object or wanted.dtype == object:
        return list(map(str, got.flat)) == list(map(str, wanted.flat))
    return bool(np.allclose(got, wanted, rtol=tolerance, atol=1e-7))


def _show(value: Array) -> str:
    return np.array2string(
        value, separator=", ", threshold=40, formatter={"float_kind": "{:.6g}".format}
    )
