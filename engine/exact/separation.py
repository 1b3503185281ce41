"""Separation: a direction in which the weights can grow for ever and the fit only improves.

A row's margin over a rival class is its own class's score less the rival's. A direction
separates if it makes no margin negative and some positive. The separation is complete if all
can be positive, and quasi-complete if some rows must stay tied.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, Mask
from engine.errors import Refusal
from engine.exact.head_start import rough_steps
from engine.exact.likelihood import Likelihood
from engine.exact.newton import iterates
from engine.exact.result import Separation

STALLED = 1e-12  # a decrement
LONG_WALK, ROUGHLY_STALLED = 70, 1e-9  # huge weights leave more rounding error
FLAT = 1e-8  # a curvature, per row
TIED = 1e-8  # a margin, along a direction whose largest weight is 1
CLEAR = 1e-6
CONSTRAINTS_PER_ROUND = 300
UNDECIDED = "It could not be decided whether these terms separate the classes. Try fewer terms."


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
    for weights in rough_steps(likelihood):
        if (won := own | (_margins(likelihood, weights) > TIED)).all():
            return Verdict(weights, won)
    for steps, reached in enumerate(iterates(likelihood)):
        won = own | (_margins(likelihood, reached.weights) > TIED)
        if won.all():
            return Verdict(reached.weights, won)
        if reached.decrement < (STALLED if steps < LONG_WALK else ROUGHLY_STALLED):
            break
    else:
        return by_linear_programme(likelihood)
    curvatures, directions = np.linalg.eigh(reached.curvature)
    valley = directions[:, curvatures < FLAT * len(own)]
    if not valley.size:
        return Verdict(np.zeros(likelihood.size), own)
    # Rows are still tied although the loss has stopped falling, so it is not complete. Follow
    # the drift along the valley, holding level any margin that it would make negative.
    while valley.size:
        likelihood.patience()
        drift = valley @ (reached.weights @ valley)
        margins = _margins(likelihood, drift)
        violated = _violated(likelihood, margins)
        if not len(violated):
            if (margins > CLEAR).any():
                return Verdict(drift, own | (margins > CLEAR))
            break
        _, sizes, ways = np.linalg.svd(violated @ valley)
        valley = valley @ ways[max(1, np.count_nonzero(sizes > 1e-3 * sizes[0])) :].T
    return by_linear_programme(likelihood)


def _margins(likelihood: Likelihood, direction: Array) -> Array:
    """Return every row's margin over every class, (n, k). Over its own class it is 0."""
    weights = direction.reshape(likelihood.classes - 1, -1) / (np.abs(direction).max() or 1.0)
    scores = np.vstack([np.zeros(weights.shape[1]), weights]) @ likelihood.design.T
    own = scores[likelihood.labels, np.arange(len(likelihood.labels))]
    return np.asarray(np.subtract(own, scores, out=scores).T)


def _violated(likelihood: Likelihood, margins: Array) -> Array:
    """Return the most negative margins, each as a row to be multiplied by the weights."""
    rivals, worst = margins.argmin(axis=1), margins.min(axis=1)
    rows = np.argsort(worst)[:CONSTRAINTS_PER_ROUND]
    rows = rows[worst[rows] < -TIED]
    classes = np.eye(likelihood.classes)[:, 1:]
    signs = classes[likelihood.labels[rows]] - classes[rivals[rows]]
    products = signs[:, :, None] * likelihood.design[rows, None]
    return np.asarray(products.reshape(len(rows), likelihood.size))


def by_linear_programme(likelihood: Likelihood) -> Verdict:
    """Search for a separating direction again and again, until no more margins are won."""
    won = likelihood.labels[:, None] == np.arange(likelihood.classes)
    found = np.zeros(likelihood.size)
    constraints = np.empty((0, likelihood.size))
    while not won.all():
        direction, constraints = _best_direction(likelihood, ~won, constraints)
        gained = ~won & (_margins(likelihood, direction) > CLEAR)
        if not gained.any():
            break
        won |= gained
        found += direction
    return Verdict(found, won)


def _best_direction(
    likelihood: Likelihood, wanted: Mask, constraints: Array
) -> tuple[Array, Array]:
    """Maximise the sum of the wanted margins, with no margin negative.

    A programme with every row could fill the memory, so a row joins only once it is violated.
    """
    from scipy.optimize import linprog

    design, labels = likelihood.design, likelihood.labels
    pull = np.where(wanted, -1.0, 0.0)
    pull[np.arange(len(labels)), labels] = wanted.sum(axis=1)
    gain = (pull[:, 1:].T @ design).ravel()
    while True:
        options = {"time_limit": likelihood.patience(), "primal_feasibility_tolerance": TIED / 10}
        zeros = np.zeros(len(constraints))
        best = linprog(-gain, -constraints, zeros, bounds=(-1, 1), options=options)
        if not best.success:
            likelihood.patience()
            raise Refusal(UNDECIDED)
        if np.abs(best.x).max() < 0.5:  # a real direction is stretched until it meets the bounds
            return np.zeros(likelihood.size), constraints
        violated = _violated(likelihood, _margins(likelihood, best.x))
        if not len(violated):
            return best.x, constraints
        constraints = np.vstack([constraints, violated])
