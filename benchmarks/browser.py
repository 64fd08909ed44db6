"""Lesson 7 on the published site, served from this machine without compression.

Set STATKIT_PYODIDE to a Pyodide distribution.
"""

import os
import sys
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

import pandas as pd

from statkit.course.publishing.site import publish
from tests.browser import site

LESSON, ROUNDS = "07-splines", 3


def time_browser() -> None:
    if not os.environ.get("STATKIT_PYODIDE"):
        print("\nThe browser is not timed, since STATKIT_PYODIDE is not set.")
        return
    ways = {"JupyterLite": _in_jupyterlite, "The lesson's page": _on_the_page}
    with tempfile.TemporaryDirectory() as folder:
        with redirect_stdout(sys.stderr):
            publish(Path(__file__).parents[1] / "lectures", Path(folder), site.find_pyodide())
        visits = [_visits(folder, ways[way]) | {"way": way} for way in [*ways] * ROUNDS]
    print(f"\nUntil lesson 7's lift_a_point is live; medians of {ROUNDS} interleaved rounds")
    print(pd.DataFrame(visits).groupby("way").median().round(1).to_string())


def _visits(folder, arrive):
    found = {}
    with (
        site.serving(folder) as server,
        tempfile.TemporaryDirectory() as profile,
        site.chromium(profile) as browser,
    ):
        page = browser.new_page()
        page.set_default_timeout(600_000)
        for visit in ("first", "next"):
            start = time.monotonic()
            site.move(arrive(page, server.address))
            found[f"{visit} visit, s"] = time.monotonic() - start
            found[f"{visit} visit, MB"] = site.megabytes(server)
    return found


def _in_jupyterlite(page, address):
    page.goto(f"{address}run/lab/index.html?path=en/{LESSON}.ipynb")
    site.wait_for_kernel(page)
    sources = [cell["source"] for cell in site.cells_of(page)]
    site.run_cell(page, next(i for i, code in enumerate(sources) if code.endswith("_a_point()")))
    return page.locator(".jp-mod-active .statkit-live .statkit-explorer")


def _on_the_page(page, address):
    page.goto(f"{address}en/{LESSON}.html")
    return page.locator(".explorer[data-explorer*='\"lift_a_point\"']").first
