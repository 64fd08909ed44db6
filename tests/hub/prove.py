"""Take an assignment from release to grades on a real hub, in a real browser. Run as root."""

import json
import re
import shutil
import sys
import time
import tomllib
from collections.abc import Callable
from pathlib import Path

import openpyxl
from playwright.sync_api import Browser, Page, expect, sync_playwright

from tests.hub import safeguards, trial
from tests.hub.browsing import check, formgrader, in_terminal, log_in, open_tool
from tests.hub.trial import Hub

ASSIGNMENT = "1-dummy-variables"
TRIALS = trial.CLONE / "lectures" / "assignments" / ASSIGNMENT / "trials.toml"
LANGUAGES = {"asa": "sv", "minjun": "ko"}
LESSON, ANSWER = "sv/01-dummy-variables.ipynb", "exercise-count--1"
CORRECTION = "Den här meningen har rättats."
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE *.localhost"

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


def press(page: Page, row: str, column: str) -> None:
    """Press a button in one of Formgrader's tables, and wait for its report of success."""
    frame = formgrader(page)
    frame.locator("tr", has_text=row).locator(f"td.{column} a").click()
    expect(frame.locator(".modal.in")).to_contain_text("Success")
    frame.locator(".modal.in .modal-footer button").last.click()
    expect(frame.locator(".modal-backdrop")).to_have_count(0)


def type_into(page: Page, path: Path, answers: dict[str, str]) -> None:
    keys = [cell["id"] for cell in json.loads(path.read_bytes())["cells"]]
    tab = page.locator("#jp-main-dock-panel .lm-TabBar-tab", has_text=path.name)
    notebook = page.locator(f"[id='{tab.get_attribute('data-id')}']")
    for key, text in answers.items():
        cell = notebook.locator(f".jp-Cell[data-windowed-list-index='{keys.index(key)}']")
        while not cell.is_visible():
            notebook.locator(".jp-WindowedPanel-outer").hover()
            page.mouse.wheel(0, 500)
        if key == "interpretation":
            cell.dblclick()
        cell.locator(".cm-content").click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(text)


def save_until(page: Page, saved: Callable[[], bool]) -> bool:
    patience = time.monotonic() + 120
    while not saved() and time.monotonic() < patience:
        page.keyboard.press("ControlOrMeta+s")
        page.wait_for_timeout(2000)
    return saved()


def submit(page: Page, count: int) -> None:
    page.get_by_role("tab", name="Assignments").click()
    page.locator("#fetched_assignments_list").get_by_text("Submit").click()
    times = page.locator("#submitted_assignments_list").get_by_text(re.compile(r"\d UTC"))
    expect(times).to_have_count(count)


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
    type_into(page, path, answers)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Cells", exact=True).click()
    ran = save_until(page, lambda: has_run(path))
    check(f"{person} ran every cell, past any failed test, and saved", ran)
    submit(page, 1)


def has_run(path: Path) -> bool:
    text = path.read_text(encoding="utf-8")
    return "✓" in text and '"execution_count": null' not in text


def has_secrets(path: Path) -> bool:
    return bool(re.search("HIDDEN|hidden.{0,60}rng|SOLUTION|MARK SCHEME", path.read_text("utf-8")))


def solution(hub: Hub, person: str) -> dict[str, str]:
    source = hub.home("teacher") / f"course/source/{ASSIGNMENT}-{LANGUAGES[person]}"
    cells = json.loads((source / f"{ASSIGNMENT}.ipynb").read_bytes())["cells"]
    return {
        cell["id"]: re.sub(r" *###.*\n?", "", "".join(cell["source"]))
        for cell in cells
        if cell["metadata"]["nbgrader"]["solution"]
    }


def answers_of(hub: Hub, person: str) -> dict[str, str]:
    """Åsa is right, and her code looks around. Minjun makes two mistakes."""
    answers = solution(hub, person)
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
    check("the study's table has all its columns", "College  4." in shown.inner_text())
    expect(frame.locator("math").first).to_be_visible()
    check("Formgrader typesets formulas without the network", "$" not in shown.inner_text())
    with page.expect_response(
        lambda reply: reply.request.method == "PUT" and "grade/" in reply.url
    ):
        frame.locator("input#interpretation").fill("3")
        frame.locator("input#interpretation").blur()
    page.reload()
    open_tool(page, "Formgrader")
    for language in LANGUAGES.values():
        press(page, f"{ASSIGNMENT}-{language}", "generate-feedback")
        press(page, f"{ASSIGNMENT}-{language}", "release-feedback")


