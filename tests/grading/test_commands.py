import subprocess
import sys

import pytest

from statkit.course.cli import main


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


def test_nbgraders_own_command_reads_the_courses_settings(classroom):
    released = classroom.root / "release/quiz-sv/quiz.ipynb"
    released.unlink()
    command = [sys.executable, "-m", "nbgrader", "generate_assignment", "quiz-sv", "--force"]
    subprocess.run(command, cwd=classroom.root, check=True)
    assert "Skriv ditt svar här." in released.read_text(encoding="utf-8")
