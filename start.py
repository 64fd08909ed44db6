"""Set statkit up in a .venv beside this file, then open the course or run the tests.

python start.py [DIR] [--lang sv]    open the course in JupyterLab
python start.py test [OPTION ...]    run every test; the options go to pytest
"""

from __future__ import annotations

import contextlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Install statkit, unless this list of requirements has been installed before."""
    requirements = (ROOT / "pyproject.toml").read_bytes()
    receipt = VENV / f"installed{extras}.toml"
    if PYTHON.exists() and receipt.exists() and receipt.read_bytes() == requirements:
        return
    print(f"Installing into {VENV}. The first time, this takes a few minutes.", flush=True)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    if subprocess.call([PYTHON, "-m", "pip", "install", "-q", "-e", f".{extras}"], cwd=ROOT):
        sys.exit("The installation failed, as pip says above. Check the network and try again.")
    receipt.write_bytes(requirements)


def run(arguments: list[str], folder: Path) -> int:
    path = f"{PYTHON.parent}{os.pathsep}{os.environ.get('PATH', '')}"
    process = subprocess.Popen(
        [PYTHON, "-m", *arguments], cwd=folder, env=os.environ | {"PATH": path}
    )
    while True:
        # Ctrl+C reaches the program too, which decides for itself whether to stop.
        with contextlib.suppress(KeyboardInterrupt):
            return process.wait()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  (an older Python must get this far)
        sys.exit("statkit needs Python 3.11 or newer, from https://www.python.org/downloads/")
    if arguments[:1] == ["test"]:
        install("[test]")
        # A notebook's cells depend on each other, so each file stays with one worker.
        return run(["pytest", "-n", "auto", "--dist", "loadscope", *arguments[1:]], ROOT)
    install("")
    return run(["statkit", "lab", *arguments], Path.cwd())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
