"""The table of results: every column's odds ratios, from which each report and picture is made."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from engine.arrays import Array
from engine.dataset import Point
from engine.exact.basis import raw_design
from engine.exact.comparisons import (
    Pair,
    Shape,
    find_shape,
    rows_along,
    strata,
    stretches_and_jumps,
    typical,
)
from engine.exact.inference import Estimate, estimates, kept_features, weights_root, with_inference
from engine.exact.result import Fit
from engine.exact.steps import ratio_of, step_of, two_values
from engine.features import Feature, design_matrix
from engine.session import Session

Form = Literal["number", "log", "two-values", "category", "condition", "power"]


@dataclass(frozen=True, eq=False)
class Contrast:
    """One row of the table: the odds at a pair's end, against the odds at its start."""

    pair: Pair
    change: Estimate
    difference: Array  # between the pair's rows of X, in the data's units


@dataclass(frozen=True)
class Effect:
    """All that a fit says about one column."""

    column: str
    form: Form
    step: float | None  # for a number, whose odds ratio is the same wherever a step starts
    partners: tuple[str, ...]  # the columns that it interacts with
    contrasts: tuple[Contrast, ...]  # class after class, then stratum after stratum
    unknown: tuple[Pair, ...]  # those for which some class has no odds ratio
    shapes: dict[tuple[str, Point], Shape]  # for a power, by class and stratum


