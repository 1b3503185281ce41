"""Lines, markers, areas and text in pixels, straight onto matplotlib's Agg renderer.

Figures and artists would cost over ten times as much as the drawing itself.
Pixels count from the bottom left.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import NDArray

from bot.plots import lettering
from bot.plots.theme import INK, PAPER, SIZE, Colour, Marker, Pen, Symbol, faded
from engine.arrays import Array, Indices

# Matplotlib's name for each shape, and the factor at which they all look equally large.
SHAPES: dict[Symbol, tuple[str, float]] = {
    "circle": ("o", 1.0),
    "triangle": ("^", 1.04),
    "square": ("s", 0.82),
    "diamond": ("D", 0.78),
    "nabla": ("v", 1.04),
    "plus": ("P", 1.05),
    "star": ("*", 1.5),
}
AS_IT_IS = Affine2D()
FAINTEST = 64  # of 255: a pixel that a marker covers less keeps its own colour
CACHED_ROWS = 40  # as many as the processor's cache holds through several passes


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def corners(self) -> Array:
        """The way round the box, back to its first corner."""
        left, bottom, right, top = self
        return np.array([(left, bottom), (right, bottom), (right, top), (left, top), self[:2]])


class Canvas:
    """One picture's pixels. Nothing is drawn outside `clip`."""

    def __init__(self, height: int) -> None:
        # At 72 dots per inch, a point is a pixel.
        agg = RendererAgg(SIZE, height, dpi=72)  # type: ignore[no-untyped-call]
        self.renderer: RendererBase = agg
        rgba = np.asarray(agg.buffer_rgba())  # type: ignore[no-untyped-call]
        # The live buffer, top row first, with each pixel's four bytes as one number.
        self.pixels: NDArray[np.uint32] = rgba.view(np.uint32)[:, :, 0]
        self.whole = self.clip = Box(0, 0, SIZE, height)

    def clear(self) -> None:
        self.clip = self.whole
        self.pixels[:] = _packed((PAPER,))

    def stroke(self, points: Array, pen: Pen, crisp: bool = False) -> None:
        """Draw a line. A crisp one is moved onto whole pixels, which suits rules and ticks."""
        path = Path(points)
        if pen.casing:
            casing = Pen(pen.casing, pen.width + 3, pen.dashes)
            self.renderer.draw_path(_context(casing, self.clip, crisp), path, AS_IT_IS)
        self.renderer.draw_path(_context(pen, self.clip, crisp), path, AS_IT_IS)

    def fill(self, path: Path, colour: Colour, smooth: bool = True) -> None:
        """Fill a shape. Shapes that tile must not be smooth, or seams show between them."""
        context = _context(Pen(colour, 0, smooth=smooth), self.clip)
        self.renderer.draw_path(context, path, AS_IT_IS, colour)

    def window(self, box: Box) -> NDArray[np.uint32]:
        """Return the live pixels inside a box, top row first."""
        height = len(self.pixels)
        rows = slice(height - int(box.top), height - int(box.bottom))
        return self.pixels[rows, int(box.left) : int(box.right)]

    def fill_runs(self, colours: tuple[Colour, ...], lengths: Indices) -> None:
        """Fill `clip` row by row. `lengths` says how many pixels of each colour a row has."""
        window = self.window(self.clip)
        runs = np.tile(_packed(colours), len(lengths))
        window[:] = np.repeat(runs, lengths.ravel()).reshape(window.shape)

    @contextmanager
    def half_transparent(self, bottom: float, top: float) -> Iterator[None]:
        """Let what is there show through all that is drawn between two heights, as one layer.

        Translucent tiles, each blended by itself, would show their seams and take longer.
        """
        pixels = self.window(Box(0, max(bottom - 2, 0), SIZE, min(top + 2, self.whole.top)))
        before = pixels.copy()
        yield
        for start in range(0, len(pixels), CACHED_ROWS):
            under, over = (rows[start : start + CACHED_ROWS] for rows in (before, pixels))
            # The mean of each byte, rounded up, is (a | b) - (a ^ b) / 2.
            halves = under ^ over
            halves &= 0xFEFEFEFE
            halves >>= 1
            over |= under
            over -= halves

    def stamp(self, points: Array, marker: Marker) -> None:
        """Copy a marker's pixels to each point. Only those that `clip` cuts are drawn anew."""
        reach, offsets, colours = _sprite(marker)
        left, bottom, right, top = self.clip
        is_inside = (points > (left + reach, bottom + reach)) & (
            points < (right - reach, top - reach)
        )
        is_whole = is_inside.all(axis=1)
        if not is_whole.all():
            self.draw_markers(points[~is_whole], marker)
        x, y = points[is_whole].T
        centres = (len(self.pixels) - y + 0.5).astype(np.intp) * SIZE + (x + 0.5).astype(np.intp)
        self.pixels.put(centres[:, None] + offsets, colours)

    def draw_markers(self, points: Array, marker: Marker) -> None:
        context = _context(Pen(marker.edge, marker.edge_width), self.clip, crisp=None)
        shape = _shape(marker.shape, marker.size)
        self.renderer.draw_markers(context, shape, AS_IT_IS, Path(points), AS_IT_IS, marker.fill)

    def write(
        self,
        text: str,
        at: tuple[float, float],
        size: float,
        anchor: tuple[float, float] = (0.5, 0.5),
        colour: Colour = INK,
        *,
        bold: bool = False,
        angle: float = 0.0,
        halo: bool = False,
    ) -> None:
        """Write one line, turned by `angle` degrees about its anchor."""
        path, width = lettering.outline(text, bold)
        place = Affine2D().translate(
            -round(anchor[0] * width * size) / size,
            -round(anchor[1] * lettering.CAP_HEIGHT * size) / size,
        )
        place.scale(size).rotate_deg(angle).translate(round(at[0]), round(at[1]))
        if halo:
            self.renderer.draw_path(_context(Pen(faded(PAPER, 0.9), 6), self.clip), path, place)
        self.renderer.draw_path(_context(Pen(colour, 0), self.clip), path, place, colour)


