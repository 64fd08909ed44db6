"""The data frames in a file from R's `save` or `saveRDS`. No R code is run."""

import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.data.arguments import Options, check_columns, is_text, marks_of
from statkit.data.cells import tidy
from statkit.data.columns import blank
from statkit.data.sources import check_size, decoded

R_FILE = re.compile(rb"RD[XA][23]\r?\n[XA]\r?\n|X\n\0\0\0|A\n[23]\n\d{6}\n\d{6}\n")
# Any other class may store something else than R shows, as integer64 does.
_CLASSES = {
    *("factor", "ordered", "Date", "IDate", "POSIXct", "POSIXt", "difftime", "hms", "units"),
    *("AsIs", "ts", "mts", "table", "xtabs", "matrix", "array", "poly", "glue", "noquote"),
    *("labelled", "haven_labelled", "vctrs_vctr", "numeric", "double", "integer", "character"),
}
_KINDS = ("LGL", "INT", "REAL", "CPLX", "STR")
_LATIN1, _UTF8 = 4, 8  # among a text's flags


def read_frames(content: bytes, encoding: str | None) -> dict[str, "RObject"]:
    """Return the data frames and matrices by name. A file from `saveRDS` has no name."""
    from rdata import parser

    def sequence(state: Any) -> Any:  # R stores 1:n in a few bytes, however large n is
        check_size(cells=state.value[0])
        return parser.DEFAULT_ALTREP_MAP[b"compact_intseq"](state)

    sequences = dict.fromkeys([b"compact_intseq", b"compact_realseq"], sequence)
    try:
        with warnings.catch_warnings(action="ignore"):
            altrep = {**parser.DEFAULT_ALTREP_MAP, **sequences}
            file = parser.parse_data(content, altrep_constructor_dict=altrep)
    except StatkitError:
        raise
    except Exception as error:  # rdata has no one exception for a damaged file
        message = _(
            "The R file is damaged, or holds a kind of column or object that cannot be read. In "
            "R, save the table with write.csv(as.data.frame(x), ...)."
        )
        raise StatkitError(message) from error
    native = re.sub("^(ANSI.*|.*ASCII|unknown|)$", "utf-8", file.extra.encoding or "")
    saved = RObject(file.object, encoding or native)
    objects = [("", saved)] if saved.is_table else saved.items()
    if not (tables := {name: each for name, each in objects if each.is_table}):
        raise StatkitError(
            _("The file holds no data frame that can be read. In R, save one with write.csv.")
        )
    return tables


