"""In place of nbgrader's Execute step: hand the code to `runner`, and distrust the reply."""

import contextlib
import json
import os
import re
import shutil
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.utils import is_grade, is_solution
from tqdm import tqdm
from traitlets import Bool, Integer, List, Unicode
from traitlets.config import LoggingConfigurable

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.course.grading import sandbox
from statkit.course.grading.notes import DIED, OUT_OF_TIME, UNFINISHED, Note

REPLY_LIMIT = 30_000_000  # bytes for one notebook
Results = list[dict[str, Any]]


class NoRunner(StatkitError):
    """Nothing could be run, which is no student's fault."""


@dataclass
class Job:
    """The code cells of one notebook, and the released data files in base 64."""

    cells: list[str]
    files: dict[str, str]
    roles: list[str] = field(default_factory=list)  # a teacher's is "setup", "given" or "test"
    asked: list[str] = field(default_factory=list)  # the names that the student is to define

    def went_well(self, results: Results) -> bool:
        """Whether every cell came to its end, and none failed but the student's and the tests."""
        return len(results) == len(self.cells) and all(
            result.get("status") in (["ok"] if role in ("setup", "given") else ["ok", "error"])
            for result, role in zip_longest(results, self.roles)
        )


class RunApart(LoggingConfigurable):
    """Run notebooks within limits. A cell that breaks one fails, and the later cells still run."""

    in_charge = Bool(False, help="Whether this package grades the course.").tag(config=True)
    sandbox = Bool(True, help="If False, submitted code runs as you.").tag(config=True)
    command = List(Unicode(), help="Starts the runner, if a hub provides it.").tag(config=True)
    workers = Integer(0, help="Notebooks at a time; 0 is one a core, at most 4.").tag(config=True)
    cell_seconds = Integer(30, help="Time for one cell.").tag(config=True)
    notebook_seconds = Integer(300, help="Time for all cells.").tag(config=True)
    megabytes = Integer(2048, help="Memory for each process, on Linux.").tag(config=True)

    @property
    def limits(self) -> dict[str, int]:
        names = ("cell_seconds", "notebook_seconds", "megabytes")
        return {name: getattr(self, name) for name in names}

    def run(self, jobs: list[Job], course: Path, title: str) -> Iterator[tuple[int, Results]]:
        """Yield each job's number and results, as they finish."""
        if not jobs:
            return
        command, modules = self._command(course), _modules(jobs)
        runners: dict[int, _Runner] = {}  # one for each thread

        def ask(number: int) -> tuple[int, Results | None]:
            if not (runner := runners.get(threading.get_ident())) or runner.has_ended:
                runner = runners[threading.get_ident()] = _Runner(command, modules)
            return number, runner.ask(vars(jobs[number]) | self.limits)

        def stop() -> None:
            threads.shutdown(wait=False, cancel_futures=True)
            for runner in list(runners.values()):
                runner.end()

        threads = ThreadPoolExecutor(self.workers or min(4, os.cpu_count() or 1))
        progress, left = (
            tqdm(total=len(jobs), desc=title, disable=len(jobs) == 1),
            {*range(len(jobs))},
        )
        try:
            for future in as_completed([threads.submit(ask, number) for number in sorted(left)]):
                number, results = future.result()
                if results is None:
                    break
                if jobs[number].went_well(results):
                    left.remove(number)
                    progress.update()
                    yield number, results
            stop()
            for number, results in map(ask, sorted(left)):  # alone: the machine may have been busy
                if results is None:
                    raise self._failure(runners[threading.get_ident()].said)
                progress.update()
                yield number, results
        finally:
            stop()
            progress.close()

    def _command(self, course: Path) -> list[str]:
        if self.command or not self.sandbox:
            return self.command or sandbox.RUNNER
        if not shutil.which("bwrap"):
            raise self._failure("")
        return sandbox.command(hidden=[course])

    def _failure(self, said: str) -> NoRunner:
        message = _("The runner did not start, so nothing was graded. Is the hub running?")
        if self.sandbox and not self.command:
            message = _(
                "Grading stopped, since there is no working sandbox for the students' code. "
                "Grade on Linux with bubblewrap: sudo apt-get install bubblewrap. Or accept the "
                "risk that their code reads and changes your files, the gradebook included: add "
                "the line c.RunApart.sandbox = False to the course's nbgrader_config.py."
            )
        return NoRunner(f"{message}\n{said}".strip())


def _modules(jobs: list[Job]) -> list[str]:
    """What is loaded before the clock starts: the teacher's imports, and what those load later."""
    cells = {pair for job in jobs for pair in zip(job.cells, job.roles, strict=False)}
    given = "\n".join(source for source, role in cells if role)
    modules = set(re.findall(r"(?m)^ *(?:from|import) +([\w.]+)", given))
    if "statkit" in modules:
        modules |= {"statkit.course.grading.preload", "scipy.linalg", "scipy.special"}
    if any(".plot" in source for source, _role in cells):
        modules.add("matplotlib.pyplot")
    return sorted(modules)


