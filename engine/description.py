"""The first table of a study: each column by outcome, before any model."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Indices
from engine.dataset import Dataset
from engine.exact.steps import two_values
from engine.groups import group_numbers
from engine.rows import chosen_rows


class Level(NamedTuple):
    label: str
    value: float
    counts: tuple[int, ...]  # of rows, by class


class Spread(NamedTuple):
    mean: float
    deviation: float | None  # the sample's, with n - 1; a single row has none


@dataclass(frozen=True)
class ColumnSummary:
    """A category, a condition or a column of two values has levels. Others have spreads."""

    column: str
    missing: int  # cells, among the rows that were asked for; those rows are not described
    levels: tuple[Level, ...] = ()  # the reference first
    spreads: tuple[Spread, ...] = ()  # by class


@dataclass(frozen=True)
class Description:
    """Of the training rows, which are the ones that a fit uses."""

    sizes: tuple[int, ...]  # of the classes
    columns: tuple[ColumnSummary, ...]


def describe(data: Dataset) -> Description:
    sizes = tuple(np.bincount(data.train.labels).tolist())
    return Description(sizes, tuple(describe_column(data, name) for name in data.columns))


def describe_column(data: Dataset, name: str) -> ColumnSummary:
    column, missing = data.table[name], 0
    if column.filled < data.table.rows:
        missing = int((np.isnan(column.values) & chosen_rows(data.table, data.recipe)).sum())
    if not (levels := levels_of(data, name)):
        spreads = _spreads(data.training_values(name), data.train.labels)
        return ColumnSummary(name, missing, spreads=spreads)
    counts = map(tuple, cross_table(data, name, list(levels.values())).tolist())
    return ColumnSummary(name, missing, levels=tuple(map(Level, levels, levels.values(), counts)))


def levels_of(data: Dataset, column: str) -> dict[str, float]:
    """Return the labels and values of a column that is counted, the reference first."""
    if both := None if column in data.groups else two_values(data, column):
        return {data.table[column].label(value): value for value in both}
    return data.kinds(column)


def cross_table(data: Dataset, column: str, levels: list[float]) -> Indices:
    """Count the training rows of each level and class: (levels, classes)."""
    keys, cells, classes = np.array(levels), data.training_values(column), len(data.classes)
    if column in data.groups:  # a level is then one value that stands for its group
        numbers = group_numbers(data.conditions[column], np.append(keys, cells)).astype(float)
        keys, cells = numbers[: len(keys)], numbers[len(keys) :]
    order = np.argsort(keys)
    places = order[np.searchsorted(keys[order], cells)] * classes + data.train.labels
    return np.bincount(places, minlength=len(keys) * classes).reshape(-1, classes)


def _spreads(values: Array, labels: Indices) -> tuple[Spread, ...]:
    sizes = np.bincount(labels)
    shifted = values - values[0]  # so that equal values have no spread at all
    means = np.bincount(labels, shifted) / sizes
    squares = np.bincount(labels, (shifted - means[labels]) ** 2)
    return tuple(
        Spread(float(values[0] + mean), (square / (size - 1)) ** 0.5 if size > 1 else None)
        for mean, square, size in zip(means.tolist(), squares.tolist(), sizes.tolist(), strict=True)
    )
