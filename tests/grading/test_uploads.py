"""An upload only adds to the platform, also for groups and under anonymous marking."""

import io
import zipfile

import nbformat
import pytest

from tests.grading.classroom import RIGHT
from tests.grading.platforms import (
    CANVAS,
    MOODLE,
    canvas_comments,
    canvas_grades,
    collect,
    exported,
    moodle_feedback,
    moodle_grades,
    read_roster,
    worksheet,
    zipped,
)

TWO = {"read": RIGHT["read"]}
# The columns that Canvas's import and export of a group set have.
GROUPS = """\
name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"Öberg, Åsa",101,0042,asob1234,HT26,Group A,7,
"김, 민준",102,0043,minjun,HT26,Group A,7,
"김, 민준",103,0044,minjun2,HT26,Group B,8,
"=Cmd, Eve",104,0045,eve,HT26,,,
"""


def in_moodle(name, number):
    """mod/assign/classes/downloader.php"""
    return f"{name}_{number}_assignsubmission_file/quiz.ipynb"


def totals(room):
    return {name: row.total for name, row in room.rows().items()}


def test_canvas_shows_feedback_under_a_name_that_fits_its_contents(room, capsys):
    read_roster(room, CANVAS)
    files = {
        "öbergåsa_101_1_läxa.ipynb": room.notebook(**RIGHT, why="So."),
        "öbergåsa_101_2_bild.png": "picture",
        "김민준_102_3_all.zip": zipped({"quiz.ipynb": room.notebook(**TWO)}),
        "cmdeve_104_4_quiz.pdf": "%PDF",
    }
    collect(room, files)
    room.autograde()
    room.mark("asob1234", 2, "Nearly")
    room.mark("eve", 1)
    comments = canvas_comments(exported(room, "canvas")[1], files)
    assert set(comments) == {("101", "läxa.ipynb"), ("102", "all.zip")}
    assert "return it from feedback/: eve" in capsys.readouterr().out
    assert zipfile.ZipFile(io.BytesIO(comments["102", "all.zip"])).namelist()[0].endswith(".html")
    text = comments["101", "läxa.ipynb"].decode()
    nbformat.validate(nb := nbformat.reads(text, 4))
    assert "5 of 7" in nb.cells[0].source
    assert "Nearly" in text
    assert "secret" not in text

    # She hands in the feedback itself.
    collect(room, {"öbergåsa_101_5_läxa.ipynb": text, "öbergåsa_101_6_bild.png": "picture"})
    room.autograde()
    assert totals(room)["asob1234"] == 5


@pytest.mark.parametrize("platform", ["canvas", "moodle"])
def test_with_nothing_finished_there_is_no_file_and_no_success(room, platform, capsys):
    read_roster(room, CANVAS)
    collect(room, {"öbergåsa_101_1_quiz.ipynb": room.notebook(**RIGHT)})
    room.autograde()
    assert room.command("grades", "--for", platform) == 0
    collect(room, {"öbergåsa_101_2_quiz.ipynb": room.notebook(**RIGHT, why="So.")})
    room.autograde()
    capsys.readouterr()
    assert room.command("grades", "--for", platform) == 1
    assert "needs marking: 1" in capsys.readouterr().out.splitlines()[0]
    assert not list(room.root.glob(f"*-{platform}.*"))
    assert (room.root / f"replaced/grades-quiz-{platform}.csv").exists()


def test_leaving_out_everyone_is_no_success(room, capsys):
    collect(room, {"asa/quiz.ipynb": room.notebook(**RIGHT)})
    room.autograde()
    assert room.command("grades", "--for", "canvas") == 1
    assert "not in the class list or worksheet: asa" in capsys.readouterr().out


def test_canvas_test_student_is_left_out_under_either_heading(room):
    """lib/gradebook_exporter.rb, with show_student_first_last_name."""
    lines = ["LastName,FirstName,ID,SIS Login ID,Section", "    Points Possible,,,,"]
    read_roster(room, "\n".join([*lines, "Öberg,Åsa,101,asa,A", "Student,Test,999,f00d,A"]))
    assert list(room.rows()) == ["asa"]


@pytest.mark.parametrize("groups_come_late", [False, True])
def test_a_canvas_group_whose_file_names_one_member(room, groups_come_late, capsys):
    """lib/content_zipper.rb, and `representatives` in app/models/abstract_assignment.rb."""
    read_roster(room, CANVAS)
    files = {"groupa_102_1_quiz.ipynb": room.notebook(**RIGHT, why="So.")}
    if groups_come_late:
        collect(room, files)
        assert "collect again: groupa" in capsys.readouterr().out
    read_roster(room, GROUPS)
    collect(room, files)
    room.autograde()
    room.mark("minjun", 2)
    table, feedback = exported(room, "canvas")
    assert canvas_grades(table) == {"101": "5", "102": "5"}
    assert list(canvas_comments(feedback, files)) == [("102", "quiz.ipynb")]

    # Another member stands for the group, and next week's groups differ.
    read_roster(room, GROUPS.replace("asob1234,HT26,Group A", "asob1234,HT26,Group B"))
    collect(room, {"groupa_101_2_quiz.ipynb": room.notebook(**TWO, why="So.")})
    room.autograde()
    assert canvas_grades(exported(room, "canvas")[0]) == {"101": "4", "102": "4"}
    read_roster(room, GROUPS.replace("Group B", "Group A"), "utf-8", "quiz")
    assert set(canvas_grades(exported(room, "canvas")[0])) == {"101", "102", "103"}