def read_feedback(page: Page, hub: Hub, person: str, score: str) -> None:
    page.locator("#submitted_assignments_list").get_by_text("Fetch Feedback").first.click()
    page.get_by_text("view feedback").click()
    page.locator(".jp-DirListing-item", has_text=f"{ASSIGNMENT}.html").dblclick()
    feedback = page.frame_locator(".jp-HTMLViewer iframe")
    expect(feedback.locator("math").first).to_be_visible()
    check(f"{person}'s feedback says {score}", score in feedback.locator("h1").first.inner_text())
    [path] = hub.home(person).glob("*/feedback/*/*.html")
    check(f"{person}'s feedback has no secrets", not has_secrets(path))


def resubmit(student: Page, teacher: Page, hub: Hub) -> None:
    """Minjun mends one of two mistakes. Only that grade may change, and with no --force."""
    name = f"{ASSIGNMENT}-ko"
    path = hub.home("minjun") / name / f"{ASSIGNMENT}.ipynb"
    student.get_by_role("tab", name=f"{ASSIGNMENT}.ipynb").click()
    type_into(student, path, {"crossing": solution(hub, "minjun")["crossing"]})
    check("minjun mends a task", save_until(student, lambda: b"return 4" not in path.read_bytes()))
    submit(student, 2)
    press(teacher, name, "collect")
    follow_guide(teacher, hub, "cd ~/course && nbgrader autograde '1-*'")
    open_tool(teacher, "Formgrader")
    press(teacher, name, "generate-feedback")
    press(teacher, name, "release-feedback")
    student.locator("#submitted_assignments_list").get_by_text("Fetch Feedback").first.click()
    expect(student.get_by_text("view feedback")).to_have_count(2)
    latest = max(hub.home("minjun").glob("*/feedback/*/*.html")).read_text(encoding="utf-8")
    check("the new feedback has the new points", "20점 만점에 13점" in latest)


def follow_guide(page: Page, hub: Hub, command: str) -> None:
    guide = (trial.CLONE / "docs/hub.md").read_text(encoding="utf-8")
    status, said = in_terminal(page, hub, "teacher", command)
    check(f"it is in the guide, and works{said * bool(status)}", command in guide and not status)


def slips(page: Page, hub: Hub) -> None:
    """Another course_id, and a new cell in a graded assignment."""
    course, name = hub.home("teacher") / "course", f"{ASSIGNMENT}-sv"
    settings = (path := course / "nbgrader_config.py").read_text(encoding="utf-8")
    path.write_text(f"{settings}c.CourseDirectory.course_id = 'other'\n", encoding="utf-8")
    release = f"cd ~/course && nbgrader release_assignment --force {name}"
    status, said = in_terminal(page, hub, "teacher", release)
    check("a release that no student would see is refused", status and "course_id" in said)
    path.write_text(settings, encoding="utf-8")

    nb = json.loads((path := course / "source" / name / f"{ASSIGNMENT}.ipynb").read_bytes())
    role = nb["cells"][0]["metadata"]["nbgrader"] | {"grade_id": "new"}
    nb["cells"].append(nb["cells"][0] | {"id": "new", "metadata": {"nbgrader": role}})
    path.write_text(json.dumps(nb), encoding="utf-8")
    open_tool(page, "Formgrader")
    formgrader(page).locator("tr", has_text=name).locator("td.assign a").click()
    expect(dialog := formgrader(page).locator(".modal.in")).to_contain_text("cannot be added")
    check("Formgrader says why a cell cannot be added", "Traceback" not in dialog.inner_text())


def check_grades(page: Page, hub: Hub, minjuns_points: int) -> None:
    follow_guide(page, hub, "statkit course grades ~/course")
    open_tool(page, "Formgrader")
    path = hub.home("teacher") / "course/grades.xlsx"
    sheet = openpyxl.load_workbook(path).worksheets[0]
    path.unlink()
    rows = [(*row[:3], row[4], row[6], row[9], row[11]) for row in sheet.values][1:]
    expected = [
        (hub.account("asa"), "Öberg", "Åsa", "sv", 16, 19, "graded"),
        (hub.account("minjun"), "=김", "민준", "ko", minjuns_points, None, "needs marking"),
    ]
    check(f"the grades are under the right names: {rows}", rows == expected)


