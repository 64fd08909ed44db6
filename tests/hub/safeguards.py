"""The parts of `prove.py` about accounts and limits. Every load is small and stops by itself."""

import subprocess
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page, expect

from tests.hub.browsing import check, log_in, soon, try_login
from tests.hub.trial import Hub

SMALL_LIMITS = {"memory_mib": 400, "disk_mib": 60}


def enrol(hub: Hub) -> None:
    path, before = hub.clone / "class.csv", hub.people()
    rows = [("Användarnamn", "Förnamn", "Efternamn"), (hub.account("asa"), "Åsa", "Öberg")]
    rows += [(hub.account("minjun").upper(), "민준", "=김")]

    def add(*more: tuple[str, ...]) -> str:
        """Return the refusal, if any."""
        path.write_text("\n".join(map(";".join, [*rows, *more])), encoding="utf-8-sig")
        done = hub.manage("add", "--list", path)
        return done.stderr if done.returncode else ""

    refused = "'a b'" in add(("a b", "A", "B"))
    check("a list with one bad name makes no account", refused and hub.people() == before)
    settings = hub.home("teacher") / "course/nbgrader_config.py"
    aside = settings.rename(settings.with_suffix(".aside"))
    refused = "not a course" in add()
    aside.rename(settings)
    check("nor does one that cannot reach the gradebook", refused and hub.people() == before)
    refusal = add()
    check(f"a class list makes its accounts{refusal}", {"asa", "minjun"} < {*hub.people()})
    passwords = dict(hub.passwords)
    check("the same list again changes nothing", not add() and hub.passwords == passwords)
    hub.manage("add", "--role=assistant", hub.account("helper")).check_returncode()
    hub.manage("add", "--role=teacher", hub.account("colleague")).check_returncode()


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


def reset_password(hub: Hub, person: str) -> None:
    name = hub.account(person)
    hub.passwords[name] += "-new"
    subprocess.run(["chpasswd"], input=f"{name}:{hub.passwords[name]}", text=True, check=True)


def is_logged_out(page: Page, hub: Hub, owner: str) -> bool:
    page = page.context.new_page()  # JupyterLab would ask before it is left
    page.goto(f"https://{hub.host(owner)}/user/{hub.account(owner)}/lab")
    return "/hub/login" in page.url


def passwords(browser: Browser, hub: Hub) -> None:
    refusals(browser, hub)
    for person, owner in [("asa", "asa"), ("colleague", "teacher")]:
        old = log_in(browser, hub, person)
        oversees = old.context.new_page().goto(f"https://{hub.host()}/hub/admin").ok
        is_teacher = person == "colleague"
        check(f"{person} has {'the' if is_teacher else 'no'} Admin page", oversees == is_teacher)
        reset_password(hub, person)
        check(f"a new password stops {person}'s server", soon(lambda o=owner: not hub.processes(o)))
        new = log_in(browser, hub, person)
        check("the new password works, and the old session not", is_logged_out(old, hub, owner))
        old.context.close()
        new.context.close()


def limits(browser: Browser, hub: Hub) -> None:
    log_in(browser, hub, "minjun").context.close()
    # Beside it is the kernel of the assignment that minjun left open.
    [server] = [each for each in hub.processes("minjun") if each.parent().username() == "root"]
    told = Path(f"/proc/{server.pid}/limits").read_text(encoding="utf-8")
    check("the kernel limits each file and process", f" {60 * 2**20} " in told and " 512 " in told)

    holding = ["python", "-c", "import time; held = b'x' * 150 * 2**20; time.sleep(15)"]
    ends = [each.wait() for each in [hub.start_as("minjun", *holding) for _ in range(3)]]
    check("of three times 150 MiB, what exceeds 400 in all is ended", -9 in ends and 0 in ends)

    spinning = ["python", "-c", "import time\nwhile time.process_time() < 2: pass"]
    loops = [psutil.Process(hub.start_as("minjun", *spinning).pid) for _ in range(5)]
    confined = soon(lambda: all(each.nice() == 19 for each in loops), 30)
    cores = {core for each in loops for core in each.cpu_affinity()}
    for each in loops:
        each.kill()
    check("five busy loops get one core, at the lowest priority", confined and len(cores) == 1)

    writing = "for n in $(seq 80); do head -c 1M /dev/zero >part$n; sleep 0.2; done"
    stopped = hub.run_as("minjun", "sh", "-c", writing).returncode == -9
    check("a loop that writes 80 MiB is ended past 60", stopped)
    check("the server outlived all three", server.is_running() and server.nice() == 0)
    hub.run_as("minjun", "fallocate", "--length=80M", "large")
    check("at twice the limit the server is ended", soon(lambda: not hub.processes("minjun")))
    page = try_login(browser, hub, "minjun", hub.passwords[hub.account("minjun")])

    def is_refused() -> bool:
        page.goto(f"https://{hub.host()}/hub/spawn")
        return "too much room" in page.content()

    page.wait_for_url(lambda url: "/hub/login" not in url)
    check("and does not start again, and the page says why", soon(is_refused))
    hub.run_as("minjun", "sh", "-c", "rm large part*").check_returncode()


def cull(browser: Browser, hub: Hub) -> None:
    log_in(browser, hub, "asa").context.close()
    hub.run_as("asa", "sh", "-c", "sleep 600 >/dev/null 2>&1 &").check_returncode()
    check("an idle server is stopped, with all it started", soon(lambda: not hub.processes("asa")))
