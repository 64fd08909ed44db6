"""A lesson's written slides. They run among its cells, and are then stored apart from them."""

import re
import shlex
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from statkit.base.errors import StatkitError, suggestion
from statkit.base.language import _
from statkit.course import prose
from statkit.course.plan import read_text
from statkit.course.source import SET_LANGUAGE, Source, refuse_repeats
from statkit.course.translate import checked_sections, new_notebook, portable

_MARK = re.compile(r"(?m)^<!-- *([a-z0-9][a-z0-9_-]*)(.*?)--> *$")
_SETTINGS = re.compile(r"minutes=\d+(\.\d+)?|(show|code|run|at|slides)=.+")


def built_slides(lectures: Path, language: str, name: str) -> Path:
    return lectures / name / "built" / f"{language}.json"


def read_slides(lesson: Source) -> Source:
    """Each slide is a prose cell, whose metadata are the settings in its mark."""
    path, cells = lesson.path.with_name("slides.md"), []
    parts = _MARK.split(read_text(path))[1:] if path.exists() else []
    for key, mark, text in zip(parts[0::3], parts[1::3], parts[2::3], strict=True):
        try:
            settings = dict(map(_setting, shlex.split(mark)))
        except ValueError:  # an unknown setting, or an open quotation mark
            remedy = _('Write its mark like: <!-- key minutes=2 show=KEY slides="Seoul 3" -->')
            raise StatkitError(f"{path}: [{key}] {remedy}") from None
        cells.append(new_markdown_cell(text.strip(), id=key, metadata=settings))
    refuse_repeats(path, [cell.id for cell in [*lesson.cells, *cells]])
    return Source(path, cells)


def _setting(text: str) -> tuple[str, str]:
    if not _SETTINGS.fullmatch(text):
        raise ValueError(text)
    return text.partition("=")[::2]


def put_in(notebook: NotebookNode, lesson: Source, slides: Source, language: str) -> None:
    """Put each slide after the cell whose variables it uses."""
    is_own = lesson.shown_in(language) == lesson.language
    translated = {} if is_own else checked_sections(slides, language)
    after: dict[str, list[NotebookNode]] = {cell.id: [] for cell in notebook.cells}
    shown = [cell.id for cell in notebook.cells if cell.cell_type == "code" and cell.source]
    place = next(cell.id for cell in notebook.cells if SET_LANGUAGE.search(cell.source))
    for number, slide in enumerate(slides.cells):
        settings = slide.metadata | {"slide": number, "claims": prose.CLAIM.findall(slide.source)}
        for name, known in [("show", shown), ("code", shown), ("at", list(after))]:
            if name in settings and (place := settings[name]) not in known:
                problem = _("The lesson has no such cell: {name}={key}.", name=name, key=place)
                hint = suggestion(place, known)
                raise StatkitError(f"{slides.path}: [{slide.id}] {problem} {hint}")
        if "run" in settings:
            settings["show"], own = f"{slide.id}--shown", {"slide": number}
            code = f"({settings.pop('run')})"  # so it cannot assign to the lesson's variables
            after[place].append(new_code_cell(code, id=settings["show"], metadata=own))
        text = translated[slide.id].text if translated else prose.to_translate(slide.source)
        after[place].append(new_markdown_cell(portable(text), id=slide.id, metadata=settings))
    notebook.cells = [each for cell in notebook.cells for each in [cell, *after[cell.id]]]


def take_out(notebook: NotebookNode) -> NotebookNode:
    """Return the slides in their own order, and leave the notebook as if it had had none."""
    slides = [cell for cell in notebook.cells if "slide" in cell.metadata]
    notebook.cells = [cell for cell in notebook.cells if "slide" not in cell.metadata]
    for count, cell in enumerate((c for c in notebook.cells if c.get("execution_count")), 1):
        for part in (part for part in [cell, *cell.outputs] if "execution_count" in part):
            part.execution_count = count
    return new_notebook(sorted(slides, key=lambda cell: cell.metadata.pop("slide")))
