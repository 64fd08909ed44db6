"""Lesson 12's workbench: upload a file, pick the variables, compare models and get the code."""

import html
import itertools
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import display

from statkit.base.display import Report, Table
from statkit.base.errors import StatkitError, StatkitWarning
from statkit.base.language import _
from statkit.data.datasets import load_dataset
from statkit.data.spreadsheets import read_table
from statkit.fitting.linear import LinearFit
from statkit.plots.picture import alt_text, picture, small_png
from statkit.plots.style import RED
from statkit.teaching.panel import Picture, labelled, paragraph
from statkit.teaching.study import Study, is_number, keywords, literal, possible_responses


class Workbench:
    """Opens with the Wage data, or with `file` as `read_table(file, **options)` reads it.

    `data` is the table on the bench, and `fit` the model that is shown.
    """

    def __init__(self, file: str | Path | None = None, **options: Any) -> None:
        self.data = pd.DataFrame()
        self.fit: LinearFit | None = None
        self._loading = ""
        self._study: Study | None = None
        self._lay_out()
        if file is not None:
            self._open(file, options)
            return
        self._offer(load_dataset("wage"), 'sk.load_dataset("wage")', _("Sample: the Wage data"))
        self.response.value, self.predictors.value = "wage", ("year", "age", "education")
        self.compare.click()

    def _lay_out(self) -> None:
        wide = {"width": "auto"}
        self.upload = widgets.FileUpload(
            accept=".csv,.tsv,.txt,.xlsx", description=_("Upload a file"), layout=wide
        )
        self.response = widgets.Dropdown(layout=wide)
        self.predictors = widgets.SelectMultiple(rows=8, layout=wide)
        self.df = widgets.IntSlider(4, min=2, max=8, layout=wide)
        self.compare = widgets.Button(
            description=_("Compare the models"), button_style="primary", layout=wide
        )
        self.model = widgets.ToggleButtons(style={"button_width": "auto"})
        self.overview, self.status, self.table, self.code = (widgets.HTML() for _i in range(4))
        for table in self.overview, self.table:
            table.add_class("jp-RenderedHTMLCommon")  # JupyterLab's own look for tables
        self.effects, self.diagnostics = Picture("png"), Picture("png")

        choices = {
            _("Response"): self.response,
            _("Predictors (hold Ctrl or ⌘ for several)"): self.predictors,
            _("Degrees of freedom for each curve"): self.df,
        }
        shown = [labelled([(_("Model"), self.model)]), self.effects, self.diagnostics, self.code]
        self._results = widgets.VBox([self.table, *shown], layout={"display": "none"})
        parts = [self.upload, self.overview, labelled(choices.items()), self.compare, self.status]
        self.box = widgets.VBox([*parts, self._results], layout={"max_width": "820px"})
        self.box.add_class("statkit-workbench")

        self.upload.observe(self._receive, "value")
        self.compare.on_click(self._compare)
        self.model.observe(self._switch, "value")
        for choice in choices.values():
            choice.observe(self._forget_results, "value")

    def _receive(self, change: Any) -> None:
        for file in change.new:
            self._open(Path(file.name).name, {}, bytes(file.content))
        self.upload.value = ()  # so that the same file can be sent again

    def _open(self, file: str | Path, options: dict[str, Any], upload: bytes | None = None) -> None:
        self._offer(pd.DataFrame(), "", str(file))  # nothing of the last file may pass for this one
        with self._reporting():
            path = Path(file) if upload is None else _keep(Path(file), upload)
            arguments = literal(path.as_posix()) + keywords(options)
            try:
                data = read_table(path, **options)
            except StatkitError as refusal:
                call = f"Workbench({arguments}, ...)"
                remedy = _("Arguments go in the cell above: {call}", call=call)
                raise StatkitError(f"{refusal}\n{remedy}") from None
            self._offer(data, f"sk.read_table({arguments})", path.name)

    def _offer(self, data: pd.DataFrame, loading: str, title: str) -> None:
        self.data, self._loading = data, loading
        parts = (_("Rows: {n}", n=len(data)), _overview(data)) if len(data) else ()
        self.overview.value = Report(title, parts)._repr_html_()
        self.predictors.options = list(data)
        self.response.options = possible_responses(data)
        self.response.index = 0 if self.response.options else None
        self.compare.disabled = not self.response.options
        self._forget_results()

    def _forget_results(self, change: object = None) -> None:
        self._study = self.fit = None
        self._results.layout.display = "none"
        self.status.value = ""

    def _compare(self, button: object) -> None:
        self._forget_results()
        self.status.value = paragraph([_("Comparing…")])
        with self._reporting():
            chosen = self.response.value, self.predictors.value, self.df.value
            study = Study(self.data, self._loading, *chosen)
            self.table.value = study.comparison._repr_html_()
            self.model.options = list(study.formulas)
            self.model.value = study.best
            self._study = study
            self._show(study)

    def _switch(self, change: object) -> None:
        if self._study:
            with self._reporting():
                self._show(self._study)

    def _show(self, study: Study) -> None:
        self._results.layout.display = None
        self.effects.hide()
        self.diagnostics.hide()
        self.code.value = (
            f"<pre style='line-height: 1.4'>{html.escape(study.code(self.model.value))}</pre>"
        )
        self.fit = study.fit(self.model.value)
        for place, draw in (
            (self.effects, self.fit.plot),
            (self.diagnostics, self.fit.plot_residuals),
        ):
            figure = draw()
            plt.close(figure)
            place.show(small_png(figure), alt_text(figure))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Put warnings and errors on the bench. From a callback, Jupyter would hide them."""
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", StatkitWarning)
                yield
        except Exception as error:
            self.status.value = paragraph([str(error)], f"color: {RED}")
        else:
            lines = list(dict.fromkeys(str(each.message) for each in caught))
            if self.fit and (n := self.fit.n_dropped):
                lines.append(_("Rows dropped for a missing value: {n}", n=n))
            self.status.value = paragraph(lines)

    def __repr__(self) -> str:
        return _("The workbench. Run the cell to upload a file and choose a model.")

    def _ipython_display_(self) -> None:
        data: dict[str, Any] = {"text/plain": repr(self)}
        metadata: dict[str, Any] = {}
        if self.fit and self.effects.image.value:  # for a reader with no kernel
            figure = self.fit.plot()
            plt.close(figure)
            figure.suptitle(repr(self))
            data, metadata = picture(figure, repr(self))
        display(self.box._repr_mimebundle_() | data, metadata=metadata, raw=True)


def _keep(wanted: Path, content: bytes) -> Path:
    """Save an upload beside the notebook, where the code can read it, but never over a file."""
    numbered = (wanted.with_stem(f"{wanted.stem}-{number}") for number in itertools.count(2))
    for path in itertools.chain([wanted], numbered):
        if not path.exists():
            path.write_bytes(content)
        if path.is_file() and path.read_bytes() == content:
            break
    return path


def _overview(data: pd.DataFrame) -> Table:
    """One line for each column, to check against the spreadsheet."""
    headings = [_("Kind"), _("Missing"), _("Distinct"), _("Smallest"), _("Largest")]
    lines = [
        [_("numbers"), column.isna().sum(), column.nunique(), column.min(), column.max()]
        if is_number(column)
        else [_("not numbers"), column.isna().sum(), column.nunique(), None, None]
        for _name, column in data.items()
    ]
    return Table(lines, data.columns, headings)
