"""A session is one model at one moment. It never changes: each method returns a new one."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine import catalogue
from engine.arrays import Array
from engine.carrying import carry_weights
from engine.dataset import Dataset, Point, Split
from engine.errors import Refusal
from engine.exact.result import Fit
from engine.learning import Learning
from engine.metrics import Metrics
from engine.model import log_loss
from engine.recipe import Recipe
from engine.training import Checkpoint, descend, descend_in_batches, epochs_to_keep

STARTING_WEIGHTS = (0.9, -0.5, 1.5)  # b, w1, w2: a boundary through the blue cloud's centre
MOST_WEIGHTS_RECORDED = 12
MAX_TRAINING_STEPS = 200_000
MAX_TRAINING_WORK = 4_000_000_000  # epochs × rows × weights


class PastFit(NamedTuple):
    """An earlier exact fit, without its data or its weights."""

    recipe: Recipe
    fit: Fit


@dataclass(frozen=True, eq=False)
class Session:
    """The data, the weights and the settings."""

    data: Dataset
    weights: Array  # on the scale that training uses, the bias first
    learning_rate: float = 0.5
    threshold: float = 0.5
    surface: bool = False
    query: Point = ()
    run: tuple[Checkpoint, ...] = ()  # from epoch 0 to now; empty until trained
    fit: Fit | None = None  # set only while the weights are the exact fit's
    learning: Learning = field(default_factory=Learning)
    past_fits: tuple[PastFit, ...] = ()  # newest first; fetched for a view, and never stored

    @classmethod
    def new(cls) -> "Session":
        return cls(catalogue.load(Recipe()), np.array(STARTING_WEIGHTS))

    @property
    def epoch(self) -> int:
        return self.run[-1].epoch if self.run else 0

    @property
    def coefficients(self) -> Array:
        """The weights in the data's own units."""
        return self.data.scaling.to_data_units(self.weights)

    @property
    def standardized_coefficients(self) -> Array:
        """The weights on z-scores."""
        if self.data.recipe.standardize:
            return self.weights
        return self.data.z_scores.from_data_units(self.weights)

    @property
    def tidy_coefficients(self) -> Array:
        """The coefficients for reading: one that moves no score by 1e-12 is 0, not 9e-17."""
        reach = self.data.z_scores.spread + np.abs(self.data.z_scores.centre)
        return np.where((np.abs(self.coefficients).T * reach).T < 1e-12, 0.0, self.coefficients)

    @cached_property
    def metrics(self) -> Metrics:
        """How the model does on the rows that it learns from."""
        return self._judge(self.data.train)

    @cached_property
    def test_metrics(self) -> Metrics | None:
        """How the model does on the held-out rows."""
        return self._judge(self.data.test) if self.data.test else None

    def _judge(self, split: Split) -> Metrics:
        return Metrics(split.design @ self.weights, split.labels, self.threshold)

    def scores_at(self, point: Point) -> Array:
        """Return z at one point, as an array of one row."""
        return self.data.design_of(point) @ self.weights

    def with_weights(self, weights: Array, fit: Fit | None = None) -> "Session":
        """Start a new run from these weights: an exact fit's, or else ones set by hand."""
        if fit:
            learning = Learning.from_fit(self.data, fit)
        else:
            learning = self.learning.after_setting(self.weights, weights)
        return replace(self, weights=weights, run=(), fit=fit, learning=learning)

    def with_data(self, data: Dataset, keep_weights: bool = True) -> "Session":
        """Start a new run on other data or terms. Weights that have seen a test row go to 0."""
        weights = data.zero_weights()
        if keep_weights and not self.learning.has_seen_test_rows(data):
            weights = carry_weights(self.weights, self.data, data)
        learning = replace(self.learning, by_hand=frozenset()) if weights.any() else Learning()
        query = self.query if keep_weights and data.can_score(self.query) else ()
        # A threshold weighs one outcome's errors, and would only mislead about another's.
        threshold = self.threshold if data.predicts_the_same(self.data) else Session.threshold
        return replace(
            self,
            data=data,
            weights=weights,
            threshold=threshold,
            query=query,
            run=(),
            fit=None,
            learning=learning,
        )

    def would_leak_into(self, data: Dataset) -> bool:
        """Whether keeping the weights would test them on rows that they have learnt from."""
        return (
            self.learning.has_seen_test_rows(data)
            and self.data.predicts_the_same(data)
            and bool(carry_weights(self.weights, self.data, data).any())
        )

    def descent(self, epochs: int, batch: int | None = None) -> Array:
        """Return the path of the weights over the next epochs, starting from where they are."""
        train, rate = self.data.train, self.learning_rate
        rows = len(train.labels)
        batches = math.ceil(rows / (batch or rows))
        most = min(MAX_TRAINING_STEPS // batches, MAX_TRAINING_WORK // (rows * self.weights.size))
        if epochs > most:
            fewer = f"Train at most {most} epochs at a time, or use" if most else "Use"
            larger = "a larger batch" if batches > 1 else "/fit"
            raise Refusal(f"That would take too long on {rows:,} rows. {fewer} {larger}.")
        if batch is None or batches == 1:
            return descend(train.design, train.labels, self.weights, rate, epochs)
        numbers, seed = range(self.epoch, self.epoch + epochs), self.data.recipe.seed
        return descend_in_batches(
            train.design, train.labels, self.weights, rate, numbers, batch, seed
        )

    def trained(self, epochs: int, batch: int | None = None) -> "Session":
        """Carry on the run for more epochs."""
        return self.along(self.descent(epochs, batch))

    def along(self, path: Array) -> "Session":
        """Follow a path from `descent` to its end, and record it in the run."""
        start, earlier = self.epoch, self.run[:-1]
        numbers = range(start, start + len(path))
        kept = epochs_to_keep([*(point.epoch for point in earlier), *numbers])
        run = [point for point in earlier if point.epoch in kept]
        run += [self._checkpoint(epoch, path[epoch - start]) for epoch in numbers if epoch in kept]
        learning = self.learning.after_training(self.data)
        return replace(self, weights=path[-1].copy(), run=tuple(run), fit=None, learning=learning)

    def _checkpoint(self, epoch: int, weights: Array) -> Checkpoint:
        def loss(split: Split) -> float:
            return log_loss(split.design @ weights, split.labels)

        recorded = weights.ravel().tolist() if weights.size <= MOST_WEIGHTS_RECORDED else []
        test_loss = loss(self.data.test) if self.data.test else None
        return Checkpoint(epoch, loss(self.data.train), test_loss, tuple(recorded))
