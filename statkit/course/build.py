"""`statkit build`: from `lectures/` to executed notebooks."""

import json
import os
import re
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from statkit.base.errors import StatkitError, check_choice
from statkit.base.language import _
from statkit.course import prose
from statkit.course.execute import Runner, execute
from statkit.course.glossary import Term, glossary_page, read_glossary
from statkit.course.lesson import compose, course_link, navigation
from statkit.course.memory import Memory
from statkit.course.outputs import PNG, tidy_outputs
from statkit.course.plan import Plan, read_plan, read_text
from statkit.course.questions.reading import read_questions
from statkit.course.questions.recall import add_recall
from statkit.course.slidemap import read_lectures, slide_map_page, slide_places
from statkit.course.slides import built_slides, put_in, read_slides, take_out
from statkit.course.source import (
    Source,
    choose_lessons,
    lesson_paths,
    read_source,
    read_translation,
)
from statkit.course.speaking import speaking
from statkit.course.translate import new_notebook
from statkit.course.updating.overview import course_page, language_links
from statkit.course.updating.stamps import protect

MOST_KB = 400  # larger notebooks would soon outweigh the rest of the repository's history
_MOST_KERNELS = 8
_PIXELS = re.compile(r"iVBORw0KGgo[\w+/=]+")  # a PNG in base 64


def build(lectures: Path, wanted: list[str], languages: list[str], check: bool = False) -> None:
    """Write the notebooks of the wanted lessons; if none is named, all and the shared pages.

    No `languages` means all of the course's.
    With `check`, run all code afresh, and refuse if a file differs from what would be written.
    """
    plan = read_plan(lectures)
    for language in languages:
        check_choice("--lang", language, plan.languages)
    memory, languages = Memory(lectures, afresh=check), languages or plan.languages
    targets = _targets(lectures, wanted, languages)
    due = {path: lesson for path, lesson in targets.items() if not memory.is_current(path)}
    notebooks, problems = _compose_all(lectures, due)
    for path, text in _own_exercises(lectures).items():
        problems += _deliver(path, text, check)
    if not (wanted or problems):
        for path, text in _shared_pages(lectures, languages).items():
            problems += _deliver(path, text, check)
        problems += _left_over(lectures, check)

    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_KERNELS))
    try:
        runs = {
            path: pool.submit(_finish, notebook, partial(memory.run, path))
            for path, notebook in notebooks.items()
        }
        for done, (path, run) in enumerate(runs.items(), start=1):
            progress = f"[{done}/{len(runs)}] {path.parent.name}/{path.name}"
            try:
                text, slides, remark = run.result()
                memory.note(path, text + slides)
                problems += _deliver(path, text, check)
                if slides:
                    problems += _deliver(_slides_path(lectures, path), slides, check)
            except StatkitError as refusal:
                problems.append(f"{path}: {refusal}")
                remark = _("failed")
            print(f"{progress}: {remark}")
    finally:
        pool.shutdown(cancel_futures=True)
    if problems:
        raise StatkitError("\n".join(problems))
    if not due:
        print(_("up to date"))


def stale_files(lectures: Path) -> list[str]:
    """What is out of date as far as can be told without a kernel: all but numbers and outputs."""
    languages = read_plan(lectures).languages
    notebooks, problems = _compose_all(lectures, _targets(lectures, [], languages))
    if problems:
        return problems
    for path, text in (_shared_pages(lectures, languages) | _own_exercises(lectures)).items():
        problems += _deliver(path, text, check=True)
    for path, notebook in notebooks.items():
        slides = take_out(notebook)
        for file, made in [(path, notebook), (_slides_path(lectures, path), slides)]:
            built = nbformat.reads(read_text(file), 4).cells if file.exists() else []
            composed = [cell for cell in made.cells if cell.source]
            if composed and (len(built) != len(composed) or not all(map(_fits, composed, built))):
                problems.append(_stale(file))
    return problems + _left_over(lectures, check=True)


def notebook_path(lectures: Path, language: str, name: str) -> Path:
    return lectures.parent / "notebooks" / language / f"{name}.ipynb"


def _slides_path(lectures: Path, notebook: Path) -> Path:
    return built_slides(lectures, notebook.parent.name, notebook.stem)


def _targets(lectures: Path, wanted: list[str], languages: list[str]) -> dict[Path, Path]:
    """Each notebook, and the script that it is built from."""
    return {
        notebook_path(lectures, language, lesson.parent.name): lesson
        for lesson in choose_lessons(lectures, wanted)
        for language in languages
    }


def _compose_all(
    lectures: Path, targets: dict[Path, Path]
) -> tuple[dict[Path, NotebookNode], list[str]]:
    glossary, slides = read_glossary(lectures / "glossary.toml"), read_lectures(lectures)
    read, scripts = cache(read_source), lesson_paths(lectures)
    questions = cache(lambda script, _language: read_questions(script.parent))
    notebooks, problems = {}, []
    for target, lesson in targets.items():
        try:
            written = read_slides(read(lesson))
            slide_places(slides, [read(lesson), written])  # refuses a mistyped mark
            notebooks[target] = compose(read(lesson), target.parent.name, glossary)
            with speaking(language := target.parent.name):
                so_far = [questions(each, language) for each in scripts if each <= lesson]
                add_recall(notebooks[target], so_far[:-1])  # its own are read only to check them
            put_in(notebooks[target], read(lesson), written, language)
        except StatkitError as refusal:
            problems.append(str(refusal))
    return notebooks, list(dict.fromkeys(problems))


