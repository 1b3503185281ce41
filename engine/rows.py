"""Which of a table's rows a recipe uses, and which of those it keeps back to test on."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from engine.arrays import Indices, Mask
from engine.conditions import Condition, write_conditions
from engine.errors import Refusal
from engine.recipe import Recipe, Span
from engine.table import Column, Table

SAMPLE_SHARE = 0.9


def eligible_rows(table: Table, recipe: Recipe) -> Mask:
    """Mark the rows that are in the sample and meet `where`."""
    keep = _meeting(table, recipe.where)
    if recipe.where and not keep.any():
        raise Refusal(f"No row has {write_conditions(recipe.where)}.{_range(table, recipe.where)}")
    if recipe.sample is not None and not recipe.is_cloud:
        order = np.random.RandomState(recipe.sample).permutation(table.rows)
        keep[order[round(SAMPLE_SHARE * table.rows) :]] = False
    return keep


def chosen_rows(table: Table, recipe: Recipe) -> Mask:
    """Mark the rows that were asked for, whether or not they miss a cell."""
    return eligible_rows(table, recipe) & ~_within(table, recipe.exclude)


def usable_rows(table: Table, columns: Sequence[Column], recipe: Recipe) -> Indices:
    """Return the chosen rows that miss no cell in the columns in use."""
    keep = chosen_rows(table, recipe)
    if not keep.any():
        raise Refusal("That excludes every row. Leave some of each class in.")
    for column in [*columns, *(table[condition.column] for condition in recipe.test)]:
        if column.filled < len(keep):
            keep &= ~np.isnan(column.values)
            if not keep.any():
                raise Refusal(f"No row is left once those that miss {column.name} are dropped.")
    return keep.nonzero()[0]


def held_out_rows(table: Table, columns: Sequence[Column], recipe: Recipe) -> Mask:
    """Mark the test rows. A holdout is scikit-learn's split for the seed.

    A row that was excluded after the draw still takes part in it, so that no other row moves.
    """
    if recipe.test:
        return _meeting(table, recipe.test)
    drawn = eligible_rows(table, recipe) & ~_within(table, recipe.undrawn)
    for column in columns:
        drawn &= ~np.isnan(column.values)
    order = np.random.RandomState(recipe.seed).permutation(np.flatnonzero(drawn))
    held_out = np.zeros(table.rows, dtype=bool)
    held_out[order[: math.ceil(recipe.holdout * len(order))]] = True
    return held_out


def _meeting(table: Table, conditions: Iterable[Condition]) -> Mask:
    meets = np.ones(table.rows, dtype=bool)
    for condition in conditions:
        meets &= condition.holds(table[condition.column]) == 1
    return meets


def _within(table: Table, spans: Iterable[Span]) -> Mask:
    inside = np.zeros(table.rows, dtype=bool)
    for first, last in spans:
        if last > table.rows:
            raise Refusal(f"There is no row {last}: the rows run from 1 to {table.rows}.")
        inside[first - 1 : last] = True
    return inside


def _range(table: Table, conditions: Sequence[Condition]) -> str:
    """Say why no row meets some conditions."""
    for condition in conditions:
        if not _meeting(table, [condition]).any():
            return f" {span_of(table[condition.column])}"
    return " A row must meet every condition. To keep two labels, leave the others out with !=."


def span_of(column: Column) -> str:
    low, high = map(column.label, column.distinct[[0, -1]].tolist())
    return f"{column.name} runs from {low} to {high}."
