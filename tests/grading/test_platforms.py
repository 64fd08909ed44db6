"""In and out of Canvas and Moodle, on files made after their formats."""

import json
import unicodedata
import zipfile

import pytest
from nbformat.v4 import new_notebook

from statkit.course.grading import archive
from tests.grading.classroom import RIGHT
from tests.grading.platforms import (
    CANVAS,
    MOODLE,
    canvas_comments,
    collect,
    exported,
    moodle_feedback,
    moodle_grades,
    read_roster,
    worksheet,
    zipped,
)


def submitted(room):
    folder = room.root / "submitted"
    return sorted(path.relative_to(folder).as_posix() for path in folder.glob("*/*/*"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("id,first_name,last_name\n007,Åsa,Öberg\n", "utf-8-sig"),
        ("id;first_name;last_name\n007;Åsa;Öberg\n", "utf-8"),
        ("Användarnamn\tFörnamn\tEfternamn\n007\tÅsa\tÖberg\n", "utf-16"),
        (unicodedata.normalize("NFD", "학번,성,이름\n007,Öberg,Åsa\n"), "utf-8"),
        ('Statistik HT26\n\nID,Namn\n007,"Öberg, Åsa"\n', "utf-8"),
    ],
)
def test_a_class_list_as_people_save_it(room, text, encoding):
    for _time in range(2):
        assert read_roster(room, text, encoding) == 0
    [row] = room.rows().values()
    assert (row.student, row.first_name, row.last_name) == ("007", "Åsa", "Öberg")


@pytest.mark.parametrize(
    "text", ["id,name\na,A\n../b,B\n", "id,name\na,A\nA,B\n", "colour,size\nred,3\nblue,4\n"]
)
def test_a_class_list_is_taken_whole_or_not_at_all(room, text):
    assert read_roster(room, text) == 1
    with room.gradebook() as gradebook:
        assert not gradebook.students


def test_a_round_through_canvas(room, capsys):
    read_roster(room, CANVAS)
    files = {
        "öbergåsa_LATE_101_5001_quiz (1).ipynb": room.notebook("quiz-sv", **RIGHT, why="Så."),
        "김민준_103_5002_Untitled_1_2_3.ipynb": room.notebook(read=RIGHT["read"]),
        "cmdeve_104_5003_quiz.pdf": "%PDF",
        "nobodyno_555_5004_quiz.ipynb": room.notebook(),
        "김민준_102_text.html": "<p>",
        "__MACOSX/._a": "",
    }
    assert collect(room, files) == 0
    said = capsys.readouterr().out
    assert [name in said for name in files] == [False, False, False, True, False, False]
    assert "read their files in submitted/: eve, minjun\n" in said
    assert submitted(room) == [
        "asob1234/quiz-sv/quiz (1).ipynb",
        "eve/quiz-en/quiz.pdf",
        "minjun/quiz-en/text.html",
        "minjun2/quiz-en/Untitled_1_2_3.ipynb",
    ]
    room.autograde()
    room.mark("asob1234", 2.5, assignment="quiz-sv")
    assert "late" in room.rows()["asob1234"].notes[-1]
    assert room.rows()["eve"].status == "needs marking"
    table, pages = exported(room, "canvas")
    assert table == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "quiz"],
        ["Points Possible", "", "", "", "", "7"],
        ["Öberg, Åsa", "101", "0042", "asob1234", "HT26", "5.5"],
        ["김, 민준", "103", "0044", "minjun2", "HT26", "2"],
    ]
    comments = canvas_comments(pages, list(files)[:3])
    assert "5.5 av 7" in comments.pop(("101", "quiz (1).ipynb")).decode()
    assert list(comments) == [("103", "Untitled_1_2_3.ipynb")]
    room.mark("eve", 0)
    assert exported(room, "canvas")[0][3] == ["'=Cmd, Eve", "104", "0045", "eve", "HT26", "0"]


def test_a_round_through_moodle_where_namesakes_need_the_worksheet(room, capsys):
    read_roster(room, MOODLE)
    files = {
        "Åsa Öberg_11_assignsubmission_file_/quiz.ipynb": room.notebook(**RIGHT),
        "Åsa Öberg_11_assignsubmission_file_/timestamp.txt": "1999-01-01",
        "김 민준_12_assignsubmission_file_quiz.ipynb": room.notebook(read=RIGHT["read"]),
    }
    collect(room, files)
    assert "grading worksheet" in capsys.readouterr().out
    read_roster(room, worksheet({11: "asa", 12: "minjun2", 13: "minjun"}))
    collect(room, files)
    assert "New: 1. Unchanged: 1." in capsys.readouterr().out
    room.autograde()
    assert room.rows()["0042"].submitted is None
    room.mark("0042", 0)
    table, pages = exported(room, "moodle")
    assert moodle_grades(table) == {11: "3", 12: "2"}
    assert "2 of 7" in moodle_feedback(pages)[12]


def test_two_senders_of_one_name_do_not_share_a_student(room):
    read_roster(room, MOODLE)
    names = [f"Åsa Öberg_{number}_assignsubmission_file/quiz.ipynb" for number in (1, 2)]
    assert collect(room, dict.fromkeys(names, room.notebook())) == 1


