"""Serve a published site as a plain host would, and work in it as a student does."""

import os
import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.jupyterlab import (
    NOTEBOOK,
    OFFLINE,
    PATIENCE,
    find_browser,
    require_browser,
    wait_for_kernel,
)

SUB_PATH = "/some/course/"
# Whatever a page may ask for, nothing but this machine can answer.
NO_INTERNET = [*OFFLINE, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]

_FAULTS = r"""async () => {
    const all = selector => [...document.querySelectorAll(selector)];
    await Promise.all(all("img").map(image => image.decode()));
    const prose = document.querySelector("article, .slides").cloneNode(true);
    prose.querySelectorAll("pre, code, .math, .output, .sig").forEach(node => node.remove());
    return [
        ...all(".math:not(:has(.katex)), .katex-error, .math [style*='#cc0000']")
            .map(formula => "not typeset: " + formula.textContent),
        ...all("img").filter(image => !image.alt).map(image => "no alt text: " + image.src),
        ...(prose.textContent.match(/.{0,30}(\$|\*\*|\{\{|\]\(|```|\|--).{0,30}/g) ?? []),
    ];
}"""


def faults(page):
    """Formulas that are not typeset, pictures with no alt text, and Markdown left as typed."""
    return page.evaluate(_FAULTS)


def on_disk(address):
    return Path(url2pathname(urlsplit(address).path))


def find_pyodide():
    if not (folder := os.environ.get("STATKIT_PYODIDE")):
        pytest.skip("Set STATKIT_PYODIDE to the folder of a Pyodide distribution.")
    return Path(folder)


@contextmanager
def chromium(profile=None):
    """A browser. With a folder for its `profile`, it keeps things on disk as a student's does."""
    require_browser()
    with sync_playwright() as playwright:
        launch = playwright.chromium.launch
        if profile:
            launch = partial(playwright.chromium.launch_persistent_context, profile)
        with launch(executable_path=find_browser(), args=NO_INTERNET) as browser:
            yield browser


@contextmanager
def watched(context, site):
    """A page that fails its test on a script error, or on a request for anything but `site`."""
    page, trouble = context.new_page(), []
    page.set_default_timeout(PATIENCE * 1000)

    def watch(request):
        address = request.url
        # JupyterLite's service worker answers its own heartbeat; a browser asks for an icon itself.
        if address.startswith(("blob:", "data:")) or address.endswith(
            ("-heartbeat", "/favicon.ico")
        ):
            return
        missing = address.startswith("file:") and not on_disk(address).exists()
        if missing or not address.startswith(site):
            trouble.append(address)

    def blame(error):
        # ipywidgets stumbles, harmlessly, over a notebook with no kernel, such as the course page.
        no_kernel = "reading 'kernel'" in error.stack and "jupyterlab-manager" in error.stack
        # So does JupyterLab over a cell that is reloaded while it is being drawn.
        if not (no_kernel or "._runOnIdleTime" in error.stack):
            trouble.append(error.stack)

    context.on("request", watch)
    page.on("pageerror", blame)
    yield page
    context.close()
    assert not trouble, trouble


class _Host(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        inside = path.startswith(SUB_PATH)
        return super().translate_path(path[len(SUB_PATH) - 1 :]) if inside else ""

    def do_GET(self):
        if "service-worker.js" in self.path:
            self.server.service_worker.wait()
        super().do_GET()

    def copyfile(self, source, output):
        name, content = unquote(urlsplit(self.path).path), source.read()
        if self.server.broken and self.server.broken in name:
            content = content[: len(content) // 2]  # and then the connection closes
        self.server.sent.append((name, len(content)))
        output.write(content)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(folder):
    """Yield a server with no special headers.

    It cuts off files whose names hold its `broken`, and holds back JupyterLite's service worker
    while its event `service_worker` is cleared.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Host, directory=folder)) as server:
        server.address = f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        server.sent, server.broken, server.service_worker = [], "", threading.Event()
        server.service_worker.set()
        server.handle_error = lambda *arguments: None  # a browser may leave in mid-download
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.service_worker.set()
            server.shutdown()


def megabytes(server):
    """What the server has sent since it was last asked."""
    sent, server.sent = server.sent, []
    return sum(size for _name, size in sent) / 1e6


def run_all(page):
    """Run the notebook that JupyterLite shows, and return its cells."""
    wait_for_kernel(page)
    page.evaluate("jupyterapp.commands.execute('notebook:clear-all-cell-outputs')")
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    return cells_of(page)


def run_cell(page, at):
    page.evaluate(f"{NOTEBOOK}.content.activeCellIndex = {at}")
    page.evaluate(f"{NOTEBOOK}.content.scrollToItem({at}, 'start')")
    page.evaluate("jupyterapp.commands.execute('notebook:run-cell')")


def upload(page, notebook):
    """Upload a notebook to JupyterLite, and open it."""
    with page.expect_file_chooser() as chooser:
        page.locator(".jp-FileBrowser [data-jp-item-name=uploader]").click()
    chooser.value.set_files(notebook)
    page.locator(".jp-DirListing-item", has_text=notebook.name).dblclick()
    page.wait_for_function(f"name => {NOTEBOOK}?.context?.path.endsWith(name)", arg=notebook.name)


def cells_of(page):
    return page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")


def differences(cells, built):
    """Where a run in the browser says anything else than the built notebook does."""

    def said(cell):
        parts = (
            output.get("text") or output.get("evalue") or output.get("data", {}).get("text/plain")
            for output in cell.get("outputs", [])
        )
        text = "".join(map("".join, filter(None, parts)))
        return " ".join(re.sub(r"<ipython-input-\S+ ", "", text).split())  # a warning's place

    ran = {cell["id"]: said(cell) for cell in cells}
    return [
        f"[{cell['id']}] {ran[cell['id']]!r}, where the notebook has {said(cell)!r}"
        for cell in built
        if ran[cell["id"]] != said(cell)
    ]


def move(explorer):
    """Work one of an explorer's controls, and wait for Python's picture."""
    before = explorer.locator("img").get_attribute("src")
    slider = explorer.locator("[type=range], .statkit-handle:not(.statkit-handle-pick)").first
    if slider.count():
        at_top = slider.evaluate("slider => slider.max - slider.value < slider.step")
        slider.press("ArrowLeft" if at_top else "ArrowUp")
    elif explorer.locator("select").count():
        explorer.locator("select").first.press("ArrowDown")
    else:
        others = "[type=radio]:not(:checked), [type=checkbox], button:not(.statkit-reset)"
        explorer.locator(others).first.click()
    explorer.page.wait_for_function(
        "([image, before]) => image.getAttribute('src') !== before && image.complete",
        arg=[explorer.locator("img").element_handle(), before],
    )
