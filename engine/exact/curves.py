"""What a fit predicts as one column moves and the others are held still."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.dataset import Dataset, Point
from engine.description import cross_table, levels_of
from engine.exact.comparisons import rows_along, strata
from engine.exact.contrast import Effect, Results
from engine.exact.inference import probability_interval
from engine.model import class_probabilities

MOST_CURVES = 4  # more could not be told apart


@dataclass(frozen=True, eq=False)
class FittedCurve:
    """One class's p in one group."""

    outcome: int
    group: Point
    p: Array
    band: tuple[Array, Array] | None  # 95%, built on the log-odds; only an ordinary fit has one


@dataclass(frozen=True, eq=False)
class FittedCurves:
    """A curve for each group, or under softmax for each class."""

    column: str
    values: Array
    curves: tuple[FittedCurve, ...]
    held: Point
    left_out: int  # groups that have no curve, because there are too many


def effect_curves(
    results: Results, effect: Effect, values: Array, split: bool = True
) -> FittedCurves:
    """Predict at these values. With `split`, even a column with no interaction gets groups."""
    session, data = results.session, results.session.data
    groups, left_out = ([()], 0) if data.is_softmax else _groups(results, effect, split)
    moving = {effect.column, *dict(groups[0])}
    held = {name: value for name, value in results.typical_row().items() if name not in moving}
    rows = (rows_along(held | dict(group), effect.column, values) for group in groups)
    design = np.vstack([data.design_at(columns) for columns in rows])

    def by_group(heights: Array) -> Array:
        return heights.reshape(len(groups), len(values), -1)

    p = by_group(class_probabilities(design @ session.weights))
    ends = [by_group(end) for end in probability_interval(session, design) or ()]
    curves = []
    for index, group in enumerate(groups):
        for outcome in range(len(data.classes)) if data.is_softmax else [1]:
            own = outcome if data.is_softmax else 0
            band = (ends[0][index, :, own], ends[1][index, :, own]) if ends else None
            curves.append(FittedCurve(outcome, group, p[index, :, outcome], band))
    return FittedCurves(effect.column, values, tuple(curves), tuple(held.items()), left_out)


def _groups(results: Results, effect: Effect, split: bool) -> tuple[list[Point], int]:
    """Choose by what the column interacts with, or else by a category, best one with few levels."""
    data = results.session.data
    if effect.partners:
        every = strata(data, list(effect.partners))
        return (every, 0) if len(every) <= MOST_CURVES else _commonest(data, effect.partners[0])
    others = [c for c in results.columns if split and c != effect.column and levels_of(data, c)]
    if not others:
        return [()], 0
    return _commonest(data, min(others, key=lambda c: len(levels_of(data, c)) > MOST_CURVES))


def _commonest(data: Dataset, column: str) -> tuple[list[Point], int]:
    if not (levels := list(levels_of(data, column).values())):
        return strata(data, [column]), 0
    sizes = cross_table(data, column, levels).sum(axis=1)
    chosen = [at for at in np.argsort(-sizes, kind="stable")[:MOST_CURVES].tolist() if sizes[at]]
    return [((column, levels[at]),) for at in sorted(chosen)], len(levels) - len(chosen)
