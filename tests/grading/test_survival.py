"""Marks and newer work survive a kill at any step, and any step repeated with older input."""

import contextlib
import itertools
import shutil
from pathlib import Path

import pytest
from sqlalchemy.orm import Session

from tests.grading.classroom import RIGHT
from tests.grading.platforms import collect

IN_MOODLE = "Åsa_11_assignsubmission_file/quiz.ipynb"


class Killed(BaseException):
    pass


@contextlib.contextmanager
def killed_at(step):
    """From that change to a file or the gradebook on, none is made. Yields whether it came."""
    changes, killed = itertools.count(), []

    def failing(real):
        def change(*arguments, **options):
            if next(changes) >= step:
                killed.append(step)
                raise Killed
            return real(*arguments, **options)

        return change

    with pytest.MonkeyPatch.context() as patch, contextlib.suppress(Killed):
        for owner, name in [(Path, "replace"), (Path, "rename"), (Session, "commit")]:
            patch.setattr(owner, name, failing(getattr(owner, name)))
        yield killed


def after_each_kill(room, tmp_path_factory, act):
    for step in itertools.count():
        copy = room.copy(tmp_path_factory.mktemp("killed"))
        with killed_at(step) as killed:
            act(copy)
        yield copy
        if not killed:
            assert step > 2
            return


@pytest.fixture
def marked(room):
    collect(room, {IN_MOODLE: room.notebook(why="One.")})
    room.autograde()
    room.mark("Åsa", 1, "Too short")
    return room


def test_a_withdrawn_mark_is_kept_whenever_a_resubmission_is_interrupted(marked, tmp_path_factory):
    def resubmit(room):
        collect(room, {IN_MOODLE: room.notebook(**RIGHT, why="Two.")})
        room.autograde()

    for room in after_each_kill(marked, tmp_path_factory, resubmit):
        resubmit(room)
        row = room.rows()["Åsa"]
        assert (row.tests, row.status) == (3, "needs marking")
        assert "why: 1 / 4, “Too short”" in " ".join(row.notes)


def test_marks_come_back_with_their_files_whenever_that_is_interrupted(marked, tmp_path_factory):
    def away_and_back(room):
        shutil.move(room.root / "submitted/Åsa", room.root / "away")
        try:
            room.autograde()
        finally:
            shutil.copytree(room.root / "away", room.root / "submitted/Åsa")
        room.autograde()

    for room in after_each_kill(marked, tmp_path_factory, away_and_back):
        room.autograde()
        assert room.rows()["Åsa"].total == 1


@pytest.mark.parametrize("name", [IN_MOODLE, "Åsa/quiz.ipynb"])
@pytest.mark.parametrize("older", ["quiz-en", "quiz-sv", "%PDF"])
def test_work_that_was_replaced_comes_back_only_when_asked(room, name, older, capsys):
    collect(room, {name: room.notebook()})
    old = {name: older if older == "%PDF" else room.notebook(older, read=RIGHT["read"])}
    for files in (old, {name: room.notebook(**RIGHT)}, old):
        collect(room, files)
    assert "--force" in capsys.readouterr().out
    room.autograde()
    assert room.rows()["Åsa"].total == 3
    collect(room, old, "--force")
    room.autograde()
    assert room.rows()["Åsa"].total == (None if older == "%PDF" else 2)


def test_an_older_download_takes_away_no_later_file(room):
    first = {IN_MOODLE: room.notebook(**RIGHT)}
    for files in (first, first | {IN_MOODLE.replace("quiz.ipynb", "why.pdf"): "%PDF"}, first):
        collect(room, files)
    assert (room.root / "submitted/Åsa/quiz-en/why.pdf").exists()


def test_canvas_shows_that_a_student_has_gone_back_to_earlier_work(room):
    for upload, answers in enumerate([RIGHT, {}, RIGHT], 1):
        collect(room, {f"asa_1_{upload}_quiz.ipynb": room.notebook(**answers)})
    room.autograde()
    assert room.rows()["asa-1"].total == 3
