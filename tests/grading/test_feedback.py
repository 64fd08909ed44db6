import pytest
from bs4 import BeautifulSoup
from nbgrader.converters import GenerateFeedback

from tests.grading.classroom import RIGHT

WRITTEN = r"$\sqrt{x}$ och $\left( y_$ och $\text{<script>}$ <script>"


@pytest.fixture(scope="module")
def graded(classroom):
    noisy = RIGHT["double"] + "\nprint('<script>')"
    nb = classroom.notebook("quiz-sv", double=noisy, why=WRITTEN)
    classroom.grade("asa", nb, "quiz-sv")
    return classroom


def feedback(room):
    room.run(GenerateFeedback, "quiz-sv", "asa", GenerateFeedback={"force": True})
    return BeautifulSoup((room.root / "feedback/asa/quiz-sv/quiz.html").read_bytes(), "html.parser")


def scores(page):
    return [row.find_all("td")[1].text for row in page.select(".scores tr")]


def test_an_unmarked_answer_is_no_zero_and_formulas_need_no_script(graded):
    page = feedback(graded)
    assert page.h1.text == "Återkoppling: 1 av 7 poäng"
    assert scores(page) == ["1 / 1", "0 / 2", "behöver bedömas"]
    assert page.select_one("math msqrt").text == "x"
    assert r"\left( y_" in page.text
    assert not page.select("script, link")


def test_marks_comments_and_penalties_are_shown(graded, tmp_path):
    room = graded.copy(tmp_path)
    with room.gradebook() as gradebook:
        grade = gradebook.find_grade("why", "quiz", "quiz-sv", "asa")
        grade.manual_score, grade.needs_manual_grade = 2.5, False
        gradebook.find_comment("why", "quiz", "quiz-sv", "asa").manual_comment = "*Nästan*"
        gradebook.find_submission_notebook("quiz", "quiz-sv", "asa").late_submission_penalty = 1
        gradebook.db.commit()
    page = feedback(room)
    assert page.h1.text == "Återkoppling: 2.5 av 7 poäng"
    assert scores(page) == ["1 / 1", "0 / 2", "2.5 / 4", "−1"]
    assert page.select_one(".comment em").text == "Nästan"
