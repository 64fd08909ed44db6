"""Whose is a file in a learning platform's zip, or in a folder?"""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from statkit.course.grading.roster import NO_STUDENT, Person, Roster, is_id, letters

CANVAS = re.compile(
    r"(?i)(?P<prefix>(?:(?:late_)?(?P<anon>anon_[a-z\d]{5})|(?P<name>.*?)(?:_late)?_(?P<number>\d+))"
    r"_(?:(?P<upload>\d+)_|(?=(?:text|link)\.html$)))(?P<rest>.+)"
)
MOODLE = re.compile(r"(?P<name>.*)_(?P<number>\d+)_assignsubmission_[a-z]+(_(?P<rest>.*)|)")
PARTICIPANT = re.compile("(?i)(.*-)?(participant|deltagare|참가자|참여자)")


class Sender(NamedTuple):
    """Who a file's path says that it is from: a student, a group, or someone anonymous."""

    name: str
    platform: str = ""
    number: str = ""
    anonymous: bool = False


def read_path(path: PurePosixPath, stem: str, roster: Roster) -> tuple[Sender, str]:
    """The sender, and the name that they gave the file."""
    for depth, part in enumerate(path.parts):
        if match := MOODLE.fullmatch(part):
            name, rest = match["name"], PurePosixPath(match["rest"] or "", *path.parts[depth + 1 :])
            anonymous = bool(PARTICIPANT.fullmatch(name))
            return Sender(name, "moodle", match["number"], anonymous), str(rest)
    if match := CANVAS.fullmatch(path.name):
        name = match["anon"] or match["name"]
        return Sender(name, "canvas", match["number"] or "", bool(match["anon"])), match["rest"]

    # A folder or a file is named after the student, perhaps together with the assignment.
    padding = rf"{re.escape(stem)}(-[a-z]{{2}}\b)?(-\d\b)?|\(\d+\)"
    parts = [re.sub(padding, "", part).strip(" _-") for part in [*path.parts[:-1], path.stem]]
    depths = [depth for depth, part in enumerate(parts) if part]
    for depth in depths:
        for name in (parts[depth], *parts[depth].split("_")):
            if len(people := _named(name, roster)) == 1:
                return Sender(people[0].id), "/".join(path.parts[depth + 1 :] or [path.name])
    folders = [depth for depth in depths if depth < len(parts) - 1 and parts[depth] != "data"]
    return Sender(parts[(folders or depths)[-1]] if depths else ""), path.name


def group_of(sender: Sender, roster: Roster) -> str:
    return letters(sender.name) if sender.platform and letters(sender.name) in roster.groups else ""


def members(sender: Sender, roster: Roster) -> list[Person]:
    """The students in the class list whom the sender could be, or all of the sender's group."""
    if group := group_of(sender, roster):
        return [person for person in roster.students if group in person.groups]
    name, is_canvas = letters(sender.name), sender.platform == "canvas"
    if is_canvas:
        numbered = [p for p in roster.students if p.canvas == sender.number and p.canvas]
    else:  # a group's number may also be a participant's
        numbered = [p for p in roster.students if sender.number in p.participants]
        numbered = [p for p in numbered if sender.anonymous or any(s in name for s in p.spellings)]
    if numbered or sender.anonymous:
        return numbered
    named = _named(sender.name, roster)
    if sender.platform:  # it gives a name, which may be one student's id and another's name
        named += [p for p in roster.students if name in p.spellings and p not in named]
    return [p for p in named if not (is_canvas and p.canvas)]  # a namesake has another number


def owners(sender: Sender, upload: int, stem: str, roster: Roster) -> list[Person]:
    """Under whom the work could be filed. A group's work is graded once, for all its members."""
    group, found = group_of(sender, roster), members(sender, roster)
    for student, record in roster.collected.get(stem, {}).items():
        if group and record.get("group") == group:
            return [roster.people[student]]
        # The platform has lifted the anonymity of work that is already here.
        if not sender.anonymous and (upload or sender.number) == record.get("anonymous"):
            return [roster.people[student]]
    if group and sender.platform == "canvas":  # which gives the number of one member
        return [person for person in found if person.canvas == sender.number] or found[:1]
    if group or sender.anonymous:
        name = "_".join(filter(None, [sender.name, sender.number]))
        return [roster.people.get(name) or Person(name, stands_in=True)] if is_id(name) else []
    if found or any(person.listed for person in roster.students):
        return found
    # Without a class list, the files say who the students are.
    name = f"{sender.name}-{sender.number}" if sender.platform == "canvas" else sender.name
    is_student = is_id(name) and letters(sender.name) not in NO_STUDENT
    return [Person(name, last_name=sender.name if sender.platform else "")] if is_student else []


def _named(name: str, roster: Roster) -> list[Person]:
    if name in roster.people:
        return [roster.people[name]]
    by_id = [person for person in roster.students if name.casefold() in person.identifiers]
    return by_id or [person for person in roster.students if letters(name) in person.spellings]
