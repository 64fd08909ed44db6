"""One HTML file with the student's text, tables and pictures, and nothing to fetch or run."""

import base64
import mimetypes
import re
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from statkit.base.language import _, get_language
from statkit.teaching.markdown import reader
from statkit.teaching.workbench import markup
from statkit.teaching.workbench.forms import WORDS

Cell = dict[str, Any]
STYLE = Path(__file__).parents[1] / "front" / "handin.css"
# A lesson's cells have words for ids. Jupyter gives a new cell random digits.
_LESSON_ID = re.compile(r"(?![a-f]{8}$)[a-z]+(--?[a-z]+)*(--\d+)?")
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def own_cells(cells: list[Cell], bench: int) -> tuple[list[Cell], list[Cell], list[str]]:
    """Return the cells that the student has added just before the bench, and anywhere after it.

    Third come the first words of the other cells in which they are likely to have written.
    """
    is_lesson = any(cell.get("id") == "title" for cell in cells)
    taught = [is_lesson and _LESSON_ID.fullmatch(cell.get("id", "")) for cell in cells]
    start = max((i for i in range(bench) if taught[i]), default=0)
    work = {i: cell for i, cell in enumerate(cells) if i != bench and _is_work(cell)}
    own = {i: cell for i, cell in work.items() if i >= start and not taught[i]}
    others = [work[i]["source"] for i in work if i not in own and (i >= start or not taught[i])]
    starts = [re.sub(r"[#\[\s]*([^]\n]{0,30}).*", r"\1", _text(s), flags=re.S) for s in others]
    return [own[i] for i in own if i < bench], [own[i] for i in own if i > bench], starts


def _is_work(cell: Cell) -> bool:
    """An update's note is not, nor an explorer or another bench, which may hold the sample."""
    source = _text(cell["source"]).strip()
    is_live = any("statkit" in each.get("metadata", {}) for each in cell.get("outputs", []))
    return bool(source) and not source.startswith("> ✎") and not is_live


def page(words: dict[str, str], analysis: str, before: list[Cell], after: list[Cell]) -> str:
    def section(name: str) -> str:
        text = words.get(name, "").strip()
        return text and markup.heading(_(WORDS[name])) + markup.lines(re.split(r"\n\s*\n", text))

    title = escape(words.get("title", "").strip() or _("Regression analysis"))
    body = [f"<h1>{title}</h1>", markup.lines([words.get("author", "")]), section("question")]
    body += [*map(_cell, before), analysis, *map(_cell, after), section("conclusions")]
    return (
        f'<!doctype html>\n<html lang="{get_language()}"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width">\n'
        f"<title>{title}</title><style>{STYLE.read_text('utf-8')}</style></head>\n"
        f"<body>{''.join(body)}</body></html>\n"
    )


def _cell(cell: Cell) -> str:
    source = _text(cell["source"])
    if cell["cell_type"] == "markdown":
        return _markdown(source, cell.get("attachments") or {})
    return f"<pre>{escape(source)}</pre>{''.join(map(_output, cell.get('outputs', [])))}"


def _output(output: dict[str, Any]) -> str:
    data = {kind: _text(value) for kind, value in output.get("data", {}).items()}
    if picture := _picture(data, data.get("text/plain", "")):
        return picture
    if "text/html" in data:
        return f"<div>{data['text/html']}</div>"
    if written := data.get("text/markdown") or data.get("text/latex"):
        return _markdown(written, {})
    error = f"{output['ename']}: {output['evalue']}" if "ename" in output else ""
    text = error or _text(output.get("text", "")) or data.get("text/plain", "")
    return text and f'<pre class="output">{escape(text)}</pre>'


def _picture(data: dict[str, Any], alt: str) -> str:
    for kind in (kind for kind in data if kind.startswith("image/")):
        content = _text(data[kind])
        coded = base64.b64encode(content.encode()).decode() if "<" in content else content
        return f'<img src="{escape(f"data:{kind};base64,{coded}")}" alt="{escape(alt)}">'
    return ""


def _markdown(source: str, attachments: dict[str, Any]) -> str:
    def image(_renderer: object, tokens: Any, at: int, *_more: object) -> str:
        address, alt = unquote(tokens[at].attrs["src"]), tokens[at].content
        data = attachments.get(address.removeprefix("attachment:")) or _picture_file(address)
        return _picture(data, alt) or escape(f"[{alt or address}]")

    markdown = reader()
    markdown.add_render_rule("image", image)
    return markdown.render(source)


def _picture_file(address: str) -> dict[str, str]:
    kind = mimetypes.guess_type(address)[0] or ""
    if kind.startswith("image/"):
        if address.startswith("data:"):
            return {kind: address.partition(",")[2]}
        with suppress(OSError, ValueError):
            return {kind: base64.b64encode(Path(address).read_bytes()).decode()}
    return {}


def _text(value: Any) -> str:
    """A notebook may store a text as a list of lines."""
    return "".join(map(str, value)) if isinstance(value, list) else str(value)
