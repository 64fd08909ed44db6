"""The `statkit` command.

Each command imports its own module when it runs, so `statkit lab` needs no teacher's tools.
"""

import argparse
import io
import os
import secrets
import sys
from collections.abc import Sequence
from importlib.metadata import version
from itertools import product
from pathlib import Path

from statkit.base.errors import StatkitError
from statkit.base.language import LANGUAGES, _, set_language


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit code."""
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Windows pipe may be unable to carry Hangul, which is no reason to stop.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    # Messages follow gettext's LANGUAGE variable, until a command knows better.
    if (language := os.environ.get("LANGUAGE", "")[:2]) in LANGUAGES:
        set_language(language)
    try:
        args = _parser(with_grading="course" in argv[:1]).parse_args(argv)
        return args.run(args) or 0
    except (StatkitError, OSError) as refusal:
        print(f"statkit: {refusal}", file=sys.stderr)
    except ModuleNotFoundError as missing:
        advice = _(
            "This command needs '{module}', one of the teacher's tools. "
            'In a clone of the course, run: python -m pip install -c constraints.txt -e ".[teach]"',
            module=missing.name,
        )
        print(f"statkit: {advice}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1


def _parser(with_grading: bool) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="statkit", description="A regression course for Jupyter.")
    parser.add_argument("--version", action="version", version=version("statkit-course"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose)

    lab = command("lab", "copy the course, keeping your edits, and open it in JupyterLab")
    lab.add_argument("folder", nargs="?", type=Path, metavar="DIR", help="~/statkit-course")
    lab.add_argument("--lang", choices=LANGUAGES, help="as last time, or else the course's first")
    lab.add_argument("--no-launch", action="store_true", help="only copy")
    lab.set_defaults(run=_lab)

    build = command("build", "turn lectures/ into executed notebooks/")
    build.add_argument("lessons", nargs="*", metavar="LESSON", help="such as 04; default: all")
    build.add_argument("--lang", choices=LANGUAGES, help="one language only")
    build.add_argument(
        "--check", action="store_true", help="run all code; fail if a notebook is stale"
    )
    build.set_defaults(run=_build)

    stamp = command("stamp", "record that translations follow the present English")
    stamp.add_argument("lesson", metavar="LESSON", help="such as 04, or an assignment's folder")
    stamp.add_argument("keys", nargs="*", metavar="KEY", help="the sections; default: all")
    stamp.add_argument("--lang", choices=LANGUAGES, help="one language only")
    stamp.set_defaults(run=_stamp)

    publish = command("publish", "write the site, the decks and the course that runs in a browser")
    publish.add_argument("folder", type=Path, metavar="DIR")
    publish.add_argument(
        "--pyodide", type=Path, metavar="FOLDER", help="put Python in the site too"
    )
    publish.add_argument("--address", default="", metavar="URL", help="the site's, for Colab")
    publish.set_defaults(run=_publish)

    exam = command("exam", "write exam papers with fresh numbers, and their keys")
    exam.add_argument("folder", type=Path, metavar="OUT")
    exam.add_argument("--lessons", metavar="LIST", help="such as 1-4,7; default: all")
    exam.add_argument("--lang", choices=LANGUAGES, help="default: the course's first")
    exam.add_argument("--versions", type=int, default=1, metavar="N", help="default: 1")
    exam.add_argument("--questions", type=int, default=12, metavar="N", help="default: 12")
    exam.add_argument("--seed", type=int, help="your secret; default: a new one, which is shown")
    exam.set_defaults(run=_exam)

    course = command("course", "set up, rehearse and export graded assignments")
    if with_grading:
        from statkit.course.grading.commands import add_commands

        add_commands(course)
    return parser


def _lab(args: argparse.Namespace) -> None:
    from statkit.course.lab import DEFAULT_FOLDER, launch, prepare

    folder = (args.folder or DEFAULT_FOLDER).expanduser().resolve()
    first_page = prepare(folder, args.lang)
    if not args.no_launch:
        launch(folder, first_page)


def _build(args: argparse.Namespace) -> None:
    from statkit.course.build import build
    from statkit.course.source import find_lectures

    build(find_lectures(), args.lessons, [args.lang] if args.lang else [], check=args.check)


def _stamp(args: argparse.Namespace) -> None:
    from statkit.course.questions.reading import question_file
    from statkit.course.slides import read_slides
    from statkit.course.source import find_source
    from statkit.course.translate import stamp

    lesson = find_source(args.lesson)
    sources = [lesson, read_slides(lesson), question_file(lesson.path.parent)]
    owners = {key: source for source in sources for key in source.sections}
    for source, language in product(sources, [args.lang] if args.lang else LANGUAGES):
        keys = [key for key in args.keys if owners.get(key, lesson) is source]
        is_there = source.translation(language).exists() or (args.lang and source is lesson)
        if is_there and (keys or not args.keys):
            stamped = stamp(source, language, keys)
            print(f"{source.translation(language)}: {', '.join(stamped) or _('up to date')}")


def _exam(args: argparse.Namespace) -> None:
    from statkit.course.plan import read_plan
    from statkit.course.publishing.front import course_title
    from statkit.course.questions.exam import numbered, write_exam
    from statkit.course.source import find_lectures
    from statkit.course.speaking import speaking

    plan, out = read_plan(find_lectures()), args.folder.expanduser()
    lessons = [script.parent for script in plan.lessons]
    lessons = lessons if args.lessons is None else numbered(lessons, args.lessons)
    seed = secrets.randbits(64) if args.seed is None else args.seed
    with speaking(args.lang or plan.languages[0]):
        write_exam(out, course_title(plan), lessons, args.versions, args.questions, seed)
    print(_("The papers and keys are in {path}. Keep the seed secret: {seed}", path=out, seed=seed))


def _publish(args: argparse.Namespace) -> None:
    from statkit.course.publishing.site import publish
    from statkit.course.source import find_lectures

    pyodide = args.pyodide and args.pyodide.expanduser()
    publish(find_lectures(), args.folder.expanduser().resolve(), pyodide, args.address)