def _finish(notebook: NotebookNode, run: Runner) -> tuple[str, str, str]:
    """Run a notebook. Return its text, that of its slides if any, and a remark on its size."""
    started = time.monotonic()
    execute(notebook, run)
    tidy_outputs(notebook)
    slides = take_out(notebook)
    for cell in notebook.cells:
        protect(cell)
    text = nbformat.writes(notebook) + "\n"
    size = _weight(text) // 1000
    if size > MOST_KB:
        raise StatkitError(
            _(
                "It weighs {size} KB, over the limit of {most}. Show fewer pictures.",
                size=size,
                most=MOST_KB,
            )
        )
    remark = f"{size} KB, {time.monotonic() - started:.0f} s"
    return text, nbformat.writes(slides) + "\n" if slides.cells else "", remark


def _weight(text: str) -> int:
    """Bytes, with each picture counted once: its copies for other viewers compress to little."""
    return len(_PIXELS.sub("", text).encode()) + sum(map(len, set(_PIXELS.findall(text))))


def _shared_pages(lectures: Path, languages: list[str]) -> dict[Path, str]:
    glossary = read_glossary(lectures / "glossary.toml")
    sources = [read_source(path) for path in lesson_paths(lectures)]
    pages, plan = {}, read_plan(lectures)
    for language in languages:
        path = partial(notebook_path, lectures, language)
        pages[path("glossary")] = _glossary_notebook(glossary, language, plan)
        pages[path("course")] = _course_notebook(sources, language, plan)
    folder = "en" if "en" in plan.languages else plan.languages[0]
    slide_map = slide_map_page(
        lectures, sources, "en", lambda p: f"../notebooks/{folder}/{p.lesson}.ipynb"
    )
    notice = "<!-- Written by `statkit build` from slides.toml and the lessons' slides marks. -->\n"
    return pages | {lectures / "slide-map.md": notice + slide_map}


def _own_exercises(lectures: Path) -> dict[Path, str]:
    """A student has no `lectures/`, so a lesson's own exercises travel with the notebooks."""
    files = [path.with_name("exercises.py") for path in lesson_paths(lectures)]
    folder = lectures.parent / "notebooks" / "exercises"
    return {
        folder / f"lesson_{file.parent.name.partition('-')[0]}.py": read_text(file)
        for file in files
        if file.exists()
    }


def _course_notebook(sources: list[Source], language: str, plan: Plan) -> str:
    openings = {}
    for source in sources:
        first = source.cells[0]
        translated = read_translation(source.translation(language)).get(first.id)
        cell = {**first, "source": translated.text if translated else first.source}
        openings[f"{language}/{source.name}.ipynb"] = {"cells": [cell]}
    page = course_page(openings, language, plan.name, plan.languages)
    return nbformat.writes(nbformat.from_dict(page)) + "\n"


def _glossary_notebook(glossary: list[Term], language: str, plan: Plan) -> str:
    """A notebook rather than a Markdown file, which JupyterLab would open in its editor."""
    heading, _blank, table = glossary_page(glossary, language).partition("\n\n")
    with speaking(language):
        links = language_links("glossary", language, plan.languages), course_link()
    cells = [
        nbformat.v4.new_markdown_cell(heading, id="title"),
        navigation("top", *links),
        nbformat.v4.new_markdown_cell(table, id="terms"),
    ]
    for cell in cells:
        protect(cell)
    return nbformat.writes(new_notebook(cells)) + "\n"


def _deliver(path: Path, text: str, check: bool) -> list[str]:
    """Write a file if it has changed; or, when checking, report that it has."""
    old = read_text(path) if path.exists() else ""
    if check:
        return [] if _comparable(old) == _comparable(text) else [_stale(path)]
    if old != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
    return []


def _comparable(text: str) -> object:
    """A notebook without its pictures' pixels, which differ from machine to machine."""

    def without_pixels(node: dict) -> dict:
        if PNG in node:
            node[PNG] = node[PNG].get("alt") if isinstance(node[PNG], dict) else None
        for name in ("handles", "outlines"):  # where they stand among the pixels
            node.pop(name, None)
        return node

    try:
        return json.loads(_PIXELS.sub("", text), object_hook=without_pixels)
    except json.JSONDecodeError:
        return text


def _fits(composed: NotebookNode, built: NotebookNode) -> bool:
    """Whether a built cell is the composed one, with any numbers in its placeholders."""
    fixed = prose.PLACEHOLDER.split(composed.source)[::2]
    pattern = ".*?".join(map(re.escape, fixed))
    return composed.id == built.id and re.fullmatch(pattern, built.source) is not None


def _left_over(lectures: Path, check: bool) -> list[str]:
    """Remove what was built for a lesson or a language that is now left out, and name the rest."""
    plan, problems = read_plan(lectures), []
    kept = {"glossary", "course", *(path.parent.name for path in plan.lessons)}
    for path in sorted(lectures.parent.glob("notebooks/*/*.ipynb")):
        if path.stem in kept and path.parent.name in plan.languages:
            continue
        if path.stem not in kept and not (lectures / path.stem / "lesson.py").exists():
            message = _(
                "{path} has no lesson in lectures/. Remove it, or move it elsewhere.", path=path
            )
            problems.append(message)
        elif check:
            problems.append(_stale(path))
        else:
            path.unlink()
    return problems


def _stale(path: Path) -> str:
    return _("{path} is stale. Run: statkit build", path=path)
