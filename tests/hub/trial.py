"""A throwaway hub on loopback, installed as a real one is, for `prove.py` and `load.py`."""

import argparse
import contextlib
import json
import os
import pwd
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import psutil

CLONE = Path(__file__).resolve().parents[2]


@dataclass
class Hub:
    root: Path
    prefix: str  # of every account and group that the trial makes
    port: int
    clone: Path  # a private copy
    passwords: dict[str, str] = field(default_factory=dict)

    def account(self, person: str) -> str:
        return f"{self.prefix}-{person}"

    def people(self) -> list[str]:
        names = [account.pw_name for account in pwd.getpwall()]
        return [n.removeprefix(self.account("")) for n in names if n.startswith(self.account(""))]

    def home(self, person: str) -> Path:
        return Path(pwd.getpwnam(self.account(person)).pw_dir)

    def host(self, person: str = "") -> str:
        return f"{self.account(person) + '.' if person else ''}hub.localhost:{self.port}"

    def processes(self, person: str) -> list[psutil.Process]:
        everyone = psutil.process_iter(["username", "status"])
        own = [each for each in everyone if each.info["username"] == self.account(person)]
        return [each for each in own if each.info["status"] != psutil.STATUS_ZOMBIE]

    def manage(self, *arguments: str | Path) -> subprocess.CompletedProcess:
        """Run hub.py, and keep the passwords that it prints."""
        command = [sys.executable, self.clone / "deploy/hub.py", "--root", self.root, *arguments]
        done = subprocess.run(command, capture_output=True, text=True)
        self.passwords |= dict(line.split() for line in done.stdout.splitlines())
        return done

    def install(self, *options: str) -> None:
        if (done := self.manage("install", *options)).returncode:
            sys.exit(done.stderr)

    def start_as(self, person: str, *command: str, cwd: str = "") -> subprocess.Popen:
        """Start a command as that person, outside their server."""
        home, name = self.home(person), self.account(person)
        environment = {
            "HOME": str(home),
            "PATH": f"{self.root}/env/bin:/usr/bin",
            "LANG": "C.UTF-8",
            "JUPYTERHUB_USER": name,
        }
        options = {"user": name, "group": name, "extra_groups": [], "env": environment}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        limited = ["prlimit", f"--data={2 * 2**30}", *command]  # as their server is
        return subprocess.Popen(limited, cwd=home / cwd, **pipes, **options)

    def run_as(self, person: str, *command: str, cwd: str = "") -> subprocess.CompletedProcess:
        process = self.start_as(person, *command, cwd=cwd)
        output = process.communicate()
        return subprocess.CompletedProcess(command, process.returncode, *output)

    @contextlib.contextmanager
    def running(self, extra_config: str = "", **changed: object) -> Iterator[None]:
        path = self.root / "settings.json"
        usual = path.read_bytes()
        path.write_text(json.dumps(json.loads(usual) | changed), encoding="utf-8")
        state = self.root / "state"
        unit = (self.root / "statkit-hub.service").read_text(encoding="utf-8")
        command = re.findall(r"ExecStart=(.*)", unit)[0].split()
        if extra_config:
            config = f"load_subconfig('{command[-1]}')\n{extra_config}"
            (state / "trial.py").write_text(config, encoding="utf-8")
            command[-1] = "trial.py"
        # As systemd starts it: with no terminal, a bare environment, and its output in a log.
        bare = {"env": {"PATH": "/usr/sbin:/usr/bin", "LANG": "C.UTF-8"}, "start_new_session": True}
        with (state / "hub.log").open("wb") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            process = subprocess.Popen(command, cwd=state, **streams, **bare)
        try:
            while b"JupyterHub is now running" not in (state / "hub.log").read_bytes():
                if process.poll() is not None:
                    raise RuntimeError("The hub did not start.")
                time.sleep(0.5)
            yield
        except Exception:
            print((state / "hub.log").read_text(encoding="utf-8")[-4000:], file=sys.stderr)
            raise
        finally:
            process.terminate()
            process.wait(120)
            path.write_bytes(usual)


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="reuse the programs in DIR")
    return parser


@contextlib.contextmanager
def installed(students: list[str], keep: Path | None) -> Iterator[Hub]:
    """Install a hub with these students and a teacher, and remove it all afterwards."""
    if os.geteuid():
        sys.exit("This makes accounts, so it needs root. Run it with sudo.")
    if keep and (keep / "settings.json").exists():
        sys.exit(f"{keep} holds a hub. Give --keep a folder of its own.")
    # Clean up after either. A background job ignores SIGINT, and so would the hub's services.
    for ending in (signal.SIGTERM, signal.SIGINT):
        signal.signal(ending, signal.default_int_handler)
    prefix = f"sktrial{secrets.token_hex(3)}"
    public, *inner = _free_ports(3)
    root = keep.resolve() if keep else Path("/var/tmp", prefix)
    with tempfile.TemporaryDirectory() as private:
        hub = Hub(root, prefix, public, Path(private, "clone"))
        try:
            _install(hub, students)
            settings = json.loads((hub.root / "settings.json").read_text(encoding="utf-8"))
            settings["inner_ports"] = inner
            (hub.root / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
            yield hub
        finally:
            _remove_accounts(hub)
            if not keep:
                shutil.rmtree(hub.root, ignore_errors=True)
            elif (hub.root / "settings.json").exists():
                (hub.root / "settings.json").unlink()
                for folder in ("state", "exchange"):
                    shutil.rmtree(hub.root / folder, ignore_errors=True)


def _install(hub: Hub, students: list[str]) -> None:
    certificate, key = hub.clone.with_name("certificate"), hub.clone.with_name("key")
    shutil.copytree(CLONE, hub.clone, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    openssl = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=hub.localhost"
    subprocess.run(
        [*openssl.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True
    )
    names = ["--teacher", hub.account("teacher"), "--name", hub.prefix]
    files = [f"--certificate={certificate}", f"--key={key}"]
    hub.install(*names, *files, f"--url=https://{hub.host()}")
    if (done := hub.manage("add", *map(hub.account, students))).returncode:
        sys.exit(done.stderr)


def _remove_accounts(hub: Hub) -> None:
    for person in hub.people():
        left = hub.processes(person)
        for process in left:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(left, timeout=10)
        subprocess.run(["userdel", "--remove", hub.account(person)], capture_output=True)
    for group in ("users", "teachers", "assistants"):
        subprocess.run(["groupdel", hub.account(group)], capture_output=True)
    if left_over := hub.people():
        print("Could not remove these accounts:", *map(hub.account, left_over), file=sys.stderr)


def _free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as stack:
        servers = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]
