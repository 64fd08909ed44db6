"""A zero is the student's own: not that of a name, of the machine or of a hidden test."""

import ast
import builtins
import random
import re

import pytest
from nbformat.v4 import new_code_cell
from nbgrader.utils import is_solution

from statkit.course.grading.assignment import teachers_notebook
from statkit.course.grading.execute import Job, RunApart, code_cells, is_test
from statkit.course.grading.shell import bound
from statkit.course.grading.work import roles_of
from statkit.course.source import read_source
from tests.grading.classroom import ASSIGNMENTS, RIGHT, cell

HARMLESS = ["{} = [5, 1, 3]", "def {}(): pass", "import math as {}", "for {} in (1, 2): pass"]


def names_in(cells):
    trees = [ast.parse(each.source) for each in cells]
    return {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}


def statuses(tmp_path, *jobs, **settings):
    done = dict(RunApart(sandbox=False, **settings).run(list(jobs), tmp_path, ""))
    return [[result["status"] for result in done[number]] for number in sorted(done)]


@pytest.mark.parametrize("seed", range(len(ASSIGNMENTS)))
def test_the_right_answers_with_any_harmless_cell_pass(seed, tmp_path):
    """Harmless is whatever leaves alone the names that the answers themselves use."""
    rng = random.Random(seed)
    nb = teachers_notebook(read_source(ASSIGNMENTS[seed] / "assignment.py"), "en", [])
    cells = code_cells(nb)
    del cells[max(i for i, each in enumerate(cells) if is_test(each)) + 1 :]
    answers = list(filter(is_solution, cells))
    asked = sorted({name for each in answers for name in bound(each.source)})
    free = sorted(names_in(cells) - names_in(answers) - set(asked))
    assert set(free) & set(vars(builtins))
    for place in (len(cells) // 2, 1, 0):
        extra = "\n".join(rng.choice(HARMLESS).format(name) for name in free)
        cells.insert(rng.randint(0, place), new_code_cell(extra))
    job = Job([each.source for each in cells], {}, roles_of(cells), asked)
    assert statuses(tmp_path, job) == [["ok"] * len(cells)]


def test_the_students_names_and_the_tests_leave_each_other_alone(tmp_path):
    cells = {
        "import math\ndata = [1, 2]": "setup",
        "max, seed, math, data = 10, 7, None, [1]\ndef f(): return max + seed": "",
        "for seed in range(2): assert f() == max(17, math.pi) and data == [1]": "test",
        "assert (seed, math) == (7, None)": "",
    }
    job = Job(list(cells), {}, list(cells.values()), ["data", "f"])
    assert statuses(tmp_path, job) == [["ok"] * 4]


def test_imports_are_off_the_clock_and_a_stall_is_tried_again(tmp_path, monkeypatch):
    (tmp_path / "slow.py").write_text("import time; time.sleep(1.5)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    stall = (
        f"import os, time\nif not os.path.exists(flag := {str(tmp_path / 'stalled')!r}):\n"
        "    os.mkdir(flag); time.sleep(60)"
    )
    jobs = Job(["import time; time.sleep(1.5)", "import slow"], {}, ["setup", "test"])
    assert statuses(tmp_path, jobs, Job([stall], {}, ["test"]), cell_seconds=1) == [
        ["ok", "ok"],
        ["ok"],
    ]


def test_a_failure_in_the_teachers_cell_is_never_kept(empty_classroom, tmp_path):
    room, flag = empty_classroom.copy(tmp_path), tmp_path / "mended"
    room.configure("c.RunApart.sandbox = False")

    def fragile(nb):
        cell(nb, "setup").source = f"open({str(flag)!r}).close()\nimport operator"

    room.correct(fragile)
    room.grade(
        "asa", room.notebook(**RIGHT | {"double": "def double(x): return operator.mul(2, x)"})
    )
    assert room.rows()["asa"].status == "needs marking"
    assert "your own cells" in room.rows()["asa"].notes[0]
    flag.touch()
    room.autograde()
    assert (room.rows()["asa"].total, room.rows()["asa"].notes) == (3, [])


@pytest.mark.parametrize(
    ("code", "note"),
    [
        (f"import a_package_of_her_own\n{RIGHT['double']}", "package or file"),
        (f"open('her own.csv')\n{RIGHT['double']}", "package or file"),
        ("def double(x): return [0, 2][x]", "hidden part"),
        ("def double(x): return 2 if x == 1 else os._exit(1)", "hidden part"),
        ("def double(x): return 2", None),
        ("def double(x): return y", None),
    ],
)
def test_a_doubtful_zero_waits_for_the_teacher_and_a_plain_one_does_not(room, code, note):
    room.grade("asa", room.notebook(**RIGHT | {"double": code}, why="So."))
    room.mark("asa", 4)
    row = room.rows()["asa"]
    assert row.total == (None if note else 6)
    if note:
        assert re.search(f"{note}.*double-test", " ".join(row.notes))
        assert "Not fully marked" in room.feedback("asa").h1.text
        room.mark("asa", 1, key="double-test")
        room.autograde()
        assert room.rows()["asa"].total == 7


@pytest.mark.parametrize(
    ("words", "total"),
    [
        ("# Svar på sista frågan: felen tar ut varandra", None),
        ("# 오차가 서로 상쇄되기 때문이다", None),
        ('"""\nBecause the errors, on average, cancel out.\n"""', None),
        ("# Replace the next line with your code.\n# doubling", 3),
    ],
)
def test_a_written_answer_among_the_code_waits_for_the_teacher(room, words, total):
    room.grade("asa", room.notebook(**RIGHT | {"read": f"{RIGHT['read']}\n{words}"}))
    assert room.rows()["asa"].total == total
    if total is None:
        room.mark("asa", 2)
        room.grade("asa", room.notebook(**RIGHT | {"read": f"{RIGHT['read']}\n# A better one."}))
        assert room.rows()["asa"].status == "needs marking"


def test_a_wide_table_is_shown_whole(tmp_path):
    code = (
        "import pandas as pd\npd.DataFrame({f'{n}. A long heading for it': [1] for n in range(9)})"
    )
    [(_number, [result])] = RunApart(sandbox=False).run([Job([code], {})], tmp_path, "")
    assert all(f"{n}. A long" in str(result["outputs"]) for n in range(9))
