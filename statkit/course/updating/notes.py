"""The cells in which a merged notebook says what happened to it."""

import re
import uuid
from urllib.parse import quote

from statkit.base.language import _
from statkit.course.speaking import speaking
from statkit.course.updating.stamps import Cell, cell_digest, may_fail, text_of

_MOST_SECTIONS = 6


def what_changed(course: list[Cell], changed: list[Cell], backup: str) -> Cell:
    sections: dict[str, None] = {}
    heading = ""
    for cell in course:
        if cell["cell_type"] == "markdown":
            heading = [heading, *re.findall(r"(?m)^#{1,3} +(.+)", text_of(cell))][-1]
        if heading and cell in changed:
            sections[f"*{heading.strip()}*"] = None
    parts = ["**" + _("This lesson has been updated.") + "**"]
    if sections:
        listed = "; ".join(list(sections)[:_MOST_SECTIONS])
        if (more := len(sections) - _MOST_SECTIONS) > 0:
            listed = _("{sections} and {n} more", sections=listed, n=more)
        parts.append(_("New or changed: {sections}.", sections=listed))
    parts.append(_("Your answers, changes and own cells are kept. Look for ✎ where both changed."))
    if backup:
        parts.append(_("[Your notebook as it was]({path}) is saved too.", path=quote(backup)))
    return _passing(label(" ".join(parts), mark="↻") | {"id": "updated"})


def damaged(backup: str, name: str) -> Cell:
    with speaking(name.partition("/")[0]):
        text = _(
            "Your file of this lesson was damaged, so your latest work may be missing here. "
            "[The damaged file]({path}) is saved, and can be read in a text editor.",
            path=quote(backup),
        )
    return label(text, mark="⚠") | {"id": uuid.uuid4().hex[:12]}


def your_version() -> str:
    return _("Your version of the cell above:")


def no_longer_in_the_lesson() -> str:
    return _("You worked in this cell, which is no longer part of the lesson:")


def new_wording(cell: Cell) -> Cell:
    why = _("Your answer is kept below. In the updated lesson, the cell starts out like this:")
    return _passing(quoted(why, cell))


def earlier_definitions(code: str) -> Cell:
    why = _("Your cell below needs these lines from the earlier version of the lesson.")
    return _code(why, code)


def lessons_definitions(code: str) -> Cell:
    why = _("Your code above uses the same names as the lesson, which gets its values back here.")
    return _code(why, code)


def label(text: str, mark: str = "✎") -> Cell:
    return {"cell_type": "markdown", "id": "", "metadata": {}, "source": f"> {mark} {text}"}


def quoted(why: str, cell: Cell) -> Cell:
    """Code to read, not to run."""
    code = text_of(cell)
    fence = "```" + max(re.findall("`+", code), key=len, default="")
    return label(f"{why}\n\n{fence}python\n{code}\n{fence}")


def _code(why: str, code: str) -> Cell:
    cell = {"cell_type": "code", "id": "", "metadata": {}, "source": f"# {why}\n{code}"}
    return _passing(may_fail(cell | {"execution_count": None, "outputs": []}))


def _passing(cell: Cell) -> Cell:
    """The next update removes it, unless the student has written in it."""
    cell["metadata"]["statkit"] = {"note": cell_digest(cell)}
    return cell
