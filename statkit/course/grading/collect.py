"""Collect submissions without trusting the exchange, in which every student can write.

nbgrader's own collector believes the name on a submission, follows its links with the
teacher's rights, and stops for everyone at one malformed name.
"""

import os
import secrets
import stat
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.exchange.default import ExchangeCollect
from nbgrader.utils import parse_utc
from traitlets import Bool

from statkit.base.language import _

Record = dict[str, Any]


class CheckedCollect(ExchangeCollect):
    folder_per_student = Bool(
        False,
        help="Students share an account, and each can reach only inbound/<their name>/.",
    ).tag(config=True)

    def init_src(self) -> None:
        inbound = Path(self.root, self.coursedir.course_id, "inbound")
        if not os.access(inbound, os.R_OK):
            self.fail(_("Cannot read {path}. Release an assignment first.", path=inbound))
        self.inbound_path = str(inbound)
        self.check_owner = False  # _record is stricter
        pattern = f"{self.coursedir.student_id or '*'}+{self.coursedir.assignment_id}+*"
        paths = inbound.glob(f"*/{pattern}" if self.folder_per_student else pattern)
        records = [record for path in paths if (record := self._record(path))]
        with Gradebook(self.coursedir.db_url, self.coursedir.course_id) as gradebook:
            deadlines = {each.name: each.duedate for each in gradebook.assignments}
        due = self.before_duedate and deadlines.get(self.coursedir.assignment_id)
        records.sort(key=lambda r: (bool(due) and r["timestamp"] <= due, r["timestamp"]))
        self.src_records = list({record["username"]: record for record in records}.values())

    def _record(self, path: Path) -> Record | None:
        try:
            student, _assignment, time, *_random = path.name.split("+")
            timestamp, status = parse_utc(time), path.lstat()
            sender = path.parent.name if self.folder_per_student else path.owner()
        except (ValueError, OverflowError, KeyError, OSError):
            self.log.warning(_("Skipped {name!r}, which is no submission.", name=path.name))
            return None
        if sender != student or not stat.S_ISDIR(status.st_mode):
            self.log.warning(
                _(
                    "Skipped {name!r}, which {student} did not hand in.",
                    name=path.name,
                    student=student,
                )
            )
            return None
        changed = datetime.fromtimestamp(status.st_ctime, UTC).replace(tzinfo=None)
        if changed - timestamp > timedelta(minutes=5):
            self.log.warning(
                _(
                    "{name!r} was changed later, at {time:%Y-%m-%d %H:%M} UTC.",
                    name=path.name,
                    time=changed,
                )
            )
        filename = str(path.relative_to(self.inbound_path))
        return {"username": student, "filename": filename, "timestamp": timestamp}

    def do_copy(self, src: str, dest: str, log: object = None) -> None:
        """Copy the plain files that the student owns, up to the size limit."""
        target, room = Path(dest), 1000 * self.coursedir.max_dir_size
        target.mkdir()
        try:
            owner = os.lstat(src).st_uid
            for folder, _folders, names, descriptor in os.fwalk(src):
                for name in names:
                    copy = target / Path(folder).relative_to(src) / name
                    content = _read_own(name, descriptor, owner, room)
                    if content is None:
                        self.log.warning(_("Left out {name!r}.", name=str(Path(folder, name))))
                        continue
                    room -= len(content) + 4096  # even an empty file costs a block
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    copy.write_bytes(content)
        except (OSError, RecursionError):
            self.log.warning(_("Left out {name!r}.", name=src))
        # nbgrader stops for the whole class if it cannot read one of these two files.
        record = next(r for r in self.src_records if src.endswith(r["filename"]))
        secret = target / "submission_secret.txt"
        key = secret.read_bytes() if secret.is_file() else b""
        _replace(secret, key.decode() if key.isalnum() else secrets.token_hex(64))
        _replace(target / "timestamp.txt", f"{record['timestamp']:%Y-%m-%d %H:%M:%S.%f} UTC")


def _replace(path: Path, text: str) -> None:
    if path.is_dir():
        path.rename(path.with_name(secrets.token_hex(8)))
    path.write_text(text, encoding="utf-8")


def _read_own(name: str, folder: int, owner: int, room: int) -> bytes | None:
    # Checked once it is open, so that the file cannot be swapped for a link in between.
    try:
        descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        with os.fdopen(descriptor, "rb") as file:
            status = os.fstat(descriptor)
            if stat.S_ISREG(status.st_mode) and status.st_uid == owner and status.st_size <= room:
                return file.read(status.st_size)
    except OSError:
        pass
    return None
