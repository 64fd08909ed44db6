"""statkit beside its peers: time and agreement."""

import json
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from benchmarks.python_peers import PEERS
from benchmarks.tasks import TASKS, wage_like
from benchmarks.timing import median_ms, print_table

MANY_ROWS = 100_000


class Timing(NamedTuple):
    peer: str
    ms: float
    answer: Any
    same_method: bool


class Race(NamedTuple):
    ms: float
    fastest: Timing
    difference: float  # from the peers with the same method, in sd of the response

    @property
    def ratio(self) -> float:
        return self.fastest.ms / self.ms


def time_in_r(tasks: str, data: pd.DataFrame) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        rows, results = Path(folder, "data.bin"), Path(folder, "results.json")
        data.to_numpy(float).tofile(rows)
        script = Path(__file__).with_name("peers.R")
        subprocess.run(["Rscript", script, tasks, rows, results, *data.columns], check=True)
        return json.loads(results.read_text(encoding="utf-8"))


def time_peers(data: pd.DataFrame) -> dict[str, list[Timing]]:
    timings: dict[str, list[Timing]] = {name: [] for name in TASKS}
    numbers = data.assign(education=data["education"].cat.codes)
    for package, peer in ("gam", "R"), ("mgcv", "mgcv `bam`"):
        for name, result in time_in_r(package, numbers).items():
            timings[name].append(Timing(peer, result["ms"], result["answer"], peer == "R"))
    for name, (peer, run, same_method) in PEERS.items():
        if peer != "pyGAM" or len(data) < MANY_ROWS:  # there it is slower than `bam`
            timing = median_ms(partial(run, data, data[:100]))
            timings[name].append(Timing(peer, *timing, same_method))
    return timings


def _races(data: pd.DataFrame) -> dict[str, Race]:
    races = {}
    for name, peers in time_peers(data).items():
        ms, answer = median_ms(partial(TASKS[name].run, data, data[:100]))
        spread = (data["wage"] > 250 if "logistic" in name else data["wage"]).std()
        gaps = [np.abs(np.subtract(answer, p.answer)).max() for p in peers if p.same_method]
        races[name] = Race(ms, min(peers, key=lambda timing: timing.ms), max(gaps) / spread)
    return races


def against_peers(n: int) -> bool:
    """Print each task on the kind of x that suits statkit least. Tell whether all agreed."""
    kinds = ["rounded", "distinct"] if n >= MANY_ROWS else ["whole", "rounded", "distinct"]
    by_kind = {kind: _races(wage_like(n, kind)) for kind in kinds}
    rows: list[dict[str, Any]] = []
    all_agree = True
    for name, task in TASKS.items():
        worst = min(kinds, key=lambda kind: by_kind[kind][name].ratio)
        race = by_kind[worst][name]
        difference = max(races[name].difference for races in by_kind.values())
        agrees = difference <= task.tolerance
        all_agree &= agrees
        rows.append(
            {
                "Task": task.title,
                "x": worst,
                "statkit, ms": race.ms,
                "Fastest peer, ms": race.fastest.ms,
                "Peer": race.fastest.peer,
                "Ratio": race.ratio,
                "Difference": f"{difference:.0e}" + ("" if agrees else " TOO LARGE"),
            }
        )
    print_table(f"{n:,} rows", rows)
    means = (
        f"{kind} {geometric_mean(race.ratio for race in races.values()):.1f}"
        for kind, races in by_kind.items()
    )
    lowest = geometric_mean(row["Ratio"] for row in rows)
    print(f"\nGeometric mean of these ratios: {lowest:.1f}. By kind of x: {', '.join(means)}.")
    return all_agree
