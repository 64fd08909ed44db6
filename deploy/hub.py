"""Install a JupyterHub for the course on this machine, and make its accounts. Run as root.

For Debian 12, Ubuntu 24.04 and later. Needs only the standard library.
"""

import argparse
import csv
import io
import json
import os
import pwd
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import accounts
from accounts import run

DEPLOY = Path(__file__).resolve().parent
CLONE = DEPLOY.parent
PACKAGES = {"bwrap": "bubblewrap", "socat": "socat", "npm": "npm"}
# The newest for the Node 18 of Debian 12. The date holds its own dependencies still.
PROXY = ["configurable-http-proxy@5.1.0", "--before=2027-01-01"]
DEFAULTS = {"idle_seconds": 3600, "inner_ports": [8081, 8001], "memory_mib": 3072, "disk_mib": 2048}
ADDRESS = {"url": "http://hub.localhost:8000", "certificate": None, "key": None}
PROGRAMS = "jupyterhub_config.py accounts.py limits.py sessions.py sandbox start-server"
SERVICE = """\
[Unit]
Description=JupyterHub for the regression course
After=network-online.target

[Service]
ExecStart={root}/env/bin/jupyterhub -f {root}/jupyterhub_config.py
WorkingDirectory={root}/state
Restart=on-failure
# One user's process running out of memory is no reason to stop the hub.
OOMPolicy=continue
MemoryMax=90%

[Install]
WantedBy=multi-user.target
"""


def install(args: argparse.Namespace) -> None:
    """Install the hub or, the next time, update it. Settings, accounts and the course are kept."""
    root, earlier = args.root, read_settings(args.root)
    settings = settings_for(args, earlier)
    teacher = settings["teacher"]
    check_machine(root)
    check_address(settings)
    if not earlier:
        accounts.check_new([teacher, settings["grader"]])
    print(f"Installing in {root}. The first time takes a few minutes.", file=sys.stderr)
    install_programs(root)

    for group in [settings["group"], *(accounts.role_group(settings, r) for r in accounts.STAFF)]:
        run("groupadd", *(["--force"] if earlier else []), group)
    if not earlier:
        with accounts.made([teacher], [settings["group"]]):
            options = ["--system", "--user-group", "--shell=/usr/sbin/nologin"]
            run("useradd", *options, settings["grader"])
    (root / "settings.json").write_text(json.dumps(settings, indent=2), encoding="utf-8")
    make_exchange(root, teacher)
    make_course(root, teacher)
    start = "restart statkit-hub" if earlier else f"enable --now {root}/statkit-hub.service"
    print(f"Run: systemctl {start}\nThen log in at {settings['url']}", file=sys.stderr)


def settings_for(args: argparse.Namespace, earlier: dict) -> dict:
    """What the options leave out stays as it was."""
    if not (earlier or args.teacher):
        sys.exit("Name the teacher's account with --teacher.")
    names = {"group": f"{args.name}-users", "grader": f"{args.name}-grader"}
    settings = DEFAULTS | ADDRESS | names | {"teacher": args.teacher} | earlier
    if args.teacher not in (None, settings["teacher"]):
        sys.exit(f"This hub's teacher is {settings['teacher']}. Leave out --teacher.")
    given = {
        "url": args.url and args.url.rstrip("/"),
        # A link is kept as a link, since renewing a certificate points it to a new file.
        "certificate": args.certificate and str(args.certificate.absolute()),
        "key": args.key and str(args.key.absolute()),
    }
    return settings | {name: value for name, value in given.items() if value}


def add(args: argparse.Namespace) -> None:
    """Give each person an account, or none of them if anything fails."""
    settings = read_settings(args.root)
    if not settings:
        sys.exit(f"There is no hub in {args.root}. Install it first, or name it with --root.")
    if bool(args.names) == bool(args.list):
        sys.exit("Give either names or --list.")
    if (args.list or args.role) and not (args.root / "accounts.py").exists():
        sys.exit("This hub is older than the clone. First run the install command again.")
    if args.list:
        return add_class(args.root, settings, args.list.resolve())
    groups = [settings["group"], *([accounts.role_group(settings, args.role)] if args.role else [])]
    with accounts.made(list(dict.fromkeys(args.names)), groups):
        return None


