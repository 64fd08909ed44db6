"""Measure a class that logs in and runs a lesson all at once, on a throwaway hub. Run as root.

The students speak to the hub as JupyterLab does, but without browsers, which in a real class run
on other machines. Nobody pauses to read, so this is the worst moment of a lesson.
"""

import asyncio
import contextlib
import json
import os
import re
import secrets
import statistics
import sys
import time
from typing import Any

import psutil
from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import WebSocketClientConnection, websocket_connect

from tests.hub import trial
from tests.hub.trial import Hub

TOKEN = secrets.token_hex(32)
PATIENCE = 1800  # seconds for one student
ACCESS = f"""
c.JupyterHub.services.append({{"name": "load", "api_token": "{TOKEN}"}})
scopes = ["admin:users", "servers", "access:servers"]
c.JupyterHub.load_roles.append({{"name": "load", "services": ["load"], "scopes": scopes}})
"""


def request(hub: Hub, person: str, path: str, scheme: str = "https", **options: Any) -> HTTPRequest:
    """Address a person's server, or with no person the hub, through the public proxy."""
    base = f"user/{hub.account(person)}" if person else "hub"
    return HTTPRequest(
        f"{scheme}://127.0.0.1:{hub.port}/{base}/api/{path}",
        headers={"Host": hub.host(person), "Authorization": f"token {TOKEN}"},
        validate_cert=False,  # the trial's own, self-signed
        connect_timeout=PATIENCE,
        request_timeout=PATIENCE,
        **options,
    )


async def call(hub: Hub, person: str, path: str, body: dict | None = None) -> Any:
    options = {} if body is None else {"method": "POST", "body": json.dumps(body)}
    reply = await AsyncHTTPClient().fetch(request(hub, person, path, **options))
    return json.loads(reply.body or "null")


async def run_cell(socket: WebSocketClientConnection, source: str) -> bool:
    header = {"msg_id": secrets.token_hex(8), "msg_type": "execute_request", "version": "5.3"}
    message = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
    content = {"code": source, "silent": False, "stop_on_error": False}
    await socket.write_message(json.dumps(message | {"content": content}))
    while (received := await socket.read_message()) is not None:
        # Binary messages carry the explorers' pictures.
        if isinstance(received, str) and (reply := json.loads(received))["channel"] == "shell":
            return reply["content"]["status"] == "ok"
    raise ConnectionError("the kernel's connection closed")


async def study(hub: Hub, person: str, language: str, lesson: str) -> tuple[float, float, float]:
    """Return the seconds of waiting for the server, of the lesson, and of CPU for the server."""
    user, start = f"users/{hub.account(person)}", time.monotonic()
    await call(hub, "", user, {})
    await call(hub, "", f"{user}/server", {})
    while not (state := await call(hub, "", user))["server"]:
        if not state["pending"]:
            raise RuntimeError("the server did not start")
        await asyncio.sleep(2)
    ready = time.monotonic()
    used = sum(sum(process.cpu_times()[:4]) for process in hub.processes(person))
    [path] = hub.home(person).glob(f"statkit-course/{language}/{lesson}*.ipynb")
    name = str(path.relative_to(hub.home(person)))
    cells = (await call(hub, person, f"contents/{name}"))["content"]["cells"]
    session = {"path": name, "type": "notebook", "kernel": {"name": "python3"}}
    kernel = (await call(hub, person, "sessions", session))["kernel"]["id"]
    address = request(hub, person, f"kernels/{kernel}/channels", "wss")
    with contextlib.closing(await websocket_connect(address)) as socket:
        for cell in (cell for cell in cells if cell["cell_type"] == "code"):
            may_fail = "raises-exception" in cell["metadata"].get("tags", [])
            if not await run_cell(socket, cell["source"]) and not may_fail:
                raise RuntimeError(f"cell {cell['id']} failed")
    return ready - start, time.monotonic() - ready, used


def usage(hub: Hub, person: str) -> tuple[float, float]:
    """A person's megabytes, with shared pages divided among their users, and seconds of CPU."""
    megabytes = seconds = 0.0
    for process in hub.processes(person):
        with contextlib.suppress(psutil.NoSuchProcess):
            megabytes += process.memory_full_info().pss / 2**20
            seconds += sum(process.cpu_times()[:4])
    return megabytes, seconds


async def measure(hub: Hub, people: list[str], lesson: str) -> int:
    AsyncHTTPClient.configure(None, max_clients=2 * len(people))
    languages = ["en", "sv", "ko"] * len(people)
    studies = [
        study(hub, p, language, lesson) for p, language in zip(people, languages, strict=False)
    ]
    limited = [asyncio.wait_for(each, PATIENCE) for each in studies]
    results = await asyncio.gather(*limited, return_exceptions=True)
    failures = [result for result in results if isinstance(result, BaseException)]
    times = [result for result in results if not isinstance(result, BaseException)]
    # Every kernel is still running, with all that the lesson made.
    megabytes, seconds = zip(*(usage(hub, person) for person in people), strict=True)
    print(
        f"{len(people)} students, lesson {lesson}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB; failures: {len(failures)}",
        *map(repr, failures),
        "\n| For one student | Median | Largest |\n|---|---|---|",
        sep="\n",
    )
    for name, values in {
        "Memory after the lesson, MiB": megabytes,
        "Processor time until the server is ready, s": [used for _wait, _lesson, used in times],
        "Processor time in all, s": seconds,
        "Wait for the server, s": [wait for wait, _lesson, _used in times],
        "Time to run the lesson, s": [lesson for _wait, lesson, _used in times],
    }.items():
        if values:
            print(f"| {name} | {statistics.median(values):.1f} | {max(values):.1f} |")
    return len(failures)


def main() -> None:
    parser = trial.arguments(__doc__)
    parser.add_argument("--students", type=int, default=30, help="%(default)s")
    args = parser.parse_args()
    people = [f"s{number}" for number in range(args.students)]
    with trial.installed(people, args.keep) as hub, hub.running(ACCESS):
        failures = asyncio.run(measure(hub, people, "10"))
        if failures:
            log = (hub.root / "state/hub.log").read_text(encoding="utf-8")
            print(*re.findall(r"(?m)^(?:\[[WEC] |[\w.]+Error).*", log), sep="\n", file=sys.stderr)
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
