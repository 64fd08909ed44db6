"""All that the student has done on the bench, in the form that a notebook keeps."""

import copy
from dataclasses import dataclass, field, replace
from typing import Any

from statkit.data.arguments import Options
from statkit.teaching.workbench.study import Choices

Json = dict[str, Any]


@dataclass
class State:
    called: Json  # the arguments of `Workbench`: "file", "is_frame" and "options"
    file: str | None = None
    options: Options = field(default_factory=dict)
    sheets: list[str] = field(default_factory=list)
    choices: Choices = field(default_factory=Choices)
    compared: bool = False
    words: dict[str, str] = field(default_factory=dict)
    uploading: str = ""  # the name of a file that has not arrived whole

    @property
    def is_sample(self) -> bool:
        return self.file is None and not self.called["is_frame"]

    def open(self, file: str) -> None:
        """Start anew with a file. Arguments that came with another file were meant for that."""
        meant = self.called["file"] in (None, file)
        self.file, self.options = file, dict(self.called["options"]) if meant else {}
        self.sheets, self.choices, self.compared, self.uploading = [], Choices(), False, ""

    def restored(self, saved: Json) -> "State":
        """Return a saved state. Where the cell's call has changed since, the call decides."""
        saved = copy.deepcopy(saved)
        state = replace(State(**saved), choices=Choices(**saved["choices"]))
        then, now = state.called, self.called
        if (then["file"], then["is_frame"]) != (now["file"], now["is_frame"]):
            state.file, state.options, state.sheets = self.file, self.options, []
            state.choices, state.compared = self.choices, self.compared
        elif then["options"] != now["options"]:
            if now["file"] is not None:
                state.file = now["file"]
            own = {n: v for n, v in state.options.items() if n not in then["options"]}
            state.options = own | now["options"]
        state.called = now
        return state
