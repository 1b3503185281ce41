"""Two penalties that keep weights finite where the likelihood alone would not."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.exact.likelihood import Likelihood
from engine.exact.result import Fit
from engine.model import log_loss, sigmoid

# Separated softmax is penalised unasked: every term, or if it can be, only the levels at fault.
SEPARATED_SOFTMAX_L2 = 0.1
RUNAWAY_L2 = 0.001

MOST_CUBIC_WORK = 2e8  # rows × weights³
CERTAIN = 700.0  # a row with this much log-odds on its own side adds nothing to any sum
LEAST_LEVERAGE, SLIGHT_LEVERAGE = 1e-9, 1e-3
LEAST_CURVATURE = 0.01  # as a share of the information


def asked_l2(fit: Fit, classes: int) -> float:
    """Return the `l2` that gives this fit again: 0 if the bot chose the penalty itself."""
    unasked = fit.l2 == SEPARATED_SOFTMAX_L2 or bool(fit.standard_errors)
    return 0.0 if classes > 2 and fit.separation != "none" and unasked else fit.l2


@dataclass(frozen=True, eq=False)
class Ridge:
    """The loss plus ½ Σ strength × w², with a strength for each column.

    Under softmax, w is a class's weight less the mean over all classes. Otherwise the
    predictions would depend on which class happens to be the reference.
    """

    likelihood: Likelihood
    strengths: Array

    @property
    def size(self) -> int:
        return self.likelihood.size

    @cached_property
    def _centring(self) -> Array:
        classes = self.likelihood.classes
        return np.eye(classes - 1) - (1 / classes if classes > 2 else 0)

    @property
    def stiffness(self) -> Array:
        """The penalty's curvature."""
        return np.asarray(np.kron(self._centring, np.diag(self.strengths)))

    def pull(self, weights: Array) -> Array:
        """Return the penalty's gradient."""
        return np.ravel(self._centring @ weights.reshape(-1, len(self.strengths)) * self.strengths)

    def loss(self, weights: Array) -> float:
        return self.likelihood.loss(weights) + float(weights @ self.pull(weights)) / 2

    def gradient(self, weights: Array) -> Array:
        return self.likelihood.gradient(weights) + self.pull(weights)

    def derivatives(self, weights: Array) -> tuple[Array, Array]:
        gradient, information = self.likelihood.derivatives(weights)
        information += self.stiffness
        return gradient + self.pull(weights), information


class _Parts(NamedTuple):
    weights: Array
    loss: float
    gradient: Array
    root: Array  # root @ rootᵀ is the information
    design: Array  # of the rows that count
    p: Array
    leverage: Array


@dataclass(eq=False)
class Firth:
    """The two-class loss minus ½ ln det(information) (Firth, 1993).

    As weights run off to infinity the information vanishes, so the penalty stops them.
    """

    likelihood: Likelihood
    _latest: _Parts | None = None

    @property
    def size(self) -> int:
        return self.likelihood.size

    def loss(self, weights: Array) -> float:
        try:
            return self._parts(weights).loss
        except np.linalg.LinAlgError:  # the information has vanished
            return math.inf

    def without_slopes(self) -> Array:
        """Return the best weights when every row has the same p. The first column is constant."""
        labels, weights = self.likelihood.labels, np.zeros(self.size)
        ones = int(labels.sum())
        odds = (ones + self.size / 2) / (len(labels) - ones + self.size / 2)
        weights[0] = math.log(odds) / self.likelihood.design[0, 0]
        return weights

    def gradient(self, weights: Array) -> Array:
        return self._parts(weights).gradient

    def derivatives(self, weights: Array) -> tuple[Array, Array]:
        """Return the gradient and the curvature, or an upper bound if that is dear or as good."""
        _, _, gradient, root, design, p, leverage = self._parts(weights)
        felt = leverage > LEAST_LEVERAGE
        if (
            np.count_nonzero(felt) * self.size**3 > MOST_CUBIC_WORK
            or leverage.max() < SLIGHT_LEVERAGE
        ):
            # The information if each row counted 1 + h times. A step on it is never too long.
            return gradient, (design.T * (p * (1 - p) * (1 + leverage))) @ design
        whitened = np.linalg.inv(root) @ design[felt].T
        return gradient, root @ _firth_curvature(whitened, p[felt], leverage[felt]) @ root.T

    def _parts(self, weights: Array) -> _Parts:
        """A walk asks for the loss and then its derivatives, which share most of their work."""
        if self._latest is None or not np.array_equal(weights, self._latest.weights):
            self._latest = self._work_out(weights)
        return self._latest

    def _work_out(self, weights: Array) -> _Parts:
        """The gradient is Xᵀ(p - y - h(½ - p)), where h is each row's leverage."""
        rows, scores = self.likelihood, self.likelihood.design @ weights
        in_doubt = ~(scores * (2 * rows.labels - 1) > CERTAIN)
        if 0 < np.count_nonzero(in_doubt) < len(scores) / 2:  # a sharp boundary leaves few
            design = rows.design.T.compress(in_doubt, axis=1).T
            rows, scores = (
                replace(rows, design=design, labels=rows.labels[in_doubt]),
                scores[in_doubt],
            )
        gradient, information = rows.derivatives(weights)
        root = np.asarray(np.linalg.cholesky(information))
        p = sigmoid(scores)
        leverage = p * (1 - p) * rows.score_variances(np.asarray(np.linalg.inv(root).T))
        loss = len(p) * log_loss(scores, rows.labels) - float(np.log(root.diagonal()).sum())
        gradient -= (leverage * (0.5 - p)) @ rows.design
        return _Parts(weights.copy(), loss, gradient, root, rows.design, p, leverage)


def _firth_curvature(whitened: Array, p: Array, leverage: Array) -> Array:
    """Return the penalised loss's second derivatives on whitened columns, made bowl-shaped."""
    variance = p * (1 - p)
    curvature = np.eye(len(whitened)) - (whitened * (leverage * (0.5 - 3 * variance))) @ whitened.T
    skewed = whitened * (variance * (1 - 2 * p))
    for column in whitened:
        change = (skewed * column) @ whitened.T
        curvature += change @ change.T / 2
    # Unlike the plain loss, this one can curve downwards, and Newton would then walk uphill.
    values, vectors = np.linalg.eigh(curvature)
    return np.asarray(vectors * np.maximum(np.abs(values), LEAST_CURVATURE) @ vectors.T)
