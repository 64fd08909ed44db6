"""What kind of column each is, and which of its values count as the same or as no answer."""

import re

import pandas as pd

from statkit.formulas.factors import level_name

Recoding = dict[str, dict[str, str | None]]  # by column, what a value becomes; None is missing

_NO_ANSWER = re.compile(r"(?i)[-–—−?.\s]*|n/?a|no answer|(ej|inget) svar|무응답")
_ID = re.compile(
    r"(?i:(.*[\W_])?(id|nr|no|index)\.?|.*nummer|(löp|person)nr|.*번호|학번|[연순]번)|.*[a-z]I[Dd]"
)


def is_number(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def is_date(column: pd.Series) -> bool:
    return column.dtype.kind == "M"


def is_id(column: pd.Series) -> bool:
    """Say whether a column is named as an id, or has whole numbers that count its rows."""
    whole = is_number(column) and len(values := column.dropna()) and (values % 1 == 0).all()
    counting = whole and values.is_unique and values.max() - values.min() < 1.2 * len(values)
    return bool(counting or (whole and _ID.fullmatch(str(column.name))))


def is_series(column: pd.Series) -> bool:
    """Say whether a column is sorted dates, or sorted numbers that may be years or days."""
    values = column.dropna()
    timed = is_date(column) or (is_number(column) and values.nunique() > 5)
    return timed and (values.is_monotonic_increasing or values.is_monotonic_decreasing)


def counts(column: pd.Series) -> dict[str, int]:
    """Return the values of a column of text with their numbers of rows, the commonest first."""
    if is_number(column) or is_date(column):
        return {}
    return column.astype("string").value_counts().to_dict()


def classes(column: pd.Series) -> list[str]:
    """Return the two answers of a yes-or-no column, and nothing for any other."""
    if is_date(column) or column.nunique() != 2:
        return []
    return sorted({level_name(value) for value in column.dropna().unique().tolist()})


def recoding(table: pd.DataFrame, merged: Recoding) -> Recoding:
    """Return what the student has `merged`, and the other marks for no answer as missing."""
    found = {}
    for name, column in table.items():
        values = counts(column)
        # A dash is an answer beside a plus, and where there is only one other.
        answers = ["-"] if "+" in values else values if len(values) == 2 else []
        gaps = [v for v in values if _NO_ANSWER.fullmatch(v) and v not in answers]
        new = dict.fromkeys(gaps) | merged.get(name, {})
        for _step in new:  # what joins a value goes where that value goes
            new = {v: into and new.get(into, into) for v, into in new.items()}
        found[name] = {v: into for v, into in new.items() if v in values and v != into}
    return {name: new for name, new in found.items() if new}


def recoded(table: pd.DataFrame, changes: Recoding) -> pd.DataFrame:
    table = table.copy()
    for name, new in changes.items():
        table[name] = table[name].astype("string").replace(new)
    return table