@dataclass
class RObject:
    """A node of rdata's tree. Only what a table needs is looked at."""

    node: Any
    encoding: str  # of the texts that name none

    def __len__(self) -> int:
        """The number of rows. R stores the labels 1 to n as NA and -n."""
        size = self.attribute("dim")[:1] or self.attribute("row.names")
        return abs(size[-1]) if size[:1] == [None] or self.attribute("dim") else len(size)

    @property
    def is_table(self) -> bool:
        is_frame = "data.frame" in self.attribute("class") and bool(self.attribute("names"))
        return is_frame or len(self.attribute("dim")) == 2

    def items(self) -> list[tuple[str, "RObject"]]:
        """Return the named parts of a list, a workspace or a set of attributes."""
        node, parts = self.node, []
        if node and node.info.type.name == "VEC":
            parts = [*zip(self.attribute("names"), node.value, strict=False)]
        while node and node.info.type.name == "LIST":
            if node.tag:
                parts.append(
                    (self._text((node.tag.referenced_object or node.tag).value), node.value[0])
                )
            node = node.value[1]
        return [(name, RObject(part, self.encoding)) for name, part in parts]

    def attribute(self, name: str) -> list[Any]:
        found = dict(RObject(self.node.attributes, self.encoding).items()).get(name)
        return found._values() if found is not None else []

    def read(self, options: Options) -> pd.DataFrame:
        """Return the table, and obey `missing=` and `text=`. R has typed the columns already."""
        labels = self.attribute("row.names") or self._dimnames(0)
        parts = self.items() if "data.frame" in self.attribute("class") else [("", self)]
        check_size(cells=len(self) * len(parts))
        columns = {}
        for name, column in (each for key, part in parts for each in part._columns(key)):
            if name in columns:
                raise StatkitError(
                    _("Several columns are named {name!r}. Rename them in R.", name=name)
                )
            column = blank(column, marks_of(options, name))
            as_text = is_text(options, name)
            columns[name] = column.astype(object).map(str, "ignore") if as_text else column
        check_columns(options, columns)
        table = pd.DataFrame(columns)
        numbered = None in labels or labels in ([], [*range(1, len(table) + 1)])
        return table if numbered else table.set_axis(labels)

    def _columns(self, name: str) -> Iterator[tuple[str, pd.Series]]:
        """Yield a column, or those of a matrix such as the result of `scale`."""
        kind, classes = self.node.info.type.name, self.attribute("class")
        rows, count, *more = [*self.attribute("dim"), 1, 1]
        try:
            if kind not in _KINDS or len(more) > 2 or not _CLASSES.issuperset(classes):
                raise TypeError
            column = self._column(kind, classes)
        except StatkitError:
            raise
        except Exception as error:  # also an unknown time zone, or a date beyond the calendar
            message = _(
                "Column {name!r} is of a kind that cannot be read ({kind}). In R, convert it with "
                "as.numeric, as.character or as.POSIXct, or leave it out.",
                name=name,
                kind=", ".join(classes) or ("list" if kind == "VEC" else "array"),
            )
            raise StatkitError(message) from error
        if name and count == 1:
            yield name, column
            return
        own = self._dimnames(1) if not name else []
        for j in range(count):
            part = column[j * rows : (j + 1) * rows] if more else column
            label = f"{name}.{j + 1}" if name else own[j] if own else f"V{j + 1}"
            yield label, part.reset_index(drop=True)

    def _column(self, kind: str, classes: list[str]) -> pd.Series:
        if kind in ("STR", "CPLX"):
            return pd.Series(self._values(), dtype="str" if kind == "STR" else complex)
        column = pd.Series(np.ma.filled(self.node.value.astype(float), np.nan))
        if "factor" in classes:
            levels = pd.Series(self.attribute("levels"), dtype="str").fillna("NA")  # from addNA
            kept = pd.CategoricalDtype(levels.unique(), "ordered" in classes)
            return (column - 1).map(levels).astype(kept)
        if "Date" in classes or "POSIXct" in classes:
            seconds = column.where(np.isfinite(column)) * (86400 if "Date" in classes else 1)
            zone = [*self.attribute("tzone"), ""][0] or "UTC"
            if sys.platform == "emscripten":  # Pyodide has no time zones but dateutil's own
                zone = f"dateutil/{zone}"
            moments = (seconds * 1e6).round().astype("datetime64[us]").dt.tz_localize("UTC")
            return moments.dt.tz_convert(zone).dt.tz_localize(None)
        if kind == "LGL":
            return column.astype("boolean" if column.hasnans else bool)
        return column.astype("int64") if kind == "INT" and not column.hasnans else column

    def _dimnames(self, axis: int) -> list[Any]:
        return [*self.attribute("dimnames"), [], []][axis]

    def _values(self) -> list[Any]:
        kind, values = self.node.info.type.name, self.node.value
        if kind == "VEC":
            return [RObject(each, self.encoding)._values() for each in values]
        if kind == "STR":
            return [*map(self._text, values)]
        return values.tolist() if isinstance(values, np.ndarray) else []

    def _text(self, text: Any) -> Any:
        flags = text.info.gp
        named = "utf-8" if flags & _UTF8 else "latin-1" if flags & _LATIN1 else self.encoding
        return None if text.value is None else tidy(decoded(text.value, named))
