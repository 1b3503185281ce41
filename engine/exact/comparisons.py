"""Which two rows to compare, so that a column's odds ratio is the one that a reader expects.

With a power or an interaction, no one weight is "the effect" of a column. Comparing two whole
rows that differ in that column alone is right for any terms.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.dataset import Dataset, Point
from engine.exact.basis import middle_and_spread
from engine.exact.steps import two_values
from engine.features import Part
from engine.groups import group_numbers

MOST_STRATA = 24  # from several columns together
GRID_POINTS = 201


@dataclass(frozen=True)
class Pair:
    """Two rows, alike except that `column` is `start` in one and `end` in the other."""

    column: str
    start: float
    end: float
    stratum: Point = ()  # the columns that it interacts with, and their values

    @property
    def key(self) -> str:
        return repr((self.column, self.start, self.end, self.stratum))


@dataclass(frozen=True)
class Shape:
    """How the log-odds move as a column rises through its range."""

    rises_first: bool
    turns: tuple[float, ...]
    jumps: tuple[float, ...] = ()  # where a condition on the same column switches


def rounded(value: float, spread: float, digits: int = 2) -> float:
    """Keep as many decimals as `spread` needs for that many significant digits."""
    return round(value, digits - 1 - math.floor(math.log10(spread))) + 0.0 if spread else value


def typical(data: Dataset, column: str) -> float:
    """Return the value at which a column is held: its commonest level, or a round median."""
    values = data.training_values(column)
    if column in data.levels or two_values(data, column):
        distinct, counts = np.unique(values, return_counts=True)
        return float(distinct[counts.argmax()])
    middle, spread = middle_and_spread(values)
    return _rounded_safely(data, column, middle, spread)


def _rounded_safely(
    data: Dataset, column: str, value: float, spread: float, digits: int = 2
) -> float:
    """Round, unless that would cross a condition or leave a logarithm's domain."""
    both = np.array([value, rounded(value, spread, digits)])
    crosses = any(np.ptp(test.evaluate(both)) for test in data.conditions.get(column, ()))
    return value if crosses or (column in data.logged and both[1] <= 0) else float(both[1])


def rows_along(held: dict[str, float], column: str, values: Array) -> dict[str, Array]:
    """Return the columns of rows that differ only in one."""
    return {name: np.full(len(values), value) for name, value in held.items()} | {column: values}


def strata(data: Dataset, columns: list[str]) -> list[Point]:
    """Return every combination of these columns' levels, or their quartiles if they are numbers."""
    choices = [_stratum_values(data, column) for column in columns]
    for index in reversed(range(1, len(columns))):  # too many to read: hold the last ones still
        if math.prod(map(len, choices)) > MOST_STRATA:
            choices[index] = [typical(data, columns[index])]
    return [tuple(zip(columns, values, strict=True)) for values in itertools.product(*choices)]


def _stratum_values(data: Dataset, column: str) -> list[float]:
    if kinds := data.kinds(column):
        return list(kinds.values())
    values = data.training_values(column)
    if two_values(data, column) or not np.ptp(values):
        return sorted({float(values.min()), float(values.max())})
    quartiles = np.quantile(values, [0.25, 0.5, 0.75]).tolist()
    if quartiles[0] == quartiles[2]:  # most rows share one value
        others = values[values != quartiles[1]]
        quartiles = sorted([quartiles[1], *np.quantile(others, [0.25, 0.75]).tolist()])
    spread = quartiles[2] - quartiles[0]
    return sorted({_rounded_safely(data, column, value, spread, 3) for value in quartiles})


def find_shape(values: Array, score: Callable[[Array], Array], tests: Sequence[Part]) -> Shape:
    """Find where `score` turns within these sorted values. A jump at a test is not a turn."""
    by_rank = values[np.linspace(0, len(values) - 1, GRID_POINTS).astype(int)]
    # The ranks keep the grid fine where the rows are, however far an outlier lies.
    knots = np.unique(by_rank)
    grid = np.interp(np.arange(0, len(knots) - 0.99, 1 / 16), np.arange(len(knots)), knots)
    slopes = np.sign(np.diff(score(grid)))
    slopes[np.diff(group_numbers(tests, grid)) != 0] = 0
    moving = np.flatnonzero(slopes)
    turns = []
    for before, after in itertools.pairwise(moving.tolist()):
        if slopes[before] != slopes[after]:
            fine = np.linspace(grid[before], grid[after + 1], GRID_POINTS)
            turns.append(float(fine[np.argmax(slopes[before] * score(fine))]))
    spread = middle_and_spread(values)[1]
    return Shape(
        bool(len(moving) and slopes[moving[0]] > 0),
        tuple(rounded(turn, spread, 3) for turn in turns),
        tuple(sorted({test.cut for test in tests})),
    )


def stretches_and_jumps(
    values: Array, shape: Shape, step: float | None, tests: Sequence[Part]
) -> list[tuple[float, float]]:
    """Choose stretches on each side of the jumps, and the nearest values across each jump."""
    runs = np.split(values, np.flatnonzero(np.diff(group_numbers(tests, values))) + 1)
    found = [(float(below[-1]), float(above[0])) for below, above in itertools.pairwise(runs)]
    for run in runs:
        turns = tuple(turn for turn in shape.turns if run[0] <= turn <= run[-1])
        found += stretches(run, turns or (() if tests else (float(np.median(run)),)), step)
    return sorted(found)


def stretches(
    values: Array, cuts: Sequence[float], step: float | None
) -> list[tuple[float, float]]:
    """Choose a start and an end on each side of every cut.

    They are the quartiles of the rows on that side, or else `step` apart round their median.
    """
    low, high = float(values[0]), float(values[-1])
    found = []
    for left, right in itertools.pairwise([low, *cuts, high]):
        if not left < right:
            continue
        inside = values[(values >= left) & (values <= right)]
        inside = inside if len(inside) else np.array([left, right])
        start, middle, end = np.quantile(inside, [0.25, 0.5, 0.75], method="nearest").tolist()
        if step and step <= right - left:
            start = min(max(rounded(middle - step / 2, step), left), right - step)
            found.append((start, start + step))
            continue
        if start == end:
            start, end = left, right
        gap = end - start
        found.append((max(rounded(start, gap), left), min(rounded(end, gap), right)))
    return found
