"""The picture that the Seoul lessons keep coming back to."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from statkit.base.language import _
from statkit.plots.style import scatter


def plot_wages(ax: Axes, data: pd.DataFrame, **options: Any) -> None:
    """Draw wage against age, on labelled axes."""
    scatter(ax, data["age"], data["wage"], **options)
    ax.set(xlabel=_("Age (years)"), ylabel=_("Wage (thousands of dollars)"))
