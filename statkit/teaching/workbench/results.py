"""A study's tables and pictures, as the bench, the saved notebook and the report show them."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from statkit.base.errors import StatkitError, held_warnings
from statkit.base.language import _
from statkit.plots.picture import alt_text, picture
from statkit.reporting.report import report
from statkit.teaching.workbench import markup
from statkit.teaching.workbench.study import PANELS, Study

Output = tuple[dict[str, Any], dict[str, Any]]


class Results:
    def __init__(self, study: Study, loading: list[str], from_file: bool) -> None:
        self.study = study
        self._row_labels = _("The numbers beside points are rows in the file.") * from_file
        with held_warnings() as held:
            self.fit = fit = study.fit()
            self._tables = [fit.term_table._html(with_names=False)] * (study.model != "additive")
            self._tables += [report(fit)._repr_html_()]
            self._tables += [fit.odds_ratios()._repr_html_()] if study.has_odds_ratios else []
            self.effects = _drawn(fit.plot)
            self._residuals = _drawn(partial(fit.plot_residuals, which=PANELS))
        self._warnings = list(dict.fromkeys(map(str, held)))
        self.code = study.code(loading)

    def html(self, model_menu: str = "") -> str:
        study, fit = self.study, self.fit
        rows = [_("Rows used: {n}", n=fit.n)]
        rows += [_("Rows dropped for a missing value: {n}", n=fit.n_dropped)] * bool(fit.n_dropped)
        chosen = _("The df of each curve was chosen from the data. A straight line has 1.")
        sections = {
            _("The models compared"): [
                markup.lines([*study.notes(), *rows]),
                study.comparison._html(with_names=False),
                markup.lines(self._warnings, "note"),
                model_menu,
            ],
            _("Chosen model: {name}", name=_(study.model)): [
                markup.lines(study.doubts(fit), "note"),
                markup.lines([chosen * (study.model == "additive" and not study.choices.df)]),
                *self._tables,
            ],
            _("Effects"): [self.effects[0]["text/html"]],
            _("Residuals"): [self._residuals[0]["text/html"], markup.lines([self._row_labels])],
            _("The code that repeats this"): [f"<pre>{escape(self.code)}</pre>"],
        }
        return "".join(
            f"<section>{markup.heading(title)}{''.join(parts)}</section>"
            for title, parts in sections.items()
        )


def _drawn(draw: Callable[[], Figure]) -> Output:
    try:
        figure = draw()
    except StatkitError as refusal:  # the tables are still worth having
        return {"text/html": markup.lines([str(refusal)], "note")}, {}
    plt.close(figure)
    return picture(figure, alt_text(figure))
