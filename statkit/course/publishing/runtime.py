"""The site's `python` folder: which Pyodide runs the course, and with which packages."""

import gzip
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from packaging.utils import parse_wheel_filename

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.course.publishing import wheels
from statkit.course.publishing.files import write

VERSION, ABI = "314.0.3", "2026_0"  # the Pyodide that the tests run
OFFICIAL_ADDRESS = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
# These come from Pyodide, with all that they need. Every other package is repacked from this
# machine, so a new dependency must be listed here if it cannot run without compiled code.
FROM_PYODIDE = ["numpy", "scipy", "pandas", "matplotlib", "pillow", "ipython", "traitlets"]
FROM_PYODIDE += ["micropip", "packaging", "lxml", "python-calamine"]
_EXCEL = "python-calamine"
_LOCK = "pyodide-lock.json"
_CORE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]
_BROWSER = Path(__file__).parent / "browser"


def check_distribution(folder: Path) -> None:
    try:
        abi = _read_lock(folder)["info"]["abi_version"]
    except (OSError, ValueError, KeyError, TypeError):
        abi = None
    if abi != ABI or not all((folder / name).is_file() for name in _CORE):
        raise StatkitError(
            _(
                "{path} does not hold Pyodide {version}. Unpack that release, and name the "
                "folder that has pyodide-lock.json in it.",
                path=folder,
                version=VERSION,
            )
        )


def write_runtime(course: Path, target: Path, pyodide: Path | None, kernel: list[Path]) -> None:
    """`course` and `kernel` are wheels, ours and JupyterLite's. `pyodide` is copied in too."""
    shutil.copytree(_BROWSER, target, ignore=shutil.ignore_patterns("__*"))
    # A browser may go on for days with the python.js that it has cached, and one asks for this.
    write(target / "sitecustomize.py", "def bytecode_to_keep(): pass")
    requirements = wheels.library_alone(course, target)
    for name in wheels.needed(requirements, FROM_PYODIDE) - set(FROM_PYODIDE):
        wheels.repack(name, target)
    for wheel in kernel:
        shutil.copy(wheel, target)
    settings: dict[str, Any] = {"pyodide": OFFICIAL_ADDRESS, "version": VERSION, "packages": {}}
    if pyodide:
        settings = _copy_distribution(pyodide, target)
    for wheel in sorted(target.glob("*.whl")):
        settings["packages"][parse_wheel_filename(wheel.name)[0]] = wheels.describe(wheel)
    write(target / "packages.json", json.dumps(settings | {"fromPyodide": FROM_PYODIDE}, indent=1))


def _copy_distribution(source: Path, target: Path) -> dict[str, Any]:
    """Copy what the course uses, in the form that downloads fastest. Return its settings."""
    own = target / "pyodide"
    own.mkdir()
    for name in _CORE:
        shutil.copyfile(source / name, own / name)
    wasm = own / "pyodide.asm.wasm"  # a plain host would send all its 10 MB
    Path(f"{wasm}.gzip").write_bytes(gzip.compress(wasm.read_bytes(), compresslevel=6, mtime=0))

    lock = _read_lock(source)
    if not (source / lock["packages"][_EXCEL]["file_name"]).exists():
        del lock["packages"][_EXCEL]
        _download(_EXCEL, target)  # its makers publish a wheel of their own
    used = lock["packages"] = _used(lock["packages"], source)
    scipy = wheels.split(source / used.pop("scipy")["file_name"], "scipy", target)
    for package in used.values():
        shutil.copyfile(source / package["file_name"], own / package["file_name"])
    write(own / _LOCK, json.dumps(lock))
    version = wheels.checksum(own / _LOCK) + wheels.checksum(own / "pyodide.mjs")
    return {"pyodide": "pyodide/", "version": version, "gzip": True, "packages": scipy}


def _used(packages: dict[str, dict], source: Path) -> dict[str, dict]:
    used, waiting = {}, [name for name in FROM_PYODIDE if name in packages]
    while waiting:
        if (name := waiting.pop().replace("_", "-")) not in used:
            used[name] = packages[name]
            waiting += used[name]["depends"]
            wheel = source / used[name]["file_name"]
            if not wheel.exists() or wheels.checksum(wheel) != used[name]["sha256"]:
                raise StatkitError(
                    _("{path} is missing or damaged. Unpack the full Pyodide anew.", path=wheel)
                )
    return used


def _download(name: str, folder: Path) -> None:
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    command += [f"--platform=pyemscripten_{ABI}_wasm32", "--python-version=3.14", "--retries=0"]
    if subprocess.run([*command, "-d", str(folder), name], capture_output=True).returncode:
        warning = _(
            "Warning: neither that Pyodide nor pip has {name}, so the site cannot read Excel "
            "files. Use the full Pyodide.",
            name=name,
        )
        print(warning)


def _read_lock(folder: Path) -> dict:
    return json.loads((folder / _LOCK).read_bytes())
