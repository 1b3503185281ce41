"""The best weights that could be set by hand, where each has a limit."""

import numpy as np

from engine.arrays import Array, Indices
from engine.model import gradient, log_loss


def best_within(design: Array, labels: Indices, limit: float) -> Array:
    """Return the two-class weights of least log-loss with each weight within ±limit."""
    from scipy.optimize import minimize  # slow to load, and seldom needed

    sizes = np.abs(design).max(axis=0).clip(min=1)  # the search needs columns of like size
    columns = design / sizes
    best = minimize(
        lambda weights: log_loss(columns @ weights, labels),
        np.zeros(len(sizes)),
        jac=lambda weights: gradient(columns, labels, weights),
        bounds=[(-limit * size, limit * size) for size in sizes],
        method="L-BFGS-B",
        tol=0,
    )
    return np.asarray(np.clip(best.x / sizes, -limit, limit))
