from playwright.sync_api import expect

import statkit as sk
from statkit.teaching.explorers.least_squares import fit_a_line
from tests.browser.jupyterlab import NOTEBOOKS, running_notebook

LESSON = NOTEBOOKS / "sv" / "00-start-here.ipynb"
COUNT_FRAMES = """image => {
    window.frameCount = 0;
    new MutationObserver(() => window.frameCount++).observe(image, {attributeFilter: ['src']});
}"""
# All in one go, faster than any kernel can answer.
PRESS_RIGHT = """(handle, times) => {
    for (let i = 0; i < times; i++)
        handle.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight'}));
}"""


def test_a_student_moves_a_slider_and_the_picture_follows():
    sk.set_language("sv")

    with running_notebook(LESSON) as page:
        explorer = page.locator(".statkit-explorer").first
        picture, readout = explorer.locator("img"), explorer.get_by_role("status")
        slope = explorer.get_by_role("slider").nth(1)
        expect(readout).to_have_text(fit_a_line().readout)
        expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
        before = picture.screenshot()

        slope.press("ArrowRight")
        expect(readout).to_have_text(fit_a_line(slope=0.22).readout)
        assert picture.screenshot() != before

        picture.evaluate(COUNT_FRAMES)
        slope.evaluate(PRESS_RIGHT, 30)
        expect(readout).to_have_text(fit_a_line(slope=0.82).readout)
        assert 1 <= page.evaluate("window.frameCount") <= 3, "stale frames were drawn"

        for key in ["Tab", "Tab", "Space"]:  # past the slider's number, to the tick box
            page.keyboard.press(key)
        expect(explorer.get_by_role("checkbox")).to_be_checked()
