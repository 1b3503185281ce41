"""Lays out and draws a frame: the title, the legend, and flat or 3-D axes."""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path

from bot.plots import theme
from bot.plots.canvas import Box, Canvas
from bot.plots.chart import Axis, ColourBar, Frame, Key
from bot.plots.lettering import fitted, width
from bot.plots.theme import LABEL_TYPE, MUTED, SIZE, SMALL_TYPE, TITLE_TYPE, Marker, Pen
from engine.arrays import Array

MARGIN, TITLE_DROP, TITLE_ROOM = 16, 39, 58
LEGEND_ROW, KEY_GAP, MOST_LEGEND_ROWS = 31, 20, 4
TICK, BAR_ROOM, WIDEST_TICK, TALLEST_TICK = 6, 104, 290, 130
GRID_PEN, AXIS_PEN = Pen(theme.GRID, 1, smooth=False), Pen(MUTED, 1)
WALL_SHARE = 0.4  # of a 3-D frame's height on the page
OVERHANG = 18  # how far a marker in a corner sticks out of a 3-D frame


class Viewport(NamedTuple):
    """Where marks go: pixel = (point - origin) @ matrix + corner."""

    box: Box
    origin: Array  # (3,)
    matrix: Array  # (3, 2)
    corner: Array  # (2,)

    def place(self, points: Array) -> Array:
        used = points.shape[-1]
        return (points - self.origin[:used]) @ self.matrix[:used] + self.corner


def draw_frame(canvas: Canvas, frame: Frame) -> Viewport:
    """Start a picture, and return where its marks go."""
    canvas.clear()
    title = fitted(frame.title, TITLE_TYPE, SIZE - 2 * MARGIN, bold=True)
    canvas.write(title, (MARGIN, frame.pixels_tall - TITLE_DROP), TITLE_TYPE, (0, 0), bold=True)
    floor = _draw_legend(canvas, frame.legend)
    if frame.height:
        return _draw_room(canvas, frame, frame.height, floor)
    return _draw_axes(canvas, frame, floor)


def _flow(keys: tuple[Key, ...], room: float) -> list[list[tuple[Key, float, float]]]:
    """Break keys into rows of (key, its swatch's width, its whole width)."""
    rows: list[list[tuple[Key, float, float]]] = []
    free = 0.0
    for label, style in keys:
        key = Key(fitted(label, SMALL_TYPE, room), style)
        swatch = 22 if isinstance(style, Marker) else 32
        needed = swatch + 7 + width(key.label, SMALL_TYPE) + KEY_GAP
        if needed > free:
            rows.append([])
            free = SIZE - 2 * MARGIN + KEY_GAP
        rows[-1].append((key, swatch, needed))
        free -= needed
    return rows


def _draw_legend(canvas: Canvas, keys: tuple[Key, ...]) -> float:
    """Centre the keys under the plot, where they cover nothing. Return the height they take."""
    for room in (380, 210, 145, 108):
        if len(rows := _flow(keys, room)) <= MOST_LEGEND_ROWS:
            break
    height = len(rows) * LEGEND_ROW + 10
    for index, row in enumerate(rows):
        x = (SIZE + KEY_GAP - sum(needed for _, _, needed in row)) / 2
        y = height - (index + 0.5) * LEGEND_ROW
        for (label, style), span, needed in row:
            if isinstance(style, Marker):
                size = min(max(style.size, 16), 18 if style.shape == "star" else 22)
                canvas.stamp(np.array([(x + span / 2, y)]), style._replace(size=size))
            elif isinstance(style, Pen):
                canvas.stroke(np.array([(x, y), (x + span, y)]), style)
            else:
                canvas.fill(Path(Box(x, y - 10, x + span, y + 10).corners), style.colour, False)
            canvas.write(label, (x + span + 7, y), SMALL_TYPE, (0, 0.5))
            x += needed
    return height


