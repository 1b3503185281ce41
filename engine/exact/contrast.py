"""One odds ratio that can be put into words: two rows that differ in a single column.

With a power or an interaction, no one weight is "the effect" of a column. Comparing two whole
rows is right for any terms, and gives e^(weight × step) when the term is a plain one.
"""

from dataclasses import dataclass, replace

import numpy as np

from engine.exact.basis import middle_and_spread
from engine.exact.inference import Estimate, estimates, score_spread
from engine.exact.steps import readable_step
from engine.features import Feature
from engine.session import Session


@dataclass(frozen=True)
class Contrast:
    """The change in log-odds as a column goes from `start` to `end`."""

    column: str
    start: float
    end: float
    step: float  # end - start, for a numeric column
    change: Estimate  # its odds ratio is e^(coefficient × step)
    anywhere: bool  # whether a step of that size does the same wherever it starts
    held: dict[str, float]  # the columns that it interacts with, and their values
    adjusted_for: list[str]


def headline_contrast(session: Session) -> Contrast | None:
    """Choose a column: one named in `per`, or else the first with a plain term of its own."""
    data, fit = session.data, session.fit
    dropped, asked = (dict(fit.dropped), dict(fit.per)) if fit else ({}, {})
    uses: dict[str, list[Feature]] = {}
    for feature in data.features:
        for part in feature.parts if feature.name not in dropped else ():
            uses.setdefault(part.column, []).append(feature)
    if not uses:
        return None
    # A level whose dummy was dropped has merged with the reference.
    merged = {p.column for f in data.features if f.name in dropped for p in f.parts}
    column = min(uses, key=lambda c: (c not in asked, c in merged, not _plain(uses[c])))
    features, others = uses[column], [name for name in uses if name != column]
    point = {name: _typical(session, name) for name in data.columns}
    start = point[column]
    if column in data.levels:
        dummies = [p.level for f in features for p in f.parts if p.column == column]
        choices = [*dummies, *data.levels[column].values()]
        end = next(level for level in choices if level is not None and level != start)
        step = 1.0
    else:
        spread = middle_and_spread(data.table[column].values[data.train.rows])[1]
        step = asked.get(column) or readable_step(spread)
        end = start + step

    if _plain(features):
        change = next(e for e in estimates(session) if e.name == features[0].name)
        return Contrast(column, start, end, step, replace(change, step=step), True, {}, others)
    held = {p.column: point[p.column] for f in features for p in f.parts if p.column != column}
    rows = data.design_at({c: np.array([v, end if c == column else v]) for c, v in point.items()})
    difference = rows[1:] - rows[:1]
    root = score_spread(session, difference)
    error = None if root is None else float(np.linalg.norm(root[0, 0])) or None
    log_ratio = float((difference @ session.weights).flat[0])
    change = Estimate(data.classes[1], column, log_ratio, 1.0, error)
    straight = all(p.power == 1 for f in features for p in f.parts if p.column == column)
    adjusted_for = [name for name in others if name not in held]
    return Contrast(column, start, end, step, change, straight, held, adjusted_for)


def _plain(features: list[Feature]) -> bool:
    """Whether a column comes in only as itself, or only as its dummies."""
    parts = [part for feature in features for part in feature.parts]
    if len(parts) > len(features):
        return False
    return all(p.level is not None for p in parts) or (len(parts) == 1 and parts[0].power == 1)


def _typical(session: Session, column: str) -> float:
    """Return a category's reference level, or a round number close to the median."""
    data = session.data
    if column in data.levels:
        return next(iter(data.levels[column].values()))
    median, spread = middle_and_spread(data.table[column].values[data.train.rows])
    return round(median, 1 - round(np.log10(spread))) + 0.0 if spread else median
