"""Markdown for a page that runs no script: a hand-in, or the feedback on an assignment."""

from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin


def reader(html: bool = False) -> MarkdownIt:
    """Formulas become MathML. Without `html`, tags stay text."""
    rules = {"double_inline": True, "allow_labels": False, "allow_digits": False}  # as in $17 000
    markdown = MarkdownIt("js-default", {"html": html})
    return markdown.use(dollarmath_plugin, renderer=_formula, **rules)


def _formula(tex: str, options: dict[str, Any]) -> str:
    try:
        formula = convert_to_element(tex, display="block" if options["display_mode"] else "inline")
    except Exception:  # a student's faulty LaTeX; the converter's errors share no base class
        return f"<code>{escape(tex)}</code>"
    for part in formula.iter():  # a student's formula is shown in the teacher's browser
        part.text = part.text and unescape(part.text)  # `convert` would unescape tags as well
        for attribute in ("href", "style", "class"):
            part.attrib.pop(attribute, None)
    return tostring(formula, encoding="unicode")
