"""start.py, as far as it can be tried without a package index."""

import json
import os
import shutil
import socket
import subprocess
import sys
import venv
from pathlib import Path

import polib
import pytest

import start


@pytest.fixture
def clone(tmp_path, monkeypatch):
    root = tmp_path / "Åsa 민준"
    shutil.copytree(start.ROOT / "statkit/locale", root / "statkit/locale")
    for name in ["start.py", "pyproject.toml", "constraints.txt"]:
        shutil.copy(start.ROOT / name, root)
    for name in [name for name in os.environ if name.startswith(("PIP_", "LANG", "LC_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    return root


def test_the_language_is_the_one_asked_for_or_last_times_or_the_computers(clone, monkeypatch):
    monkeypatch.setattr(start.locale, "getlocale", lambda: ("Konkani_India", "1252"))
    assert start.choose_language([str(clone)]) == "en"
    monkeypatch.setattr(start.locale, "getlocale", lambda: ("Korean_Korea", "949"))
    assert start.choose_language([str(clone)]) == "ko"
    (clone / ".statkit.json").write_text(json.dumps({"language": "sv"}))
    assert start.choose_language(["--no-launch", str(clone)]) == "sv"
    assert start.choose_language([str(clone), "--lang=en"]) == "en"


@pytest.mark.parametrize("language", ["sv", "ko"])
def test_the_whole_catalogue_is_read(language, monkeypatch):
    monkeypatch.setattr(start, "translations", {})
    start.speak(language)
    entries = polib.pofile(str(start.ROOT / f"statkit/locale/{language}/start.po"))
    assert start.translations == {entry.msgid: entry.msgstr for entry in entries}


def test_without_a_network_it_says_so_in_swedish_on_an_old_console(clone):
    pytest.importorskip("pip")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        index = f"http://127.0.0.1:{closed.getsockname()[1]}/simple"
        settings = {"PIP_INDEX_URL": index, "PIP_RETRIES": "1", "PYTHONIOENCODING": "cp1252"}
        command = [sys.executable, clone / "start.py", "--lang", "sv"]
        run = subprocess.run(command, env=os.environ | settings, capture_output=True)
    assert run.returncode == 1
    assert run.stdout.decode("cp1252").startswith("Installerar kursens program")
    assert "Paketservern går inte att nå" in run.stderr.decode("cp1252")


@pytest.mark.parametrize(
    ("report", "cause"),
    [
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("connection broken by 'SSLError(…)'\nNo matching distribution found", "certificate"),
        ("[WinError 5] Access is denied", "locked"),
        ("ERROR: No matching distribution found for scipy", "no version of a package"),
        ("something new", "lines above"),
    ],
)
def test_a_failure_is_named(report, cause):
    assert cause in start.diagnose(report)


def test_uv_gets_the_index_and_certificate_of_pip(clone, monkeypatch):
    pytest.importorskip("pip")
    (clone / "pip.conf").write_text(
        "[global]\nindex-url = https://a.invalid\ncert = /My files/ca.pem\n"
        "[install]\nextra-index-url =\n  https://b.invalid\n  https://c.invalid\n"
    )
    monkeypatch.setenv("PIP_CONFIG_FILE", str(clone / "pip.conf"))
    monkeypatch.setenv("PIP_INDEX_URL", "https://d.invalid")
    variables = start.as_pip_is_set_up([sys.executable, "-m", "pip"])
    assert variables["UV_INDEX_URL"] == "https://d.invalid"
    assert variables["UV_EXTRA_INDEX_URL"] == "https://b.invalid https://c.invalid"
    assert variables["SSL_CERT_FILE"] == "/My files/ca.pem"


def test_the_installation_finds_the_clone_after_a_move(clone, monkeypatch):
    monkeypatch.setattr(start, "ROOT", clone)
    monkeypatch.setattr(start, "VENV", clone / ".venv")
    venv.create(start.VENV, symlinks=os.name != "nt")
    link = next(start.VENV.glob("[Ll]ib/**/site-packages")) / "_editable_impl_statkit_course.pth"
    link.write_text(str(clone), encoding="utf-8")
    start.point_at_clone()
    assert link.read_bytes().isascii()
    moved = clone.rename(clone.with_name("flyttad"))
    python = moved / Path(*start.PYTHON.parts[-3:])
    found = subprocess.check_output([python, "-I", "-c", "import start; print(start.ROOT.name)"])
    assert found.strip() == b"flyttad"


def test_a_new_lock_installs_again(clone, monkeypatch):
    commands = []
    monkeypatch.setattr(start, "ROOT", clone)
    monkeypatch.setattr(start, "VENV", clone)
    monkeypatch.setattr(start, "python_works", lambda: True)
    monkeypatch.setattr(start, "find_pip", list)
    monkeypatch.setattr(start, "as_pip_is_set_up", lambda pip: {})
    monkeypatch.setattr(start, "step", lambda _, command, *more: commands.append(command) or True)
    start.install("")
    start.install("")
    assert [start.LOCK in command for command in commands] == [True, True]
    (clone / start.LOCK).write_text("numpy==3.0")
    start.install("")
    assert len(commands) == 4
