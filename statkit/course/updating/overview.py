"""The course page: a notebook without code that lists the lessons.

Its last column is filled in as it is shown, by the extension in `course/jupyter`.
"""

import re

from statkit.base.language import LANGUAGES, _
from statkit.course.speaking import speaking
from statkit.course.updating.stamps import Notebook, protect, text_of

COURSE_PAGE = "course.ipynb"


def is_lesson(name: str) -> bool:
    return name.partition("/")[2][:1].isdigit()


def language_links(name: str, language: str, languages: list[str]) -> str:
    return " · ".join(
        f"**{LANGUAGES[code]}**"
        if code == language
        else f"[{LANGUAGES[code]}](../{code}/{name}.ipynb)"
        for code in languages
    )


def as_markdown(text: str) -> str:
    return re.sub(r"[<>&*_`$#|~\\\[\]]", lambda sign: f"&#{ord(sign[0])};", text)


def course_page(
    notebooks: dict[str, Notebook], language: str, name: str, languages: list[str]
) -> Notebook:
    """`notebooks` has names such as "sv/07-splines.ipynb"."""
    titles = {
        path.partition("/")[2]: _title(notebook)
        for path, notebook in sorted(notebooks.items())
        if path.startswith(f"{language}/") and is_lesson(path)
    }
    switch = language_links("course", language, languages)
    with speaking(language):
        lines = [
            f"# {as_markdown(name) or _('Course page')}\n",
            f"{switch} &emsp; [{_('Glossary')}](glossary.ipynb)\n",
            f"| {_('Lesson')} | {_('Exercises solved')} |",
            "|:--|:--|",
            *(f"| [{title}]({file}) | |" for file, title in titles.items()),
        ]
        page = {"lessons": list(titles), "latest": _("continue here")}
    cell = {"cell_type": "markdown", "id": "lessons", "metadata": {}}
    return {
        "cells": [protect(cell | {"source": "\n".join(lines)})],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},  # or else JupyterLab adds these, as a change
            "statkit": {"page": page, "course": {"name": name, "languages": languages}},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def _title(notebook: Notebook) -> str:
    prose = "\n".join(text_of(c) for c in notebook["cells"] if c["cell_type"] == "markdown")
    return [*re.findall(r"(?m)^# +(.+)", prose), "…"][0].replace("|", r"\|")
