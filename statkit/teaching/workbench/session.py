"""The bench's side of the talk with `front/workbench.js`. It follows `notebook.Hosted`."""

import json
from contextlib import suppress
from dataclasses import asdict
from html import escape
from typing import Any

from statkit.base.display import NO_MATHS
from statkit.base.errors import StatkitError, listed
from statkit.base.language import N_, _
from statkit.data.sources import check_size
from statkit.teaching.still import wake_up
from statkit.teaching.workbench import forms, markup
from statkit.teaching.workbench.bench import Bench
from statkit.teaching.workbench.files import keep
from statkit.teaching.workbench.results import Results

Json = dict[str, Any]
_INTERRUPTED = N_("The transfer was interrupted. Wait until no cell runs, and try again.")
_LEFT_OUT = N_(
    "Left out, with anything that you wrote in them: the lesson's cells and those that begin "
    "{starts}. To hand such text in, copy it to a new cell below the workbench."
)


class Workbench(Bench):
    """Compare models for a table, and make a report to hand in.

    `file` is a DataFrame, or a file that `read_table(file, **options)` reads. Without one the
    bench shows the Wage data as a sample, and the `options` hold for what is uploaded.
    """

    def _ipython_display_(self) -> None:
        from statkit.teaching.notebook import show  # a web page has no IPython

        show(BenchSession(self))


class BenchSession:
    """A message has one of these keys, or none.

    `set` lists changed controls, and `restore` holds a saved state. `begin` announces bytes, which
    each `offset` brings a piece of. They end as an `upload`, or as the notebook for a `hand_in`.
    """

    script = "workbench.js"
    name = "workbench"

    def __init__(self, bench: Bench) -> None:
        self.shown = bench
        self.close()

    @property
    def spec(self) -> Json:
        return {"name": self.name, "working": _("Working…"), "stalled": _(_INTERRUPTED)}

    def answer(self, message: Json, attached: bytes = b"") -> tuple[Json, bytes]:
        """Return the bench as HTML, in parts, and the bytes of a file to hand in."""
        frame: Json = {}
        file = b""
        try:
            if "offset" in message:
                if message["offset"] == len(self._bytes) < self._size:  # or `_received` refuses
                    self._bytes += attached
                return {}, b""
            if "hand_in" in message:
                frame, file = self._hand_in(message["hand_in"])
            else:
                self._carry_out(message)
        except Exception as error:
            frame["error"] = _said(error)
        if self.shown.is_touched:
            frame["saved"] = asdict(self.shown.state)
        return frame | {"parts": self._parts(), "changed": True}, file

    def restore(self, saved: Json) -> None:
        """Take back a saved state, unless this very bench has been worked on since."""
        bench = self.shown
        if not bench.is_worked_on:
            with suppress(KeyError, TypeError):  # not something that a bench has saved
                bench.state, bench.is_touched = bench.state.restored(saved), True

    def still(self, png: str) -> dict[str, str]:
        bench, state = self.shown, self.shown.state
        reading, (results, _refusal) = bench.reading(), self._results()
        if state.is_sample:  # a glimpse, which nobody can take for the student's work
            effects = results.effects[0]["text/html"] if results else ""
            body = markup.heading(reading.title) + effects
        else:
            body = self._analysis(results)
            body += markup.lines(each.message for each in reading.problems)
        for name, text in state.words.items():
            body += markup.lines([text and f"{_(forms.WORDS[name])}: {text}"])
        page = f'<div class="{NO_MATHS}">{wake_up()}{self._notes()}{body}</div>'
        plain = [repr(bench), reading.title, *([results.fit.formula] if results else [])]
        return {"text/html": page, "text/plain": "\n".join(plain)}

    def output(self) -> tuple[Json, Json]:
        results, _refusal = self._results()
        picture, metadata = results.effects if results and self.shown.state.is_sample else ({}, {})
        return picture | self.still(""), metadata

    def close(self) -> None:
        self._size, self._bytes = 0, bytearray()

    def _carry_out(self, message: Json) -> None:
        bench = self.shown
        if "restore" in message:
            self.restore(message["restore"])
        elif message:
            bench.is_touched = bench.is_worked_on = True
        if "begin" in message:
            check_size(size=message["begin"])
            self._size, self._bytes = message["begin"], bytearray()
            bench.state.uploading = message.get("name", bench.state.uploading)
        if "upload" in message:
            bench.open(keep(message["upload"], self._received()))
        for name, value in message.get("set", []):
            bench.set(name, value)

    def _received(self) -> bytes:
        content, self._bytes = bytes(self._bytes), bytearray()
        if len(content) != self._size:
            raise StatkitError(_(_INTERRUPTED))
        return content

    def _hand_in(self, place: int | None) -> tuple[Json, bytes]:
        from statkit.teaching.workbench import handin  # only now is Markdown needed

        state, cells = self.shown.state, json.loads(self._received())
        before, after, others = ([], [], []) if place is None else handin.own_cells(cells, place)
        results = None if state.is_sample else self._results()[0]
        if not results and not (state.is_sample and before + after):
            raise StatkitError(_("First compare the models for data of your own."))
        analysis = self._analysis(results) if results else ""
        file = handin.page(state.words, analysis, before, after).encode(errors="replace")
        name, said = _("report.html"), []
        try:  # some hosts let a page download nothing
            name = keep(name, file)
            said.append(_("Saved as {name}, beside the notebook.", name=name))
        except StatkitError as refusal:
            said.append(str(refusal))
        said.append(
            _("This editor hides the notebook's cells, so only the text in the boxes is included.")
            if place is None
            else _("Cells of your own in it: {n}.", n=len(before + after))
        )
        said += [_(_LEFT_OUT, starts=listed(others))] * bool(others)
        said += [_("The sample is left out.")] * state.is_sample
        return {"download": name, "said": " ".join(said)}, file

    def _results(self) -> tuple[Results | None, str]:
        bench = self.shown
        try:
            return bench.results() if bench.state.compared and bench.is_read else None, ""
        except Exception as error:
            return None, _said(error)

    def _analysis(self, results: Results | None) -> str:
        overview = forms.overview(self.shown.reading(), self.shown.study(), with_controls=False)
        return f"<section>{overview}</section>{results.html() if results else ''}"

    def _notes(self) -> str:
        state, notes = self.shown.state, []
        if state.uploading:
            notes.append(_("'{name}' has not arrived whole yet.", name=state.uploading))
        if state.is_sample and (options := state.called["options"]):
            notes.append(_("These arguments wait for your file: {names}.", names=listed(options)))
        return markup.lines(notes, "note")

    def _parts(self) -> dict[str, str]:
        bench, state = self.shown, self.shown.state
        reading, study, (results, refusal) = bench.reading(), bench.study(), self._results()
        return {
            "upload": forms.upload(),
            "notes": self._notes(),
            "table": forms.overview(reading, study, with_controls=state.file is not None),
            "file": forms.file_settings(reading, state.sheets) if state.file is not None else "",
            "merging": forms.merging(reading.table, study) if bench.is_read else "",
            "question": forms.question(study) if bench.is_read else "",
            "refusal": refusal and f'<p role="alert">{escape(refusal)}</p>',
            "results": results.html(forms.model_menu(results.study)) if results else "",
            "writing": forms.writing(state.words),
        }


def _said(error: Exception) -> str:
    """Any error is shown on the bench, since a host would hide it in a log."""
    return str(error) if isinstance(error, StatkitError) else f"{type(error).__name__}: {error}"
