"""The whole published course, read from disk by a real browser."""

import functools
import importlib.metadata
import re
import zipfile
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from playwright.sync_api import expect

import statkit as sk
from statkit.base.language import LANGUAGES
from statkit.course.publishing import site as publishing
from statkit.course.publishing.files import RECORD, write
from statkit.course.publishing.site import publish
from statkit.course.source import lesson_paths, read_source
from tests.browser.jupyterlab import PATIENCE
from tests.browser.site import chromium, faults, on_disk, serving, watched
from tests.course.small_course import LECTURES, write_course

LESSONS = [path.parent.name for path in lesson_paths(LECTURES)]
PAGES = [*LESSONS, "index", "glossary", "slide-map", "reference"]
PHONE = {"width": 375, "height": 700}
ADDRESS = "https://example.org/course/"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    publish(LECTURES, folder, address=ADDRESS)
    return folder


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, site):
    with watched(browser.new_context(offline=True), site.as_uri()) as page:
        yield page


@functools.cache
def text_of(path):
    return path.read_text(encoding="utf-8")


def leads_somewhere(link):
    path, anchor = on_disk(link), unquote(urlsplit(link).fragment).partition("/")[0]  # #/3: a slide
    return path.is_file() and (not anchor or f'id="{anchor}"' in text_of(path))


