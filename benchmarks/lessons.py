"""The course as students and teachers run it: each lesson in a fresh kernel, and the commands."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import nbformat
import psutil
from nbclient import NotebookClient

from benchmarks.timing import print_table

ROOT = Path(__file__).parents[1]


def time_lessons(language: str = "ko") -> None:
    rows = [_run(path) for path in sorted((ROOT / "notebooks" / language).glob("[0-9]*.ipynb"))]
    print_table("Lessons, from the kernel's start to the last cell", rows)


def _run(path: Path) -> dict[str, Any]:
    sizes = []

    def note_memory(**cell: Any) -> None:
        sizes.append(psutil.Process(client.km.provisioner.pid).memory_info().rss / 1e6)

    client = NotebookClient(nbformat.read(path, 4), on_cell_executed=note_memory)
    start = time.perf_counter()
    with client.setup_kernel(stderr=subprocess.DEVNULL):
        for index, cell in enumerate(client.nb.cells):
            client.execute_cell(cell, index)
        seconds = time.perf_counter() - start
    return {"Lesson": path.stem, "Seconds": seconds, "Kernel, MB": max(sizes)}


def time_commands() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for command in "lab copy --no-launch", "build 04 --check", "build --check", "publish site":
            words = [str(Path(folder, w)) if w in ("copy", "site") else w for w in command.split()]
            start = time.perf_counter()
            program = [sys.executable, "-m", "statkit", *words]
            subprocess.run(program, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
            rows.append({"Command": f"`statkit {command}`", "Seconds": time.perf_counter() - start})
    print_table("Commands", rows)
