"""A table of models, read back from each format."""

import shutil
import subprocess

import docx
import numpy as np
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

import statkit as sk
from tests.examples import CARS, MTCARS

HOSTILE = r"[a](b) <i>$5 & 10%_x</i> \input{y} *z* | #1 서울"


def read_back(path):
    if path.suffix == ".docx":
        return [[cell.text for cell in row.cells] for row in docx.Document(path).tables[0].rows]
    page = path.read_text(encoding="utf-8")
    page = MarkdownIt().enable("table").render(page) if path.suffix == ".md" else page
    rows = BeautifulSoup(page, "html.parser").select("tr")
    assert not any(row.select("i, a, em") for row in rows)
    return [[cell.text.strip() for cell in row.select("th, td")] for row in rows]


@pytest.mark.parametrize("suffix", [".docx", ".html", ".md"])
def test_each_format_holds_r_s_numbers_and_the_user_s_text(tmp_path, suffix):
    fit = sk.lm(f"mpg ~ `{HOSTILE}`", CARS.rename(columns={"wt": HOSTILE}))
    for _again in range(2):
        sk.report(fit, tmp_path / f"table{suffix}")
    rows = read_back(tmp_path / f"table{suffix}")
    assert rows[1] == ["Intercept", "37.285", "[33.450, 41.120]", "< 0.001"]  # R's confint
    assert rows[2] == [HOSTILE, "-5.344", "[-6.486, -4.203]", "< 0.001"]
    assert ["R²", "0.753", "", ""] in rows


def test_latex_has_no_command_of_the_user_s(tmp_path):
    sk.report({HOSTILE: sk.lm("mpg ~ wt", CARS)}, tmp_path / "t.tex", labels={"wt": HOSTILE})
    text = (tmp_path / "t.tex").read_text(encoding="utf-8")
    assert r"{}[a](b) \textless{}i\textgreater{}\$5 \& 10\%\_x" in text
    assert r"\input" not in text
    assert "$-$5.344" in text


def test_models_side_by_side_share_their_rows():
    fits = {
        "Line": sk.lm("mpg ~ wt + I(am == 1)", MTCARS),
        "Curve": sk.gam("log(mpg) ~ poly(wt, 2, raw=TRUE) * cyl + s(hp, 2)", MTCARS),
    }
    table = sk.report(fits)
    assert list(table.cells) == ["", "Line", "Curve"]
    names = list(table.cells[""])
    for name in "wt", "am == 1", "wt²", "cyl: 8", "wt² × cyl: 6", "s(hp, 2)":
        assert names.count(name) == 1
    assert table.cells["Line"][names.index("wt")] == "-5.353***"
    assert "Reference levels: cyl: 4." in table.notes
    assert "cannot be compared" in table.notes[-1]


@pytest.mark.parametrize(("language", "word"), [("sv", "konfidensintervall"), ("ko", "신뢰구간")])
def test_the_table_speaks_the_language(language, word):
    sk.set_language(language)
    shown = sk.report(sk.glm("am ~ wt", CARS))._repr_html_()
    assert word in shown
    assert "am = 1" in shown
    assert "Estimate" not in shown


@pytest.mark.parametrize(
    ("name", "cause"), [("t.doc", "'.docx'"), ("no/t.md", "cannot be written")]
)
def test_a_bad_path_is_explained(tmp_path, name, cause):
    with pytest.raises(sk.StatkitError, match=cause):
        sk.report(sk.lm("mpg ~ wt", CARS), tmp_path / name)


def test_what_sets_two_models_apart_is_said():
    one = sk.lm("mpg ~ cyl + wt * hp", MTCARS)
    other = sk.lm('mpg ~ relevel(cyl, "8") + hp * wt', MTCARS, subset="qsec > 15", weights="w")
    table = sk.report([one, other])
    names = list(table.cells[""])
    assert {"cyl: 6 (reference: 4)", "cyl: 6 (reference: 8)", "wt × hp"} <= set(names)
    assert "hp × wt" not in names
    assert "Weights: w. Subset: qsec > 15." in table.notes[2]


