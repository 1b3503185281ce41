"""What a picture shows, as plain values that are cheap to send to a drawing process.

Points are arrays of (x, y) rows in the axes' units. In a 3-D frame they lie on the floor,
unless they have a third column for their height.
"""

from dataclasses import dataclass
from typing import NamedTuple

from bot.plots.theme import INK, SIZE, SMALL_TYPE, Colour, Marker, Pen, Wash
from engine.arrays import Array


class Axis(NamedTuple):
    label: str
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...] = ()


class Key(NamedTuple):
    """An entry in the legend."""

    label: str
    style: Pen | Marker | Wash


class ColourBar(NamedTuple):
    """A key to shading. Ticks and the pointer lie between 0 at the bottom and 1 at the top."""

    label: str
    colours: tuple[Colour, ...]
    ticks: tuple[tuple[float, str], ...]
    pointer: float | None = None


class Frame(NamedTuple):
    """Everything round the marks. It is hashable, so that it is drawn once and kept."""

    title: str
    x: Axis
    y: Axis
    legend: tuple[Key, ...] = ()
    bar: ColourBar | None = None
    grid: bool = True
    square: bool = False
    pixels_tall: int = SIZE
    height: Axis | None = None  # makes the frame 3-D
    bearing: float = 0.0  # where the 3-D camera looks, in degrees from the x axis towards y


class Line(NamedTuple):
    """A row of NaN lifts the pen."""

    points: Array
    pen: Pen


class Dots(NamedTuple):
    points: Array
    marker: Marker


class Areas(NamedTuple):
    """Filled polygons: (polygons, corners, 2 or 3)."""

    corners: Array
    wash: Wash


class Label(NamedTuple):
    """Text that stays inside the plot. `anchor` says which part of it is at the point."""

    point: tuple[float, ...]
    text: str
    anchor: tuple[float, float] = (0.5, 0.5)  # (0, 0) is bottom left and (1, 1) top right
    colour: Colour = INK
    size: int = SMALL_TYPE
    halo: bool = True


class Terrain(NamedTuple):
    """A value at each crossing of a grid: `values` is (len(ys), len(xs)). NaN leaves a hole."""

    xs: Array
    ys: Array
    values: Array


class Bands(NamedTuple):
    """One colour between each pair of levels.

    Lifted bands are translucent, and stand at the sigmoid of the field.
    """

    field: Terrain
    levels: Array
    colours: tuple[Colour, ...]
    lifted: bool = False


class Stripes(NamedTuple):
    """Bands of a plane that fills a flat frame. Its levels must span all of its values."""

    corners: Array  # the plane's values: ((bottom left, bottom right), (top left, top right))
    levels: Array
    colours: tuple[Colour, ...]


class Contour(NamedTuple):
    """The line along which a field equals `level`."""

    field: Terrain
    level: float
    pen: Pen
    height: float = 0.0


Mark = Line | Dots | Areas | Label | Bands | Stripes | Contour


@dataclass(frozen=True, eq=False)
class Chart:
    """Marks are drawn in order. The note stands opposite the title."""

    frame: Frame
    marks: tuple[Mark, ...]
    note: str = ""


@dataclass(frozen=True, eq=False)
class Animation:
    charts: tuple[Chart, ...]
