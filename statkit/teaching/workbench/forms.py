"""The workbench's controls."""

from collections.abc import Iterable
from html import escape
from typing import Any

import pandas as pd

from statkit.base.display import show_number
from statkit.base.errors import listed
from statkit.base.language import N_, _
from statkit.data.arguments import is_text, marks_of
from statkit.data.sources import SUFFIXES
from statkit.teaching.workbench import markup
from statkit.teaching.workbench.columns import counts, is_date, is_number
from statkit.teaching.workbench.reading import Reading
from statkit.teaching.workbench.study import MOST_CODES, Study

ENCODINGS = {"utf-8": "UTF-8", "cp1252": "Windows-1252", "cp949": "CP949", "mac_roman": "Mac"}
WORDS = {
    "title": N_("Title"),
    "author": N_("Your name"),
    "question": N_("Question and data"),
    "conclusions": N_("Conclusions"),
}


def upload() -> str:
    chooser = f'<input type="file" accept="{",".join(SUFFIXES)},.gz" hidden>'
    return markup.row(markup.button("upload", _("Upload a file")), chooser)


def overview(reading: Reading, study: Study, with_controls: bool) -> str:
    """One line for each column as the models get it, to check against the spreadsheet."""
    if reading.table.empty:
        return markup.heading(reading.title)
    headings = [_("Column"), _("Kind"), _("Missing"), _("Distinct"), _("Values (rows)")]
    rows = [
        [escape(show_number(each)) for each in (name, *_described(column))]
        + (_column_controls(name, reading.options) if with_controls else [])
        for name, column in study.table.items()
    ]
    headings += [_("Marks for missing"), _("Read as")] * with_controls
    size = markup.lines([_("Rows: {n}", n=len(reading.table))])
    return markup.heading(reading.title) + size + markup.table(headings, rows)


def _described(column: pd.Series) -> list[Any]:
    kind = _("dates") if is_date(column) else _("numbers") if is_number(column) else _("categories")
    values = column.dropna().dt.date if is_date(column) else column.dropna()
    if (is_date(column) or is_number(column)) and values.nunique() > 8:
        shown = f"{show_number(values.min())} … {show_number(values.max())}"
    else:
        found = values.value_counts()
        shown = ", ".join(f"{show_number(value)} ({n})" for value, n in found.iloc[:8].items())
        shown += ", …" * (len(found) > 8)
    return [kind, column.isna().sum(), column.nunique(), shown]


def merging(table: pd.DataFrame, study: Study) -> str:
    """A menu for each value of one column. It opens on a column with two spellings of a word."""
    every = {name: v for name in table if 1 < len(v := counts(table[name])) <= 2 * MOST_CODES}
    misspelt = [name for name, v in every.items() if len({*map(str.casefold, v)}) < len(v)]
    name = next((n for n in (study.choices.merging, *misspelt) if n in every), "")
    menus = [_menu("merging", _("Merge or leave out values of"), ["", *every], name)]
    for value, n in every.get(name, {}).items():
        ways = {other: _("keep") if other == value else f"→ {other}" for other in every[name]}
        into, label = study.merged.get(name, {}).get(value, value), f"{value} ({n})"
        menus.append(_menu("merged", label, ways | {None: _("missing")}, into, name, value))
    return markup.row(*menus) * bool(every)


def _column_controls(name: str, options: dict[str, Any]) -> list[str]:
    kinds = {None: _("automatic"), "text": _("text"), "numbers": _("numbers")}
    kind = "numbers" if name in options.get("numbers", ()) else None
    kind = "text" if is_text(options, name) else kind
    marks = "; ".join(marks_of(options, name))
    return [
        markup.box(("read", "missing", name), f"{_('Marks for missing')}: {name}", marks),
        markup.menu(("read", "kind", name), f"{_('Read as')}: {name}", kinds, kind),
    ]


