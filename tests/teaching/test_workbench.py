import io
import json
import re
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from scipy.signal import lfilter

import statkit as sk
from statkit.fitting.linear import LinearFit
from statkit.plots.picture import picture
from statkit.teaching.workbench import Workbench, handin, results
from statkit.teaching.workbench.session import BenchSession
from statkit.teaching.workbench.study import COUNTS

CARS = sk.load_dataset("cars").reset_index(drop=True)
AWKWARD = {"litermil": "bränsle (l/mil)", "viktton": '<b>"무게" $', "am": "växel"}
AM_ON_WEIGHT = [12.04037, -4.02397]  # R: glm(am ~ wt, binomial, mtcars)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    plt.close("all")


@pytest.fixture
def undrawn(monkeypatch):
    """Pictures take most of the time."""
    monkeypatch.setattr(results, "_drawn", lambda draw: ({"text/html": ""}, {}))


class Student:
    """Works the controls that the bench shows, as the front end would."""

    def __init__(self, bench=None, saved=None):
        self.bench = Workbench() if bench is None else bench
        self.session = BenchSession(self.bench)
        if saved:
            self.session.restore(json.loads(json.dumps(saved)))

    def send(self, message, attached=b""):
        self.frame, self.file = self.session.answer(message, attached)
        self.page = BeautifulSoup("".join(self.frame.get("parts", {}).values()), "html.parser")
        return self

    def transfer(self, content, **about):
        self.send({"begin": len(content), **about})
        for offset in range(0, len(content), 500):
            self.send({"offset": offset}, content[offset : offset + 500])

    def upload(self, content, name="a.csv"):
        self.bench.state.compared = False  # the sample takes time to draw
        self.transfer(content, name=name)
        return self.send({"upload": name})

    def control(self, *name):
        if not hasattr(self, "page"):
            self.send({})
        return self.page.find(attrs={"name": json.dumps(name, ensure_ascii=False)})

    def offered(self, *name):
        return [json.loads(each["value"]) for each in self.control(*name).find_all("option")]

    def set(self, *name, to=True):
        assert self.control(*name), self.page.text
        assert self.control(*name).name != "select" or to in self.offered(*name)
        return self.send({"set": [[list(name), to]]})

    def ask(self, response, *predictors):
        self.set("response", to=response)
        for name in predictors:
            self.set("predictors", name)
        return self

    def compare(self):
        return self.set("compare").bench.fit

    def hand_in(self, cells=(), place=None):
        self.transfer(json.dumps(cells).encode())
        return BeautifulSoup(self.send({"hand_in": place}).file, "html.parser")


def csv(table, **options):
    return table.to_csv(index=False, **options).encode()


def swedish_file():
    table = CARS[[*AWKWARD, "cyl"]].rename(columns=AWKWARD)
    return table.to_csv(sep=";", decimal=",", index=False).encode("utf-16")


def assert_the_code_repeats_it(student, **variables):
    """The same tables and the very same pictures, and no variable but its own."""
    shown, names = [], dict(variables)
    plt.close("all")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("IPython.display.display", shown.append)
        if not student.page.img:
            for method in "plot", "plot_residuals":
                patch.setattr(LinearFit, method, lambda fit, **options: None)
        exec(student.page.pre.text, names)
    assert names["bench_fit"].fitted.equals(student.bench.fit.fitted)
    assert shown[0].equals(student.bench.study().comparison)
    for table in shown[1:]:
        html = table._html(with_names=False) if "p_value" in getattr(table, "columns", ()) else ""
        assert (html or table._repr_html_()) in student.frame["parts"]["results"]
    drawn = [picture(plt.figure(number), "")[0]["image/png"] for number in plt.get_fignums()]
    assert drawn == [image["src"].partition(",")[2] for image in student.page.find_all("img")]
    new = {name for name in names.keys() - variables.keys() if not name.startswith("bench_")}
    assert new <= {"__builtins__", "sk", "display", "read_numbered"}


