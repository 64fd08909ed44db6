"""`statkit lab` in a browser: the first start, coming back, and an update over a worked lesson."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
import time
import tomllib
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

import statkit as sk
from statkit.teaching.explorers.least_squares import fit_a_line
from tests.browser.jupyterlab import NOTEBOOKS, OFFLINE, PATIENCE, find_browser, require_browser
from tests.course.worked import RELEASED, edit, find, released, texts

CURRENT = "jupyterapp.shell.currentWidget"
ANSWER = "exercise-prediction--1"
KOREAN = RELEASED.replace("sv/", "ko/")
VIEW = "application/vnd.jupyter.widget-view+json"
EXPLORER = "from statkit.teaching.explorers.least_squares import fit_a_line; fit_a_line()"
LAB = """
import pathlib, sys
from statkit.course import cli, lab
lab.shipped_notebooks = lambda: pathlib.Path("shipped")
sys.exit(cli.main(["lab", "min kurs 강의", *sys.argv[1:]]))
"""


@pytest.fixture
def start(tmp_path):
    """Start the course as a student does, and yield the page that opens."""
    require_browser()
    expect.set_options(timeout=PATIENCE * 1000)
    shutil.copytree(NOTEBOOKS, tmp_path / "shipped")
    declare_language_pack(tmp_path / "pack-1.dist-info")
    config = {"LabApp": {"open_browser": False, "expose_app_in_browser": True}}
    config["ServerApp"] = {"port": 0, "ip": "127.0.0.1"}
    (tmp_path / "jupyter_server_config.json").write_text(json.dumps(config))
    own = ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR"]
    environment = os.environ | dict.fromkeys(own, str(tmp_path))
    environment.pop("MPLBACKEND", None)

    @contextmanager
    def run(*options):
        command = [sys.executable, "-c", LAB, *options]
        with subprocess.Popen(command, cwd=tmp_path, env=environment) as lab:
            page = browser.new_context(viewport={"width": 1366, "height": 650}).new_page()
            try:
                page.set_default_timeout(PATIENCE * 1000)
                page.goto(address_opened_by(lab, tmp_path))
                yield page
            finally:
                page.context.close()
                lab.terminate()
        for opener in tmp_path.glob("jpserver-*"):
            opener.unlink()

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=OFFLINE)
        yield run
        browser.close()


def declare_language_pack(folder):
    """As installing does, so that it is this clone's declaration that is tested."""
    project = tomllib.loads((NOTEBOOKS.parent / "pyproject.toml").read_text(encoding="utf-8"))
    [(name, module)] = project["project"]["entry-points"]["jupyterlab.languagepack"].items()
    folder.mkdir()
    (folder / "METADATA").write_text("Name: pack\nVersion: 1\n")
    (folder / "entry_points.txt").write_text(f"[jupyterlab.languagepack]\n{name} = {module}\n")


