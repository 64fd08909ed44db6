"""Print the CPU seconds that read_table and pandas.read_csv take for a million rows."""

import io
import time
import timeit

import numpy as np
import pandas as pd

from statkit.data.spreadsheets import read_table

ROWS = 1_000_000

if __name__ == "__main__":
    random = np.random.default_rng(0)
    columns = {
        "ålder": random.integers(18, 80, ROWS),
        "lön": random.normal(35_000, 5_000, ROWS).round(2),
        "längd": random.normal(172, 9, ROWS).round(1),
        "ort": random.choice(["Malmö", "Växjö", "Umeå"], ROWS),
        "x": random.normal(size=ROWS),
    }
    content = pd.DataFrame(columns).to_csv(index=False, sep=";", decimal=",").encode()
    readers = {
        "pandas.read_csv": lambda: pd.read_csv(io.BytesIO(content), sep=";", decimal=","),
        "read_table": lambda: read_table(content),
        "read_table, with a title": lambda: read_table(b"Title\n" + content),
    }
    for name, read in readers.items():
        print(
            f"{name}: {min(timeit.repeat(read, timer=time.process_time, number=1, repeat=3)):.2f}"
        )