def test_the_sample_is_compared_at_once_but_neither_saved_nor_handed_in(undrawn):
    student = Student().send({})
    assert "s(age)" in student.bench.study().formulas["additive"]
    assert student.bench.fit
    assert "saved" not in student.frame
    student.hand_in()
    assert "data of your own" in student.frame["error"]
    assert not student.file


def test_an_upload_gives_the_clean_fit_and_its_text_stays_text(undrawn):
    student = Student().upload(swedish_file())
    student.ask(AWKWARD["litermil"], AWKWARD["viktton"], "cyl").set("categories", "cyl").compare()
    clean = {"linear": "viktton", "splines": "ns(viktton, 4)", "additive": "s(viktton)"}
    for model, term in clean.items():
        fit = student.set("model", to=model).bench.fit
        assert np.allclose(fit.fitted, sk.gam(f"litermil ~ {term} + factor(cyl)", CARS).fitted)
    assert_the_code_repeats_it(student)
    student.set("words", "conclusions", to="</textarea><script>a</script>")
    still = BeautifulSoup(student.session.still("")["text/html"], "html.parser")
    for page in student.page, still, student.hand_in():
        assert not page.script
        assert not [tag for tag in page.find_all("b") if "무게" in tag.text]
        assert AWKWARD["viktton"] in page.text
        assert "<script>a</script>" in page.text


@pytest.mark.parametrize(
    ("manual", "automatic", "gap"),
    [(1, 2, None), (1, 2, "-"), ("ja", "nej", "-"), ("예", "-", None)],
)
def test_a_yes_or_no_response_is_recognised(manual, automatic, gap, undrawn):
    answers = [*(manual if am else automatic for am in CARS["am"]), gap]
    table = pd.DataFrame({"y": answers, "wt": [*CARS["wt"], 3]})
    from_file = Student().upload(csv(table))
    if from_file.control("accept"):
        from_file.set("accept")
    for student in from_file, Student(Workbench(table)):
        student.ask("y", "wt").set("df", to=2).compare()
        assert np.allclose(student.set("model", to="linear").bench.fit.coef, AM_ON_WEIGHT)
        assert f"is '{manual}', not '{automatic}'" in student.page.text


def test_the_chosen_outcome_is_modelled_and_named_everywhere():
    table = CARS[["vs"]].assign(y=CARS["am"].map({1: "ja", 0: "nej"}))
    student = Student().upload(csv(table) + b"1,-\n").ask("y", "vs").set("outcome", to="nej")
    assert student.compare().fitted.mean() == pytest.approx(19 / 32)
    parts = student.page.select("section:has(table), img")
    assert len(parts) == 4
    for part in parts:
        assert 'y == "nej"' in " ".join(part.get("alt", part.text).split())
    assert_the_code_repeats_it(student)


def test_a_transformed_response_is_scored_in_its_own_unit(undrawn):
    cars = CARS[["mpg", "hp", "carb", "vs"]].assign(change=CARS["qsec"] - 18, more=CARS["carb"] - 1)
    student = Student(Workbench(cars))
    assert not student.ask("change").control("left_side")
    assert student.ask("more").offered("left_side")[1:] == ["log({y} + 1)", "sqrt({y})", *COUNTS]
    student.ask("mpg", "vs").set("left_side", to="log({y})").compare()
    fold = sk.cross_validate("mpg ~ vs", cars).fold
    medians = [
        np.log(cars["mpg"][(fold != fold[i]) & (cars["vs"] == vs)]).mean()
        for i, vs in cars["vs"].items()
    ]
    rmse = np.sqrt(np.mean((cars["mpg"] - np.exp(medians)) ** 2))
    assert student.bench.study().comparison["cv_rmse"].iloc[0] == pytest.approx(rmse)


