"""The class list, and who is who on the learning platform."""

import json
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import statkit
from statkit.base.errors import StatkitError, listed
from statkit.base.language import N_, _
from statkit.course.grading.submissions import Course, composed, is_clutter, write

# Headings, as `letters` gives them, in nbgrader's, Canvas's, Moodle's and a teacher's own lists.
HEADINGS = {
    "id": "id studentid",
    "login": "sisloginid username loginid login användarnamn 아이디 사용자아이디 사용자id",
    "number": "sisuserid idnumber studentnumber idnummer studentnummer 학번 id번호",
    "email": "email emailaddress epost epostadress mejl 이메일 이메일주소",
    "first_name": "firstname givenname förnamn",
    "last_name": "lastname surname familyname efternamn 성",
    "name": "student name fullname namn fullständigtnamn helanamnet 이름 성명 전체이름 학생",
    "canvas": "lmsuserid canvasuserid",
    "section": "section sektion 섹션",
    "group": "group groups groupname grupp grupper 그룹 모둠",
    "participant": "identifier identifierare 식별자",
    "grade": "grade betyg 성적 점수",
    "maximum": "maximumgrade maxbetyg maximaltbetyg 최고성적 최대성적 최고점수",
}
NAMING = ("id", "login", "number", "email", "canvas", "first_name", "last_name", "name")
IN_GRADEBOOK = {"first_name": "first_name", "last_name": "last_name", "email": "email"}
IN_GRADEBOOK |= {"canvas": "lms_user_id"}
NO_STUDENT = ("pointspossible", "studenttest", "teststudent", "테스트학생", "학생테스트")


@cache  # every file's sender is compared with the whole class
def letters(text: str) -> str:
    """A name without the case, spaces and punctuation that platforms change."""
    return re.sub(r"[\W_]", "", composed(text).casefold())


@dataclass
class Person:
    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    canvas: str = ""  # Canvas's number for the user
    login: str = ""
    number: str = ""
    section: str = ""
    participants: list[str] = field(default_factory=list)  # Moodle's, one for each assignment
    groups: list[str] = field(default_factory=list)  # as `letters` gives their names
    listed: bool = False
    stands_in: bool = False  # for a group or an anonymous student, in one assignment

    @property
    def spellings(self) -> set[str]:
        first, last = self.first_name, self.last_name
        return {letters(first + last), letters(last + first)} - {""}

    @property
    def identifiers(self) -> set[str]:
        known = (self.id, self.login, self.number, self.email, self.email.partition("@")[0])
        return {each.casefold() for each in known if each}


