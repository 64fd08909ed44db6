"""The rules of docs/lessons.md, lesson by lesson. One lesson: `pytest THIS_FILE -k 04-`."""

import ast
import json
import re
import unicodedata
from functools import cache
from pathlib import Path

import pytest

from statkit.base.language import LANGUAGES
from statkit.course.lesson import compose
from statkit.course.slidemap import read_lectures, slide_places
from statkit.course.source import Source, lesson_paths, read_source
from tests.course.lesson_time import minutes
from tests.course.small_course import LECTURES

LESSONS = [path.parent.name for path in lesson_paths(LECTURES)]
FOR_BEGINNERS = LESSONS[:5]
WITH_A_METHOD = [name for name in LESSONS if int(name[:2]) in range(4, 12)]
# The cells in which students have saved work, and the exercise that each one checks.
ANSWER_CELLS = json.loads(Path(__file__).with_name("answer_cells.json").read_text(encoding="utf-8"))
WIDEST_LINE = 80  # letters of code in a window of 1,100 pixels, beside the file browser
PLOTTING = re.compile(r"\btr\(|\b(?:fig|ax|axes|plt)\b|\bfigure\(")
ADVANCED = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.Lambda)


@cache
def cells(lesson, language="en"):
    return compose(read_source(LECTURES / lesson / "lesson.py"), language, []).cells


def tagged(cell, tag):
    return tag in cell.metadata.get("tags", [])


def code(lesson, language="en"):
    return [cell for cell in cells(lesson, language) if cell.cell_type == "code"]


def visible(lesson, language="en"):
    return [cell for cell in code(lesson, language) if not tagged(cell, "hide-input")]


def width(line):
    return sum(1.7 if unicodedata.east_asian_width(letter) == "W" else 1 for letter in line)


def names(cell, context):
    nodes = ast.walk(ast.parse(cell.source))
    return {node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is context}


@pytest.mark.parametrize("lesson", LESSONS)
def test_no_visible_cell_draws_or_translates(lesson):
    assert [cell.id for cell in visible(lesson) if PLOTTING.search(cell.source)] == []


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_first_cell_gives_the_three_toolboxes(lesson):
    first = code(lesson)[0].source
    assert [name for name in ("np", "pd", "sk") if f" as {name}\n" not in first] == []


@pytest.mark.parametrize("lesson", FOR_BEGINNERS)
def test_a_beginner_sees_at_most_eight_lines_at_a_time(lesson):
    assert [cell.id for cell in visible(lesson) if len(cell.source.split("\n")) > 8] == []


@pytest.mark.parametrize("lesson", FOR_BEGINNERS)
def test_a_beginner_sees_no_comprehension_zip_or_lambda(lesson):
    for cell in visible(lesson):
        assert not any(isinstance(n, ADVANCED) for n in ast.walk(ast.parse(cell.source))), cell.id
        assert "zip" not in names(cell, ast.Load), cell.id


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("lesson", LESSONS)
def test_code_fits_a_narrow_window(lesson, language):
    lines = [line for cell in visible(lesson, language) for line in cell.source.split("\n")]
    lines += [cell.source.split("\n")[0] for cell in code(lesson, language)]
    assert [line for line in lines if width(line) > WIDEST_LINE] == []


@pytest.mark.parametrize("lesson", LESSONS)
def test_two_or_three_guesses_are_recorded_and_no_other_is_asked_for(lesson):
    found = cells(lesson)
    guesses = [at for at, cell in enumerate(found) if tagged(cell, "guess")]
    assert len(guesses) in (2, 3)
    others = [cell for at, cell in enumerate(found) if not {at - 1, at + 1} & set(guesses)]
    assert [cell.id for cell in others if "Guess first" in cell.source] == []


@pytest.mark.parametrize("lesson", WITH_A_METHOD)
def test_a_method_is_shown_as_the_library_has_it(lesson):
    assert any("`statkit/methods/" in cell.source for cell in cells(lesson))


@pytest.mark.parametrize("lesson", LESSONS)
def test_skipping_an_optional_section_breaks_nothing(lesson):
    required, skipped = set(), set()
    for cell in code(lesson):
        (skipped if tagged(cell, "optional") else required).update(names(cell, ast.Store))
        if not tagged(cell, "optional"):
            assert not names(cell, ast.Load) & (skipped - required), cell.id


@pytest.mark.parametrize("lesson", LESSONS)
def test_an_exercise_in_an_optional_section_says_so_itself(lesson):
    optional = "\n".join(cell.source for cell in cells(lesson) if tagged(cell, "optional"))
    assert re.findall(r"(?m)^#+ Exercise .*(?<!\(optional\))$", optional) == []


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_is_two_parts_of_up_to_90_minutes_in_all_and_the_title_says_so(lesson):
    first, second, optional = minutes(lesson)
    assert min(first, second) >= 20
    assert first + second <= 90
    stated = re.search(r"about (\d+) minutes(?:.*? and (\d+) more)?", cells(lesson)[0].source)
    expected = [first + second, optional]
    assert [int(time) for time in stated.groups("0")] == pytest.approx(expected, abs=3)


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_slide_is_on_the_main_path(lesson):
    source, slides = read_source(LECTURES / lesson / "lesson.py"), read_lectures(LECTURES)
    optional = {cell.id for cell in cells(lesson) if tagged(cell, "optional")}
    main = Source(source.path, [cell for cell in source.cells if cell.id not in optional])
    everywhere, required = (slide_places(slides, [each]) for each in (source, main))
    assert [slide for slide in everywhere if everywhere[slide] and not required[slide]] == []


@pytest.mark.parametrize("lesson", ANSWER_CELLS)
def test_answer_cells_keep_their_keys(lesson):
    found = {cell.id: cell.source for cell in visible(lesson)}
    for key, exercise in ANSWER_CELLS[lesson].items():
        assert f"{exercise}.check(" in found.get(key, ""), key
