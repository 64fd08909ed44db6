"""The `statkit course` commands."""

import argparse
import os
import shlex
import sysconfig
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from statkit.base.errors import StatkitError
from statkit.base.language import LANGUAGES, _, get_language, set_language
from statkit.course.grading import grades, intake, uploads
from statkit.course.grading.course import add, init, read_config
from statkit.course.grading.execute import NoRunner
from statkit.course.grading.hand_back import update_feedback
from statkit.course.grading.rehearse import rehearse
from statkit.course.grading.roster import Roster, find_columns
from statkit.course.grading.submissions import Course, free, write


def add_commands(course: argparse.ArgumentParser) -> None:
    course.add_argument("--lang", choices=LANGUAGES, help="of what you read")
    commands = course.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Callable, purpose: str) -> Callable:
        def prepared(args: argparse.Namespace) -> int | None:
            set_language(args.lang or get_language())
            # nbgrader runs `alembic` from the PATH when it makes a gradebook.
            folders = dict.fromkeys([sysconfig.get_path("scripts"), *os.get_exec_path()])
            os.environ["PATH"] = os.pathsep.join(folders)
            return run(args)

        parser = commands.add_parser(name, help=purpose, description=purpose)
        parser.add_argument("root", type=_path, metavar="DIR", help="the course's folder")
        parser.add_argument("--lang", choices=LANGUAGES, default=argparse.SUPPRESS)
        parser.set_defaults(run=prepared)
        return parser.add_argument

    command("init", _add, "make an nbgrader course of the assignments, in a new folder")
    option = command("add", _add, "add an assignment of your own to a course")
    option("folder", type=_path, metavar="FOLDER", help="holds assignment.py")
    option = command("rehearse", _rehearse, "grade the solution, a blank and wrong answers")
    option("prefix", nargs="?", default="", metavar="ASSIGNMENT", help="or its start; default: all")
    option = command("roster", _roster, "read a class list, its groups or Moodle's worksheet")
    option("file", type=_path, metavar="FILE", help="CSV or a workbook")
    option("assignment", nargs="?", metavar="ASSIGNMENT", help="that these groups are for")
    option = command("collect", _collect, "take in a learning platform's zip, or a folder")
    option("assignment", metavar="ASSIGNMENT", help="or its start")
    option("path", type=_path, metavar="PATH", help="as it was downloaded")
    option("--force", action="store_true", help="let older work replace newer")
    option = command("grades", _grades, "export one grade for each student and assignment")
    option("--output", type=_path, metavar="FILE", help="default: DIR/grades.xlsx")
    option("--for", dest="platform", choices=("canvas", "moodle"), help="with the feedback")


def _path(text: str) -> Path:
    return Path(text).expanduser().resolve()


def _add(args: argparse.Namespace) -> None:
    names = add(args.root, args.folder) if "folder" in args else init(args.root)
    print(*(args.root / "source" / name for name in names), sep="\n")
    path = shlex.quote(str(args.root))
    print(_("Next, try the grading: statkit course rehearse {path}", path=path))


def _rehearse(args: argparse.Namespace) -> int:
    surprised = False
    for each in rehearse(args.root, args.prefix):
        verdict, tests = _("as expected"), ", ".join(each.surprises)
        if tests:
            surprised = True
            verdict = _("EXPECTED {points:g}; see {tests}", points=each.expected, tests=tests)
        print(f"{each.assignment:<30} {each.trial:<24} {each.points:>4g}  {verdict}")
    return int(surprised)


def _roster(args: argparse.Namespace) -> None:
    with Course(read_config(args.root)) as course:
        stem = course.find_stem(args.assignment) if args.assignment else ""
        print(_("The class list has {count} students.", count=Roster(course).read(args.file, stem)))


