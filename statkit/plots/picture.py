"""A figure as a notebook stores it: a small PNG, the same bytes every time, with alt text."""

import base64
import io
from typing import Any

from matplotlib.figure import Figure
from PIL import Image

from statkit.base.language import _

COLOURS = 128
SCREEN_DPI = 100


def show(figure: Figure) -> None:
    """Show a figure in the notebook, and keep the end of the cell from showing it again."""
    import matplotlib.pyplot as plt
    from IPython.display import display

    plt.close(figure)
    data, metadata = picture(figure, alt_text(figure))
    display(data, metadata=metadata, raw=True)


def picture(figure: Figure, alt: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the data and the metadata of a notebook output."""
    png = base64.b64encode(small_png(figure)).decode("ascii")
    return {"image/png": png, "text/plain": alt}, {"image/png": {"alt": alt}}


def small_png(figure: Figure) -> bytes:
    """Draw a figure with a palette of few colours, which takes a quarter of the space."""
    drawn, packed = io.BytesIO(), io.BytesIO()
    figure.savefig(drawn, format="tiff", dpi=SCREEN_DPI)
    image = Image.open(drawn).convert("RGB").quantize(COLOURS, Image.Quantize.FASTOCTREE)
    # The palette holds averages, and a background that is nearly white looks grey on the page.
    image.putpalette([255 if value > 250 else value for value in image.getpalette() or []])
    image.save(packed, format="png", optimize=True)
    return packed.getvalue()


def alt_text(figure: Figure) -> str:
    """Return the figure's own description, or else one made from its titles and axis labels."""
    if alt := getattr(figure, "alt", ""):
        return alt
    parts = [figure.get_suptitle()]
    for ax in figure.axes:
        x, y = ax.get_xlabel(), ax.get_ylabel()
        parts += [ax.get_title(), _("{y} against {x}", x=x, y=y) if x and y else x or y]
    text = "; ".join(part for part in parts if part) or _("Figure")
    return text.replace(r"\$", "$").replace("\N{ZERO WIDTH SPACE}", "")
