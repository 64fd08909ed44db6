"""The site's `run` folder: JupyterLite, with the lessons and a kernel that knows statkit."""

import json
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from statkit.base.errors import StatkitError
from statkit.base.language import _, get_language
from statkit.course.publishing.files import write
from statkit.course.publishing.scripting import lab_script
from statkit.course.updating.folder import course_notebooks, plan_of
from statkit.course.updating.stamps import stamp

_KERNEL = "jupyterlite-pyodide-kernel"
_EXTENSIONS = [_KERNEL, "jupyterlab-widgets", "anywidget"]
_KERNEL_WHEELS = ("ipykernel-", "piplite-", "pyodide_kernel-")
_JUPYTER = Path(__file__).parents[1] / "jupyter"  # what `statkit lab` adds to JupyterLab
_SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 3},
    "@jupyterlab/notebook-extension:tracker": {
        "autoStartDefaultKernel": True,
        "kernelShutdown": True,  # when its notebook is closed, since each takes much memory
    },
}


def lesson_address(name: str) -> str:
    """From a page in the current language."""
    return f"../run/lab/index.html?path={get_language()}/{name}.ipynb"


def kernel_wheels() -> list[Path]:
    return [path for path in _installed(_KERNEL, "*.whl") if path.name.startswith(_KERNEL_WHEELS)]


def prepare_lite(notebooks: Path, work: Path, target: Path, alone: bool) -> None:
    """A site that stands `alone` never turns to PyPI."""
    course = course_notebooks(notebooks)
    for name, notebook in course.items():
        write(work / "files" / name, _trusted(stamp(notebook, name)))
    extensions = [
        path.parent
        for name in _EXTENSIONS
        for path in _installed(name, "package.json")
        if "labextensions" in path.parts and "schemas" not in path.parts
    ]
    script = lab_script(list(course), plan_of(notebooks)["languages"])
    extensions += [*_JUPYTER.glob("labextensions/*"), _own_extension(work, script)]
    build = {
        "apps": ["lab"],
        "output_dir": str(target),
        "federated_extensions": [str(path) for path in extensions],
        "ignore_sys_prefix": ["federated_extensions"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
    }
    write(work / "jupyter_lite_config.json", json.dumps({"LiteBuildConfig": build}))
    write(work / "jupyter-lite.json", json.dumps(_page_settings(alone)))


def build_lite(work: Path) -> None:
    command = [sys.executable, "-m", "jupyterlite_core", "build"]
    built = subprocess.run(command, cwd=work, capture_output=True, text=True, errors="replace")
    if built.returncode:
        reason = (built.stdout + built.stderr)[-2000:]
        raise StatkitError(_("JupyterLite could not be built:\n{reason}", reason=reason))


def _trusted(notebook: dict) -> str:
    """JupyterLite has no signatures, and strips an output that is not marked as trusted."""
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell["metadata"]["trusted"] = True
    return json.dumps(notebook, ensure_ascii=False)


def _page_settings(alone: bool) -> dict:
    # The kernel does not install these itself if they are named here.
    present = ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"]
    kernel = {
        "pyodideUrl": "./../python/kernel.js",
        "disablePyPIFallback": alone,
        "loadPyodideOptions": {"packages": present},
    }
    settings = {
        "appName": "statkit",
        "faviconUrl": "data:,",  # JupyterLite's own weighs 300 KB
        "exposeAppInBrowser": True,
        # Reopening yesterday's tabs would start a Python for each.
        "enableMemoryStorage": True,
        "workspacesStorageDrivers": ["memoryStorageDriver"],
        "settingsOverrides": _SETTINGS,
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel},
    }
    return {"jupyter-lite-schema-version": 0, "jupyter-config-data": settings}


def _own_extension(work: Path, script: str) -> Path:
    build = {"load": "static/lab.js", "extension": "./extension"}
    package = {"name": "statkit-browser", "version": "1.0.0", "jupyterlab": {"_build": build}}
    write(work / "extension/package.json", json.dumps(package))
    write(work / "extension/static/lab.js", script)
    return work / "extension"


def _installed(distribution: str, pattern: str) -> list[Path]:
    files = metadata.files(distribution) or []
    return [Path(str(file.locate())).resolve() for file in files if file.match(pattern)]