def _collect(args: argparse.Namespace) -> None:
    with Course(read_config(args.root)) as course:
        taken = intake.Intake(course, course.find_stem(args.assignment), args.force)
        taken.collect(args.path)
    new, old = taken.report[intake.NEW], taken.report[intake.UNCHANGED]
    print(_("New: {new}. Unchanged: {old}.", new=len(new), old=len(old)))
    for heading in (intake.REPLACED, intake.ADDED, intake.BY_HAND, intake.GROUPS, intake.ABSENT):
        _list(_(heading), taken.report[heading])
    if taken.refused:
        print(_("Not collected. Put each in a folder named by its student's id, and collect that:"))
    for name, reason in taken.refused:
        print(f"  {name!r}: {reason}")
    if not (new or old or taken.report[intake.REPLACED] or taken.report[intake.ADDED]):
        raise StatkitError(_("Nothing in {path} could be collected.", path=args.path))
    print(_('Next, in the course\'s folder: nbgrader autograde "{name}*"', name=taken.stem))


def _list(heading: str, students: list[str]) -> None:
    if students:
        print(heading, ", ".join(students))


def _grades(args: argparse.Namespace) -> None:
    suffix = ".csv" if args.platform else ".xlsx"
    wanted = args.output or args.root / f"grades{suffix}"
    if wanted.suffix.lower() != suffix:
        raise StatkitError(_("Give a name that ends in {suffix}.", suffix=suffix))
    with Course(read_config(args.root)) as course:
        submissions = course.submissions()
        rows = grades.read_grades(course, submissions)
        begun = sorted({row.assignment for row in rows if row.submission})
        for stem in begun:
            counts = Counter(row.status for row in rows if row.assignment == stem)
            _list(f"{stem}:", [f"{_(status)}: {count}" for status, count in counts.items()])
            if grades.NOT_AUTOGRADED in counts:
                print(_('Next, in the course\'s folder: nbgrader autograde "{name}*"', name=stem))
        if args.platform:
            roster = Roster(course)
            done = [_export(roster, stem, rows, args.platform, wanted) for stem in begun]
            if not any(done):
                raise StatkitError(_("There is nothing to upload: no grade is ready for it."))
        else:
            write(path := free(wanted), grades.workbook(rows))
            print(_("The grades are in {path}.", path=path))
        try:
            update_feedback(course, submissions)
        except NoRunner as refusal:  # which the grades did not need
            print(_("The pages in feedback/ could not be checked."), refusal)


def _export(roster: Roster, stem: str, rows: list[grades.Row], platform: str, wanted: Path) -> bool:
    """Write one assignment's files for a platform, and say whether any student got a grade."""
    grades_path = wanted.with_stem(f"{wanted.stem}-{stem}-{platform}")
    feedback_path = wanted.with_name(f"feedback-{stem}-{platform}.zip")
    for path in filter(Path.exists, (grades_path, feedback_path)):  # or it might be uploaded
        write(free(roster.course.root / "replaced" / path.name), path.read_bytes())
        path.unlink()
    if not (rows := [row for row in rows if row.assignment == stem and row.total is not None]):
        return False
    lines = roster.worksheet(stem) if platform == "moodle" else None
    roster.save()
    if lines:
        table, included = uploads.worksheet(rows, roster, lines)
        most = lines[0].get(find_columns(lines[0]).get("maximum", ""), "")
        if not most or float(most.replace(",", ".")) != rows[0].maximum:
            print(_("First set the maximum grade in Moodle to {most:g}.", most=rows[0].maximum))
    else:
        table, included = uploads.gradebook(rows, roster, platform)
    strangers = [row.student for row in rows if row not in included]
    _list(_("Left out, since they are not in the class list or worksheet:"), strangers)
    if platform == "canvas":
        anonymous = [r.student for r in included if roster.people[r.student].stands_in]
        _list(_("Canvas imports no anonymous grade, so type these in SpeedGrader:"), anonymous)
    if included:
        write(grades_path, uploads.as_csv(table))
        print(_("The grades are in {path}.", path=grades_path))
    if included and lines:
        print(_("Upload it in the assignment, with Upload grading worksheet."))
    update_feedback(roster.course, [row.submission for row in rows if row.submission], create=True)
    content, others = uploads.feedback(rows, roster, platform)
    if content:
        write(feedback_path, content)
        print(_("The feedback is in {path}.", path=feedback_path))
    _list(_("The platform cannot take their feedback, so return it from feedback/:"), others)
    return bool(included)
