"""The fit of ordinary data, with none of the precautions, and a proof that none was needed."""

import numpy as np

from engine.arrays import Array
from engine.dataset import Dataset
from engine.exact.likelihood import Likelihood

MOST_STEPS = 16
CLOSE_ENOUGH = 1e-14  # a decrement: the weights are within 1e-7 standard errors of the best
MOST_INFLATION = 1e7
FAINTEST_SPREAD = 1e-9  # of a column's mean; less may be rounding error


def shortcut(data: Dataset, likelihood: Likelihood) -> tuple[Array, Array] | None:
    """Return the best weights and their covariance, or None if the data needs more care."""
    weights = np.zeros(likelihood.size)
    with np.errstate(all="ignore"):  # whatever overflows fails the tests below
        for _ in range(MOST_STEPS):
            gradient, information = likelihood.derivatives(weights)
            try:
                covariance: Array = np.asarray(np.linalg.inv(information))
            except np.linalg.LinAlgError:
                return None
            step = covariance @ gradient
            weights = weights - step
            if not gradient @ step > CLOSE_ENOUGH:
                return (weights, covariance) if well_determined(data, covariance) else None
    return None


def well_determined(data: Dataset, covariance: Array) -> bool:
    """Whether the loss curves clearly in every direction, given the size of X's columns.

    Collinear terms and separation both leave a direction that is flat. If there is none, the
    last Newton step moved no row's score by as much as ½, which proves that the classes overlap.
    """
    centre, spread = data.z_scores.centre, data.z_scores.spread
    squares = ((centre - data.scaling.centre) ** 2 + spread**2) / data.scaling.spread**2
    inflation = covariance.diagonal().reshape(-1, len(squares)) * squares * len(data.train.rows)
    clear = (inflation > 0) & (inflation < MOST_INFLATION)
    return bool((clear & (spread > FAINTEST_SPREAD * np.abs(centre))).all())
