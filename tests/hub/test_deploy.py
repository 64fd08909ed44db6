"""The hub's parts that need no root. prove.py tests the hub itself."""

import getpass
import importlib
import os
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest
import yaml
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell

from statkit.course.cli import main
from statkit.course.grading.feedback import markdown_in_formgrader
from tests.grading.classroom import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the hub runs on Linux")
MIB = 2**20


@pytest.fixture
def deploy(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "deploy")
    names = ("hub", "accounts", "class_list", "limits")
    return SimpleNamespace(**{name: importlib.import_module(name) for name in names})


@pytest.mark.parametrize(
    "name", ["", "-r", "Åsa", "a+b", "a/../b", "a:b", "a\n", "tty", getpass.getuser()]
)
def test_odd_names_and_existing_accounts_and_groups_are_refused(deploy, name):
    deploy.accounts.check_new(["new-student"])
    with pytest.raises(SystemExit, match="No account was made"):
        deploy.accounts.check_new(["new-student", name])


@pytest.mark.parametrize("url", ["http://hub.example.edu:8000", "https://hub.example.edu", "hub"])
def test_only_loopback_may_go_without_a_certificate(deploy, url):
    no_files = {"certificate": None, "key": None}
    deploy.hub.check_address(no_files | {"url": "http://hub.localhost:8000"})
    with pytest.raises(SystemExit, match="encryption"):
        deploy.hub.check_address(no_files | {"url": url})


def test_an_update_keeps_the_address_and_a_renewed_certificate_is_found(deploy, tmp_path):
    def settings(earlier, **given):
        options = dict.fromkeys(["teacher", "url", "certificate", "key"]) | {"name": "statkit"}
        return deploy.hub.settings_for(SimpleNamespace(**options | given), earlier)

    link = tmp_path / "live.pem"
    link.symlink_to("january.pem")
    first = settings({}, teacher="eva", url="https://hub.example.edu/", certificate=link, key=link)
    assert (first["url"], first["key"]) == ("https://hub.example.edu", str(link))
    assert settings(first) == settings(first, teacher="eva", name="other") == first
    assert settings(first, url="https://new.example.edu")["url"] == "https://new.example.edu"
    with pytest.raises(SystemExit, match=r"no file .*live\.pem"):
        deploy.hub.check_address(first)
    for earlier, teacher in [({}, None), (first, "erik")]:
        with pytest.raises(SystemExit, match="--teacher"):
            settings(earlier, teacher=teacher)


def test_a_closed_parent_hides_a_clone(deploy, tmp_path):
    (tmp_path / "clone").mkdir(mode=0o755)
    tmp_path.chmod(0o700)
    assert not deploy.hub.open_to_others(tmp_path / "clone")
    assert deploy.hub.open_to_others(tmp_path.parents[-1])


@pytest.mark.parametrize("failing", [None, 0, 1, 2, 3])
def test_accounts_are_made_all_or_not_at_all(deploy, monkeypatch, tmp_path, capsys, failing):
    existing, calls = set(), []

    def system(command, **_options):
        if command[0] == "userdel":
            existing.discard(command[-1])
        elif command[0] == "useradd":
            existing.add(command[-1])
        calls.append(command)
        return SimpleNamespace(returncode=len(calls) - 1 == failing)

    monkeypatch.setattr(subprocess, "run", system)
    monkeypatch.setattr("pwd.getpwnam", lambda _name: SimpleNamespace(pw_dir=tmp_path))
    try:
        with deploy.accounts.made(["new-a", "new-b"], ["users"]):
            deploy.accounts.run("roster")
    except SystemExit:
        assert failing is not None
    printed = {line.split()[0] for line in capsys.readouterr().out.splitlines()}
    assert existing == printed == ({"new-a", "new-b"} if failing is None else set())


CLASS_LISTS = {
    "asa.oberg": "Förnamn;Efternamn;E-post\nÅsa;Öberg;Asa.Oberg@example.edu\n",
    "s0701": "학번,이름,성\n0701,Åsa,Öberg\n0701,Åsa,Öberg\n",
    "asob1": "Student,ID,SIS User ID,SIS Login ID,Section\n  Points Possible,,,,\n"
    '"Öberg, Åsa",41,9901,asob1@example.edu,A\n',
}


