"""Make an nbgrader course from the assignments' sources."""

import shutil
from pathlib import Path

import nbformat
from traitlets.config import Config, PyFileConfigLoader

from statkit.base.errors import StatkitError
from statkit.base.language import LANGUAGES, _
from statkit.course.glossary import Term, read_glossary
from statkit.course.grading.assignment import teachers_notebook
from statkit.course.grading.settings import HUB_CONFIG
from statkit.course.plan import read_plan
from statkit.course.source import find_lectures, read_source

CONFIG = '''\
"""nbgrader's settings for this course. Put your own at the end."""

from pathlib import Path

from statkit.course.grading.settings import configure

c = get_config()
configure(c, Path(__file__).resolve().parent)

c.RunApart.cell_seconds = 30
c.RunApart.notebook_seconds = 300
c.RunApart.megabytes = 2048
'''


def init(root: Path) -> list[str]:
    """Make a course of the clone's assignments, in a new or empty folder."""
    if root.exists() and any(root.iterdir()):
        raise StatkitError(_("{path} is not empty. Choose a new folder for the course.", path=root))
    folders = sorted(path.parent for path in find_lectures().glob("assignments/*/assignment.py"))
    if not folders:
        raise StatkitError(_("There are no assignments here. Run this in a clone of the course."))
    names = _write(root, folders, read_plan(find_lectures()).languages)
    root.chmod(0o700)  # it holds solutions and grades
    (root / "nbgrader_config.py").write_text(CONFIG, encoding="utf-8")
    if not HUB_CONFIG.exists():
        (root / "exchange").mkdir()
        (root / "exchange").chmod(0o777)  # as nbgrader demands; the course itself is private
    return names


def add(root: Path, folder: Path) -> list[str]:
    """Add an assignment from any folder, in each language that it has."""
    read_config(root)
    return _write(root, [folder], list(LANGUAGES))


def read_config(root: Path) -> Config:
    """Read a course's settings, over those of the hub if there is one."""
    own = root / "nbgrader_config.py"
    if not own.is_file():
        raise StatkitError(
            _("{path} is not a course. Make one with: statkit course init", path=root)
        )
    config = Config()
    for path in (HUB_CONFIG, own):
        if path.exists():
            config.merge(PyFileConfigLoader(str(path)).load_config())
    return config


def _write(root: Path, folders: list[Path], languages: list[str]) -> list[str]:
    glossary = _glossary()
    notebooks = {}
    for folder in folders:  # all are read first, so that a faulty source leaves nothing behind
        source = read_source(folder / "assignment.py")
        for language in languages:
            target = root / "source" / f"{folder.name}-{language}"
            if target.exists():
                raise StatkitError(_("{path} exists. Move it away to make it anew.", path=target))
            if language == source.language or source.translation(language).exists():
                notebooks[folder, target] = teachers_notebook(source, language, glossary)

    (root / "rehearsal").mkdir(parents=True, exist_ok=True)
    for (folder, target), nb in notebooks.items():
        target.mkdir(parents=True)
        nbformat.write(nb, target / f"{folder.name}.ipynb")
        if (folder / "data").is_dir():
            shutil.copytree(folder / "data", target / "data")
        if (folder / "trials.toml").exists():  # not under source/, whose files are all released
            shutil.copyfile(folder / "trials.toml", root / "rehearsal" / f"{folder.name}.toml")
    return [target.name for _folder, target in notebooks]


def _glossary() -> list[Term]:
    try:
        lectures = find_lectures()
    except StatkitError:  # on a hub there is no clone, and the terms go unglossed
        return []
    return read_glossary(lectures / "glossary.toml")
