"""The Markdown pages of one language, in the current language, for Sphinx to make the site of."""

import re
from pathlib import Path

from nbformat import NotebookNode

from statkit.base.language import LANGUAGES, _, get_language
from statkit.course.glossary import Term, glossary_page, read_glossary
from statkit.course.lesson import title
from statkit.course.publishing.cells import cell_blocks, content
from statkit.course.publishing.front import Offer, front_page, run_link, work_link
from statkit.course.publishing.reference import reference_page
from statkit.course.questions.practice import practice_page
from statkit.course.slidemap import slide_map_page
from statkit.course.source import Source, lesson_paths, read_source

Lessons = dict[str, NotebookNode]


def pages(lectures: Path, notebooks: Lessons, folder: Path, offer: Offer) -> dict[str, str]:
    """Each page's text, by name. Pictures are saved under `folder`."""
    language = get_language()
    sources = [read_source(path) for path in lesson_paths(lectures)]
    terms = read_glossary(lectures / "glossary.toml")
    taught = {name: _where_taught(term, sources) for term in terms for name in term.names[language]}
    texts = {name: _lesson(notebook, name, folder, taught) for name, notebook in notebooks.items()}
    titles = {lectures / name: title(notebook) for name, notebook in notebooks.items()}
    if practice := practice_page(titles, folder):
        texts["practice"] = practice
    texts["glossary"] = glossary_page(terms, language)
    texts["slide-map"] = slide_map_page(
        lectures, sources, language, lambda place: f"{place.lesson}.html#section-{place.key}"
    )
    texts["reference"] = reference_page()
    contents = "\n".join(["```{toctree}", ":hidden:", *texts, "```"])
    texts["index"] = f"{front_page(notebooks, folder, offer)}\n\n{contents}"
    run = _("Run this lesson")
    forms = {
        name: [run_link(name, run, "button"), " · ".join([*offer.links(name), work_link()])]
        for name in notebooks
    }
    return {
        name: _with_links(text, name, forms.get(name, []), offer.plan.languages)
        for name, text in texts.items()
    }


def _where_taught(term: Term, sources: list[Source]) -> tuple[str, str]:
    """The lesson and cell that make the most of a term: in the title, in bold or in a heading."""
    words = "|".join(map(re.escape, term.names["en"]))
    places = (r"^# \d+\. ", r"\*\*", r"^#+ .*\b", r"\b")
    weights = {
        (source.name, key): [bool(re.search(rf"(?im){at}({words})s?\b", text)) for at in places]
        for source in sources
        for key, text in source.sections.items()
    }
    return max(weights, key=weights.__getitem__) if any(map(any, weights.values())) else ("", "")


def _lesson(notebook: NotebookNode, name: str, folder: Path, taught: dict) -> str:
    blocks = []
    for cell in content(notebook):
        here = [term for term, place in taught.items() if place == (name, cell.id)]
        blocks += [f"```{{index}} ! {term}\n```" for term in here]  # search puts these first
        # An anchor that is the same in every language, unlike the one made from a heading.
        if cell.cell_type == "markdown" and re.search(r"(?m)^#+ ", cell.source):
            blocks.append(f'<div id="section-{cell.id}"></div>')
        if cell.cell_type == "code" and "Workbench(" in cell.source:  # it needs a notebook
            blocks.append(
                _("This page only shows a picture of the workbench. Run the lesson to use it.")
            )
            blocks.append(run_link(name, _("Run this lesson"), "button"))
        blocks += cell_blocks(cell, name, folder)
    return "\n\n".join(blocks)


def _with_links(text: str, name: str, forms: list[str], languages: list[str]) -> str:
    """Put a lesson's other forms, and a language switch that keeps to the page, under the title."""
    links = [
        f"<b>{label}</b>"
        if code == get_language()
        else f'<a href="../{code}/{name}.html" lang="{code}" hreflang="{code}">{label}</a>'
        for code, label in LANGUAGES.items()
        if code in languages
    ]
    spans = "".join(f"<span>{group}</span>" for group in [*forms, " · ".join(links)])
    bar = f"```{{container}} switch no-search\n<div>{spans}</div>\n```"
    return re.sub(r"(?m)^# .*$", lambda heading: f"{heading[0]}\n\n{bar}\n", text, count=1)
