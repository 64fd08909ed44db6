"""Take an assignment from release to grades on a real hub, in a real browser. Run as root."""

import json
import pwd
import re
import shutil
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import openpyxl
import trial
from playwright.sync_api import Browser, FrameLocator, Page, expect, sync_playwright
from trial import Hub

ASSIGNMENT = "1-dummy-variables"
TRIALS = trial.CLONE / "lectures" / "assignments" / ASSIGNMENT / "trials.toml"
LANGUAGES = {"asa": "sv", "minjun": "ko"}
NAMES = {"asa": ("Åsa", "Öberg"), "minjun": ("민준", "=김")}
WINDOW = {"width": 1400, "height": 1000}
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE *.localhost"
expect.set_options(timeout=60_000)

# A cell of a submission that reports what it can reach of the trial's own files.
LOOK_AROUND = """
import getpass, os, socket, subprocess
print("account", getpass.getuser())
print("sees", [path for path in {paths} if os.path.exists(path)])
print("interfaces", [name for _, name in socket.if_nameindex()])
subprocess.Popen(["sleep", "600"], start_new_session=True)
print("memory", end=" ")
try:
    bytearray(3 * 2**30)
except MemoryError:
    print("limited")
"""


def check(claim: str, holds: object) -> None:
    if not holds:
        raise AssertionError(f"Not true: {claim}")
    print("✓", claim, flush=True)


def photograph(page: Page, hub: Hub, name: str) -> None:
    if hub.pictures:
        page.screenshot(path=hub.pictures / f"{name}.png")


def try_login(browser: Browser, hub: Hub, person: str, password: str) -> Page:
    page = browser.new_context(ignore_https_errors=True, viewport=WINDOW).new_page()
    page.set_default_timeout(60_000)
    page.goto(f"https://{hub.host()}/")
    page.fill("#username_input", hub.account(person))
    page.fill("#password_input", password)
    page.click("#login_submit")
    return page


def log_in(browser: Browser, hub: Hub, person: str) -> Page:
    page = try_login(browser, hub, person, hub.passwords[hub.account(person)])
    expect(page.get_by_role("menuitem", name="Nbgrader")).to_be_visible()
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    return page


def open_tool(page: Page, name: str) -> None:
    page.get_by_role("menuitem", name="Nbgrader").click()
    page.get_by_role("menuitem", name=name).click()


def formgrader(page: Page) -> FrameLocator:
    return page.frame_locator("iframe[src*=formgrader]")


def press(page: Page, row: str, column: str) -> None:
    """Press a button in one of Formgrader's tables, and wait for its report of success."""
    frame = formgrader(page)
    frame.locator("tr", has_text=row).locator(f"td.{column} a").click()
    expect(frame.locator(".modal.in")).to_contain_text("Success")
    frame.locator(".modal.in .modal-footer button").last.click()
    expect(frame.locator(".modal-backdrop")).to_have_count(0)


def refusals(browser: Browser, hub: Hub) -> None:
    page = try_login(browser, hub, "asa", "a wrong password")
    expect(page.locator(".login_error")).to_be_visible()
    page.context.close()
    subprocess.run(
        ["gpasswd", "-d", hub.account("dropout"), hub.account("users")],
        check=True,
        capture_output=True,
    )
    page = try_login(browser, hub, "dropout", hub.passwords[hub.account("dropout")])
    check("a wrong password and an account off the allow-list are refused", denied(page))
    page.context.close()


def denied(page: Page) -> bool:
    page.wait_for_selector(".login_error, .error")
    return "/user/" not in page.url


def solve(page: Page, hub: Hub, person: str, answers: dict[str, str]) -> None:
    """Fetch the assignment, type the answers, run the notebook, save it and submit."""
    name = f"{ASSIGNMENT}-{LANGUAGES[person]}"
    open_tool(page, "Assignment List")
    page.locator("#released_assignments_list .list_item", has_text=name).get_by_text(
        "Fetch"
    ).click()
    fetched = page.locator("#fetched_assignments_list")
    fetched.get_by_text(name).click()
    fetched.get_by_text(ASSIGNMENT, exact=True).click()
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle")
    path = hub.home(person) / name / f"{ASSIGNMENT}.ipynb"
    check(f"{person} fetched a notebook without secrets", not has_secrets(path))
    keys = [cell["id"] for cell in json.loads(path.read_bytes())["cells"]]
    for key, text in answers.items():
        cell = page.locator(f".jp-Cell[data-windowed-list-index='{keys.index(key)}']")
        while not cell.is_visible():
            page.locator(".jp-WindowedPanel-outer").hover()
            page.mouse.wheel(0, 500)
        if key == "interpretation":
            cell.dblclick()
        cell.locator(".cm-content").click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(text)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Cells", exact=True).click()
    saved = time.monotonic() + 120
    while not has_run(path) and time.monotonic() < saved:
        page.keyboard.press("ControlOrMeta+s")
        page.wait_for_timeout(2000)
    check(f"{person} ran every cell, past any failed test, and saved", has_run(path))
    photograph(page, hub, f"{person}-assignment")
    page.get_by_role("tab", name="Assignments").click()
    fetched.get_by_text("Submit").click()
    expect(page.locator("#submitted_assignments_list")).to_contain_text(name)


