"""Two penalties that keep weights finite where the likelihood alone would not."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.exact.likelihood import Likelihood
from engine.model import sigmoid

MOST_CUBIC_WORK = 2e9  # rows × weights³
LEAST_LEVERAGE = 1e-9
LEAST_CURVATURE = 0.01  # as a share of the information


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

    @property
    def _matrix(self) -> Array:
        classes = self.likelihood.classes
        centring = np.eye(classes - 1) - (1 / classes if classes > 2 else 0)
        return np.asarray(np.kron(centring, np.diag(self.strengths)))

    def loss(self, weights: Array) -> float:
        return self.likelihood.loss(weights) + float(weights @ self._matrix @ weights) / 2

    def derivatives(self, weights: Array) -> tuple[Array, Array]:
        gradient, information = self.likelihood.derivatives(weights)
        return gradient + self._matrix @ weights, information + self._matrix


@dataclass(frozen=True, eq=False)
class Firth:
    """The two-class loss minus ½ ln det(information) (Firth, 1993).

    As weights run off to infinity the information vanishes, so the penalty stops them.
    """

    likelihood: Likelihood

    @property
    def size(self) -> int:
        return self.likelihood.size

    def loss(self, weights: Array) -> float:
        try:
            root = np.linalg.cholesky(self.likelihood.derivatives(weights)[1])
        except np.linalg.LinAlgError:
            return math.inf
        return self.likelihood.loss(weights) - float(np.log(root.diagonal()).sum())

    def loss_without_slopes(self) -> float:
        """Return the least loss when every row has the same p. The first column is constant."""
        labels, weights = self.likelihood.labels, np.zeros(self.size)
        ones = int(labels.sum())
        odds = (ones + self.size / 2) / (len(labels) - ones + self.size / 2)
        weights[0] = math.log(odds) / self.likelihood.design[0, 0]
        return self.loss(weights)

    def derivatives(self, weights: Array) -> tuple[Array, Array]:
        """The gradient is Xᵀ(p - y - h(½ - p)), where h is each row's leverage."""
        gradient, information = self.likelihood.derivatives(weights)
        root = np.linalg.cholesky(information)
        # On these columns the information is the identity matrix.
        whitened = np.linalg.inv(root) @ self.likelihood.design.T
        p = sigmoid(self.likelihood.design @ weights)
        leverage = p * (1 - p) * np.einsum("ij,ij->j", whitened, whitened)
        gradient -= (leverage * (0.5 - p)) @ self.likelihood.design
        felt = leverage > LEAST_LEVERAGE
        if np.count_nonzero(felt) * self.size**3 > MOST_CUBIC_WORK:
            return gradient, information  # spread over so many rows, the penalty barely curves
        curvature = _firth_curvature(whitened[:, felt], p[felt], leverage[felt])
        return gradient, root @ curvature @ root.T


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
