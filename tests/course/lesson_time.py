"""The lessons' minutes, as docs/lessons.md counts them: `python -m tests.course.lesson_time`."""

import re

from statkit.course.lesson import NAVIGATION, compose
from statkit.course.source import lesson_paths, read_source
from tests.course.small_course import LECTURES

WORDS_A_MINUTE = 80
FORMULA, CODE_LINE, CODE_CELL = 2, 0.3, 0.5
FOLDED = {"picture": 0.5, "guess": 1.5, "explorer": 3}
CHOICE, EXERCISE, FUNCTION = 1.5, 4, 7
RECALL = 6  # the three questions that open a lesson
UNREAD = re.compile(r"<details.*?</details>|```r\n.*?```|\{\{ assert .*? \}\}", re.S)


def _reading(cell):
    text = cell.source
    if "conclusion" in cell.metadata.get("tags", []):
        text = text.split("</summary>")[1]
    text, formulas = re.subn(r"\$\$.*?\$\$", "", UNREAD.sub("", text), flags=re.S)
    return FORMULA * formulas + len(re.sub(r"\{\{ .*? \}\}", "0", text).split()) / WORDS_A_MINUTE


def _running(cell, above, line_time):
    tags = cell.metadata.get("tags", [])
    if "hide-input" in tags:
        return sum(FOLDED.get(tag, 0) for tag in tags)
    if cell.source.endswith('"""'):  # an answer in words
        return EXERCISE
    if ".check(" in cell.source:
        if "**a.**" in above.source:
            return CHOICE
        return FUNCTION if "def " in cell.source else EXERCISE
    return CODE_CELL + line_time * len(re.findall(r"^ *[^#\s]", cell.source, re.M))


def minutes(lesson):
    """The minutes before the break and after it, and the optional sections'."""
    cells = compose(read_source(LECTURES / lesson / "lesson.py"), "en", []).cells
    # In lesson 0 every line of code is the first of its kind.
    line_time = CODE_LINE * (2 if lesson.startswith("00") else 1)
    total, part = [0 if lesson.startswith("00") else RECALL, 0, 0], 0
    for above, cell in zip([None, *cells], cells, strict=False):
        tags, part = cell.metadata.get("tags", []), part or cell.id == "break"
        if NAVIGATION not in tags and not cell.id.startswith("recall"):
            prose = cell.cell_type == "markdown"
            time = _reading(cell) if prose else _running(cell, above, line_time)
            total[2 if "optional" in tags else part] += time
    return total


if __name__ == "__main__":
    for path in lesson_paths(LECTURES):
        print(
            "{:30} {:4.1f} + {:4.1f}, optional {:4.1f}".format(
                path.parent.name, *minutes(path.parent.name)
            )
        )
