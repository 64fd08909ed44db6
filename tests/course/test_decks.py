"""The written slides. For one lesson: pytest tests/course/test_decks.py -k 07-"""

import nbformat
import pytest
from playwright.sync_api import expect

from statkit import StatkitError
from statkit.base.language import LANGUAGES
from statkit.course.build import build, stale_files
from statkit.course.cli import main
from statkit.course.publishing.front import Offer
from tests.browser.jupyterlab import PATIENCE
from tests.course.slideshow import count_words, faults_in_writing, faults_on_screen, hall
from tests.course.small_course import LECTURES, edit, write_course

DECKS = [path.parent.name for path in sorted(LECTURES.glob("*/slides.md"))]
MODEL = "04-cross-validation"
SLIDES = """<!-- late minutes=1 run="share * 4" at=share--1 -->
## Now {{ share:.2f }}
. . .
<!-- early minutes=1 at=title--1 -->
## Then {{ share:.2f }}
"""


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    expect.set_options(timeout=PATIENCE * 1000)
    with hall(tmp_path_factory.mktemp("decks")) as show:
        yield show


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", DECKS)
class TestEveryDeck:
    def test_writing(self, name, language):
        assert faults_in_writing(name, language) == []

    def test_on_screen(self, show, name, language):
        assert faults_on_screen(show(name, language)) == []


def test_words_are_counted_as_the_hall_sees_them():
    assert count_words("## One $a + b$ 3\n| four | 0.5 |\n|---|--:|\n$$x = y$$\n. . .\n> no") == 4


def test_a_guess_is_drawn_without_python_and_answered_at_a_key_press(show):
    page = show(MODEL, "en")
    page.evaluate("location.hash = '/spread'")
    slide = page.locator("#spread.present")
    box = slide.locator("img").bounding_box()
    page.mouse.click(box["x"] + 0.8 * box["width"], box["y"] + box["height"] / 2)
    typed = slide.get_by_role("textbox").input_value()
    drawn = slide.locator(".statkit-trace path").bounding_box()
    assert abs(drawn["x"] + drawn["width"] / 2 - box["x"] - 0.8 * box["width"]) < 15
    page.keyboard.press("PageDown")
    expect(slide.get_by_role("status")).to_contain_text(f"Your guess: {typed}. Four folds give")

    page.keyboard.press("PageDown")
    page.mouse.move(500, 300), page.mouse.down(), page.mouse.move(900, 400), page.mouse.up()
    page.keyboard.press("PageDown")
    expect(page.locator(".present [role=status]")).to_contain_text("lowest with 2")
    assert page.locator(".present .statkit-trace path").bounding_box()["width"] > 350


def test_the_speakers_view_follows_the_deck(show):
    page = show(MODEL, "en")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    notes = opened.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text("1 min · Stockholm 39")
    page.keyboard.press("PageDown")
    expect(notes).to_contain_text("Wrong answer to expect: The lower one.")
    opened.value.close()


def test_a_lesson_without_slides_has_no_link_to_them():
    assert "slides.html" not in "".join(Offer(None, "", "", [MODEL]).links("01-knots"))


@pytest.fixture
def lesson(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = write_course(tmp_path)
    (folder / "slides.md").write_text(SLIDES)
    return folder


def test_slides_get_their_numbers_and_leave_the_notebook_as_it_was(lesson, tmp_path):
    notebook = tmp_path / "notebooks/en/01-knots.ipynb"
    build(lesson.parent, ["01"], ["en"])
    shown, late, early = nbformat.read(lesson / "built/en.json", 4).cells
    assert shown.outputs[0].data["text/plain"] == "2.0"
    assert (late.source, early.source) == ("## Now 0.50\n. . .", "## Then 0.33")
    with_slides = notebook.read_text()
    (lesson / "slides.md").unlink()
    build(lesson.parent, ["01"], ["en"])
    assert notebook.read_text() == with_slides


@pytest.mark.parametrize(
    ("old", "new", "refusal"),
    [
        ("at=share--1", "at=shar--1", r"\[late\].*no such cell.*share--1"),
        ("minutes=1 run", "minuts=1 run", r"\[late\] Write its mark"),
        ("early", "share", "used twice"),
        ("Then", "Before", "statkit stamp 01-knots early --lang sv"),
        (". . .\n", "", "pauses"),
    ],
)
def test_a_slip_is_named(lesson, old, new, refusal):
    swedish = "<!-- late -->\n## Nu {{ share:.2f }}\n. . .\n<!-- early -->\n## Då {{ share:.2f }}"
    (lesson / "slides.sv.md").write_text(swedish, encoding="utf-8")
    main(["stamp", "01", "--lang", "sv"])
    assert not any("slides.sv.md" in problem for problem in stale_files(lesson.parent))
    edit(lesson / "slides.md", old, new)
    with pytest.raises(StatkitError, match=refusal):
        build(lesson.parent, ["01"], ["sv"])
