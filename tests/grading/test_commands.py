import os
import shlex
import shutil
import subprocess
import sys

import pytest

from statkit.course.cli import main
from tests.grading.classroom import RIGHT


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_init_and_add_overwrite_nothing(classroom, capsys):
    before = contents(classroom.root)
    assert main(["course", "init", str(classroom.root)]) == 1
    assert "is not empty" in capsys.readouterr().err
    assert main(["course", "add", str(classroom.root), str(classroom.quiz)]) == 1
    assert "Move it away" in capsys.readouterr().err
    assert contents(classroom.root) == before


@pytest.mark.parametrize("command", ["rehearse", "grades"])
def test_a_folder_that_is_no_course_is_refused(tmp_path, command, capsys):
    assert main(["course", command, str(tmp_path)]) == 1
    assert "statkit course init" in capsys.readouterr().err
    assert not contents(tmp_path)


@pytest.mark.parametrize("words", ["--lang sv init DIR", "init DIR --lang sv"])
def test_the_language_may_stand_anywhere_and_the_next_step_can_be_pasted(words, capsys, tmp_path):
    root = str(tmp_path.resolve() / "Åsa's kurs [VT27]")
    assert main(["course", *(root if word == "DIR" else word for word in words.split())]) == 0
    advice = capsys.readouterr().out.splitlines()[-1].removeprefix("Pröva nu rättningen: ")
    assert shlex.split(advice) == ["statkit", "course", "rehearse", root]


def test_a_new_course_needs_no_activated_environment(shipped_course, tmp_path, monkeypatch, capsys):
    shutil.copy(shipped_course / "nbgrader_config.py", tmp_path)
    (tmp_path / "list.csv").write_text("id\nasa\nminjun\n", encoding="utf-8")
    monkeypatch.setenv("PATH", os.defpath)  # the system's own programs alone
    assert main(["course", "roster", str(tmp_path), str(tmp_path / "list.csv")]) == 0
    assert "has 2 students" in capsys.readouterr().out


def test_a_mistyped_assignment_is_refused(classroom, capsys):
    assert main(["course", "rehearse", str(classroom.root), "qiuz-sv"]) == 1
    assert "Did you mean 'quiz-sv'?" in capsys.readouterr().err


def test_a_rehearsal_fails_if_a_wrong_answer_passes_and_changes_nothing(classroom, capsys):
    trial = '[lucky]\nfails = ["double-test"]\nanswers.double = "double = lambda x: 2 * abs(x)"'
    (classroom.root / "rehearsal/quiz.toml").write_text(trial, encoding="utf-8")
    before = contents(classroom.root)
    assert main(["course", "rehearse", str(classroom.root), "quiz-en"]) == 1
    assert "EXPECTED 2; see double-test" in capsys.readouterr().out
    assert contents(classroom.root) == before


def test_nbgraders_own_commands_read_the_courses_settings(room):
    def nbgrader(*arguments):
        command = [sys.executable, "-m", "nbgrader", *arguments]
        subprocess.run(command, cwd=room.root, check=True)

    (room.root / "list.csv").write_text("id,first_name\nasa,Asa\n", encoding="utf-8")
    nbgrader("db", "student", "import", "list.csv")
    room.hand_in("asa", room.notebook("quiz-sv", **RIGHT), "quiz-sv", name="quiz (1).ipynb")
    assert "Skriv ditt svar här." in room.notebook("quiz-sv").cells[-1].source
    nbgrader("autograde", "quiz-*")
    assert (room.rows()["asa"].first_name, room.rows()["asa"].total) == ("Asa", 3)
