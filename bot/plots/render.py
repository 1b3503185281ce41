"""The one drawing path. It draws on a single canvas, so run it in a process, not in threads."""

from functools import lru_cache

from bot.plots import encoding, theme
from bot.plots.canvas import Canvas
from bot.plots.chart import Animation, Chart, Frame
from bot.plots.frames import MARGIN, TITLE_DROP, Viewport, draw_frame
from bot.plots.marks import draw_mark
from bot.plots.palette import Pixels

FRAMES_KEPT = 12  # each takes 2.6 MB
LARGEST_GIF = 1_500_000


def render(chart: Chart | Animation) -> bytes:
    """Return a PNG, or for an animation a looping GIF."""
    if isinstance(chart, Chart):
        return encoding.png(draw(chart))
    for blends in (255, 32, 16):  # a crowded film gives up some smoothness to stay small
        film = encoding.gif(map(draw, chart.charts), len(chart.charts), blends)
        if len(film) < LARGEST_GIF:
            break
    return film


def draw(chart: Chart) -> Pixels:
    """Return the chart's pixels. They are good until the next call."""
    canvas = _canvas(chart.frame.pixels_tall)
    background, view = _background(chart.frame)
    canvas.pixels[:] = background
    canvas.clip = view.box
    for mark in chart.marks:
        draw_mark(canvas, view, mark)
    canvas.clip = canvas.whole
    if chart.note:
        corner = theme.SIZE - MARGIN, canvas.whole.top - TITLE_DROP
        canvas.write(chart.note, corner, theme.LABEL_TYPE, (1, 0))
    return canvas.pixels


@lru_cache(maxsize=1)
def _canvas(height: int) -> Canvas:
    return Canvas(height)


@lru_cache(maxsize=FRAMES_KEPT)
def _background(frame: Frame) -> tuple[Pixels, Viewport]:
    canvas = _canvas(frame.pixels_tall)
    view = draw_frame(canvas, frame)
    return canvas.pixels.copy(), view
