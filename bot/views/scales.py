"""How values are spread along an axis, and where its ticks go."""

import math
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from bot.plots.chart import Axis
from bot.wording import MINUS, exact, number
from engine.arrays import Array

PADDING = 0.05
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@lru_cache(maxsize=256)
def number_axis(
    label: str, low: float, high: float, padding: float = PADDING, whole: bool = False
) -> Axis:
    """Cover a range with round ticks. What would make them long goes into the label."""
    if not high - low > 1e-13 * abs(high):
        reach = abs(high) / 10 or 1.0
        low, high = low - reach, high + reach
    low, high = low - padding * (high - low), high + padding * (high - low)
    rough = max((high - low) / 7, float(whole))
    power = math.floor(math.log10(rough))
    step = next(m * 10.0**power for m in (1, 2, 5, 10) if m * 10.0**power >= rough)
    values = [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
    power = math.floor(math.log10(step) + 1e-9)
    offset = values[0] if abs(values[0]) > 10**4 * step else 0.0
    if offset:
        label += f" {MINUS if offset > 0 else '+'} {abs(offset):,.15g}"
    largest = max(abs(value - offset) for value in values)
    exponent = 0 if power >= -3 and largest < 10**5 else 3 * math.floor(math.log10(largest) / 3)
    if exponent:
        label += f" (×{_power_of_ten(exponent)})"
    digits = max(0, exponent - power)
    texts = (f"{round((v - offset) / 10.0**exponent, digits) + 0.0:,.{digits}f}" for v in values)
    ticks = zip(values, (text.replace("-", MINUS) for text in texts), strict=True)
    return Axis(label, low, high, tuple(ticks))


def share_axis(label: str, padding: float = 0.04) -> Axis:
    """An axis from 0 to 1."""
    return Axis(label, -padding, 1 + padding, tuple((at / 4, exact(at / 4)) for at in range(5)))


def ratio_axis(label: str, low: float, high: float) -> Axis:
    """Cover a range of natural logarithms, with ticks at round ratios."""
    low, high = min(low, -0.02), max(high, 0.02)
    decades = number_axis(label, low / math.log(10), high / math.log(10), 0.08, whole=True)
    low, high = decades.low * math.log(10), decades.high * math.log(10)
    if high - low > 6.5:
        ticks = [(at * math.log(10), _power_of_ten(round(at))) for at, _ in decades.ticks]
        return Axis(label, low, high, tuple(ticks))
    if high - low > 1.6:
        steps = (1, 2, 5) if high - low < 5 else (1, 3)
        ratios = [step * 10.0**power for power in range(-3, 3) for step in steps]
    else:
        ratios = [at for at, _ in number_axis("", math.exp(low), math.exp(high), 0).ticks]
    ticks = [(math.log(at), exact(at)) for at in ratios if low <= math.log(at) <= high]
    return Axis(label, low, high, tuple(ticks))


def _power_of_ten(power: int) -> str:
    return exact(10.0**power) if abs(power) <= 3 else f"10{str(power).translate(_SUPERSCRIPTS)}"


def category_axis(label: str, names: list[str], downward: bool = False) -> Axis:
    """Give each name a slot one unit wide, centred on 0, 1, 2, ..."""
    ends = (-0.5, len(names) - 0.5)
    low, high = reversed(ends) if downward else ends
    return Axis(label, low, high, tuple(enumerate(names)))


def scatter(count: int, seed: int = 0) -> Array:
    """Return offsets from -1 to 1 that spread evenly, to pull apart points that would coincide."""
    step = (0.7548776662, 0.5698402910)[seed]  # the R2 sequence: even in two directions at once
    return np.asarray((0.5 + step * np.arange(count)) % 1 * 2 - 1)


@dataclass(frozen=True, eq=False)
class Scale:
    """Numbers as they are."""

    axis: Axis
    reach: float = field(default=0.0, kw_only=True)  # how far equal rows are drawn from their place

    def place(self, values: Array) -> Array:
        """Return where values lie on the axis."""
        return values

    def spread(self, values: Array, seed: int = 0) -> Array:
        """Return where rows with these values are drawn."""
        return self.place(values) + self.reach * scatter(len(values), seed)

    def grid(self, points: int) -> tuple[Array, Array]:
        """Return places from end to end of the axis, and the value at each."""
        places = np.linspace(self.axis.low, self.axis.high, points)
        return places, places

    def write(self, value: float) -> str:
        """Write a value with enough digits to find it on this axis."""
        low, high = self.grid(11)[1][[4, 6]].tolist()
        step = 5 * (high - low) or 1
        if not 10 * step < abs(high):
            return number(value)
        decimals = max(0, 2 - math.floor(math.log10(step)))
        return f"{value:,.{decimals}f}".replace("-", MINUS)


@dataclass(frozen=True, eq=False)
class Categories(Scale):
    """A slot for each level."""

    levels: Array  # rising
    reach: float = field(default=0.36, kw_only=True)

    def place(self, values: Array) -> Array:
        return np.searchsorted(self.levels, values).astype(float)

    def grid(self, points: int) -> tuple[Array, Array]:
        slots = np.arange(len(self.levels))
        return np.add.outer(slots, (-0.4999, 0.4999)).ravel(), np.repeat(self.levels, 2)


@dataclass(frozen=True, eq=False)
class Squeezed(Scale):
    """Most rows on an even scale, and far outliers on a logarithmic one in the margins.

    The even part runs from 0 to 1 on the axis.
    """

    low: float
    high: float
    rate: float  # how fast the margins compress

    def place(self, values: Array) -> Array:
        shares = (values - self.low) / (self.high - self.low)
        inside = np.clip(shares, 0, 1)
        return np.asarray(inside + np.arcsinh(shares - inside) / self.rate)

    def grid(self, points: int) -> tuple[Array, Array]:
        places = np.linspace(self.axis.low, self.axis.high, points)
        inside = np.clip(places, 0, 1)
        # Far past the last row, powers of the values would overflow.
        shares = inside + np.sinh(np.clip((places - inside) * self.rate, -60, 60))
        return places, self.low + shares * (self.high - self.low)


@dataclass(frozen=True, eq=False)
class Logarithmic(Scale):
    """For a column whose log is taken. It never reaches 0, where the model has no answer."""

    def place(self, values: Array) -> Array:
        return np.log(values)

    def grid(self, points: int) -> tuple[Array, Array]:
        places = np.linspace(self.axis.low, self.axis.high, points)
        return places, np.exp(places)

    def write(self, value: float) -> str:
        return number(value)


def log_scale(label: str, low: float, high: float) -> Scale:
    """Cover a range above 0, with ticks at round numbers."""
    even = number_axis("", math.log(low), math.log(high))
    low, high = math.exp(even.low), math.exp(even.high)
    decades = math.log10(high) - math.log10(low)
    if decades < 0.8:
        values = [at for at, _ in number_axis("", low, high, 0).ticks]
    else:
        steps = (1, 2, 5) if decades < 2 else (1, 3) if decades < 3 else (1,)
        powers = range(
            math.floor(math.log10(low)), math.ceil(math.log10(high)), 1 + int(decades / 7)
        )
        values = [step * 10.0**power for power in powers for step in steps]
    ticks = [(math.log(at), _round_tick(at)) for at in values if low <= at <= high]
    return Logarithmic(Axis(f"{label} (log scale)", even.low, even.high, tuple(ticks)))


def _round_tick(value: float) -> str:
    return f"{value:,.10g}" if 1e-4 <= value < 1e7 else _rough(value)


@dataclass(frozen=True, eq=False)
class Stepped(Scale):
    """Another scale, whose grid also visits each value at which a condition switches."""

    smooth: Scale
    cuts: tuple[tuple[float, float], ...]  # each value, and how far its own rows are spread

    def place(self, values: Array) -> Array:
        return self.smooth.place(values)

    def grid(self, points: int) -> tuple[Array, Array]:
        places, values = self.smooth.grid(points)
        for cut, spread in self.cuts:
            # The step clears the rows that are at the cut, and a=0 is wide enough to be seen.
            reach = max(1.3 * spread, (self.axis.high - self.axis.low) / 500)
            if not values[0] < cut < values[-1]:
                continue
            middle = float(self.place(np.array(cut)))
            before, after = places < middle - 1.02 * reach, places > middle + 1.02 * reach
            near = middle + reach * np.array([-1.01, -1, 1, 1.01])
            beside = [math.nextafter(cut, -math.inf), cut, cut, math.nextafter(cut, math.inf)]
            places = np.concatenate([places[before], near, places[after]])
            values = np.concatenate([values[before], beside, values[after]])
        return places, values

    def write(self, value: float) -> str:
        return self.smooth.write(value)


def number_scale(label: str, low: float, high: float, bulk: tuple[float, float]) -> Scale:
    """Cover low to high, but do not let outliers crush the `bulk` of the rows into a sliver."""
    if not 0 < 12 * (bulk[1] - bulk[0]) < high - low:
        return Scale(number_axis(label, low, high))
    even = number_axis(label, *bulk)
    span = even.high - even.low
    rate = math.asinh(max(even.low - low, high - even.high) / span) / 0.22
    place = Squeezed(even, even.low, even.high, rate).place
    first, last = place(np.array([low, high])).tolist()
    ticks = [(float(place(np.array(value))), text) for value, text in even.ticks]
    # The outliers' own ticks would be misread under a label with an offset or a power.
    if even.label == label:
        if first < -0.15:
            ticks.insert(0, (first, _rough(low)))
        if last > 1.15:
            ticks.append((last, _rough(high)))
    ends = min(first, 0.05) - 0.05, max(last, 0.95) + 0.05
    axis = Axis(f"{even.label}, far values squeezed", *ends, tuple(ticks))
    return Squeezed(axis, even.low, even.high, rate)


def _rough(value: float) -> str:
    text = f"{float(f'{value:.3g}'):,g}" if abs(value) < 1e5 else f"{value:.0e}"
    return text.replace("e+0", "e").replace("e+", "e").replace("-", MINUS)
