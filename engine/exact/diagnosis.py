"""What in the data lies behind a surprising fit: a level, a cut, a far outlier, or gaps."""

from dataclasses import dataclass

import numpy as np

from engine.dataset import Dataset
from engine.exact.basis import middle_and_spread
from engine.exact.result import Fit
from engine.exact.steps import two_values
from engine.rows import chosen_rows

FAR = 50  # times the usual distance from the median
FAR_FROM_THE_REST = 5  # times the distance of the nearest ordinary row
MOST_OUTLIERS = 3  # in one column; more than that is a long tail


@dataclass(frozen=True)
class LopsidedLevel:
    """A value of a column at which some class never occurs."""

    column: str
    value: float
    counts: tuple[int, ...]  # its rows in each class

    @property
    def rows(self) -> int:
        return sum(self.counts)

    @property
    def present(self) -> tuple[int, ...]:
        """The classes that do occur."""
        return tuple(outcome for outcome, rows in enumerate(self.counts) if rows)


@dataclass(frozen=True)
class Cut:
    """A column on which one class lies wholly above, or wholly below, all the other rows."""

    column: str
    outcome: int
    above: bool
    edge: float  # the class's nearest value
    other_edge: float  # the other rows' nearest value


@dataclass(frozen=True)
class Outlier:
    column: str
    row: int  # counted from 1, as `exclude` counts
    value: float
    median: float


def simple_causes(data: Dataset, fit: Fit) -> list[LopsidedLevel | Cut]:
    """Return each way in which a column separates on its own. There may be none."""
    dropped, labels = dict(fit.dropped), data.train.labels
    alone = [f.parts[0] for f in data.features if len(f.parts) == 1 and f.name not in dropped]
    causes: list[LopsidedLevel | Cut] = []
    for name in dict.fromkeys(part.column for part in alone if part.power == 1):
        values = data.training_values(name)
        higher_first = (two_values(data, name) or ())[::-1]
        if levels := higher_first or data.levels.get(name, {}).values():
            for value in levels:
                counts = np.bincount(labels[values == value], minlength=len(data.classes))
                if counts.any() and not counts.all():
                    causes.append(LopsidedLevel(name, value, tuple(counts.tolist())))
            continue
        for outcome in range(0 if data.is_softmax else 1, len(data.classes)):
            own, rest = values[labels == outcome], values[labels != outcome]
            if own.min() >= rest.max():
                causes.append(Cut(name, outcome, True, float(own.min()), float(rest.max())))
            elif own.max() <= rest.min():
                causes.append(Cut(name, outcome, False, float(own.max()), float(rest.min())))
    if data.is_softmax:  # with many classes, a tie at a column's floor is common and says little
        return [c for c in causes if not isinstance(c, Cut) or c.edge != c.other_edge]
    return causes


def far_outliers(data: Dataset) -> list[Outlier]:
    """Return the few rows, in any numeric column, that stand quite alone."""
    outliers: list[Outlier] = []
    for name in data.columns:
        if name in data.levels or name in data.groups or name in data.logged:
            continue  # a condition or a log has tamed it
        values = data.training_values(name)
        median, spread = middle_and_spread(values)
        distances = np.abs(values - median)
        place = int(distances.argmax())
        apart = np.flatnonzero(distances > distances[place] / FAR_FROM_THE_REST)
        if spread and distances[place] > FAR * spread and len(apart) <= MOST_OUTLIERS:
            far = apart[distances[apart] > FAR * spread]
            rows = zip((data.train.rows[far] + 1).tolist(), values[far].tolist(), strict=True)
            outliers += [Outlier(name, row, value, median) for row, value in rows]
    return outliers


def rows_lost_to_gaps(data: Dataset) -> tuple[int, list[str]]:
    """Return how many rows only a missing cell in the terms keeps out, and in which columns."""
    wanted = ~np.isnan(data.table[data.recipe.target].values)
    wanted &= chosen_rows(data.table, data.recipe)
    columns = [
        name for name in data.read_columns if np.isnan(data.table[name].values[wanted]).any()
    ]
    return int(wanted.sum()) - data.rows, columns
