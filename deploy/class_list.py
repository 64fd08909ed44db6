"""Print a class list again as CSV, with an account's name as each student's id.

`hub.py add --list` runs this with the hub's Python, which has statkit.
"""

import csv
import sys
from pathlib import Path

from statkit.base.errors import StatkitError
from statkit.course.grading.roster import HEADINGS, read_lines, student_rows


def account_name(row: dict[str, str]) -> str:
    known = [row[key] for key in ("id", "login", "email", "number", "canvas") if key in row]
    if not known:
        who = " ".join(row.values())
        raise StatkitError(f"{who} has no id, login or email address. Add one to the list.")
    name = known[0].partition("@")[0].lower()
    return f"s{name}" if name[:1].isdigit() else name


def with_accounts(path: Path) -> list[dict[str, str]]:
    rows = student_rows(read_lines(path))
    if not rows:
        raise StatkitError(f"{path} lists no students.")
    names = [account_name(row) for row in rows]
    for row, name in zip(rows, names, strict=True):
        if row != rows[names.index(name)]:
            raise StatkitError(f"Two students would be {name}. Give each an id of their own.")
    return [row | {"id": name} for row, name in zip(rows, names, strict=True)]


def main() -> None:
    try:
        rows = with_accounts(Path(sys.argv[1]))
    except StatkitError as refusal:
        sys.exit(f"{refusal}\nNo account was made.")
    keys = [key for key in HEADINGS if any(key in row for row in rows)]
    headings = {key: HEADINGS[key].split()[0] for key in keys} | {"login": "login"}
    if "number" in keys:
        headings["number"] = "idnumber"  # Canvas's own headings would make `id` its number
    writer = csv.DictWriter(sys.stdout, keys)
    writer.writerows([{key: headings[key] for key in keys}, *rows])


if __name__ == "__main__":
    main()