def test_a_workbook_is_settled_by_the_controls_and_outliers_bear_their_row():
    days = pd.date_range("2024-01-01", periods=12).strftime("%d/%m/%Y")
    y = [1.2, 2.1, "-", 3.9, 5.2, 60, 6.8, 8.1, 9.3, 99, 10.6, 12.2]
    rows = [["Mätningar", None], ["dag", "y"], *zip(days, y, strict=True), ["Summa", 218.4]]
    rows.insert(4, [None, None])
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        pd.DataFrame({"a": range(40), "b": 1}).to_excel(writer, sheet_name="annat", index=False)
        pd.DataFrame(rows).to_excel(writer, sheet_name="mätt", index=False, header=False)
    student = Student().upload(book.getvalue(), "a.xlsx")
    assert not student.control("compare")
    student.set("read", "sheet", to="mätt")
    assert student.control("read", "last_row")["value"] == "15"
    assert student.control("read", "missing", "y")["value"] == "-"
    student.set("read", "dates", to="dmy").set("read", "missing", "y", to="-; 99").set("accept")
    assert student.offered("read", "sheet") == ["annat", "mätt"]
    student.ask("y", "dag").set("df", to=2).compare()
    fit = student.set("model", to="linear").bench.fit
    used = [0, 1, 3, 4, 5, 6, 7, 8, 10, 11]
    assert np.allclose(fit.coef[::-1], np.polyfit(used, [y[i] for i in used], 1))
    assert rows[fit.residuals.idxmax() - 1][1] == 60
    assert student.bench.data.loc[fit.residuals.idxmax(), "y"] == 60
    assert "shuffle=False" in student.page.pre.text
    assert_the_code_repeats_it(student)


@pytest.mark.parametrize(("into", "n"), [(None, 30), ("other", 32), ("4", 32)])
def test_a_rare_category_is_merged_or_left_out(into, n, undrawn):
    cars = CARS[["mpg"]].assign(carb=CARS["carb"].replace(3, 4))
    student = Student().upload(csv(cars)).ask("mpg", "carb").set("categories", "carb")
    assert student.compare() is None
    assert "training rows lack" in student.page.find(role="alert").text
    fit = student.set("rare", "carb", to=into).compare()
    groups = cars["carb"].replace({6: 8, 8: 8} if into != "4" else {6: 4, 8: 4})
    means = cars["mpg"].groupby(groups).transform("mean")
    assert np.allclose(fit.fitted, means if into else means[groups < 8])
    assert fit.n == n
    assert_the_code_repeats_it(student)


def test_the_code_for_a_dataframe_uses_its_variable_and_leaves_it_alone(undrawn):
    table = pd.DataFrame({0: CARS["mpg"], "day": pd.date_range("2024-01-01", periods=32)})
    names = {"Workbench": Workbench, "mine": table.copy()}
    exec("bench = Workbench(mine); other = Workbench(mine[:30])", names)
    for name in "bench", "other":
        student = Student(names[name]).ask("0", "day")
        student.compare()
        assert_the_code_repeats_it(student, **names)
    assert names["mine"].equals(table)


def test_arguments_are_obeyed_or_refused_by_name():
    content = b"x;y\n1;1,250\n2;2,500\n3;-\n4;4,900\n"
    student = Student(Workbench(missing=["-"], decimal=".")).upload(content)
    assert student.bench.data["y"].dropna().tolist() == [1250, 2500, 4900]
    assert Workbench("a.csv", decimal=",", missing="-").data["y"].max() == 4.9
    assert "sheet=" in Student(Workbench(sheet="a")).upload(content).page.text
    for file, options in (None, {"mising": "-"}), (None, {"decimal": ";"}), (CARS, {"sep": ";"}):
        with pytest.raises(sk.StatkitError, match=next(iter(options))):
            Workbench(file, **options)
    with pytest.raises(sk.StatkitError, match="file must"):
        Workbench([1, 2])
    with pytest.raises(sk.StatkitError, match="'tags' must hold"):
        Workbench(pd.DataFrame({"tags": [[1], [2]]}))


