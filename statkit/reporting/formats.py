"""A table of text in each format. Whatever a cell says stays text."""

import html
import re
import unicodedata
from dataclasses import dataclass
from html.entities import codepoint2name
from pathlib import Path

import pandas as pd

from statkit.base.display import NO_MATHS
from statkit.base.errors import StatkitError, check_choice, listed, warn
from statkit.base.language import _, get_language

_GREEK_AND_SIGNS = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ≤≥≠∑"  # HTML and LaTeX name these alike
_LATEX = (
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\`{}"}
    | {'"': r"\texttt{\char34}", "×": r"$\times$", "−": "$-$", "∕": "/", "′": "$'$"}
    | {"≈": r"$\approx$", "√": r"$\surd$", "∞": r"$\infty$", "∆": r"$\Delta$"}
    | {sign: f"$\\{codepoint2name[ord(sign)]}$" for sign in _GREEK_AND_SIGNS}
)
_KNOWN_TO_LATEX = re.compile(r"(?![ĦħĸĿŀŉŦŧ])[ -ž–—‘’“”•…‰€₩←→가-힣ㄱ-ㅣ]")


@dataclass(frozen=True, repr=False)
class ModelTable:
    """The result of `report`: `cells` of text under a heading row, and `notes` below them."""

    cells: pd.DataFrame
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        with pd.option_context("display.unicode.east_asian_width", True):
            return "\n".join([self.cells.to_string(index=False), *self.notes])

    def _repr_html_(self) -> str:
        table = self.cells.to_html(index=False, border=0).replace("  ", " ")
        notes = "".join(f"<p><small>{html.escape(note)}</small></p>" for note in self.notes)
        style = "<style>.statkit-report tr > :first-child {text-align: left}</style>"
        return f'<div class="statkit-report {NO_MATHS}">{style}{table}{notes}</div>'


def save(table: ModelTable, path: Path) -> None:
    texts = {".html": _html, ".md": _markdown, ".tex": _latex}
    check_choice(_("The ending of path"), suffix := path.suffix.lower(), [".docx", *texts])
    try:
        if suffix == ".docx":
            _save_for_word(table, path)
        else:
            path.write_text(texts[suffix](table), encoding="utf-8")
    except OSError as error:
        remedy = _("Check the folder, and close the file if it is open in another program.")
        cause = _("path '{path}' cannot be written: {cause}.", path=path, cause=error.strerror)
        raise StatkitError(f"{cause} {remedy}") from None


def _html(table: ModelTable) -> str:
    style = (
        "table {border-collapse: collapse; border-block: 2px solid} thead {border-bottom: 1px "
        "solid} th, td {padding: 0.2em 0.8em; text-align: right} p {margin: 0.2em 0}"
    )
    return (
        f'<!doctype html>\n<html lang="{get_language()}"><meta charset="utf-8">'
        f"<title>{_('Models')}</title><style>{style}</style>\n{table._repr_html_()}</html>\n"
    )


def _markdown(table: ModelTable) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_|$~#]|(?<=\])[(\[:]", r"\\\g<0>", html.escape(text, quote=False))

    cells = table.cells.map(escaped).rename(columns=escaped)
    alignment = ["left"] + ["right"] * (cells.shape[1] - 1)
    rows = cells.to_markdown(index=False, disable_numparse=True, colalign=alignment)
    return "\n\n".join([rows, *map(escaped, table.notes)]) + "\n"


def _latex_letter(letter: str) -> str:
    """Spell a letter so that pdflatex can set it: ₂ is a lowered 2, and ㎍ is μ and g."""
    kind, *codes = unicodedata.decomposition(letter).split() or [""]
    if letter in _LATEX or _KNOWN_TO_LATEX.match(letter) or not kind.startswith("<"):
        return _LATEX.get(letter, letter)
    parts = "".join(_latex_letter(chr(int(code, 16))) for code in codes)
    return rf"\text{kind[1:-1]}script{{{parts}}}" if kind in ("<sub>", "<super>") else parts


def _latex(table: ModelTable) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"(?<![\w-])-(?=\d)", "$-$", "".join(map(_latex_letter, text)))

    cells = table.cells.map(escaped).rename(columns=escaped)
    # After a line break, [ and * would be read as its options.
    cells.iloc[:, 0] = cells.iloc[:, 0].str.replace(r"^(?=[\[*])", "{}", regex=True)
    tabular = cells.to_latex(index=False, column_format="l" + "r" * (cells.shape[1] - 1))
    notes = "".join(f"\\par{{\\footnotesize {escaped(note)}}}\n" for note in table.notes)
    if unknown := listed(sorted(set(_KNOWN_TO_LATEX.sub("", tabular + notes)) - {"\n"})):
        warn(_("pdflatex lacks {signs}. Use other labels, or XeLaTeX.", signs=unknown))
    packages = "booktabs, kotex" if re.search("[ㄱ-ㅣ가-힣]", tabular + notes) else "booktabs"
    return f"% \\usepackage[T1]{{fontenc}} \\usepackage{{{packages}}}\n{tabular}{notes}"


def _save_for_word(table: ModelTable, path: Path) -> None:
    from docx import Document  # slow to load
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.oxml.ns import qn

    document = Document()
    document.core_properties.author = document.core_properties.comments = ""
    grid = document.add_table(0, table.cells.shape[1], style="Light Shading")
    (look,) = document.element.xpath("//w:tblLook")  # rules above and below, no stripes or bold
    look.attrib.update({qn("w:noHBand"): "1", qn("w:firstColumn"): "0", qn("w:val"): "0620"})
    for row in [table.cells.columns, *table.cells.to_numpy()]:
        for place, (cell, text) in enumerate(zip(grid.add_row().cells, row, strict=True)):
            cell.text = text
            cell.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.RIGHT if place else None
    for note in table.notes:
        document.add_paragraph(note)
    document.save(str(path))
