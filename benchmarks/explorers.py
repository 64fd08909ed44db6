"""Time every explorer against the same picture through plain `interact`.

python -m benchmarks.explorers [TOPIC]
"""

import io
import itertools
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from benchmarks.timing import print_table
from statkit.plots.style import course_style
from statkit.teaching.controls import LogSlider, Slider
from statkit.teaching.discovery import all_explorers
from statkit.teaching.explorer import Explorer, ExplorerMaker
from statkit.teaching.session import Session

MOST_MS, LEAST_SPEED_UP = 50, 5


def tour(explorer: Explorer) -> list[tuple[str, Any]]:
    """Move each control in turn through its range, and back to where it started."""
    moves = []
    for name, control in explorer.controls.items():
        values = control.extremes()
        if isinstance(control, Slider) and not isinstance(control, LogSlider):
            steps = round((control.high - control.low) / control.step)
            values = [control.low + control.step * (steps * part // 4) for part in range(4)]
            values.append(control.high)
        route = [control.start, *values, control.start]
        changes = (new for old, new in itertools.pairwise(route) if not np.array_equal(old, new))
        moves += [(name, value) for value in changes if value is not None]
    return moves


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    """CPU time, which a busy machine disturbs less than it does the clock."""
    start = time.process_time()
    work(*arguments)
    return 1000 * (time.process_time() - start)


def move_times(explorer: Explorer) -> Iterator[float]:
    """From the front end's message to the answer that is sent back, move after move."""
    session = Session(explorer)

    def move(message: dict[str, Any]) -> None:
        session.answer(message)
        session.still("")

    for name, value in itertools.cycle(tour(explorer)):
        sent = explorer.controls[name].to_json(value)
        yield milliseconds(move, {"events": [{"set": {name: sent}}]})


def plain_time(maker: ExplorerMaker, values: dict[str, Any]) -> float:
    """What a move costs under `interact`: a new figure, saved as the inline backend saves it.

    Loading data and setting the stage are not charged, and the picture has fewer pixels than ours.
    """
    with course_style():
        start = time.process_time()
        figure = plt.figure(figsize=maker.size)
        made = 1000 * (time.process_time() - start)
        drawing = maker.stage(figure)
        drawn = milliseconds(lambda: drawing.draw(**values))
        saved = milliseconds(lambda: figure.savefig(io.BytesIO(), bbox_inches="tight"))
    plt.close(figure)
    return made + drawn + saved


def time_explorers(topic: str = "") -> bool:
    """Print the table, and tell whether the targets were met."""
    plt.switch_backend("Agg")
    rows = []
    for name, maker in all_explorers(topic).items():
        explorer = maker()
        start, moves, times = dict(explorer.values), tour(explorer), move_times(explorer)
        rounds = [list(itertools.islice(times, len(moves))) for _ in range(3)]
        ours = [min(same_move) for same_move in zip(*rounds, strict=True)]
        plain = statistics.median(plain_time(maker, start | dict([move])) for move in moves)
        row: dict[str, Any] = {
            "Explorer": name,
            "Median, ms": statistics.median(ours),
            "Slowest, ms": max(ours),
            "`interact`, ms": plain,
            "Speed-up": plain / statistics.median(ours),
        }
        rows.append(row)
    print_table("Explorers", rows)

    speed_up = statistics.median(row["Speed-up"] for row in rows)
    slowest = max(row["Slowest, ms"] for row in rows)
    print(f"\nMedian speed-up {speed_up:.1f} (target {LEAST_SPEED_UP}).")
    print(f"Slowest move {slowest:.0f} ms (target {MOST_MS}).")
    return speed_up >= LEAST_SPEED_UP and slowest <= MOST_MS


if __name__ == "__main__":
    sys.exit(not time_explorers(*sys.argv[1:2]))
