"""IPython, as a notebook's cells know it, reporting through a pipe.

A Jupyter kernel would take longer to start than most submissions take to run.
"""

import base64
import builtins
import io
import json
import os
import sys
from contextlib import suppress
from importlib import import_module
from symtable import symtable
from types import ModuleType
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

OUTPUT_LIMIT = 500_000  # characters for one cell


class Outputs(io.TextIOBase):
    """Sends a cell's outputs as they come, until they pass the limit."""

    encoding = "utf-8"

    def __init__(self, pipe: Any) -> None:
        self.pipe, self.size = pipe, 0

    def write(self, text: str) -> int:
        if text:
            self.send("stream", text=text)
        return len(text)

    def send(self, kind: str, **content: Any) -> None:
        if self.size <= OUTPUT_LIMIT:
            message = json.dumps({"output_type": kind, **content}, default=_as_text).encode()
            self.size += len(message)
            if self.size <= OUTPUT_LIMIT:
                self.pipe.send_bytes(message)

    def finish(self, status: str, error: BaseException | None = None) -> None:
        causes = {"wrong": AssertionError, "missing": ImportError | OSError | EOFError}
        cause = next((name for name, kind in causes.items() if isinstance(error, kind)), "")
        message = {"status": status, "cause": cause, "cut": self.size > OUTPUT_LIMIT}
        self.pipe.send_bytes(json.dumps(message).encode())
        self.size = 0


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


def bound(source: str) -> set[str]:
    """The names that a cell defines or imports."""
    try:
        table = symtable(TransformerManager().transform_cell(source), "cell", "exec")
    except SyntaxError:
        return set()
    return {each.get_name() for each in table.get_symbols() if each.is_local()}


def load(modules: list[str]) -> None:
    for module in modules:
        with suppress(Exception):  # the cell that imports it will say why
            import_module(module)


def _run_teachers(shell: Any, source: str, role: str, given: dict, asked: list[str]) -> Any:
    """Run a cell in which `list` or `np` is what the teacher meant, whatever the student's is.

    `given` is what the teacher's cells have defined, and `asked` what the student is to define.
    """
    students, own, defines = shell.user_module, shell.user_ns, bound(source)
    meant = {name: value for name, value in vars(builtins).items() if name[0] != "_"} | given
    changed = {name for name in own if own[name] is not meant.get(name)} - set(asked)
    reused, names = changed & {*meant, *defines}, own
    if reused:  # in a copy, since the student's functions may need their own
        shell.user_module = ModuleType("__main__")
        shell.user_ns = names = vars(shell.user_module)
        names.update(own | {name: meant[name] for name in reused & set(meant)})
    result = shell.run_cell(source, store_history=True)
    shell.user_module, shell.user_ns = students, own
    for name in defines & set(names):
        given[name] = names[name]
        if role != "test" or name not in reused:
            own[name] = names[name]
    return result


def serve(pipe: Any, folder: str, modules: list[str], asked: list[str]) -> None:
    """Run each cell that comes through the pipe."""
    outputs = Outputs(pipe)

    class Result(DisplayHook):
        def write_output_prompt(self) -> None:
            pass

        def write_format_data(self, format_dict: dict, md_dict: Any = None) -> None:
            outputs.send("execute_result", data=format_dict)

    class Display(DisplayPublisher):
        def publish(self, data: dict, *_args: Any, **_options: Any) -> None:
            outputs.send("display_data", data=data)

    class Shell(InteractiveShell):
        def _showtraceback(self, etype: Any, evalue: Any, stb: list[str]) -> None:
            outputs.send("error", ename=etype.__name__, traceback=stb)

        def ask_exit(self) -> None:
            pass

        def enable_gui(self, gui: Any = None) -> None:  # for %matplotlib inline
            pass

    if sys.platform != "win32":
        os.setsid()
    for stream in range(3):  # standard output carries the runner's reply
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    os.chdir(folder)
    os.environ.update(IPYTHONDIR=folder, COLUMNS="1000")  # or pandas leaves out columns
    sys.path.append("")
    sys.stdout = sys.stderr = outputs
    config = Config(HistoryManager={"enabled": False})
    config.DisplayFormatter.active_types = ["text/plain", "image/png"]
    shell = Shell.instance(config=config, displayhook_class=Result, display_pub_class=Display)
    load(modules)
    outputs.finish("ready")
    given: dict[str, Any] = {}
    while True:
        source, role = json.loads(pipe.recv_bytes())
        if role:
            result = _run_teachers(shell, source, role, given, asked)
        else:
            result = shell.run_cell(source, store_history=True)
        outputs.finish("ok" if result.success else "error", result.error_in_exec)
