"""Seconds from `python start.py` in a fresh download until lesson 0 is on the screen.

python -m benchmarks.start    It installs the last commit. Nothing is cached. Needs Chromium.
"""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from tests.browser.jupyterlab import OFFLINE, find_browser
from tests.browser.test_a_students_week import address_opened_by


def measure(folder: Path, page) -> str:
    archive = subprocess.check_output(["git", "archive", "HEAD"])
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder / "clone", filter="data")
    config = {"LabApp": {"open_browser": False}, "ServerApp": {"port": 0, "ip": "127.0.0.1"}}
    (folder / "jupyter_server_config.json").write_text(json.dumps(config))
    own = ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "MPLCONFIGDIR"]
    environment = os.environ | dict.fromkeys([*own, "PIP_CACHE_DIR"], str(folder))
    environment |= {"UV_CACHE_DIR": str(folder / "uv"), "PYTHONPATH": ""}
    python = Path(sys.base_prefix) / ("python.exe" if os.name == "nt" else "bin/python3")
    command = [python, "clone/start.py", "course", "--lang", "sv"]
    began = time.monotonic()
    start = psutil.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)
    try:
        address = address_opened_by(start, folder, patience=900)
        served = time.monotonic() - began
        page.goto(address)
        page.locator(".jp-RenderedMarkdown h1").first.wait_for(timeout=300_000)
        shown = time.monotonic() - began
        return f"server {served:.1f} s, lesson 0 {shown:.1f} s"
    finally:
        for child in start.children():
            child.terminate()
        start.wait()


if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=OFFLINE)
        temporary = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)  # a kernel lingers
        with temporary as folder:
            print(measure(Path(folder), browser.new_page()))