def has_run(path: Path) -> bool:
    text = path.read_text(encoding="utf-8")
    return "✓" in text and '"execution_count": null' not in text


def has_secrets(path: Path) -> bool:
    return bool(re.search("HIDDEN|hidden.{0,60}rng|SOLUTION|MARK SCHEME", path.read_text("utf-8")))


def answers_of(hub: Hub, person: str) -> dict[str, str]:
    """Åsa is right, and her code looks around. Minjun makes two mistakes."""
    source = hub.home("teacher") / f"course/source/{ASSIGNMENT}-{LANGUAGES[person]}"
    cells = json.loads((source / f"{ASSIGNMENT}.ipynb").read_bytes())["cells"]
    answers = {
        cell["id"]: re.sub(r" *###.*\n?", "", "".join(cell["source"]))
        for cell in cells
        if cell["metadata"]["nbgrader"]["solution"]
    }
    if person == "minjun":
        trials = tomllib.loads(TRIALS.read_text(encoding="utf-8"))
        return answers | trials["means-and-pasted-number"]["answers"]
    paths = [hub.home("teacher"), hub.home("asa"), hub.root / "exchange", hub.root / "grader"]
    answers["crossing"] += LOOK_AROUND.format(paths=[str(path) for path in paths])
    return answers


def walls(page: Page, hub: Hub) -> None:
    page.get_by_role("menuitem", name="Nbgrader").click()
    expect(page.get_by_role("menuitem", name="Assignment List")).to_be_visible()
    teachers_item = page.get_by_role("menuitem", name="Formgrader")
    check("a student has no Formgrader menu", not teachers_item.count())
    page.keyboard.press("Escape")
    other = page.context.new_page()
    for person, path in [("asa", "formgrader"), ("teacher", "formgrader"), ("minjun", "lab")]:
        reply = other.goto(f"https://{hub.host(person)}/user/{hub.account(person)}/{path}")
        check(f"asa cannot open {person}'s {path}", reply and reply.status in (403, 404))
    other.close()
    inbound = hub.root / "exchange/regression/inbound"
    for path in [hub.home("teacher"), hub.home("minjun"), inbound, hub.root / "state"]:
        check(f"asa cannot list {path.name}", hub.run_as("asa", "ls", str(path)).returncode)
    moved = hub.run_as("asa", "mv", str(inbound.parent), f"{inbound.parent}-moved")
    check("asa cannot replace the exchange", moved.returncode)
    # nbgrader lets anyone give any name. If this were collected, minjun would get asa's points.
    shutil.copytree(hub.home("asa") / f"{ASSIGNMENT}-sv", hub.home("asa") / f"{ASSIGNMENT}-ko")
    forged = ["nbgrader", "submit", f"{ASSIGNMENT}-ko", f"--student={hub.account('minjun')}"]
    check("asa hands in a notebook under minjun's name", not hub.run_as("asa", *forged).returncode)


def grade(page: Page, hub: Hub) -> None:
    """Autograde one student in Formgrader and one by command, then mark Åsa's written answer."""
    frame = formgrader(page)
    for language in LANGUAGES.values():
        press(page, f"{ASSIGNMENT}-{language}", "collect")
    by_command = hub.run_as("teacher", "nbgrader", "autograde", f"{ASSIGNMENT}-ko", cwd="course")
    check("nbgrader autograde works", not by_command.returncode)
    frame.locator("tr", has_text=f"{ASSIGNMENT}-sv").locator("td.num-submissions a").click()
    press(page, hub.account("asa"), "autograde")
    check("no submitted process is left", not hub.processes("grader"))

    frame.get_by_role("link", name="Manual Grading").click()
    for link in (f"{ASSIGNMENT}-sv", ASSIGNMENT, "Submission #1"):
        frame.get_by_role("link", name=link, exact=True).click()
    shown = frame.locator("body")
    for line in (
        f"account {hub.account('grader')}",
        "sees []",
        "interfaces ['lo']",
        "memory limited",
    ):
        expect(shown).to_contain_text(line)
    check("submitted code ran as the grader: no homes, exchange or network, limited memory", True)
    expect(shown).to_contain_text("Bedömningsmall")
    with page.expect_response(
        lambda reply: reply.request.method == "PUT" and "grade/" in reply.url
    ):
        frame.locator("input#interpretation").fill("3")
        frame.locator("input#interpretation").blur()
    photograph(page, hub, "teacher-marking")
    page.reload()
    open_tool(page, "Formgrader")
    for language in LANGUAGES.values():
        press(page, f"{ASSIGNMENT}-{language}", "generate-feedback")
        press(page, f"{ASSIGNMENT}-{language}", "release-feedback")
    photograph(page, hub, "teacher-formgrader")


