"""Set statkit up in a .venv beside this file, then open the course or run the tests.

python start.py [DIR] [--lang sv]    open the course in JupyterLab
python start.py test [OPTION ...]    run every test; the options go to pytest
"""

from __future__ import annotations

import argparse
import ast
import contextlib
import importlib.util
import io
import json
import locale
import os
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LOG = VENV / "install.log"
LOCK = "constraints.txt"
LOCALES = {"en": "en", "sv": "sv|swedish", "ko": "ko|korean"}
UV_FOR_PIP = {
    "index-url": "UV_INDEX_URL",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "find-links": "UV_FIND_LINKS",
    "trusted-host": "UV_INSECURE_HOST",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "proxy": "ALL_PROXY",
}
translations: dict[str, str] = {}


def _(message: str, **values: object) -> str:
    return translations.get(message, message).format(**values)


def choose_language(arguments: list[str]) -> str:
    """The one asked for, or else last time's, or else the computer's."""
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", nargs="?", default="~/statkit-course")
    parser.add_argument("--lang", choices=LOCALES)
    asked = parser.parse_known_args(arguments)[0]
    wishes = [asked.lang]
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        record = Path(asked.folder).expanduser() / ".statkit.json"
        wishes.append(json.loads(record.read_bytes())["language"])
    wishes += [os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LANG")]
    with contextlib.suppress(ValueError):
        wishes.append(locale.getlocale()[0])  # on Windows, such as "Swedish_Sweden"
    for wish in wishes:
        for language, names in LOCALES.items():
            if re.match(f"({names})(?![a-z])", str(wish).lower()):
                return language
    return "en"


def speak(language: str) -> None:
    """Read the catalogue by hand, since nothing is installed yet."""
    for catalogue in ROOT.glob(f"statkit/locale/{language}/start.po"):
        pairs = re.findall(r'msgid (".+")\nmsgstr (".+")', catalogue.read_text(encoding="utf-8"))
        translations.update({json.loads(key): json.loads(text) for key, text in pairs})


def install(extras: str) -> None:
    """Install statkit, unless these requirements have been installed before."""
    requirements = (ROOT / "pyproject.toml").read_bytes() + (ROOT / LOCK).read_bytes()
    receipt = VENV / f"installed{extras}.txt"
    works = python_works()
    if works and receipt.exists() and receipt.read_bytes() == requirements:
        return
    print(_("Installing the course's programs in {folder}. This is done once.", folder=VENV))
    if not works:
        venv.create(VENV, clear=True, symlinks=os.name != "nt")
        with (VENV / "pyvenv.cfg").open("a") as settings:
            settings.write("relocatable = true\n")  # uv then writes commands that may be moved
    locked = ["--constraint", LOCK, "--only-binary", ":all:"]  # a student has no compiler
    wanted = [*locked, "--no-binary", "statkit-course", "-e", f".{extras}", "pip"]
    pip = find_pip()
    pip_install = [*pip, "install", "--no-user", "--no-input", "--disable-pip-version-check"]
    done = step(_("1/2 Fetching the installer"), [*pip_install, *locked, "uv"])
    if done or diagnose(read_log()) == no_wheel():
        title = _("2/2 Fetching Jupyter and the libraries")
        uv = [str(PYTHON), "-m", "uv", "pip", "install", "--python", str(PYTHON), *wanted]
        uv += ["--build-constraint", LOCK]
        if os.name == "nt":
            uv += ["--link-mode", "copy"]  # OneDrive refuses hard links
        # pip is slower, but knows ways to an index that uv does not.
        done = done and sys.getfilesystemencoding() == "utf-8"
        done = done and step(title, uv, as_pip_is_set_up(pip))
        building = {"PIP_BUILD_CONSTRAINT": LOCK}  # as an option, an older pip would refuse it
        done = done or step(_("Trying a slower way"), [*pip_install, *wanted], building)
    if not done:
        print(*read_log().splitlines()[-8:], sep="\n", file=sys.stderr)
        advice = _("Then start again. The whole report is in {log}", log=LOG)
        sys.exit(f"\n{_('The installation failed.')} {diagnose(read_log())} {advice}")
    point_at_clone()
    receipt.write_bytes(requirements)


def check_python() -> None:
    """Refuse a Python that the lock does not serve: see `tool.uv` in pyproject.toml."""
    computer, version = sysconfig.get_platform(), sys.version_info[:2]
    oldest, newest = ((3, 12), (3, 14)) if computer == "win-arm64" else ((3, 11), (3, 15))
    if oldest <= version <= newest and sys.maxsize > 2**32:
        return
    if version < (3, 11) or not python_works():  # a .venv keeps the Python that it was made with
        message = _(
            "statkit needs a 64-bit Python from {oldest} to {newest}, and this is {version}. "
            "Get one from https://www.python.org/downloads/ and start with that.",
            oldest="{}.{}".format(*oldest),
            newest="{}.{}".format(*newest),
            version="{}.{} ({})".format(*version, computer),
        )
        sys.exit(message)


def python_works() -> bool:
    try:
        return subprocess.run([PYTHON, "-c", ""], capture_output=True).returncode == 0
    except OSError:
        return False


def find_pip() -> list[str]:
    """Borrowing this Python's pip saves the seconds that it takes to install one."""
    borrowed = [sys.executable, "-m", "pip", "--python", str(PYTHON)]
    if importlib.util.find_spec("pip"):
        return borrowed
    if subprocess.run([PYTHON, "-m", "ensurepip"], capture_output=True).returncode:
        sys.exit(_("This Python has no pip. On Debian and Ubuntu: sudo apt install python3-venv"))
    return [str(PYTHON), "-m", "pip"]


def as_pip_is_set_up(pip: list[str]) -> dict[str, str]:
    """uv reads none of pip's settings, such as a university's own index or certificate."""
    utf8 = os.environ | {"PYTHONIOENCODING": "utf-8:replace"}
    listed = subprocess.run([*pip, "config", "list"], capture_output=True, env=utf8).stdout.decode()
    settings = {
        name: ast.literal_eval(value)
        for section in ("global", "install", ":env:")
        for name, value in re.findall(rf"(?m)^{section}\.([\w-]+)=(.*\S)", listed)
    }
    variables = {"UV_INDEX_STRATEGY": "unsafe-best-match"}  # pip's rule for several indexes
    for name in settings.keys() & UV_FOR_PIP.keys():
        separator = "," if name == "find-links" else " "
        variables[UV_FOR_PIP[name]] = separator.join(settings[name].split())
    if settings.get("no-index", "").lower() in ("1", "true", "yes", "on"):
        variables["UV_OFFLINE"] = "1"
    return variables


def step(title: str, command: list[str], variables: dict[str, str] | None = None) -> bool:
    """Run a command into the log, and show a dot for each second."""
    print(title, end=" ", flush=True)
    environment = os.environ | {"PYTHONIOENCODING": "utf-8:replace"} | (variables or {})
    with LOG.open("wb") as log:
        process = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=log, stderr=log)
        while process.returncode is None:
            print(end=".", flush=True)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(1)
    print()
    return process.returncode == 0


