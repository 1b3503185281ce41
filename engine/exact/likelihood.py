"""The loss that the exact fit minimises, its slope and curvature, and the errors that they give."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, Indices
from engine.dataset import Dataset
from engine.model import class_probabilities, gradient, log_loss, residuals

# Called between pieces of work. It returns the seconds left, or raises to end the fit.
Patience = Callable[[], float]

BLOCK_CELLS = 160_000  # this much of X stays in the processor's cache while it is used
FEWEST_BLOCK_ROWS = 512
WIDE = 9  # columns
LEAST_PIVOT = 1e-6  # below this share, what is left of a column is lost in rounding error


def unlimited() -> float:
    return math.inf


@dataclass(eq=False)
class Likelihood:
    """Minus the log-likelihood: the log-loss summed over the rows, not averaged.

    The weights are one flat vector here. Under softmax it holds class after class.
    """

    design: Array
    labels: Indices
    classes: int = 2
    patience: Patience = unlimited

    @classmethod
    def of(cls, data: Dataset, patience: Patience = unlimited) -> "Likelihood":
        return cls(data.train.design, data.train.labels, len(data.classes), patience)

    def __post_init__(self) -> None:
        """Cut the rows into blocks, so that no step copies the whole of X."""
        rows = max(FEWEST_BLOCK_ROWS, BLOCK_CELLS // self.size)
        self.blocks = [
            (self.design[start : start + rows], self.labels[start : start + rows])
            for start in range(0, len(self.labels), rows)
        ]

    @property
    def size(self) -> int:
        """The number of weights."""
        return int(self.design.shape[1]) * (self.classes - 1)

    def shaped(self, weights: Array) -> Array:
        """Return flat weights in the shape that `engine.model` uses."""
        return weights if self.classes == 2 else weights.reshape(self.classes - 1, -1).T

    def loss(self, weights: Array) -> float:
        weights = self.shaped(weights)
        return sum(len(y) * log_loss(x @ weights, y) for x, y in self.blocks)

    def gradient(self, weights: Array) -> Array:
        """Return Xᵀ(p - y)."""
        self.patience()
        weights = self.shaped(weights)
        return np.ravel(sum(len(y) * gradient(x, y, weights).T for x, y in self.blocks))

    def derivatives(self, weights: Array) -> tuple[Array, Array]:
        """Return the gradient and the information, which is the matrix of second derivatives.

        For two classes the information is XᵀWX, where W holds each row's p(1 - p).
        """
        self.patience()
        weights = self.shaped(weights)
        slopes, information = _derivatives(*self.blocks[0], weights)
        for x, y in self.blocks[1:]:
            self.patience()
            more_slopes, more_information = _derivatives(x, y, weights)
            slopes += more_slopes
            information += more_information
        return slopes, information

    def score_variances(self, root: Array) -> Array:
        """Return the variance of each row's z, given a root of the weights' covariance."""
        blocks = (root.T @ x.T for x, _ in self.blocks)
        return np.concatenate([np.einsum("ij,ij->j", block, block) for block in blocks])


def _derivatives(design: Array, labels: Indices, weights: Array) -> tuple[Array, Array]:
    scores = design @ weights
    errors = residuals(scores, labels)
    if scores.ndim == 2:
        return (errors.T @ design).ravel(), _softmax_information(design, scores)
    variances = np.abs(errors) - errors * errors  # |p - y| is either p or 1 - p
    if len(weights) < WIDE:
        return errors @ design, (design.T * variances) @ design
    weighted = design.T * np.sqrt(variances)  # a matrix times its own transpose is half the work
    return errors @ design, weighted @ weighted.T


def _softmax_information(design: Array, scores: Array) -> Array:
    """Return a grid of XᵀWX. For classes a and b, W is -p_a p_b, or p_a(1 - p_a) if a = b."""
    rows, columns = design.shape
    if not scores.any():  # every p is 1/k, as at the start of each fit
        even = 1 / (scores.shape[1] + 1)
        return np.asarray(np.kron(even * (np.eye(scores.shape[1]) - even), design.T @ design))
    probabilities = class_probabilities(scores).T[1:]
    weighted = (probabilities[:, None] * design.T).reshape(-1, rows)
    information = -(weighted @ weighted.T)
    for index, p in enumerate(probabilities):
        own = slice(index * columns, (index + 1) * columns)
        information[own, own] = (weighted[own] * (1 - p)) @ design
    return np.asarray(information)


def covariance_root(information: Array) -> Array | None:
    """Return R such that R @ Rᵀ is information⁻¹, the covariance, or None if the loss is flat."""
    try:
        lower = np.linalg.cholesky(information)
    except np.linalg.LinAlgError:
        return None
    if not (lower.diagonal() > LEAST_PIVOT * np.sqrt(information.diagonal()) + 1e-40).all():
        return None
    return np.asarray(np.linalg.inv(lower).T)


def standard_errors(units: Array, covariance: Array) -> tuple[float, ...]:
    """Return the standard errors of `units` @ weights, class after class."""
    columns = units.shape[1]
    errors: list[float] = []
    for start in range(0, len(covariance), columns):
        own = covariance[start : start + columns, start : start + columns]
        errors += np.sqrt(np.vecdot(units.dot(own), units)).tolist()
    return tuple(errors)
