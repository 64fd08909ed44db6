import ast
import re
import shutil
from itertools import cycle

import nbformat
import numpy as np
import pytest

from statkit.base.language import LANGUAGES
from statkit.course.grading.expect import WrongAnswer
from statkit.course.grading.rehearse import read_trials, rehearse
from statkit.course.source import read_source
from tests.grading.classroom import ASSIGNMENTS

each_assignment = pytest.mark.parametrize("folder", ASSIGNMENTS, ids=lambda folder: folder.name)


def cells_of(folder):
    return {cell.id: cell for cell in read_source(folder / "assignment.py").cells}


def run(cells, *keys):
    names = {}
    for key in ("setup", *keys):
        exec(cells[key].source, names)
    return names


def tasks(cells):
    return [key.removesuffix("-test") for key in cells if key.endswith("-test")]


def test_the_rehearsal_gives_the_expected_points(shipped_course, tmp_path):
    names = [f"{folder.name}-{code}" for folder, code in zip(ASSIGNMENTS, cycle(LANGUAGES))]
    shutil.copytree(shipped_course, tmp_path, dirs_exist_ok=True)
    for source in (tmp_path / "source").iterdir():
        if source.name not in names:
            shutil.rmtree(source)
    outcomes = list(rehearse(tmp_path))
    assert [outcome for outcome in outcomes if outcome.surprises] == []
    for name in names:
        solution, blank, another_way, *wrong = (o.points for o in outcomes if o.assignment == name)
        assert (solution, blank, another_way) == (16, 0, 16)
        assert wrong
        assert all(0 < points < 16 for points in wrong)


@each_assignment
def test_the_languages_differ_only_in_their_prose(shipped_course, folder):
    def shape(language):
        path = shipped_course / "source" / f"{folder.name}-{language}" / f"{folder.name}.ipynb"
        cells = nbformat.read(path, 4).cells
        code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        assert f'set_language("{language}")' in code
        return code.replace(f'("{language}")', "()"), [cell.metadata for cell in cells]

    assert all(shape(language) == shape("en") for language in LANGUAGES)


@each_assignment
def test_an_unanswered_task_gets_a_message_and_no_traceback(folder):
    cells = cells_of(folder)
    for task in tasks(cells):
        names = run(cells)
        exec(cells[task].source.partition("### BEGIN SOLUTION")[0] + "...", names)
        with pytest.raises(WrongAnswer, match="gave nothing back"):
            exec(cells[f"{task}-test"].source, names)


@each_assignment
def test_the_headings_state_the_points_in_every_language(folder):
    points = [
        cell.metadata.points for cell in cells_of(folder).values() if "points" in cell.metadata
    ]
    assert sum(points) == 20
    for path in [folder / "assignment.py", *folder.glob("*.md")]:
        stated = re.findall(r"^## .*\((\d+)\D+\)$", path.read_text(encoding="utf-8"), re.MULTILINE)
        assert list(map(int, stated)) == points


@each_assignment
def test_a_pasted_answer_passes_the_visible_test_and_earns_nothing(folder, capsys):
    cells = cells_of(folder)
    for task in tasks(cells):
        names = run(cells, task)
        function = re.match(r"def (\w+)", cells[task].source)[1]
        solution, seen = names[function], []

        def pasted(*arguments, solution=solution, seen=seen):
            seen.append(solution(*arguments))
            return seen[0]

        with pytest.raises(WrongAnswer):
            exec(cells[f"{task}-test"].source, names | {function: pasted})
        assert "✓" in capsys.readouterr().out


@each_assignment
@pytest.mark.filterwarnings("ignore::statkit.StatkitWarning")
def test_each_task_has_a_stored_mistake_and_the_visible_test_names_it(folder):
    cells, trials = cells_of(folder), read_trials(folder / "trials.toml")
    wrong = {k: v for t in trials.values() if "fails" in t for k, v in t["answers"].items()}
    assert set(wrong) == set(tasks(cells))
    for task, source in wrong.items():
        names = run(cells)
        exec(source, names)
        try:
            exec(cells[f"{task}-test"].source.partition("### BEGIN HIDDEN")[0], names)
        except WrongAnswer as feedback:
            assert re.search(r"\. [A-Za-z].+\.$", str(feedback)), "it gives no hint"
        else:
            assert task in ("crossing", "simplest", "freedom", "clock")  # fitted to the example


def test_the_first_rubric_has_rs_coefficients():
    names = run(cells_of(ASSIGNMENTS[0]), "job-alone")
    gaps = [names["sk"].lm(f"wage ~ jobclass{more}", names["wage"]) for more in ("", "+education")]
    np.testing.assert_allclose([fit.coef.iloc[1] for fit in gaps], [17.271592, 5.465142], 1e-6)


def test_the_second_rubric_describes_its_study():
    rmse = run(cells_of(ASSIGNMENTS[1]), "genes")["results"]
    assert rmse["cv"] < 0.7 < 0.95 < rmse["y ~ 1"] < rmse["test"] - 0.1


def test_the_third_rubric_describes_its_study():
    names = run(cells_of(ASSIGNMENTS[2]), "beyond")
    from_r = [[38.97581, 626.66973], [38.97611, 151.36141], [38.97399, 47.13949]]
    np.testing.assert_allclose(list(names["errors"].values()), from_r, rtol=1e-6)
    assert names["curves"]["ns(age, df=6)"].loc[55:].is_monotonic_increasing


def test_the_fourth_rubric_describes_its_study():
    additive, separate, error = run(cells_of(ASSIGNMENTS[3]), "premium")["gaps"].values()
    assert np.ptp(additive) < 1e-8
    assert separate[23] < separate[45] / 2
    assert all(2 < (additive[age] - separate[age]) / error[age] < 2.5 for age in (23, 70))
    assert error.idxmax() == 70


@pytest.mark.parametrize("folder", ASSIGNMENTS[:2], ids=lambda folder: folder.name)
def test_the_first_two_are_solved_with_a_beginners_python_and_their_hints(folder):
    cells = cells_of(folder)
    prose = " ".join(cell.source for cell in cells.values() if cell.cell_type == "markdown")
    untaught = (ast.comprehension, ast.Starred, ast.Lambda, ast.AugAssign, ast.If, ast.While)
    taught = {"append", "mean", "sum", "sqrt", "DataFrame", "lm", "coef", "holdout", "sse"}
    for task in tasks(cells):
        for node in ast.walk(ast.parse(cells[task].source)):
            assert not isinstance(node, untaught)
            if isinstance(node, ast.Attribute):
                assert node.attr in taught or re.search(rf"\.{node.attr}[(`]", prose)
            if isinstance(node, ast.For):
                assert sum(isinstance(each, ast.For) for each in ast.walk(node)) == 1
            if isinstance(node, ast.Subscript):
                assert not isinstance(node.slice, ast.Tuple)