def test_codes_that_are_read_as_text_are_categories(undrawn):
    student = Student().upload(csv(CARS[["mpg", "cyl"]])).set("read", "kind", "cyl", to="text")
    fit = student.ask("mpg", "cyl").compare()
    assert np.allclose(fit.fitted, CARS.groupby("cyl")["mpg"].transform("mean"))


def test_an_upload_never_replaces_a_file_and_is_never_lost_in_silence(folder, undrawn):
    (folder / "bilar.csv").write_text("mine")
    for name in "../bilar.csv", "C:\\mina\\bilar.csv":
        student = Student().upload(swedish_file(), name)
    assert sorted(path.name for path in folder.iterdir()) == ["bilar-2.csv", "bilar.csv"]
    assert (folder / "bilar.csv").read_text() == "mine"
    assert len(student.bench.data) == len(CARS)

    assert "too large" in student.send({"begin": 10**9, "name": "big.csv"}).frame["error"]
    student.send({"begin": 9, "name": "half.csv"}).send({"offset": 0}, b"x,y\n")
    assert "interrupted" in student.send({"upload": "half.csv"}).frame["error"]
    assert "'half.csv' has not arrived" in Student(saved=student.frame["saved"]).send({}).page.text
    assert not (folder / "half.csv").exists()
    assert "damaged" in student.upload(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a.png").page.text
    assert student.bench.fit is None


def test_the_state_comes_back_unless_the_call_has_changed(folder, undrawn):
    student = Student().upload(csv(CARS[["mpg", "vs"]])).ask("mpg", "vs")
    fit = student.compare()
    saved = student.set("words", "title", to="Mine").frame["saved"]
    assert Student(saved=saved).send({}).frame == student.frame
    assert Student(Workbench(missing=[21]), saved).bench.fit.n == fit.n - 2

    (folder / "a.csv").rename("b.csv")
    assert Student(saved=saved).send({}).frame["saved"] == saved
    other = Student(Workbench("b.csv"), saved)
    assert other.bench.fit is None
    assert other.control("words", "title")["value"] == "Mine"
    assert Student(Workbench(CARS), {"something": "else"}).control("compare")


def test_the_file_to_hand_in_has_the_students_cells_and_not_the_lessons(folder):
    def text(key, source, **more):
        return {"id": key, "cell_type": "markdown", "source": source, **more}

    def code(key, source, *outputs):
        return {"id": key, "cell_type": "code", "source": source, "outputs": list(outputs)}

    png = {"image/png": "iVBORw0KGgo="}
    cells = [
        text("title", "LESSON"),
        text("1a2b3c4d", "A note on the LESSON"),
        text("workbench", "LESSON"),
        text("abcdefab", ["## Metod\n", r"$\beta_1 < 0 \text{<script>}$ <script>a</script>"]),
        code("workbench--1", "LESSON"),
        code("0-1", "print(1)", {"text": ["12.5\n"]}, {"data": png}),
        code("0-2", "LESSON", {"data": png, "metadata": {"statkit": {"live": "a"}}}),
        text("recap", "## Recap\nLESSON, and my words"),
        text(
            "0-3",
            "![karta](attachment:a.png) ![borta](https://a.invalid/b.png)",
            attachments={"a.png": png},
        ),
    ]
    student = Student().upload(csv(CARS[["mpg", "vs"]])).ask("mpg", "vs")
    student.compare()
    page = student.set("words", "conclusions", to="Det räcker.").hand_in(cells, 4)
    assert "LESSON" not in page.text
    assert re.search("Left out.*'A note on the LESSON'.*'Recap'", student.frame["said"])
    for wanted in "Metod", "β", "12.5", "Det räcker.", "[borta]", "7.940":  # R: lm(mpg ~ vs)
        assert wanted in page.text
    assert [image["src"][:5] for image in page.find_all("img")] == ["data:"] * 4
    assert not page.script
    assert (folder / "report.html").read_bytes() == student.file

    of_sample = Student().hand_in(cells, 4)
    assert "Metod" in of_sample.text
    assert "wage" not in of_sample.text.lower()


def test_nothing_in_the_lesson_as_it_is_built_passes_for_the_students_work():
    lesson = Path(__file__).parents[2] / "notebooks/sv/12-your-own-data.ipynb"
    cells = json.loads(lesson.read_bytes())["cells"]
    place = [cell["id"] for cell in cells].index("workbench--1")
    assert handin.own_cells(cells, place)[:2] == ([], [])


def survey():
    """Women score 10 more. Six people gave no sex, and two wrote 'ja'."""
    sex = ["남", "여"] * 20 + ["-"] * 6
    score = [50 + 10 * (each == "여") + i // 2 % 5 for i, each in enumerate(sex)]
    answer = ["ja"] * 2 + ["Ja"] * 14 + ["Nej"] * 30
    return pd.DataFrame({"번호": range(101, 147), "성별": sex, "점수": score, "svar": answer})


def test_no_answer_is_missing_in_a_predictor_unless_it_is_kept(undrawn):
    student = Student().upload(csv(survey()))
    assert "6 2 남 (20), 여 (20)" in student.page.table.get_text(" ")
    fit = student.ask("점수", "성별").compare()
    assert np.allclose(fit.coef, [52, 10])
    assert_the_code_repeats_it(student)
    assert student.set("merging", to="성별").set("merged", "성별", "-", to="-").compare().n == 46


def test_spellings_are_merged_and_the_column_becomes_a_response(undrawn):
    student = Student().upload(csv(survey()))
    assert "Nej (30), Ja (14), ja (2)" in student.page.table.text
    assert "svar" not in student.offered("response")
    student.set("merged", "svar", "ja", to="Ja").ask("svar", "점수")
    assert student.compare().fitted.mean() == pytest.approx(16 / 46)
    assert "'ja' merged into 'Ja'" in student.hand_in().text
    assert_the_code_repeats_it(student)
    student.set("merged", "svar", "Ja", to=None)
    assert student.bench.data["svar"].count() == 30


def test_a_response_that_was_shown_never_becomes_another():
    student = Student().upload(csv(survey()[["svar", "점수"]].assign(x=[1.5, 2, 4] * 15 + [0])))
    assert student.set("merged", "svar", "ja", to="Ja").bench.study().response == "점수"
    assert student.set("read", "kind", "점수", to="text").bench.study().response == ""
    assert student.set("read", "kind", "점수", to=None).bench.study().response == "점수"


def test_stray_values_among_numbers_are_named_and_missing_in_one_step():
    table = pd.DataFrame({"age": ["-", "23 år", *range(20, 38)], "kids": [0, 1, 2, "4+"] * 5})
    student = Student().upload(csv(table))
    assert "'-', '23 år'" in student.page.text
    assert "missing=" not in student.page.text
    assert student.set("accept").bench.data["age"].mean() == 28.5
    assert student.bench.data["kids"].count() == 20
    student.set("read", "kind", "kids", to="numbers")
    assert student.control("read", "kind", "kids").find(selected=True).text == "numbers"
    assert student.set("accept").bench.data["kids"].mean() == 1


@pytest.mark.parametrize(
    "ids", [{"n": [3, 1, 2, 4]}, {"학번": [2031, 1907, 2244, 2031]}, {"CaseID": [7, 7, 90, 90]}]
)
def test_an_id_is_never_the_default_response(ids):
    table = pd.DataFrame(ids | {"g": [*"abcc"], "tid": [12, 40, 31, 18]})
    assert Workbench(table).study().response == "tid"
    student = Student(Workbench(table.drop(columns="tid"))).set("predictors", "g")
    assert student.compare() is None
    assert student.page.find(role="alert").text == "Choose a response."


def test_the_controls_settle_undivided_dates_and_labels_written_once(undrawn):
    content = b"g,k,day,y\na,m,20231030,1\n,k,20231031,3\nb,m,20231101,5\n,k,20231102,7\n"
    student = Student().upload(content).set("read", "dates", to="ymd")
    assert student.control("read", "fill", "g")
    assert student.set("accept").bench.data["g"].tolist() == [*"aabb"]
    assert np.allclose(student.ask("y", "day").compare().coef, [1, 2])
    assert student.set("read", "fill", "g", to=False).bench.data["g"].count() == 2


@pytest.mark.parametrize("time", ["dates", "shuffled dates", "years"])
def test_no_false_trend_in_correlated_noise_stands_without_its_doubt(time, undrawn):
    false_trends, t = 0, pd.date_range("2024-01-01", periods=60)
    for seed in range(6):
        y = lfilter([1], [1, -0.8], np.random.default_rng(seed).normal(size=60))
        table = pd.DataFrame({"y": y, "t": range(1950, 2010) if time == "years" else t})
        table = table.sample(frac=1, random_state=0) if "shuffled" in time else table
        student = Student(Workbench(table)).ask("y", "t").set("compare").set("model", to="linear")
        false_trends += student.bench.fit.coef_table["p_value"].iloc[1] < 0.05
        r = np.corrcoef((e := y - np.polyval(np.polyfit(range(60), y, 1), range(60)))[1:], e[:-1])
        for page in student.page, student.hand_in():
            assert f"the next is {r[0, 1]:.2f}" in page.text
            assert "chosen among several" in page.text
    assert false_trends


def test_one_model_of_independent_rows_has_no_such_doubt(undrawn):
    student = Student(Workbench(CARS.sample(frac=1, random_state=1))).ask("mpg", "vs")
    assert student.compare()
    assert not student.page.select(".statkit-note")


def test_a_bench_of_format_2_opens_with_its_model(undrawn):
    Path("a.csv").write_bytes(csv(pd.DataFrame({"n": range(32), "hp": CARS["hp"]})))
    choices = {"response": "", "outcome": "", "left_side": "{y}", "predictors": ["hp"]}
    choices |= {"categories": [], "rare": {}, "df": 4, "in_order": None, "model": "additive"}
    saved = {"called": {"file": None, "is_frame": False, "options": {}}, "file": "a.csv"}
    saved |= {"options": {}, "sheets": [], "choices": choices, "compared": True}
    student = Student(saved=saved | {"words": {"title": "Mine"}, "uploading": ""})
    assert student.bench.fit.formula == "n ~ s(hp, df = 4)"
    assert student.control("words", "title")["value"] == "Mine"


def test_the_data_choose_how_much_a_curve_bends_and_the_bench_says_so(undrawn):
    random = np.random.default_rng(0)
    x = random.uniform(size=200)
    truth = np.sin(6 * np.pi * x)
    table = pd.DataFrame({"y": truth + random.normal(0, 0.3, 200), "x": x})
    student = Student(Workbench(table)).ask("y", "x")
    fit = student.compare()
    assert fit.formula == "y ~ s(x)"
    assert np.std(fit.fitted - truth) < 0.12
    assert f"df = {fit.term_table['df'].iloc[0]:.1f}" in student.page.text
    assert "chosen from the data" in student.hand_in().text
    assert "chosen from the data" not in student.set("df", to=4).set("compare").page.text


def test_counts_may_vary_more_than_poissons(undrawn):
    student = Student(Workbench(CARS)).ask("hp", "vs").set("left_side", to="quasipoisson")
    assert student.compare().coef_table["std_error"].iloc[1] == pytest.approx(
        0.121265, abs=1e-5
    )  # R