def teach(browser: Browser, hub: Hub) -> None:
    teacher = log_in(browser, hub, "teacher")
    with teacher.context.new_page() as admin:
        check("the teacher has the Admin page", admin.goto(f"https://{hub.host()}/hub/admin").ok)
    open_tool(teacher, "Formgrader")
    for language in LANGUAGES.values():
        press(teacher, f"{ASSIGNMENT}-{language}", "assign")
        press(teacher, f"{ASSIGNMENT}-{language}", "release")
    students = {}
    for person in LANGUAGES:
        students[person] = log_in(browser, hub, person)
        expect(students[person].locator(".jp-Notebook progress")).to_have_count(13)
        check(f"{person}'s first page is the course page", "/course.ipynb" in students[person].url)
        solve(students[person], hub, person, answers_of(hub, person))
    validated = hub.run_as("asa", "nbgrader", "validate", f"{ASSIGNMENT}-sv/{ASSIGNMENT}.ipynb")
    check("asa's notebook validates", "Success" in validated.stdout)
    walls(students["asa"], hub)
    assistant = log_in(browser, hub, "helper")
    open_tool(assistant, "Formgrader")
    grade(assistant, hub)
    check("an assistant collected, graded and marked what the teacher released", True)
    assistant.context.close()
    feedback = str(hub.root / "exchange/regression/feedback")
    check("asa cannot list the feedback", hub.run_as("asa", "ls", feedback).returncode)
    read_feedback(students["asa"], hub, "asa", "19 av 20 poäng")
    read_feedback(students["minjun"], hub, "minjun", "20점 만점에 10점")
    check_grades(teacher, hub, 10)
    resubmit(students["minjun"], teacher, hub)
    check_grades(teacher, hub, 13)
    follow_guide(teacher, hub, "statkit course rehearse ~/course 1-dummy-variables-sv")
    slips(teacher, hub)


def open_lesson(page: Page, hub: Hub) -> None:
    own = f"https://{hub.host('asa')}/user/{hub.account('asa')}"
    page.goto(f"{own}/lab/workspaces/lesson/tree/statkit-course/{LESSON}")
    expect(page.locator(".jp-NotebookPanel h1", has_text="Dummyvariabler")).to_be_visible()
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)


def study(browser: Browser, hub: Hub) -> None:
    """Åsa answers an exercise. Then its lesson is corrected, and the hub updated as usual."""
    page, path = log_in(browser, hub, "asa"), hub.home("asa") / "statkit-course" / LESSON
    open_lesson(page, hub)
    type_into(page, path, {ANSWER: "mitt_svar = 5"})
    check("asa works in a lesson", save_until(page, lambda: b"mitt_svar" in path.read_bytes()))
    shipped = hub.clone / "notebooks" / LESSON
    notebook = json.loads(shipped.read_bytes())
    notebook["cells"][0]["source"].append(f"\n\n{CORRECTION}")
    shipped.write_text(json.dumps(notebook), encoding="utf-8")


def come_back(browser: Browser, hub: Hub) -> None:
    page, folder = log_in(browser, hub, "asa"), hub.home("asa") / "statkit-course"
    expect(page.locator(".jp-NotebookPanel progress")).to_have_count(13)
    check("asa comes back to the course page, in her language", "/sv/course.ipynb" in page.url)
    open_lesson(page, hub)
    expect(page.get_by_text(CORRECTION).last).to_be_visible()
    cells = {cell["id"]: cell for cell in json.loads((folder / LESSON).read_bytes())["cells"]}
    check("her lesson is corrected, and has her answer", "mitt_svar" in str(cells[ANSWER]))
    check("it was backed up first", len(list(folder.glob("backups/sv/01-*"))) == 1)


def run(part: Callable[[Browser, Hub], None], hub: Hub, chromium: str, **settings: int) -> None:
    with (
        hub.running(**settings),
        sync_playwright() as play,
        play.chromium.launch(executable_path=chromium, args=[OFFLINE]) as browser,
    ):
        part(browser, hub)


def main() -> None:
    args = trial.arguments(__doc__).parse_args()
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        sys.exit("First run: apt-get install chromium")
    with trial.installed(["dropout"], args.keep) as hub:
        safeguards.enrol(hub)
        run(teach, hub, chromium)
        run(safeguards.passwords, hub, chromium)
        run(safeguards.limits, hub, chromium, **safeguards.SMALL_LIMITS)
        run(safeguards.cull, hub, chromium, idle_seconds=40)
        run(study, hub, chromium)
        hub.install()
        run(come_back, hub, chromium)
    check("the accounts are gone", not hub.people())


if __name__ == "__main__":
    main()
