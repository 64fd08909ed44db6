"""What is on the bench, and what each control does to it."""

import inspect
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import Any

import pandas as pd

from statkit.base.arguments import check_known, refuse_unused
from statkit.base.errors import StatkitError, check_choice, listed
from statkit.base.language import N_, _
from statkit.data.arguments import checked_options
from statkit.data.datasets import load_dataset
from statkit.data.spreadsheets import read_table
from statkit.fitting.linear import LinearFit
from statkit.teaching.workbench.reading import DATA, Reading, read
from statkit.teaching.workbench.results import Results
from statkit.teaching.workbench.state import State
from statkit.teaching.workbench.study import Choices, Study

_READING = list(inspect.signature(read_table).parameters)[1:]


class Bench:
    def __init__(
        self, file: str | os.PathLike[str] | pd.DataFrame | None = None, **options: Any
    ) -> None:
        check_known("Workbench", options, ["file", *_READING])
        self._frame = _checked_frame(file, options) if isinstance(file, pd.DataFrame) else None
        if not isinstance(file, str | os.PathLike | pd.DataFrame | None):
            raise StatkitError(_("file must be a file's name in quotes, or a DataFrame."))
        self._variables = sys._getframe(1).f_globals
        self._frame_name = _name_of(file, self._variables)
        path = os.fspath(file) if isinstance(file, str | os.PathLike) else None
        called = {"file": path, "is_frame": self._frame is not None}
        self.state = State(called | {"options": checked_options(options)})
        if path is not None:
            self.state.open(path)
        elif self.state.is_sample:
            self.state.choices = Choices("wage", predictors=["year", "age", "education"])
            self.state.compared = True
        self.is_touched = False  # whether there is anything to save
        self.is_worked_on = False  # whether that is newer than what the notebook has
        self._known: dict[str, tuple[str, Any]] = {}

    @property
    def data(self) -> pd.DataFrame:
        """The table as the models get it. A file's rows have their numbers in the spreadsheet."""
        return self.study().data.copy() if self.is_read else pd.DataFrame()

    @property
    def fit(self) -> LinearFit | None:
        """The model that is shown, if any."""
        with suppress(StatkitError):
            return self.results().fit if self.state.compared and self.is_read else None
        return None

    @property
    def original(self) -> pd.DataFrame:
        """The table as it was read or given."""
        return self.reading().table.copy()

    @property
    def is_read(self) -> bool:
        return not self.reading().problems

    def reading(self) -> Reading:
        return self._once("reading", self._read)

    def study(self) -> Study:
        choices = self.state.choices
        asked = asdict(choices) | {"model": ""}  # another model needs no new comparison
        study = self._once("study", lambda: Study(self.reading().table, choices), asked)
        study.choices = choices
        return study

    def results(self) -> Results:
        work_out = partial(Results, self.study(), self.reading().code, bool(self.state.file))
        return self._once("results", work_out, self.state.choices)

    def open(self, file: str) -> None:
        self.state.open(file)
        self._known.clear()

    def set(self, name: list[str], value: Any = None) -> None:
        """Carry out a change of one control, which `forms` has named."""
        state, (setting, *about) = self.state, name
        if setting == "words":
            state.words[about[0]] = value
            return
        if self.is_read:  # a default that has been shown is the student's choice from now on
            state.choices.response = self.study().response or state.choices.response
        if setting == "read":
            if about == ["sheet"]:  # what settled another sheet does not fit this one
                called = state.called["options"]
                state.options = {n: v for n, v in state.options.items() if n in called}
            state.options = self.reading().changed(state.options, value, *about)
        elif setting in ("accept", "reset"):
            state.options = self.reading().options if setting == "accept" else {}
        elif setting in ("predictors", "categories"):
            others = [each for each in getattr(state.choices, setting) if each != about[0]]
            setattr(state.choices, setting, others + about * value)
        elif setting == "rare":
            state.choices.rare[about[0]] = value
        elif setting == "merged":
            state.choices.merged.setdefault(about[0], {})[about[1]] = value
            state.choices.merging = about[0]
        elif setting != "compare":
            check_choice("name", setting, asdict(state.choices))
            setattr(state.choices, setting, value)
        if setting == "response":
            state.choices.outcome, state.choices.left_side = "", "{y}"
        state.compared = setting in ("compare", "model")
        state.choices.model = value if setting == "model" else ""

    def _read(self) -> Reading:
        if self.state.file is not None:
            check_known("Workbench", self.state.options, _READING)
            reading = read(self.state.file, self.state.options)
            self.state.sheets = reading.sheets or self.state.sheets
            return reading
        if self._frame is None:
            loading = f"{DATA} = sk.load_dataset('wage')"
            return Reading(_("Sample: the Wage data"), load_dataset("wage"), [loading])
        bench = _name_of(self, self._variables)
        if self._frame_name and self._frame_name != DATA:
            source = f"{self._frame_name}.rename(columns=str)"
        else:
            source = f"{bench}.original" if bench else f"...  # {_('put your table here')}"
        return Reading(self._frame_name or _("Your table"), self._frame, [f"{DATA} = {source}"])

    def _once(self, what: str, work_out: Any, *depends_on: object) -> Any:
        """Work something out again only when the file, its settings or the choices have changed."""
        key = repr((self.state.file, self.state.options, depends_on))
        if self._known.get(what, ("",))[0] != key:
            try:
                self._known[what] = key, work_out()
            except StatkitError as refusal:
                self._known[what] = key, refusal
        if isinstance(known := self._known[what][1], StatkitError):
            raise known.with_traceback(None)
        return known

    def __repr__(self) -> str:
        return _("The workbench. Run the cell to upload a file and choose a model.")


def _checked_frame(frame: pd.DataFrame, options: Mapping[str, Any]) -> pd.DataFrame:
    for name in options:
        raise refuse_unused(name, _("It is for reading a file, and a DataFrame is already read."))
    table = frame.rename(columns=str).copy()
    if table.columns.nlevels > 1 or table.columns.has_duplicates:
        message = N_("Each column needs one name of its own, not {names}. Rename them.")
        raise StatkitError(_(message, names=listed(table.columns)))
    for name, column in table.items():
        if column.dtype == object and not column.map(pd.api.types.is_hashable).all():
            message = _("'{name}' must hold one number or one text in each row.", name=name)
            raise StatkitError(message)
    return table


def _name_of(value: object, variables: Mapping[str, object]) -> str:
    """Return the variable that holds something in the notebook, for the code to use."""
    return next((n for n, held in variables.items() if held is value and n[0] != "_"), "")
