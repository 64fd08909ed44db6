"""Export one grade for each student and assignment, whichever language they chose."""

import io
import itertools
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.coursedir import CourseDirectory
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font

from statkit.base.errors import StatkitError
from statkit.base.language import N_, _
from statkit.course.grading.course import read_config
from statkit.course.grading.notes import notes, split_language

COLUMNS = {
    "student": N_("Student"),
    "last_name": N_("Last name"),
    "first_name": N_("First name"),
    "assignment": N_("Assignment"),
    "language": N_("Language"),
    "submitted": N_("Submitted (UTC)"),
    "tests": N_("Points from tests"),
    "written": N_("Points from marking"),
    "penalty": N_("Late penalty"),
    "total": N_("Total points"),
    "maximum": N_("Maximum points"),
    "status": N_("Status"),
    "notes": N_("Notes"),
}
GRADED = N_("graded")
UNMARKED = N_("needs marking")
NOT_AUTOGRADED = N_("not autograded")
NOT_SUBMITTED = N_("not submitted")


@dataclass
class Row:
    """One student's result on one assignment. Points that are not known yet are None."""

    student: str
    assignment: str
    maximum: float
    status: str = NOT_SUBMITTED
    last_name: str | None = None
    first_name: str | None = None
    language: str | None = None
    submitted: datetime | None = None
    tests: float | None = None
    written: float | None = None
    penalty: float | None = None
    total: float | None = None
    notes: list[str] = field(default_factory=list)


def read_grades(root: Path) -> list[Row]:
    """Of submissions in several languages the latest counts; without times, the best."""
    course = CourseDirectory(config=read_config(root))
    with Gradebook(course.db_url, course.course_id) as gradebook:
        versions: dict[str, list[str]] = {}
        for name in sorted(assignment.name for assignment in gradebook.assignments):
            versions.setdefault(split_language(name)[0], []).append(name)
        known = {student.id: student for student in gradebook.students}
        collected = Path(course.root, course.submitted_directory).glob("*/")
        students = sorted({*known, *(path.name for path in collected if path.is_dir())})
        rows = []
        for student, (stem, names) in itertools.product(students, versions.items()):
            attempts = [a for name in names if (a := _attempt(course, gradebook, student, name))]
            attempts.sort(key=lambda a: (a.submitted or datetime.min, a.total or a.tests or 0))
            maximum = gradebook.find_assignment(names[0]).max_score
            row = attempts.pop() if attempts else Row(student, stem, maximum)
            for other in attempts:
                row.notes.append(
                    _("The submission in {language} does not count.", language=other.language)
                )
            if student in known:
                row.last_name, row.first_name = known[student].last_name, known[student].first_name
            rows.append(row)
    if not rows:
        raise StatkitError(_("There are no grades yet. Collect and autograde an assignment first."))
    return rows


def _attempt(course: CourseDirectory, gradebook: Gradebook, student: str, name: str) -> Row | None:
    collected = course.format_path(course.submitted_directory, student, name)
    autograded = course.format_path(course.autograded_directory, student, name)
    try:
        submission = gradebook.find_submission(name, student)
    except MissingEntry:
        submission = None
    if not submission and not Path(collected).exists():
        return None
    stem, language = split_language(name)
    maximum = gradebook.find_assignment(name).max_score
    row = Row(student, stem, maximum, NOT_AUTOGRADED, language=language)
    graded_version = course.get_existing_timestamp(autograded)
    row.submitted = course.get_existing_timestamp(collected) or graded_version
    notebooks = sorted(Path(autograded).glob("*.ipynb"))
    if not submission or not notebooks or row.submitted != graded_version:
        return row
    row.notes = [note for path in notebooks for note in notes(nbformat.read(path, as_version=4))]
    row.tests = submission.code_score
    row.penalty = submission.late_submission_penalty or 0
    row.status = UNMARKED if submission.needs_manual_grade else GRADED
    if row.status == GRADED:
        row.written = submission.score - submission.code_score
        row.total = max(0, submission.score - row.penalty)
    return row


def write_grades(rows: list[Row], wanted: Path) -> Path:
    """Write a workbook, under a numbered name if that file exists, and return its path."""
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.append([_(heading) for heading in COLUMNS.values()])
    for row in rows:
        values = vars(row) | {"status": _(row.status), "notes": " ".join(row.notes)}
        sheet.append([_storable(values[name]) for name in COLUMNS])
    for column in sheet.columns:
        for cell in column:
            if isinstance(cell.value, str):  # never a formula, even after it has been edited
                cell.data_type, cell.quotePrefix = "s", True
        column[0].font = Font(bold=True)
        widest = max(len(str(cell.value or "").encode()) for cell in column)
        sheet.column_dimensions[column[0].column_letter].width = min(widest + 3, 60)
    sheet.freeze_panes, sheet.auto_filter.ref = "B2", sheet.dimensions
    content = io.BytesIO()
    book.save(content)

    numbered = (wanted.with_stem(f"{wanted.stem}-{number}") for number in itertools.count(2))
    path = next(path for path in itertools.chain([wanted], numbered) if not path.exists())
    with path.open("xb") as file:
        file.write(content.getvalue())
    return path


def _storable(value: object) -> object:
    return ILLEGAL_CHARACTERS_RE.sub("", value) if isinstance(value, str) else value
