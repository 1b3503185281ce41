"""The one look that every picture shares. Sizes are in pixels of the full-size picture."""

from typing import Literal, NamedTuple

Colour = tuple[float, float, float, float]  # red, green, blue and opacity, each from 0 to 1
Symbol = Literal["circle", "triangle", "square", "diamond", "nabla", "plus", "star"]

SIZE = 800
# A phone shows the picture at 45%, which makes the small type 10 px.
TITLE_TYPE, LABEL_TYPE, SMALL_TYPE = 28, 24, 22


class Pen(NamedTuple):
    """How a line is drawn. A casing is a thin outline that sets it off from any background."""

    colour: Colour
    width: float
    dashes: tuple[float, ...] = ()
    casing: Colour | None = None
    smooth: bool = True  # a faint line can do without, and then has far fewer pixels to encode


class Marker(NamedTuple):
    """How a point is drawn."""

    shape: Symbol
    size: float
    fill: Colour | None
    edge: Colour
    edge_width: float = 1.0


class Wash(NamedTuple):
    """How an area is filled."""

    colour: Colour


def rgb(code: int) -> Colour:
    return (code >> 16) / 255, (code >> 8 & 255) / 255, (code & 255) / 255, 1.0


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """Return the colour that lies `share` of the way from the first to the second."""
    red, green, blue, opacity = (a + (b - a) * share for a, b in zip(first, second, strict=True))
    return red, green, blue, opacity


def faded(colour: Colour, opacity: float) -> Colour:
    return *colour[:3], opacity


PAPER, INK, MUTED = rgb(0xFFFFFF), rgb(0x1C2230), rgb(0x596275)
RULE, GRID, FLOOR = rgb(0x9AA2B1), rgb(0xE2E5EB), rgb(0xF4F5F8)
BLUE, PINK, DARK_PINK = rgb(0x1A56B8), rgb(0xFF8FC2), rgb(0xA3165F)
YELLOW, RED, GREEN = rgb(0xFFD21F), rgb(0xE11919), rgb(0x0B8A5F)
CASING = rgb(0x5C4400)
ORANGE, VIOLET, AMBER = rgb(0xE8710A), rgb(0x5B3BB5), rgb(0x8A6500)

_MORE_CLASSES = (
    *(0x23A26D, 0xFFB14E, 0x6A3FB5, 0x6FD6E8, 0x8A5325, 0xC3DD5A, 0x444B59, 0xD5B3F5),
    *(0x0B6E75, 0xF5E17A, 0x9C1F52, 0xA5C4FF, 0x56701A, 0xFFB9A3, 0x16296B, 0x9CE8BF),
    *(0xC24FC9, 0xC9CDD6),
)
CLASS_COLOURS = (BLUE, PINK, *map(rgb, _MORE_CLASSES))
_CLASS_SHAPES: tuple[Symbol, ...] = ("circle", "triangle", "square", "diamond", "nabla", "plus")


def class_marker(index: int, size: float, hollow: bool = False) -> Marker:
    """Neighbouring classes differ in shape, hue and lightness. Test rows are hollow."""
    colour, shape = CLASS_COLOURS[index], _CLASS_SHAPES[index % len(_CLASS_SHAPES)]
    dark = DARK_PINK if colour == PINK else mix(colour, INK, 0.5)
    if hollow:
        return Marker(shape, size, PAPER, mix(colour, dark, 0.5), size / 6)
    return Marker(shape, size, colour, PAPER if colour == BLUE else dark)


def error_ring(size: float) -> Marker:
    """The ring round a misclassified point of this size."""
    return Marker("circle", size * 1.6 + 2, None, RED, max(1.4, size / 7))


def ramp(low: Colour, middle: Colour, high: Colour, steps: int = 10) -> tuple[Colour, ...]:
    """Return colours from low to high, with `steps` of them on each side of the middle."""
    shares = [step / steps for step in range(-steps, steps + 1)]
    return tuple(mix(middle, high if share > 0 else low, abs(share)) for share in shares)


# One colour for each of p = 0, 0.1, ..., 1.
SHADES = ramp(rgb(0xA3C6F5), rgb(0xFDFCFE), rgb(0xFCC6DF), steps=5)
SURFACE_SHADES = ramp(rgb(0x4A90F0), rgb(0xE4DAF5), rgb(0xFA6FB0), steps=5)
LOSS_SHADES = ramp(rgb(0xFFFCE8), rgb(0xB5E0CF), rgb(0x6C9BC9), steps=6)
WEIGHT_SHADES = ramp(BLUE, FLOOR, rgb(0xD6247E))

BOUNDARY = Pen(YELLOW, 5.5, casing=CASING)
CURVE = Pen(INK, 5)
BEFORE = Pen(MUTED, 3.5, (12, 8))
GUIDE = Pen(MUTED, 2, (3, 5))
THRESHOLD = Pen(AMBER, 2)
SECOND_CURVE = Pen(ORANGE, 5)
HAIRLINE = Pen(RULE, 1)
QUERY = Marker("star", 24, rgb(0x2BE08F), INK, 2)
QUERY_GUIDE = Pen(GREEN, 3)
NOW = Marker("circle", 22, YELLOW, INK, 2.5)
START = Marker("circle", 17, PAPER, INK, 3)
BEST = QUERY._replace(fill=PAPER)
BAND = Wash(faded(VIOLET, 0.2))


def trail_pen(recency: float) -> Pen:
    """An earlier epoch's line: faint at recency 0, and strong at 1."""
    return Pen(faded(AMBER, 0.22 + 0.5 * recency), 2)