class _Runner:
    """A process of `runner`, kept for further jobs only if it can start them afresh."""

    def __init__(self, command: list[str], modules: list[str]) -> None:
        self.process: Any = Popen(command, stdin=PIPE, stdout=PIPE, stderr=STDOUT)
        self.said, self.has_ended = "", False
        self._send(modules)

    def ask(self, job: dict[str, Any]) -> Results | None:
        """The cells' results, or None if the job did not start."""
        backstop = threading.Timer(2 * job["notebook_seconds"] + 300, self.process.kill)
        backstop.daemon = True
        backstop.start()
        ready, room, replies, again = None, REPLY_LIMIT, [], False
        while room > 0 and (raw := self.process.stdout.readline(room)):
            room -= len(raw)
            line = raw.decode(errors="replace").strip()
            if ready and line == ready["token"]:
                again = ready["again"]
                break
            if not line.startswith('{"status"'):
                self.said = f"{self.said}{line}\n"[-2000:]
            elif not ready:
                ready = json.loads(line)
                self._send(job)
            else:
                with contextlib.suppress(ValueError, RecursionError):  # cut short
                    replies.append(json.loads(line))
        backstop.cancel()
        if not again:
            self.end()
        return replies[1 : len(job["cells"]) + 1] if replies else None  # the first says "started"

    def _send(self, message: object) -> None:
        with contextlib.suppress(OSError):  # it has ended, and its last words say why
            self.process.stdin.write(json.dumps(message).encode() + b"\n")
            self.process.stdin.flush()

    def end(self) -> None:
        self.has_ended = True
        self.process.kill()
        with contextlib.suppress(OSError), self.process:
            pass


def code_cells(nb: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in nb.cells if cell.cell_type == "code"]


def fill_in(nb: NotebookNode, results: Results) -> list[Note]:
    """Give the code cells their outputs, and say why any was stopped."""
    stops = []
    for number, cell in enumerate(code_cells(nb)):
        result = results[number] if number < len(results) else {}
        cell.execution_count = number + 1
        cell.outputs = _outputs(cell, result)
        if (status := str(result.get("status"))) not in ("ok", "error"):
            note = Note({"timeout": OUT_OF_TIME, "died": DIED}.get(status, UNFINISHED))
            cell.outputs.append(failure(str(note)))
            if not (result and is_given(cell)):  # which is no fault of the student's
                stops.append(note)
    return list(dict.fromkeys(stops))


def failure(message: str) -> NotebookNode:
    """An output that nbgrader counts as a failed test."""
    return new_output("error", ename="Failed", evalue=message, traceback=[message])


def is_test(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and is_grade(cell) and not is_solution(cell)


def is_given(cell: NotebookNode) -> bool:
    return "nbgrader" in cell.metadata and not (is_solution(cell) or is_grade(cell))


def _outputs(cell: NotebookNode, result: dict[str, Any]) -> list[NotebookNode]:
    outputs: list[NotebookNode] = []
    with contextlib.suppress(LookupError, TypeError, AttributeError):
        for output in map(_inert, result.get("outputs", [])):
            if outputs and outputs[-1].output_type == output.output_type == "stream":
                outputs[-1].text += output.text
            else:
                outputs.append(output)
    if result.get("cut"):
        outputs.append(new_output("stream", text=_("[The rest of the output was too long.]")))
    if result.get("status") == "error" and all(o.output_type != "error" for o in outputs):
        outputs.append(failure(_("The cell ended with an error.")))
    if is_test(cell) and result.get("status") != "ok":
        # nbgrader would read a result that comes before the error as the score.
        return [output for output in outputs if output.output_type != "execute_result"]
    return outputs


def _inert(output: dict[str, Any]) -> NotebookNode:
    """Keep text and PNG alone: HTML would run its scripts in the teacher's Formgrader."""
    kind = output["output_type"]
    if kind == "stream":
        # As stdout, since nbgrader fails a test for a mere warning on stderr.
        return NotebookNode(output_type=kind, name="stdout", text=as_text(output["text"]))
    if kind == "error":
        lines = [as_text(line) for line in output["traceback"]]
        return new_output(kind, ename=as_text(output["ename"]), evalue="", traceback=lines)
    data = {"text/plain": as_text(output["data"].get("text/plain", ""))}
    if "image/png" in output["data"]:
        data["image/png"] = re.sub(r"[^A-Za-z0-9+/=]", "", output["data"]["image/png"])
    return new_output(kind if kind == "execute_result" else "display_data", data=data)


def as_text(value: object) -> str:
    """Text that can be saved, even if it held half a surrogate pair."""
    return str(value).encode(errors="replace").decode()
