import gc
import io
import warnings
import weakref

import matplotlib as mpl
import numpy as np
import pytest
from PIL import Image

import statkit as sk
from statkit.base.errors import warn
from statkit.base.language import _
from statkit.teaching.controls import Choice, DrawAgain, LogSlider, Slider, Toggle
from statkit.teaching.explorer import controls, explorer
from statkit.teaching.explorers.least_squares import fit_a_line
from statkit.teaching.session import Session
from tests.teaching.plotted import plotted

X = np.linspace(0, 1, 9)
MOVES = {
    "line": lambda ax, k: ax.plot(X, X**k),
    "band": lambda ax, k: ax.fill_between(X, X**k, 0.9, alpha=0.2),
    "bars": lambda ax, k: ax.bar([0.2, 0.4], [k / 9, 0.1], width=0.1),
    "title": lambda ax, k: ax.set_title("long " * k),
    "limits": lambda ax, k: ax.set_ylim(0, k),
    "label": lambda ax, k: ax.set_xlabel(f"x to the {k}"),
    "ticks": lambda ax, k: ax.set_xticks([0.5], ["tick" * k]),
    "legend": lambda ax, k: ax.legend(ax.plot(X, X / k), [f"over {k}"], loc="upper left"),
    "scenery": lambda ax, k: ax.lines[0].set_ydata(X / k),
    "heading": lambda ax, k: ax.figure.suptitle(f"heading {k}"),
    "surface": lambda ax, k: (ax.plot_surface(X, X[:, None], np.outer(X, X)), ax.view_init(9 * k)),
}


@explorer("A test picture.", size=(4, 2))
def sample(figure, move=MOVES["line"], projection=None):
    figure.add_subplot(121).plot(X, X)
    ax = figure.add_subplot(122, projection=projection)
    ax.plot(X, X / 50)
    ax.set(xlim=(-0.1, 1.1), ylim=(-0.1, 1.1))

    @controls(k=Slider("k", 1, 5, start=2))
    def draw(k):
        move(ax, k)
        return f"{_('Hint')} <{k}>"

    return draw


@explorer("Every kind of control.", size=(2, 2))
def dashboard(figure):
    ax = figure.subplots()

    @controls(
        x=Slider("x", 0, 1, start=0.5, step=0.05),
        y=LogSlider("y", 0.003, 700, start=1),
        few=Choice("few", {1: "one", 2: "two"}),
        many=Choice("many", dict(enumerate("abcdefg")), start=2),
        on=Toggle("on"),
        seed=DrawAgain(),
    )
    def draw(x, y, **others):
        ax.plot(x, y, gid="point")
        return str(others)

    return draw


@pytest.mark.parametrize("kind", MOVES)
def test_a_fast_frame_looks_like_the_figure_drawn_afresh(kind):
    shown = sample(MOVES[kind], projection="3d" if kind == "surface" else None)
    for k in (5, 1, 1, 3):
        fast = np.asarray(Image.open(io.BytesIO(shown.set(k=k).frame())), dtype=int)
    shown.figure.canvas.draw()
    afresh = np.asarray(shown.figure.canvas.buffer_rgba())[..., :3]
    assert np.mean(np.abs(fast - afresh).max(axis=2) > 60) < 1e-4  # JPEG blurs a little


def test_a_twin_and_a_legend_stay_on_top_of_what_moves():
    @explorer("Twins.", size=(3, 2))
    def twins(figure):
        left, right = figure.subplots(1, 2)
        left.twinx().axhspan(0, 1, color="blue")
        right.legend(right.plot([], []), ["text"], facecolor="lime", framealpha=1, loc="center")

        @controls(top=Slider("top", 1, 2, start=1))
        def draw(top):
            left.set_ylim(0, top)
            right.axhspan(-9, 9, color="red")
            return ""

        return draw

    pixels = np.asarray(Image.open(io.BytesIO(twins().set(top=2).frame())), dtype=int)
    for colour in 255 * np.eye(3):
        assert (np.abs(pixels - colour).max(axis=2) < 30).sum() > 1000


def test_a_move_repaints_no_scenery(monkeypatch):
    shown = sample()
    shown.frame()
    painted = []
    monkeypatch.setattr(shown.figure.axes[1].xaxis, "draw", painted.append)
    shown.set(k=4).frame()
    assert not painted


@pytest.mark.parametrize("kind", ["line", "bars", "legend"])
def test_moves_leave_nothing_behind(kind):
    shown = sample(MOVES[kind])

    def artists_after(moves):
        for move in range(moves):
            shown.set(k=1 + move % 5).frame()
        return len(shown.figure.findobj()), len(shown.figure.axes[1].containers)

    assert artists_after(5) == artists_after(10)


def move(session, **values):
    return session.answer({"events": [{"set": values}]})


def test_every_field_reaches_the_drawing():
    shown = dashboard()
    frame, _image = move(Session(shown), x="0,26", y=1e9, few="2", many="6", on=True, seed=1)
    np.testing.assert_allclose(plotted(shown, "point"), [[0.25, 700]], rtol=0.11)
    assert frame["lines"] == [str({"few": 2, "many": 6, "on": True, "seed": 1})]


@pytest.mark.parametrize("typed", ["", "two", "nan", "1e999"])
def test_typing_no_number_is_explained_and_changes_nothing(typed):
    frame, image = move(Session(sample()), k=typed)
    assert "not a number" in frame["error"]
    assert image and frame["values"] == {"k": 2}


def test_an_error_is_shown_and_the_next_move_recovers():
    session = Session(sample(lambda ax, k: 1 / (k - 3)))
    frame, image = move(session, k=3)
    assert "ZeroDivisionError" in frame["error"] and not image
    frame, image = move(session, k=4)
    assert frame["lines"] == ["Hint <4>"] and image and not frame["error"]


def test_a_warning_is_shown_under_the_picture():
    with warnings.catch_warnings(action="error"):
        frame, _image = move(Session(sample(lambda ax, k: warn("Careful."))), k=3)
    assert "Careful." in frame["lines"]


def test_an_explorer_keeps_its_language_and_changes_no_settings():
    before = dict(mpl.rcParams)
    sk.set_language("sv")
    shown = sample()
    sk.set_language("ko")
    assert shown.set(k=1).readout == "Ledtråd <1>"
    assert sk.get_language() == "ko"
    assert dict(mpl.rcParams) == before


@pytest.mark.parametrize(
    ("start", "cause"), [({"k": 9}, "from 1 to 5"), ({"k": 1.5}, "whole"), ({"kk": 1}, "mean 'k'")]
)
def test_a_bad_start_is_refused(start, cause):
    with pytest.raises(sk.StatkitError, match=cause):
        sample(**start)


def test_the_saved_output_holds_the_picture_its_alt_text_and_the_numbers():
    data, metadata = Session(sample()).output()
    assert data["text/plain"] == "A test picture.\nk: 2\nHint <2>"
    assert f'{data["image/png"]}" alt="A test picture."' in data["text/html"]
    assert "k: 2<br>Hint &lt;2&gt;" in data["text/html"]
    assert metadata["image/png"]["alt"].startswith("A test picture.")
    assert (data, metadata) == Session(sample()).output()


def test_a_released_canvas_frees_its_pixels():
    shown = fit_a_line()
    shown.pixels()
    pixels = weakref.ref(shown.figure.canvas.get_renderer())
    shown.canvas.release()
    gc.collect()
    assert pixels() is None, "matplotlib keeps its renderer elsewhere now: see Canvas.release"
