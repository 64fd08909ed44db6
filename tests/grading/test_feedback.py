import pytest

from tests.grading.classroom import RIGHT

WRITTEN = r"$\sqrt{x}$ och $\left( y_$ och $\text{<script>}$ <script>"


@pytest.fixture(scope="module")
def graded(classroom):
    noisy = RIGHT["double"] + "\nprint('<script>')"
    nb = classroom.notebook("quiz-sv", double=noisy, why=WRITTEN)
    classroom.grade("asa", nb, "quiz-sv")
    return classroom


def scores(page):
    return [row.find_all("td")[1].text for row in page.select(".scores tr")]


def test_an_unmarked_answer_is_no_zero_and_formulas_need_no_script(graded):
    page = graded.feedback("asa", "quiz-sv")
    assert page.h1.text == "Ännu inte färdigbedömd: hittills 1 av 7 poäng"
    assert scores(page) == ["1 / 1", "0 / 2", "behöver bedömas"]
    assert page.select_one("math msqrt").text == "x"
    assert r"\left( y_" in page.text
    assert not page.select("script, link")


def test_marks_comments_and_penalties_are_shown(graded, tmp_path):
    room = graded.copy(tmp_path)
    with room.gradebook() as gradebook:
        grade = gradebook.find_grade("why", "quiz", "quiz-sv", "asa")
        grade.manual_score, grade.needs_manual_grade = 2.5, False
        gradebook.find_comment(
            "why", "quiz", "quiz-sv", "asa"
        ).manual_comment = r"*Nästan* <b>x $\text{<i>}$"
        gradebook.find_submission_notebook("quiz", "quiz-sv", "asa").late_submission_penalty = 1
        gradebook.db.commit()
    page = room.feedback("asa", "quiz-sv")
    assert page.h1.text == "Återkoppling: 2.5 av 7 poäng"
    assert scores(page) == ["1 / 1", "0 / 2", "2.5 / 4", "−1"]
    assert page.select_one(".comment em").text == "Nästan"
    assert "<b>x" in page.select_one(".comment").text
    assert not page.select(".comment b, .comment i")


def test_the_student_reads_no_note_of_the_teachers_and_no_comment_of_nbgraders(room):
    nb = room.notebook("quiz-sv", double="setattr(os, 'a', 1)")
    room.hand_in("asa", nb, "quiz-sv", name="<i>.ipynb")
    page = room.feedback("asa", "quiz-sv")
    assert [note.text for note in page.select("blockquote")] == [
        "⚠ Filen som rättades är <i>.ipynb."
    ]
    assert not page.select(".comment")
    assert "testing tools" in room.rows()["asa"].notes[0]


def test_sums_of_dollars_stay_text_beside_a_formula(room):
    sums = "Not $17,000 but $5,000."
    room.hand_in("asa", room.notebook(why=f"{sums}\n\nIt is $b_1$.\n\n17 000$ och 5 000$"))
    room.autograde()
    room.mark("asa", 1, comment="From $3 to $4")
    page = room.feedback("asa")
    assert sums in page.text
    assert "17 000$ och 5 000$" in page.text
    assert "From $3 to $4" in page.text
    assert len(page.find_all("math")) == 1
