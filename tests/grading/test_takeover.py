"""What statkit/course/grading/takeover.py relies on in nbgrader. Raise its cap when these pass."""

import glob
import inspect
import subprocess
import sys
from importlib import import_module
from operator import attrgetter

import pytest

from statkit.course.grading import takeover
from tests.grading.classroom import RIGHT

HANDLERS = "server_extensions.formgrader.apihandlers"


@pytest.mark.parametrize(
    ("module", "name", "parameters"),
    [
        ("converters", "Autograde.start", "self"),
        ("converters", "GenerateFeedback.start", "self"),
        ("converters", "GenerateAssignment.start", "self"),
        ("apps.api", "capture_log", "app fmt"),
        (HANDLERS, "GradeHandler.put", "self grade_id"),
        (HANDLERS, "CommentHandler.put", "self grade_id"),
        ("exchange.default", "ExchangeReleaseAssignment.init_dest", "self"),
        ("exchange.default", "ExchangeReleaseFeedback.copy_files", "self"),
        ("exchange.default", "ExchangeCollect.init_src", "self"),
        ("exchange.default", "ExchangeCollect.do_copy", "self src dest log"),
    ],
)
def test_nbgrader_still_has(module, name, parameters):
    replaced = attrgetter(name)(import_module(f"nbgrader.{module}"))
    assert list(inspect.signature(replaced).parameters) == parameters.split(), f"{name} has changed"


def test_nbgrader_still_finds_files_through_the_glob_module():
    found = import_module("nbgrader.converters.base").glob.glob
    assert found in (glob.glob, takeover._glob), "folders such as [HT26] need another remedy"


def test_a_method_that_has_gone_stops_everything():
    with pytest.raises(SystemExit, match="has no start"):
        takeover._replace(type("Changed", (), {}), "start", print)


def test_a_slip_in_the_settings_runs_nothing_outside_the_sandbox(room, tmp_path):
    trace = f"open({str(tmp_path / 'ran')!r}, 'w').close()\n"
    room.hand_in("asa", room.notebook(**RIGHT | {"double": trace + RIGHT["double"]}))
    room.configure("c.RunApart.workers = 2,,")
    moved = room.root.rename(tmp_path / "plain")  # nbgrader's own steps cannot read [HT26]
    command = [sys.executable, "-m", "nbgrader", "autograde", "quiz-en"]
    done = subprocess.run(command, cwd=moved, capture_output=True, text=True)
    assert done.returncode
    assert "mend_nbgrader_config_py" in done.stderr
    assert not (tmp_path / "ran").exists()
