"""statkit beside its peers: time, agreement, memory and growth with the number of rows."""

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
from benchmarks.timing import in_new_process, median_ms, print_table


class Timing(NamedTuple):
    peer: str
    ms: float
    answer: Any
    same_method: bool


def time_peers(data: pd.DataFrame) -> dict[str, list[Timing]]:
    timings: dict[str, list[Timing]] = {name: [] for name in TASKS}
    with tempfile.TemporaryDirectory() as folder:
        rows, results = Path(folder, "data.csv"), Path(folder, "results.json")
        data.to_csv(rows, index=False)
        for package, peer in ("gam", "R"), ("mgcv", "mgcv `bam`"):
            script = Path(__file__).with_name("peers.R")
            subprocess.run(["Rscript", script, package, rows, results], check=True)
            for name, result in json.loads(results.read_text(encoding="utf-8")).items():
                timings[name].append(Timing(peer, result["ms"], result["answer"], peer == "R"))
    for name, (peer, run, same_method) in PEERS.items():
        timings[name].append(Timing(peer, *median_ms(partial(run, data, data[:100])), same_method))
    return timings


def against_peers(n: int) -> bool:
    """Print the table for n rows, and tell whether all answers agreed."""
    data, rows, all_agree = wage_like(n), [], True
    for name, peers in time_peers(data).items():
        task, fastest = TASKS[name], min(peers, key=lambda timing: timing.ms)
        ms, answer = median_ms(partial(task.run, data, data[:100]))
        spread = (data["wage"] > 250 if "logistic" in name else data["wage"]).std()
        gaps = [np.abs(np.subtract(answer, p.answer)).max() for p in peers if p.same_method]
        agrees = max(gaps) / spread <= task.tolerance
        all_agree &= agrees
        rows.append(
            {
                "Task": task.title,
                "statkit, ms": ms,
                "Fastest peer, ms": fastest.ms,
                "Peer": fastest.peer,
                "Ratio": fastest.ms / ms,
                "Difference": f"{max(gaps) / spread:.0e}" + ("" if agrees else " TOO LARGE"),
            }
            | (_growth(name, n, ms) if n >= 100_000 else {})
        )
    print_table(f"{n:,} rows", rows)
    print(f"\nGeometric mean of the ratios: {geometric_mean(row['Ratio'] for row in rows):.1f}")
    return all_agree


def _growth(name: str, n: int, ms: float) -> dict[str, float]:
    tenth = wage_like(n // 10)
    code = f"from benchmarks.tasks import *; d = wage_like({n}); TASKS[{name!r}].run(d, d[:100])"
    return {
        "Time over a tenth's": ms / median_ms(partial(TASKS[name].run, tenth, tenth[:100]))[0],
        "Peak MB": in_new_process(code)[1],
    }
