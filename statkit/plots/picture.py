"""A figure as a notebook stores it: a small PNG, the same bytes every time, with alt text."""

import base64
import html
import io
from typing import Any

from matplotlib.figure import Figure
from matplotlib.text import Text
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
    # JupyterLab gives a bare PNG no alt text, and an export to PDF needs the bare PNG.
    data = {"image/png": png, "text/html": img(png, alt), "text/plain": alt}
    return data, described(figure, alt)


def img(png: str, alt: str) -> str:
    """Return the HTML of a PNG that is given in base 64."""
    return (
        f'<img src="data:image/png;base64,{png}" alt="{html.escape(alt)}" style="max-width: 100%">'
    )


def described(figure: Figure, alt: str) -> dict[str, Any]:
    """Return an output's metadata: the alt text, and the smallest text as a share of the width."""
    texts = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]
    points = min((float(text.get_fontsize()) for text in texts), default=0)
    share = round(points / 72 / figure.get_figwidth(), 4)
    return {"image/png": {"alt": alt, "smallest_text": share}}


def small_png(figure: Figure) -> bytes:
    drawn = io.BytesIO()
    figure.savefig(drawn, format="tiff", dpi="figure")
    return palette_png(Image.open(drawn))


def palette_png(image: Image.Image) -> bytes:
    """Pack an image with a palette of few colours, which takes a quarter of the space."""
    image = image.convert("RGB").quantize(COLOURS, Image.Quantize.FASTOCTREE)
    # The palette holds averages, and a background that is nearly white looks grey on the page.
    image.putpalette([255 if value > 250 else value for value in image.getpalette() or []])
    packed = io.BytesIO()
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
