"""The front page: what the course is, an explorer to try, and the three ways in."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from nbformat import NotebookNode

from statkit.base.language import _, get_language
from statkit.course.lesson import title
from statkit.course.plan import Plan
from statkit.course.publishing.cells import explorer_in, output_blocks
from statkit.course.publishing.lite import lesson_address
from statkit.course.publishing.scripting import where_work_is_kept
from statkit.course.updating.overview import as_markdown


@dataclass(frozen=True)
class Offer:
    """The course, the wheel to install, the site's address if known, and the decks' names."""

    plan: Plan
    wheel: str
    address: str
    decks: list[str]

    def links(self, name: str) -> list[str]:
        """The other forms of a lesson."""
        links = [f'<a href="{name}.slides.html">{_("Slides")}</a>'] if name in self.decks else []
        links.append(f'<a href="{name}.ipynb" download>{_("Notebook")}</a>')
        how = _("In Colab, choose File, Upload notebook.")
        colab = f'<a href="{name}.colab.ipynb" download title="{how}">Colab</a>'
        return [*links, colab] if self.address else links


def course_title(plan: Plan) -> str:
    return plan.name or _("Regression with statkit")


def run_link(name: str, label: str, look: str = "") -> str:
    return f'<a class="run {look}" href="{lesson_address(name)}">▶ {label}</a>'


def work_link() -> str:
    return f'<a class="run" href="{lesson_address("course")}&amp;work">{_("My work")}</a>'


def front_page(lessons: dict[str, NotebookNode], folder: Path, offer: Offer) -> str:
    about = _(
        "A course in regression, from a first straight line to additive models. You guess, "
        "calculate, move the sliders and have your answers checked. It runs in your browser, "
        "with nothing to install."
    )
    ways = [
        run_link(next(iter(lessons)), _("Run in the browser"), "button"),
        f'<a class="button" href="#install">{_("Install")}</a>',
        f'<a class="button" href="#teach">{_("Teach it")}</a>',
    ]
    if (folder / "practice").is_dir():
        ways.insert(1, f'<a class="button" href="practice.html">{_("Practice")}</a>')
    rows = [
        f"| [{title(lesson)}]({name}.html) | {run_link(name, _('Run'))} "
        f"| {' · '.join(offer.links(name))} |"
        for name, lesson in lessons.items()
    ]
    credit = _(
        "The course follows two lectures, credited in the [slide map](slide-map.html). "
        "The Swedish and Korean texts were written by a language model."
    )
    parts = [
        f"# {as_markdown(course_title(offer.plan))}",
        about,
        f'<p class="ways">{"".join(ways)}</p>',
    ]
    parts += [*_first_explorer(lessons, folder), f"## {_('Lessons')}"]
    parts += ["\n".join([f"| {_('Lesson')} | | |\n|---|---|---|", *rows]), credit]
    parts += [f"## {_('Where is my work kept?')}", where_work_is_kept(), work_link()]
    return "\n\n".join([*parts, *_install(offer), *_teach()])


def _first_explorer(lessons: dict[str, NotebookNode], folder: Path) -> list[str]:
    for name, lesson in lessons.items():
        for cell in lesson.cells:
            if (explorer := explorer_in(cell)) and not explorer["spec"].get("guess"):
                invitation = _("Try it. Python is downloaded when you first move a control.")
                return [invitation, *output_blocks(cell, name, folder)]
    return []


def _install(offer: Offer) -> list[str]:
    wheel = f"install/{quote(offer.wheel)}"
    text = _(
        "Installed, the course is faster, works offline and keeps your work in ordinary files. "
        "You need Python 3.11 or newer. [Download the course]({wheel}), open a terminal in the "
        "folder that it is in, and run:",
        wheel=f"../{wheel}",
    )
    commands = f"python -m pip install {offer.wheel}\npython -m statkit lab --lang {get_language()}"
    return ['<div id="install"></div>', f"## {_('Install')}", text, f"```text\n{commands}\n```"]


def _teach() -> list[str]:
    text = _(
        "Give your class the link to this page: they need no accounts, and you need no server. "
        "Each lesson has slides for a lecture hall, in which the explorers are live and a "
        "guess is answered at the next key press. The course's source also has graded "
        "assignments, which students can upload and solve here. With the source you can edit "
        "the lessons and publish your own site; its `docs` folder explains how."
    )
    return ['<div id="teach"></div>', f"## {_('Teach it')}", text]