class Roster:
    """The gradebook's students, with what roster.json adds for the platforms."""

    def __init__(self, course: Course) -> None:
        self.course, self.path = course, course.root / "roster.json"
        stored = json.loads(self.path.read_bytes()) if self.path.is_file() else {}
        # For each assignment and student: the platform's name for the files, and any notes.
        self.collected: dict[str, dict[str, dict]] = stored.get("collected", {})
        self.worksheets: list[dict] = stored.get("worksheets", [])  # Moodle's, the latest first
        self.people: dict[str, Person] = {}
        self.spelling: dict[str, str] = {}
        for student in course.gradebook.students:
            key = composed(student.id)
            self.spelling[key] = student.id
            known = stored.get("people", {}).get(key)
            person = self.people.setdefault(key, Person(key, **known or {}))
            for ours, theirs in IN_GRADEBOOK.items():
                setattr(person, ours, composed(getattr(student, theirs) or getattr(person, ours)))
            person.listed = person.listed if known else bool(person.spellings)
        for key in stored.get("people", {}).keys() - self.people.keys():
            for records in self.collected.values():  # the student has been removed
                records.pop(key, None)

    @property
    def students(self) -> list[Person]:
        return [person for person in self.people.values() if not person.stands_in]

    @cached_property
    def groups(self) -> set[str]:
        keys = {moodle_keys(line)[0] for sheet in self.worksheets for line in sheet["lines"]}
        return {key[len("group ") :] for key in keys}.union(*(p.groups for p in self.students))

    def save(self) -> None:
        own = [name for name in vars(Person("")) if name not in ("id", *IN_GRADEBOOK)]
        people = {key: {name: vars(p)[name] for name in own} for key, p in self.people.items()}
        stored = {"people": people, "collected": self.collected, "worksheets": self.worksheets}
        write(self.path, json.dumps(stored, ensure_ascii=False, indent=1).encode())
        for key, person in self.people.items():
            values = {new: getattr(person, old) or None for old, new in IN_GRADEBOOK.items()}
            self.course.gradebook.update_or_create_student(self.spelling.get(key, key), **values)

    def filed_under(self, stem: str) -> dict[str, str]:
        """For each student whose work is a group's or came anonymously, its folder's name."""
        records = self.collected.get(stem, {}).items()
        return {member: name for name, record in records for member in record.get("members", [])}

    def absent(self, stem: str, present: set[str]) -> list[str]:
        """Who has not handed in. While some work is anonymous, nobody knows."""
        records = self.collected.get(stem, {}).values()
        if any(record.get("anonymous") and not record.get("members") for record in records):
            return []
        shared = self.filed_under(stem)
        return sorted(p.id for p in self.students if not {p.id, shared.get(p.id)} & present)

    def on_moodle(self, stem: str, student: str, lines: list[dict[str, str]]) -> str | None:
        """Which of a worksheet's `moodle_keys` names the sender of work that came from Moodle."""
        record = self.collected.get(stem, {}).get(student, {})
        if record.get("platform") != "moodle":
            return None
        name, number, *_rest = record["prefix"].rsplit("_", 4)
        is_group = "group" in record or "group" in find_columns(lines[0])
        return f"group {letters(name)}" if is_group else number

    def worksheet(self, stem: str) -> list[dict[str, str]] | None:
        """The lines of an assignment's worksheet. The first time, it is told by who is on it."""
        for sheet in sorted(self.worksheets, key=lambda sheet: sheet["assignment"] != stem):
            lines, collected = sheet["lines"], self.collected.get(stem, {})
            senders = {self.on_moodle(stem, student, lines) for student in collected}
            fits = not sheet["assignment"] and any(senders & {*moodle_keys(x)} for x in lines)
            if fits or sheet["assignment"] == stem:
                sheet["assignment"] = stem
                return lines
        return None

    def read(self, path: Path, stem: str = "") -> int:
        """Add a class list's students, or none if a row cannot be used. Nobody is removed."""
        lines = read_lines(path)
        rows = list({tuple(row.items()): row for row in student_rows(lines)}.values())
        people = [self._person(row) for row in rows]
        for name, count in Counter(person.id.casefold() for person in people).items():
            if count > 1:
                message = N_("Two rows are both '{name}'. Give each student an id of their own.")
                raise StatkitError(_(message, name=name))
        for person, row in zip(people, rows, strict=True):
            whole_name = row.pop("name", "")
            if whole_name and letters(whole_name) not in person.spellings:
                last, _comma, first = whole_name.partition(",")
                row = {"last_name": last.strip(), "first_name": first.strip()} | row
            if number := re.search(r"\d+$", row.pop("participant", "")):
                person.participants = sorted({*person.participants, number[0]})
            if (groups := row.pop("group", None)) is not None:
                person.groups = sorted({letters(g) for g in [groups, *groups.split(", ")]} - {""})
            vars(person).update(row, id=person.id, listed=True)
            self.people[person.id] = person
        for record in self.collected.get(stem, {}).values() if people else []:
            if "group" in record:
                record["members"] = [p.id for p in self.students if record["group"] in p.groups]
        if lines and {"participant", "grade"} <= set(find_columns(lines[0])):
            numbers = {moodle_keys(line)[-1] for line in lines}
            for sheet in self.worksheets[:]:  # a participant has one number for each assignment
                if numbers & {moodle_keys(line)[-1] for line in sheet["lines"]}:
                    stem = stem or sheet["assignment"]
                    self.worksheets.remove(sheet)
            self.worksheets.insert(0, {"assignment": stem, "lines": lines})
        self.save()
        return len(people) or len(lines)

    def _person(self, row: dict[str, str]) -> Person:
        """The student whom a row describes, who may be known from another list or a submission."""
        name = row.get("name") or f"{row.get('first_name', '')} {row.get('last_name', '')}".strip()
        given = [row[key] for key in ("id", "login", "number", "email", "canvas") if key in row]
        if given and given[0] in self.people:
            return self.people[given[0]]
        keys = [key for key in ("canvas", "login", "number", "email") if key in row]
        people = self.students
        same = [p for p in people if any(getattr(p, key) == row[key] for key in keys)]
        same = same or [
            p for p in people if letters(name) in p.spellings and not (given and p.listed)
        ]
        if len(same) == 1 and not ("id" in row and same[0].listed):
            return same[0]
        if not is_id(name := given[0] if given else name):
            message = N_("{name!r} cannot name a student's folder. Give that student another id.")
            raise StatkitError(_(message, name=name))
        return Person(name)


def is_id(name: str) -> bool:
    return bool(re.fullmatch(r'[^\x00-\x1f/\\:*?"<>|]{1,60}', name)) and not is_clutter(Path(name))


def moodle_keys(line: dict[str, str]) -> list[str]:
    """A line of a worksheet by its group and by its participant's number, which may be equal."""
    columns = find_columns(line)
    group = letters(line.get(columns.get("group", ""), ""))
    return [f"group {group}", re.sub(r"\D", "", line[columns["participant"]])]


def read_lines(path: Path) -> list[dict[str, str]]:
    try:  # Canvas has a second heading row, which is no part of the names
        table = statkit.read_table(path, text=True, header_row=1)
        find_columns(list(table.columns))
    except StatkitError:  # there may be a title above the table
        table = statkit.read_table(path, text=True)
        find_columns(list(table.columns))
    return table.astype(object).fillna("").astype(str).to_dict("records")


def student_rows(lines: list[dict[str, str]]) -> list[dict[str, str]]:
    """What a list says about each real, named student."""
    rows = []
    for line in lines:
        columns = find_columns(line)
        row = {key: composed(line[heading]).strip() for key, heading in columns.items()}
        row = {key: row[key] for key in (*NAMING, "section", "participant") if row.get(key)}
        row |= {"group": composed(line[columns["group"]])} if "group" in columns else {}
        if "canvas" in columns and "canvas" not in row and "id" not in columns:
            continue  # such as "Points Possible"
        name = row.get("name") or row.get("last_name", "") + row.get("first_name", "")
        if row.keys() & NAMING and letters(name) not in NO_STUDENT:
            rows.append(row)
    return rows


def find_columns(headings: Collection[str]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for heading in headings:
        for key, spellings in HEADINGS.items():
            if letters(str(heading)) in spellings.split():
                columns.setdefault(key, heading)
    is_canvas = any(letters(str(heading)).startswith("sis") for heading in headings) or (
        columns.get("id") == "ID" and "section" in columns
    )
    if is_canvas and "id" in columns:
        columns["canvas"] = columns.pop("id")
    if "last_name" in columns and "first_name" not in columns and "name" in columns:
        columns["first_name"] = columns.pop("name")  # 이름 beside 성
    if not columns.keys() & NAMING and not {"participant", "grade"} <= set(columns):
        message = N_("No column names the students: {found}. Call one of them id, name or email.")
        raise StatkitError(_(message, found=listed(headings)))
    return columns
