"""A lesson's written slides as a reveal.js deck."""

import html
from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from statkit.base.language import _, get_language
from statkit.course import prose
from statkit.course.lesson import title
from statkit.course.publishing.cells import link_to_pages, output_blocks

_STYLES = ["reveal/reveal", "katex/katex.min", "panel", "notice", "course", "deck"]
_SCRIPTS = ["reveal/reveal", "reveal/notes", "katex/katex.min", "typeset", "live", "deck"]
_COLOURS = HtmlFormatter(nowrap=True)


def deck(slides: NotebookNode, lesson: NotebookNode, name: str, course: str, folder: Path) -> str:
    """The deck's page, in the current language, to be saved in `folder` beside the lesson's."""
    cells = {cell.id: cell for cell in [*lesson.cells, *slides.cells]}
    written = [cell for cell in slides.cells if cell.cell_type == "markdown"]
    # With the class print-pdf, reveal.js leaves printing to deck.css.
    return f"""<!doctype html>
<html lang="{get_language()}" class="print-pdf">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{html.escape(title(lesson))} - {html.escape(course)}</title>
<link rel="icon" href="data:,">
<style>{"".join(_COLOURS.get_token_style_defs(".slides"))}</style>
{"".join(f'<link rel="stylesheet" href="_static/{each}.css">' for each in _STYLES)}
<body data-theme="light">
<div class="reveal"><div class="slides">
{"".join(_slide(slide, cells, f"{name}-{slide.id}", folder) for slide in written)}
</div></div>
<footer>
<button onclick="Reveal.prev(); this.blur()" aria-label="{_("Previous")}">◀</button>
<button onclick="Reveal.next(); this.blur()" aria-label="{_("Next")}">▶</button>
<a href="{name}.html">{_("Back to the lesson")}</a>
<button onclick="Reveal.getPlugin('notes').open(); this.blur()">{_("Speaker's view")}</button>
<button onclick="print(); this.blur()">{_("Print a handout")}</button>
</footer>
{"".join(f'<script src="_static/{each}.js"></script>' for each in _SCRIPTS)}
</html>
"""


def _slide(slide: NotebookNode, cells: dict[str, NotebookNode], name: str, folder: Path) -> str:
    settings, text = slide.metadata, link_to_pages(slide.source)
    headline, _break, body = prose.NOTE.sub("", text).partition("\n")
    first, *later = prose.PAUSE.split(body)
    blocks = [first]
    if "code" in settings:
        blocks.append(f"````python\n{cells[settings.code].source}\n````")
    if key := settings.get("show") or settings.get("code"):
        blocks += output_blocks(cells[key], name, folder)
    if not later and 'class="output explorer guess"' in blocks[-1]:
        later = [""]  # the key press that shows the result
    blocks += [f'<div class="fragment">\n\n{part}\n\n</div>' for part in later]

    minutes = settings.get("minutes", "1")
    notes = [" · ".join([_("{n} min", n=minutes), *filter(None, [settings.get("slides")])])]
    expect = f"**{_('Wrong answer to expect')}**: "
    notes += [expect * bool(wrong) + words for wrong, words in prose.NOTE.findall(text)]
    return (
        f'<section id="{slide.id}" data-timing="{60 * float(minutes):.0f}">{_html([headline])}'
        f'<div class="body">{_html(blocks)}</div>'
        f'<aside class="notes">{_html(notes)}</aside></section>\n'
    )


def _html(blocks: list[str]) -> str:
    markdown = MarkdownIt("commonmark", {"highlight": _coloured}).enable("table")
    markdown.use(dollarmath_plugin, double_inline=True, allow_labels=False)
    return markdown.render("\n\n".join(blocks))


def _coloured(code: str, language: str, _options: str) -> str:
    lexer = get_lexer_by_name({"python": "python", "r": "r"}.get(language.lower(), "text"))
    return highlight(code, lexer, _COLOURS)
