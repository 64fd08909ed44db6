"""The feedback that a student gets back, in their language: a page, and for Canvas a notebook.

nbgrader's own page is in English, and its formulas need the network and scripts, which
JupyterLab's viewer does not run. This one needs neither.
"""

import copy
from dataclasses import dataclass
from html import escape
from pathlib import Path

from jinja2 import Template, pass_context
from jinja2.runtime import Context
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, writes
from nbgrader.api import SubmittedNotebook
from nbgrader.utils import has_failed, is_solution
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from statkit.base.language import N_, _, get_language
from statkit.course import prose
from statkit.course.grading.execute import Results, failure, fill_in, is_given, is_test
from statkit.course.grading.handouts import key_of
from statkit.course.grading.notes import Note
from statkit.course.grading.restore import inert_markdown
from statkit.course.outputs import PNG, plain
from statkit.teaching.markdown import reader

_PAGE = Template(Path(__file__).with_name("feedback.html.j2").read_text("utf-8"), autoescape=True)


@dataclass
class Result:
    """What the gradebook says of a notebook. A score that awaits marking is None."""

    scores: dict[str, tuple[float | None, float]]
    failed: list[str]
    comments: dict[str, str]
    total: float
    maximum: float
    penalty: float
    notes: list[Note]

    @classmethod
    def of(cls, notebook: SubmittedNotebook, notes: list[Note]) -> "Result":
        grades = sorted(notebook.grades, key=lambda grade: grade.name)
        penalty = notebook.late_submission_penalty or 0
        return cls(
            {g.name: (None if g.needs_manual_grade else g.score, g.max_score) for g in grades},
            [grade.name for grade in grades if grade.auto_score == 0 < grade.max_score],
            dict(sorted((c.name, c.manual_comment) for c in notebook.comments if c.manual_comment)),
            max(0, notebook.score - penalty),
            notebook.max_score,
            penalty,
            [note for note in notes if not note.private],
        )


def render(nb: NotebookNode, outputs: Results, result: Result, stamp: str) -> tuple[str, str]:
    """The page and the notebook, from a notebook without hidden tests."""
    fill_in(nb := copy.deepcopy(nb), outputs)
    heading, scores, sections, cells = "", [], [], []
    for cell in nb.cells:
        key = key_of(cell)
        if cell.cell_type == "markdown" and is_given(cell):
            heading = [heading, *(words for _level, words in prose.headings(cell.source))][-1]
        if is_test(cell) and key in result.failed and not has_failed(cell):
            message = _(
                "Your code passes the test shown here, but not the hidden test on other data. "
                "Does it work from its arguments alone, in every case that the task describes?"
            )
            cell.outputs.append(failure(message))
        labels = [_("Your answer")] if is_solution(cell) else []
        if key in result.scores:
            points, most = result.scores[key]
            score = _("needs marking") if points is None else f"{points:g} / {most:g}"
            scores.append((heading or key, score))
            labels = [_("Automatic test") if is_test(cell) else _("Your answer"), score]
        header, body = ": ".join(labels), _cell(cell)
        cells += [_remark(f"**{header}**"), cell] if key in result.scores else [cell]
        if key in result.comments:
            comment = f"**{_('Comment from your teacher')}**\n\n{result.comments[key]}"
            body += f'<div class="comment">{reader().render(comment)}</div>'
            cells.append(_remark(comment))
        sections.append(f"<section><header>{header}</header>{body}</section>" if labels else body)
    if result.penalty:
        scores.append((_("Late penalty"), f"−{result.penalty:g}"))
    title = N_("Feedback: {score:g} of {maximum:g} points")
    if any(points is None for points, _most in result.scores.values()):
        title = N_("Not fully marked yet: {score:g} of {maximum:g} points so far")
    title = _(title, score=result.total, maximum=result.maximum)
    summary = [f"# {title}", *(f"{task}: **{score}**" for task, score in scores)]
    nb.cells = [_remark("\n\n".join([*summary, *(f"> ⚠ {note}" for note in result.notes)])), *cells]
    style = HtmlFormatter().get_style_defs(".highlight")
    parts = {"title": title, "scores": scores, "notes": result.notes, "cells": sections}
    page = _PAGE.render(parts, language=get_language(), stamp=stamp, highlighting=style)
    return page, writes(nb)


def _remark(text: str) -> NotebookNode:
    return new_markdown_cell(text := inert_markdown(text), metadata={"feedback": text})


def _cell(cell: NotebookNode) -> str:
    if cell.cell_type == "code":
        code = highlight(cell.source, PythonLexer(), HtmlFormatter())
        return code + "".join(map(_output, cell.outputs))
    text = cell.source
    for name, pictures in cell.get("attachments", {}).items():
        for kind, content in pictures.items():
            text = text.replace(f"attachment:{name}", f"data:{kind};base64,{content}")
    return reader(html=is_given(cell)).render(text)


@pass_context
def markdown_in_formgrader(context: Context, source: str) -> str:
    """Formulas as on the page of feedback. Formgrader's own would need MathJax from the network."""
    return _cell(context["cell"]) if "cell" in context else reader().render(source)


def _output(output: NotebookNode) -> str:
    """Show what `execute` lets through: text, tracebacks and PNG."""
    data = output.get("data", {})
    if PNG in data:
        return f'<img alt="{escape(data["text/plain"])}" src="data:{PNG};base64,{data[PNG]}">'
    text = output.get("text") or data.get("text/plain") or "\n".join(output.get("traceback", []))
    return f'<pre class="{output.output_type}">{escape(plain(text))}</pre>'
