"""The rows that a picture shows: all of them, or a fair sample of a large dataset."""

import math
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from bot.plots import theme
from bot.plots.chart import Dots, Key, Mark
from bot.views.scales import (
    Categories,
    Scale,
    Stepped,
    category_axis,
    log_scale,
    number_axis,
    number_scale,
)
from bot.wording import brief
from engine.arrays import Array, Indices, Mask
from engine.dataset import Dataset, Point
from engine.model import predict
from engine.session import Session

MOST_DRAWN, FEWEST_PER_CLASS = 1000, 25
MOST_TIED_VALUES, FEWEST_TIED = 40, 4  # values in a column, and rows to a value on average
TIE_REACH = 0.3  # of the way to the nearest other value


@dataclass(frozen=True, eq=False)
class Rows:
    """The drawn rows, training rows first."""

    places: Indices  # in the table
    design: Array
    labels: Indices
    held_out: Mask
    total: int  # drawn or not

    @property
    def size(self) -> float:
        """How large a marker can be before the points hide each other."""
        count = len(self.labels)
        return 20 if count <= 40 else 14 if count <= 250 else 11 if count <= 600 else 9

    @property
    def note(self) -> str:
        sample = f"{len(self.labels):,} of {self.total:,} rows are drawn."
        return sample if len(self.labels) < self.total else ""

    def dots(self, points: Array, chosen: Mask | slice = slice(None)) -> list[Mark]:
        """Draw rows at their points, the rarest class on top."""
        groups, points = (2 * self.labels + self.held_out)[chosen], points[chosen]
        counts = np.bincount(groups)
        return [
            Dots(points[groups == group], theme.class_marker(group // 2, self.size, group % 2 == 1))
            for group in np.argsort(-counts, kind="stable").tolist()
            if counts[group]
        ]

    def judged(self, points: Array, session: Session) -> list[Mark]:
        """Ring the errors: above the other rows, yet under their own, so that both stay visible."""
        wrong = predict(self.design @ session.weights, session.threshold) != self.labels
        rings = Dots(points[wrong], theme.error_ring(self.size))
        return [*self.dots(points, ~wrong), rings, *self.dots(points, wrong)]

    def keys(self, classes: tuple[str, ...] = ()) -> list[Key]:
        keys = [Key(brief(name), theme.class_marker(at, 16)) for at, name in enumerate(classes)]
        if self.held_out.any():
            keys.append(Key("hollow: test", theme.START._replace(edge=theme.MUTED)))
        return keys


_known: WeakKeyDictionary[Dataset, Rows] = WeakKeyDictionary()


def rows_of(data: Dataset) -> Rows:
    """Choose the rows once for each dataset, so that they hold still while the model moves."""
    if data not in _known:
        parts = []
        for split in data.splits:
            columns = [data.table[name].values[split.rows] for name in data.columns[:2]]
            kept = _sample(split.labels, columns, MOST_DRAWN / data.rows)
            held_out = np.full(len(kept), split is data.test)
            parts.append((split.rows[kept], split.design[kept], split.labels[kept], held_out))
        places, design, labels, held_out = map(np.concatenate, zip(*parts, strict=True))
        _known[data] = Rows(places, design, labels, held_out, data.rows)
    return _known[data]


def _sample(labels: Indices, columns: list[Array], share: float) -> Indices:
    """Take a share of each class, and the extreme rows, so that the axes cover all the data."""
    if share >= 0.5:
        return np.arange(len(labels))
    random = np.random.default_rng(0)
    kept = [np.array([column.argmin(), column.argmax()]) for column in columns]
    for label in np.flatnonzero(np.bincount(labels)):
        members = np.flatnonzero(labels == label)
        wanted = min(len(members), max(FEWEST_PER_CLASS, round(share * len(members))))
        kept.append(random.choice(members, wanted, replace=False))
    return np.unique(np.concatenate(kept))


def column_scale(data: Dataset, name: str, query: Point = ()) -> Scale:
    """Return a scale that holds every row of a column, and the query."""
    if name in data.levels:
        names, levels = zip(*sorted(data.levels[name].items(), key=lambda at: at[1]), strict=True)
        return Categories(
            category_axis(data.table.short_name(name), list(map(brief, names))), np.array(levels)
        )
    scale = _with_ties_apart(data, name, _numeric_scale(data, name, query))
    cuts = tuple(
        (cut, scale.reach if cut in data.table[name].distinct else 0.0)
        for cut in sorted({test.cut for test in data.conditions.get(name, ())})
    )
    return Stepped(scale.axis, scale, cuts, reach=scale.reach) if cuts else scale


def _with_ties_apart(data: Dataset, name: str, scale: Scale) -> Scale:
    """Spread out the rows of a column with few values, such as ratings from 1 to 5.

    Otherwise each place would show only the row drawn last, which is one of the rarer class.
    """
    values = data.table[name].values[rows_of(data).places]
    places = scale.place(np.unique(values))
    if data.is_cloud or not 1 < len(places) <= min(MOST_TIED_VALUES, len(values) / FEWEST_TIED):
        return scale
    reach, axis = TIE_REACH * float(np.diff(places).min()), scale.axis
    low, high = min(axis.low, places[0] - 1.5 * reach), max(axis.high, places[-1] + 1.5 * reach)
    return replace(scale, axis=axis._replace(low=float(low), high=float(high)), reach=reach)


def ties_note(data: Dataset) -> str:
    """For the pictures that have the columns as their axes."""
    numbers = [name for name in data.columns if name not in data.levels and len(data.columns) <= 2]
    if data.is_cloud or not any(column_scale(data, name).reach for name in numbers):
        return ""
    return "Rows with equal values are drawn a little apart, so that all can be seen."


def _numeric_scale(data: Dataset, name: str, query: Point) -> Scale:
    places, asked = rows_of(data).places, [value for column, value in query if column == name]
    if name in data.logged:
        values = np.append(data.table[name].values[places], asked)
        return log_scale(data.table.short_name(name), float(values.min()), float(values.max()))
    if data.is_cloud:
        # Both axes alike, and in steps, so that a new seed seldom moves them.
        reach = max(abs(data.table[column].values[places]).max() for column in "xy")
        reach = max([reach, 1.5, *(abs(value) for _, value in query)])
        reach = math.ceil(2 * reach) / 2
        return Scale(number_axis(name, -reach, reach))
    return value_scale(data.table.short_name(name), data.table[name].values[places], asked)


def value_scale(label: str, values: Array, extra: list[float], least: float = 0) -> Scale:
    """Return a scale that suits the bulk of the values, but holds all, the extras and ±least."""
    ordered = np.sort(values)
    trim = max(1, len(ordered) // 20) if len(ordered) > 5 else 0
    low, high = ordered[trim], ordered[-1 - trim]
    bulk = ordered[(ordered >= low - (high - low)) & (ordered <= high + (high - low))]
    core = [float(bulk[0]), float(bulk[-1]), *([-least, least] if least else [])]
    ends = [float(ordered[0]), float(ordered[-1]), *core, *extra]
    return number_scale(label, min(ends), max(ends), (min(core), max(core)))
