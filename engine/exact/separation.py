"""Separation: a direction in which the weights can grow for ever and the fit only improves.

A row's margin over a rival class is its own class's score less the rival's. A direction
separates if it makes no margin negative and some positive. The separation is complete if all
can be positive, and quasi-complete if some rows must stay tied.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, Mask
from engine.exact.likelihood import Likelihood
from engine.exact.newton import Iterate, iterates
from engine.exact.result import Separation

STALLED = 1e-12  # a decrement
FLAT = 1e-8  # a curvature, per row
TIED = 1e-8  # a margin, along a direction whose largest weight is 1
CONSTRAINTS_PER_ROUND = 300


@dataclass(frozen=True, eq=False)
class Verdict:
    """A direction that separates as much as can be, and the margins that it makes positive."""

    direction: Array
    won: Mask  # (n, k); true also at each row's own class

    @property
    def kind(self) -> Separation:
        if self.won.all():
            return "complete"
        return "quasi" if np.count_nonzero(self.won) > len(self.won) else "none"


def find_separation(likelihood: Likelihood) -> Verdict:
    """Decide on columns from `find_basis`, with their rows shrunk to one size.

    Newton's method usually gives the proof: it puts every row on its own side, or it stops at
    the bottom of a bowl, or it drifts along a flat valley that is itself the direction sought.
    """
    own = likelihood.labels[:, None] == np.arange(likelihood.classes)
    for reached in iterates(likelihood):
        won = own | (_margins(likelihood, reached.weights) > TIED)
        if won.all():
            return Verdict(reached.weights, won)
        if reached.decrement < STALLED:
            break
    valley = _flat_directions(reached, len(own))
    if not valley.size:
        return Verdict(np.zeros(likelihood.size), own)
    if reached.decrement < STALLED:
        drift = valley @ (reached.weights @ valley)
        margins = _margins(likelihood, drift)
        won = own | (margins > TIED)
        if margins.min() > -TIED and _only_ties_left(likelihood, valley, won):
            return Verdict(drift, won)
    return by_linear_programme(likelihood, valley)


def _margins(likelihood: Likelihood, direction: Array) -> Array:
    """Return every row's margin over every class, (n, k). Over its own class it is 0."""
    weights = direction.reshape(likelihood.classes - 1, -1) / (np.abs(direction).max() or 1.0)
    scores = np.vstack([np.zeros(weights.shape[1]), weights]) @ likelihood.design.T
    own = scores[likelihood.labels, np.arange(len(likelihood.labels))]
    return np.asarray(np.subtract(own, scores, out=scores).T)


def _flat_directions(reached: Iterate, rows: int) -> Array:
    """Return, as columns, the directions that might separate: all, if Newton has not settled."""
    if reached.decrement >= STALLED:
        return np.eye(len(reached.weights))
    curvatures, directions = np.linalg.eigh(reached.curvature)
    return np.asarray(directions[:, curvatures < FLAT * rows])


def _only_ties_left(likelihood: Likelihood, valley: Array, won: Mask) -> bool:
    """Whether no direction in the valley changes a margin that is not yet won."""
    return all(np.abs(_margins(likelihood, way)[~won]).max(initial=0) < TIED for way in valley.T)


def by_linear_programme(likelihood: Likelihood, directions: Array) -> Verdict:
    """Search among mixtures of `directions`, again and again, until no more margins are won."""
    won = likelihood.labels[:, None] == np.arange(likelihood.classes)
    found = np.zeros(likelihood.size)
    constraints = np.empty((0, directions.shape[1]))
    while not won.all():
        direction, constraints = _best_direction(likelihood, directions, ~won, constraints)
        gained = ~won & (_margins(likelihood, direction) > 100 * TIED)
        if not gained.any():
            break
        won |= gained
        found += direction
    return Verdict(found, won)


def _best_direction(
    likelihood: Likelihood, directions: Array, wanted: Mask, constraints: Array
) -> tuple[Array, Array]:
    """Maximise the sum of the wanted margins, with no margin negative.

    A programme with every row could fill the memory, so a row joins only once it is violated.
    """
    from scipy.optimize import linprog

    design, labels, classes = likelihood.design, likelihood.labels, np.eye(likelihood.classes)
    pull = np.where(wanted, -1.0, 0.0)
    pull[np.arange(len(labels)), labels] = wanted.sum(axis=1)
    gain = (pull[:, 1:].T @ design).ravel() @ directions
    while True:
        options = {"time_limit": likelihood.patience(), "primal_feasibility_tolerance": TIED / 10}
        zeros = np.zeros(len(constraints))
        best = linprog(-gain, -constraints, zeros, bounds=(-1, 1), options=options)
        if not best.success or np.abs(best.x).max() < 0.5:  # a real direction reaches the bounds
            likelihood.patience()
            return np.zeros(likelihood.size), constraints
        direction = directions @ best.x
        margins = _margins(likelihood, direction / np.abs(direction).max())
        rivals, worst = margins.argmin(axis=1), margins.min(axis=1)
        rows = np.argsort(worst)[:CONSTRAINTS_PER_ROUND]
        rows = rows[worst[rows] * np.abs(direction).max() < -TIED]
        if not len(rows):
            return direction, constraints
        signs = (classes[labels[rows]] - classes[rivals[rows]])[:, 1:]
        violated = (signs[:, :, None] * design[rows, None]).reshape(len(rows), -1)
        constraints = np.vstack([constraints, violated @ directions])
