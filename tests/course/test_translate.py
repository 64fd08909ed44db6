import inspect
import re

import pytest

from statkit import StatkitError
from statkit.course.cli import main
from statkit.course.glossary import Glosser, glossary_page, read_glossary
from statkit.course.lesson import compose
from statkit.course.source import Source, read_source
from tests.course.small_course import LECTURES, edit, write_course

GLOSSARY = read_glossary(LECTURES / "glossary.toml")


@pytest.fixture
def lesson(tmp_path):
    return write_course(tmp_path, ["01-knots", "02-more"])


def cells(lesson, language):
    notebook = compose(read_source(lesson / "lesson.py"), language, GLOSSARY)
    return {cell.id: cell.source for cell in notebook.cells}


def test_code_differs_only_in_the_language_and_its_comments(lesson):
    for language, comment in {"en": "one of three", "sv": "en av tre", "ko": "셋 중 하나"}.items():
        found = cells(lesson, language)
        assert found["title--1"] == (
            f'import statkit as sk\n\nsk.set_language("{language}")\nshare = 1 / 3  # {comment}'
        )
        assert found["share--1"] == 'share = 0.5\nprint("# kept")'


def test_a_translated_section_folds_out_its_r_code_and_its_english(lesson):
    swedish, r_code, english = cells(lesson, "sv")["share"].split("<details")
    assert swedish.startswith("## En andel")
    assert "I R" in r_code and "share <- d$x / d$y" in r_code
    assert "**A share**" in english and "##" not in english and "assert" not in english
    assert "english" not in cells(lesson, "en")["share"]


def test_a_term_carries_its_english_name_at_first_use_only(lesson):
    swedish, korean = cells(lesson, "sv"), cells(lesson, "ko")
    assert "naturliga splinens (natural spline) stycken möts i knutarna (knot)." in swedish["title"]
    assert "자연 스플라인(natural spline)의 조각은 매듭(knot)에서" in korean["title"]
    assert "(knot)" not in swedish["share"] + korean["share"]


@pytest.mark.parametrize(
    ("language", "english", "text", "expected"),
    [
        ("sv", "cut points", "två brytpunkter", "två brytpunkter (cut point)"),
        ("sv", "overfitted", "ett överanpassat", None),
        ("sv", "coefficients", "koefficienterna", None),
        ("sv", "the dummy trap", "**Dummyfällan** är", "**Dummyfällan** (dummy trap) är"),
        ("sv", "knots", "knutar (tre)", "knutar (knot; tre)"),
        ("sv", "knots", "knutar (knots)", None),
        ("sv", "knots", "`knut` $knut$ [a](knut.ipynb) knutpunktsval", None),
        ("sv", "knots", "[Knutar](a.ipynb) och knutar", "[Knutar](a.ipynb) och knutar (knot)"),
        ("sv", "the right track", "rätt spår", None),
        ("sv", "residuals", "residualerna", None),
        ("ko", "span", "**펼침**을", "**펼침**(span)을"),
        ("ko", "degrees of freedom", "잔차자유도", None),
    ],
)
def test_glosses_follow_inflection_and_leave_other_words(language, english, text, expected):
    assert Glosser(GLOSSARY, language).gloss(text, english) == (expected or text)


@pytest.mark.parametrize("language", ["sv", "ko"])
def test_each_name_in_the_glossary_is_recognised_as_its_own_term(language):
    for term in (term for term in GLOSSARY if language not in term.plain_in):
        english = term.names["en"][0]
        for name in term.names[language]:
            glossed = Glosser(GLOSSARY, language).gloss(name, english)
            assert any(e.replace(" ", "-") in glossed.replace(" ", "-") for e in term.names["en"])


def test_the_glossary_page_is_in_swedish_order():
    names = re.findall(r"(?m)^\| \*\*(.+?)\*\*", glossary_page(GLOSSARY, "sv"))
    assert len(names) == len(GLOSSARY)
    assert names[0].startswith("a") and names[-1].startswith("ö")


def test_korean_bold_and_ranges_survive_markdown(lesson):
    edit(lesson / "ko.md", "만납니다.", "**만남(1)**을 1~2, `a~b` **굵게**를")
    assert "<strong>만남(1)</strong>을 1&#126;2, `a~b` **굵게**를" in cells(lesson, "ko")["title"]


