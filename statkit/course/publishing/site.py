"""Making the whole site, and moving it into its folder without harming other files there."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from statkit.base.errors import StatkitError, listed
from statkit.base.language import LANGUAGES, _
from statkit.course.build import notebook_path, stale_files
from statkit.course.publishing.deck import deck
from statkit.course.publishing.pages import course_title, pages
from statkit.course.source import lesson_paths, read_text
from statkit.course.speaking import speaking

RECORD = ".statkit-site"  # lists the files that were published, the only ones we may replace
_FRONT_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>statkit</title>
<link rel="stylesheet" href="en/_static/course.css">
<body class="front">
<h1>statkit</h1>
{links}
</body>
</html>
"""


def publish(lectures: Path, folder: Path) -> None:
    """Write the site and the decks from the built notebooks. Nothing is run."""
    ours = _published_before(folder)
    if stale := stale_files(lectures):
        print(_("Warning: the notebooks are behind their sources. {first}", first=stale[0]))
    with tempfile.TemporaryDirectory() as work:
        site = Path(work, "site")
        links = []
        for language in LANGUAGES:
            notebooks = _read_notebooks(lectures, language)
            with speaking(language):
                _write_sources(lectures, notebooks, language, Path(work, language), site / language)
                title = course_title()
            _run_sphinx(language, title, Path(work, language), site / language)
            label = f"{LANGUAGES[language]}: {title}"
            links.append(f'<p lang="{language}"><a href="{language}/index.html">{label}</a></p>')
            print(_("{language}: {n} lessons and decks", language=language, n=len(notebooks)))
        _write(site / "index.html", _FRONT_PAGE.format(links="\n".join(links)))
        _write(site / ".nojekyll", "")  # or GitHub Pages would leave out the _static folders
        _deliver(site, folder, ours)
    print(_("The site is ready: {address}", address=(folder / "index.html").as_uri()))


def _read_notebooks(lectures: Path, language: str) -> dict[str, NotebookNode]:
    notebooks = {}
    for lesson in lesson_paths(lectures):
        path = notebook_path(lectures, language, lesson.parent.name)
        if not path.exists():
            raise StatkitError(_("{path} is missing. Run: statkit build", path=path))
        notebooks[path.stem] = nbformat.reads(read_text(path), 4)
    return notebooks


def _write_sources(
    lectures: Path, notebooks: dict[str, NotebookNode], language: str, sources: Path, target: Path
) -> None:
    for name, text in pages(lectures, notebooks, target).items():
        _write(sources / f"{name}.md", text)
    for name, notebook in notebooks.items():
        _write(target / f"{name}.slides.html", deck(notebook, name, language, target))
        shutil.copyfile(notebook_path(lectures, language, name), target / f"{name}.ipynb")


def _run_sphinx(language: str, title: str, sources: Path, target: Path) -> None:
    """In a process of its own, since Sphinx keeps to the first language that it is given."""
    command = [sys.executable, "-m", "sphinx", "-q", "-c", str(Path(__file__).parent)]
    for setting in (f"language={language}", f"project={title}", f"html_title={title}"):
        command += ["-D", setting]
    if subprocess.run([*command, "-d", str(sources / ".cache"), sources, target]).returncode:
        raise StatkitError(_("Sphinx could not make the site; its reason is printed above."))


def _published_before(folder: Path) -> set[str]:
    if (folder / RECORD).is_file():
        return set(read_text(folder / RECORD).splitlines())
    if folder.exists() and (folder.is_file() or any(p.name != ".git" for p in folder.iterdir())):
        raise StatkitError(
            _("{path} holds something other than this site. Name a new folder.", path=folder)
        )
    return set()


def _deliver(site: Path, folder: Path, ours: set[str]) -> None:
    new, present = _files(site), _files(folder)
    if theirs := sorted((new & present) - ours):
        raise StatkitError(
            _(
                "The site would replace your own {names} in {path}. Move them first.",
                names=listed(theirs),
                path=folder,
            )
        )
    # Recorded first, so that an interrupted run leaves a folder that the next one accepts.
    _write(folder / RECORD, "\n".join(sorted(new | ours)))
    shutil.copytree(site, folder, dirs_exist_ok=True)
    for name in (ours & present) - new:
        (folder / name).unlink()
    _write(folder / RECORD, "\n".join(sorted(new)))


def _files(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
