"""Runs a page's explorers and exercises, and merges lessons, by the installed course's code."""

import json
from typing import Any

from statkit.base.language import set_language

_sessions: dict[str, Any] = {}


def respond(text: str) -> tuple[str, bytes | None]:
    """Take a request in JSON. Return the reply in JSON, and perhaps a picture."""
    request = json.loads(text)
    set_language(request["language"])
    if "mine" in request:
        from statkit.course.updating.merge import merge

        copies = request["mine"], request["shipped"], request.get("others", [])
        return json.dumps(merge(*copies, backup=request["backup"])), None
    if "exercise" in request:
        from statkit.teaching.exercise import check_text

        return json.dumps(check_text(request["exercise"], request["answer"])._repr_html_()), None
    from statkit.teaching.session import Session

    if (name := request["explorer"]) not in _sessions:
        _sessions[name] = Session.open(request["call"])
    frame, image = _sessions[name].answer(request["message"])
    if frame["error"].startswith("ConnectionError"):  # a package that only this setting needs
        raise ConnectionError(frame["error"])
    return json.dumps(frame), image
