"""The `statkit course` commands. Each imports nbgrader only when it runs."""

import argparse
from collections.abc import Callable
from pathlib import Path

from statkit.base.errors import StatkitError
from statkit.base.language import LANGUAGES, _, set_language


def add_commands(course: argparse.ArgumentParser) -> None:
    commands = course.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Callable, purpose: str) -> argparse.ArgumentParser:
        def in_language(args: argparse.Namespace) -> int | None:
            set_language(args.lang)
            return run(args)

        parser = commands.add_parser(name, help=purpose, description=purpose)
        parser.add_argument("root", type=_path, metavar="DIR", help="the course's folder")
        parser.add_argument("--lang", choices=LANGUAGES, default="en", help="of what you read")
        parser.set_defaults(run=in_language)
        return parser

    command("init", _init, "make an nbgrader course of the assignments, in a new folder")
    add = command("add", _add, "add an assignment of your own to a course")
    add.add_argument("folder", type=_path, metavar="FOLDER", help="holds assignment.py")
    rehearse = command("rehearse", _rehearse, "grade the solution, a blank and wrong answers")
    rehearse.add_argument(
        "prefix", nargs="?", default="", metavar="ASSIGNMENT", help="or its start; default: all"
    )
    grades = command("grades", _grades, "export one grade for each student and assignment")
    grades.add_argument("--output", type=_path, metavar="FILE", help="default: DIR/grades.xlsx")


def _path(text: str) -> Path:
    return Path(text).expanduser().resolve()


def _init(args: argparse.Namespace) -> None:
    from statkit.course.grading.course import init

    _report_added(init(args.root), args.root)


def _add(args: argparse.Namespace) -> None:
    from statkit.course.grading.course import add

    _report_added(add(args.root, args.folder), args.root)


def _report_added(names: list[str], root: Path) -> None:
    print(*(root / "source" / name for name in names), sep="\n")
    print(_("Next, try the grading: statkit course rehearse {path}", path=root))


def _rehearse(args: argparse.Namespace) -> int:
    from statkit.course.grading.rehearse import rehearse

    surprised = False
    for outcome in rehearse(args.root, args.prefix):
        verdict = _("as expected")
        if outcome.surprises:
            surprised = True
            verdict = _(
                "EXPECTED {points:g}; see {tests}",
                points=outcome.expected,
                tests=", ".join(outcome.surprises),
            )
        print(f"{outcome.assignment:<30} {outcome.trial:<24} {outcome.points:>4g}  {verdict}")
    return int(surprised)


def _grades(args: argparse.Namespace) -> None:
    from statkit.course.grading import grades

    wanted = args.output or args.root / "grades.xlsx"
    if wanted.suffix.lower() != ".xlsx":
        raise StatkitError(_("The grades are an Excel workbook. Give a name that ends in .xlsx."))
    rows = grades.read_grades(args.root)
    path = grades.write_grades(rows, wanted)
    if path != wanted:
        print(_("{path} exists and was left as it is.", path=wanted))
    print(_("The grades are in {path}.", path=path))
    for status in (grades.GRADED, grades.UNMARKED, grades.NOT_AUTOGRADED, grades.NOT_SUBMITTED):
        if count := sum(row.status == status for row in rows):
            print(f"  {_(status)}: {count}")
