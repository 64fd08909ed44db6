"""The pictures and labels of the Wage data that the Seoul lessons share."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from statkit.base.language import N_, _
from statkit.data.datasets import load_dataset
from statkit.plots.panels import DASHES
from statkit.plots.style import PALETTE, scatter

EDUCATION = {
    "1. < HS Grad": N_("No diploma"),
    "2. HS Grad": N_("High school"),
    "3. Some College": N_("Some college"),
    "4. College Grad": N_("College degree"),
    "5. Advanced Degree": N_("Advanced degree"),
}
PREDICTORS = {"year": N_("Survey year"), "age": N_("Age (years)"), "education": N_("Education")}


def label_wage_axes(ax: Axes) -> None:
    ax.set(xlabel=_("Age (years)"), ylabel=_("Wage (thousands of dollars)"))


def plot_wages(ax: Axes, data: pd.DataFrame, **options: Any) -> None:
    """Draw wage against age, on labelled axes."""
    scatter(ax, data["age"], data["wage"], **options)
    label_wage_axes(ax)


def plot_mean_wages(ax: Axes) -> None:
    """Draw the mean wage at each age, which shows the shape better than 3,000 points do."""
    means = load_dataset("wage").groupby("age", as_index=False)["wage"].mean()
    plot_wages(ax, means, markersize=4.5, label=_("Mean wage at each age"))


def relabel(picture: Any, effect: str, alt: str) -> Any:
    """Put the panels of a Wage model's `plot()` in the reader's language, with `effect` as unit."""
    picture.alt = alt
    for ax in [ax for ax in picture.axes if ax.get_xlabel() in PREDICTORS]:
        if ax.get_xlabel() == "education":
            levels = [tick.get_text() for tick in ax.get_xticklabels()]
            ax.set_xticks(
                ax.get_xticks(), [f"{level[:2]} {_(EDUCATION[level])}" for level in levels]
            )
        ax.set_xlabel(_(PREDICTORS[ax.get_xlabel()]))
        if ax.name == "3d":
            ax.set(ylabel=_(PREDICTORS[ax.get_ylabel()]), title=effect)
            ax.xaxis.labelpad = 12  # the years are wide
        else:
            ax.set_ylabel(effect)
    return picture


def level_look(level: str) -> dict[str, Any]:
    """Give each level of education its own colour and dashes, the same in every picture."""
    number = list(EDUCATION).index(level)
    return {"color": PALETTE[number], "linestyle": [(0, (6, 1, 1, 1, 1, 1)), *DASHES][number]}
