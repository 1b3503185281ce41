"""The fit of ordinary data, with none of the precautions, and a proof that none was needed."""

from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.dataset import Dataset
from engine.exact.likelihood import Likelihood
from engine.exact.warm_start import refit
from engine.scaling import FAINTEST_SPREAD

MOST_STEPS = 16
CLOSE_ENOUGH = 1e-14  # a decrement: the weights are within 1e-7 standard errors of the best
MOST_INFLATION = 1e7  # of a weight's variance, against that of a lone, well-spread column
MANY_CELLS = 20_000  # from here on, the information costs much more than the gradient
NEAR = 1 / 300  # a decrement, per row: from here on, the curvature hardly changes
MOST_SAMPLE_INFLATION = 1e5
SAMPLED_ONE_IN = 13
SAMPLE_ROWS_PER_WEIGHT = 50


def shortcut(data: Dataset, likelihood: Likelihood) -> tuple[Array, Array] | None:
    """Return the best weights and their covariance, or None if the data needs more care.

    The steps on the way may be rough, since only the last is trusted, and it is exact.
    """
    with np.errstate(all="ignore"):  # whatever overflows fails the tests at the end
        start = _rough_start(data, likelihood)
        found = _full_steps(likelihood, start, CLOSE_ENOUGH)
    return found if found and well_determined(data, found[1]) else None


def _rough_start(data: Dataset, likelihood: Likelihood) -> Array | None:
    """If there are plenty of rows, fit a sample, and go on from there with its curvature."""
    if len(likelihood.labels) < SAMPLED_ONE_IN * SAMPLE_ROWS_PER_WEIGHT * likelihood.size:
        return None
    design = np.asfortranarray(likelihood.design[::SAMPLED_ONE_IN])
    sample = replace(likelihood, design=design, labels=likelihood.labels[::SAMPLED_ONE_IN].copy())
    found = _full_steps(sample, None, close_enough=0.1)
    if not (found and _inflation_below(MOST_SAMPLE_INFLATION, data, found[1])):
        return None
    curvature = SAMPLED_ONE_IN * np.asarray(np.linalg.inv(found[1]))
    return _coast(likelihood, found[0], curvature, close_enough=0.1)


def _full_steps(
    likelihood: Likelihood, start: Array | None, close_enough: float
) -> tuple[Array, Array] | None:
    """Newton's method with no halving. It gives up if it does not soon arrive."""
    weights = np.zeros(likelihood.size) if start is None else start
    for count in range(MOST_STEPS):
        gradient, information = likelihood.derivatives(weights)
        try:
            covariance: Array = np.asarray(np.linalg.inv(information))
        except np.linalg.LinAlgError:
            break
        step = covariance.dot(gradient)
        decrement = float(gradient.dot(step))
        if count == 0 and start is None and likelihood.classes == 2:
            # The loss curves most at zero, so the first step falls short by about this much.
            step *= 1 + decrement / len(likelihood.labels)
        weights = weights - step
        if not decrement > close_enough:
            return (weights, covariance) if decrement >= 0 else None
        if likelihood.design.size > MANY_CELLS and decrement < NEAR * len(likelihood.labels):
            weights = _coast(likelihood, weights, information, close_enough / 4)
    return None


def _coast(likelihood: Likelihood, weights: Array, curvature: Array, close_enough: float) -> Array:
    """Take more steps on the same curvature, if they lead anywhere."""
    best = refit(likelihood, weights, curvature, close_enough=close_enough)
    return weights if best is None else best


def well_determined(data: Dataset, covariance: Array) -> bool:
    """Whether the loss curves clearly in every direction, given the size of X's columns.

    Collinear terms and separation both leave a direction that is flat. If there is none, the
    last Newton step moved no row's score by as much as ½, which proves that the classes overlap.
    """
    # Python's own floats are quicker than numpy's for a handful of numbers.
    columns = zip(data.z_scores.centre.tolist(), data.z_scores.spread.tolist(), strict=True)
    varied = all(spread > FAINTEST_SPREAD * abs(centre) for centre, spread in columns)
    return varied and _inflation_below(MOST_INFLATION, data, covariance)


def _inflation_below(most: float, data: Dataset, covariance: Array) -> bool:
    """Check each weight's variance times its column's sum of squares, which has no units."""
    variances = covariance.diagonal()
    if not data.recipe.standardize:
        squares = data.z_scores.centre**2 + data.z_scores.spread**2
        variances = (variances.reshape(-1, len(squares)) * squares).ravel()
    rows = len(data.train.rows)
    return all(0 < variance * rows < most for variance in variances.tolist())
