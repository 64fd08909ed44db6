"""Running a notebook, and filling the numbers that it computes into its prose."""

import ast
import os
import re
import subprocess
import tempfile

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.course import prose
from statkit.course.outputs import plain

_SECONDS_A_CELL = 600
_FORMAT = re.compile(r"(.+?)(?::([+,]*(?:\.\d+)?[defg%]?))?")


def execute(notebook: NotebookNode) -> None:
    """Run the cells in a fresh kernel of this Python, whichever kernels the user has."""
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook, manager, timeout=_SECONDS_A_CELL, record_timing=False, coalesce_streams=True
    )
    with tempfile.TemporaryDirectory(prefix="statkit-", ignore_cleanup_errors=True) as empty:
        # The user's IPython profile and plotting backend must not shape the outputs.
        env = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
        env |= {"IPYTHONDIR": empty, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        with client.setup_kernel(cwd=empty, env=env, cleanup_kc=True, stderr=subprocess.DEVNULL):
            problems = []
            for index, cell in enumerate(notebook.cells):
                if cell.cell_type == "code":
                    _run(client, cell, index)
                else:
                    problems += [f"[{cell.id}] {problem}" for problem in _fill(client, cell)]
    if problems:
        raise StatkitError("\n".join(problems))
    notebook.cells = [cell for cell in notebook.cells if cell.source]


def _run(client: NotebookClient, cell: NotebookNode, index: int) -> None:
    try:
        client.execute_cell(cell, index, execution_count=client.code_cells_executed + 1)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise StatkitError(f"[{cell.id}] {plain(str(error)).strip()}") from None


def _fill(client: NotebookClient, cell: NotebookNode) -> list[str]:
    """Fill in a prose cell and test its claims. Return what went wrong."""
    placeholders = prose.PLACEHOLDER.findall(cell.source)
    claims = cell.metadata.pop("claims", [])
    expressions = {claim: f"bool({claim})" for claim in claims}
    formats = {}
    for placeholder in placeholders:
        expression, formats[placeholder] = _FORMAT.fullmatch(placeholder).groups("")  # type: ignore[union-attr]
        expressions[placeholder] = f"__builtins__.format(({expression}), {formats[placeholder]!r})"
    if not expressions:
        return []

    assert client.kc is not None
    reply = client.wait_for_reply(client.kc.execute("", silent=True, user_expressions=expressions))
    assert reply is not None
    values, problems = {}, []
    for text, answer in reply["content"]["user_expressions"].items():
        if answer["status"] != "ok":
            problems.append(f"{text}: {answer['ename']}: {answer['evalue']}")
            continue
        value = ast.literal_eval(answer["data"]["text/plain"])
        if value is False:
            problems.append(_("The claim {claim} is false.", claim=text))
        elif value in ("nan", "inf", "-inf", "None"):
            problems.append(_("{placeholder} gives {value}.", placeholder=text, value=value))
        elif formats.get(text) == "" and re.fullmatch(r"-?\d+\.\d+(e.\d+)?", value):
            problems.append(_("{placeholder} needs a format, such as :.3f.", placeholder=text))
        else:
            values[text] = re.sub(r"^-(?=0\.?0*%?$)", "", str(value))  # no "-0.00"
    if not problems:
        cell.source = prose.fill(cell.source, values)
    return problems
