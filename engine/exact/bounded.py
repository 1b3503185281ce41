"""The best weights that could be set by hand, where each has a limit."""

import numpy as np

from engine.arrays import Array, Indices
from engine.exact.likelihood import Likelihood
from engine.exact.newton import MOST_HALVINGS, MOST_STEPS, newton_step

AT_THE_LIMIT = 1 - 1e-9


def best_within(design: Array, labels: Indices, limit: float) -> Array:
    """Return the two-class weights of least log-loss with each weight within ±limit.

    This is Newton's method, except that a weight which presses against its limit is held there.
    """
    likelihood = Likelihood(design, labels)
    weights = np.zeros(likelihood.size)
    loss = likelihood.loss(weights)
    for _ in range(MOST_STEPS):
        gradient, information = likelihood.derivatives(weights)
        free = (np.abs(weights) < limit * AT_THE_LIMIT) | (weights * gradient > 0)
        step = np.zeros_like(weights)
        step[free] = newton_step(gradient[free], information[np.ix_(free, free)])
        for halvings in range(MOST_HALVINGS):
            trial = np.clip(weights + step / 2**halvings, -limit, limit)
            if (trial_loss := likelihood.loss(trial)) < loss:
                break
        else:
            break
        weights, loss = trial, trial_loss
    return weights
