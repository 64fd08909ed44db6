import json
import os
import random
import subprocess
import sys
import time
import urllib.request
import zipfile

import pytest

from statkit.course.cli import main
from statkit.course.lab import RECORD, copy_course
from statkit.course.version import version_of
from tests.course.small_course import ROOT


@pytest.fixture
def upgrade(tmp_path):
    """Ship some lessons, and bring the student's folder up to date."""

    def run(**lessons):
        (tmp_path / "shipped/en").mkdir(parents=True, exist_ok=True)
        for name, text in lessons.items():
            (tmp_path / f"shipped/en/{name}.ipynb").write_text(text)
        copy_course(tmp_path / "home", tmp_path / "shipped")
        return {path.stem: path.read_text() for path in (tmp_path / "home/en").iterdir()}

    return run


def test_an_upgrade_brings_new_lessons_and_keeps_edits(upgrade, tmp_path, capsys):
    upgrade(a="a1", b="b1")
    (tmp_path / "home/en/a.ipynb").write_text("mine")
    assert upgrade() == {"a": "mine", "b": "b1"}
    assert "is kept" not in capsys.readouterr().out

    assert upgrade(a="a2", b="b2", c="c1") == {"a": "mine", "a.new": "a2", "b": "b2", "c": "c1"}
    assert "The newer version is en/a.new.ipynb" in capsys.readouterr().out
    assert upgrade(a="a3")["a.new"] == "a3"

    (tmp_path / "home/en/a.new.ipynb").write_text("mine too")
    assert "a.new2" not in upgrade()
    assert upgrade(a="a4").items() >= {"a": "mine", "a.new": "mine too", "a.new2": "a4"}.items()


def test_a_deleted_lesson_comes_back(upgrade, tmp_path):
    upgrade(a="a1")
    (tmp_path / "home/en/a.ipynb").unlink()
    assert upgrade() == {"a": "a1"}


@pytest.mark.parametrize("seed", range(10))
def test_no_sequence_of_events_loses_an_edit(upgrade, tmp_path, seed):
    chance, edits = random.Random(seed), {}
    files = upgrade(a="first")
    for step in range(25):
        event = chance.choice(["edit", "upgrade", "run", "damage"])
        if event == "edit":
            name = chance.choice(sorted(files))
            edits[name] = f"edit {step}"
            (tmp_path / f"home/en/{name}.ipynb").write_text(edits[name])
        elif event == "damage":
            (tmp_path / "home" / RECORD).write_text(chance.choice(["", "[1]", "{}", "null"]))
        files = upgrade(a=f"version {step}") if event == "upgrade" else upgrade()
        assert files.items() >= edits.items()
        assert event != "upgrade" or f"version {step}" in files.values()


def test_the_language_is_remembered(tmp_path, capsys):
    assert main(["lab", str(tmp_path), "--lang", "sv", "--no-launch"]) == 0
    assert python("-m", "statkit", "lab", tmp_path, "--no-launch").stdout.startswith("Kursen")
    assert (tmp_path / "ko/00-start-here.ipynb").is_file()


def test_a_file_in_place_of_the_folder_is_refused(tmp_path, capsys):
    (tmp_path / "notes").write_text("mine")
    assert main(["lab", str(tmp_path / "notes"), "--no-launch"]) == 1
    assert "Name a folder" in capsys.readouterr().err


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)


def test_a_wheel_holds_the_course_and_needs_no_teacher_tools(tmp_path):
    python("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if "lectures/" in name]
        wheel.extractall(tmp_path)
    script = (
        "import sys; sys.modules.update(jupytext=None, nbgrader=None, sphinx=None);"
        "from statkit.course import cli, lab; print(lab.shipped_notebooks());"
        "print([cli.main(c.split()) for c in ('lab home --no-launch', 'build', 'course init c')])"
    )
    run = python("-c", script, cwd=tmp_path)
    assert run.stdout.splitlines()[0] == str(tmp_path.resolve() / "statkit" / "notebooks")
    assert run.stdout.splitlines()[-1] == "[0, 1, 1]"
    assert run.stderr.count('pip install -e ".[teach]"') == 2
    assert len(list(tmp_path.glob("home/*/*.ipynb"))) == len(list(ROOT.glob("notebooks/*/*.ipynb")))


def test_jupyterlab_opens_at_the_first_page(tmp_path):
    (tmp_path / "jupyter_server_config.json").write_text(
        json.dumps({"LabApp": {"open_browser": False}, "ServerApp": {"port": 0}})
    )
    env = os.environ | dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"], str(tmp_path))
    command = [sys.executable, "-m", "statkit", "lab", tmp_path / "min kurs 강의", "--lang", "sv"]
    with subprocess.Popen(command, env=env) as lab:
        try:
            while not list(tmp_path.glob("jpserver-*-open.html")):
                assert lab.poll() is None
                time.sleep(0.1)
            server = json.loads(next(tmp_path.glob("jpserver-*.json")).read_bytes())
            first_page = "sv/00-start-here.ipynb"
            opener = next(tmp_path.glob("jpserver-*-open.html")).read_text(encoding="utf-8")
            assert f"lab/tree/{first_page}" in opener
            address = f"{server['url']}api/contents/{first_page}?token={server['token']}"
            with urllib.request.urlopen(address, timeout=120) as reply:
                assert json.load(reply)["type"] == "notebook"
        finally:
            lab.terminate()


def test_a_new_lesson_makes_a_new_version_so_that_pip_upgrades(tmp_path):
    (tmp_path / "notebooks/en").mkdir(parents=True)
    before = version_of(tmp_path)
    (tmp_path / "notebooks/en/13-new.ipynb").write_text("{}")
    assert before != version_of(tmp_path) == version_of(tmp_path)