def address_opened_by(lab, runtime, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while lab.poll() is None and time.monotonic() < deadline:
        for opener in runtime.glob("jpserver-*-open.html"):
            if found := re.search(r'href="(http.+?)"', opener.read_text(encoding="utf-8")):
                return html.unescape(found[1])
        time.sleep(0.1)
    raise RuntimeError("statkit lab did not start")


def wait_for_lesson(page, name):
    page.wait_for_function(
        f"window.jupyterapp && {CURRENT}?.context?.path === '{name}'"
        f" && {CURRENT}.sessionContext.session?.kernel?.status === 'idle'"
        f" && {CURRENT}.model.getMetadata('language_info').version"
    )


def wait_for_kernels(page, *paths):
    page.wait_for_function(
        "paths => [...jupyterapp.serviceManager.sessions.running()].map(s => s.path) + '' == paths",
        arg=",".join(paths),
    )


def tab_of(page, name):
    page.wait_for_function(f"window.jupyterapp && {CURRENT}?.context?.path === '{name}'")
    return page.locator(f"#{page.evaluate(f'{CURRENT}.id')}")


def row_of_lesson_1(page):
    page.evaluate("void jupyterapp.commands.execute('docmanager:open', {path: 'sv/course.ipynb'})")
    return tab_of(page, "sv/course.ipynb").locator("tbody tr").nth(1)


def run_cell(page, key, answer="..."):
    page.evaluate(
        f"""async ([key, answer]) => {{
            const notebook = {CURRENT}.content;
            notebook.activeCellIndex = notebook.widgets.findIndex(cell => cell.model.id === key);
            const cell = notebook.activeCell.model.sharedModel;
            cell.setSource(cell.getSource().replace('...', answer));
            await jupyterapp.commands.execute('notebook:run-cell');
        }}""",
        [key, answer],
    )


def move_a_slider(page, name):
    wait_for_lesson(page, name)
    page.evaluate(
        f"""() => {CURRENT}.model.sharedModel.insertCell(0, {{
            cell_type: 'code', id: 'mine', source: `{EXPLORER}` }})"""
    )
    run_cell(page, "mine")
    explorer = tab_of(page, name).locator(".jp-Cell").first
    explorer.get_by_role("slider").nth(1).press("ArrowRight")
    expect(explorer.get_by_role("status")).to_have_text(fit_a_line(slope=0.22).readout)


def guess_as_in_vs_code(path):
    """Record a guess, and leave the widget's view beside its picture."""
    lesson = json.loads(path.read_bytes())
    cell = find(lesson, "attendance--1")
    saved = {"guess_the_gap": {"guess": 0.3, "answered": True}}
    cell["metadata"].setdefault("statkit", {})["saved"] = saved
    cell["outputs"][0]["data"][VIEW] = {"model_id": "gone", "version_major": 2}
    cell["outputs"][0]["metadata"]["statkit"] = {"live": "gone"}
    path.write_text(json.dumps(lesson))


def test_first_start_then_an_answer_then_the_next_day_with_a_correction(start, tmp_path):
    sk.set_language("sv")
    with start("--lang", "sv") as page:
        wait_for_lesson(page, "sv/00-start-here.ipynb")
        expect(page.get_by_role("menuitem", name="Arkiv")).to_be_visible()
        assert not page.evaluate(f"{CURRENT}.model.dirty")

        tab_of(page, "sv/00-start-here.ipynb").get_by_role("link", name="Ordlista").first.click()
        expect(tab_of(page, "sv/glossary.ipynb").locator("table")).to_be_visible()
        wait_for_kernels(page)
        assert not page.evaluate(f"{CURRENT}.model.dirty")
        row = row_of_lesson_1(page)
        expect(row).to_contain_text("0 / ")
        assert not page.evaluate(f"{CURRENT}.model.dirty")
        row.get_by_role("link").click()
        wait_for_lesson(page, RELEASED)

        # No cell above has been run, yet `exercises` and `fit` are there.
        answer = "fit.coef @ [1, 1900, 1]"
        run_cell(page, ANSWER, answer)
        page.evaluate("jupyterapp.commands.execute('docmanager:save')")
        page.reload()
        expect(tab_of(page, RELEASED).get_by_text(answer)).to_be_in_viewport()
        expect(row_of_lesson_1(page)).to_contain_text(re.compile(r"1 / \d+ ← fortsätt här"))
        wait_for_kernels(page, RELEASED)
        expect(page.locator(".Toastify__toast")).to_have_count(0)  # such as the news box

    shipped = tmp_path / "shipped" / RELEASED
    lesson = json.loads(shipped.read_bytes())
    find(lesson, "title")["source"].append("\n\nEn rättelse.")
    shipped.write_text(json.dumps(lesson))
    guess_as_in_vs_code(tmp_path / "min kurs 강의" / KOREAN)
    (tmp_path / "min kurs 강의" / RELEASED).touch()
    with start() as page:
        wait_for_lesson(page, RELEASED)
        prose = tab_of(page, RELEASED).locator(".jp-RenderedMarkdown")
        expect(prose.get_by_text("En rättelse.")).to_be_visible()
        expect(prose.get_by_text("Den här lektionen har uppdaterats.")).to_be_attached()
        assert answer in page.evaluate(f"{CURRENT}.model.toJSON().cells.map(c => c.source).join()")
        assert not page.evaluate(f"{CURRENT}.model.dirty")
        expect(row_of_lesson_1(page)).to_contain_text("1 / ")
        wait_for_kernels(page)
        row_of_lesson_1(page).get_by_role("link").click()
        move_a_slider(page, RELEASED)  # its kernel was stopped, and another started
        page.get_by_role("tab", name="00-start-here").click()
        move_a_slider(page, "sv/00-start-here.ipynb")  # yesterday's tab

        page.evaluate(f"void jupyterapp.commands.execute('docmanager:open', {{path: '{KOREAN}'}})")
        conclusion = tab_of(page, KOREAN).locator(".statkit-answer-guess_the_gap")
        expect(conclusion).to_have_attribute("open", "")
        assert VIEW not in page.evaluate(f"JSON.stringify({CURRENT}.model.toJSON())")
        assert not page.evaluate(f"{CURRENT}.model.dirty")


def command(page, name):
    page.evaluate("name => jupyterapp.commands.execute(name).then(() => {})", name)


def cells_of(page):
    return {cell["id"]: cell for cell in page.evaluate(f"{CURRENT}.model.toJSON().cells")}


def type_in(page, key, code):
    page.evaluate(
        f"""([key, code]) => [...{CURRENT}.model.cells]
            .find(cell => cell.id === key).sharedModel.setSource(code)""",
        [key, code],
    )


def test_slips_cost_nothing_and_two_tabs_keep_the_work_of_both(start, tmp_path):
    name, first, second = "sv/00-start-here.ipynb", "exercise-tonnes--1", "exercise-rows--1"
    with start("--lang", "sv") as page:
        complaints = []
        page.on("console", lambda said: "statkit:" in said.text and complaints.append(said.text))
        wait_for_lesson(page, name)
        delivered = cells_of(page)
        type_in(page, "data--1", "")
        run_cell(page, "data--1")
        command(page, "notebook:cut-cell")
        command(page, "notebook:change-cell-to-markdown")
        page.wait_for_function(f"[...{CURRENT}.model.cells].find(c => c.id == 'data--1').outputs")
        assert cells_of(page)["data--1"]["source"] == delivered["data--1"]["source"]
        type_in(page, second, "powerful_mean = ...")  # without its check

        run_cell(page, first, "1.25 ton")
        run_cell(page, second, 'y[cars["hp"] > 150].mean()')
        page.evaluate(
            f"void {CURRENT}.model.sharedModel.insertCell(9, "
            "{cell_type: 'code', id: 'own', source: 'sqrt(2)'})"
        )
        command(page, "notebook:run-all-cells")
        page.wait_for_function(
            f"[...{CURRENT}.model.cells].findLast(c => c.outputs).outputs.length"
        )
        cells = cells_of(page)
        assert cells[second]["outputs"][0]["metadata"]["statkit"]["status"] == "correct"
        assert "utan enhet" in str(cells[first]["outputs"])
        assert "np.sqrt" in str(cells["own"]["outputs"])
        command(page, "docmanager:save")

        other = page.context.new_page()
        other.goto(page.url.split("/lab")[0] + f"/lab/workspaces/other/tree/{name}")
        wait_for_lesson(other, name)
        for tab, edits in [
            (page, {first: "a", "own": "mine"}),
            (other, {second: "b", "own": "too"}),
        ]:
            for key, code in edits.items():
                type_in(tab, key, code)
        command(other, "docmanager:save")
        page.wait_for_function(f"{CURRENT}.model.toJSON().cells.some(cell => cell.source == 'b')")
        command(page, "docmanager:save")
        other.close()
        path = tmp_path / "min kurs 강의" / name
        assert {"a", "b", "mine", "too"} <= set(texts(json.loads(path.read_bytes())))

        # Another program cannot tell this tab that it has saved.
        path.write_text(json.dumps(edit(json.loads(path.read_bytes()), second, "elsewhere")))
        with page.expect_response(lambda reply: re.search(r"backups/.*ipynb", reply.url)):
            page.evaluate("void jupyterapp.commands.execute('docmanager:save')")
        page.get_by_role("button", name="Skriv över").click()
        [backup] = tmp_path.glob("*/backups/*.ipynb")
        assert "elsewhere" in backup.read_text(encoding="utf-8")
        assert complaints == []  # each names the job whose part of JupyterLab has changed


def test_a_lesson_worked_in_the_first_release_runs_from_top_to_bottom(start, tmp_path):
    lesson = tmp_path / "min kurs 강의" / RELEASED
    lesson.parent.mkdir(parents=True)
    lesson.write_text(json.dumps(released()))
    with start("--lang", "ko") as page:
        wait_for_lesson(page, "ko/00-start-here.ipynb")
        expect(page.get_by_role("menuitem", name="파일")).to_be_visible()
        row = row_of_lesson_1(page)
        expect(row).to_contain_text("1 / ")
        row.get_by_role("link").click()
        wait_for_lesson(page, RELEASED)
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        ran = page.evaluate(f"{CURRENT}.model.toJSON()")
    code = [cell for cell in ran["cells"] if cell["cell_type"] == "code"]
    assert all(cell["execution_count"] for cell in code)
    assert "error" not in [output["output_type"] for cell in code for output in cell["outputs"]]
    assert find(ran, ANSWER)["outputs"][-1]["metadata"]["statkit"]["status"] == "correct"