def test_a_moodle_groups_number_is_no_participants(room, capsys):
    read_roster(room, MOODLE)
    people = {11: "asa", 12: "minjun", 13: "minjun2"}
    files = {in_moodle("Group A", 12): room.notebook(**RIGHT)}
    read_roster(room, worksheet(people))
    assert collect(room, files) == 1
    assert "grading worksheet" in capsys.readouterr().out
    read_roster(room, worksheet(people, {11: "Group A", 12: "Group B", 13: "Group A"}))
    collect(room, files)
    assert "Nothing collected yet from: 0043\n" in capsys.readouterr().out
    room.autograde()
    assert totals(room) == {"0042": 3, "0043": None, "0044": 3}
    table, feedback = exported(room, "moodle")
    assert moodle_grades(table) == {11: "3", 13: "3"}
    assert list(moodle_feedback(feedback)) == [12]


def test_moodles_list_of_participants_can_give_the_groups(room):
    """Without a worksheet the table is for grade/import/csv/classes/load_data.php."""
    read_roster(room, MOODLE.replace("asa@example.edu,", 'asa@example.edu,"Monday, Group A"'))
    collect(room, {in_moodle("Group A", 5): room.notebook(**RIGHT)})
    room.autograde()
    assert exported(room, "moodle")[0][1:] == [["Åsa", "Öberg", "0042", "", "asa@example.edu", "3"]]


def test_anonymous_marking_in_canvas(room, capsys):
    """lib/content_zipper.rb. Until grades are posted, `gradeable?` in the importer refuses them."""
    read_roster(room, CANVAS)
    works = room.notebook(**RIGHT, why="So."), room.notebook(**TWO)
    names = "anon_Xk3Pq_5001_a.ipynb", "LATE_anon_10234_5002_b.ipynb"
    files = dict(zip(names, works, strict=True))
    collect(room, files)
    room.autograde()
    room.mark("anon_Xk3Pq", 4)
    assert totals(room) == {"anon_Xk3Pq": 7, "anon_10234": 2}
    table, feedback = exported(room, "canvas")
    assert set(canvas_comments(feedback, files)) == {("Xk3Pq", "a.ipynb"), ("10234", "b.ipynb")}
    assert [line[:2] for line in table[2:]] == [["anon_10234", ""], ["anon_Xk3Pq", ""]]
    assert "SpeedGrader" in capsys.readouterr().out

    names = "öbergåsa_101_5001_a.ipynb", "김민준_LATE_103_5002_b.ipynb"
    collect(room, dict(zip(names, works, strict=True)))
    assert canvas_grades(exported(room, "canvas")[0]) == {"101": "7", "103": "2"}


@pytest.mark.parametrize("worksheet_first", [False, True])
def test_anonymous_marking_in_moodle(room, worksheet_first):
    read_roster(room, MOODLE)
    files = {in_moodle("Participant", 4711): room.notebook(**RIGHT)}
    files[in_moodle("Participant", 4712)] = room.notebook(why="Unmarked.")
    steps = [(collect, files), (read_roster, worksheet(dict.fromkeys([4711, 4712, 4713])))]
    for step, given in reversed(steps) if worksheet_first else steps:
        assert step(room, given) == 0
    room.autograde()
    table, feedback = exported(room, "moodle")
    assert moodle_grades(table) == {4711: "3"}
    assert list(moodle_feedback(feedback)) == [4711]

    read_roster(room, worksheet({4711: "asa", 4712: "minjun", 4713: "minjun2"}))
    collect(room, {in_moodle("Åsa Öberg", 4711): room.notebook(**RIGHT)})
    assert totals(room)["0042"] == 3
    assert moodle_grades(exported(room, "moodle")[0]) == {4711: "3"}


def test_an_anonymous_group_in_moodle(room):
    read_roster(room, worksheet(dict.fromkeys([1, 2, 3]), {1: "Lag 1", 2: "Lag 2", 3: "Lag 1"}))
    collect(room, {in_moodle("Lag 1", 2): room.notebook(**RIGHT)})
    room.autograde()
    assert moodle_grades(exported(room, "moodle")[0]) == {1: "3", 3: "3"}


def test_each_assignment_has_its_own_file_and_worksheet(room, capsys):
    other = room.add_another()
    read_roster(room, MOODLE)
    read_roster(room, worksheet({11: "asa", 12: "minjun"}))
    read_roster(room, worksheet({21: "asa", 22: "minjun"}, most="100.00"))
    collect(room, {in_moodle("Åsa Öberg", 11): room.notebook(**RIGHT)})
    collect(room, {in_moodle("민준 김", 22): other}, assignment="other")
    room.autograde(assignment="*")
    assert moodle_grades(exported(room, "moodle")[0]) == {11: "3"}
    assert capsys.readouterr().out.count("set the maximum grade in Moodle to 7") == 1
    assert moodle_grades(exported(room, "moodle", "other")[0]) == {22: "0"}