def read_feedback(page: Page, hub: Hub, person: str, score: str) -> None:
    page.locator("#submitted_assignments_list").get_by_text("Fetch Feedback").first.click()
    page.get_by_text("view feedback").click()
    page.locator(".jp-DirListing-item", has_text=f"{ASSIGNMENT}.html").dblclick()
    feedback = page.frame_locator(".jp-HTMLViewer iframe")
    expect(feedback.locator("math").first).to_be_visible()
    check(f"{person}'s feedback says {score}", score in feedback.locator("h1").first.inner_text())
    [path] = hub.home(person).glob("*/feedback/*/*.html")
    check(f"{person}'s feedback has no secrets", not has_secrets(path))
    photograph(page, hub, f"{person}-feedback")


def check_grades(hub: Hub) -> None:
    for person, (first, last) in NAMES.items():
        names = [hub.account(person), f"--first-name={first}", f"--last-name={last}"]
        command = ["nbgrader", "db", "student", "add", *names]
        hub.run_as("teacher", *command, cwd="course").check_returncode()
    hub.run_as("teacher", "statkit", "course", "grades", "course").check_returncode()
    sheet = openpyxl.load_workbook(hub.home("teacher") / "course/grades.xlsx").worksheets[0]
    rows = [(*row[:3], row[4], row[6], row[9], row[11]) for row in sheet.values][1:]
    expected = [
        (hub.account("asa"), "Öberg", "Åsa", "sv", 16, 19, "graded"),
        (hub.account("minjun"), "=김", "민준", "ko", 10, None, "needs marking"),
    ]
    check(f"the grades are under the right names: {rows}", rows == expected)


def teach(browser: Browser, hub: Hub) -> None:
    refusals(browser, hub)
    teacher = log_in(browser, hub, "teacher")
    open_tool(teacher, "Formgrader")
    for language in LANGUAGES.values():
        press(teacher, f"{ASSIGNMENT}-{language}", "assign")
        press(teacher, f"{ASSIGNMENT}-{language}", "release")
    students = {}
    for person, language in LANGUAGES.items():
        students[person] = log_in(browser, hub, person)
        lessons = hub.home(person).glob(f"statkit-course/{language}/*.ipynb")
        check(f"{person}'s home has the course", list(lessons))
        solve(students[person], hub, person, answers_of(hub, person))
    validated = hub.run_as("asa", "nbgrader", "validate", f"{ASSIGNMENT}-sv/{ASSIGNMENT}.ipynb")
    check("asa's notebook validates", "Success" in validated.stdout)
    walls(students["asa"], hub)
    grade(teacher, hub)
    feedback = str(hub.root / "exchange/regression/feedback")
    check("asa cannot list the feedback", hub.run_as("asa", "ls", feedback).returncode)
    read_feedback(students["asa"], hub, "asa", "19 av 20 poäng")
    read_feedback(students["minjun"], hub, "minjun", "20점 만점에 10점")
    check_grades(hub)


def cull(browser: Browser, hub: Hub) -> None:
    log_in(browser, hub, "asa").context.close()
    hub.run_as("asa", "sh", "-c", "sleep 600 >/dev/null 2>&1 &").check_returncode()
    patience = time.monotonic() + 120
    while hub.processes("asa") and time.monotonic() < patience:
        time.sleep(1)
    check("an idle server is stopped, with all that it started", not hub.processes("asa"))


def main() -> None:
    parser = trial.arguments(__doc__)
    parser.add_argument("--pictures", type=Path, metavar="DIR", help="save screenshots there")
    args = parser.parse_args()
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        sys.exit("First run: apt-get install chromium")
    with trial.installed([*LANGUAGES, "dropout"], args.keep) as hub, sync_playwright() as play:
        hub.pictures = args.pictures
        for part, settings in [(teach, {}), (cull, {"idle_seconds": 40})]:
            with (
                hub.running(**settings),
                play.chromium.launch(executable_path=chromium, args=[OFFLINE]) as browser,
            ):
                try:
                    part(browser, hub)
                except Exception:
                    for number, context in enumerate(browser.contexts):
                        photograph(context.pages[0], hub, f"failure-{number}")
                    raise
    accounts = [account.pw_name for account in pwd.getpwall()]
    check("the accounts are gone", not any(name.startswith(hub.prefix) for name in accounts))


if __name__ == "__main__":
    main()