@pytest.mark.parametrize("account", CLASS_LISTS)
def test_a_class_list_names_the_accounts_and_the_gradebooks_students(
    deploy, room, monkeypatch, capsys, account
):
    given, rewritten = room.root / "given.csv", room.root / "rewritten.csv"
    given.write_text(CLASS_LISTS[account], encoding="utf-8-sig")
    monkeypatch.setattr(sys, "argv", ["class_list.py", str(given)])
    capsys.readouterr()
    deploy.class_list.main()
    rewritten.write_text(capsys.readouterr().out, encoding="utf-8")
    for path in (rewritten, given):  # the teacher may later read the original too
        assert main(["course", "roster", str(room.root), str(path)]) == 0
        with room.gradebook() as gradebook:
            students = [(each.id, each.first_name, each.last_name) for each in gradebook.students]
        assert students == [(account, "Åsa", "Öberg")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("name,email\nA,a@one.edu\nB,a@two.edu\n", "would be a"), ("name,id\nA,a\nB,\n", "B has no")],
)
def test_a_class_list_must_tell_students_apart(deploy, tmp_path, text, cause):
    (tmp_path / "list.csv").write_text(text, encoding="utf-8")
    with pytest.raises(deploy.class_list.StatkitError, match=cause):
        deploy.class_list.with_accounts(tmp_path / "list.csv")


def test_files_are_counted_by_their_blocks_and_links_are_not_followed(deploy, tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/full").write_bytes(os.urandom(MIB))
    (tmp_path / "link").symlink_to(tmp_path / "folder")
    with (tmp_path / "sparse").open("wb") as file:
        file.truncate(100 * MIB)
    assert MIB < deploy.limits.owned_in([tmp_path], {os.getuid()})[os.getuid()] < 1.1 * MIB


class Process:
    """Stands in for psutil's. The server is the one whose parent is the hub, number 1."""

    def __init__(self, mib=0, parent=2):
        self.size, self.parent, self.killed = mib * MIB, parent, False

    def ppid(self):
        return self.parent

    def memory_info(self):
        return SimpleNamespace(rss=self.size, pss=self.size)

    memory_full_info = memory_info

    def kill(self):
        self.killed = True


@pytest.fixture
def limits(deploy, tmp_path):
    return deploy.limits.Limits({"memory_mib": 100, "disk_mib": 100}, tmp_path, hub_pid=1)


@pytest.mark.parametrize(
    ("sizes", "killed"),
    [([50, 20, 30], []), ([60, 20, 30], [2]), ([90, 20, 30], [1, 2]), ([101, 1], [0, 1])],
)
def test_the_largest_processes_go_first_and_the_server_last(limits, sizes, killed):
    processes = [Process(sizes[0], parent=1), *map(Process, sizes[1:])]
    limits.memory("asa", processes)
    assert [number for number, each in enumerate(processes) if each.killed] == killed


def test_over_the_disk_limit_only_further_growth_ends_a_kernel(limits):
    for mib, ended in [(100, 0), (120, 1), (125, 0), (131, 1), (20, 0), (101, 1), (201, 2)]:
        server, kernel = Process(parent=1), Process()
        limits.disk("asa", [server, kernel], mib * MIB)
        assert (server.killed, kernel.killed) == (ended == 2, ended > 0), mib


def test_formgraders_formulas_are_mathml_and_a_students_stay_inert():
    source = (
        r"$x<y$ $\beta_1$ $\href{javascript:a}{b}$ $\text{<img src=x onerror=a>}$ "
        r"$\operatorname{<img/src=x>}$ <script>a</script>"
    )
    html = markdown_in_formgrader({"cell": new_markdown_cell(source)}, source)
    page = BeautifulSoup(html, "html.parser")
    assert [each.text for each in page("math")[:2]] == ["x<y", "β1"]
    assert not page.select("img, script, [href]")


def test_the_image_the_values_and_the_guide_name_one_chart():
    files = ["deploy/kubernetes/Dockerfile", "deploy/kubernetes/values.yaml", "docs/hub.md"]
    image, values, guide = ((ROOT / name).read_text(encoding="utf-8") for name in files)
    chart = re.search(r"--version (\S+)", guide)[1]
    jupyterhub = re.search(r"jupyterhub==(\d+\.\d+)", image)[1]
    assert f"{chart}, whose JupyterHub {jupyterhub}" in values
    assert yaml.safe_load(values)["ingress"]["ingressClassName"]


def test_jupyterhub_still_has_what_sessions_uses_to_end_a_login():
    pytest.importorskip("jupyterhub")
    from jupyterhub import app, handlers, orm, proxy, spawner, user

    used = {
        orm.User: ["cookie_id", "api_tokens", "oauth_codes", "groups"],
        app.JupyterHub: ["users", "init_proxy"],
        handlers.BaseHandler: ["user_from_username"],
        proxy.Proxy: ["delete_user"],
        spawner.Spawner: ["ready"],
        user.User: ["orm_user", "spawner", "stop"],
    }
    gone = [
        (owner, name) for owner, names in used.items() for name in names if not hasattr(owner, name)
    ]
    assert not gone, "JupyterHub has changed: mend deploy/sessions.py, and run tests.hub.prove"