def broken_links(page):
    links = set(page.evaluate("[...document.links].map(link => link.href)"))
    return [link for link in links if link.startswith("file:") and not leads_somewhere(link)]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_page_is_whole_and_fits_a_phone(page, site, language):
    page.set_viewport_size(PHONE)
    found = []
    for name in PAGES:
        page.goto((site / language / f"{name}.html").as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        found += [(name, fault) for fault in broken_links(page) + faults(page)]
        if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
            found.append((name, "wider than a phone"))
    assert not found, "\n".join(map(str, found))


def test_the_front_page_has_an_explorer_and_four_ways_in(page, site):
    page.goto((site / "index.html").as_uri())
    assert broken_links(page) == [] and page.locator(".ways a").count() == 4
    assert page.locator(".statkit-explorer img").evaluate("image => image.naturalWidth") > 0
    page.get_by_role("link", name="Run in the browser").click()
    expect(page.get_by_text("opened from disk can only be read")).to_be_visible()


def test_the_workbenchs_picture_leads_to_the_workbench(page, site):
    page.goto((site / "sv/12-your-own-data.html").as_uri())
    link = page.locator("p:has-text('bild från arbetsbänken') + p a.run")
    assert link.get_attribute("href").endswith("?path=sv/12-your-own-data.ipynb")


def test_by_default_only_the_pinned_pyodide_comes_from_elsewhere(browser, site):
    context, asked = browser.new_context(), []

    def refuse(route):
        asked.append(route.request.url)
        route.abort()

    with serving(site) as server:
        context.route(lambda address: not address.startswith(server.address), refuse)
        page = context.new_page()
        page.goto(server.address)
        assert asked == [] and not any("/python/" in name for name, _size in server.sent)
        page.locator(".statkit-explorer [type=range]").first.press("ArrowUp")
        expect(page.get_by_role("button", name="Try again")).to_be_visible(timeout=PATIENCE * 1000)
        context.close()
    official = "https://cdn.jsdelivr.net/pyodide/v314.0.3/full/"
    assert asked and all(address.startswith(official) for address in asked)


def test_search_excerpts_show_no_tex(browser, site):
    with serving(site) as server, watched(browser.new_context(), server.address) as page:
        page.goto(f"{server.address}en/search.html?q=penalty")
        page.wait_for_function("Search.status?.innerText.includes('finished')")
        page.locator("#search-results .context").nth(1).wait_for()
        whole = [
            page.evaluate("text => Search.htmlToText(text)", text_of(site / f"en/{name}.html"))
            for name in LESSONS
        ]
    assert (
        "λ" in "".join(whole) and re.findall(r".{0,20}\\[a-z(\[]{2}.{0,20}", "".join(whole)) == []
    )


def test_a_colab_copy_installs_the_sites_wheel(site):
    notebook = nbformat.read(site / "sv" / f"{LESSONS[1]}.colab.ipynb", 4)
    nbformat.validate(notebook)
    install = next(cell.source for cell in notebook.cells if cell.cell_type == "code")
    command, wheel = install.splitlines()[-1].split(ADDRESS)
    assert command == "%pip install -q "
    (distribution,) = importlib.metadata.distributions(path=[str(site / wheel)])
    required = " ".join(distribution.requires)
    assert "anywidget" in required and "jupyter" not in required  # Colab has its own


@pytest.mark.parametrize("address", ["example.org", "https://example.org/a b", "https://a.se/;ls"])
def test_an_address_that_is_none_is_refused(tmp_path, address):
    with pytest.raises(sk.StatkitError, match="not a site's address"):
        publish(LECTURES, tmp_path, address=address)


def test_a_folder_without_pyodide_is_refused(tmp_path):
    with pytest.raises(sk.StatkitError, match="does not hold Pyodide"):
        publish(LECTURES, tmp_path / "site", pyodide=tmp_path)
    assert not (tmp_path / "site").exists()


def test_the_language_switch_keeps_the_page(page, site):
    page.goto((site / "index.html").as_uri())
    page.locator(".switch").get_by_role("link", name="Svenska").click()
    page.locator(f"article a[href='{LESSONS[0]}.html']").click()
    page.locator(".switch").get_by_role("link", name="한국어").click()
    page.wait_for_url((site / "ko" / f"{LESSONS[0]}.html").as_uri())
    assert page.locator(".katex").count() > 0


def test_hangul_is_drawn_with_the_sites_own_font(page, site):
    page.goto((site / "ko/glossary.html").as_uri())
    page.evaluate("document.fonts.ready")
    devtools = page.context.new_cdp_session(page)
    devtools.send("DOM.enable")
    devtools.send("CSS.enable")
    root = devtools.send("DOM.getDocument")["root"]["nodeId"]
    title = devtools.send("DOM.querySelector", {"nodeId": root, "selector": "article h1"})
    fonts = devtools.send("CSS.getPlatformFontsForNode", title)["fonts"]
    assert [font["glyphCount"] for font in fonts if font["isCustomFont"]] == [len("용어집")]


@pytest.mark.parametrize(
    ("language", "query"),
    [
        ("en", "penalties"),
        ("sv", "randknutarna"),
        ("ko", "펼침"),
        ("ko", "스플라인 벌점"),
        ("ko", "제곱법"),
    ],
)
def test_search_finds_other_forms_of_a_word(page, site, language, query):
    page.goto((site / language / "index.html").as_uri())
    page.locator("input.sidebar-search").fill(query)
    page.keyboard.press("Enter")
    found = page.locator("#search-results a[href^='glossary.html']")
    expect(found.first).to_be_visible(timeout=PATIENCE * 1000)


@pytest.mark.parametrize(
    ("language", "query", "lesson"),
    [("en", "cross-validation", "04"), ("sv", "dummyvariabel", "01"), ("ko", "매듭", "07")],
)
def test_search_finds_a_terms_own_lesson_first(page, site, language, query, lesson):
    page.goto(f"{(site / language / 'search.html').as_uri()}?q={query}")
    assert page.locator("#search-results a").first.get_attribute("href").startswith(lesson)


def test_the_reference_has_every_public_name(site):
    reference = text_of(site / "en/reference.html")
    names = [*sk.__all__, "confint", "partial_effect", "cv_curve", "local_fit", "folds", "vif"]
    assert [name for name in names if f'"pre">{name}</span>' not in reference] == []


def test_no_assignment_is_published(site):
    files = [p for p in site.rglob("*.*") if p.suffix in (".html", ".ipynb", ".py")]
    contents = [path.read_bytes() for path in files]
    for path in site.glob("*/statkit*.whl"):
        with zipfile.ZipFile(path) as wheel:
            contents += map(wheel.read, wheel.namelist())
    assert len(contents) > len(files)
    everything = b"".join(contents).decode(errors="replace")
    secrets = [
        max(block.splitlines(), key=len).strip()
        for path in LECTURES.glob("assignments/*/assignment.py")
        for block in re.findall(
            r"(?s)### BEGIN (?:SOLUTION|HIDDEN TESTS)(.*?)### END", text_of(path)
        )
    ]
    assert secrets and [line for line in secrets if len(line) > 50 and line in everything] == []
    openings = [
        max(read_source(path).cells[0].source.splitlines(), key=len)
        for path in LECTURES.glob("assignments/*/assignment.py")
    ]
    assert openings and [line for line in openings if line in everything] == []


def test_a_folder_with_other_files_is_refused(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(sk.StatkitError, match="Name a new folder"):
        publish(LECTURES, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_publishing_again_touches_only_the_sites_own_files(tmp_path, monkeypatch):
    # Making the site is slow, and has no part in deciding which files may be replaced.
    monkeypatch.setattr(publishing, "_make", lambda site, *rest: write(site / "index.html", ""))
    monkeypatch.setattr(publishing, "stale_files", lambda lectures: [])
    for name, text in {RECORD: "index.html\nold.html", "old.html": "", "CNAME": "mine"}.items():
        (tmp_path / name).write_text(text)
    publish(LECTURES, tmp_path)
    assert (tmp_path / "CNAME").read_text() == "mine" and not (tmp_path / "old.html").exists()

    (tmp_path / RECORD).write_text(
        "\n".join(set(text_of(tmp_path / RECORD).split()) - {"index.html"})
    )
    with pytest.raises(sk.StatkitError, match=r"your own 'index\.html'"):
        publish(LECTURES, tmp_path)


def test_publishing_before_building_says_what_to_do(tmp_path):
    write_course(tmp_path)
    with pytest.raises(sk.StatkitError, match="statkit build"):
        publish(tmp_path / "lectures", tmp_path / "site")
    assert not (tmp_path / "site").exists()
