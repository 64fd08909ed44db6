"""The k-d tree, whose vertices are where loess fits exactly (Cleveland and Grosse 1991).

A box around the data is halved, and its halves in turn, until no cell holds many rows.
The margin and the rule for ties are those that R's `loess(...)$kd` shows.
"""

import bisect
import itertools
import math

import numpy as np

from statkit.base.types import Array, Floats, Indices

_MARGIN = 0.005  # of the range, on either side
_CELL = 0.2  # the most rows in a cell, as a share of those in a neighbourhood


class KdTree:
    """Cells that fill a box around the sorted `rows`. Cell 0 is the box itself."""

    def __init__(self, rows: Floats, span: float, scales: Floats) -> None:
        most = math.floor(len(rows) * (span * _CELL))
        predictors = rows.shape[1]
        columns = rows.T.copy()
        low, high = columns.min(axis=1), columns.max(axis=1)
        margin = _MARGIN * (high - low)
        cells = [(0, len(rows), (low - margin).tolist(), (high + margin).tolist())]
        splits = []
        for start, stop, lower, upper in cells:  # the list grows as cells are halved
            if stop - start > most:
                axis = _sort_along_widest(columns[:, start:stop], scales) if predictors > 1 else 0
                values = columns[axis].data
                last = _last_of_lower_half(values, start, stop)
                cut = values[last]
                if lower[axis] < cut < upper[axis]:
                    splits.append((axis, cut, len(cells)))
                    top, bottom = upper.copy(), lower.copy()
                    top[axis] = bottom[axis] = cut
                    cells += [(start, last + 1, lower, top), (last + 1, stop, bottom, upper)]
                    continue
            splits.append((0, math.inf, len(splits)))  # a leaf leads to itself

        self._axis, self._cut, self._lower_half = map(np.array, zip(*splits, strict=True))
        self.lower = np.array([cell[2] for cell in cells])
        self.upper = np.array([cell[3] for cell in cells])
        numbers: dict[tuple[float, ...], int] = {}
        corners = [
            numbers.setdefault(corner, len(numbers))
            for _start, _stop, lower, upper in cells
            for corner in itertools.product(*zip(lower, upper, strict=True))
        ]
        self.vertices = np.array(list(numbers))
        # corners[cell, 0, 1] is the vertex at the low end of x₁ and the high end of x₂.
        self.corners = np.array(corners).reshape(-1, *[2] * predictors)
        self._depth, cell = 0, len(cells) - 1
        parents = {half: cell for cell, (_, _, half) in enumerate(splits) if half != cell}
        while cell:
            self._depth, cell = self._depth + 1, parents[cell - 1 + cell % 2]

    def contains(self, x: Floats) -> Array:
        """Tell for each row of x whether it is inside the box."""
        return ((x >= self.lower[0]) & (x <= self.upper[0])).all(axis=1)

    def leaves(self, x: Floats) -> Indices:
        """Find the smallest cell around each row of x. A row on a cut goes to the lower half."""
        cell = np.zeros(len(x), dtype=np.intp)
        values, row_starts = x.ravel(), np.arange(0, x.size, x.shape[1])
        for _level in range(self._depth):
            is_above = values[row_starts + self._axis[cell]] > self._cut[cell]
            cell = self._lower_half[cell] + is_above
        return cell


def _sort_along_widest(columns: Floats, scales: Floats) -> int:
    """Sort a cell's rows in place by the predictor with the widest range, and name it."""
    axis = int((columns.max(axis=1) / scales - columns.min(axis=1) / scales).argmax())
    columns[:] = columns.take(columns[axis].argsort(), axis=1)
    return axis


def _last_of_lower_half(values: "memoryview[float]", start: int, stop: int) -> int:
    """Cut at the median, or at the nearer end of its run of ties."""
    middle = (start + stop - 1) // 2
    below = bisect.bisect_left(values, values[middle], start, middle) - 1
    above = bisect.bisect_right(values, values[middle], middle, stop) - 1
    if above - middle <= middle - below:
        return above if above < stop - 1 else middle
    return below if below >= start else middle
