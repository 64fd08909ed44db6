"""An explorer's side of the talk with `front/panel.js`: JSON in, JSON and a JPEG out.

Nothing here knows the host, which may be Jupyter or a web page.
An event is {"set": {name: value}}, {"restore": state}, {"reset": true}, or a handle's "grab" with a
"path" (in shares of the picture, from its top left) or an arrow key's "nudge".
"""

import base64
import importlib
import json
from functools import cached_property
from typing import Any

import numpy as np

from statkit.base.errors import StatkitError
from statkit.base.language import _, set_language
from statkit.base.types import Array
from statkit.plots.picture import SCREEN_DPI, described, palette_png
from statkit.teaching.canvas import LIVE_DPI
from statkit.teaching.guesses import Number, Pick
from statkit.teaching.handles import Grip, Values
from statkit.teaching.outlines import outlines
from statkit.teaching.scene import Scene
from statkit.teaching.still import still

Json = dict[str, Any]


class Session:
    """One explorer, as one front end sees it."""

    script = "panel.js"

    def __init__(self, explorer: Scene) -> None:
        self.shown = explorer
        self.name = explorer.call["name"]
        self._start = explorer.values
        self._held: Grip | None = None
        self._path: list[Array] = []

    @classmethod
    def open(cls, call: Json) -> "Session":
        """Make the explorer again that an output's metadata describes."""
        set_language(call["language"])
        maker = getattr(importlib.import_module(call["module"]), call["name"])
        session = cls(maker(*call["arguments"], **call["options"]))
        session._start = session.shown.set(**session._from_json(call["values"])).values
        return session

    @cached_property
    def spec(self) -> Json:
        """What never changes: the fields, the picture's size and, for a guess, the result."""
        explorer = self.shown
        width, height = (round(side * SCREEN_DPI) for side in explorer.figure.get_size_inches())
        with explorer.own_settings():
            fields = [
                {"name": name, "label": control.label, **form}
                for name, control in explorer.controls.items()
                if (form := control.form())
            ]
            spec = {"name": self.name, "alt": explorer.figure.alt, "fields": fields}
            spec |= {"width": width, "height": height, "hint": _("Drag, or use the arrow keys.")}
            return spec | ({"guess": self._guess()} if explorer.is_guess else {})

    def answer(self, message: Json, attached: bytes = b"") -> tuple[Json, bytes]:
        """Carry out a message's events, and draw once. After an error the picture is empty."""
        explorer, refusal = self.shown, ""
        values = explorer.values
        try:
            with explorer.own_settings():
                for event in message.get("events", []):
                    try:
                        values = explorer.checked(values | self._changes(event, values))
                    except StatkitError as error:
                        refusal = str(error)
                        break
            if values is not explorer.values:
                explorer.set(**values)
            return self.frame() | {"error": refusal}, explorer.frame()
        except Exception as error:  # a host would hide it in a log
            fault = {"lines": [], "handles": [], "error": f"{type(error).__name__}: {error}"}
            return self._fields() | fault, b""

    def frame(self) -> Json:
        """All that goes with the present picture."""
        explorer = self.shown
        frame: Json = self._fields() | {"lines": [explorer.readout, *explorer.warnings]}
        frame["handles"] = [self._handle(grip) for grip in explorer.grips()]
        if explorer.is_guess and explorer.values["answered"] and "guess" in frame["values"]:
            frame["saved"] = frame["values"]
        elif not explorer.is_guess and explorer.values is not self._start:
            start = self._to_json(self._start)
            moved = {name: value for name, value in frame["values"].items() if value != start[name]}
            frame["saved"] = {"start": start, "moved": moved}
            with explorer.own_settings():
                frame["reset"] = _("Back to the start") if moved else ""
        return frame

    def restore(self, saved: Json) -> None:
        """Take back a guess or the controls' values, unless they no longer fit the explorer."""
        if not self.shown.is_guess:
            if saved.get("start") != self._to_json(self._start):  # the cell now asks for others
                return
            saved = saved["moved"]
        try:
            self.shown.set(**self._start | self._from_json(saved))
        except StatkitError:
            self.shown.set(**self._start)

    def still(self, png: str) -> dict[str, str]:
        """Return the output that a notebook keeps, around a PNG in base 64."""
        explorer = self.shown
        with explorer.own_settings():
            page = still(png, self.spec, explorer.settings(), self.frame())
        return {"image/png": png, "text/html": page, "text/plain": repr(explorer)}

    def output(self) -> tuple[Json, Json]:
        """Return the data and the metadata of a notebook output that a web page can make live."""
        explorer = self.shown
        call: Json | None = explorer.call | {"values": self._fields()["values"]}
        try:
            call = json.loads(json.dumps(call))
        except TypeError:  # it was given something that only this kernel has
            call = None
        about = {"call": call, "spec": self.spec, "frame": self.frame()}
        metadata = described(explorer.figure, repr(explorer)) | {"statkit": about}
        return self.still(self._png()), metadata

    def close(self) -> None:
        self.shown.canvas.release()

    def _png(self) -> str:
        small = self.shown.pixels().reduce(LIVE_DPI // SCREEN_DPI)
        return base64.b64encode(palette_png(small)).decode("ascii")

    def _guess(self) -> Json:
        """Work out the result, and the replies that a page can give without Python."""
        explorer, before = self.shown, self.shown.values
        question, replies = explorer.controls["guess"], {}
        if isinstance(question, Pick):
            for option in question.options:
                replies[question.to_json(option)] = explorer.set(
                    guess=option, answered=True
                ).readout
        result = explorer.set(guess=None, answered=True).readout
        guess: Json = {"result": {"png": self._png(), "lines": [result]}, "replies": replies}
        guess["missing"] = _("Make your guess first.")
        if isinstance(question, Number):
            ends = {"low": question.low, "high": question.high}
            guess["refusal"] = _("Write a number from {low:g} to {high:g}.", **ends)
            guess["reply"] = f"{_('Your guess: {guess}.')} {result}"
        guess["outlines"] = outlines(explorer, lambda: [*map(self._place, explorer.grips())])
        explorer.set(**before)
        return guess

    def _fields(self) -> Json:
        controls = self.shown.controls
        values = self._to_json(self.shown.values)
        texts = {name: controls[name].text(self.shown.values[name]) for name in values}
        return {"values": values, "texts": texts}

    def _to_json(self, values: Values) -> Json:
        given = {name: value for name, value in values.items() if value is not None}
        return {name: self.shown.controls[name].to_json(value) for name, value in given.items()}

    def _from_json(self, sent: Json) -> Values:
        controls = self.shown.controls
        return {
            name: controls[name].from_json(value) if name in controls else value
            for name, value in sent.items()
        }

    def _changes(self, event: Json, values: Values) -> Values:
        if "restore" in event:
            self.restore(event["restore"])
            return self.shown.values
        if "reset" in event:
            return self._start
        if "set" in event:
            return self._from_json(event["set"])
        if "grab" in event:
            grips = self.shown.grips(values)
            self._held = grips[event["grab"]] if event["grab"] < len(grips) else None
            self._path = []
        if self._held is None:
            return {}
        if "nudge" in event:
            return self._nudged(self._held, np.array(event["nudge"]), values)
        self._path += [self._in_data(self._held, np.array(place)) for place in event["path"]]
        return self._held.move(np.array(self._path))

    def _nudged(self, grip: Grip, direction: Array, values: Values) -> Values:
        """Push a handle along until something gives, as an arrow key does."""
        start = self._place(grip)
        for distance in np.arange(0.02 if grip.kind == "sketch" else 0.004, 1, 0.004):
            changes = grip.move(np.array([self._in_data(grip, start + distance * direction)]))
            if any(not np.array_equal(new, values[name]) for name, new in changes.items()):
                return changes
        return {}

    def _handle(self, grip: Grip) -> Json:
        x, y = self._place(grip).round(4).tolist()
        return {"x": x, "y": y, "kind": grip.kind, "label": grip.label, "chosen": grip.chosen}

    def _place(self, grip: Grip) -> Array:
        """Return where a handle is shown, in shares of the picture from its top left corner."""
        pixel = grip.ax.transData.transform((grip.x, grip.y)).clip(
            grip.ax.bbox.min, grip.ax.bbox.max
        )
        x, y = pixel / self.shown.figure.bbox.size
        return np.array([x, 1 - y])

    def _in_data(self, grip: Grip, place: Array) -> Array:
        pixel = np.array([place[0], 1 - place[1]]) * self.shown.figure.bbox.size
        return grip.ax.transData.inverted().transform(pixel)
