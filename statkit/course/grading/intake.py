"""Take in a learning platform's zip, or a folder, without losing what is there."""

import itertools
import re
import shutil
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from statkit.base.language import N_, get_language
from statkit.course.grading import archive, marks, senders
from statkit.course.grading.hand_back import update_feedback
from statkit.course.grading.handouts import NOTEBOOK_BYTES, read_cells, recognise
from statkit.course.grading.notes import Note, split_language
from statkit.course.grading.roster import Person, Roster, letters
from statkit.course.grading.senders import Sender
from statkit.course.grading.submissions import RECEIPTS, Course, composed, files_in, free, write

UNKNOWN = N_("It matches nobody in the class list.")
AMBIGUOUS = N_("It could belong to more than one student, or shares a name with another's.")
WORKSHEET = N_(
    "The name is a group's, or not that of one student alone. Download the assignment's grading "
    "worksheet from Moodle, read it with statkit course roster, and collect again."
)
OTHER = N_("It is a notebook of {about}.")
NO_NOTEBOOK = N_("It is no readable notebook of this assignment.")
TOO_LARGE = N_("It is larger than {about} MB.")
OLDER = N_("A later submission has already been collected. To go back, collect with --force.")
UNPLACED = N_("Handed in, but not collected: {about}.")
LATE = N_("Canvas says that it was handed in late.")

NEW, UNCHANGED = "new", "unchanged"
REPLACED = N_("Replaced, with the earlier files kept in replaced/:")
ADDED = N_("Added to the earlier files:")
BY_HAND = N_("No notebook of this assignment, so read their files in submitted/:")
GROUPS = N_(
    "If these are groups, read Canvas's export of the groups with roster, and collect again:"
)
ABSENT = N_("Nothing collected yet from:")


@dataclass
class Parcel:
    """One sender's files, by the names that the student gave them."""

    files: dict[str, archive.File] = field(default_factory=dict)
    uploads: list[re.Match] = field(default_factory=list)  # Canvas's names for them
    answers: Counter[str] = field(default_factory=Counter)  # how many, in each language's version
    others: dict[str, str] = field(default_factory=dict)  # notebooks of other assignments

    @property
    def version(self) -> str | None:
        return max(self.answers, key=self.answers.__getitem__, default=None)

    @property
    def upload(self) -> int:
        """Canvas numbers its files in order."""
        return max((int(each["upload"] or 0) for each in self.uploads), default=0)


