"""An assignment's language, and notes on what was unusual about a submission."""

from contextlib import AbstractContextManager
from logging import Logger

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from statkit.base.language import LANGUAGES, get_language
from statkit.course.speaking import speaking

_NOTES = "statkit_notes"


def split_language(assignment: str) -> tuple[str, str]:
    """Split the name of an nbgrader assignment into its stem and its language, if it has one.

    >>> split_language("1-dummy-variables-sv"), split_language("quiz-1")
    (('1-dummy-variables', 'sv'), ('quiz-1', ''))
    """
    stem, _dash, language = assignment.rpartition("-")
    return (stem, language) if stem and language in LANGUAGES else (assignment, "")


def in_language_of(resources: dict) -> AbstractContextManager[None]:
    """Speak the language of the assignment that nbgrader is converting."""
    return speaking(split_language(resources["nbgrader"]["assignment"])[1] or get_language())


def notes(nb: NotebookNode) -> list[str]:
    return list(nb.metadata.get(_NOTES, []))


def add_note(nb: NotebookNode, note: str, log: Logger) -> None:
    """Say something once: in the log, at the top of the notebook and in the exported grades."""
    if note not in notes(nb):
        log.warning(note)
        nb.cells.insert(len(notes(nb)), new_markdown_cell(f"> ⚠ {note}"))
        nb.metadata[_NOTES] = [*notes(nb), note]
