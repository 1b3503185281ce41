"""Gradient descent, and the record that a run leaves behind."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, Indices
from engine.model import gradient

FIRST_KEPT, MIDDLE_KEPT, LAST_KEPT = 16, 56, 24


@dataclass(frozen=True)
class Checkpoint:
    """Where a run stood after an epoch. Only small models record their weights."""

    epoch: int
    loss: float
    test_loss: float | None
    weights: tuple[float, ...]


def descend(
    design: Array, labels: Indices, weights: Array, learning_rate: float, epochs: int
) -> Array:
    """Step downhill once per epoch, w ← w - learning_rate × gradient, using every row.

    Returns the whole path: the starting weights, then the weights after each epoch.
    """
    path = [weights]
    for _ in range(epochs):
        weights = weights - learning_rate * gradient(design, labels, weights)
        path.append(weights)
    return np.array(path)


def descend_in_batches(
    design: Array,
    labels: Indices,
    weights: Array,
    learning_rate: float,
    epochs: range,
    batch: int,
    seed: int,
) -> Array:
    """Like `descend`, but each epoch shuffles the rows and steps once per `batch` of them."""
    path, shuffler = [weights], np.random.RandomState(seed)
    for epoch in epochs:
        # Seeding by epoch makes 10 epochs and then 10 more the same as 20 at once.
        shuffler.seed([seed, epoch])
        order = shuffler.permutation(len(labels))
        shuffled, outcomes = np.ascontiguousarray(design[order]), labels[order]
        if batch == 1 and weights.ndim == 1:
            weights = _row_by_row(shuffled, outcomes, weights, learning_rate)
        else:
            for start in range(0, len(labels), batch):
                rows = slice(start, start + batch)
                slope = gradient(shuffled[rows], outcomes[rows], weights)
                weights = weights - learning_rate * slope
        path.append(weights)
    return np.array(path)


def _row_by_row(design: Array, labels: Indices, weights: Array, learning_rate: float) -> Array:
    """Take a step for each row x, whose own gradient is (p - y) x.

    On one row, numpy's bookkeeping takes ten times as long as the sums, so this calls BLAS itself.
    """
    from scipy.linalg.blas import daxpy, ddot  # scipy is slow to import

    weights, size = weights.astype(float), len(weights)
    for row, label in zip(design, labels.tolist(), strict=True):
        p = 0.5 + 0.5 * math.tanh(ddot(row, weights) / 2)  # the sigmoid, never overflowing
        daxpy(row, weights, size, learning_rate * (label - p))  # w += that × row
    return weights


def epochs_to_keep(epochs: list[int]) -> set[int]:
    """Thin a run, so that a long one costs no more to store than a short one.

    Both ends stay whole. Between them epochs are kept in pairs, so that a zigzag still shows.
    """
    if len(epochs) <= FIRST_KEPT + MIDDLE_KEPT + LAST_KEPT:
        return set(epochs)
    middle = np.array(epochs[FIRST_KEPT:-LAST_KEPT])
    # The first two epochs in each of equal stretches, whose length doubles as the run grows.
    stretch = 1 << int((middle[-1] - middle[0]) // (MIDDLE_KEPT // 2 - 1)).bit_length()
    _, firsts = np.unique(middle // stretch, return_index=True)
    pairs = np.intersect1d(middle, [middle[firsts], middle[firsts] + 1])
    return {*epochs[:FIRST_KEPT], *pairs.tolist(), *epochs[-LAST_KEPT:]}