def _draw_axes(canvas: Canvas, frame: Frame, floor: float) -> Viewport:
    x, y, top = frame.x, frame.y, float(frame.pixels_tall - TITLE_ROOM)
    y_ticks, y_size = _thinned(y, top - floor - 70, WIDEST_TICK)
    y_room = max((width(text, y_size) for _, text in y_ticks), default=0) + TICK + 6
    left = MARGIN + (30 if y.label else 0) + max(y_room, 44 if y.ticks else 0)
    right: float = SIZE - (BAR_ROOM if frame.bar else 28)

    # Labels that do not fit side by side stand upright.
    places = np.array([value for value, _ in x.ticks]) * (right - left) / (x.high - x.low)
    halves = np.array([width(text, SMALL_TYPE) / 2 + 4 for _, text in x.ticks])
    crowded = bool((halves[1:] + halves[:-1] > np.diff(places)).any())
    slot = (right - left) * _closest(x) - 8 if crowded else WIDEST_TICK
    upright = slot < 90
    x_ticks, x_size = _thinned(x, right - left, TALLEST_TICK if upright else slot)
    x_room = max((width(text, x_size) if upright else 17 for _, text in x_ticks), default=0)
    bottom = floor + x_room + (52 if x.label else 18)
    if frame.square:
        spare = (right - left) - (top - bottom)
        left, right = left + max(spare, 0) / 2, right - max(spare, 0) / 2
        top -= max(-spare, 0)
    box = Box(round(left), round(bottom), round(right), round(top))
    scale = (box.right - box.left) / (x.high - x.low), (box.top - box.bottom) / (y.high - y.low)
    view = Viewport(box, np.array([x.low, y.low, 0]), np.eye(3, 2) * scale, np.array(box[:2]))

    for value, text in x_ticks:
        at = box.left + (value - x.low) * scale[0]
        _rule(canvas, (at, box.bottom), (at, box.bottom - TICK), AXIS_PEN)
        if frame.grid:
            _rule(canvas, (at, box.bottom), (at, box.top), GRID_PEN)
        if not upright:
            at = min(at, SIZE - 4 - width(text, x_size) / 2)
        anchor, turn = ((1, 0.5), 90) if upright else ((0.5, 1), 0)
        canvas.write(text, (at, box.bottom - TICK - 6), x_size, anchor, MUTED, angle=turn)
    for value, text in y_ticks:
        at = box.bottom + (value - y.low) * scale[1]
        _rule(canvas, (box.left, at), (box.left - TICK, at), AXIS_PEN)
        if frame.grid:
            _rule(canvas, (box.left, at), (box.right, at), GRID_PEN)
        canvas.write(text, (box.left - TICK - 6, at), y_size, (1, 0.5), MUTED)
    middle = (box.left + box.right) / 2, (box.bottom + box.top) / 2
    x_label = fitted(x.label, LABEL_TYPE, 2 * (SIZE - MARGIN - middle[0]))
    canvas.write(x_label, (middle[0], floor + 12), LABEL_TYPE, (0.5, 0))
    y_label = fitted(y.label, LABEL_TYPE, box.top - box.bottom)
    turn = 90 if len(y_label) > 1 else 0
    canvas.write(y_label, (box.left - max(y_room, 44) - 21, middle[1]), LABEL_TYPE, angle=turn)
    if x.ticks or y.ticks:
        canvas.stroke(Box(box.left - 1, box.bottom, box.right, box.top + 1).corners, AXIS_PEN, True)
    if frame.bar:
        _draw_bar(canvas, frame.bar, Box(box.right + 14, box.bottom, box.right + 32, box.top))
    return view


def _closest(axis: Axis) -> float:
    """Return the smallest gap between ticks, as a share of the axis."""
    gaps = np.diff([value for value, _ in axis.ticks]) / (axis.high - axis.low)
    return float(np.abs(gaps).min(initial=1))


def _thinned(axis: Axis, length: float, room: float) -> tuple[list[tuple[float, str]], float]:
    """Return as many ticks as fit when stacked, each cut to `room`, and their type size."""
    gap = length * _closest(axis)
    step = math.ceil(13 / gap)
    size = min(SMALL_TYPE, int(gap * step))
    return [(value, fitted(text, size, room)) for value, text in axis.ticks[::step]], size


def _rule(canvas: Canvas, start: tuple[float, float], end: tuple[float, float], pen: Pen) -> None:
    canvas.stroke(np.array([start, end]), pen, crisp=True)


def _draw_bar(canvas: Canvas, bar: ColourBar, box: Box) -> None:
    length = box.top - box.bottom
    steps = len(bar.colours) - 1
    for index, colour in enumerate(bar.colours):
        start = box.bottom + length * max(index - 0.5, 0) / steps
        canvas.fill(Path(box._replace(bottom=start).corners), colour, smooth=False)
    canvas.stroke(box.corners, theme.HAIRLINE, crisp=True)
    for share, text in bar.ticks:
        at = box.bottom + share * length
        canvas.write(text, (box.right + 8, at), SMALL_TYPE, (0, share), MUTED)
    if bar.pointer is not None:
        at = box.bottom + bar.pointer * length
        canvas.stroke(np.array([(box.left - 3, at), (box.right + 3, at)]), theme.BOUNDARY)
    label = fitted(bar.label, SMALL_TYPE, length - 70)
    canvas.write(label, (box.right + 28, box.bottom + length / 2), SMALL_TYPE, angle=90)