@dataclass(eq=False)
class Results:
    """Each part is worked out when it is first asked for, and none needs another fit."""

    session: Session
    fit: Fit

    @cached_property
    def weights(self) -> list[Estimate]:
        return estimates(self.session)

    @cached_property
    def columns(self) -> list[str]:
        """The columns that still have a weight."""
        return [column for column in self.session.data.columns if column in self._features]

    @cached_property
    def about(self) -> Effect | None:
        """The report's subject: the column that was asked for, or is in `per`, or comes first."""
        wanted = [self.fit.about, *dict(self.fit.per), *self.columns]
        column = next((name for name in wanted if name in self._features), None)
        return None if column is None else self.effect(column)

    @cached_property
    def effects(self) -> list[Effect]:
        about = self.about
        return [about if about and about.column == c else self.effect(c) for c in self.columns]

    def effect(self, column: str) -> Effect:
        data, features = self.session.data, self._features[column]
        read = dict.fromkeys(part.column for feature in features for part in feature.parts)
        partners = [name for name in read if name != column]
        form, every_stratum = self._form(column), strata(data, partners)
        step = step_of(data, column, dict(self.fit.per)) if form == "number" else None
        values = np.sort(data.training_values(column)) if form == "power" else np.empty(0)
        asked = None if column in data.logged else dict(self.fit.per).get(column)
        ends = self._ends(column, form, step)
        contrasts, unknown, shapes = [], {}, {}
        for outcome in data.classes[1:]:
            for stratum in every_stratum:
                if form == "power":
                    shape = shapes[outcome, stratum] = self._shape(column, values, outcome, stratum)
                    ends = stretches_and_jumps(
                        values, shape, asked, data.conditions.get(column, ())
                    )
                for pair in (Pair(column, start, end, stratum) for start, end in ends):
                    if contrast := self.contrast(pair, outcome):
                        contrasts.append(contrast)
                    else:
                        unknown[pair.key] = pair
        return Effect(
            column, form, step, tuple(partners), tuple(contrasts), tuple(unknown.values()), shapes
        )

    def typical_row(self) -> dict[str, float]:
        return {column: typical(self.session.data, column) for column in self.session.data.columns}

    @cached_property
    def _features(self) -> dict[str, list[Feature]]:
        """The kept features that read each column."""
        features: dict[str, list[Feature]] = {}
        for feature in kept_features(self.session):
            for column in {part.column for part in feature.parts}:
                features.setdefault(column, []).append(feature)
        return features

    def _form(self, column: str) -> Form:
        """Any bend counts as a power: a², a beside log(a), or a beside a>0."""
        data = self.session.data
        if column in data.groups:
            return "condition"
        if column in data.levels:
            return "category"
        both = two_values(data, column)
        if both == (0, 1) or (both and column not in dict(self.fit.per)):
            return "two-values"
        parts = {p for f in self._features[column] for p in f.parts if p.column == column}
        if all(part.is_plain for part in parts):
            return "number"
        return "log" if all(part.log and part.power == 1 for part in parts) else "power"

    def _ends(self, column: str, form: Form, step: float | None) -> list[tuple[float, float]]:
        """Return the values to compare, where they do not depend on a curve's shape."""
        data = self.session.data
        if kinds := data.kinds(column):
            reference, *others = kinds.values()
            return [(reference, other) for other in others]
        if form == "two-values" and (both := two_values(data, column)):
            return [both]
        if form == "log":
            return [(1.0, ratio_of(data, column, dict(self.fit.per)))]
        return [(0.0, step or 1.0)]

    def _rows(self, column: str, values: Array, stratum: Point) -> Array:
        """Return X at these values, in the data's units. What they cannot move is left at 0."""
        data = self.session.data
        cells = rows_along(dict(stratum), column, values)
        rows = np.zeros((len(values), len(data.names)))
        for place, feature in enumerate(data.features, start=1):
            read = {part.column for part in feature.parts}
            if column in read and read <= cells.keys():
                rows[:, place] = design_matrix([feature], cells)[:, 1]
        return rows

    def _coefficients(self, outcome: str) -> Array:
        data = self.session.data
        by_class = self.session.coefficients.reshape(len(data.names), -1)
        return np.asarray(by_class[:, data.classes.index(outcome) - 1])

    def _shape(self, column: str, values: Array, outcome: str, stratum: Point) -> Shape:
        weights = self._coefficients(outcome)
        tests = self.session.data.conditions.get(column, ())
        return find_shape(values, lambda grid: self._rows(column, grid, stratum) @ weights, tests)

    def contrast(self, pair: Pair, outcome: str) -> Contrast | None:
        """Return a pair's odds ratio, or None if the data cannot tell it."""
        data = self.session.data
        start, end = self._rows(pair.column, np.array([pair.start, pair.end]), pair.stratum)
        difference = end - start
        moved = {
            data.names[place]: float(difference[place]) for place in np.flatnonzero(difference)
        }
        weights = [
            self._by_name[outcome, name] for name in moved if (outcome, name) in self._by_name
        ]
        if not weights or self._needs_lost_product(difference) or self._is_unseen(pair):
            return None
        if self.fit.standard_errors and any(weight.standard_error is None for weight in weights):
            return None  # it is infinite, and only a faint penalty has given it a size
        if len(weights) == 1:
            change = replace(weights[0], step=moved[weights[0].name], is_odds_ratio=True)
            return Contrast(pair, change, difference)
        log_ratio, error = float(difference @ self._coefficients(outcome)), None
        if self._root is not None:
            root = self._root[data.classes.index(outcome) - 1]
            error = float(np.linalg.norm(difference / data.scaling.spread @ root))
        change = Estimate(outcome, pair.key, log_ratio, 1.0, error, is_odds_ratio=True)
        profile = dict(self.fit.contrast_profiles).get(pair.key)
        return Contrast(pair, with_inference(change, self.fit, profile), difference)

    def _needs_lost_product(self, difference: Array) -> bool:
        """Whether a dropped product moves in a way that the kept features do not stand for.

        With a:b alone, one cell is dropped as the baseline, yet comparing it with another is sound.
        """
        data = self.session.data
        change = difference / data.z_scores.spread
        return any(
            not np.isclose(change[place], change @ self._stand_ins[:, place], atol=0)
            for place, feature in enumerate(data.features, start=1)
            if len(feature.parts) > 1 and feature.name in self._lost and change[place]
        )

    @cached_property
    def _stand_ins(self) -> Array:
        """For each column of X, on z-scores, the mix of kept columns that adds up to it."""
        data = self.session.data
        design = data.z_scores.apply(raw_design(data))
        kept = np.array([name not in self._lost for name in data.names])
        products, mixes = design.T @ design, np.zeros((len(kept), len(kept)))
        mixes[kept] = np.linalg.lstsq(products[kept][:, kept], products[kept])[0]
        return mixes

    def _is_unseen(self, pair: Pair) -> bool:
        """Whether the fit lost a weight because no row has one of the pair's sets of levels."""
        data = self.session.data
        if not self._lost or pair.column not in data.levels or pair.column in data.groups:
            return False
        alike = np.ones(len(data.train.rows), dtype=bool)
        for name, value in pair.stratum:
            if name in data.levels and name not in data.groups:
                alike &= data.training_values(name) == value
        return not np.isin([pair.start, pair.end], data.training_values(pair.column)[alike]).all()

    @cached_property
    def _lost(self) -> set[str]:
        return set(dict(self.fit.dropped))

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], Estimate]:
        return {(weight.outcome, weight.name): weight for weight in self.weights}

    @cached_property
    def _root(self) -> Array | None:
        return weights_root(self.session)
