"""Translations, the opening questions and exams, on lessons of a line or two."""

import re

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from statkit.base.errors import StatkitError
from statkit.course.cli import main
from statkit.course.questions.exam import numbered, write_exam
from statkit.course.questions.practice import card, practice_page
from statkit.course.questions.question import PUBLISHED
from statkit.course.questions.reading import question_file, read_questions
from statkit.course.questions.recall import add_recall
from statkit.course.speaking import speaking
from statkit.course.translate import stamp
from tests.course.small_course import edit, write_course

DOUBLE = '''
def calculate_double(rng):
    """
    What is twice {{ x }}, in lesson NAME?

    [solution] Add {{ x }} to itself.
    [mistake squared] That is the square.
    """
    x = rng.integers(1, 21)
    answer, squared, decimals = 2 * x, x**2, 0
    return locals()
'''
SWEDISH = """<!-- calculate_double -->
Vad är det dubbla av {{ x }}?

[solution] Lägg {{ x }} till sig självt.
[mistake squared] Det är kvadraten.
"""


def lesson(root, name="01-own", kinds=("double",)):
    (root / name).mkdir()
    code = "".join(DOUBLE.replace("double", kind).replace("NAME", name) for kind in kinds)
    (root / name / "questions.py").write_text(code, encoding="utf-8")
    return root / name


def test_a_lesson_in_one_language_or_without_questions_needs_no_translation(tmp_path):
    with speaking("sv"):
        assert "twice" in read_questions(lesson(tmp_path))[0].draw(0).say("question")
        assert read_questions(tmp_path) == []
        assert practice_page({tmp_path: "No questions"}, tmp_path) == ""


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("questions.py", "twice", "two times"),
        ("questions.sv.md", "calculate_double", "calculate_other"),
        ("questions.sv.md", "[mistake squared]", "[mistake kvadrat]"),
        ("questions.sv.md", "av {{ x }}", "av {{ y }}"),
    ],
)
def test_a_stale_or_faulty_translation_is_refused(tmp_path, file, old, new):
    folder = lesson(tmp_path)
    (folder / "questions.sv.md").write_text(SWEDISH, encoding="utf-8")
    stamp(question_file(folder), "sv", [])
    with speaking("sv"):
        assert "dubbla" in read_questions(folder)[0].draw(0).say("question")
        edit(folder / file, old, new)
        with pytest.raises(StatkitError, match="calculate_double"):
            read_questions(folder)


def test_questions_are_written_in_their_lessons_language(tmp_path):
    folder = lesson(tmp_path)
    (folder / "lesson.py").write_text('sk.set_language("sv")', encoding="utf-8")
    (folder / "en.md").touch()
    with speaking("sv"):
        assert read_questions(folder)
    with pytest.raises(StatkitError, match=r"questions\.en\.md"):
        read_questions(folder)


def test_a_translated_lesson_needs_translated_questions(tmp_path):
    folder = lesson(tmp_path)
    (folder / "ko.md").touch()
    with speaking("ko"), pytest.raises(StatkitError, match=r"questions\.ko\.md"):
        read_questions(folder)


def test_a_mistake_that_gives_the_answer_is_drawn_again_or_refused(tmp_path):
    folder = lesson(tmp_path)
    (question,) = read_questions(folder)
    assert 2 not in {question.draw(seed).values["x"] for seed in range(200)}
    edit(folder / "questions.py", "x**2", "x + x")
    with pytest.raises(StatkitError, match="no usable numbers"):
        read_questions(folder)[0].draw(0)


def test_a_card_holds_the_checkers_verdicts(tmp_path):
    draw = read_questions(lesson(tmp_path))[0].draw(3)
    x, verdicts = draw.values["x"], card(draw)["verdicts"]
    said = [
        next(each["said"] for each in verdicts if each["low"] <= typed <= each["high"])
        for typed in (2 * x, x**2, -7)
    ]
    assert "Correct" in said[0] and "the square" in said[1] and "Not yet" in said[2]


