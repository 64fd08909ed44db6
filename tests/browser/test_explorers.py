"""Explorers and guesses in JupyterLab, in Notebook 7 and on a bare page."""

import base64
import io
import json

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect

import statkit as sk
from statkit.teaching.explorers.least_squares import fit_a_line
from statkit.teaching.notebook import FRONT
from statkit.teaching.session import Session
from tests.browser import handling
from tests.browser.jupyterlab import NOTEBOOKS, jupyter, open_page, wait_for_kernel

SETUP = f"""import sys; sys.path.append({str(NOTEBOOKS.parent)!r})
import statkit as sk
from statkit.teaching.explorers.least_squares import fit_a_line
from tests.browser.handling import *
sk.set_language("sv")"""
CONCLUSION = '<details class="statkit-answer-{}"><summary>Svar</summary>Slutsatsen</details>'
RESTART = "jupyterapp.shell.currentWidget.sessionContext.restartKernel()"


@pytest.fixture(scope="module")
def host():
    with jupyter() as running:
        yield running


def write(path, *cells):
    cells = [new_markdown_cell(c) if c[0] == "<" else new_code_cell(c) for c in (SETUP, *cells)]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(new_notebook(cells=cells, metadata=kernel), path)


def middle(element):
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def drag(element, by):
    mouse, start = element.page.mouse, middle(element)
    mouse.move(*start)
    mouse.down()
    mouse.move(*start + by, steps=5)
    mouse.up()


def swipe(element, by):
    touch, start = element.page.context.new_cdp_session(element.page), middle(element)
    for kind, shares in [("Start", [0]), ("Move", [0.5]), ("Move", [1]), ("End", [])]:
        points = [dict(zip("xy", start + share * np.array(by), strict=True)) for share in shares]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})


def save(page):
    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        page.keyboard.press("ControlOrMeta+s")


def difference(png, explorer):
    saved = Image.open(io.BytesIO(base64.b64decode(png))).convert("L")
    wanted = explorer.pixels().convert("L").reduce(2)
    return np.mean(np.abs(np.asarray(saved, dtype=int) - np.asarray(wanted)) > 60)


@pytest.mark.parametrize("app", ["lab/tree", "notebooks"])
def test_run_move_save_restart_and_reopen(host, app):
    sk.set_language("sv")
    folder, server, browser = host
    path = folder / f"week-{app[:3]}.ipynb"
    write(path, "fit_a_line()", "<p>" + "Text<br>" * 30, "pick()", CONCLUSION.format("pick"))
    page = open_page(server, browser, f"{app}/{path.name}")
    line, guess = (page.locator(".statkit-explorer").nth(i) for i in (0, 1))

    page.locator(".jp-Cell .cm-content").first.click()
    page.keyboard.press("Shift+Enter")
    page.keyboard.press("Shift+Enter")
    expect(line.get_by_role("status")).to_have_text(fit_a_line().readout)
    expect(line).to_be_in_viewport(ratio=0.99)

    page.evaluate("jupyterapp.commands.execute('notebook:run-all-below')")
    guess.get_by_role("button").click()
    expect(guess.get_by_role("alert")).to_have_text("Gissa först.")
    guess.get_by_label("Negative").check()
    expect(page.locator("details.statkit-answer-pick")).not_to_have_attribute("open", "")
    guess.get_by_role("button").click()
    expect(page.locator("details.statkit-answer-pick")).to_have_attribute("open", "")

    moved = fit_a_line(slope=0.4)
    for _ in range(10):
        line.get_by_role("slider").nth(1).press("ArrowRight")
    expect(line.get_by_role("status")).to_have_text(moved.readout)
    expect(line.locator("img")).to_have_js_property("complete", True)
    save(page)  # at once, and from within the explorer
    assert "widget" not in path.read_text(encoding="utf-8"), "Has anywidget lost widget_manager?"
    output = nbformat.read(path, 4).cells[1].outputs[0]
    png = output.data["image/png"]
    assert difference(png, moved) < difference(png, fit_a_line()) / 3

    page.reload()  # the kernel still runs, so the explorer does too
    line.get_by_role("slider").nth(1).press("ArrowRight")
    expect(line.get_by_role("status")).to_have_text(fit_a_line(slope=0.42).readout)

    page.evaluate(RESTART)
    expect(page.locator(".statkit-explorer")).to_have_count(0)
    save(page)
    page.reload()
    wait_for_kernel(page)
    stills = page.locator(".statkit-still")
    expect(stills.first).to_contain_text(fit_a_line(slope=0.42).readout)
    expect(stills.first.get_by_alt_text(moved.figure.alt)).to_be_visible()
    expect(stills.last).to_contain_text("Din gissning: Negative.")

    stills.last.get_by_role("button", name="Gör den interaktiv").click()
    expect(guess.get_by_role("status")).to_contain_text("Din gissning: Negative.")
    expect(page.locator("details.statkit-answer-pick")).to_have_attribute("open", "")
    expect(line.get_by_role("status")).to_have_text(fit_a_line(slope=0.42).readout)
    line.get_by_role("button", name="Tillbaka till utgångsläget").click()
    expect(line.get_by_role("status")).to_have_text(fit_a_line().readout)
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    page.close()


