"""The picture of a table of models."""

from typing import Any

import pandas as pd

from statkit.base.language import _
from statkit.formulas.syntax import without_backticks
from statkit.plots.layout import name_axes, wrapped
from statkit.plots.style import course_style, figure


def plot_comparison(table: Any, plot: Any, arguments: Any, options: Any) -> Any:
    """Draw the CV RMSE alone: beside an AIC in the thousands it would lie flat."""
    options = {name: value for name, value in options.items() if value is not None}
    with course_style():
        if "cv_rmse" not in table or len(arguments) > 1 or options.keys() & {"y", "subplots"}:
            return plot(*arguments, **options)
        ax = options.pop("ax", None) or figure(size=options.pop("figsize", None))[1]
        label = _("CV RMSE of {response}", response=without_backticks(table._scale))
        if arguments or options.keys() & {"x", "kind"}:
            side = "xlabel" if options.get("kind") in ("barh", "hist", "kde") else "ylabel"
            return plot(*arguments, y="cv_rmse", ax=ax, **{side: wrapped(label, 3.5)} | options)
        rmse = table["cv_rmse"].to_numpy()
        if pd.api.types.is_numeric_dtype(table.index):
            name_axes(ax, str(table.index.name), label)
            ax.locator_params("x", integer=table.index.dtype.kind == "i")
            return pd.Series(rmse, table.index.array).plot(ax=ax, **{"style": "o-"} | options)
        # Formulas are long, and have no order that a line could follow.
        places = range(len(table))
        ax.set_ylim(len(table) - 0.5, -0.5)
        name_axes(ax, label)
        pd.Series(places, rmse).plot(ax=ax, **{"style": "o"} | options)
        ax.set_yticks(places, [wrapped(without_backticks(str(m)), 3) for m in table.index])
        ax.grid(axis="y", linewidth=0.5)
    return ax
