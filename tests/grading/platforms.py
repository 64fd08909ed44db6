"""Downloads as Canvas and Moodle make them, and what each would do with an upload.

Neither can be run here. Each rule names the file of their source that it follows.
"""

import csv
import io
import json
import zipfile

# lib/gradebook_exporter.rb
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (77),Current Score
    Points Possible,,,,,7.00,(read only)
"Öberg, Åsa",101,0042,asob1234,HT26,"2,5",
"김, 민준",102,0043,minjun,HT26,EX,
"김, 민준",103,0044,minjun2,HT26,,
"=Cmd, Eve",104,0045,eve,HT26,"14,00",
"Student, Test",999,,f00d,HT26,,
"""
MOODLE = """\
First name,Last name,ID number,Email address,Groups
Åsa,Öberg,0042,asa@example.edu,
민준,김,0043,minjun@example.edu,
민준,김,0044,minjun2@example.edu,
"""
NAMED = {
    "asa": "Åsa Öberg,asa@example.edu",
    "minjun": "민준 김,minjun@example.edu",
    "minjun2": "민준 김,minjun2@example.edu",
}


def worksheet(participants, groups=None, most="7.00"):
    """mod/assign/gradingtable.php. With blind marking it has no names."""
    names = "Full name,Email address," * any(participants.values())
    lines = [
        f"Identifier,{names}Status,{'Group,' * bool(groups)}Grade,Maximum Grade,"
        "Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments"
    ]
    for number, name in participants.items():
        who, group = f"{NAMED[name]}," if name else "", f"{groups[number]}," if groups else ""
        lines.append(f"Participant {number},{who}Submitted,{group},{most},Yes,-,-,Old comment")
    return "\n".join(lines)


def read_roster(room, text, encoding="utf-8", *assignment):
    (room.root / "list.csv").write_text(text, encoding=encoding)
    return room.command("roster", room.root / "list.csv", *assignment)


def zipped(files):
    whole = io.BytesIO()
    with zipfile.ZipFile(whole, "w", zipfile.ZIP_DEFLATED) as made:
        for name, content in files.items():
            made.writestr(name, json.dumps(content) if isinstance(content, dict) else content)
    return whole.getvalue()


def collect(room, files, *options, assignment="quiz"):
    (room.root / "in.zip").write_bytes(zipped(files))
    return room.command("collect", assignment, room.root / "in.zip", *options)


def exported(room, platform, assignment="quiz"):
    assert room.command("grades", "--for", platform) == 0
    text = (room.root / f"grades-{assignment}-{platform}.csv").read_text(encoding="utf-8")
    with zipfile.ZipFile(room.root / f"feedback-{assignment}-{platform}.zip") as made:
        files = {name: made.read(name) for name in made.namelist()}
    return list(csv.reader(text.splitlines())), files


def canvas_grades(table):
    """lib/gradebook_importer.rb: the second cell is the user. An empty grade removes theirs."""
    heading, possible, *rows = table
    assert (heading[:2], heading[4], possible[0]) == (
        ["Student", "ID"],
        "Section",
        "Points Possible",
    )
    return {row[1]: row[5] for row in rows}


def canvas_comments(files, downloaded):
    """app/models/abstract_assignment.rb, infer_comment_context_from_filename.

    A file must begin as one of the submission's does, and is shown under that file's name.
    """

    def read(name):
        parts = [part for part in name.split("_") if part != "LATE"]
        ids = parts[1:3] if parts[0] == "anon" else [p for p in parts if p.isdigit()][:2]
        return tuple(ids), name.partition(f"_{ids[-1]}_")[2]

    shown = dict(map(read, downloaded))
    return {(read(name)[0][0], shown[read(name)[0]]): files[name] for name in files}


def moodle_grades(table):
    """mod/assign/feedback/offline/importgradeslib.php, and locallib.php beside it."""
    lines = [dict(zip(table[0], line, strict=True)) for line in table[1:]]
    assert "Feedback comments" not in table[0]  # they would replace what is in Moodle
    assert all(line["Last modified (grade)"] == "-" for line in lines)
    return {int(line["Identifier"].removeprefix("Participant ")): line["Grade"] for line in lines}


def moodle_feedback(files):
    """mod/assign/feedback/file/importziplib.php: the second part is a participant or a group."""
    assert all(name.split("_")[2:4] == ["assignsubmission", "file"] for name in files)
    return {int(name.split("_")[1]): content.decode() for name, content in files.items()}
