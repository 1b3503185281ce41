"""Average marginal effects: how far a column moves p itself, on average over the rows.

An odds ratio is the same for every row, but the change in p is not: it is largest where p is
near ½. So work it out for each row, with its other columns as they are, and take the mean.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.description import levels_of
from engine.exact.contrast import Results
from engine.exact.inference import weights_root
from engine.exact.steps import step_of
from engine.features import Part
from engine.metrics import Z_95
from engine.model import class_probabilities, sigmoid
from engine.session import Session


@dataclass(frozen=True)
class Marginal:
    """The mean slope of p for a number, or the mean difference from the reference for a level."""

    outcome: str  # the class whose p it is about
    column: str
    name: str  # as a weight would be named
    change: float  # in p, per unit of a number
    step: float = 1.0  # a change in the column that reads well
    standard_error: float | None = None  # by the delta method; only an ordinary fit of two classes
    level: str | None = None
    reference: str | None = None

    @property
    def per_step(self) -> float:
        return self.change * self.step

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% interval of the change per step."""
        if self.standard_error is None:
            return None
        reach = Z_95 * self.standard_error * self.step
        return self.per_step - reach, self.per_step + reach


def marginal_effects(
    results: Results, errors: bool = True, columns: Sequence[str] = (), only_slopes: bool = False
) -> list[Marginal]:
    """Return these columns' effects, or all: on class 1, or under softmax on each class.

    A number with two values is compared as levels are, unless `only_slopes` is asked for.
    """
    session = results.session
    is_ordinary = results.fit.method == "maximum-likelihood" and not session.data.is_softmax
    rows = _Rows(session, weights_root(session) if errors and is_ordinary else None)
    wanted = [column for column in results.columns if column in columns or not columns]
    moved = (_Moved(results, column, rows) for column in wanted)
    return [effect for each in moved for effect in _effects(each, only_slopes)]


def _effects(moved: "_Moved", only_slopes: bool) -> list[Marginal]:
    results, data, column = moved.results, moved.data, moved.column
    outcomes = data.classes if data.is_softmax else data.classes[1:]
    levels, is_number = levels_of(data, column), column not in (*data.groups, *data.levels)
    if not levels or (is_number and only_slopes):
        slopes, slant = moved.slope()
        step, error = step_of(data, column, dict(results.fit.per)), moved.error(slant)
        pairs = zip(outcomes, slopes.tolist(), strict=True)
        return [Marginal(outcome, column, column, slope, step, error) for outcome, slope in pairs]

    (reference, start), *others = levels.items()
    base, base_slant = moved.mean_at(start)
    found = []
    for label, value in others:
        if not moved.tells_apart(start, value):
            continue
        means, slant = moved.mean_at(value)
        name, gap = f"{column}[{label}]", 1.0
        if column in data.groups:
            name = label
        elif is_number:
            name, gap = column, value - start
        error = moved.error((slant - base_slant) / gap)
        found += [
            Marginal(outcome, column, name, change / gap, gap, error, label, reference)
            for outcome, change in zip(outcomes, (means - base).tolist(), strict=True)
        ]
    return found


class _Rows:
    """The training rows as they are: what every column's effect has in common."""

    def __init__(self, session: Session, root: Array | None) -> None:
        self.design, self.coefficients = session.data.train.design, session.coefficients
        self.root = root  # of the weights' covariance, if errors are wanted
        self.probabilities = class_probabilities(session.metrics.scores)
        no, yes = self.probabilities.T[:2]
        self.steepness = no * yes  # dp/dz, for two classes
        self.bend = self.steepness * (no - yes)  # and its own slope

    @cached_property
    def _even_slant(self) -> Array:
        return np.asarray(self.bend @ self.design / len(self.bend))

    def mean_slope(self, rises: Array) -> float:
        """Return the mean of dp/dz × `rises`, which may be one value for every row."""
        return float((self.steepness * rises).mean())

    def slant(self, rises: Array) -> Array:
        """Return how that mean changes with each weight, while `rises` stays."""
        if len(rises) == 1:
            return self._even_slant * float(rises[0])
        return np.asarray((self.bend * rises) @ self.design / len(rises))


