"""A teacher's fork: course.toml, and a lesson of their own in one language."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from statkit.base.errors import StatkitError
from statkit.course.plan import read_plan
from tests.course.small_course import ROOT, edit, write_course

NAME = "Statistik <I> & *vår*"
OWN = '''# %% title [markdown]
r"""
# 13. Egen

Se [lektion 1](01-knots.ipynb) och [lektion 2](02-gone.ipynb#A-share).
"""

# %%
import statkit as sk
from statkit.teaching.exercises import lesson_13 as exercises

sk.set_language("sv")

# %%
half = 0.5
exercises.half.check(half)
'''
EXERCISES = """from statkit.teaching.exercise import exercise


@exercise(hint="Dela.", why="Hälften av ett.")
def half():
    return 1 / 2
"""


def statkit(fork, *words):
    command = [sys.executable, "-m", "statkit", *words]
    settings = {"PYTHONPATH": str(fork), "LANGUAGE": "en"}
    return subprocess.run(
        command, cwd=fork, env=os.environ | settings, capture_output=True, text=True
    )


def notebooks(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.glob("*/*.ipynb"))


@pytest.fixture(scope="module")
def fork(tmp_path_factory):
    """A student has had the whole course, and worked in one lesson. Then it is the teacher's."""
    root = tmp_path_factory.mktemp("fork")
    shutil.copytree(ROOT / "statkit", root / "statkit")
    for name in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / name, root)
    write_course(root, ["01-knots", "02-gone"])
    assert not statkit(root, "build").stderr
    statkit(root, "lab", "student", "--no-launch")
    edit(root / "student/ko/02-gone.ipynb", "share = 0.5", "share = 0.25")
    shutil.copy(root / "student/sv/02-gone.ipynb", root / "student/sv/min-kopia.ipynb")

    plan = f'name = "{NAME}"\nlanguages = ["sv", "ko"]\nskip = ["02-gone"]'
    (root / "lectures/course.toml").write_text(plan, encoding="utf-8")
    (root / "lectures/13-own").mkdir()
    (root / "lectures/13-own/lesson.py").write_text(OWN, encoding="utf-8")
    (root / "lectures/13-own/exercises.py").write_text(EXERCISES, encoding="utf-8")
    assert "statkit build" in statkit(root, "publish", "site").stderr
    assert not statkit(root, "build").stderr
    return root


KEPT = [
    f"{each}/{name}.ipynb"
    for each in ("ko", "sv")
    for name in ("01-knots", "13-own", "course", "glossary")
]


def test_the_notebooks_follow_and_no_link_is_dead(fork):
    assert notebooks(fork / "notebooks") == KEPT
    for path in fork.glob("notebooks/*/*.ipynb"):
        for link in re.findall(r"\]\(([^)#]+\.ipynb)", path.read_text(encoding="utf-8")):
            assert (path.parent / link).exists(), f"{link} in {path}"
    own = (fork / "notebooks/ko/13-own.ipynb").read_text(encoding="utf-8")
    assert "och lektion 2." in own
    assert "Hälften av ett." in own


def test_a_students_folder_loses_only_what_was_never_touched(fork):
    assert not statkit(fork, "lab", "student", "--no-launch").stderr
    assert notebooks(fork / "student") == sorted([*KEPT, "ko/02-gone.ipynb", "sv/min-kopia.ipynb"])
    assert json.loads((fork / "student/.statkit.json").read_bytes()) == {"language": "sv"}
    assert "# Statistik &#60;I&#62;" in (fork / "student/sv/course.ipynb").read_text("utf-8")
    assert "'sv', 'ko'" in statkit(fork, "lab", "student", "--lang", "en", "--no-launch").stderr


def test_a_broken_solution_stops_the_build(fork):
    edit(fork / "lectures/13-own/exercises.py", "1 / 2", "1 / 0")
    assert "ZeroDivisionError" in statkit(fork, "build", "13", "--lang", "sv").stderr
    edit(fork / "lectures/13-own/exercises.py", "1 / 0", "1 / 2")
    (fork / "notebooks/exercises/lesson_13.py").write_text(EXERCISES, encoding="utf-8")


def test_the_site_follows(fork):
    assert statkit(fork, "publish", "site").returncode == 0
    site = fork / "site"
    assert not (site / "en").exists()
    assert not list(site.rglob("02-gone*"))
    front = (site / "index.html").read_text(encoding="utf-8")
    assert 'href="sv/index.html"' in front
    assert "<I>" not in front
    assert "<title>Statistik &lt;I&gt; &amp; *vår*" in front
    assert 'data-exercise="lesson_13.half"' in (site / "sv/13-own.html").read_text("utf-8")
    for page in site.glob("??/*.html"):
        for link in re.findall(r'href="([\w./-]+\.(?:html|ipynb))', page.read_text("utf-8")):
            assert (page.parent / link).exists(), f"{link} in {page}"


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ('skip = ["01"]', "Did you mean '01-knots'"),
        ("skip = [1]", "Did you mean '01-knots'"),
        ('skip = "01-knots"', "like this"),
        ('skip = ["01-knots"]', "at least one"),
        ('language = ["sv"]', "Did you mean 'languages'"),
        ('languages = ["se"]', "'sv'"),
        ("languages = []", "'sv'"),
        ("name = Statistik", "line 1"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, remedy):
    lectures = write_course(tmp_path).parent
    (lectures / "course.toml").write_text(text)
    with pytest.raises(StatkitError, match=rf"(?s)course\.toml: .*{remedy}"):
        read_plan(lectures)
