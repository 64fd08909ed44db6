"""Which section covers each slide of the lectures, from the sections' `slides="..."` marks."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from statkit.base.errors import StatkitError, listed
from statkit.base.language import _
from statkit.course import prose
from statkit.course.plan import read_toml
from statkit.course.source import Source, read_translation
from statkit.course.speaking import speaking

Slide = tuple[str, int]


@dataclass(frozen=True)
class Place:
    """The heading that a marked cell stands under, and the key of that heading's cell."""

    lesson: str
    key: str
    heading: str


def read_lectures(lectures: Path) -> dict[str, dict]:
    """Each lecture's credit, range of content slides, and notes on single slides."""
    return read_toml(lectures / "slides.toml")


def slide_places(
    lectures: dict[str, dict], sources: list[Source], language: str = "en"
) -> dict[Slide, list[Place]]:
    """Every content slide, with the places that cover it."""
    places: dict[Slide, list[Place]] = {
        (name, number): []
        for name, lecture in lectures.items()
        for number in range(lecture["first"], lecture["last"] + 1)
    }
    for source in sources:
        for mark, place in _marks(source, language):
            for slide in _slides(mark):
                if slide not in places:
                    known = listed(f"{n} {x['first']}-{x['last']}" for n, x in lectures.items())
                    raise StatkitError(
                        _(
                            '{path}: slides="{mark}" is not among {known}.',
                            path=source.path,
                            mark=mark,
                            known=known,
                        )
                    )
                if place not in places[slide]:
                    places[slide].append(place)
    return places


def slide_map_page(
    folder: Path, sources: list[Source], language: str, address: Callable[[Place], str]
) -> str:
    """The map as Markdown: a table for each lecture."""
    lectures = read_lectures(folder)
    rows = defaultdict(list)
    for (name, number), places in slide_places(lectures, sources, language).items():
        links = "<br>".join(f"[{p.lesson[:2]}: {p.heading}]({address(p)})" for p in places)
        notes = "<br>".join(_notes(lectures[name], number, language))
        rows[name].append(f"| {number} | {links or '—'} | {notes} |")
    with speaking(language):
        parts = [f"# {_('Slide map')}", _("Where the course covers each slide of the lectures.")]
        header = f"| {_('Slide')} | {_('Lesson and section')} | {_('Note')} |\n|--:|---|---|"
    for name, lecture in lectures.items():
        table = "\n".join([header, *rows[name]])
        parts += [f"## {name}", _localised(lecture["credit"], language), table]
    return "\n\n".join(parts) + "\n"


def _notes(lecture: dict, number: int, language: str) -> list[str]:
    with speaking(language):
        labels = {
            "reconstructions": _("Reconstruction"),
            "errata": _("Erratum"),
            "differences": _("Difference"),
        }
    return [
        f"**{label}:** {_localised(texts, language)}"
        for kind, label in labels.items()
        for slides, texts in lecture.get(kind, {}).items()
        if number in _numbers(slides)
    ]


def _localised(texts: dict[str, str], language: str) -> str:
    return texts.get(language, texts["en"])


def _marks(source: Source, language: str) -> Iterator[tuple[str, Place]]:
    translated = read_translation(source.translation(language))
    place = Place(source.name, "", source.name)
    for cell in source.cells:
        text = translated[cell.id].text if cell.id in translated else cell.source
        if cell.cell_type == "markdown" and (headings := prose.headings(text)):
            place = Place(source.name, cell.id, prose.PLACEHOLDER.sub("…", headings[0][1]))
        if "slides" in cell.metadata:
            yield str(cell.metadata["slides"]), place


def _slides(mark: str) -> Iterator[Slide]:
    """Read "Stockholm 3-5, 7; Seoul 2". What cannot be read becomes slide 0, which none has."""
    for part in mark.split(";"):
        name, _space, ranges = part.strip().partition(" ")
        yield from ((name, number) for number in _numbers(ranges))


def _numbers(ranges: str) -> Iterator[int]:
    for span in ranges.split(","):
        found = re.fullmatch(r"(\d+)(?:[-–](\d+))?", span.strip())
        numbers = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        yield from numbers or [0]
