"""Fitting again, from an answer that is already close.

Without one term, or without a tenth of the rows, the loss curves almost as it did. So the old
curvature serves for step after step, and each step costs only a gradient.
"""

from contextlib import suppress

import numpy as np

from engine.arrays import Array, Mask
from engine.exact.likelihood import Likelihood, covariance_root
from engine.exact.penalties import Firth, Ridge

CLOSE_ENOUGH = 1e-9  # a decrement: χ² is within this of its final value
LEAST_PROGRESS = 8  # a step should divide the decrement by this, or the curvature is stale
MOST_CURVATURES = 5  # too few for weights that run off to infinity to look as if they had settled


def refit(
    objective: Likelihood | Ridge | Firth,
    weights: Array,
    curvature: Array,
    gradient: Array | None = None,
    free: Mask | None = None,
    close_enough: float = CLOSE_ENOUGH,
) -> Array | None:
    """Return the best weights, or None if they are not near. Only the `free` ones move."""
    # Whatever overflows makes no progress, and Firth's loss has no gradient where it is flat.
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
        gradient = objective.gradient(weights) if gradient is None else gradient
        for _ in range(MOST_CURVATURES):
            if (inverse := inverse_over(curvature, free)) is None:
                return None
            step = inverse.dot(gradient)
            decrement = left = float(gradient.dot(step))
            while not left < close_enough:
                weights = weights - step
                gradient = objective.gradient(weights)
                step = inverse.dot(gradient)
                before, decrement = decrement, float(gradient.dot(step))
                if not decrement < before:
                    return None
                if decrement > before / LEAST_PROGRESS:
                    break
                left = decrement * decrement / before  # after the next step, at the same rate
            else:
                return np.asarray(weights - step)
            gradient, curvature = objective.derivatives(weights)
    return None


def inverse_over(curvature: Array, free: Mask | None = None) -> Array | None:
    """Invert the curvature among the free weights, with zeros for the rest. None if it is flat."""
    if free is None:
        root = covariance_root(curvature)
        return None if root is None else root @ root.T
    if (inner := inverse_over(curvature[free][:, free])) is None:
        return None
    inverse = np.zeros_like(curvature)
    inverse[np.outer(free, free)] = inner.ravel()
    return inverse
