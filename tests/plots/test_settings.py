"""Figures obey the user's rcParams, figsize and sharey."""

import io

import matplotlib as mpl
import matplotlib.pyplot as plt
import pytest
from cycler import cycler
from matplotlib.text import Text
from PIL import Image

import statkit as sk
from statkit.plots.picture import small_png
from statkit.plots.style import BLUE, use_course_style
from tests.examples import CARS

pytestmark = pytest.mark.filterwarnings("error")  # such as a letter that the font lacks
DATA = CARS.rename(columns={"mpg": "연비"})
FIT = sk.lm("연비 ~ wt + hp", DATA)
PICTURES = [
    sk.lm("연비 ~ wt", DATA).plot,
    FIT.plot,
    FIT.plot_residuals,
    lambda **options: sk.compare([FIT], DATA).plot(**options).figure,
]


@pytest.fixture(autouse=True)
def fresh_settings():
    with mpl.rc_context():
        yield
    plt.close("all")


@pytest.mark.parametrize("in_a_lesson", [False, True])
@pytest.mark.parametrize("draw", PICTURES)
def test_a_figure_obeys_the_settings_and_keeps_its_hangul(draw, in_a_lesson):
    if in_a_lesson:
        use_course_style()
    own = {"font.size": 14, "font.family": "serif", "figure.figsize": (9, 6), "figure.dpi": 40}
    with mpl.rc_context(own | {"axes.prop_cycle": cycler(color=["#123456"])}):
        made = draw()
    assert Image.open(io.BytesIO(small_png(made))).size == (360, 240)
    texts = [text for text in made.findobj(Text) if text.get_text()]
    assert {text.get_fontfamily()[0] for text in texts} == {"serif"}
    assert min(text.get_fontsize() for text in texts) == 14
    assert "#123456" in {mpl.colors.to_hex(line.get_color()) for line in made.axes[0].lines}


@pytest.mark.parametrize("draw", PICTURES)
def test_figsize_goes_before_the_settings(draw):
    mpl.rcParams["figure.figsize"] = 9, 6
    assert list(draw(figsize=(5, 4)).get_size_inches()) == [5, 4]


def test_the_course_s_look_gives_way_to_a_style_sheet():
    def look():
        ax = FIT.plot().axes[0]
        colour = mpl.colors.to_hex(ax.lines[0].get_color()).upper()
        return colour, ax.spines["top"].get_visible(), ax.xaxis.label.get_fontsize()

    assert look() == (BLUE, False, 10.5)
    with plt.style.context(["ggplot", {"font.family": "serif", "axes.labelsize": "medium"}]):
        assert look() == ("#E24A33", True, 10)


def test_hangul_draws_on_the_user_s_own_axes():
    made, ax = plt.subplots()
    FIT.plot(x="wt", ax=ax, title="제목")
    made.canvas.draw()
    assert ax.yaxis.label.get_fontfamily()[0] == "sans-serif"


def test_a_shared_axis_has_room_for_every_panel():
    ends = [end for ax in FIT.plot().axes for end in ax.get_ylim()]
    assert {ax.get_ylim() for ax in FIT.plot(sharey=True).axes} == {(min(ends), max(ends))}
    fitted, cook, order = FIT.plot_residuals(which=["fitted", "cook", "order"], sharey=True).axes
    assert set(fitted.get_shared_y_axes().get_siblings(fitted)) == {fitted, order}
    with pytest.raises(sk.StatkitError, match=r"plt\.subplots"):
        FIT.plot(x="wt", ax=cook, figsize=(3, 3))
