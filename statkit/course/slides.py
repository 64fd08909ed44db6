"""Dividing a lesson into slides: a heading starts one, and cells fill it until it is full.

Heights are estimates, in lines of text. The published decks shrink a slide that is still too tall.
"""

import math
import re
import unicodedata

from nbformat import NotebookNode

from statkit.course import prose
from statkit.course.outputs import PNG, WIDGET

LINES_A_SLIDE = 21.0
_LETTERS_A_LINE = 105
_PICTURE = 11.5
_CONTROLS = 3.0  # of a live explorer
_SMALL_LINE = 0.72  # of code or of printed output
_TABLE_ROW = 0.95


def mark_slides(notebook: NotebookNode) -> None:
    """Give each cell its slide type, unless the teacher has chosen one."""
    used, only_heading = 0.0, False
    for cell in notebook.cells:
        needed = height(cell)
        heading = cell.cell_type == "markdown" and cell.source.startswith("#")
        kind: str | None
        if heading and not only_heading:
            kind = "slide"
        else:
            kind = "subslide" if used + needed > LINES_A_SLIDE and not only_heading else None
        # A cell that continues a slide has no type: JupyterLab would hide one marked "-".
        if kind := slide_type(cell) or kind:
            cell.metadata.slideshow = {"slide_type": kind}
        if kind not in ("skip", "notes"):
            used = needed if kind in ("slide", "subslide") else used + needed
            only_heading = heading and "\n" not in _visible(cell.source)


def slide_type(cell: NotebookNode) -> str | None:
    return cell.metadata.get("slideshow", {}).get("slide_type")


def too_tall(notebook: NotebookNode) -> list[str]:
    """The cells that would have to shrink until they are hard to read."""
    shown = [cell for cell in notebook.cells if slide_type(cell) != "skip"]
    return [cell.id for cell in shown if height(cell) > 1.45 * LINES_A_SLIDE]


def height(cell: NotebookNode) -> float:
    if cell.cell_type == "code":
        code = _SMALL_LINE * len(cell.source.splitlines()) + 1
        return code + sum(_output_height(output) for output in cell.outputs)
    blocks = re.split(r"\n\s*\n", _visible(cell.source))
    return sum(_block_height(block) + 0.5 for block in blocks) + cell.source.count('"in-r"')


def _visible(text: str) -> str:
    """What shows while fold-outs are closed; ours stand last in their cell."""
    text = re.split('<details class="(?:english|in-r)">', text)[0]
    return re.sub(r"(?s)</summary>.*?</details>", "", text).strip()


def _block_height(block: str) -> float:
    if block.startswith("$$"):
        return 2.2 + block.count(r"\\")
    if block.startswith("|"):
        return sum(max(_TABLE_ROW, _lines(row)) for row in block.splitlines()[1:])
    if prose.HEADING.match(block):
        return 1.5 + _lines(block.partition("\n")[2])
    return sum(_lines(item) for item in re.split(r"\n(?=\s*(?:[-*]|\d+\.) )", block))


def _lines(text: str) -> int:
    width = sum(2 if unicodedata.east_asian_width(letter) == "W" else 1 for letter in text)
    return math.ceil(width / _LETTERS_A_LINE)


def _output_height(output: NotebookNode) -> float:
    data = output.get("data", {})
    if PNG in data:
        return _PICTURE + (_CONTROLS if WIDGET in data else 0)
    if html := data.get("text/html"):
        return _TABLE_ROW * max(1, len(re.findall(r"<(?:tr|p|div|li|summary)\b", html)))
    text = output.get("text") or output.get("evalue") or data.get("text/plain", "")
    return _SMALL_LINE * sum(max(1, _lines(line)) for line in text.splitlines()) + 0.5