def read_log() -> str:
    return LOG.read_text(encoding="utf-8", errors="replace")


def diagnose(log: str) -> str:
    """The first cause that fits: pip ends with "no matching distribution" whatever went wrong."""
    causes = {
        "No space left|not enough space|quota exceeded": _("The disk is full. Free about 1 GB."),
        "Long Path|name too long|WinError 206": _(
            "The folder's path is too long. Move the folder nearer the top of the disk."
        ),
        r"Permission denied|Read-only file|WinError (5|32)\]": _(
            "A file is locked or read-only. Close Jupyter, or move the folder to one of your own."
        ),
        "CERTIFICATE|SSLError|TLS CA cert": _(
            "The package server's certificate was not accepted. Try another network, and check "
            "the computer's clock."
        ),
        "ConnectionError|ProxyError|Timeout|timed out|connection broken": _(
            "The package server cannot be reached. Check the network."
        ),
        "No matching distribution|ResolutionImpossible|requires a different Python": no_wheel(),
    }
    fitting = (advice for sign, advice in causes.items() if re.search(sign, log))
    return next(fitting, _("The lines above say why. Show them to your teacher."))


def no_wheel() -> str:
    return _(
        "The package server has no version of a package, named above, for Python {version} on "
        "this computer. Remove the folder .venv, and use another Python from python.org.",
        version=sys.version.split()[0],
    )


def point_at_clone() -> None:
    """The installer's .pth file spells out this folder's path, which breaks when it is moved, and
    which Python reads in the wrong encoding. A relative path has neither fault."""
    for path in VENV.glob("[Ll]ib/**/site-packages/*statkit_course.pth"):
        path.unlink()  # it may be a link into uv's cache
        path.write_text(os.path.relpath(ROOT, path.parent) + "\n", encoding="ascii")


def run(arguments: list[str], folder: Path, **variables: str) -> int:
    # iCloud marks the .pth file as hidden, and then Python skips it.
    for name, first in {"PATH": PYTHON.parent, "PYTHONPATH": ROOT}.items():
        variables[name] = os.pathsep.join(filter(None, [str(first), os.environ.get(name)]))
    command = [str(PYTHON), "-P", "-m", *arguments]
    process = subprocess.Popen(command, cwd=folder, env=os.environ | variables)
    while True:
        # Ctrl+C reaches the program too, which decides for itself whether to stop.
        with contextlib.suppress(KeyboardInterrupt):
            return process.wait()


def read_names_as_utf8(language: str) -> None:
    """Under an old Linux locale, Python and uv would each read "Åsa" their own way."""
    if sys.getfilesystemencoding() != "utf-8":
        with contextlib.suppress(UnicodeError):  # unless the name is as old as the locale
            os.fsencode(ROOT).decode()
            variables = {"LC_ALL": "C.UTF-8", "PYTHONUTF8": "1", "LANGUAGE": language}
            variables["PYTHONIOENCODING"] = sys.stdout.encoding
            os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | variables)


def main(arguments: list[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    testing = arguments[:1] == ["test"]
    language = "en" if testing else choose_language(arguments)
    speak(language)
    check_python()
    read_names_as_utf8(language)
    try:
        install("[test]" if testing else "")
    except OSError as error:
        sys.exit(f"{error}\n{_('The installation failed.')} {diagnose(str(error))}")
    except KeyboardInterrupt:
        return 130
    if testing:
        # uv compiles nothing, so the many kernels must be free to keep what they compile.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        # A notebook's cells depend on each other, so each file stays with one worker.
        # The slow browser tests come first by name, and reordered they would end the run alone.
        sharing = ["-n", "auto", "--dist", "loadscope", "--no-loadscope-reorder"]
        return run(["pytest", *sharing, *arguments[1:]], ROOT)
    return run(["statkit", "lab", *arguments], Path.cwd(), LANGUAGE=language)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
