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


def language_links(name: str, language: str) -> str:
    return " · ".join(
        f"**{label}**" if code == language else f"[{label}](../{code}/{name}.ipynb)"
        for code, label in LANGUAGES.items()
    )


def course_page(notebooks: dict[str, Notebook], language: str) -> Notebook:
    """`notebooks` has names such as "sv/07-splines.ipynb"."""
    titles = {
        name.partition("/")[2]: _title(notebook)
        for name, notebook in sorted(notebooks.items())
        if name.startswith(f"{language}/") and is_lesson(name)
    }
    languages = language_links(COURSE_PAGE.removesuffix(".ipynb"), language)
    with speaking(language):
        lines = [
            f"# {_('Course page')}\n",
            f"{languages} &emsp; [{_('Glossary')}](glossary.ipynb)\n",
            f"| {_('Lesson')} | {_('Exercises solved')} |",
            "|:--|:--|",
            *(f"| [{title}]({name}) | |" for name, title in titles.items()),
        ]
        page = {"lessons": list(titles), "latest": _("continue here")}
    cell = {"cell_type": "markdown", "id": "lessons", "metadata": {}}
    return {
        "cells": [protect(cell | {"source": "\n".join(lines)})],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},  # or else JupyterLab adds these, as a change
            "statkit": {"page": page},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def _title(notebook: Notebook) -> str:
    prose = "\n".join(text_of(c) for c in notebook["cells"] if c["cell_type"] == "markdown")
    return [*re.findall(r"(?m)^# +(.+)", prose), "…"][0].replace("|", r"\|")
