"""The Markdown pages of one language, in the current language, for Sphinx to make the site of."""

import re
from pathlib import Path

from nbformat import NotebookNode

from statkit.base.language import LANGUAGES, _, get_language
from statkit.course.glossary import glossary_page, read_glossary
from statkit.course.lesson import title
from statkit.course.publishing.cells import cell_blocks, content
from statkit.course.publishing.reference import reference_page
from statkit.course.slidemap import slide_map_page
from statkit.course.source import lesson_paths, read_source


def course_title() -> str:
    return _("Regression with statkit")


def pages(lectures: Path, notebooks: dict[str, NotebookNode], folder: Path) -> dict[str, str]:
    """Each page's text, by name. Pictures are saved under `folder`."""
    language = get_language()
    sources = [read_source(path) for path in lesson_paths(lectures)]
    texts = {name: _lesson(notebook, name, folder) for name, notebook in notebooks.items()}
    texts["glossary"] = glossary_page(read_glossary(lectures / "glossary.toml"), language)
    texts["slide-map"] = slide_map_page(
        lectures, sources, language, lambda place: f"{place.lesson}.html#section-{place.key}"
    )
    texts["reference"] = reference_page()
    texts["index"] = _home(notebooks, list(texts))
    return {name: _with_links(text, name, name in notebooks) for name, text in texts.items()}


def _lesson(notebook: NotebookNode, name: str, folder: Path) -> str:
    blocks = []
    for cell in content(notebook):
        # An anchor that is the same in every language, unlike the one made from a heading.
        if cell.cell_type == "markdown" and re.search(r"(?m)^#+ ", cell.source):
            blocks.append(f'<div id="section-{cell.id}"></div>')
        blocks += cell_blocks(cell, name, folder)
    return "\n\n".join(blocks)


def _home(notebooks: dict[str, NotebookNode], names: list[str]) -> str:
    rows = [
        f"| [{title(notebook)}]({name}.html) | {' | '.join(_downloads(name))} |"
        for name, notebook in notebooks.items()
    ]
    about = _(
        "A course in regression, from dummy variables to additive models. These pages show each "
        "lesson with its results. To move the sliders and have your answers checked, install the "
        "course and run `statkit lab`."
    )
    credit = _(
        "The course follows two lectures, credited in the [slide map](slide-map.html). "
        "The Swedish and Korean texts were written by a language model."
    )
    table = "\n".join([f"| {_('Lesson')} | | |\n|---|---|---|", *rows])
    contents = "\n".join(["```{toctree}", ":hidden:", *names, "```"])
    return "\n\n".join([f"# {course_title()}", about, table, credit, contents])


def _downloads(name: str) -> list[str]:
    return [
        f'<a href="{name}.slides.html">{_("Slides")}</a>',
        f'<a href="{name}.ipynb" download>{_("Notebook")}</a>',
    ]


def _with_links(text: str, name: str, is_lesson: bool) -> str:
    """Put the language switch, which keeps to this page, under the title."""
    links = [
        f"<b>{label}</b>"
        if code == get_language()
        else f'<a href="../{code}/{name}.html" lang="{code}" hreflang="{code}">{label}</a>'
        for code, label in LANGUAGES.items()
    ]
    groups = [links, _downloads(name)] if is_lesson else [links]
    spans = "".join(f"<span>{' · '.join(group)}</span>" for group in groups)
    bar = f"```{{container}} switch no-search\n<div>{spans}</div>\n```"
    return re.sub(r"(?m)^# .*$", lambda heading: f"{heading[0]}\n\n{bar}\n", text, count=1)
