"""The covariance of fitted weights: the inverse of the information."""

import numpy as np

from engine.arrays import Array
from engine.exact.newton import Objective

LEAST_PIVOT = 1e-6  # below this share, what is left of a column is lost in rounding error


def covariance_root(objective: Objective, weights: Array) -> Array | None:
    """Return R such that R @ Rᵀ is the covariance, or None if the loss is too flat to say."""
    information = objective.derivatives(weights)[1]
    try:
        lower = np.linalg.cholesky(information)
    except np.linalg.LinAlgError:
        return None
    if not (lower.diagonal() > LEAST_PIVOT * np.sqrt(information.diagonal()) + 1e-40).all():
        return None
    return np.asarray(np.linalg.inv(lower).T)


def standard_errors(units: Array, covariance: Array) -> tuple[float, ...]:
    """Return the standard errors of `units` @ weights, class after class."""
    columns = units.shape[1]
    errors: list[float] = []
    for start in range(0, len(covariance), columns):
        own = covariance[start : start + columns, start : start + columns]
        errors += np.sqrt(np.vecdot(units.dot(own), units)).tolist()
    return tuple(errors)