@pytest.mark.parametrize(("count", "asked"), [(0, ""), (1, "000"), (2, "100"), (6, "542")])
def test_a_lesson_opens_with_three_different_questions_on_earlier_ones(tmp_path, count, asked):
    earlier = [read_questions(lesson(tmp_path, f"{n}-own", "abcd")) for n in range(count)]
    notebook = new_notebook(cells=[new_markdown_cell("# Title"), new_code_cell("1")])
    add_recall(notebook, earlier)
    text = "".join(cell.source for cell in notebook.cells[2:])
    assert "".join(re.findall(r"lesson (\d)-own", text)) == asked


def exam(out, lessons, versions=3, seed=987654321):
    write_exam(out, "A <course>", lessons, versions, 4, seed)
    return {path.name: path.read_text(encoding="utf-8") for path in out.iterdir()}


def test_an_exam_is_repeatable_secret_and_unpublished(tmp_path):
    folder = lesson(tmp_path)
    files = exam(tmp_path / "a", [folder])
    assert files == exam(tmp_path / "b", [folder]) == exam(tmp_path / "a", [folder])
    assert len(files) == 6 and not any("987654321" in text for text in files.values())
    asked = {int(re.search(r"twice (\d+)", files[f"exam-{n}.html"])[1]) for n in (1, 2, 3)}
    published = {read_questions(folder)[0].draw(seed).values["x"] for seed in PUBLISHED}
    assert len(asked) == 3 and not asked & published
    paper = files["exam-1.html"]
    assert "to itself" in files["key-1.html"] and "to itself" not in paper
    assert "<course>" not in paper and not re.search(r"url\((?!data:)", paper.split("</style>")[0])
    with pytest.raises(StatkitError, match="another exam"):
        exam(tmp_path / "a", [folder], seed=1)
    with pytest.raises(StatkitError, match="too few"):
        exam(tmp_path / "c", [folder], versions=20)


def test_an_exam_is_spread_over_its_lessons(tmp_path):
    lessons = [lesson(tmp_path, f"{n}-own", "abcd") for n in (1, 2)]
    paper = exam(tmp_path / "out", lessons)["exam-2.html"]
    assert re.findall(r"lesson (\d)-own", paper) == list("1122") and "points: 8" in paper


def test_lessons_are_chosen_by_number(tmp_path):
    folders = [tmp_path / name for name in ("00-a", "01-b", "03-c", "10-d")]
    assert numbered(folders, "1-4, 10") == folders[1:]
    for slip in ("2", "4-1", "one", "", "1-"):
        with pytest.raises(StatkitError, match="0, 1, 3, 10"):
            numbered(folders, slip)


def test_the_commands_follow_the_teachers_plan(tmp_path, monkeypatch, capsys):
    folder = write_course(tmp_path, ("01-knots", "02-skipped", "03-last"))
    lectures = folder.parent
    for name in ("01-knots", "02-skipped"):
        (lectures / name / "questions.py").write_text(DOUBLE, encoding="utf-8")
    (folder / "questions.sv.md").write_text(SWEDISH, encoding="utf-8")
    plan = 'name = "Statistik I"\nlanguages = ["sv"]\nskip = ["02-skipped"]'
    (lectures / "course.toml").write_text(plan, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    assert main(["build", "01"]) == 1 and "calculate_double" in capsys.readouterr().err
    assert main(["stamp", "01", "calculate_double"]) == main(["build", "03"]) == 0
    assert (tmp_path / "notebooks/sv/03-last.ipynb").read_text("utf-8").count("dubbla") == 1
    assert main(["exam", "out", "--lessons", "1-3"]) == 0
    paper = (tmp_path / "out/exam-1.html").read_text(encoding="utf-8")
    assert "Statistik I: Tentamen" in paper and paper.count("dubbla") == 1
