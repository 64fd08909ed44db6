"""A built notebook's cells as Markdown, which both the site and the decks are made from."""

import base64
import html
import io
import re
from pathlib import Path

from nbformat import NotebookNode
from PIL import Image

from statkit.course.lesson import NAVIGATION
from statkit.course.outputs import PNG, plain

PICTURES = "pictures"
_NOTEBOOK_LINK = re.compile(r"\]\(([^)\s:]+)\.ipynb(?:#[^)]*)?\)")


def content(notebook: NotebookNode) -> list[NotebookNode]:
    """The cells without the links between notebooks, in whose place the site has its own."""
    return [cell for cell in notebook.cells if NAVIGATION not in cell.metadata.get("tags", [])]


def cell_blocks(cell: NotebookNode, lesson: str, folder: Path) -> list[str]:
    """A cell's text or code, then each of its outputs. Pictures are saved under `folder`."""
    if cell.cell_type == "markdown":
        return [_NOTEBOOK_LINK.sub(r"](\1.html)", cell.source)]
    outputs = [
        _output(output, folder / PICTURES / f"{lesson}-{cell.id}-{number}.png")
        for number, output in enumerate(cell.get("outputs", []), start=1)
    ]
    return [f"````python\n{cell.source}\n````", *outputs]


def _output(output: NotebookNode, picture: Path) -> str:
    data = output.get("data", {})
    if PNG in data:
        body = _save_picture(data[PNG], output.metadata[PNG]["alt"], picture)
    elif "text/html" in data:
        body = re.sub(r"(?s)<style scoped>.*?</style>", "", data["text/html"])
    elif formatted := data.get("text/markdown") or data.get("text/latex"):
        return formatted
    else:
        text = (
            output.get("text") or data.get("text/plain") or "\n".join(output.get("traceback", []))
        )
        body = f"<pre>{html.escape(plain(text).rstrip())}</pre>"
    # After a blank line, Markdown would go back to reading Markdown.
    return '<div class="output">' + re.sub(r"\n(?=\s*\n)", "&#10;", body) + "</div>"


def _save_picture(encoded: str, alt: str, path: Path) -> str:
    png = base64.b64decode(encoded)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(png)
    width, height = Image.open(io.BytesIO(png)).size
    size = f'width="{width}" height="{height}"'
    return f'<img src="{PICTURES}/{path.name}" alt="{html.escape(alt)}" {size}>'