def file_settings(reading: Reading, sheets: list[str]) -> str:
    """The arguments of `read_table` that concern the whole file, and what is in doubt."""
    options, automatic = reading.options, {None: _("automatic")}

    def menu(argument: str, label: str, choices: dict[Any, str]) -> str:
        given = options.get(argument)
        choices = choices if given in choices or given is None else choices | {given: given}
        return _menu("read", label, choices, given, argument)

    def box(argument: str, label: str, value: Any, example: str = "") -> str:
        text = "; ".join(map(str, value)) if isinstance(value, list) else str(value or "")
        return markup.labelled(label, markup.box(("read", argument), label, text, example))

    orders = {"dmy": _("day first"), "mdy": _("month first"), "ymd": _("year first")}
    controls = [
        box("header_row", _("Row of names"), options.get("header_row")),
        box("last_row", _("Last row"), options.get("last_row")),
        box("missing", _("Marks for missing"), reading.common_marks(options), "-; -99"),
        menu("decimal", _("Decimal mark"), automatic | {",": "1,5", ".": "1.5"}),
        menu("dates", _("Dates"), automatic | orders),
    ]
    if sheets or "sheet" in options:
        controls.insert(0, menu("sheet", _("Sheet"), {name: name for name in sheets}))
    elif reading.title.lower().endswith((".csv", ".tsv", ".txt")):
        controls.append(menu("encoding", _("Encoding"), automatic | ENCODINGS))
    for name in options.get("fill", ()):
        label = _("Fill {name} downwards", name=name)
        controls.append(markup.tick(("read", "fill", name), label, True))
    controls += [markup.button("reset", _("Clear these settings"))] * bool(options)
    doubts = markup.lines([*(each.message for each in reading.problems), *reading.warnings], "note")
    if any(each.arguments for each in reading.problems):
        doubts += markup.lines([_("The settings above are a proposal. Change any that is wrong.")])
        doubts += markup.row(markup.button("accept", _("Read the file this way")))
    return markup.row(*controls) + doubts


def question(study: Study) -> str:
    """The response, the predictors, and whatever else these call for."""
    choices, responses = study.choices, [""] * (not study.response) + study.responses
    first = [_menu("response", _("Response"), responses, study.response)]
    if study.classes:
        first.append(_menu("outcome", _("Outcome to model"), study.classes, study.outcome))
    elif len(study.left_sides) > 1:
        first.append(_menu("left_side", _("Model it as"), study.left_sides, study.left_side))
    others, coded = [name for name in study.table if name != study.response], choices.categories
    parts = [
        markup.row(*first, escape(_("A response needs numbers, or exactly two answers."))),
        markup.ticks("predictors", _("Predictors"), others, study.predictors),
        markup.ticks("categories", _("Numbers to use as categories"), study.codes, coded),
    ]
    for name, (rare, remedies) in study.rare.items():
        label = _("{name} has few rows of {levels}", name=name, levels=listed(rare))
        options = {"": _("keep them as they are")} | remedies
        parts.append(markup.row(_menu("rare", label, options, choices.rare.get(name, ""), name)))
    degrees = {None: _("automatic")} | {df: str(df) for df in range(2, 13)}
    last = markup.row(
        _menu("df", _("Degrees of freedom for each curve"), degrees, choices.df),
        markup.tick(("in_order",), _("The rows are in time order: do not shuffle"), study.in_order),
    )
    return "".join([*parts, last, markup.row(markup.button("compare", _("Compare the models")))])


def model_menu(study: Study) -> str:
    models = {model: _(model) for model in study.formulas}
    return markup.row(_menu("model", _("Model"), models, study.model))


def writing(words: dict[str, str]) -> str:
    """The student's own text, and the button that makes a file of it all."""
    fields = []
    for name, label in WORDS.items():
        control = markup.box if name in ("title", "author") else markup.area
        field = control(("words", name), _(label), words.get(name, ""))
        fields.append(markup.labelled(_(label), field))
    return (
        markup.heading(_("Your report"))
        + f'<div class="statkit-writing">{"".join(fields)}</div>'
        + markup.row(markup.button("hand_in", _("Make a file to hand in")))
    )


def _menu(name: str, label: str, options: Iterable[Any], chosen: Any, *about: str) -> str:
    labels = options if isinstance(options, dict) else {value: str(value) for value in options}
    return markup.labelled(label, markup.menu((name, *about), label, labels, chosen))
