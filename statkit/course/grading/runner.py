"""Run a submission's code cells, in a process apart from the gradebook.

Reads one job, as JSON, from standard input. Writes a line once the kernel has started, then a
line of JSON for each cell. It needs no file of the course, so a hub can shut it in a sandbox.
"""

import base64
import contextlib
import json
import os
import queue
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jupyter_client.manager import start_new_kernel

OUTPUTS = {"stream", "display_data", "execute_result", "error"}
OUTPUT_LIMIT = 500_000  # characters for one cell


class Kernel:
    """A Python kernel that is killed, not interrupted, when a cell overstays."""

    def __init__(self, folder: str) -> None:
        self.manager, self.client = start_new_kernel(
            cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )

    def run(self, source: str, deadline: float) -> dict[str, Any]:
        """Return a cell's outputs and its status: "ok", "error", "timeout" or "died"."""
        request = self.client.execute(source, allow_stdin=False, stop_on_error=False)
        outputs, size, status = [], 0, "timeout"
        while time.monotonic() < deadline:
            try:
                message = self.client.get_iopub_msg(timeout=0.2)
            except queue.Empty:
                if self.manager.is_alive():
                    continue
                status = "died"
                break
            kind, content = message["msg_type"], message["content"]
            if message["parent_header"].get("msg_id") != request:
                continue
            if kind == "status" and content["execution_state"] == "idle":
                status = self._status(request)
                break
            if kind in OUTPUTS and size <= OUTPUT_LIMIT:
                output = {**content, "output_type": kind}
                size += len(json.dumps(output, default=str))
                if size <= OUTPUT_LIMIT:
                    outputs.append(output)
        return {"status": status, "outputs": outputs, "cut": size > OUTPUT_LIMIT}

    def _status(self, request: str) -> str:
        with contextlib.suppress(queue.Empty):
            while True:
                reply = self.client.get_shell_msg(timeout=5)
                if reply["parent_header"].get("msg_id") == request:
                    return "ok" if reply["content"]["status"] == "ok" else "error"
        return "died"

    def kill(self) -> None:
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)


def run_cells(job: dict[str, Any], folder: str) -> Iterator[dict[str, Any]]:
    """Yield each cell's result, until the notebook's time is up."""
    kernel = Kernel(folder)
    end = time.monotonic() + job["notebook_seconds"]
    finished = []
    try:
        yield {"status": "started"}
        for source in job["cells"]:
            if time.monotonic() > end:
                return
            result = kernel.run(source, min(end, time.monotonic() + job["cell_seconds"]))
            yield result
            if result["status"] in ("ok", "error"):
                finished.append(source)
                continue
            # The later tasks still count: rebuild what they rely on in a new kernel.
            kernel.kill()
            kernel = Kernel(folder)
            for earlier in finished:
                kernel.run(earlier, end)
    finally:
        kernel.kill()


def main() -> None:
    job = json.load(sys.stdin)
    # Each further thread of the linear algebra would count against the memory limit.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # a lower limit is already in force
            resource.setrlimit(resource.RLIMIT_DATA, (job["megabytes"] * 2**20,) * 2)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, content in job["files"].items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(base64.b64decode(content))
        for result in run_cells(job, folder):
            print(json.dumps(result, default=str), flush=True)


if __name__ == "__main__":
    main()
