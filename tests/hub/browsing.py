"""What the parts of `prove.py` share."""

import time
from collections.abc import Callable

from playwright.sync_api import Browser, FrameLocator, Page, expect

from tests.hub.trial import Hub

WINDOW = {"width": 1400, "height": 1000}
expect.set_options(timeout=90_000)


def check(claim: str, holds: object) -> None:
    if not holds:
        raise AssertionError(f"Not true: {claim}")
    print("✓", claim, flush=True)


def soon(condition: Callable[[], object], seconds: float = 120) -> bool:
    patience = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > patience:
            return False
        time.sleep(0.2)
    return True


def try_login(browser: Browser, hub: Hub, person: str, password: str) -> Page:
    page = browser.new_context(ignore_https_errors=True, viewport=WINDOW).new_page()
    page.set_default_timeout(90_000)
    page.goto(f"https://{hub.host()}/")
    page.fill("#username_input", hub.account(person))
    page.fill("#password_input", password)
    page.click("#login_submit")
    return page


def log_in(browser: Browser, hub: Hub, person: str) -> Page:
    page = try_login(browser, hub, person, hub.passwords[hub.account(person)])
    menu, consent = (
        page.get_by_role("menuitem", name="Nbgrader"),
        page.get_by_role("button", name="Authorize"),
    )
    expect(menu.or_(consent)).to_be_visible()
    if consent.count():  # the staff enter a server that is not their own
        consent.click()
    else:  # the course page, which would cover a tab that is opened before it
        expect(page.locator(".jp-Notebook progress").first).to_be_visible()
    expect(menu).to_be_visible()
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    return page


def open_tool(page: Page, name: str) -> None:
    page.get_by_role("menuitem", name="Nbgrader").click()
    page.get_by_role("menuitem", name=name).click()


def in_terminal(page: Page, hub: Hub, person: str, command: str) -> tuple[int, str]:
    """Type a command into a new terminal of JupyterLab's, and return its status and output."""
    status, output = (hub.home(person) / name for name in (".status", ".output"))
    status.unlink(missing_ok=True)
    page.get_by_role("menuitem", name="File", exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text("New", exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text("Terminal", exact=True).click()
    terminal = page.locator(".lm-TabBar-tab.lm-mod-current", has_text=f"{hub.account(person)}@")
    expect(terminal).to_be_visible()  # bash names the tab once it has started
    page.keyboard.type(f"{{ {command}; }} >~/.output 2>&1; echo $? >~/.status; exit\n")
    check(f"the terminal ran: {command}", soon(lambda: status.exists() and status.read_text()))
    expect(terminal).to_have_count(0)
    return int(status.read_text()), output.read_text(encoding="utf-8")


def formgrader(page: Page) -> FrameLocator:
    return page.frame_locator("iframe[src*=formgrader]")