def test_a_resubmission_replaces_and_an_older_download_does_not(room):
    first = {"asa_101_1_quiz.ipynb": room.notebook(why="One.")}
    collect(room, first)
    read_roster(room, CANVAS)  # which comes late, and finds her by her number
    room.autograde()
    room.mark("asa-101", 1)
    room.feedback("asa-101")
    collect(room, {"asa_101_2_quiz-1.ipynb": room.notebook("quiz-sv", **RIGHT)})
    assert not room.page("asa-101")
    collect(room, first)
    room.autograde()
    assert submitted(room) == ["asa-101/quiz-sv/quiz-1.ipynb"]
    assert (room.rows()["asa-101"].total, room.rows()["asa-101"].first_name) == (3, "Åsa")
    assert "One." in (room.root / "replaced/asa-101/quiz-en/1/quiz.ipynb").read_text("utf-8")


def test_a_folder_named_by_students_in_any_way(room, tmp_path):
    read_roster(room, "id,name\nasa,Åsa Öberg\nbo,Bo Ek\ncy,Cy Li\ndi,Di Wu\n1,One\n")
    names = ["week 1/asa/quiz.ipynb", "bo_quiz (1).ipynb", "quiz-en-Cy Li.ipynb", "DI/x/a.ipynb"]
    for name in names:
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text(json.dumps(room.notebook()), encoding="utf-8")
    assert room.command("collect", "qu", tmp_path / "in") == 0
    assert [name.split("/")[0] for name in submitted(room)] == ["asa", "bo", "cy", "di"]


def test_another_assignments_notebook_is_named_and_replaces_nothing(room, capsys):
    wrong = room.add_another()
    collect(room, {"asa/quiz.ipynb": room.notebook(**RIGHT)})
    assert collect(room, {"asa/quiz.ipynb": wrong, "bo/quiz.ipynb": new_notebook()}) == 1
    assert "It is a notebook of other." in capsys.readouterr().out
    assert "2 * x" in (room.root / "submitted/asa/quiz-en/quiz.ipynb").read_text("utf-8")


def test_a_students_own_zip_is_opened_and_a_faulty_one_stops_nobody(room, monkeypatch):
    monkeypatch.setattr(archive, "MOST_MEGABYTES", 1)
    work = {"läxa/quiz.ipynb": room.notebook("quiz-sv", **RIGHT), "__MACOSX/._quiz.ipynb": ""}
    files = {
        "asa_1_1_läxa.ZIP": zipped(work),
        "bo_2_2_a.zip": "no zip",
        "cy_3_3_a.zip": zipped({"../quiz.ipynb": room.notebook()}),
        "di_4_4_a.zip": zipped({"zeros": "0" * 2**20}),
    }
    assert collect(room, files) == 0
    assert submitted(room) == [
        "asa-1/quiz-sv/quiz.ipynb",
        *(f"{student}/quiz-sv/a.zip" for student in ("bo-2", "cy-3", "di-4")),
    ]
    room.autograde()
    assert [row.total for row in room.rows().values()] == [3, None, None, None]


def test_a_later_file_that_is_no_notebook_is_read_and_costs_no_points(room, capsys):
    collect(room, {"asa_1_1_quiz.ipynb": room.notebook(**RIGHT, why="So.")})
    room.autograde()
    room.mark("asa-1", 2)
    room.feedback("asa-1")
    for _time in range(2):
        assert collect(room, {"asa_1_2_quiz.ipynb": '{"cells": [', "asa_1_3_why.pdf": "%PDF"}) == 0
    assert capsys.readouterr().out.count("Added to the earlier files: asa-1") == 1
    assert len(submitted(room)) == 3
    assert not room.page("asa-1")
    room.autograde()
    row = room.rows()["asa-1"]
    assert (row.tests, row.status) == (3, "needs marking")


def test_a_notebook_from_colab_keeps_its_answers_in_their_cells(room):
    nb = room.notebook(**RIGHT, why="Därför.")
    for each in nb.cells:
        each.metadata = {"id": each.pop("id")}
    collect(room, {"asa/quiz.ipynb": nb})
    room.autograde()
    assert (room.rows()["asa"].tests, room.rows()["asa"].notes) == (3, [])


def link():
    member = zipfile.ZipInfo("bo/quiz.ipynb")
    member.external_attr = 0o120777 << 16
    return member


@pytest.mark.parametrize("name", ["../a.ipynb", "bo/../../a", "/a", "..\\a", "C:/a", link()])
def test_an_unsafe_path_refuses_the_whole_zip(room, name, capsys):
    assert collect(room, {"asa/quiz.ipynb": room.notebook(), name: "x"}) == 1
    assert "Nothing was collected" in capsys.readouterr().err
    assert not submitted(room)


@pytest.mark.parametrize("limit", ["MOST_FILES", "MOST_MEGABYTES"])
def test_an_oversized_zip_is_refused(room, limit, monkeypatch, capsys):
    monkeypatch.setattr(archive, limit, 1)
    assert collect(room, {"asa/quiz.ipynb": room.notebook(), "asa/zeros": "0" * 2**20}) == 1
    assert "too large" in capsys.readouterr().err
    assert not submitted(room)


def test_a_damaged_zip_is_refused(room, capsys):
    (room.root / "in.zip").write_text("<html>Log in", encoding="utf-8")
    assert room.command("collect", "quiz", room.root / "in.zip") == 1
    assert "Download it again" in capsys.readouterr().err
