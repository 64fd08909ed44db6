"""What the cells of a lesson need to draw a picture in the reader's language.

`tr` is the package's `_` under a name that `for _ in range(10)` cannot overwrite.
Importing this also turns on the help below errors.
"""
# ruff: noqa: F401

from IPython.core.getipython import get_ipython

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
from statkit.teaching.watching import watcher

if shell := get_ipython():
    watcher.attend(shell)
