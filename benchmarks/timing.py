"""How every benchmark measures."""

import contextlib
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import pandas as pd
import psutil

BUDGET_SECONDS, MOST_RUNS, ONCE_FROM_SECONDS = 0.4, 300, 4


def median_ms(run: Callable[[], Any]) -> tuple[float, Any]:
    """Return the median wall time after a warm-up, and the result. A slow call runs once."""
    times: list[float] = []
    while len(times) < 2 or (sum(times[1:]) < BUDGET_SECONDS and len(times) < MOST_RUNS):
        start = time.perf_counter()
        result = run()
        times.append(time.perf_counter() - start)
        if times[0] > ONCE_FROM_SECONDS:
            return 1000 * times[0], result
    return 1000 * statistics.median(times[1:]), result


def in_new_process(code: str) -> tuple[float, float]:
    """Run Python code on its own. Return its seconds, and its peak memory in MB."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-W", "ignore", "-c", code], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.001)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, code)
    return time.perf_counter() - start, peak / 1e6


def print_table(title: str, rows: list[dict[str, Any]]) -> None:
    """Print a table in Markdown, as the docs have it."""
    table = pd.DataFrame(rows).map(_written).to_markdown(index=False, disable_numparse=True)
    print(f"\n### {title}\n\n{table}", flush=True)


def _written(value: Any) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 3 else f"{value:.2f}"