def _draw_room(canvas: Canvas, frame: Frame, height: Axis, floor: float) -> Viewport:
    """Draw a floor and two far walls, seen from above without perspective."""
    axes = frame.x, frame.y, height
    lows = np.array([axis.low for axis in axes])
    highs = np.array([axis.high for axis in axes])
    sine, cosine = math.sin(math.radians(frame.bearing)), math.cos(math.radians(frame.bearing))
    box = Box(78, floor + 26, SIZE - 40, SIZE - TITLE_ROOM)
    side = (box.right - box.left) / (abs(sine) + abs(cosine))
    wall = (box.top - box.bottom) * WALL_SHARE
    depth = (box.top - box.bottom - wall) / (abs(sine) + abs(cosine))
    edges = np.array([(side * sine, depth * cosine), (-side * cosine, depth * sine), (0, wall)])
    corner = np.array(box[:2]) - np.minimum(edges, 0).sum(axis=0)
    reach = Box(0, round(box.bottom) - OVERHANG, SIZE, box.top + OVERHANG)
    view = Viewport(reach, lows, edges / (highs - lows)[:, None], corner)

    def line(pen: Pen, *points: Array) -> None:
        canvas.stroke(view.place(np.array(points)), pen)

    def moved(point: Array, dimension: int, value: float) -> Array:
        return np.where(np.arange(3) == dimension, value, point)

    rising = np.array([cosine > 0, sine > 0, True])
    near, far = np.where(rising, lows, highs), moved(np.where(rising, highs, lows), 2, lows[2])
    sides = [moved(near, dimension, far[dimension]) for dimension in (0, 1)]
    ground = view.place(np.array([near, sides[0], far, sides[1], near]))
    canvas.fill(Path(ground), theme.FLOOR, smooth=False)
    for dimension, axis in enumerate(axes[:2]):
        other = 1 - dimension
        outward = view.place(near) - view.place(sides[other])
        outward /= np.hypot(*outward)
        anchor = 0.5 - 0.5 * np.sign(outward[0]), 0.9
        for value, text in axis.ticks:
            start = moved(near, dimension, value)
            line(GRID_PEN, start, moved(start, other, far[other]))
            at = view.place(start)
            canvas.stroke(np.array([at, at + TICK * outward]), AXIS_PEN)
            x, y = at + 12 * outward
            wide = width(text, SMALL_TYPE)
            x = min(max(x, 4 + wide * anchor[0]), SIZE - 4 - wide * (1 - anchor[0]))
            canvas.write(text, (x, y), SMALL_TYPE, anchor, MUTED)
        _name_edge(canvas, axis, view.place(np.array([near, sides[dimension]])), floor)
    left = min(sides, key=lambda point: view.place(point)[0])
    for value, text in height.ticks:
        line(GRID_PEN, *(moved(point, 2, value) for point in (sides[0], far, sides[1])))
        at = view.place(moved(left, 2, value))
        canvas.write(
            text, (at[0] - 9, at[1]), SMALL_TYPE, (1, 0.5 if value > height.low else -0.3), MUTED
        )
    for point in (far, *sides):
        line(GRID_PEN, point, moved(point, 2, height.high))
    line(AXIS_PEN, sides[0], near, sides[1])
    line(AXIS_PEN, left, moved(left, 2, height.high))
    at = view.place(moved(left, 2, height.high))
    canvas.write(fitted(height.label, LABEL_TYPE, 260), (MARGIN, at[1] + 34), LABEL_TYPE, (0, 0))
    return view


def _name_edge(canvas: Canvas, axis: Axis, ends: Array, floor: float) -> None:
    """Write an axis's name along a front edge of the floor, clear of its ticks and the legend."""
    start, end = sorted(ends, key=lambda point: point[0])
    length = math.dist(start, end)
    run, rise = (end - start) / length
    widest = max((width(text, SMALL_TYPE) for _, text in axis.ticks), default=0)
    at = (start + end) / 2 + (44 + widest * abs(rise)) * np.array([rise, -run])
    angle = math.degrees(math.atan2(rise, run)) if len(axis.label) > 1 else 0
    name = fitted(axis.label, LABEL_TYPE, length - 110)
    lowest = at[1] - (abs(rise) * width(name, LABEL_TYPE) + LABEL_TYPE) / 2
    if lowest < floor:
        at += (floor - lowest) / rise * np.array([run, rise])  # uphill, along the edge
    canvas.write(name, tuple(at), LABEL_TYPE, angle=angle)
