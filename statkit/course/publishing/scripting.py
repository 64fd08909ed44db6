"""The site's scripts, joined with their words. A page opened from disk cannot import modules."""

import json
from pathlib import Path

from statkit.base.language import _, get_language
from statkit.course.plan import read_text
from statkit.course.speaking import speaking

_SCRIPTS = Path(__file__).parent / "scripts"
FRONT_END = Path(__file__).parents[2] / "teaching" / "front"


def page_script() -> str:
    """For the pages and decks of the current language."""
    panel = read_text(FRONT_END / "panel.js").replace("export function mount", "function mount")
    mount = f"const mount = (() => {{\n{panel}\nreturn mount;\n}})();"
    return _script("../..", {"WORDS": _words()}, ["live"], mount)


def lab_script(lessons: list[str], languages: list[str]) -> str:
    """For JupyterLite, which speaks the language of the lesson that it is opened with."""
    words = {}
    for language in languages:
        with speaking(language):
            words[language] = _words()
    constants = {"LESSONS": lessons, "LANGUAGES": words}
    return _script("../../../..", constants, ["patches", "work", "lab"])


def where_work_is_kept() -> str:
    return _(
        "Your work is saved automatically, but only in this browser on this device. Nobody else "
        "has a copy. It is lost if you clear the browser's data, use a private window, or use a "
        "shared computer that resets. Safari also clears it after a week without a visit. So "
        "download all your work when you finish: your notebooks and files, and your answers and "
        "guesses on the pages. Take that file in to go on somewhere else."
    )


def _script(site: str, constants: dict, names: list[str], more: str = "") -> str:
    """`site` leads from the script's folder to the site's."""
    parts = [f'const SITE = new URL("{site}", document.currentScript.src);', more]
    parts += [f"const {name} = {json.dumps(value)};" for name, value in constants.items()]
    parts += [read_text(_SCRIPTS / f"{name}.js") for name in ["notice", "client", *names]]
    return "\n".join(['(() => {\n"use strict";', *parts, "})();\n"])


def _words() -> dict[str, str]:
    return {
        "language": get_language(),
        "locale": {"sv": "sv_SE", "ko": "ko_KR"}.get(get_language(), "en"),
        "downloading": _("Downloading Python: {n} MB. This is needed only once."),
        "package": _("Downloading {name}. This is needed only once."),
        "starting": _("Starting Python…"),
        "failed": _("Python could not be downloaded. Check your connection."),
        "again": _("Try again"),
        "close": _("Close"),
        "fromDisk": _(
            "A page that is opened from disk can only be read. To run it, put the site on a web "
            "host, or run python -m http.server in its folder."
        ),
        "notMerged": _("This lesson could not be updated, and is shown as you left it."),
        "cannotStop": _(
            "A running cell cannot be stopped in the browser. If it never ends, restart the kernel "
            "with the button ↻ beside Stop. What you have written is kept."
        ),
        "myWork": _("My work"),
        "downloadAll": _("Download all my work"),
        "takeIn": _("Take in downloaded work"),
        "taken": _("The file's work is now here, along with all that you had before."),
        "notTaken": _("Some of the file could not be taken in. Keep the file, and try again."),
        "backedUp": _(
            "A copy with your work is in the folder backups. To get a lesson back, download that "
            "copy and take it in under My work."
        ),
        "notWork": _(
            "That file is neither downloaded work nor a lesson from here, or it is damaged. "
            "Upload other files with the arrow above the list of files."
        ),
        "download": _("Download this notebook"),
        "storage": where_work_is_kept(),
    }
