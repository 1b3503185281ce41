"""Newton's method: fit a bowl to the loss, jump to the bottom of the bowl, and repeat.

    gradient   g = Xᵀ(p - y)      which way is uphill
    curvature  H = XᵀWX           the bowl's shape; W holds each row's p(1 - p)
    step       w ← w - H⁻¹g       gradient descent, with H⁻¹ in place of a learning rate

`iterates` is the whole method. What follows it only guards against awkward data.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from engine.arrays import Array

MOST_STEPS = 200
HALVINGS = [0.5**times for times in range(60)]
ROUNDING = 1e-14  # the share of a long sum that may be rounding error
CONVERGED = 1e-14  # a decrement; its square root is the distance left, in standard errors
STEADY = 1e-3


class Objective(Protocol):
    """Something to minimise."""

    @property
    def size(self) -> int: ...

    def loss(self, weights: Array) -> float: ...

    def derivatives(self, weights: Array) -> tuple[Array, Array]: ...


@dataclass(frozen=True, eq=False)
class Iterate:
    """A place that Newton's method has reached."""

    weights: Array
    curvature: Array
    step: Array  # to the bottom of the bowl
    decrement: float  # twice the fall in loss that the step promises


def iterates(objective: Objective, start: Array | None = None) -> Iterator[Iterate]:
    """Walk downhill from `start` or zero weights, and yield each place on the way."""
    weights = np.zeros(objective.size) if start is None else start
    loss = objective.loss(weights)
    for _ in range(MOST_STEPS):
        gradient, curvature = objective.derivatives(weights)
        step = newton_step(gradient, curvature)
        yield Iterate(weights, curvature, step, abs(float(gradient @ step)))
        if not (lower := step_down(objective, weights, step, loss)):
            return
        weights, loss = lower


def minimise(objective: Objective, start: Array | None = None) -> tuple[Array, bool]:
    """Walk until only rounding error is left. Return the weights, and whether they got there.

    A small decrement is not enough: the walk can also be crawling along a far outlier's tail,
    with a long way still to go. There the curvature keeps falling, so it must hold steady too.
    """
    before = np.zeros(objective.size)
    for reached in iterates(objective, start):
        curvature = reached.curvature.diagonal()
        if reached.decrement < CONVERGED and (abs(curvature - before) <= STEADY * before).all():
            return reached.weights + reached.step, True
        before = curvature
    return reached.weights, False


def approach(objective: Objective, close: float, start: Array | None = None) -> Iterate:
    """Walk only until the decrement is below `close`, or else as far as the walk goes."""
    for reached in iterates(objective, start):
        if reached.decrement < close:
            break
    return reached


def newton_step(gradient: Array, curvature: Array) -> Array:
    """Solve curvature @ step = -gradient, even where the loss is flat in some direction."""
    size = np.sqrt(np.maximum(curvature.diagonal(), 1e-200))
    balanced = curvature / size / size[:, None]
    np.fill_diagonal(balanced, 1 + ROUNDING)
    return np.asarray(np.linalg.solve(balanced, -gradient / size) / size)


def step_down(
    objective: Objective, at: Array, step: Array, loss: float
) -> tuple[Array, float] | None:
    """Far from the bottom the bowl fits badly, so halve a step until it does not raise the loss."""
    for share in HALVINGS:
        if (trial := objective.loss(at + share * step)) <= loss + ROUNDING * (1 + abs(loss)):
            return at + share * step, trial
    return None
