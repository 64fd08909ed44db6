"""What the site's two patches.js rely on, looked up in the other projects' code.

When one of these fails, read the named file: the patch must follow it, or is no longer needed.
"""

import json
import tarfile
import zipfile
from importlib.resources import files

import pytest

from statkit.course.publishing.lite import kernel_wheels
from tests.browser.site import find_pyodide

JUPYTERLITE = [
    ("register", "bootstrap.js", "window._JUPYTERLAB[scope]"),
    ("configure", "coreutils/lib/pageconfig.js", "getElementById('jupyter-config-data')"),
    ("filesWithinReach", "packages/apputils/lib/tokens.js", "const IServiceWorkerManager ="),
    ("startKernelsSafely", "services/lib/session/client.js", "find((s) => s.name === name)"),
    ("beforeOpening", "docregistry/lib/context.js", "type: this._factory.contentType"),
    ("beforeOpening", "docregistry/lib/context.js", "this._manager.contents.get(path, opts)"),
    ("aroundSaving", "docmanager/lib/savehandler.js", ".save()"),
    ("beforeUploading", "filebrowser/lib/model.js", "const format = 'base64'"),
    ("beforeUploading", "filebrowser/lib/model.js", "lastChunk ? -1 : end / CHUNK_SIZE"),
    ("beforeDiscarding", "docmanager/lib/manager.js", "this.services.contents.delete(path)"),
    ("beforeDiscarding", "docregistry/lib/context.js", "contents.restoreCheckpoint(path,"),
    ("publishedTimes", "services/lib/contents/drive.js", "'api/contents', path, contentsAllJson"),
    ("KERNEL_PATCHES", "services/lib/kernel/client.js", "_cancelReason.set(mutex, 'error')"),
    ("addToTopBar", "application/lib/shell.js", "id = 'jp-top-panel'"),
]


@pytest.fixture(scope="module")
def sources():
    (path,) = (path for path in files("jupyterlite_core").iterdir() if path.name.endswith(".tgz"))
    found = []
    with tarfile.open(path) as archive:
        for member in (member for member in archive if member.name.endswith(".js.map")):
            mapped = json.load(archive.extractfile(member))
            found += zip(mapped["sources"], mapped["sourcesContent"], strict=True)
    return found


@pytest.mark.parametrize(("patch", "file", "words"), JUPYTERLITE)
def test_jupyterlite_is_as_a_patch_expects(sources, patch, file, words):
    assert any(file in name and words in text for name, text in sources), (
        f"JupyterLite's {file} no longer has {words!r}. See {patch} in patches.js."
    )


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("__init__.py", "\nipython_shell = "),
        ("__init__.py", "\nkernel_instance = "),
        ("kernel.py", "async def run(self, code):"),
        ("kernel.py", 'results["traceback"]'),
    ],
)
def test_the_kernel_is_as_its_patches_expect(file, words):
    (wheel,) = (path for path in kernel_wheels() if path.name.startswith("pyodide_kernel"))
    found = words in zipfile.Path(wheel, f"pyodide_kernel/{file}").read_text()
    assert found, f"pyodide_kernel's {file} no longer has {words!r}. See KERNEL_PATCHES."


@pytest.mark.parametrize(
    ("patch", "file", "words"),
    [
        ("fetchingFrom", "pyodide.mjs", "response:fetch("),
        ("markAsLoaded", "pyodide.asm.mjs", '"default channel"'),
    ],
)
def test_pyodide_is_as_a_patch_expects(patch, file, words):
    found = words in (find_pyodide() / file).read_text(encoding="utf-8")
    assert found, f"Pyodide's {file} no longer has {words!r}. See {patch} in browser/patches.js."
