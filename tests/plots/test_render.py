import io
import shutil
import subprocess

import numpy as np
import pytest
from matplotlib.path import Path
from PIL import Image

from bot.actions import parse_command, play
from bot.plots import fonts, lettering, theme
from bot.plots.canvas import FAINTEST, Box, Canvas
from bot.plots.chart import (
    Animation,
    Axis,
    Bands,
    Chart,
    Contour,
    Dots,
    Frame,
    Key,
    Stripes,
    Terrain,
)
from bot.plots.render import draw, render
from bot.views.model import model_picture
from engine.session import Session

AXIS = Axis("x", -2, 2, ((-1, "−1"), (1, "1")))
FRAME = Frame("Title", AXIS, AXIS, (Key("boundary", theme.BOUNDARY),))


def shaded(slope):
    ends = np.array([-2.0, 2.0])
    field = Terrain(ends, ends, np.add.outer(ends, slope * ends))
    bands = Bands(field, np.linspace(-4, 4, 12), theme.SHADES)
    dots = Dots(np.random.default_rng(0).normal(0, 0.6, (100, 2)), theme.class_marker(1, 14))
    return Chart(FRAME, (bands, dots, Contour(field, 0, theme.BOUNDARY)), f"slope {slope}")


def true_colours(chart):
    return draw(chart).copy().view(np.uint8).reshape(800, 800, 4)[:, :, :3].astype(int)


def assert_faithful(image, chart):
    errors = abs(np.asarray(image.convert("RGB")) - true_colours(chart)).max(axis=2)
    assert (errors == 0).mean() > 0.95 and (errors > 16).mean() < 0.003


def test_a_png_keeps_every_shade_and_its_smooth_edges():
    image = Image.open(io.BytesIO(render(shaded(1))))
    assert_faithful(image, shaded(1))
    assert len(image.getcolors()) > 80


@pytest.mark.parametrize(
    "line",
    ["/probability 2 2", "/surface", "/show epochs", "/show roc", "/show sigmoid", "/show loss"],
)
def test_a_png_loses_no_mark_where_its_bands_meet(line):
    before = play(Session.new(), "/train 20", "/probability 2 -2")
    chart = parse_command(line).picture(before, play(before, line)).chart
    decoded = np.asarray(Image.open(io.BytesIO(render(chart))).convert("RGB"))
    drawn = draw(chart).view(np.uint8).reshape(-1, 800, 4)[:, :, :3].astype(int)
    assert abs(decoded - drawn).max() < 80 and abs(decoded - drawn).mean(axis=(1, 2)).max() < 3


def test_a_picture_of_more_colours_than_a_palette_holds_stays_close_to_them():
    places = np.random.default_rng(0).uniform(-2, 2, (20, 30, 2))
    dots = (Dots(points, theme.class_marker(index, 16)) for index, points in enumerate(places))
    chart = Chart(FRAME, (*shaded(1).marks, *dots))
    errors = abs(
        np.asarray(Image.open(io.BytesIO(render(chart))).convert("RGB")) - true_colours(chart)
    )
    assert errors.mean() < 1 and errors.max() < 80


def test_a_typical_picture_is_small_enough_for_a_schools_line():
    session, sizes = Session.new(), []
    for w1, w2 in np.random.default_rng(0).uniform(-5, 5, (21, 2)):
        before, session = session, play(session, f"/weights {w1} {w2}")
        sizes.append(len(render(model_picture(session, before).chart)))
    assert np.median(sizes) <= 32_000


def test_every_frame_of_a_gif_decodes_to_its_chart():
    charts = tuple(shaded(slope) for slope in (1, 0.5, 0.5, -1))
    image = Image.open(io.BytesIO(render(Animation(charts))))
    for index, chart in enumerate(charts):
        image.seek(index)
        assert_faithful(image, chart)


def test_shades_that_creep_from_frame_to_frame_leave_no_streaks():
    ends, levels = np.array([-2.0, 2.0]), np.array([-1e9, *np.linspace(-4, 4, 10), 1e9])
    planes = (np.add.outer(ends, 2 * ends) + step / 100 for step in range(12))
    charts = tuple(Chart(FRAME, (Stripes(plane, levels, theme.SHADES),)) for plane in planes)
    image = Image.open(io.BytesIO(render(Animation(charts))))
    image.seek(len(charts) - 1)
    inside = np.s_[100:650, 120:740]
    assert (np.asarray(image.convert("RGB"))[inside] == true_colours(charts[-1])[inside]).all()


def test_a_gifs_colour_bar_keeps_its_shades_among_many_markers():
    chart = model_picture(Session.new()).chart
    image = Image.open(io.BytesIO(render(Animation((chart,))))).convert("RGB")
    shades = {tuple(round(255 * part) for part in shade[:3]) for shade in theme.SHADES}
    assert shades <= {colour for _, colour in image.getcolors()}


def test_a_gif_over_the_limit_is_made_smaller(monkeypatch):
    film = Animation((shaded(1), shaded(-1)))
    size = len(render(film))
    monkeypatch.setattr("bot.plots.render.LARGEST_GIF", size)
    assert len(render(film)) < size


def test_a_picture_leaves_nothing_behind_for_the_next():
    first = render(shaded(1))
    render(shaded(-1))
    render(Chart(FRAME._replace(pixels_tall=1200), ()))
    assert render(shaded(1)) == first