@lru_cache(maxsize=1024)
def _context(pen: Pen, clip: Box, crisp: bool | None = False) -> GraphicsContextBase:
    context = GraphicsContextBase()
    context.set_foreground(pen.colour, isRGBA=True)
    context.set_linewidth(pen.width)
    context.set_dashes(0, pen.dashes or None)
    context.set_joinstyle("round")
    context.set_antialiased(pen.smooth)
    context.set_snap(crisp)
    context.set_clip_rectangle(Bbox.from_extents(*clip))
    return context


@lru_cache(maxsize=16)
def _packed(colours: tuple[Colour, ...]) -> NDArray[np.uint32]:
    return np.rint(np.multiply(colours, 255)).astype(np.uint8).view(np.uint32).ravel()


@lru_cache(maxsize=256)
def _sprite(marker: Marker) -> tuple[int, Indices, NDArray[np.uint32]]:
    """Return how far a marker reaches, where its pixels are from its centre, and their colours.

    Its edge is blended with the paper once. Backgrounds are pale, and equal markers compress well.
    """
    reach = math.ceil(marker.size + marker.edge_width)
    canvas, centre = Canvas(2 * reach), np.array([(reach, reach)])
    canvas.pixels[:] = 0
    canvas.draw_markers(centre, marker)
    places = np.flatnonzero(canvas.pixels >> 24 >= FAINTEST)
    canvas.clear()
    canvas.draw_markers(centre, marker)
    return reach, places - (reach * SIZE + reach), canvas.pixels.take(places)


@lru_cache(maxsize=256)
def _shape(shape: Symbol, size: float) -> Path:
    name, factor = SHAPES[shape]
    style = MarkerStyle(name)
    # A triangle's centre of area, not of its bounding box, belongs on the point.
    lift = {"triangle": 0.13, "nabla": -0.13}.get(shape, 0)
    place = Affine2D().translate(0, lift).scale(size * factor)
    return style.get_path().transformed(style.get_transform() + place)
