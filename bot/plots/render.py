"""The one drawing path. It draws on a single canvas, so run it in a process, not in threads."""

import math
from functools import lru_cache

from bot.plots import encoding, theme
from bot.plots.canvas import Canvas
from bot.plots.chart import Animation, Chart, Frame
from bot.plots.frames import MARGIN, TITLE_DROP, Viewport, draw_frame
from bot.plots.marks import draw_mark
from bot.plots.palette import Pixels

FRAMES_KEPT = 12  # each takes 2.6 MB
LARGEST_GIF = 1_500_000
ALL_ROWS = slice(None)


def render(chart: Chart | Animation) -> bytes:
    """Return a PNG, or for an animation a looping GIF."""
    if isinstance(chart, Chart):
        rows, margins = _margins(chart.frame, bool(chart.note))
        return encoding.png(draw(chart, rows), margins)
    for blends in (255, 32, 16):  # a crowded film gives up some smoothness to stay small
        film = encoding.gif(map(draw, chart.charts), len(chart.charts), blends)
        if len(film) < LARGEST_GIF:
            break
    return film


def draw(chart: Chart, rows: slice = ALL_ROWS) -> Pixels:
    """Return rows of the chart's pixels. They are good until the next call."""
    canvas = _canvas(chart.frame.pixels_tall)
    background, view = _background(chart.frame)
    canvas.pixels[rows] = background[rows]
    canvas.clip = view.box
    for mark in chart.marks:
        draw_mark(canvas, view, mark)
    canvas.clip = canvas.whole
    if chart.note:
        corner = theme.SIZE - MARGIN, canvas.whole.top - TITLE_DROP
        canvas.write(chart.note, corner, theme.LABEL_TYPE, (1, 0))
    return canvas.pixels[rows]


@lru_cache(maxsize=1)
def _canvas(height: int) -> Canvas:
    return Canvas(height)


@lru_cache(maxsize=FRAMES_KEPT)
def _background(frame: Frame) -> tuple[Pixels, Viewport]:
    canvas = _canvas(frame.pixels_tall)
    view = draw_frame(canvas, frame)
    return canvas.pixels.copy(), view


@lru_cache(maxsize=FRAMES_KEPT)
def _margins(frame: Frame, has_note: bool) -> tuple[slice, encoding.Margins]:
    """Return the rows that marks can reach, and the rest of the frame."""
    background, view = _background(frame)
    top = 0 if has_note else max(len(background) - math.ceil(view.box.top) - 1, 0)
    bottom = min(len(background) - math.floor(view.box.bottom) + 1, len(background) - 1)
    return slice(top, bottom), encoding.margins_of(background[:top], background[bottom:])
