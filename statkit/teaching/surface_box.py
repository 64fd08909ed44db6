"""A surface over year and age, drawn in a box that turns quickly enough for a slider."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize, to_rgba_array

from statkit.base.types import Floats
from statkit.plots.style import BLUE, GREY, RED

YEARS, AGES, EFFECTS = np.arange(2003, 2010), np.arange(18, 81, 2), np.array([-45, 15])


def project(year: Any, age: Any, effect: Any, turn: float, tilt: float) -> Floats:
    """Return how far right, how far up and how near a point of the box is seen.

    Matplotlib's 3D axes would be laid out anew at each move, which is too slow for a slider.
    """
    x, y, z = np.broadcast_arrays(
        *(
            2 * (np.asarray(value) - ends[0]) / (ends[-1] - ends[0]) - 1
            for value, ends in [(age, AGES), (year, YEARS), (effect, EFFECTS)]
        )
    )
    a, b = np.radians([turn, tilt])
    right, away, up = x * np.cos(a) - y * np.sin(a), x * np.sin(a) + y * np.cos(a), 0.8 * z
    seen = [right, up * np.cos(b) + away * np.sin(b), up * np.sin(b) - away * np.cos(b)]
    return np.stack(seen, axis=-1)


def draw_surface(ax: Axes, heights: Floats, turn: float, tilt: float) -> None:
    """Draw the floor of the box with its labels, and then the tiles from the back to the front."""

    def tiles(mesh: Floats) -> Floats:
        corners = [mesh[:-1, :-1], mesh[:-1, 1:], mesh[1:, 1:], mesh[1:, :-1]]
        return np.stack(corners, axis=2).reshape(-1, 4, *mesh.shape[2:])

    years, ages = [0, 0, -1, -1, 0], [0, -1, -1, 0, 0]
    floor = project(YEARS[years], AGES[ages], EFFECTS[0], turn, tilt)
    tops = project(YEARS[years], AGES[ages], heights[years, ages], turn, tilt)
    posts = np.stack([floor, tops, floor], axis=1).reshape(-1, 3)
    ax.plot(*posts.T[:2], color=GREY, linewidth=0.8, zorder=0)

    mesh = project(YEARS[:, None], AGES, heights, turn, tilt)
    faces = colormaps["viridis"](Normalize(*EFFECTS)(tiles(heights).mean(axis=1)))
    # The edges are tiles of no width, a little nearer so that their neighbours do not hide them.
    edges = np.concatenate([tiles(mesh[[row, row]]) for row in (0, -1)]) + np.array([0, 0, 0.25])
    inks = np.repeat(to_rgba_array([BLUE, RED]), len(AGES) - 1, axis=0)
    shapes: Any = np.concatenate([tiles(mesh), edges])
    order = np.argsort(shapes[..., 2].mean(axis=1))
    look: Any = {
        "facecolor": np.concatenate([faces, inks])[order],
        "edgecolor": np.concatenate([np.ones_like(faces), inks])[order],
        "linewidth": np.where(order < len(faces), 0.3, 2.5),
    }
    ax.add_collection(PolyCollection(shapes[order, :, :2], gid="surface", **look), autolim=False)

    # Each scale goes along the nearer of its two edges, unless that edge is seen end-on.
    across, along = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    ticks: list[tuple[float, float, int]] = []
    if abs(across) > 0.3 or tilt > 30:
        ticks += [(2002.2 if across > 0 else 2009.8, age, age) for age in (25, 50, 75)]
    if abs(along) > 0.3 or tilt > 30:
        ticks += [(year, 8 if along > 0 else 90, year) for year in (2004, 2008)]
    for year, age, label in ticks:
        right, up, _near = project(year, age, EFFECTS[0], turn, tilt)
        ax.text(right, up - 0.1, str(label), ha="center", va="center")