@dataclass(eq=False)
class _Moved:
    """The training rows with one column moved. Each feature that reads it is own × rest.

    Each answer comes with its slant: how it would change with each weight, for the delta method.
    """

    results: Results
    column: str
    rows: _Rows

    def __post_init__(self) -> None:
        self.session, self.data = self.results.session, self.results.session.data
        self.coefficients, self.root = self.rows.coefficients, self.rows.root
        self.own: dict[int, list[Part]] = {}
        self.rest: dict[int, Array] = {}
        for place, feature in enumerate(self.data.features, start=1):
            if own := [part for part in feature.parts if part.column == self.column]:
                self.own[place], self.rest[place] = own, np.ones(1)
                for part in (part for part in feature.parts if part not in own):
                    cells = part.evaluate(self.data.training_values(part.column))
                    self.rest[place] = self.rest[place] * cells

    def tells_apart(self, start: float, end: float) -> bool:
        """Whether some weight that the fit kept differs between two levels."""
        lost, ends = dict(self.results.fit.dropped), np.array([start, end])
        return any(
            self.data.names[place] not in lost and np.ptp(_product(parts, ends))
            for place, parts in self.own.items()
        )

    def mean_at(self, value: float) -> tuple[Array, Array]:
        """Return the mean p if every row had this value."""
        sizes = {place: _product(own, np.array([value])) for place, own in self.own.items()}
        cells = {place: size * self.rest[place] for place, size in sizes.items() if size[0]}
        scores = self._other_scores + self._score(cells)
        if scores.ndim == 2:
            return class_probabilities(scores).mean(axis=0), np.zeros(0)
        p = sigmoid(scores)
        if self.root is None:
            return p.mean(keepdims=True), np.zeros(0)
        steepness, scaling = p * (1 - p) / len(p), self.data.scaling
        total, slant = steepness.sum(), np.empty(len(self.data.names))
        for place, column in enumerate(self.data.train.design.T):
            if place in self.own:
                cell = cells.get(place, np.zeros(1))
                raw = total * cell[0] if len(cell) == 1 else steepness @ cell
                slant[place] = (raw - total * scaling.centre[place]) / scaling.spread[place]
            else:
                slant[place] = steepness @ column
        return p.mean(keepdims=True), slant

    def slope(self) -> tuple[Array, Array]:
        """Return the mean of dp/dx, which for two classes is p(1 - p) × dz/dx."""
        values = self.data.training_values(self.column)
        cells = {place: _slope(own, values) * self.rest[place] for place, own in self.own.items()}
        rises, every = self._score(cells), self.rows.probabilities
        if self.data.is_softmax:
            rises = np.column_stack([np.zeros(len(rises)), rises])
            rises = rises - (every * rises).sum(axis=1, keepdims=True)
            return (every * rises).mean(axis=0), np.zeros(0)
        slant = np.zeros(0)
        if self.root is not None:
            slant = self.rows.slant(rises)
            for place, cell in cells.items():
                slant[place] += self.rows.mean_slope(cell) / self.data.scaling.spread[place]
        return np.array([self.rows.mean_slope(rises)]), slant

    def error(self, slant: Array) -> float | None:
        return None if self.root is None else float(np.linalg.norm(slant @ self.root[0]))

    def _score(self, cells: dict[int, Array]) -> Array:
        """Return what these columns of X, in the data's units, add to z."""
        nothing = np.zeros((1, *self.coefficients.shape[1:]))
        shares = (np.multiply.outer(cell, self.coefficients[at]) for at, cell in cells.items())
        return sum(shares, nothing)

    @cached_property
    def _other_scores(self) -> Array:
        """Each row's z without the features that read the column."""
        weights, scaling = self.session.weights.copy(), self.data.scaling
        places = list(self.own)
        weights[0] -= scaling.centre[places] @ self.coefficients[places]
        weights[places] = 0.0
        return self.data.train.design @ weights


def _product(parts: list[Part], values: Array) -> Array:
    return math.prod((part.evaluate(values) for part in parts), start=np.ones(1))


def _slope(parts: list[Part], values: Array) -> Array:
    """Apply the product rule."""
    shares = (
        _part_slope(part, values) * _product([p for p in parts if p is not part], values)
        for part in parts
    )
    return sum(shares, np.zeros(1))


def _part_slope(part: Part, values: Array) -> Array:
    if part.is_plain:
        return np.ones(1)
    if part.condition:  # it jumps at one place, and is flat everywhere else
        return np.zeros(1)
    if part.log:
        return np.asarray(part.power * np.log(values) ** (part.power - 1) / values)
    return np.asarray(part.power * values ** (part.power - 1))
