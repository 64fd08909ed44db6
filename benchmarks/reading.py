"""`read_table` beside pandas."""

import csv
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from timeit import timeit
from typing import Any

import numpy as np
import pandas as pd

import statkit as sk
from benchmarks.tasks import wage_like
from benchmarks.timing import print_table

Files = Iterator[tuple[str, Path, Callable[[], Any]]]  # a name, a file, and a peer that reads it


def _ms(run: Callable[[], Any]) -> float:
    return 1000 * timeit(run, number=1)


def _text_files(path: Path, n: int) -> Files:
    """pandas is told each file's layout, and leaves the times as text."""
    data = wage_like(n)
    gaps = data.mask(np.random.default_rng(0).random(data.shape) < 0.02)
    ids = pd.Series([f"P{i:07}" for i in range(n)], name="id")
    times = pd.Series(pd.date_range("2020", periods=n, freq="min"), name="time")
    files: dict[str, tuple[str, pd.DataFrame, dict[str, Any]]] = {
        "plain": ("", data, {}),
        "a title row": ("A title\n", data, {}),
        "quotes": ("", data, {"quoting": csv.QUOTE_ALL}),
        "whole numbers": ("", data.round().astype({"wage": int, "age": int, "year": int}), {}),
        "gaps in every column": ("", gaps, {}),
        "Swedish, with a title and gaps": ("Löner\n\n", gaps, {"sep": ";", "decimal": ","}),
        "an id in each row": ("", pd.concat([ids, data], axis="columns"), {}),
        "a time in each row": ("", pd.concat([times, data], axis="columns"), {}),
    }
    for name, (title, table, options) in files.items():
        path.write_bytes((title + table.to_csv(index=False, **options)).encode())
        yield name, path, partial(pd.read_csv, path, skiprows=title.count("\n"), **options)


def against_pandas() -> None:
    """Time the two in turns, and keep the best of five."""
    rows = []
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for name, path, peer in _text_files(Path(folder) / "data.csv", 1_000_000):
            times = [(_ms(partial(sk.read_table, path)), _ms(peer)) for _ in range(5)]
            ours, theirs = np.min(times, axis=0)
            rows.append({"File": name, "Ours": ours, "pandas": theirs, "Ratio": ours / theirs})
    print_table("Reading a million rows, ms", rows)