def test_odds_ratios():
    table = sk.report(sk.glm("am ~ wt", CARS), odds_ratios=True)
    assert table.cells["Odds ratio"][1] == "0.0179"  # R: exp(-4.02397)


@pytest.mark.parametrize("unit", [1e-2, 1, 1e3, 1e6, 1e9])
def test_a_ratio_near_one_keeps_its_meaning(unit):
    fit = sk.glm("am ~ hp", CARS.assign(hp=CARS["hp"] * unit))
    _name, estimate, ends, _p = sk.report(fit, odds_ratios=True).cells.iloc[1]
    shown = [float(text) for text in (estimate, *ends.strip("[]").split(","))]
    exact = fit.odds_ratios().loc["hp", ["estimate", "lower", "upper"]].to_numpy()
    np.testing.assert_allclose(shown, exact, rtol=0, atol=np.ptp(exact) / 20)


@pytest.mark.parametrize(
    "labels", [{"wt": "A", "hp": "A "}, {"wt": "hp"}, {"wt": "Intercept"}, {"wt": "A", "qsec": "A"}]
)
def test_one_label_for_two_terms_is_refused(labels):
    with pytest.raises(sk.StatkitError, match="two terms"):
        sk.report([sk.lm("mpg ~ wt + hp", CARS), sk.lm("mpg ~ qsec", CARS)], labels=labels)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("language", ["en", "sv"])
def test_pdflatex_compiles_the_table(tmp_path, language):
    sk.set_language(language)
    labels = {"wt": "CO₂ (μg) ㎍/㎥ ℃ ‰", "hp": 'Δ ≥ 5 Ω m⁻¹ A\u030ar "±½"', "mpg": HOSTILE[:-2]}
    sk.report(sk.gam("mpg ~ wt + s(hp, 3)", CARS), tmp_path / "t.tex", labels=labels)
    assert r"CO\textsubscript{2} ($\mu$g)" in (tmp_path / "t.tex").read_text(encoding="utf-8")
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    thesis = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{t}\end{document}"
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", thesis]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert not run.returncode, run.stdout[-500:]


def test_a_letter_that_pdflatex_lacks_is_named(tmp_path):
    with pytest.warns(sk.StatkitWarning, match="性"):
        sk.report(sk.lm("mpg ~ wt", CARS), tmp_path / "t.tex", labels={"wt": "性 무게"})
    assert "kotex" in (tmp_path / "t.tex").read_text(encoding="utf-8")


@pytest.mark.parametrize("smooth", ["s(age)", "s(age, 4)", "lo(age, span = 0.5)"])
def test_a_gam_leads_with_its_whole_terms_and_has_no_ratio_for_a_smooth(smooth):
    fit = sk.gam(f"I(wage > 130) ~ year + {smooth} + education", sk.load_dataset("wage")[:600])
    cells = sk.report(fit, odds_ratios=True).cells.set_index("")
    assert list(cells.index[:4]) == [smooth, "education", "Intercept", "year"]
    assert sum("age" in name for name in cells.index) == 1
    df, statistic, _p = fit.term_table.loc[smooth]
    assert cells.iloc[0, 0] == f"df = {round(df, 1):g}, χ² = {statistic:.2f}"


@pytest.mark.parametrize("family", ["poisson", "quasipoisson"])
def test_a_rate_ratio_is_a_ratio_of_means_and_a_quasi_family_has_no_aic(family):
    fit = sk.glm("calls ~ rain", {"rain": [0, 0, 1, 1], "calls": [2, 4, 5, 7]}, family)
    rates = sk.report(fit, rate_ratios=True).cells.set_index("")["Rate ratio"]
    assert rates["rain"] == "2.000"
    assert ("AIC" in rates) == (family == "poisson") == ("Dispersion" not in rates)
    with pytest.raises(sk.StatkitError, match="rate_ratios"):
        sk.report(sk.lm("mpg ~ wt", CARS), rate_ratios=True)
