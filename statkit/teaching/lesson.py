"""What the cells of a lesson need to draw a picture in the reader's language.

`tr` is the package's `_` under a name that `for _ in range(10)` cannot overwrite.
"""

from statkit.base.language import _ as tr
from statkit.plots.style import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PALETTE,
    PURPLE,
    RED,
    SKY,
    figure,
    scatter,
    use_course_style,
)

__all__ = [
    "BLACK",
    "BLUE",
    "GREEN",
    "GREY",
    "ORANGE",
    "PALETTE",
    "PURPLE",
    "RED",
    "SKY",
    "figure",
    "scatter",
    "tr",
    "use_course_style",
]
