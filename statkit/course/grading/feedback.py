"""The page of feedback that a student gets back, in their language.

nbgrader's own page is in English, and its formulas need the network and scripts, which
JupyterLab's viewer does not run. This one needs neither.
"""

from html import escape
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbconvert.exporters import Exporter
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.utils import is_solution
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer
from traitlets import default

from statkit.base.language import _, get_language
from statkit.course import prose
from statkit.course.grading.execute import is_test
from statkit.course.grading.notes import in_language_of
from statkit.course.outputs import PNG, plain

_PAGE = """<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>{title}</title>
<style>{style}</style>
<h1>{title}</h1>
<table class="scores">{scores}</table>
{cells}
</html>
"""
_ROW = "<tr><td>{}</td><td>{}</td></tr>"
_STYLE = """
html { background: white; color: #222; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 52em; margin: 1em auto; padding: 0 1em }
pre { padding: .6em; white-space: pre-wrap; overflow-wrap: anywhere; font-size: 13px }
img { max-width: 100% }
summary { color: #555 }
math[display] { margin: .2em 0 }
.scores { border-collapse: collapse; margin-bottom: 3em }
.scores td { border-bottom: 1px solid #ccc; padding: .2em 2em .2em 0 }
section { border-left: 4px solid #0072b2; margin: 1em 0; padding-left: 1em }
header { font-weight: bold }
.error { background: #fdd }
.comment { background: #fff4cc; padding: .1em 1em }
"""


class FeedbackExporter(Exporter):
    """Writes the page for nbgrader's GenerateFeedback."""

    @default("file_extension")
    def _html(self) -> str:
        return ".html"

    def from_notebook_node(self, nb: NotebookNode, resources: Any = None, **options: Any) -> Any:
        nb, resources = super().from_notebook_node(nb, resources, **options)
        names = resources["nbgrader"]
        with Gradebook(names["db_url"]) as gradebook:
            submission = gradebook.find_submission_notebook(
                names["notebook"], names["assignment"], names["student"]
            )
            unmarked = {grade.name for grade in submission.grades if grade.needs_manual_grade}
        with in_language_of(resources):
            return _page(nb, names, unmarked), resources


def _page(nb: NotebookNode, totals: dict[str, Any], unmarked: set[str]) -> str:
    heading, scores, cells = "", [], []
    for cell in nb.cells:
        if cell.cell_type == "markdown" and not is_solution(cell):
            heading = [heading, *(words for _level, words in prose.headings(cell.source))][-1]
        marks = cell.metadata.get("nbgrader", {})
        labels = [_("Your answer")] if is_solution(cell) else []
        if "score" in marks:
            score = f"{marks.score:g} / {marks.points:g}"
            score = _("needs marking") if marks.grade_id in unmarked else score
            scores.append((heading or marks.grade_id, score))
            labels = [_("Automatic test") if is_test(cell) else _("Your answer"), score]
        body = _cell(cell)
        if marks.get("comment"):
            comment = f"**{_('Comment from your teacher')}**\n\n{marks.comment}"
            body += f'<div class="comment">{_markdown(comment)}</div>'
        header = f"<header>{': '.join(labels)}</header>"
        cells.append(f"<section>{header}{body}</section>" if labels else body)
    if totals["late_penalty"]:
        scores.append((_("Late penalty"), f"−{totals['late_penalty']:g}"))
    return _PAGE.format(
        language=get_language(),
        title=_(
            "Feedback: {score:g} of {maximum:g} points",
            score=max(0, totals["score"]),
            maximum=totals["max_score"],
        ),
        style=_STYLE + HtmlFormatter().get_style_defs(".highlight"),
        scores="".join(_ROW.format(escape(task), score) for task, score in scores),
        cells="\n".join(cells),
    )


def _cell(cell: NotebookNode) -> str:
    if cell.cell_type == "code":
        code = highlight(cell.source, PythonLexer(), HtmlFormatter())
        return code + "".join(map(_output, cell.outputs))
    text = cell.source
    for name, pictures in cell.get("attachments", {}).items():
        for kind, content in pictures.items():
            text = text.replace(f"attachment:{name}", f"data:{kind};base64,{content}")
    return _markdown(text)


def _output(output: NotebookNode) -> str:
    """Show what `execute` lets through: text, tracebacks and PNG."""
    data = output.get("data", {})
    if PNG in data:
        return f'<img alt="{escape(data["text/plain"])}" src="data:{PNG};base64,{data[PNG]}">'
    text = output.get("text") or data.get("text/plain") or "\n".join(output.get("traceback", []))
    return f'<pre class="{output.output_type}">{escape(plain(text))}</pre>'


def _markdown(text: str) -> str:
    markdown = MarkdownIt("commonmark").enable("table")
    markdown.use(dollarmath_plugin, double_inline=True, allow_labels=False, renderer=_formula)
    return markdown.render(text)


def _formula(tex: str, options: dict[str, Any]) -> str:
    try:
        return convert(tex, display="block" if options["display_mode"] else "inline")
    except Exception:  # a student's faulty LaTeX; the converter's errors share no base class
        return f"<code>{escape(tex)}</code>"
