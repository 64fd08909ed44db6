"""A built notebook's cells as Markdown, which both the site and the decks are made from."""

import base64
import html
import io
import json
import re
from pathlib import Path

from nbformat import NotebookNode
from PIL import Image

from statkit.base.language import _
from statkit.course.lesson import NAVIGATION
from statkit.course.outputs import PNG, plain
from statkit.course.publishing.answer_box import answer_box

PICTURES = "pictures"
_NOTEBOOK_LINK = re.compile(r"\]\(([^)\s:]+)\.ipynb(?:#[^)]*)?\)")


def content(notebook: NotebookNode) -> list[NotebookNode]:
    """The cells without the links between notebooks, in whose place the site has its own."""
    return [cell for cell in notebook.cells if NAVIGATION not in cell.metadata.get("tags", [])]


def link_to_pages(text: str, folder: str = "") -> str:
    return _NOTEBOOK_LINK.sub(lambda link: f"]({folder}{link[1]}.html)", text)


def explorer_in(cell: NotebookNode) -> dict | None:
    """What the front end needs to show the cell's explorer or guess, if it has one."""
    return next(
        (marks for marks in map(_marks, cell.get("outputs", [])) if marks.get("call")), None
    )


def cell_blocks(cell: NotebookNode, lesson: str, folder: Path) -> list[str]:
    """A cell's text or code, then its outputs. Code that teaches no statistics is folded away."""
    if cell.cell_type == "markdown":
        return [link_to_pages(cell.source)]
    code = f"````python\n{cell.source}\n````"
    if len(cell.outputs) == 1 and (box := answer_box(_marks(cell.outputs[0]).get("exercise"))):
        begun = len(cell.source.strip().splitlines()) > 3  # more than a blank and its check
        return [code, _raw(box)] if begun else [_raw(box)]
    outputs = output_blocks(cell, lesson, folder)
    if not (cell.metadata.get("jupyter", {}).get("source_hidden") or explorer_in(cell)):
        return [code, *outputs]
    folded = (
        f'<details class="code">\n<summary>{_("Show the code")}</summary>\n\n{code}\n\n</details>'
    )
    return [folded, *outputs]


def output_blocks(cell: NotebookNode, lesson: str, folder: Path) -> list[str]:
    """Each of a cell's outputs. Pictures are saved under `folder`."""
    return [
        _output(output, folder / PICTURES / f"{lesson}-{cell.id}-{number}.png")
        for number, output in enumerate(cell.outputs, start=1)
    ]


def _marks(output: NotebookNode) -> dict:
    return output.get("metadata", {}).get("statkit", {})


def _output(output: NotebookNode, picture: Path) -> str:
    data = output.get("data", {})
    if PNG in data:
        return _raw(_picture(output, picture))
    if "text/html" in data:
        body = re.sub(r"(?s)<style scoped>.*?</style>", "", data["text/html"])
    elif formatted := data.get("text/markdown") or data.get("text/latex"):
        return formatted
    else:
        text = (
            output.get("text") or data.get("text/plain") or "\n".join(output.get("traceback", []))
        )
        body = f"<pre>{html.escape(plain(text).rstrip())}</pre>"
    return _raw(f'<div class="output">{body}</div>')


def _raw(element: str) -> str:
    """After a blank line, Markdown would go back to reading Markdown."""
    return re.sub(r"\n(?=\s*\n)", "&#10;", element)


def _picture(output: NotebookNode, path: Path) -> str:
    png, about, marks = base64.b64decode(output.data[PNG]), output.metadata[PNG], _marks(output)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(png)
    width, height = Image.open(io.BytesIO(png)).size
    size = f'width="{width}" height="{height}"'
    image = f'<img src="{PICTURES}/{path.name}" alt="{html.escape(about["alt"])}" {size}>'
    smallest = f'data-smallest-text="{about.get("smallest_text", "")}"'
    if not marks.get("call"):
        return f'<div class="output picture" {smallest}>{image}</div>'
    kind = "explorer guess" if marks["spec"].get("guess") else "explorer"
    live = f'id="{path.stem}" data-explorer="{html.escape(json.dumps(marks, ensure_ascii=False))}"'
    readout = "".join(f"<p>{html.escape(line)}</p>" for line in marks["frame"]["lines"])
    return f'<div class="output {kind}" {smallest} {live} data-prevent-swipe>{image}{readout}</div>'
