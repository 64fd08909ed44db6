"""Run a submission's code cells, in a process apart from the gradebook.

It needs no file of the course, so it can be shut in a sandbox. It speaks lines of JSON:

    in:   the modules to load beforehand
    out:  {"status": "ready", "token": ..., "again": ...}
    in:   a job
    out:  {"status": "started"}, a line for each cell, and the token

If `again` is true it then gets ready anew. Submitted code never learns the token, so it cannot
ask for the next student's job.
"""

import base64
import contextlib
import json
import multiprocessing
import os
import secrets
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

from statkit.course.grading import sandbox
from statkit.course.grading.shell import load, serve


class Kernel:
    """A process that runs cells, and that is killed, not interrupted, when one overstays."""

    def __init__(self, *arguments: object) -> None:
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self.pipe, other_end = context.Pipe()
        self.process = context.Process(target=serve, args=(other_end, *arguments))
        self.process.start()
        other_end.close()
        while "status" not in json.loads(self.pipe.recv_bytes()):  # IPython may warn as it starts
            pass

    def run(self, cell: tuple, deadline: float) -> dict[str, Any]:
        """Return a cell's outputs and its status: "ok", "error", "timeout" or "died"."""
        outputs: list[dict] = []
        try:
            self.pipe.send_bytes(json.dumps(cell).encode())
            while (left := deadline - time.monotonic()) > 0 and self.pipe.poll(left):
                message = json.loads(self.pipe.recv_bytes())
                if "status" in message:
                    return message | {"outputs": outputs}
                outputs.append(message)
        except (EOFError, OSError, ValueError):
            return {"status": "died", "outputs": outputs}
        return {"status": "timeout", "outputs": outputs}

    def kill(self) -> None:
        if sys.platform != "win32":  # with what it has started
            with contextlib.suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()


def run_cells(job: dict[str, Any], start: Callable[[], Kernel]) -> Iterator[dict[str, Any]]:
    """Yield each cell's result, until the notebook's time is up. Imports are off the clock."""
    kernel, left, finished = start(), job["notebook_seconds"], []
    try:
        yield {"status": "started"}
        for cell in zip_longest(job["cells"], job["roles"]):
            if left <= 0:
                return
            is_timed, began = cell[1] != "setup", time.monotonic()
            seconds = min(left, job["cell_seconds"]) if is_timed else job["notebook_seconds"]
            result = kernel.run(cell, began + seconds)
            left -= is_timed * (time.monotonic() - began)
            yield result
            if result["status"] in ("ok", "error"):
                finished.append(cell)
            elif left > 0:  # the later tasks still count: rebuild what they rely on
                kernel.kill()
                kernel, began = start(), time.monotonic()
                for earlier in finished:
                    kernel.run(earlier, began + left)
                left -= time.monotonic() - began
    finally:
        kernel.kill()


def run_job(modules: list[str]) -> None:
    job = json.loads(sys.stdin.buffer.readline())
    if sys.platform == "linux":
        import resource

        limits = {resource.RLIMIT_DATA: job["megabytes"] * 2**20, resource.RLIMIT_CORE: 0}
        if sandbox.SHOWN in os.environ:
            limits[resource.RLIMIT_NPROC] = 64
        for kind, limit in limits.items():
            with contextlib.suppress(ValueError):  # a lower limit is already in force
                resource.setrlimit(kind, (limit, limit))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, content in job["files"].items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(base64.b64decode(content))
        for result in run_cells(job, partial(Kernel, folder, modules, job["asked"])):
            print(json.dumps(result), flush=True)


def _run_job_afresh(modules: list[str]) -> None:
    sandbox.start_afresh()
    sys.modules["numpy.random"].seed()
    # The child is the first of its own processes, so all the others end when it does.
    if not _succeeds(_fork(partial(run_job, modules))):
        raise ChildProcessError


def _fork(work: Callable[[], None]) -> int:
    if child := os.fork():
        return child
    try:
        work()
    except BaseException:
        os._exit(1)
    os._exit(0)


def _succeeds(child: int) -> bool:
    return os.waitpid(child, 0)[1] == 0


def main() -> None:
    # Each further thread of the linear algebra would count against the memory limit.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    os.environ.update(MPLBACKEND="module://matplotlib_inline.backend_inline")
    wanted = json.loads(sys.stdin.buffer.readline())
    again = sandbox.SHOWN in os.environ and _succeeds(_fork(sandbox.start_afresh))
    # With NumPy here, libraries that the sandbox lacks stop the grading and are no student's zero.
    import numpy.random  # noqa: F401

    load(wanted if again else [])
    while True:
        child = _fork(partial(_run_job_afresh, wanted)) if again else None
        token = secrets.token_hex(16)
        print(json.dumps({"status": "ready", "token": token, "again": again}), flush=True)
        if child is None:
            run_job(wanted)
        elif not _succeeds(child):
            return
        print(token, flush=True)
        if not again:
            return


if __name__ == "__main__":
    main()
