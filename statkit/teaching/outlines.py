"""Where a guess is drawn, so that a web page can trace it without waiting for Python."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.collections import Collection
from matplotlib.lines import Line2D

from statkit.base.types import Array
from statkit.teaching.guesses import GUESSED, Number, Pick
from statkit.teaching.scene import Scene

_GUESSES, _POINTS = 13, 24  # so few of each that a notebook gains little weight


def outlines(scene: Scene, handles: Callable[[], list[Array]]) -> list[dict[str, Any]]:
    """For some guesses: their lines, their axes' corners and any handle, as shares of the picture.

    Each is a text of x and y in turn.
    """
    question, guesses, found = scene.controls["guess"], [], []
    if isinstance(question, Number):
        guesses = np.linspace(question.low, question.high, _GUESSES).tolist()
    elif isinstance(question, Pick):
        guesses = list(question.options)
    for guess in guesses:
        scene.set(guess=guess, answered=False)
        lines, corners = [], scene.figure.bbox.get_points()
        for mark in [each for ax in scene.figure.axes for each in ax.get_children()]:
            is_guess = mark.get_gid() == "guess" or mark.get_zorder() == GUESSED["zorder"]
            if is_guess and isinstance(mark, Line2D | Collection) and mark.axes:
                paths = [mark.get_path()] if isinstance(mark, Line2D) else mark.get_paths()
                lines += [mark.get_transform().transform(path.vertices) for path in paths]
                corners = mark.axes.bbox.get_points()
        box, *shapes = (_shares(scene, pixels) for pixels in [corners, *lines])
        place = " ".join(f"{share:.3f}" for share in np.ravel(handles()))
        found.append({"at": question.to_json(guess), "box": box, "lines": shapes, "handle": place})
    return found


def _shares(scene: Scene, pixels: Array) -> str:
    kept = pixels[np.unique(np.linspace(0, len(pixels) - 1, _POINTS).round().astype(int))]
    return " ".join(f"{x:.3f} {1 - y:.3f}" for x, y in kept / scene.figure.bbox.size)
