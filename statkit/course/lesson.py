"""A lesson's notebook as it stands before it runs: translated, linked, and without comments."""

import io
import tokenize

import nbformat
from nbformat import NotebookNode

from statkit.base.errors import StatkitError
from statkit.base.language import LANGUAGES, _
from statkit.course import prose
from statkit.course.glossary import Term
from statkit.course.source import Source, lesson_paths
from statkit.course.speaking import speaking
from statkit.course.translate import SET_LANGUAGE, translate

NAVIGATION = "navigation"  # the tag of cells that the site and the decks leave out


def compose(source: Source, language: str, glossary: list[Term]) -> NotebookNode:
    """Everything but outputs and numbers. A cell's claims wait in its metadata."""
    _check(source)
    notebook = translate(source, language, glossary)
    for cell, original in zip(notebook.cells, source.cells, strict=True):
        cell.metadata.pop("slides", None)
        if cell.cell_type == "code":
            cell.source = without_comments(cell.source)
        elif claims := prose.CLAIM.findall(original.source):
            cell.metadata.claims = claims
    with speaking(language):
        neighbours = _neighbours(source)
        notebook.cells.insert(
            1, navigation("top", language_links(source.name, language), *neighbours)
        )
        notebook.cells.append(navigation("bottom", *neighbours))
    return notebook


def title(notebook: NotebookNode) -> str:
    return prose.headings(notebook.cells[0].source)[0][1]


def language_links(name: str, language: str) -> str:
    return " · ".join(
        f"**{label}**" if code == language else f"[{label}](../{code}/{name}.ipynb)"
        for code, label in LANGUAGES.items()
    )


def navigation(place: str, *links: str) -> NotebookNode:
    metadata = {"tags": [NAVIGATION], "slideshow": {"slide_type": "skip"}}
    text = " &emsp; ".join(links)
    return nbformat.v4.new_markdown_cell(text, id=f"{NAVIGATION}--{place}", metadata=metadata)


def without_comments(code: str) -> str:
    """Comments are notes between editors: they could not follow the reader's language."""
    lines: list[str | None] = list(code.split("\n"))
    try:
        tokens = list(tokenize.generate_tokens(io.StringIO(code).readline))
    except (tokenize.TokenError, SyntaxError):
        return code  # the kernel will say what is wrong with it
    for token in tokens:
        if token.type == tokenize.COMMENT:
            row, column = token.start
            lines[row - 1] = (lines[row - 1] or "")[:column].rstrip() or None
    return "\n".join(line for line in lines if line is not None).strip("\n")


def _neighbours(source: Source) -> list[str]:
    names = [path.parent.name for path in lesson_paths(source.path.parents[1])]
    at = names.index(source.name)
    return [
        *(f"[← {_('Previous lesson')}]({name}.ipynb)" for name in names[:at][-1:]),
        f"[{_('Glossary')}](glossary.ipynb)",
        *(f"[{_('Next lesson')} →]({name}.ipynb)" for name in names[at + 1 :][:1]),
    ]


def _check(source: Source) -> None:
    if not (
        source.cells
        and source.cells[0].source.startswith("# ")
        and source.cells[0].id in source.sections
    ):
        raise StatkitError(
            _("{path}: begin with a prose cell that has a # title.", path=source.path)
        )
    if not any(SET_LANGUAGE.search(c.source) for c in source.cells if c.cell_type == "code"):
        raise StatkitError(_('{path}: add the line sk.set_language("en").', path=source.path))
    for key, text in source.sections.items():
        if cramped := prose.CRAMPED_PLACEHOLDER.search(prose.PLACEHOLDER.sub("", text)):
            raise StatkitError(
                _(
                    "{path}: [{key}] {text} needs a space inside each pair of braces, "
                    "all on one line.",
                    path=source.path,
                    key=key,
                    text=cramped[0],
                )
            )