def add_class(root: Path, settings: dict, path: Path) -> None:
    """Make the accounts that a class list still lacks, and enter everyone in the gradebook."""
    reader = [root / "env/bin/python", "-I", "-X", "utf8", DEPLOY / "class_list.py", path]
    read = subprocess.run(reader, stdout=subprocess.PIPE)
    if read.returncode:
        sys.exit(1)
    names = dict.fromkeys(row["id"] for row in csv.DictReader(io.StringIO(read.stdout.decode())))
    known = accounts.students(settings)
    teacher = pwd.getpwnam(settings["teacher"])
    with (
        accounts.made([name for name in names if name not in known], [settings["group"]]),
        tempfile.NamedTemporaryFile(suffix=".csv") as roster,
    ):
        roster.write(read.stdout)
        roster.flush()
        os.fchown(roster.fileno(), teacher.pw_uid, teacher.pw_gid)
        # The course's settings are code of the teacher's, so root must not run them.
        run(
            *[root / "env/bin/statkit", "course", "roster", "course", roster.name],
            user=teacher.pw_uid,
            group=teacher.pw_gid,
            extra_groups=[],
            cwd=teacher.pw_dir,
            env={"HOME": teacher.pw_dir, "LANG": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            start_new_session=True,
        )


def read_settings(root: Path) -> dict:
    path = root / "settings.json"
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def check_machine(root: Path) -> None:
    if missing := [package for program, package in PACKAGES.items() if not shutil.which(program)]:
        sys.exit(f"First run: apt-get install python3-venv {' '.join(missing)}")
    if not re.fullmatch(r"[\w/.-]{1,80}", str(root)) or not open_to_others(root.parent):
        sys.exit("--root needs a short path without spaces, in a folder that everyone may enter.")
    if root.exists() and any(root.iterdir()) and not (root / "env" / "pyvenv.cfg").exists():
        sys.exit(f"{root} holds something else. Name a new folder with --root.")
    if open_to_others(CLONE):
        sys.exit(f"Students could read the solutions in this clone. Run: chmod o-rwx {CLONE}")


def open_to_others(folder: Path) -> bool:
    return all(each.exists() and each.stat().st_mode & 0o001 for each in [folder, *folder.parents])


def check_address(settings: dict) -> None:
    url = urlsplit(settings["url"])
    if url.scheme == "http" and url.port and (url.hostname or "").endswith(".localhost"):
        return
    files = [settings["certificate"], settings["key"]]
    if url.scheme != "https" or not all(files):
        sys.exit("Passwords need encryption. Give an https --url, a --certificate and its --key.")
    for file in files:
        if not Path(file).is_file():
            sys.exit(f"There is no file {file}. Check --certificate and --key.")


def install_programs(root: Path) -> None:
    # The system's Python, since every account and the sandbox must be able to read it.
    run("/usr/bin/python3", "-m", "venv", root / "env")
    lock = CLONE / "constraints.txt"
    locked = [root / "env/bin/pip", "install", "--quiet", "--constraint", lock]
    run(*locked, "pip")  # the system's may be too old for the next option
    run(*locked, "--build-constraint", lock, f"{CLONE}[hub]")
    run(root / "env/bin/pip", "uninstall", "--quiet", "--yes", "-r", DEPLOY / "unwanted.txt")
    run("npm", "install", "--loglevel=error", "--prefix", root, *PROXY)
    shutil.copytree(DEPLOY / "jupyter/everyone", root / "env/etc/jupyter", dirs_exist_ok=True)
    shutil.copytree(DEPLOY / "jupyter/teacher", root / "teacher", dirs_exist_ok=True)
    for name in PROGRAMS.split():
        shutil.copyfile(DEPLOY / name, root / name)
        (root / name).chmod(0o755)
    run("chmod", "-R", "go=rX", root / "env/etc", root / "teacher")  # whatever the clone's modes
    (root / "statkit-hub.service").write_text(SERVICE.format(root=root), encoding="utf-8")
    (root / "state").mkdir(mode=0o700, exist_ok=True)
    (root / "grader").mkdir(exist_ok=True)


def make_exchange(root: Path, teacher: str) -> None:
    # nbgrader wants everyone to write here. The sticky bits keep them off each other's folders.
    course = root / "exchange" / "regression"
    for folder, owner, mode in [
        (course.parent, "root", 0o1777),
        (course, teacher, 0o755),
        (course / "inbound", teacher, 0o3733),
    ]:
        folder.mkdir(exist_ok=True)
        shutil.chown(folder, owner, owner)
        folder.chmod(mode)


def make_course(root: Path, teacher: str) -> None:
    course = Path(pwd.getpwnam(teacher).pw_dir, "course")
    if not os.path.lexists(course):
        run(
            root / "env/bin/statkit", "course", "init", course, cwd=CLONE, stdout=subprocess.DEVNULL
        )
        run("chown", "-R", f"{teacher}:", course)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--root", type=Path, default="/srv/statkit-hub", help="%(default)s")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    installing = commands.add_parser("install", help=install.__doc__)
    installing.add_argument("--teacher", help="the name of a new account, the first time")
    installing.add_argument("--url", help=f"as last time, or else {ADDRESS['url']}")
    installing.add_argument("--certificate", type=Path, help="for the host and for *.host")
    installing.add_argument("--key", type=Path, help="the certificate's private key")
    installing.add_argument("--name", default="statkit", help="of the hub's group and grader")
    installing.set_defaults(run=install)
    adding = commands.add_parser("add", help=add.__doc__)
    adding.add_argument("names", nargs="*", metavar="NAME")
    either = adding.add_mutually_exclusive_group()
    either.add_argument("--list", type=Path, metavar="FILE", help="a class list, instead of names")
    either.add_argument("--role", choices=accounts.STAFF, help="if they are not students")
    adding.set_defaults(run=add)
    args = parser.parse_args()
    if os.geteuid():
        sys.exit("This makes accounts, so it needs root. Run it with sudo.")
    os.umask(0o022)
    for ending in (signal.SIGTERM, signal.SIGHUP):  # like Ctrl+C, these undo a half-made class
        signal.signal(ending, signal.default_int_handler)
    args.root = args.root.resolve()
    args.run(args)


if __name__ == "__main__":
    main()
