"""What Canvas and Moodle import for one assignment: a table of grades, and a zip of feedback.

Both read an empty cell as "remove the grade", so only finished work has a row.
"""

import csv
import io
import re
import zipfile
from collections import defaultdict

from statkit.course.grading.grades import Row
from statkit.course.grading.roster import Person, Roster, find_columns, moodle_keys

IDENTITY = {
    "canvas": ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"],
    "moodle": ["First name", "Last name", "ID number", "Username", "Email address"],
}
COMMENTS = re.compile("(?i)feedback|återkoppling|피드백")
Table = tuple[list[list[str]], list[Row]]  # with the rows of the gradebook that got into it


def gradebook(rows: list[Row], roster: Roster, platform: str) -> Table:
    table, included = [[*IDENTITY[platform], rows[0].assignment]], []
    if platform == "canvas":
        table.append(["Points Possible", "", "", "", "", f"{rows[0].maximum:g}"])
    for row in rows:
        if identity := _identity(roster.people.get(row.student, Person(row.student)), platform):
            table.append([*identity, f"{row.total:g}"])
            included.append(row)
    return table, included


def _identity(person: Person, platform: str) -> list[str] | None:
    # A list with only an id presumably gives the name that the student logs in with.
    login = person.login or (
        "" if person.number or person.canvas or person.stands_in else person.id
    )
    if platform == "canvas":
        name = ", ".join(filter(None, [person.last_name, person.first_name])) or person.id
        known = person.listed or person.canvas or person.stands_in
        return [name, person.canvas, person.number, login, person.section] if known else None
    login = "" if login == person.email else login
    fields = [person.first_name, person.last_name, person.number, login, person.email]
    return fields if person.listed else None


def worksheet(rows: list[Row], roster: Roster, lines: list[dict[str, str]]) -> Table:
    """Moodle's own table. Its comments are left out, since they would overwrite newer ones."""
    columns, finished = find_columns(lines[0]), defaultdict(list)
    for row in rows:
        numbers = roster.people.get(row.student, Person("")).participants
        sender = roster.on_moodle(row.assignment, row.filed_under, lines)
        for key in [sender] if sender else numbers:
            finished[key].append(row)
    headings = [heading for heading in lines[0] if not COMMENTS.search(heading)]
    table, included = [headings], []
    for line in lines:
        if found := next((finished[key] for key in moodle_keys(line) if key in finished), None):
            filled = line | {columns["grade"]: f"{found[0].total:g}"}
            table.append([filled[heading] for heading in headings])
            included += found
    return table, included


def as_csv(table: list[list[str]]) -> bytes:
    """A spreadsheet would run what begins like a formula."""
    text = io.StringIO()
    formula = re.compile(r"^(?=\s*[=+\-@].|[\t\r])", re.DOTALL)
    csv.writer(text).writerows([formula.sub("'", cell) for cell in line] for line in table)
    return text.getvalue().encode()


def feedback(rows: list[Row], roster: Roster, platform: str) -> tuple[bytes | None, list[str]]:
    """The zip, and the students whose feedback cannot go that way."""
    files, others = {}, []
    for row in rows:
        record = roster.collected.get(row.assignment, {}).get(row.filed_under, {})
        # Canvas shows a file under the name of the student's own, whatever it holds.
        suffix = record.get("suffix", ".ipynb") if platform == "canvas" else ".html"
        if record.get("platform") != platform or suffix not in (".ipynb", ".html", ".zip"):
            others.append(row.student)
            continue
        for graded in row.submission.works if row.submission else []:
            name, content = f"{graded.name}-feedback", graded.page.read_bytes()
            if suffix == ".ipynb":
                content = graded.page.with_suffix(suffix).read_bytes()
            elif suffix == ".zip":
                content = _zipped({f"{name}.html": content})
            files[f"{record['prefix']}{name}{suffix}"] = content
    return _zipped(files) if files else None, others


def _zipped(files: dict[str, bytes]) -> bytes:
    whole = io.BytesIO()
    with zipfile.ZipFile(whole, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return whole.getvalue()
