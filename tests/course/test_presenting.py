import nbformat
from playwright.sync_api import expect

from statkit.course.slides import slide_type
from tests.browser.jupyterlab import running_notebook
from tests.course.small_course import ROOT

LESSON = ROOT / "notebooks/en/00-start-here.ipynb"


def test_a_lesson_presents_in_jupyterlab_with_a_live_explorer():
    cells = nbformat.read(LESSON, 4).cells
    explorer_at = next(i for i, cell in enumerate(cells) if cell.source == "fit_a_line()")
    steps = [i for i in range(1, explorer_at + 1) if slide_type(cells[i]) != "skip"]

    with running_notebook(LESSON) as page:
        page.locator(".jp-Cell h1").first.click()
        page.evaluate("jupyterapp.commands.execute('deck:start')")
        shown = page.locator(".jp-Cell").nth
        for index in steps:
            page.keyboard.press("Space")
            expect(shown(index)).to_be_in_viewport()
            expect(shown(0)).to_be_hidden()

        explorer = shown(explorer_at)
        expect(explorer.locator("img")).to_be_in_viewport(ratio=0.99)
        readout = explorer.get_by_role("status").inner_text()
        explorer.locator(".noUi-base").first.click(position={"x": 3, "y": 1})
        expect(explorer.get_by_role("status")).not_to_have_text(readout)
