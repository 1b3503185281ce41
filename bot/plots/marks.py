"""Draws each kind of mark, the same way in a flat frame and in a 3-D one."""

from contextlib import AbstractContextManager, nullcontext
from typing import cast

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from matplotlib.path import Path

from bot.plots import lettering
from bot.plots.canvas import Canvas
from bot.plots.chart import Areas, Bands, Contour, Dots, Label, Line, Mark, Stripes, Terrain
from bot.plots.frames import Viewport
from engine.arrays import Array
from engine.model import sigmoid


def draw_mark(canvas: Canvas, view: Viewport, mark: Mark) -> None:
    match mark:
        case Line(points, pen):
            canvas.stroke(view.place(points), pen)
        case Dots(points, marker):
            canvas.stamp(view.place(points), marker)
        case Areas(corners, wash):
            path = Path.make_compound_path_from_polys(view.place(corners))
            canvas.fill(path, wash.colour, smooth=corners.shape[1] > 4)
        case Label():
            _draw_label(canvas, view, mark)
        case Stripes():
            _draw_stripes(canvas, mark)
        case Bands():
            _draw_bands(canvas, view, mark)
        case Contour(field, level, pen, height):
            (found,) = cast("tuple[list[Array | None]]", _tracer(field).lines(level))[0]
            if found is not None:
                canvas.stroke(view.place(found) + height * view.matrix[2], pen)


def _draw_label(canvas: Canvas, view: Viewport, label: Label) -> None:
    box, gap = view.box, 7 if label.halo else 0
    text = lettering.fitted(label.text, label.size, box.right - box.left - 2 * gap)
    extent = np.array([lettering.width(text, label.size), lettering.CAP_HEIGHT * label.size])
    corner = view.place(np.array(label.point)) + gap - label.anchor * (extent + 2 * gap)
    x, y = np.clip(corner, np.add(box[:2], gap), box[2:] - extent - gap)
    canvas.write(text, (x, y), label.size, (0, 0), label.colour, halo=label.halo)


def _draw_bands(canvas: Canvas, view: Viewport, bands: Bands) -> None:
    traced = _tracer(bands.field).multi_filled(bands.levels)
    found = [
        (points, codes, colour)
        for ((points,), (codes,), *_), colour in zip(traced, bands.colours, strict=True)
        if points is not None
    ]
    if not found:
        return
    corners = np.concatenate([points for points, _, _ in found])
    pixels = view.place(corners)
    layer: AbstractContextManager[None] = nullcontext()
    if bands.lifted:
        pixels += np.outer(sigmoid(_values_at(bands.field, corners)), view.matrix[2])
        layer = canvas.half_transparent(pixels[:, 1].min(), pixels[:, 1].max())
    with layer:
        start = 0
        for points, codes, colour in found:
            canvas.fill(Path(pixels[start : start + len(points)], codes), colour, smooth=False)
            start += len(points)


def _draw_stripes(canvas: Canvas, stripes: Stripes) -> None:
    """Work out where each row of pixels crosses each level. Polygons would take thrice as long."""
    height, width = canvas.window(canvas.clip).shape
    (bottom_left, bottom_right), (top_left, _) = stripes.corners.tolist()
    starts = top_left + (bottom_left - top_left) * (np.arange(height) + 0.5) / height
    per_pixel = (bottom_right - bottom_left) / width or 1e-300
    order = 1 if per_pixel > 0 else -1
    with np.errstate(over="ignore"):
        crossings = (stripes.levels[::order] - starts[:, None]) / per_pixel
    edges = np.rint(crossings.clip(0, width)).astype(np.intp)
    canvas.fill_runs(stripes.colours[::order], np.diff(edges))


def _tracer(field: Terrain) -> SerialContourGenerator:
    # contour_generator() would spend longer on checking these arguments than on tracing.
    x, y = np.empty((2, *field.values.shape))
    x[:], y[:] = field.xs, field.ys[:, None]
    return SerialContourGenerator(
        x,
        y,
        field.values,
        np.isnan(field.values),
        corner_mask=False,
        line_type=LineType.ChunkCombinedNan,
        fill_type=FillType.ChunkCombinedCode,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )


def _values_at(field: Terrain, points: Array) -> Array:
    """Interpolate between the four grid crossings round each point."""
    cells, shares = [], []
    for grid, at in zip((field.xs, field.ys), points.T, strict=True):
        position = np.interp(at, grid, np.arange(len(grid)))
        cells.append(np.minimum(position.astype(int), len(grid) - 2))
        shares.append(position - cells[-1])
    (column, row), (across, up) = cells, shares
    below, above = (
        field.values[line, column] * (1 - across) + field.values[line, column + 1] * across
        for line in (row, row + 1)
    )
    return np.asarray(below * (1 - up) + above * up)
