"""The installer's refusals. deploy/prove.py tests the hub itself, and needs root."""

import getpass
import runpy
import sys

import pytest

from tests.grading.classroom import ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the hub needs Unix accounts")


@pytest.fixture(scope="module")
def hub():
    return runpy.run_path(str(ROOT / "deploy/hub.py"))


@pytest.mark.parametrize(
    "name", ["", "-r", "Åsa", "a+b", "a/../b", "a:b", "a\n", getpass.getuser()]
)
def test_odd_names_and_existing_accounts_are_refused(hub, name):
    with pytest.raises(SystemExit):
        hub["check_new"](["new-student", name])


@pytest.mark.parametrize("url", ["http://hub.example.edu:8000", "https://hub.example.edu", "hub"])
def test_only_loopback_may_go_without_a_certificate(hub, url):
    no_files = {"certificate": None, "key": None}
    hub["check_address"](no_files | {"url": "http://hub.localhost:8000"})
    with pytest.raises(SystemExit, match="encryption"):
        hub["check_address"](no_files | {"url": url})


def test_a_closed_parent_hides_a_clone(hub, tmp_path):
    (tmp_path / "clone").mkdir(mode=0o755)
    tmp_path.chmod(0o700)
    assert not hub["open_to_others"](tmp_path / "clone")
    assert hub["open_to_others"](tmp_path.parents[-1])
