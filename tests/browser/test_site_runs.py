"""One lesson, its page and its deck under Pyodide, served under a sub-path with nothing outside.

Set STATKIT_PYODIDE to a Pyodide distribution. `every_lesson.py` runs the whole course.
"""

import json
import shutil

import pytest
from playwright.sync_api import expect

from statkit.course.publishing import site as publishing
from statkit.course.updating.stamps import stamp, text_of
from tests.browser.jupyterlab import NOTEBOOKS, PATIENCE
from tests.browser.site import (
    NOTEBOOK,
    SUB_PATH,
    cells_of,
    chromium,
    differences,
    find_pyodide,
    megabytes,
    move,
    run_all,
    serving,
    wait_for_kernel,
    watched,
)
from tests.course.small_course import LECTURES

LESSON, DECK = "00-start-here", "04-cross-validation"
PATH = f"sv/{LESSON}.ipynb"
NO_KERNEL = {
    "body": "export const loadPyodide = () => new Promise(() => {});",
    "content_type": "text/javascript",
}
EXPLORER = ".explorer:not(.guess)"
FILES_OF_THE_KERNEL = f"""new Promise(done => {{
    const code = "import os; print(os.listdir())";
    const request = {NOTEBOOK}.sessionContext.session.kernel.requestExecute({{code}});
    request.onIOPub = ({{content}}) => (content.text ?? content.ename) && done(content.text ?? "");
}})"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    pyodide, root = find_pyodide(), tmp_path_factory.mktemp("course")
    others = shutil.ignore_patterns("0[1-9]-*", "1[0-9]-*", "assignments")
    shutil.copytree(LECTURES, root / "lectures", ignore=others)
    shutil.copytree(NOTEBOOKS, root / "notebooks", ignore=others)
    shutil.copytree(LECTURES / DECK, root / "lectures" / DECK)
    for built in NOTEBOOKS.glob(f"*/{DECK}.ipynb"):
        shutil.copy(built, root / "notebooks" / built.parent.name)
    publishing.publish(root / "lectures", root / "site", pyodide)
    return root / "site"


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE * 1000)
    with chromium() as browser:
        yield browser


@pytest.fixture
def server(site):
    with serving(site) as server:
        yield server


def test_a_page_and_then_a_deck_are_live(browser, server):
    phone = browser.new_context(viewport={"width": 375, "height": 700}, has_touch=True)
    with watched(phone, server.address) as page:
        touch_a_page_through_a_broken_download(page, server)
        kept = {name for name, _size in server.sent if name.endswith((".whl", ".zip"))}
        server.sent = []
        page.set_viewport_size({"width": 1280, "height": 720})
        present_a_deck(page, server)
        assert kept and not kept & {name for name, _size in server.sent}


def touch_a_page_through_a_broken_download(page, server):
    page.goto(f"{server.address}sv/{LESSON}.html")
    guess = page.locator(".guess").first
    guess.locator("[type=range]").tap()
    guess.locator(".statkit-commit button").tap()
    expect(page.locator("details.statkit-answer").first).to_have_attribute("open", "")
    assert not any("/python/" in name for name, _size in server.sent)

    server.broken = "pandas"
    explorer = page.locator(EXPLORER).first
    before = explorer.get_by_role("status").inner_text()
    explorer.locator("[type=range]").first.tap(position={"x": 3, "y": 8})
    expect(page.get_by_role("button", name="Försök igen")).to_be_visible()
    expect(explorer.get_by_role("status")).to_have_text(before)
    server.broken = ""
    page.get_by_role("button", name="Försök igen").tap()
    expect(explorer.get_by_role("status")).not_to_have_text(before)

    box = page.locator("[data-exercise='least_squares.tonnes']")
    for answer, verdict in [("1250", "✗"), ("1,25", "✓")]:
        box.get_by_role("textbox").fill(answer)
        box.get_by_role("button").tap()
        expect(box.get_by_role("status")).to_contain_text(verdict)
    page.reload()
    expect(box.get_by_role("textbox")).to_have_value("1,25")
    expect(box.get_by_role("status")).to_contain_text("✓")
    box.get_by_role("textbox").fill("1,2")
    expect(box.get_by_role("status")).not_to_contain_text("✓")
    assert not any("ipython" in name or "scipy" in name for name, _size in server.sent)


def present_a_deck(page, server):
    def go_to(selector):
        slide = f"document.querySelector('{selector}').closest('section')"
        page.evaluate(f"Reveal.slide(Reveal.getIndices({slide}).h, 0, -1)")
        return page.locator(f"section.present {selector}")

    page.goto(f"{server.address}en/{DECK}.slides.html")
    page.wait_for_selector("body.fitted")
    picture = go_to(".guess").locator("img")
    question = picture.get_attribute("src")
    page.keyboard.press("Space")
    expect(picture).not_to_have_attribute("src", question)

    explorer = go_to(".explorer:not(.guess):has([type=range])")
    move(explorer)
    expect(explorer).to_be_in_viewport(ratio=1)
    page.keyboard.press("PageDown")  # the slider still has the focus
    expect(explorer).to_have_count(0)


def test_a_lesson_runs_is_kept_and_merges_with_a_new_version(browser, server, site):
    built = json.loads((NOTEBOOKS / PATH).read_bytes())
    solution = "tonnes = 1250 / 1000\nexercises.tonnes.check(tonnes)"
    context = browser.new_context()
    with watched(context, server.address) as page:
        page.goto(f"{server.address}sv/{LESSON}.html")
        server.service_worker.clear()  # on a slow machine it comes after the notebook
        page.get_by_role("link", name="Kör lektionen").click()
        page.get_by_role("button", name="Stäng").click()  # it says where the work is kept
        page.wait_for_function(
            f"{NOTEBOOK}?.sessionContext?.kernelDisplayStatus === 'initializing'"
        )
        server.service_worker.set()
        assert differences(run_all(page), built["cells"]) == []
        assert megabytes(server) < 50
        assert "glossary.ipynb" in page.evaluate(FILES_OF_THE_KERNEL)
        at = next(i for i, cell in enumerate(built["cells"]) if "tonnes.check" in text_of(cell))
        write = f"text => {NOTEBOOK}.model.cells.get({at}).sharedModel.setSource(text)"
        page.evaluate(write, "tonnes = 1.25 ton")
        ran = [cell for cell in run_all(page) if cell["cell_type"] == "code"]
        assert "SyntaxError" in json.dumps(ran) and ran[-1]["execution_count"]  # Run All went on
        page.evaluate(write, solution)
        page.wait_for_function(f"!{NOTEBOOK}.model.dirty")  # nobody saves it

        page.reload()
        wait_for_kernel(page)
        # A lesson in which nothing is run gives up its kernel when it is out of view.
        page.evaluate(FILES_OF_THE_KERNEL)
        assert cells_of(page)[at]["source"] == solution
        assert megabytes(server) < 1

        built["cells"][0]["source"] = "# En ny rubrik"
        (site / "run/files" / PATH).write_text(json.dumps(stamp(built, PATH)))
        page.goto(f"{server.address}run/lab/index.html?path=en/{LESSON}.ipynb")
        wait_for_kernel(page)
        page.evaluate(FILES_OF_THE_KERNEL)
        page.evaluate("path => void jupyterapp.commands.execute('docmanager:open', {path})", PATH)
        expect(page.get_by_role("heading", name="En ny rubrik")).to_be_visible()
        assert solution in [cell["source"] for cell in cells_of(page)]
        backups = page.evaluate(
            "jupyterapp.serviceManager.contents.get('backups', {content: true})"
        )
        assert len(backups["content"]) == 1
        # The two notebooks have the same name, and each has its kernel.
        running = "[...jupyterapp.serviceManager.sessions.running()].map(each => each.path)"
        page.wait_for_function(
            f"paths => paths.every(path => {running}.includes(path))",
            arg=[PATH, f"en/{LESSON}.ipynb"],
        )


def open_lesson(page, server, path=f"en/{LESSON}.ipynb"):
    """Without Python, which keeping work does not need and which would take most of the time."""
    page.context.route("**/python/kernel.js", lambda route: route.fulfill(**NO_KERNEL))
    page.goto(f"{server.address}run/lab/index.html?path={path}")
    page.wait_for_function(f"window.jupyterapp && {NOTEBOOK}?.context?.isReady")
    page.locator(".statkit-work").wait_for()


def answer(page, number, text, save=True):
    page.evaluate(
        f"""async ([number, text, save]) => {{
        const cells = [...{NOTEBOOK}.model.cells].map(cell => cell.sharedModel);
        const cell = cells.filter(cell => /^exercises.*check/m.test(cell.source))[number];
        cell.setSource(`${{text}}\\n${{cell.source}}`);
        if (save) await {NOTEBOOK}.context.save();
    }}""",
        [number, text, save],
    )


def wait_until_stored(page, *texts):
    stored = f"jupyterapp.serviceManager.contents.get('en/{LESSON}.ipynb', {{content: true}})"
    for _ in range(PATIENCE * 5):
        found = json.dumps(page.evaluate(stored))
        if all(text in found for text in texts):
            return found
        page.wait_for_timeout(200)
    pytest.fail(f"Not all of {texts} were stored.")


def press(page, label):
    page.locator(".statkit-work").click()
    page.get_by_role("button", name=label).click()


def download(page, label, folder):
    with page.expect_download() as file:
        press(page, label)
    file.value.save_as(path := folder / file.value.suggested_filename)
    return path


def take_in(page, file, says="is now here"):
    with page.expect_file_chooser() as chooser:
        press(page, "Take in downloaded work")
    chooser.value.set_files(file)
    page.locator(".statkit-notice", has_text=says).get_by_role("button").click()


def test_two_tabs_keep_the_answers_of_both(browser, server):
    with watched(browser.new_context(), server.address) as first:
        open_lesson(first, server)
        open_lesson(second := first.context.new_page(), server)
        first.evaluate(f"window.context = {NOTEBOOK}.context, void (window.save = context.save)")
        first.evaluate("void (context.save = async () => {})")  # so that it is not saved in time
        answer(first, 0, "a = 'first'", save=False)
        answer(first, 1, "b = 'first'", save=False)
        answer(second, 1, "b = 'second'", save=False)
        answer(second, 2, "c = 'second'")
        first.wait_for_function(f"{NOTEBOOK}.model.toString().includes(`c = 'second'`)")
        first.evaluate("(context.save = save)()")
        wait_until_stored(second, "a = 'first'", "b = 'first'", "b = 'second'", "c = 'second'")
        second.wait_for_function(f"{NOTEBOOK}.model.toString().includes(`a = 'first'`)")
        assert first.get_by_role("dialog").count() == second.get_by_role("dialog").count() == 0


def test_what_is_typed_while_another_tabs_work_is_read_is_saved(browser, server):
    with watched(browser.new_context(), server.address) as first:
        open_lesson(first, server)
        open_lesson(second := first.context.new_page(), server)
        first.evaluate(
            f"""() => {{
            const {{context, model}} = {NOTEBOOK}, revert = context.revert.bind(context);
            const type = () => (model.cells.get(0).sharedModel.source += " typed meanwhile");
            context.revert = () => Promise.all([revert(), type()]);
        }}"""
        )
        answer(second, 1, "b = 'second'")
        wait_until_stored(second, "typed meanwhile", "b = 'second'")


def test_saved_tables_a_new_name_and_stop(browser, server):
    with watched(browser.new_context(), server.address) as page:
        open_lesson(page, server, f"en/{DECK}.ipynb")
        shown = [out.get("data", {}) for cell in cells_of(page) for out in cell.get("outputs", [])]
        assert {type(data["text/html"]) for data in shown if "text/html" in data} == {str}
        page.evaluate(f"void {NOTEBOOK}.context.rename('lab 1.2')")
        page.wait_for_function(f"{NOTEBOOK}.context.path === 'en/lab 1.2.ipynb'")
        page.evaluate("void jupyterapp.commands.execute('notebook:interrupt-kernel')")
        expect(page.get_by_text("restart the kernel with")).to_be_visible()


def test_all_work_moves_to_a_site_that_has_other_work(browser, server, site, tmp_path):
    def put(page, name, content):
        save = "([name, file]) => jupyterapp.serviceManager.contents.save(name, file)"
        page.evaluate(save, [name, {"type": "file", "format": "text", "content": content}])

    # A guess, under the name that it has had since guesses were first kept.
    key, guess = f"statkit {SUB_PATH}sv/{LESSON}.html a-guess", '{"guess":3,"answered":true}'
    with watched(browser.new_context(), server.address) as page:
        open_lesson(page, server)
        page.evaluate("([key, guess]) => localStorage.setItem(key, guess)", [key, guess])
        answer(page, 0, "a = 'at home'")
        put(page, "en/vikt å.csv", "home")
        everything = download(page, "Download all my work", tmp_path)
        answer(page, 2, "c = 'later at home'")
        lesson = download(page, "Download this notebook", tmp_path)
    assert set(json.loads(everything.read_bytes())["files"]) == {
        f"en/{LESSON}.ipynb",
        "en/vikt å.csv",
    }

    with serving(site) as other, watched(browser.new_context(), other.address) as page:
        open_lesson(page, other)
        answer(page, 0, "a = 'at school'")
        put(page, "en/vikt å.csv", "school")
        for _ in range(2):
            take_in(page, everything)
            assert wait_until_stored(page, "a = 'at school'").count("a = 'at home'") == 1
        assert page.evaluate("key => localStorage.getItem(key)", key) == guess

        (tmp_path / "cut.json").write_bytes(everything.read_bytes()[:999])
        take_in(page, tmp_path / "cut.json", says="damaged")

        lesson.write_bytes(lesson.read_bytes() + b" " * 2**21)  # so that it comes in chunks
        with page.expect_file_chooser() as chooser:
            page.locator(".jp-FileBrowser [data-jp-item-name=uploader]").click()
        chooser.value.set_files(lesson)
        wait_until_stored(page, "a = 'at school'", "a = 'at home'", "c = 'later at home'")
        files = json.loads(download(page, "Download all my work", tmp_path).read_bytes())["files"]
        assert files.keys() - {"en/course.ipynb"} == {
            f"en/{LESSON}.ipynb",
            "en/vikt å.csv",
            "en/vikt å (2).csv",
        }
        assert [files[f"en/vikt å{n}.csv"]["content"] for n in ("", " (2)")] == ["school", "home"]


def test_a_deleted_lesson_comes_back_from_its_backup(browser, server, tmp_path):
    with watched(browser.new_context(), server.address) as page:
        open_lesson(page, server)
        answer(page, 0, "a = 'mine'")
        contents = "jupyterapp.serviceManager.contents"
        page.evaluate(f"{contents}.delete('en')")
        page.locator(".statkit-notice", has_text="backups").get_by_role("button").click()
        assert "a = 'mine'" not in wait_until_stored(page)
        (copy,) = page.evaluate(f"{contents}.get('backups', {{content: true}})")["content"]
        (tmp_path / copy["name"]).write_text(json.dumps(copy["content"]))
        take_in(page, tmp_path / copy["name"])
        page.wait_for_function(f"{NOTEBOOK}.model.toString().includes(`a = 'mine'`)")
