import hashlib
import itertools
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path
from unittest.mock import Mock

import nbformat
import pytest

from statkit.course import lab
from statkit.course.cli import main
from statkit.course.updating import folder as folders
from statkit.course.updating.folder import RECORD, last_worked_on, update_folder
from statkit.course.version import version
from tests.course.small_course import ROOT
from tests.course.worked import RELEASED, cell, edit, notebook, released, texts


@pytest.fixture(autouse=True)
def own_signatures(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))
    folders._notary.cache_clear()
    yield
    folders._notary.cache_clear()


class Student:
    def __init__(self, root):
        self.shipped, self.home = root / "shipped", root / "kurs [HT] 민준"
        self.lesson = self.home / RELEASED

    def update(self, correction=""):
        for name in [RELEASED, "sv/02-next.ipynb"]:
            cells = cell("title", f"# Lektion{correction}"), cell("code", "x = 1")
            write(self.shipped / name, notebook(*cells))
        update_folder(self.home, self.shipped)
        return self.shown()

    def write(self, text, name=RELEASED):
        write(self.home / name, edit(read(self.home / name), "code", text))

    def shown(self):
        return "\n".join(texts(read(self.lesson)))

    def backups(self):
        return {path.read_bytes() for path in self.home.glob("backups/*/*")}

    def has_released_folder(self):
        """A worked lesson, a worked .new file and an untouched one. Returns the first two."""
        second = released()
        second["cells"][-1]["source"] += "  # second try"
        second["cells"].append(cell("own", "# my note"))
        write(self.lesson, released())
        write(self.lesson.with_suffix(".new.ipynb"), second)
        untouched = self.lesson.with_suffix(".new2.ipynb")
        write(untouched, notebook(cell("unknown", "# as delivered")))
        digest = hashlib.sha256(untouched.read_bytes()).hexdigest()
        write(self.home / RECORD, {f"sv/{untouched.name}": digest, "language": "sv"})
        return {self.lesson.read_bytes(), self.lesson.with_suffix(".new.ipynb").read_bytes()}


@pytest.fixture
def student(tmp_path):
    return Student(tmp_path)


def read(path):
    return json.loads(path.read_bytes())


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


def test_an_untouched_lesson_is_replaced_and_a_worked_one_backed_up_and_merged(student):
    student.update()
    assert student.update(" 1") == "# Lektion 1\nx = 1" and not student.backups()
    student.write("x = 2")
    before = student.lesson.read_bytes()
    student.update(" 1")
    assert student.lesson.read_bytes() == before

    shown = student.update(" 2")
    assert "# Lektion 2" in shown and "x = 2" in shown and "(../backups/sv/01-" in shown
    assert student.backups() == {before}
    assert len(list(student.lesson.parent.iterdir())) == 3  # with the course page


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_private_lesson_and_its_backup_stay_private(student):
    student.update()
    student.write("x = 2")
    student.lesson.chmod(0o600)
    student.update(" 2")
    files = [student.lesson, *student.home.glob("backups/*/*")]
    assert [path.stat().st_mode & 0o777 for path in files] == [0o600, 0o600]


def test_a_record_that_cannot_be_written_stops_nothing(student):
    (student.home / RECORD).mkdir(parents=True)
    assert student.update() == "# Lektion\nx = 1"


def test_a_deleted_lesson_comes_back(student):
    first = student.update()
    student.lesson.unlink()
    assert student.update() == first


def test_a_released_folder_comes_through_whole_wherever_it_is_interrupted(tmp_path, monkeypatch):
    def stopping(action):
        def act(*arguments, **options):
            if next(steps) == last_step:
                raise KeyboardInterrupt
            return action(*arguments, **options)

        return act

    for owner, name in [(Path, "replace"), (Path, "unlink"), (os, "fsync")]:
        monkeypatch.setattr(owner, name, stopping(getattr(owner, name)))
    for last_step in itertools.count():
        student, steps = Student(tmp_path / str(last_step)), itertools.count()
        originals = student.has_released_folder()
        try:
            student.update()
            break
        except KeyboardInterrupt:
            shown = student.update()
        assert "b1 * 1900" in shown and "second try" in shown and "as delivered" not in shown
        assert shown.count("# my note") == 1
        assert student.backups() >= originals
        assert not list(student.home.glob("sv/*.new*"))
    assert last_step > 10


@pytest.mark.parametrize("damage", [b"", b'{"cells": [{"sou', b"[]", b'{"cells": [1]}', b"\xff"])
def test_a_damaged_file_is_kept_and_its_checkpoint_used(student, damage):
    student.update()
    student.write("x = 2")
    checkpoint = (
        student.lesson.parent / f".ipynb_checkpoints/{student.lesson.stem}-checkpoint.ipynb"
    )
    write(checkpoint, read(student.lesson))
    student.lesson.write_bytes(damage)
    (student.home / RECORD).write_bytes(damage)
    shown = student.update()
    assert "skadad" in shown and "x = 2" in shown
    assert student.backups() == {damage}