class Intake:
    """Puts each student's files in submitted/, and keeps in replaced/ what was there."""

    def __init__(self, course: Course, stem: str, force: bool = False) -> None:
        self.course, self.stem, self.force, self.roster = course, stem, force, Roster(course)
        self.records = self.roster.collected.setdefault(stem, {})
        self.versions = [handout for handout in course.handouts if handout.stem == stem]
        self.report: dict[str, list[str]] = defaultdict(list)  # students, under a heading
        self.refused: list[tuple[str, Note]] = []

    def collect(self, path: Path) -> None:
        with archive.opened(path) as files:
            parcels = self._parcels(files)  # a damaged zip is refused before anything has changed
            usual = self._usual_version(list(parcels.values()))
            owners = {
                sender: senders.owners(sender, parcel.upload, self.stem, self.roster)
                for sender, parcel in parcels.items()
            }
            claims = Counter(people[0].id for people in owners.values() if len(people) == 1)
            for sender, people in owners.items():
                if len(people) == 1 and claims[people[0].id] == 1:
                    self._place(people[0], sender, parcels[sender], usual)
                elif sender.platform == "moodle":
                    self._refuse(parcels[sender], WORKSHEET)
                else:
                    self._refuse(parcels[sender], AMBIGUOUS if people else UNKNOWN)
        self.roster.worksheet(self.stem)
        self.roster.save()
        submissions = self.course.submissions(f"{self.stem}*")
        submissions = [s for s in submissions if split_language(s.assignment)[0] == self.stem]
        changed = [s for s in submissions if composed(s.student) not in self.report[UNCHANGED]]
        for submission in (each for each in changed if not each.folders):
            marks.retire(submission)  # the new one is in another language
        update_feedback(self.course, [each for each in changed if not each.is_current()])
        present = {composed(each.student) for each in submissions if each.folders}
        self.report[ABSENT] = self.roster.absent(self.stem, present)

    def _refuse(self, parcel: Parcel, reason: str) -> None:
        self.refused += [(str(file.path), Note(reason)) for file in parcel.files.values()]

    def _parcels(self, files: list[archive.File]) -> dict[Sender, Parcel]:
        parcels: dict[Sender, Parcel] = defaultdict(Parcel)
        handouts = sorted(self.course.handouts, key=lambda handout: handout.stem != self.stem)
        room = archive.MOST_MEGABYTES * 2**20 - sum(file.size for file in files)
        for file in files:
            sender, name = senders.read_path(file.path, self.stem, self.roster)
            parcel = parcels[sender]
            parcel.uploads += filter(None, [senders.CANVAS.fullmatch(file.path.name)])
            is_student = sender.platform or sender.name in self.roster.people
            inner = archive.members(file, room) if is_student else []
            room -= sum(member.size + archive.OVERHEAD for member in inner)
            for each in inner or [file]:
                name = self._free_name(str(each.path) if inner else name, parcel)
                parcel.files[name] = each
                cells = (read_cells(each.read()) if each.size <= NOTEBOOK_BYTES else None) or []
                if (origin := recognise(cells, handouts)) and origin.stem == self.stem:
                    count = len(origin.answered(cells))
                    parcel.answers[origin.assignment] = max(
                        count, parcel.answers[origin.assignment]
                    )
                elif origin:
                    parcel.others[name] = origin.stem
        return parcels

    def _free_name(self, name: str, parcel: Parcel) -> str:
        """A name that can be saved, and that does not pass for another file or for a receipt."""
        data = [n for each in self.versions for n in each.files if f"/{name}".endswith(f"/{n}")]
        plain = re.sub(r'[\x00-\x1f:*?"<>|]', "_", PurePosixPath(name).name)[-60:].lstrip(".")
        name = data[0] if data else plain or "_"
        while name.casefold() in map(str.casefold, [*RECEIPTS, *parcel.files]):
            name = f"{len(parcel.files)}-{name}"
        return name

    def _usual_version(self, parcels: list[Parcel]) -> str | None:
        """The language for work without a notebook. None in another assignment's download."""
        chosen = Counter(parcel.version for parcel in parcels if parcel.version)
        if sum(bool(parcel.others) for parcel in parcels if not parcel.version) > chosen.total():
            return None
        ranked = sorted(self.versions, key=lambda handout: handout.language != get_language())
        return max((handout.assignment for handout in ranked), key=chosen.__getitem__)

    def _place(self, person: Person, sender: Sender, parcel: Parcel, usual: str | None) -> None:
        record, is_known = self.records.get(person.id, {}), person.id in self.roster.people
        if 0 < parcel.upload < record.get("upload", 0) and not self.force:
            return self._refuse(parcel, OLDER)
        version = parcel.version or (usual if is_known or sender.platform else None)
        contents = {}
        for name, file in parcel.files.items():
            if file.size > NOTEBOOK_BYTES:
                self.refused.append((str(file.path), Note(TOO_LARGE, str(NOTEBOOK_BYTES // 2**20))))
            elif name in parcel.others and (parcel.version or not version):
                self.refused.append((str(file.path), Note(OTHER, parcel.others[name])))
            elif not version:
                self.refused.append((str(file.path), Note(NO_NOTEBOOK)))
            else:
                contents[name] = file.read()
        if version and contents:
            is_later = self.force or 0 < record.get("upload", 0) < parcel.upload
            outcome = self._store(person.id, version, contents, bool(parcel.version), is_later)
            if outcome == OLDER:
                return self._refuse(parcel, OLDER)
            self.report[outcome].append(person.id)
            self.report[BY_HAND] += [] if parcel.version else [person.id]
            record |= self._receipt(person, sender, parcel) if sender.platform else {}
        if contents or is_known:
            late = any(re.search("(^|_)(LATE|late)_", each["prefix"]) for each in parcel.uploads)
            left = ", ".join(name for name in parcel.files if name not in contents)
            record["notes"] = [[LATE]] * late + [[UNPLACED, left]] * bool(left)
            self.roster.people[person.id], self.records[person.id] = person, record
        return None

    def _receipt(self, person: Person, sender: Sender, parcel: Parcel) -> dict:
        """What handing back will need: the platform's name for the files, and whose they are."""
        prefix = f"{sender.name}_{sender.number}_assignsubmission_file_/"
        record = {"platform": sender.platform, "prefix": prefix, "upload": parcel.upload}
        if sender.platform == "canvas":  # feedback takes the name of the file that it answers
            suffixes = {each: PurePosixPath(each["rest"]).suffix.lower() for each in parcel.uploads}
            best = max(suffixes, key=lambda m: (suffixes[m] == ".ipynb", suffixes[m] == ".zip"))
            record.update(prefix=best["prefix"], suffix=suffixes[best] if best["upload"] else "")
            person.canvas = person.canvas or ("" if person.stands_in else sender.number)
        if sender.anonymous:
            record["anonymous"] = parcel.upload or sender.number
        if group := senders.group_of(sender, self.roster):
            record["group"] = group
        elif person.listed and parcel.uploads and letters(sender.name) not in person.spellings:
            self.report[GROUPS].append(sender.name)
        if group or person.stands_in:  # groups change, so nobody is moved from work that is here
            placed = self.roster.filed_under(self.stem)
            found = [p.id for p in senders.members(sender, self.roster) if p.id not in placed]
            record["members"] = [*self.records.get(person.id, {}).get("members", []), *found]
        return record

    def _store(
        self, student: str, version: str, contents: dict[str, bytes], replace: bool, is_later: bool
    ) -> str:
        homes = [each for each in self.course.student_folders() if composed(each.name) == student]
        names = [handout.assignment for handout in self.versions]
        earlier = [home / name for home in homes for name in names if (home / name).is_dir()]
        kept = self.course.root / "replaced" / student
        new, present = set(contents.values()), set().union(*map(_contents, earlier))
        if new <= present and not (replace and any(map(read_cells, present - new))):
            return UNCHANGED
        replaced = [folder for name in names for folder in (kept / name).glob("[0-9]*")]
        if not is_later and any(new <= _contents(folder) for folder in replaced):
            return OLDER
        if (
            earlier and not replace
        ):  # a late PDF or a broken file must not cost the notebook's points
            for name in (name for name in contents if contents[name] not in present):
                write(free(earlier[0] / Path(name).name), contents[name])
            return ADDED
        draft = (homes[0] if homes else self.course.submitted / student) / ".part"
        shutil.rmtree(draft, ignore_errors=True)
        for name, content in contents.items():
            write(draft / name, content)
        for folder in earlier:
            (place := kept / folder.name).mkdir(parents=True, exist_ok=True)
            folder.rename(next(p for n in itertools.count(1) if not (p := place / str(n)).exists()))
        draft.rename(draft.with_name(version))
        return REPLACED if earlier else NEW


def _contents(folder: Path) -> set[bytes]:
    return {path.read_bytes() for path in files_in(folder).values()}
