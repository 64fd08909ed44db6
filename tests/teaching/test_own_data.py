import html
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from traitlets import Bunch

import statkit as sk
from statkit.teaching.explorers.own_data import code_the_gaps, race_the_models
from statkit.teaching.workbench import Workbench
from tests.teaching.plotted import plotted

WAGE = sk.load_dataset("wage")
CARS = sk.load_dataset("cars")
AWKWARD = {"litermil": "bränsle (l/mil)", "viktton": '<b>"무게" $', "am": "växel"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def swedish_file():
    table = CARS[[*AWKWARD, "cyl"]].rename(columns=AWKWARD)
    return table.to_csv(sep=";", decimal=",", index=False).encode("utf-16")


def bench_with(content, name="bilar.csv"):
    bench = Workbench("none yet")
    upload(bench, content, name)
    return bench


def upload(bench, content, name):
    details = {"type": "text/csv", "size": len(content), "last_modified": datetime(2024, 1, 1)}
    bench.upload.value = (Bunch(name=name, content=memoryview(content), **details),)


def choose(bench, response, *predictors):
    bench.response.value, bench.predictors.value = response, predictors
    bench.compare.click()


def run_its_code(bench):
    names = {}
    exec(html.unescape(bench.code.value.partition(">")[2].removesuffix("</pre>")), names)
    return names["fit"]


def test_coded_gaps_pull_the_line_until_they_are_declared():
    age, wage = WAGE["age"][:300].to_numpy(), WAGE["wage"][:300].to_numpy()
    for declared, x, y in (False, np.r_[[99] * 15, age[15:]], wage), (True, age[15:], wage[15:]):
        grid, line = plotted(code_the_gaps(declared=declared), "line").T
        assert np.allclose(line, np.polyval(np.polyfit(x, y, 1), grid))


def test_the_spline_wins_with_many_rows_but_not_with_few():
    explorer = race_the_models()

    def share_of_wins(rows):
        ends = [plotted(explorer.set(rows=rows, seed=s), "excess")[1::2, 1] for s in range(12)]
        return np.mean(np.array(ends) < 0)

    assert 0.1 < share_of_wins(40) < 0.6
    assert share_of_wins(600) > 0.9


def test_the_sample_is_compared_at_once():
    bench = Workbench()
    assert "age, df = 4" in bench.fit.formula
    assert run_its_code(bench).fitted.equals(bench.fit.fitted)


def test_an_upload_gives_the_clean_fit_and_code_that_repeats_each_model():
    bench = bench_with(swedish_file())
    choose(bench, AWKWARD["litermil"], AWKWARD["viktton"], "cyl")
    clean = ["viktton", "ns(viktton, 4)", "s(viktton, 4)"]
    for model, term in zip(bench.model.options, clean, strict=True):
        bench.model.value = model
        assert np.allclose(bench.fit.fitted, sk.gam(f"litermil ~ {term} + cyl", CARS).fitted)
        assert run_its_code(bench).fitted.equals(bench.fit.fitted)
    assert "<b>&quot;" not in bench.overview.value + bench.code.value
    assert "&lt;b&gt;" in bench.overview.value


def test_a_yes_or_no_response_gets_logistic_models():
    bench = bench_with(swedish_file())
    choose(bench, "växel", "cyl")
    assert bench.model.options == ("linear",)
    assert np.allclose(run_its_code(bench).coef, sk.glm("am ~ cyl", CARS).coef)


def test_an_upload_never_replaces_a_file(folder):
    (folder / "bilar.csv").write_text("mine")
    for _again in range(2):
        bench = bench_with(swedish_file(), "../bilar.csv")
    assert sorted(path.name for path in folder.iterdir()) == ["bilar-2.csv", "bilar.csv"]
    assert (folder / "bilar.csv").read_text() == "mine"
    assert len(bench.data) == len(CARS)


def test_an_ambiguous_file_says_what_to_write_and_leaves_no_old_result():
    bench = Workbench()
    content = b"x;y\n1;1,250\n2;2,500\n3;3,100\n4;4,900\n"
    upload(bench, content, "a.csv")
    assert "decimal=" in bench.status.value
    assert 'Workbench("a.csv", ...)' in html.unescape(bench.status.value)
    assert bench.fit is None and bench.compare.disabled

    bench = Workbench("a.csv", decimal=".")
    choose(bench, "y", "x")
    assert run_its_code(bench).observed.tolist() == [1250, 2500, 3100, 4900]


def test_refusals_and_dropped_rows_are_shown():
    table = pd.DataFrame({"y": range(12), "x": [None, *np.sin(range(11))], "id": [*"abcdefghijkl"]})
    bench = bench_with(table.to_csv(index=False).encode())
    for predictors, said in [((), "at least one"), (["id"], "identifies"), (["x"], "value: 1")]:
        choose(bench, "y", *predictors)
        assert said in bench.status.value