def test_running_a_cell_again_frees_its_explorer_and_a_plain_widget_works_too(host):
    folder, server, browser = host
    alive = """import gc, ipywidgets; gc.collect()
print("Alive:", [sum(type(o).__name__ == kind for o in objects)
    for kind, objects in [("Live", gc.get_objects()), ("Explorer", Out.values())]])"""
    boxed = "box = ipywidgets.Output(); display(box)\nwith box: display(window())"
    write(folder / "again.ipynb", "point()", alive, boxed)
    page = open_page(server, browser, "lab/workspaces/again/tree/again.ipynb")
    for command in ["run-cell-and-select-next", *["run-cell"] * 4, "run-all-below"]:
        page.evaluate(f"jupyterapp.commands.execute('notebook:{command}')")
    expect(page.locator(".jp-OutputArea").get_by_text("Alive:")).to_have_text("Alive: [1, 1]")

    # Inside another widget there is no cell output to take over, just as in other hosts.
    plain = page.locator(".jupyter-widgets .statkit-explorer")
    plain.get_by_role("slider").first.press("ArrowRight")
    expect(plain.get_by_role("status")).to_have_text("6 0.3")
    page.close()


@pytest.fixture
def bare_page(host):
    """Mount an explorer on an empty page, with this process as its Python."""
    page = host[2].new_page(has_touch=True, viewport={"width": 800, "height": 600})
    sent = []

    def mount(explorer, offline=False):
        session = Session(explorer)
        data, metadata = session.output()

        def send(message):
            sent.append(message)
            frame, image = session.answer(message)
            return json.dumps({"frame": frame, "image": address("jpeg", base64.b64encode(image))})

        def address(kind, encoded):
            return f"data:image/{kind};base64,{encoded.decode()}"

        page.expose_function("python", send)
        page.set_content("<main></main>" + CONCLUSION.format(session.name))
        page.add_style_tag(path=FRONT / "panel.css")
        page.evaluate(
            """async ([script, opening, offline]) => {
                const {mount} = await import("data:text/javascript," + encodeURIComponent(script));
                const send = async message => JSON.parse(await python(message));
                mount(document.querySelector("main"), opening, {send, offline});
            }""",
            [
                (FRONT / "panel.js").read_text(encoding="utf-8"),
                metadata["statkit"] | {"image": address("png", data["image/png"].encode())},
                offline,
            ],
        )
        return page, page.locator(".statkit-handle"), page.get_by_role("status"), sent

    yield mount
    page.close()


@pytest.mark.parametrize("pull", [drag, swipe])
def test_a_point_is_dragged_in_data_coordinates(bare_page, pull):
    shown = handling.point()
    _page, handles, readout, _sent = bare_page(shown)
    start, end = shown.figure.axes[0].transData.transform([(5, 10), (8, 100)]) / 2
    pull(handles, (end - start) * [1, -1])
    expect(readout).to_have_text("At 8, 100")
    handles.press("ArrowLeft")
    handles.press("ArrowDown")
    expect(readout).to_have_text("At 7, 10")


def test_a_point_changes_sides_by_drag_tap_and_keyboard(bare_page):
    page, handles, readout, _sent = bare_page(handling.split())
    drag(handles.nth(5), [230, 0])
    expect(readout).to_have_text("Test: [0, 5]")
    handles.nth(7).tap()
    expect(readout).to_have_text("Test: [0, 5, 7]")
    handles.nth(1).press("ArrowRight")
    page.keyboard.press("Space")
    expect(readout).to_have_text("Test: [0, 2, 5, 7]")


def test_a_sketch_is_drawn_by_finger_and_then_overlaid(bare_page):
    page, handles, readout, _sent = bare_page(handling.sketch())
    swipe(handles.nth(2), [300, 0])
    page.get_by_role("button", name="Show the result").click()
    expect(readout).to_contain_text("Your mean: 5. It is a parabola.")
    expect(page.get_by_text("Slutsatsen")).to_have_attribute("open", "")


def test_moves_that_outrun_python_are_drawn_once(bare_page):
    _page, handles, readout, sent = bare_page(handling.point())
    handles.evaluate(
        """handle => { for (const key of ["Right", "Right", "Left", "Right", "Right"])
            handle.dispatchEvent(new KeyboardEvent("keydown", {key: "Arrow" + key})) }"""
    )
    expect(readout).to_have_text("At 8, 10")
    assert len(sent) == 2


def test_a_number_answers_back_without_python(bare_page):
    page, _handles, readout, sent = bare_page(handling.number(), offline=True)
    for typed, where, reply in [
        ("70", page.get_by_role("alert"), "Write a number from 0 to 10."),
        ("4,5", readout, "Your guess: 4.5. It is 5."),
    ]:
        page.get_by_role("textbox").fill(typed)
        page.get_by_role("button", name="Show the result").click()
        expect(where).to_have_text(reply)
    assert not sent


def test_a_number_has_no_value_until_one_is_chosen_and_the_lowest_can_be_clicked(bare_page):
    page, _handles, _readout, _sent = bare_page(handling.number())
    slider = page.get_by_role("slider")
    expect(slider).to_have_class("statkit-unset")
    expect(page.get_by_role("textbox")).to_be_empty()
    slider.click(position={"x": 2, "y": 10})
    expect(page.get_by_role("textbox")).to_have_value("0")
    expect(slider).to_have_class("")
