"""Wheels for the browser, packed from what is installed here, so that no network is needed."""

import base64
import hashlib
import re
import zipfile
from collections import defaultdict
from collections.abc import Container
from email import message_from_bytes
from importlib import metadata
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from statkit.course.version import RELEASE

COURSE = "statkit-course"
# One name for every edition, so that a Colab copy from last week still finds it.
LIBRARY_WHEEL = f"statkit_course-{RELEASE}-py3-none-any.whl"
_CLONE = Path(__file__).parents[3]
_LEFT_OUT = re.compile(r"statkit/course/publishing/|.*\.ipynb$")
_BROWSER = {"sys_platform": "emscripten", "python_version": "3.14", "extra": ""}
_JUPYTER_ITSELF = ("jupyter", "notebook", "widgetsnbextension", "ipykernel", "nbformat")
_WHEEL = b"Wheel-Version: 1.0\nGenerator: statkit\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def whole_course(folder: Path) -> Path:
    """The wheel that students install. The assignments are not in it."""
    folder.mkdir(parents=True)
    if not (_CLONE / "pyproject.toml").is_file():
        return repack(COURSE, folder)
    return Path(next(WheelBuilder(str(_CLONE)).build(directory=str(folder))))


def library_alone(whole: Path, folder: Path) -> list[Requirement]:
    """Pack the course for a kernel, without notebooks or Jupyter. Return what it requires."""
    with zipfile.ZipFile(whole) as wheel:
        files = {name: wheel.read(name) for name in wheel.namelist()}
    found = {Path(name).name: data for name, data in files.items() if ".dist-info/" in name}
    requirements = _for_a_kernel(message_from_bytes(found["METADATA"]).get_all("Requires-Dist"))
    lines = ["Metadata-Version: 2.1", f"Name: {COURSE}", f"Version: {RELEASE}"]
    lines += [f"Requires-Dist: {requirement}" for requirement in requirements]
    library = {
        name: data
        for name, data in files.items()
        if name.startswith("statkit/") and not _LEFT_OUT.match(name)
    }
    info = LIBRARY_WHEEL.replace("-py3-none-any.whl", ".dist-info")
    library[f"{info}/METADATA"] = "\n".join([*lines, ""]).encode()
    library[f"{info}/LICENSE"] = found["LICENSE"]
    _pack(library, info, folder)
    return requirements


def needed(requirements: list[Requirement], provided: Container[str]) -> set[str]:
    """The names of these packages and all that they need, not looking into the provided ones."""
    names: set[str] = set()
    waiting = list(requirements)
    while waiting:
        if (name := canonicalize_name(waiting.pop().name)) not in names:
            names.add(name)
            waiting += [] if name in provided else _for_a_kernel(metadata.requires(name))
    return names


def repack(name: str, folder: Path) -> Path:
    """An installed package's Python source, data and licence, without its compiled speed-ups."""
    files = {
        path.as_posix(): path.read_binary()
        for path in metadata.files(name) or []
        if path.parts[0] != ".." and "tests" not in path.parts and _portable(Path(path))
    }
    info = next(path for path in files if path.endswith(".dist-info/METADATA")).split("/")[0]
    return _pack(files, info, folder)


def split(wheel: Path, package: str, folder: Path) -> dict[str, dict]:
    """Give each public subpackage an archive of its own. Return their entries, by module."""
    parts: dict[str, dict[str, bytes]] = defaultdict(dict)
    with zipfile.ZipFile(wheel) as archive:
        for name in (name for name in archive.namelist() if "/tests/" not in name):
            inside = re.match(rf"{package}/[a-z]\w*(?=/)", name)
            parts[inside[0].replace("/", ".") if inside else package][name] = archive.read(name)
    return {
        module: describe(_zip(files, folder / f"{module}.zip")) | {"imports": [module]}
        for module, files in parts.items()
    }


def describe(wheel: Path) -> dict:
    """A wheel's entry in the list of packages, in the form of Pyodide's lock file."""
    with zipfile.ZipFile(wheel) as archive:
        modules = {name.split("/")[0] for name in archive.namelist() if name.endswith(".py")}
    return {
        "file_name": wheel.name,
        "sha256": checksum(wheel),
        "imports": sorted(module.removesuffix(".py") for module in modules),
        "depends": [],
    }


def checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _for_a_kernel(lines: list[str] | None) -> list[Requirement]:
    return [
        requirement
        for requirement in map(Requirement, lines or [])
        if not requirement.name.startswith(_JUPYTER_ITSELF)
        and (not requirement.marker or requirement.marker.evaluate(_BROWSER))
    ]


def _portable(path: Path) -> bool:
    local = path.name in ("RECORD", "INSTALLER", "REQUESTED", "direct_url.json")
    return not local and path.suffix not in (".pyc", ".so", ".pyd", ".map")


def _pack(files: dict[str, bytes], info: str, folder: Path) -> Path:
    files = dict(sorted((files | {f"{info}/WHEEL": _WHEEL}).items()))
    record = [f"{name},sha256={_digest(data)},{len(data)}" for name, data in files.items()]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,", ""]).encode()
    return _zip(files, folder / f"{info.removesuffix('.dist-info')}-py3-none-any.whl")


def _zip(files: dict[str, bytes], path: Path) -> Path:
    """The same files give the same bytes, so that browsers keep what has not changed."""
    with zipfile.ZipFile(path, "w") as wheel:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return path


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
