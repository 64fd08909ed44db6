"""One language's notebook from a source, before anything has run."""

import copy
import re
from collections.abc import Iterator

import nbformat
from nbformat import NotebookNode

from statkit.base.errors import StatkitError, listed, suggestion
from statkit.base.language import _
from statkit.course import prose
from statkit.course.comments import student_comments, with_comments
from statkit.course.glossary import Glosser, Term
from statkit.course.plan import read_text
from statkit.course.source import MARK, SET_LANGUAGE, Section, Source, read_translation
from statkit.course.speaking import speaking
from statkit.course.version import digest


def translate(source: Source, language: str, glossary: list[Term]) -> NotebookNode:
    """Put the prose into `language`, with the English and the R code as fold-outs."""
    language = source.shown_in(language)
    sections = {} if language == source.language else checked_sections(source, language)
    glosser = Glosser(glossary, language)
    cells = copy.deepcopy(source.cells)
    for cell in cells:
        if cell.cell_type == "code":
            cell.source = SET_LANGUAGE.sub(f'set_language("{language}")', cell.source)
            if cell.id in sections:
                cell.source = with_comments(cell.source, student_comments(sections[cell.id].text))
        elif cell.cell_type == "markdown":
            with speaking(language):
                cell.source = _section(cell, sections.get(cell.id), glosser, source.language)
    return new_notebook(cells)


def checked_sections(source: Source, language: str) -> dict[str, Section]:
    """The translated sections, which are refused unless they follow the present English."""
    path = source.translation(language)
    sections = read_translation(path)
    if problems := list(_problems(source, sections, language)):
        raise StatkitError("\n".join(f"{path}: [{key}] {problem}" for key, problem in problems))
    return sections


def new_notebook(cells: list[NotebookNode]) -> NotebookNode:
    """A notebook whose metadata say nothing of the machine that made it."""
    kernel = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
    language = {"name": "python", "pygments_lexer": "ipython3"}
    metadata = {"kernelspec": kernel, "language_info": language}
    return nbformat.v4.new_notebook(cells=cells, metadata=metadata)


def stamp(source: Source, language: str, keys: list[str]) -> list[str]:
    """Mark sections (all, if `keys` is empty) as reviewed. Return those whose mark changed."""
    path, english = source.translation(language), source.sections | source.comments
    sections = read_translation(path)
    for key in keys:
        if key not in sections:
            hint = suggestion(key, sections)
            raise StatkitError(
                _("{path} has no section '{key}'. {hint}", path=path, key=key, hint=hint)
            )
    digests = {key: _fingerprint(english[key]) for key in keys or sections if key in english}
    changed = [key for key in digests if sections[key].digest != digests[key]]
    if changed:
        text = MARK.sub(
            lambda mark: (
                f"<!-- {mark[1]} {digests[mark[1]]} -->" if mark[1] in changed else mark[0]
            ),
            read_text(path),
        )
        path.write_text(text, encoding="utf-8", newline="\n")
    return changed


def _fingerprint(english: str) -> str:
    """Moving a line break does not change it."""
    return digest(" ".join(prose.to_translate(english).split()), 8)


def _section(
    cell: NotebookNode, translated: Section | None, glosser: Glosser, original: str
) -> str:
    english = prose.to_translate(cell.source)
    if translated is None:
        parts = [portable(english)]
    elif cell.metadata.get("nbgrader", {}).get("solution"):
        parts = [translated.text]  # the student writes over this cell
    elif original != "en":
        parts = [portable(translated.text)]
    else:
        text = portable(glosser.gloss(translated.text, english))
        parts = [text, prose.fold_out(_("In English"), portable(english), "english")]
    if r_code := "\n\n".join(prose.R_BLOCK.findall(cell.source)):
        parts.insert(1, prose.fold_out(_("In R"), r_code, "in-r"))
    return "\n\n".join(part for part in parts if part)


def portable(text: str) -> str:
    """Rewrite two things that Korean needs and Markdown misreads."""
    # In 1~3 ... 4~5, JupyterLab would strike out what lies between the tildes.
    text = prose.in_words(text, lambda words: re.sub(r"(?<![\\~])~(?!~)", "&#126;", words))
    # Bold that ends in a sign does not close before a particle, as in **매듭(knot)**을.
    return re.sub(
        r"(?<![\w*])\*\*([^\s*][^*\n]*)\*\*",
        lambda bold: (
            f"<strong>{bold[1]}</strong>"
            if re.match(r"\W\*\*[가-힣]", text[bold.end() - 3 :])
            else bold[0]
        ),
        text,
    )


def _problems(
    source: Source, sections: dict[str, Section], language: str
) -> Iterator[tuple[str, str]]:
    english = {key: prose.to_translate(text) for key, text in source.sections.items()}
    # An assignment's comments may be left as they are.
    comments = {k: v for k, v in source.comments.items() if k in sections or _is_lesson(source)}
    english |= comments
    for key in sections:
        if not english.get(key):
            yield key, _("The English has no such section. Remove or rename it.")
    for key, original in english.items():
        if not original:
            continue
        if key not in sections or not sections[key].text:
            yield key, _("This section is missing. Translate it under <!-- {key} -->.", key=key)
            continue
        if sections[key].digest != _fingerprint(original):
            folder = source.name if _is_lesson(source) else source.path.parent
            command = f"statkit stamp {folder} {key} --lang {language}"
            yield (
                key,
                _(
                    "It may be stale. Compare it with the English, then run: {command}",
                    command=command,
                ),
            )
        compare = _comment_differences if key in comments else _differences
        yield from ((key, problem) for problem in compare(original, sections[key].text))


def _is_lesson(source: Source) -> bool:
    return source.path.stem in ("lesson", "slides")


def _comment_differences(english: str, translated: str) -> Iterator[str]:
    comments = student_comments(translated)
    if len(comments) != len(english.split("\n")) or comments != translated.split("\n"):
        yield _("It needs one line that begins with # for each comment in the cell, and no other.")


def _differences(english: str, translated: str) -> Iterator[str]:
    def shared(text: str) -> set[str]:
        numbers = {found[0] for found in prose.PLACEHOLDER.finditer(text)}
        return prose.formulas(text) | numbers

    if lacking := sorted(shared(english) - shared(translated)):
        yield _("It lacks these formulas or numbers of the English: {parts}", parts=listed(lacking))
    if extra := sorted(shared(translated) - shared(english)):
        yield _("It has formulas or numbers that the English has not: {parts}", parts=listed(extra))
    levels = [[level for level, _words in prose.headings(text)] for text in (english, translated)]
    if levels[0] != levels[1]:
        yield _("Its headings differ from the English in number or level.")
    if len(prose.PAUSE.findall(english)) != len(prose.PAUSE.findall(translated)):
        yield _("Its pauses (. . .) differ from the English in number.")
