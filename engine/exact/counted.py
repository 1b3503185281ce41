"""A category alone needs no search: its fit can be read off the table of counts.

             no   yes
    level 0   a    b        the log odds ratio is ln(d / c) - ln(b / a),
    level 1   c    d        and its variance is 1/a + 1/b + 1/c + 1/d

Where a count is 0, Firth's penalty comes to adding ½ to every count.
"""

import math

import numpy as np

from engine.arrays import Array, Indices
from engine.exact.inference import chi_squared_tail
from engine.exact.profiles import RISE_95
from engine.exact.result import Fit, Profile, Separation

FARTHEST_END, HALVINGS = 60.0, 45  # in log-odds; no table within the row limit reaches so far


def fit_counts(counts: Indices, names: list[str]) -> tuple[Array, Fit]:
    """Fit (levels, classes) counts. Return the intercept, then a weight for each later level."""
    is_separated = not counts.all()
    cells: Array = counts.astype(float) + (0.5 if is_separated else 0.0)
    weights = np.log(cells[:, 1:] / cells[:, :1])
    weights[1:] -= weights[0]
    log_likelihood = float((counts * np.log(cells / cells.sum(axis=1, keepdims=True))).sum())
    if is_separated and counts.shape[1] == 2:
        profiles = tuple(zip(names[1:], _profiles(cells, weights[1:, 0]), strict=True))
        separation: Separation = "quasi" if counts.all(axis=1).any() else "complete"
        return weights[:, 0], Fit("firth", separation, log_likelihood, profiles=profiles)

    with np.errstate(divide="ignore"):
        variances = 1 / counts[:, 1:] + 1 / counts[:, :1]
    variances[1:] += variances[0]
    # Under softmax, a weight that rests on an empty cell is infinite, and has no error.
    errors = tuple(math.sqrt(v) if v < math.inf else None for v in variances.T.ravel().tolist())
    separation = "quasi" if is_separated else "none"
    fit = Fit("maximum-likelihood", separation, log_likelihood, standard_errors=errors)
    return weights if counts.shape[1] > 2 else weights[:, 0], fit


def _profiles(cells: Array, best: Array) -> list[Profile]:
    """Find, by halving, where each level's loss has risen by 1.92 on either side of its best."""
    least = _least_loss(cells, best)
    inside, outside = np.array([best, best]), np.add.outer([-FARTHEST_END, FARTHEST_END], best)
    for _ in range(HALVINGS):
        middle = (inside + outside) / 2
        is_inside = _least_loss(cells, middle) - least < RISE_95
        inside, outside = np.where(is_inside, middle, inside), np.where(is_inside, outside, middle)
    drops = 2 * (_least_loss(cells, np.zeros(len(best))) - least)
    return [
        Profile(low, high, chi_squared_tail(drop, 1))
        for low, high, drop in zip(*inside.tolist(), drops.tolist(), strict=True)
    ]


def _least_loss(cells: Array, log_ratios: Array) -> Array:
    """Return the loss of each level and the reference, with their log odds ratio held still.

    The best intercept expects as many events as there are, which is a quadratic in its odds.
    """
    (a, b), (c, d), ratio = cells[0], cells[1:].T, np.exp(log_ratios)
    square, linear, events = ratio * (a + c), a - d + ratio * (c - b), b + d
    larger = np.abs(linear) + np.sqrt(linear**2 + 4 * square * events)
    odds = np.where(linear > 0, 2 * events / larger, larger / (2 * square))
    reference = a * np.log1p(odds) + b * np.log1p(1 / odds)
    return np.asarray(reference + c * np.log1p(odds * ratio) + d * np.log1p(1 / (odds * ratio)))
