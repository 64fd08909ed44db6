"""Making the whole site: the pages, the decks, and the course that runs in the browser."""

import html
import json
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import nbformat

from statkit.base.errors import StatkitError
from statkit.base.language import _, get_language
from statkit.course.build import notebook_path, stale_files
from statkit.course.plan import read_plan, read_text
from statkit.course.publishing.colab import checked_address, colab_copy
from statkit.course.publishing.deck import deck
from statkit.course.publishing.files import deliver, published_before, write
from statkit.course.publishing.front import Offer, course_title
from statkit.course.publishing.lite import build_lite, kernel_wheels, prepare_lite
from statkit.course.publishing.pages import Lessons, pages
from statkit.course.publishing.runtime import check_distribution, write_runtime
from statkit.course.publishing.scripting import FRONT_END, page_script
from statkit.course.publishing.sphinx_run import run_sphinx
from statkit.course.publishing.wheels import whole_course
from statkit.course.slides import built_slides
from statkit.course.source import lesson_paths
from statkit.course.speaking import speaking
from statkit.course.updating.folder import lessons_in, plan_of
from statkit.course.updating.stamps import stamp


def publish(lectures: Path, folder: Path, pyodide: Path | None = None, address: str = "") -> None:
    """Write the site from the built notebooks, which are not run again.

    With `pyodide`, the site holds Python itself. With its `address`, it has copies for Colab.
    """
    ours = published_before(folder)
    address = address and checked_address(address)
    if pyodide:
        check_distribution(pyodide)
    if stale := stale_files(lectures):
        print(_("Warning: the notebooks are behind their sources. {first}", first=stale[0]))
    with tempfile.TemporaryDirectory() as work:
        _make(Path(work, "site"), Path(work), lectures, pyodide, address)
        deliver(Path(work, "site"), folder, ours)
    print(_("The site is ready: {address}", address=(folder / "index.html").as_uri()))


def _make(site: Path, work: Path, lectures: Path, pyodide: Path | None, address: str) -> None:
    plan, built = read_plan(lectures), lectures.parent / "notebooks"
    course = {language: read_lessons(lectures, language) for language in plan.languages}
    first = plan.languages[0]
    has_others = len(lessons_in(built, first)) > len(plan.lessons)
    if has_others or plan_of(built) != {"name": plan.name, "languages": plan.languages}:
        raise StatkitError(_("{path} is stale. Run: statkit build", path=built))
    wheel = whole_course(site / "install")
    with ThreadPoolExecutor() as pool:
        jobs = []
        # There is one current language, so all that needs it stays in this thread.
        for language, lessons in course.items():
            target = site / language
            with speaking(language):
                offer = Offer(plan, wheel.name, address, write_decks(lectures, lessons, target))
                texts = pages(lectures, lessons, target, offer)
                _write_notebooks(lectures, lessons, target, address)
                title = html.escape(course_title(plan))
                jobs.append(partial(run_sphinx, texts, title, work / language, target))
        prepare_lite(built, work / "lite", site / "run", bool(pyodide))
        jobs.append(partial(build_lite, work / "lite"))
        jobs.append(partial(write_runtime, wheel, site / "python", pyodide, kernel_wheels()))
        for language, lessons in course.items():
            print(_("{language}: {n} lessons and decks", language=language, n=len(lessons)))
        for running in [pool.submit(job) for job in jobs]:
            running.result()
    front, base = read_text(site / first / "index.html"), f'<base href="{first}/index.html">'
    write(site / "index.html", front.replace("<head>", f"<head>{base}", 1))
    write(site / ".nojekyll", "")  # or GitHub Pages would leave out the _static folders


def read_lessons(lectures: Path, language: str) -> Lessons:
    names = [path.parent.name for path in lesson_paths(lectures)]
    return {name: _built(notebook_path(lectures, language, name)) for name in names}


def _built(path: Path) -> nbformat.NotebookNode:
    if not path.exists():
        raise StatkitError(_("{path} is missing. Run: statkit build", path=path))
    return nbformat.reads(read_text(path), 4)


def write_decks(lectures: Path, lessons: Lessons, target: Path) -> list[str]:
    """Write the current language's decks and what they share with its pages. Name the decks."""
    here = Path(__file__).parent
    for static in (here / "static", here.parents[1] / "plots/fonts"):
        shutil.copytree(static, target / "_static", dirs_exist_ok=True)
    shutil.copy(FRONT_END / "panel.css", target / "_static")
    write(target / "_static/live.js", page_script())
    names = [name for name in lessons if (lectures / name / "slides.md").exists()]
    course = course_title(read_plan(lectures))
    for name in names:
        slides = _built(built_slides(lectures, get_language(), name))
        write(target / f"{name}.slides.html", deck(slides, lessons[name], name, course, target))
    return names


def _write_notebooks(lectures: Path, lessons: Lessons, target: Path, address: str) -> None:
    for name, lesson in lessons.items():
        built = json.loads(notebook_path(lectures, get_language(), name).read_bytes())
        stamped = stamp(built, f"{get_language()}/{name}.ipynb")  # so an upload is known again
        write(target / f"{name}.ipynb", json.dumps(stamped, ensure_ascii=False))
        if address:
            write(target / f"{name}.colab.ipynb", nbformat.writes(colab_copy(lesson, address)))
