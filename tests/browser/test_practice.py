"""The practice page on a phone, opened from disk."""

import shutil
from pathlib import Path

from playwright.sync_api import expect

from statkit.course import publishing
from statkit.course.questions.practice import practice_page
from statkit.course.questions.showing import html
from tests.browser.site import chromium
from tests.questions.test_machinery import lesson

HEAD = '<meta charset="utf-8"><script src="katex/katex.min.js"></script><script src="typeset.js">'


def test_it_answers_brings_a_miss_back_and_remembers(tmp_path):
    titles = {lesson(tmp_path, "1-a", "abcdef"): "First", lesson(tmp_path, "2-b"): "<Second>"}
    site = shutil.copytree(Path(publishing.__file__).with_name("static"), tmp_path / "site")
    body = f'<section id="practice">{html(practice_page(titles, site))}</section>'  # as Sphinx does
    text = f"<!doctype html>{HEAD}</script>{body}"
    (site / "practice.html").write_text(text, encoding="utf-8")
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 390, "height": 800})
        page.goto((site / "practice.html").as_uri())

        def answer(typed, verdict):
            x = int(page.locator("#asked p").first.inner_text().split()[3].rstrip(","))
            page.fill("[name=answer]", typed(x))
            page.keyboard.press("Enter")
            expect(page.locator("#verdict")).to_contain_text(verdict)

        answer(lambda x: "ten", "Type one number")
        answer(lambda x: f"{x * x}", "That is the square")
        answer(lambda x: f" {2 * x},0", "Correct")
        page.reload()
        for known in (0, 1, 2):
            expect(page.locator("small").first).to_have_text(f"✓ {known}/6")
            answer(lambda x: f"{2 * x}", "Correct")
            page.click("#next")
        assert page.evaluate("Object.keys(JSON.parse(Object.values(localStorage)).kinds)")[3:] == []
        expect(page.locator("small").first).to_have_text("✓ 3/6")

        page.click("summary")
        page.get_by_label("<Second>").check()
        page.get_by_label("First").uncheck()
        page.reload()
        expect(page.locator("#asked")).to_contain_text("2-b")