def test_each_notebook_links_to_its_neighbours_and_its_translations(lesson):
    first, last = cells(lesson, "sv"), cells(lesson.with_name("02-more"), "sv")
    assert "(../ko/01-knots.ipynb)" in first["navigation--top"]
    assert "(02-more.ipynb)" in first["navigation--bottom"] and "←" not in first["navigation--top"]
    assert "(01-knots.ipynb)" in last["navigation--bottom"] and "→" not in last["navigation--top"]


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        ("lesson.py", "at each knot", "at no knot", "statkit stamp 01-knots share --lang sv"),
        ("lesson.py", "%% share ", "%% part ", r"(?s)\[share\].*no such.*\[part\].*missing"),
        ("lesson.py", "%% share ", "%% title ", "'title' is used twice"),
        ("lesson.py", "%% share ", "%% ", "needs a key"),
        ("lesson.py", "{{ share:.2f }}", "{{share:.2f}}", "needs a space"),
        ("lesson.py", "at each", "{{ share\n+ 1 }}", "on one line"),
        ("lesson.py", 'sk.set_language("en")', "", "add the line"),
        ("lesson.py", "# 1. Knots", "Knots", "# title"),
        ("lesson.py", "one of three", "a third", "statkit stamp 01-knots title--1 --lang sv"),
        ("lesson.py", "0.5", "0.5  # half", r"\[share--1\].*missing"),
        ("sv.md", "# en av tre", "# en\n# av tre", "one line that begins with #"),
        ("sv.md", "# en av tre", "en av tre", "one line that begins with #"),
        ("lesson.py", "%% share [markdown]", '%% share [markdown] tags=["conclusion"]', "guess"),
        ("lesson.py", "slides=", 'source="statkit.course.prose.fil" slides=', "'fill'"),
        ("lesson.py", "slides=", 'source="statkit.corse.prose" slides=', "statkit.corse"),
        ("sv.md", "{1}", "{2}", "lacks these formulas"),
        ("sv.md", "{{ share:.2f }}", "0.33", "lacks .*share:.2f"),
        ("sv.md", "varje", "{{ 2 }}", "English has not"),
        ("sv.md", "## En", "### En", "headings differ"),
    ],
)
def test_a_faulty_source_is_refused(lesson, file, old, new, complaint):
    edit(lesson / file, old, new)
    with pytest.raises(StatkitError, match=complaint):
        cells(lesson, "sv")


def test_wrapping_r_code_and_claims_do_not_make_a_translation_stale(lesson):
    edit(lesson / "lesson.py", "at each knot", "at each\nknot")
    edit(lesson / "lesson.py", "each\nknot", "each\n{{ assert share > 0 }}\nknot")
    edit(lesson / "lesson.py", "d$y", "d$z")
    edit(lesson / "lesson.py", "share < 1", "share < 2")
    section = cells(lesson, "sv")["share"]
    assert "d$z" in section and "each\nknot" in section


def test_stamping_accepts_only_what_was_named(lesson):
    edit(lesson / "lesson.py", " knot.", " joint.")
    assert main(["stamp", str(lesson), "share", "--lang", "sv"]) == 0
    with pytest.raises(StatkitError, match=r"\[title\]") as refusal:
        cells(lesson, "sv")
    assert "[share]" not in str(refusal.value)

    assert main(["stamp", str(lesson), "titel"]) == 1
    assert main(["stamp", str(lesson)]) == 0
    assert "joint" in cells(lesson, "ko")["share"]


def test_files_saved_on_windows_read_the_same(lesson):
    before = cells(lesson, "sv")
    for path in lesson.iterdir():
        text = path.read_text(encoding="utf-8")
        path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert cells(lesson, "sv") == before


MARKED = """
# %% extra [markdown] tags=["optional"] source="statkit.course.source.Source.name"
# ## Extra

# %% tags=["guess"]
explore.guess_it()

# %% answer [markdown] tags=["conclusion"]
# It is a half.

# %% detail [markdown]
# ### Detail

# %% tags=["hide-input"]
# Load the tools.
share

# %% recap [markdown]
# ## Recap
"""


@pytest.fixture
def marked(lesson):
    edit(lesson / "lesson.py", 'print("# kept")\n', 'print("# kept")\n' + MARKED)
    return {cell.id: cell for cell in compose(read_source(lesson / "lesson.py"), "en", []).cells}


def test_a_hidden_cell_opens_with_a_plain_phrase(marked):
    hidden = [
        c.source for c in marked.values() if c.metadata.get("jupyter", {}).get("source_hidden")
    ]
    assert hidden == [
        "# Run this cell, and give your guess.\nexplore.guess_it()",
        "# Load the tools.\nshare",
    ]


def test_a_conclusion_is_folded_under_the_name_of_its_guess(marked):
    assert "statkit-answer-guess_it" in marked["answer"].source
    assert re.fullmatch(
        r"(?s)<details .*</summary>\s+It is a half.\s+</details>", marked["answer"].source
    )


def test_an_optional_section_ends_at_the_next_heading_of_its_rank(marked):
    optional = [key for key, cell in marked.items() if "optional" in cell.metadata.get("tags", [])]
    assert optional == ["extra", "extra--1", "answer", "detail", "detail--1"]
    assert marked["extra"].source.startswith("## Extra (optional)\n")


def test_the_source_that_is_shown_is_the_code_that_runs(marked):
    code = inspect.cleandoc("\n" + inspect.getsource(Source.name.fget))
    assert f"`statkit/course/source.py`\n\n```python\n{code}\n```" in marked["extra"].source
