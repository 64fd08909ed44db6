import io
import warnings

import matplotlib as mpl
import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from matplotlib import font_manager
from nbclient import NotebookClient
from PIL import Image

from statkit.plots.picture import alt_text, small_png
from statkit.plots.style import FONTS, MOST_POINTS, as_typed, figure, scatter


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_the_bundled_font_has_every_hangul_syllable():
    font = font_manager.get_font(font_manager.findfont(FONTS[0], fallback_to_default=False))
    assert {*range(0xAC00, 0xD7A4), *map(ord, "ㄱㅏåäöÅÄÖλβ−²")} <= set(font.get_charmap())


def test_labels_added_later_lack_no_glyph(caplog):
    made, ax = figure()
    ax.plot([-1, 1], label="똠방 x₀")
    ax.legend(title=r"나이 $\lambda$ åäö")
    with warnings.catch_warnings(action="error"):
        made.savefig(io.BytesIO())
    assert not caplog.records


def test_a_figure_leaves_the_users_settings_alone():
    before = dict(mpl.rcParams)
    small_png(figure()[0])
    assert dict(mpl.rcParams) == before


@pytest.mark.parametrize("label", ["_hidden", r"$\nonsense$", r"a \$ b $", "a < b", "x_1^$"])
def test_a_label_shows_as_typed(label):
    made, ax = figure()
    ax.plot([0, 1], label=as_typed(label))
    ax.legend()
    drawing = io.StringIO()
    with mpl.rc_context({"svg.fonttype": "none"}):
        made.savefig(drawing, format="svg")
    assert label.replace("<", "&lt;") + "</text>" in drawing.getvalue()


def test_a_million_points_are_thinned_but_keep_the_outlier():
    x, y = np.random.default_rng(0).normal(size=(2, 1_000_000))
    x[7], y[7], y[8] = 40, -40, np.nan
    drawn = scatter(figure()[1], x, y).get_xydata()
    assert MOST_POINTS <= len(drawn) < 1.5 * MOST_POINTS
    assert [40, -40] in drawn.tolist()


def test_a_picture_is_small_white_and_the_same_every_time():
    def draw():
        made, ax = figure()
        scatter(ax, *np.random.default_rng(0).normal(size=(2, 3000)))
        return small_png(made)

    png = draw()
    assert png == draw()
    assert len(png) < 25_000
    assert Image.open(io.BytesIO(png)).convert("RGB").getpixel((0, 0)) == (255, 255, 255)


def test_alt_text_falls_back_on_the_labels():
    made, ax = figure()
    ax.set(title="Pay", xlabel="age", ylabel=as_typed("$"))
    assert alt_text(made) == "Pay; $ against age"


def test_a_notebook_shows_each_figure_once(monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    cells = [
        "from statkit.plots.style import *\nfigure(alt='returned')[0]",
        "made, ax = figure(alt='drawn')",
        "import matplotlib.pyplot as plt\nfigure(alt='shown')\nplt.show()",
        "use_course_style()\nplt.title('plain')\nplt.gcf()",
        "title = plt.title('plain and drawn')",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    NotebookClient(notebook).execute()
    shown = [[out.metadata["image/png"]["alt"] for out in cell.outputs] for cell in notebook.cells]
    assert shown == [["returned"], ["drawn"], ["shown"], ["plain"], ["plain and drawn"]]
