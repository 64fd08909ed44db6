import openpyxl
import pytest
from nbgrader.converters import Autograde

from statkit.course.cli import main
from statkit.course.grading.grades import read_grades
from tests.grading.classroom import RIGHT

NAME = '=HYPERLINK("x")'


@pytest.fixture(scope="module")
def graded(classroom):
    """A corrupt file is graded first. Of Åsa's two languages, the later has fewer tests right."""
    classroom.hand_in("a-corrupt", "not a notebook")
    classroom.hand_in("asa", classroom.notebook(**RIGHT))
    classroom.hand_in("minjun", classroom.notebook(**RIGHT, why="왜냐하면"))
    later = classroom.notebook("quiz-sv", read=RIGHT["read"], why="Därför.")
    classroom.hand_in("asa", later, "quiz-sv", day=2)
    classroom.run(Autograde, "quiz-*")
    classroom.hand_in("waiting", classroom.notebook())
    with classroom.gradebook() as gradebook:
        gradebook.update_or_create_student("asa", first_name="Åsa", last_name="Öberg\x07")
        gradebook.update_or_create_student("minjun", first_name="민준", last_name=NAME)
        gradebook.add_student("007")
        mark = gradebook.find_grade("why", "quiz", "quiz-sv", "asa")
        mark.manual_score, mark.needs_manual_grade = 2.5, False
        gradebook.db.commit()
    return classroom


def test_one_row_for_each_student_and_the_latest_language_counts(graded):
    rows = read_grades(graded.root)
    assert [(r.student, r.language, r.tests, r.written, r.total, r.status) for r in rows] == [
        ("007", None, None, None, None, "not submitted"),
        ("a-corrupt", "en", 0, 0, 0, "graded"),
        ("asa", "sv", 2, 2.5, 4.5, "graded"),
        ("minjun", "en", 3, None, None, "needs marking"),
        ("waiting", "en", None, None, None, "not autograded"),
    ]
    assert {(row.assignment, row.maximum) for row in rows} == {("quiz", 7)}
    assert "not a readable notebook" in rows[1].notes[0]
    assert rows[2].notes == ["The submission in en does not count."]


def test_names_stay_text_and_points_numbers(graded, tmp_path):
    path = tmp_path / "betyg.xlsx"
    assert main(["course", "grades", str(graded.root), f"--output={path}", "--lang=sv"]) == 0
    sheet = openpyxl.load_workbook(path).worksheets[0]
    shown = ["B1", "A2", "B4", "C4", "J4", "B5", "C5", "L5"]
    expected = ["Efternamn", "007", "Öberg", "Åsa", 4.5, NAME, "민준", "behöver bedömas"]
    assert [sheet[name].value for name in shown] == expected
    assert sheet["B5"].data_type == "s"


def test_an_existing_file_is_kept(graded, capsys):
    (graded.root / "grades.xlsx").write_bytes(b"edited")
    assert main(["course", "grades", str(graded.root)]) == 0
    assert (graded.root / "grades.xlsx").read_bytes() == b"edited"
    assert "grades-2.xlsx" in capsys.readouterr().out


def test_a_resubmission_does_not_show_the_old_points(graded):
    graded.hand_in("minjun", graded.notebook(), day=3)
    row = read_grades(graded.root)[3]
    graded.hand_in("minjun", graded.notebook(), day=1)
    assert (row.tests, row.status) == (None, "not autograded")
