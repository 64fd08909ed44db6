"""A lesson's notebook as it stands before it runs: translated, folded and linked."""

import re
from itertools import pairwise

import nbformat
from nbformat import NotebookNode

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.course import prose
from statkit.course.comments import without_notes
from statkit.course.glossary import Term
from statkit.course.listing import source_fold_out
from statkit.course.plan import read_plan
from statkit.course.source import SET_LANGUAGE, Source
from statkit.course.speaking import speaking
from statkit.course.translate import translate
from statkit.course.updating.overview import COURSE_PAGE, language_links
from statkit.course.updating.stamps import exercise_of

NAVIGATION = "navigation"  # the tag of cells that the site and the decks leave out
_LESSON_LINK = re.compile(r"\[([^\[\]]*)\]\((\d[\w-]*)\.ipynb[^()]*\)")
_LAST_CALL = re.compile(r"(\w+)\(.*\)$")


def compose(source: Source, language: str, glossary: list[Term]) -> NotebookNode:
    """Everything but outputs and numbers. A cell's claims wait in its metadata."""
    _check(source)
    notebook, plan = translate(source, language, glossary), read_plan(source.path.parents[1])
    names = [path.parent.name for path in plan.lessons]
    with speaking(language):
        _mark_optional(notebook.cells)
        for cell, original in zip(notebook.cells, source.cells, strict=True):
            cell.metadata.pop("slides", None)
            if cell.cell_type == "code":
                _finish_code(cell)
            else:
                _finish_prose(cell, original.source)
                cell.source = _LESSON_LINK.sub(lambda m: m[0 if m[2] in names else 1], cell.source)
        _fold_conclusions(source, notebook.cells)
        neighbours = _neighbours(source.name, names)
        notebook.cells.insert(
            1, navigation("top", language_links(source.name, language, plan.languages), *neighbours)
        )
        notebook.cells.append(navigation("bottom", *neighbours))
    if source.path.with_name("exercises.py").exists():  # no test has run a teacher's own solutions
        own = [f"exercises.{name}" for name in map(exercise_of, notebook.cells) if name]
        notebook.cells[-1].metadata.claims = [f"{e}.run({e}.solution) is not None" for e in own]
    return notebook


def title(notebook: NotebookNode) -> str:
    return prose.headings(notebook.cells[0].source)[0][1]


def course_link() -> str:
    return f"[{_('Course page')}]({COURSE_PAGE})"


def navigation(place: str, *links: str) -> NotebookNode:
    metadata = {"tags": [NAVIGATION]}
    text = " &emsp; ".join(links)
    return nbformat.v4.new_markdown_cell(text, id=f"{NAVIGATION}--{place}", metadata=metadata)


def _tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def _finish_code(cell: NotebookNode) -> None:
    cell.source = without_notes(cell.source)
    phrases = {
        "hide-input": _("Run this cell. You need not read its code."),
        "picture": _("Run this cell to draw the picture."),
        "explorer": _("Run this cell to make the picture interactive."),
        "guess": _("Run this cell, and give your guess."),
    }
    if kinds := [tag for tag in _tags(cell) if tag in phrases]:
        cell.metadata.tags = list(dict.fromkeys([*_tags(cell), "hide-input"]))
        cell.metadata.jupyter = {"source_hidden": True}
        if not cell.source.startswith("#"):  # JupyterLab shows a hidden cell's first line
            cell.source = f"# {phrases[kinds[0]]}\n{cell.source}"


def _finish_prose(cell: NotebookNode, english: str) -> None:
    if claims := prose.CLAIM.findall(english):
        cell.metadata.claims = claims
    if names := cell.metadata.pop("source", None):
        cell.source += f"\n\n{source_fold_out(names)}"


def _fold_conclusions(source: Source, cells: list[NotebookNode]) -> None:
    """Fold the prose after each guess, under the name by which the guess finds and opens it."""
    for above, cell in pairwise(cells):
        call = _LAST_CALL.search(above.source) if "guess" in _tags(above) else None
        if call and "conclusion" in _tags(cell):
            cell.metadata.statkit = {"answer_to": call[1]}
            kind = f"statkit-answer statkit-answer-{call[1]}"
            cell.source = prose.fold_out(_("Guess first, then open the answer"), cell.source, kind)
        elif "guess" in _tags(above) or "conclusion" in _tags(cell):
            raise StatkitError(
                _(
                    '{path}: [{key}] A cell tagged "guess" must end in the call of a guess, and be '
                    'followed directly by prose tagged "conclusion".',
                    path=source.path,
                    key=cell.id,
                )
            )


def _mark_optional(cells: list[NotebookNode]) -> None:
    """Say so in the heading, and tag the cells down to the next heading of its rank."""
    rank = 0
    for cell in cells:
        headings = prose.headings(cell.source) if cell.cell_type == "markdown" else []
        if headings and headings[0][0] <= rank:
            rank = 0
        if headings and "optional" in _tags(cell):
            level, words = headings[0]
            rank = rank or level
            cell.source = cell.source.replace(words, _("{heading} (optional)", heading=words), 1)
        elif rank:
            cell.metadata.tags = [*_tags(cell), "optional"]


def _neighbours(own: str, names: list[str]) -> list[str]:
    at = names.index(own)
    return [
        *(f"[← {_('Previous lesson')}]({name}.ipynb)" for name in names[:at][-1:]),
        course_link(),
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
