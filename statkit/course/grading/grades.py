"""Export one grade for each student and assignment, whichever language they chose."""

import io
import math
from dataclasses import dataclass, field, replace
from datetime import datetime

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font

from statkit.base.errors import StatkitError
from statkit.base.language import N_, _
from statkit.course.grading import marks
from statkit.course.grading.autograde import bring_up_to_date
from statkit.course.grading.notes import Note, split_language
from statkit.course.grading.roster import Person, Roster
from statkit.course.grading.submissions import Course, Submission, composed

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
STRAY = N_("Files in no generated assignment's folder: {about}. Use statkit course collect.")
GONE = N_("The files that were graded are no longer in submitted/.")
SHARED = N_("The work is filed under {about}.")
OUTRANKED = N_("The submission in {about} does not count.")


@dataclass(eq=False)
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
    submission: Submission | None = None

    @property
    def filed_under(self) -> str:
        return composed(self.submission.student) if self.submission else self.student


def read_grades(course: Course, submissions: list[Submission]) -> list[Row]:
    """A row for each student and assignment, with points only for the files as they are now."""
    roster, strays, rows = Roster(course), course.strays(), []
    maxima = {
        split_language(name)[0]: course.gradebook.find_assignment(name).max_score
        for name in course.notebooks
    }
    for stem, maximum in maxima.items():
        own = [each for each in submissions if split_language(each.assignment)[0] == stem]
        attempts: dict[str, list[Row]] = {}
        for attempt in (_attempt(each) for each in own if each.folders):
            attempts.setdefault(attempt.student, []).append(attempt)
        shared = {m: name for m, name in roster.filed_under(stem).items() if name in attempts}
        gone = {composed(each.student) for each in own} - set(attempts)
        for student in {*attempts, *shared, *gone, *strays, *roster.absent(stem, set(attempts))}:
            person = roster.people.get(student, Person(student))
            if person.stands_in and student in shared.values():
                continue
            folder = student if student in attempts else shared.get(student, student)
            tried = attempts.get(folder, [])
            best = _counting(tried) if tried else Row(student, stem, maximum)
            notes = [Note(OUTRANKED, other.language or "") for other in tried if other is not best]
            notes += [Note(SHARED, folder)] if folder != student else []
            notes += [Note(GONE)] if folder in gone else []
            notes += [Note(STRAY, ", ".join(strays[student]))] if student in strays else []
            record = roster.collected.get(stem, {}).get(folder, {})
            notes += [Note(*note) for note in record.get("notes", [])]
            row = replace(best, student=student, notes=[*best.notes, *map(str, notes)])
            row.last_name, row.first_name = person.last_name or None, person.first_name or None
            rows.append(row)
    if not rows:
        raise StatkitError(_("There are no grades yet. Collect and autograde an assignment first."))
    return sorted(rows, key=lambda row: (row.student, row.assignment))


def _counting(attempts: list[Row]) -> Row:
    """Of several languages the latest counts, unless it is blank; without times, the best."""
    dated = all(row.submitted for row in attempts)

    def rank(row: Row) -> tuple:
        assert row.submission
        is_blank = all(graded.work.is_blank for graded in row.submission.works)
        # Work that awaits its points may turn out best, so there is no total until it has them.
        points = math.inf if row.total is None else row.total
        return not is_blank, row.submitted if dated else 0, points, row.tests or 0

    return max(attempts, key=rank)


def _attempt(submission: Submission) -> Row:
    handout = submission.works[0].work.handout
    maximum = submission.course.gradebook.find_assignment(submission.assignment).max_score
    row = Row(composed(submission.student), handout.stem, maximum, NOT_AUTOGRADED)
    row.language, row.submitted, row.submission = handout.language, submission.time, submission
    if not bring_up_to_date(submission):
        return row
    entry = marks.enter(submission)
    row.notes = [str(note) for graded in submission.works for note in graded.notes()]
    row.tests = entry.code_score
    row.penalty = entry.late_submission_penalty or 0
    row.status = UNMARKED if entry.needs_manual_grade else GRADED
    if row.status == GRADED:
        row.written = entry.score - entry.code_score
        row.total = max(0, entry.score - row.penalty)
    return row


def workbook(rows: list[Row]) -> bytes:
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.append([_(heading) for heading in COLUMNS.values()])
    for row in rows:
        values = vars(row) | {"status": _(row.status), "notes": " ".join(row.notes)}
        cells = [values[name] for name in COLUMNS]
        sheet.append([ILLEGAL_CHARACTERS_RE.sub("", c) if isinstance(c, str) else c for c in cells])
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
    return content.getvalue()
