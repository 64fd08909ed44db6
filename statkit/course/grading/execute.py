"""In place of nbgrader's Execute step: hand the code to `runner`, and distrust the reply."""

import base64
import contextlib
import json
import re
import sys
import tempfile
import threading
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_grade, is_solution
from traitlets import Integer, List, Unicode

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.course.grading.notes import add_note, in_language_of

REPLY_LIMIT = 30_000_000  # bytes for one notebook


class RunApart(NbGraderPreprocessor):
    """Run a notebook within limits. A cell that breaks one fails, and the later cells still run."""

    command = List(
        Unicode(),
        [sys.executable, "-P", str(Path(__file__).with_name("runner.py"))],
        help="Starts the runner. A hub names one in a sandbox.",
    ).tag(config=True)
    cell_seconds = Integer(30, help="Time for one cell.").tag(config=True)
    notebook_seconds = Integer(300, help="Time for all cells.").tag(config=True)
    megabytes = Integer(2048, help="Memory for each process, on Linux.").tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
        cells = [cell for cell in nb.cells if cell.cell_type == "code"]
        exporter: Any = self.parent
        files = _data_files(exporter.parent.coursedir, resources["nbgrader"]["assignment"])
        results = self._run([cell.source for cell in cells], files)
        results += [{"status": "skipped"}] * (len(cells) - len(results))
        with in_language_of(resources):
            for number, (cell, result) in enumerate(zip(cells, results, strict=False), start=1):
                cell.execution_count = number
                cell.outputs = _outputs(cell, result)
                if reason := self._stopped(result):
                    cell.outputs.append(failure(reason))
                    add_note(nb, reason, self.log)
        return nb, resources

    def _run(self, sources: list[str], files: dict[str, str]) -> list[dict[str, Any]]:
        job = {
            "cells": sources,
            "files": files,
            "cell_seconds": self.cell_seconds,
            "notebook_seconds": self.notebook_seconds,
            "megabytes": self.megabytes,
        }
        reply = self._ask(json.dumps(job).encode())
        lines = [line for line in reply.splitlines() if line.startswith('{"status"')]
        if not lines:  # not the student's fault, so no grade is recorded
            message = _("The runner did not start, so nothing was graded. Is the hub running?")
            raise StatkitError(f"{message}\n{reply}")
        results = []
        with contextlib.suppress(ValueError):  # a reply that was cut short
            for line in lines[1:]:
                results.append(json.loads(line))
        return results

    def _ask(self, job: bytes) -> str:
        with tempfile.TemporaryFile() as request:
            request.write(job)
            request.seek(0)
            with Popen(self.command, stdin=request, stdout=PIPE, stderr=STDOUT) as runner:
                assert runner.stdout
                backstop = threading.Timer(self.notebook_seconds + 90, runner.kill)
                backstop.start()
                try:
                    return runner.stdout.read(REPLY_LIMIT).decode(errors="replace")
                finally:
                    backstop.cancel()
                    runner.kill()

    def _stopped(self, result: dict[str, Any]) -> str | None:
        if result.get("status") in ("ok", "error"):
            return None
        if result.get("status") == "timeout":
            return _("A cell ran out of time and was stopped. Is there a loop that never ends?")
        if result.get("status") == "died":
            return _("A cell ended Python itself, perhaps by using too much memory.")
        return _("The notebook reached its limit of time or output before all cells had run.")


def failure(message: str) -> NotebookNode:
    """An output that nbgrader counts as a failed test."""
    return new_output("error", ename="Failed", evalue=message, traceback=[message])


def is_test(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and is_grade(cell) and not is_solution(cell)


def _data_files(course: CourseDirectory, assignment: str) -> dict[str, str]:
    """The files that were released. One of the student's could pose as a library, unseen."""
    folder = Path(course.format_path(course.release_directory, ".", assignment))
    return {
        path.relative_to(folder).as_posix(): base64.b64encode(path.read_bytes()).decode()
        for path in folder.rglob("*")
        if path.is_file() and path.suffix != ".ipynb"
    }


def _outputs(cell: NotebookNode, result: dict[str, Any]) -> list[NotebookNode]:
    outputs = []
    for output in result.get("outputs", []):
        with contextlib.suppress(LookupError, TypeError):
            outputs.append(_inert(output))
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
        return new_output(kind, name="stdout", text=str(output["text"]))
    if kind == "error":
        lines = [str(line) for line in output["traceback"]]
        return new_output(kind, ename=str(output["ename"]), evalue="", traceback=lines)
    data = {"text/plain": str(output["data"]["text/plain"])}
    if "image/png" in output["data"]:
        data["image/png"] = re.sub(r"[^A-Za-z0-9+/=]", "", output["data"]["image/png"])
    return new_output(kind if kind == "execute_result" else "display_data", data=data)
