"""Showing something live in a notebook, so that the notebook can be saved and opened again."""

import gc
import json
import uuid
from pathlib import Path
from typing import Any, ClassVar, Protocol

import anywidget
import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import display

from statkit.teaching.outputs import saved_metadata

FRONT = Path(__file__).parent / "front"
STYLES = ("panel.css", "workbench.css")
Json = dict[str, Any]


class Hosted(Protocol):
    """What a notebook can host. `session.Session` is one."""

    script: str  # a module in front/ that exports `mount`; its style sheet is in `STYLES`
    name: str  # the key of its state in the cell's metadata
    shown: Any  # the value of the cell

    @property
    def spec(self) -> Json:
        """What `mount` needs, and that never changes."""

    def answer(self, message: Json, attached: bytes = b"") -> tuple[Json, bytes]:
        """Return a frame and its picture. A frame's "saved" is kept with the notebook.

        The saved output is renewed if there is a picture, or the frame says "changed".
        """

    def restore(self, saved: Json) -> None:
        """Take back what an earlier frame saved."""

    def still(self, png: str) -> dict[str, str]:
        """Return the data of the output that is saved. The browser fills in an empty `png`."""

    def output(self) -> tuple[Json, Json]:
        """Return the data and the metadata of the first output."""

    def close(self) -> None:
        """Free memory, since the cell has been run again."""


def show(session: Hosted) -> None:
    """Show a still picture, which a widget makes live wherever somebody is watching."""
    shell: Any = get_ipython()
    kernel = getattr(shell, "kernel", None)
    request = (kernel and kernel.get_parent()) or {}
    about_cell = request.get("metadata", {})
    for metadata in [*saved_metadata(shell), about_cell]:
        if saved := metadata.get("statkit", {}).get("saved", {}).get(session.name):
            # Under Pyodide a null arrives as an object of its own.
            session.restore(json.loads(json.dumps(saved, default=lambda _null: None)))
    # nbconvert, nbval and the build say that nobody can answer a prompt. Nor can anybody drag.
    if kernel is None or request.get("content", {}).get("allow_stdin") is False:
        data, metadata = session.output()
        display(data, metadata=metadata, raw=True)
        return

    cell = about_cell.get("cellId") or about_cell.get("colab", {}).get("cell_id")
    Live(session, cell or request.get("content", {}).get("code"), shell).show()


class Live(anywidget.AnyWidget):
    """Carries a session's messages to and from `front/jupyter.js`, until its cell is run again."""

    _esm = traitlets.Unicode().tag(sync=True)
    _css = traitlets.Unicode().tag(sync=True)
    # A layout is a second widget, and that of ipywidgets 7 is unknown to today's front ends.
    layout = traitlets.Any()
    token = traitlets.Unicode().tag(sync=True)
    spec = traitlets.Dict().tag(sync=True)
    latest = traitlets.Dict().tag(sync=True)
    _open: ClassVar[list["Live"]] = []

    def __init__(self, session: Hosted, cell: object, shell: Any) -> None:
        self._session, self._cell, self._shell = session, cell, shell
        self._run = shell.execution_count
        self._saved: Json | None = None
        for old in [each for each in self._open if each._cell == cell and each._run != self._run]:
            if old._session.name == session.name and old._saved:
                session.restore(old._saved)
            old._end()
        script = FRONT / session.script
        super().__init__(
            _esm="\n".join(path.read_text("utf-8") for path in (script, FRONT / "jupyter.js")),
            # anywidget keeps one style sheet for the whole class: that of the latest widget.
            _css="\n".join((FRONT / name).read_text("utf-8") for name in STYLES),
            token=uuid.uuid4().hex,
            spec=session.spec,
            latest=self._answer({}, b""),
        )
        self._open.append(self)
        self.on_msg(self._receive)

    def show(self, update: bool = False) -> None:
        data, metadata = self._session.output()
        view, for_host = self._repr_mimebundle_()  # type: ignore[misc]
        saved = {self._session.name: self._saved}
        metadata |= for_host | {"statkit": {"live": self.token, "saved": saved}}
        display(view | data, metadata=metadata, raw=True, display_id=self.token, update=update)

    def _receive(self, _widget: object, content: Json, buffers: list[memoryview]) -> None:
        if "keep" in content:
            self.show(update=True)
        else:
            answer = self._answer(json.loads(content["message"]), b"".join(buffers))
            self.latest = answer | {"id": content["id"]}

    def _answer(self, message: Json, attached: bytes) -> Json:
        frame, image = self._session.answer(message, attached)
        still = self._session.still("") if image or frame.get("changed") else None
        self._saved = frame.get("saved")
        # As text, since Pyodide turns neither None into null nor null into None.
        return {"frame": json.dumps(frame), "image": image, "still": still}

    def _end(self) -> None:
        self._open.remove(self)
        self.close()
        self._session.close()
        results = self._shell.user_ns.get("Out", {})  # the value of every cell that was ever run
        for number in [n for n, value in results.items() if value is self._session.shown]:
            del results[number]
            self._shell.del_var(f"_{number}", by_name=True)
        del self._session
        gc.collect()  # a figure is full of cycles, and Python counts objects, not megabytes
