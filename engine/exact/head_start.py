"""A head start for Newton's method on hundreds of weights, where one step costs fifty gradients.

It seldom works out the curvature, and corrects it by how the gradient has changed along each step
since (L-BFGS). Nothing is trusted until Newton's method, or a look at the rows, has confirmed it.
"""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Array
from engine.exact.likelihood import Likelihood
from engine.exact.newton import step_down
from engine.exact.penalties import Ridge

FEWEST_WEIGHTS = 200
MOST_STEPS = 60
STEPS_PER_CURVATURE = 30
CLOSE_ENOUGH = 1e-7  # a decrement


def rough_steps(objective: Likelihood | Ridge) -> Iterator[Array]:
    """Yield the weights after each step from zero. A small model is not worth any."""
    if objective.size < FEWEST_WEIGHTS:
        return
    weights = np.zeros(objective.size)
    loss = objective.loss(weights)
    for count in range(MOST_STEPS):
        if count % STEPS_PER_CURVATURE == 0:
            gradient, curvature = objective.derivatives(weights)
            history: list[tuple[Array, Array]] = []  # each step, and the gradient's change along it
            try:
                inverse = np.asarray(np.linalg.inv(curvature))
            except np.linalg.LinAlgError:
                return
        whole = -_corrected(inverse, history, gradient)
        is_worth_it = -gradient @ whole > CLOSE_ENOUGH
        if not (is_worth_it and (lower := step_down(objective, weights, whole, loss))):
            return
        step, before = lower[0] - weights, gradient
        weights, loss = lower
        gradient = objective.gradient(weights)
        if step @ (gradient - before) > 0:
            history.append((step, gradient - before))
        yield weights


def _corrected(inverse: Array, history: list[tuple[Array, Array]], gradient: Array) -> Array:
    """Multiply the gradient by the inverse curvature, as the history corrects it."""
    shares = []
    for step, change in reversed(history):
        shares.append(step @ gradient / (step @ change))
        gradient = gradient - shares[-1] * change
    result = inverse @ gradient
    if history:  # the whole bowl flattens as the fit improves
        step, change = history[-1]
        result *= step @ change / (change @ inverse @ change)
    for step, change in history:
        result += (shares.pop() - change @ result / (step @ change)) * step
    return result