@pytest.mark.parametrize(
    "slopes", [(1, 2), (-3, 0.5), (0, 1), (2, 0), (0, 0), (-1e-9, -4), (1e9, 1)]
)
def test_stripes_look_like_the_bands_of_the_same_plane(slopes):
    ends, levels = np.array([-2.0, 2.0]), np.array([-1e300, *np.linspace(-4, 4, 10), 1e300])
    values = np.add.outer(slopes[1] * ends, slopes[0] * ends)
    marks = (
        Stripes(values, levels, theme.SHADES),
        Bands(Terrain(ends, ends, values), levels, theme.SHADES),
    )
    quick, general = (true_colours(Chart(FRAME, (mark,))) for mark in marks)
    assert (quick == general).all(axis=2).mean() > 0.94


@pytest.mark.parametrize(
    "marker", [theme.class_marker(1, 9), theme.error_ring(20), theme.QUERY, theme.NOW]
)
def test_a_copied_marker_lies_where_a_drawn_one_does_and_stays_in_the_clip(marker):
    across = np.random.default_rng(0).uniform(-3, 3, (9, 2)) + np.c_[100:800:80, 100:300:23]
    points = np.vstack([across, (np.nan, 200), (-1e9, 5), (400, 1e300)])
    pictures = []
    for paint in (Canvas.stamp, Canvas.draw_markers):
        canvas = Canvas(400)
        canvas.pixels[:], canvas.clip = 0xFFFFFFFF, Box(100, 50, 740, 350)
        paint(canvas, points, marker)
        pictures.append(canvas.pixels.copy().view(np.uint8).astype(int))
    copied, drawn = pictures
    assert (drawn < 128).sum() > 50 and abs(copied - drawn).max() < FAINTEST


def test_a_contour_passes_through_the_points_at_its_level():
    def centre(mark):
        red = (true_colours(Chart(FRAME, (mark,))) == (225, 25, 25)).all(axis=2)
        return np.argwhere(red).mean(axis=0)

    ends = np.array([-2.0, 2.0])
    upright = Contour(Terrain(ends, ends, np.array([ends, ends])), 0.7, theme.Pen(theme.RED, 5))
    dot = Dots(np.array([(0.7, 0)]), theme.Marker("circle", 14, theme.RED, theme.RED))
    assert centre(upright) == pytest.approx(centre(dot), abs=1.5)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "pair", ["ЖЯ", "λΩ", "عر", "年齢", "나이", "🍕🧬", "आय", "กข", "\ue000\U0010fffd"]
)
def test_characters_have_their_own_shapes_and_not_a_box(pair, caplog):
    first, second = (lettering.outline(char).path.vertices for char in pair)
    assert len(first) and not np.array_equal(first, second) and not caplog.records


@pytest.mark.skipif(
    not shutil.which("fc-list"), reason="needs fontconfig, to say what is installed"
)
@pytest.mark.parametrize("char", "年나आก")
def test_a_system_font_supplies_what_matplotlibs_own_lacks(char):
    if not subprocess.check_output(["fc-list", f":charset={ord(char):x}"]):
        pytest.skip("needs the Noto fonts")
    assert lettering.width(char, 1) < 1.5


def test_without_a_usable_font_a_character_is_written_as_its_code(monkeypatch, tmp_path):
    (tmp_path / "damaged.ttf").write_text("not a font")
    monkeypatch.setattr(fonts, "_system_fonts", lambda: [str(tmp_path / "damaged.ttf")])
    assert lettering.width("猫", 1) == pytest.approx(lettering.width("[U+732B]", 1), rel=0.01)


@pytest.mark.parametrize("text", ["−12.5 to 3 × 10²", "возраст: 1.62", "גיל 12 שנים", "عمر 40 سنة"])
def test_text_with_numbers_reads_as_if_it_were_shaped_whole(text):
    pieced, whole = lettering.outline(text), lettering._shaped(text, False)
    drawn = (each.path.vertices[each.path.codes != Path.CLOSEPOLY] for each in (pieced, whole))
    assert next(drawn) == pytest.approx(next(drawn), abs=0.05)


def test_dollars_are_text_and_long_text_keeps_both_ends():
    assert lettering.width(r"$\alpha$", 20) > lettering.width("alpha", 20)
    cut = lettering.fitted("first " + "very " * 20 + "last", 20, 200)
    assert lettering.width(cut, 20) <= 200 and cut.startswith("first") and cut.endswith("last")


@pytest.mark.parametrize("bearing", [52, 142, -38, 232])
def test_the_floor_s_long_labels_stay_in_the_picture_and_off_the_legend(monkeypatch, bearing):
    boxes = {}

    def write(self, text, at, size, anchor=(0.5, 0.5), *_, angle=0, **__):
        wide, turn = lettering.width(text, size), np.radians(angle)
        ends = at + np.outer(np.array([0, wide]) - anchor[0] * wide, [np.cos(turn), np.sin(turn)])
        boxes.setdefault(text, []).extend(ends)

    monkeypatch.setattr(Canvas, "write", write)
    pay = Axis("income (log scale)", 0, 1, ((0, "100,000"), (1, "200,000")))
    render(Chart(FRAME._replace(x=pay, y=pay, height=Axis("p", 0, 1), bearing=bearing), ()))
    ticks = np.array([*boxes["100,000"], *boxes["200,000"]])[:, 0]
    assert ticks.min() >= 0 and ticks.max() <= theme.SIZE
    assert np.min(boxes[pay.label], axis=0)[1] > boxes["boundary"][0][1] + theme.LABEL_TYPE
