"""Newton's method: fit a bowl to the loss, jump to the bottom of the bowl, and repeat."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from engine.arrays import Array

MOST_STEPS = 200
MOST_HALVINGS = 60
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

    @property
    def converged(self) -> bool:
        return self.decrement < CONVERGED


def newton_step(gradient: Array, curvature: Array) -> Array:
    """Solve curvature @ step = -gradient, even where the loss is flat in some direction."""
    size = np.sqrt(np.maximum(curvature.diagonal(), 1e-200))
    balanced = curvature / size / size[:, None]
    np.fill_diagonal(balanced, 1 + ROUNDING)
    return np.asarray(np.linalg.solve(balanced, -gradient / size) / size)


def iterates(objective: Objective, start: Array | None = None) -> Iterator[Iterate]:
    """Walk downhill from `start` or zero weights. A step that would raise the loss is halved."""
    weights = np.zeros(objective.size) if start is None else start
    loss = objective.loss(weights)
    for _ in range(MOST_STEPS):
        gradient, curvature = objective.derivatives(weights)
        step = newton_step(gradient, curvature)
        yield Iterate(weights, curvature, step, abs(float(gradient @ step)))
        for _ in range(MOST_HALVINGS):
            trial = objective.loss(weights + step)
            if trial <= loss + ROUNDING * (1 + abs(loss)):
                break
            step = step / 2
        else:
            return
        weights, loss = weights + step, trial


def minimise(objective: Objective, start: Array | None = None) -> tuple[Array, bool]:
    """Walk until only rounding error is left. Return the weights, and whether they got there.

    A small decrement is not enough: the walk can also be crawling along a far outlier's tail,
    with a long way still to go. There the curvature keeps falling, so it must hold steady too.
    """
    before = np.zeros(objective.size)
    for reached in iterates(objective, start):
        curvature = reached.curvature.diagonal()
        if reached.converged and (abs(curvature - before) <= STEADY * before).all():
            return reached.weights + reached.step, True
        before = curvature
    return reached.weights, False