def test_a_lesson_that_cannot_be_backed_up_is_left_and_the_rest_updated(student, capsys):
    student.update()
    student.write("x = 2")
    (student.home / "backups").touch()
    assert student.update(" 2") == "# Lektion\nx = 2"
    assert f"{RELEASED} is left as it is" in capsys.readouterr().out
    assert texts(read(student.home / "sv/02-next.ipynb"))[0] == "# Lektion 2"


def test_a_notebook_that_is_open_may_be_saved_during_the_update_or_after(student, monkeypatch):
    student.update()
    student.write("x = 2")
    in_the_browser, merge = read(student.lesson), folders.merge

    def merge_while_jupyter_saves(*arguments, **options):
        monkeypatch.setattr(folders, "merge", merge)
        student.write("x = 3")
        return merge(*arguments, **options)

    monkeypatch.setattr(folders, "merge", merge_while_jupyter_saves)
    assert "x = 3" in student.update(" 2")
    write(student.lesson, edit(in_the_browser, "code", "x = 4"))
    shown = student.update(" 2")
    assert "x = 4" in shown and "# Lektion 2" in shown


@pytest.mark.parametrize("signed", [True, False])
def test_a_merged_lesson_is_trusted_but_no_untrusted_script_is_left_in_it(student, signed):
    student.update()
    student.write("x = 2")
    mine = nbformat.read(student.lesson, 4)
    data = {"text/plain": "2", "text/html": "<script>2</script>", "image/svg+xml": "<svg/>"}
    mine.cells[1].outputs = [nbformat.v4.new_output("display_data", data)]
    nbformat.write(mine, student.lesson)
    if signed:
        folders._notary().sign(nbformat.read(student.lesson, 4))
    student.update(" 2")
    merged = nbformat.read(student.lesson, 4)
    assert folders._notary().check_signature(merged)
    assert merged.cells[-1].outputs[0].data == (data if signed else {"text/plain": "2"})


def test_the_lesson_last_worked_on_outlasts_an_update(student):
    student.update()
    assert last_worked_on(student.home, ["sv"]) is None
    for name, when in [(RELEASED, 2e8), ("sv/02-next.ipynb", 1e8)]:
        student.write("x = 2", name)
        os.utime(student.home / name, (when, when))
    student.update(" 2")
    assert last_worked_on(student.home, ["sv"]) == RELEASED


def test_the_hub_opens_the_course_page_in_the_language_last_worked_in(student, monkeypatch):
    student.has_released_folder()
    monkeypatch.setattr(lab, "DEFAULT_FOLDER", student.home)
    monkeypatch.setattr(os, "environ", {"JUPYTER_CONFIG_PATH": "teacher", **os.environ})
    monkeypatch.setitem(sys.modules, "jupyterhub.singleuser", server := Mock())
    write(student.home / RECORD, {"language": "en"})
    lab.launch_on_hub(["--own"])
    assert server.main.call_args.args[0][-1] == "--own"
    assert os.environ["JUPYTERHUB_DEFAULT_URL"].endswith("/sv/course.ipynb")
    assert os.environ["JUPYTER_CONFIG_PATH"].split(os.pathsep)[1] == str(lab.JUPYTER / "sv")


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
    assert run.stderr.count('pip install -c constraints.txt -e ".[teach]"') == 2
    assert len(list(tmp_path.glob("home/*/[0-9]*"))) == len(list(ROOT.glob("notebooks/*/[0-9]*")))
    assert (tmp_path / "statkit/course/jupyter/labextensions/statkit-course/static").is_dir()


def test_a_new_lesson_makes_a_new_version_so_that_pip_upgrades(tmp_path):
    (tmp_path / "notebooks/en").mkdir(parents=True)
    before = version(tmp_path)
    (tmp_path / "notebooks/en/13-new.ipynb").write_text("{}")
    assert before != version(tmp_path) == version(tmp_path)


def test_the_extension_is_renamed_when_it_changes_since_browsers_keep_it_for_a_year():
    extension = lab.JUPYTER / "labextensions/statkit-course"
    [script] = extension.glob("static/*")
    mark = hashlib.sha256(script.read_text(encoding="utf-8").encode()).hexdigest()[:8]
    loaded = json.loads((extension / "package.json").read_bytes())["jupyterlab"]["_build"]["load"]
    assert f"static/{script.name}" == loaded == f"static/remoteEntry.{mark}.js"
