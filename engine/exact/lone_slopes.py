"""Many models of one number each, fitted side by side, with no precautions.

With only a bias and a slope, a step of Newton's method needs five sums over the rows:
of p and px for the gradient, and of v, vx and vx² for the curvature, where v = p(1 - p).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.dataset import Dataset
from engine.exact.likelihood import BLOCK_CELLS
from engine.exact.shortcut import CLOSE_ENOUGH, MOST_INFLATION
from engine.scaling import FAINTEST_SPREAD

MOST_STEPS = 10


class LoneSlope(NamedTuple):
    """In the data's units."""

    slope: float
    errors: tuple[float, float]  # the bias's, then the slope's
    log_likelihood: float


def lone_slopes(data: Dataset, places: list[int]) -> Iterator[LoneSlope | None]:
    """Fit two classes on each of these columns of X. One that needs more care gives None."""
    rows, labels = len(data.train.labels), data.train.labels.astype(float)
    width = max(1, BLOCK_CELLS // rows)
    powers = np.ones((min(width, len(places)), 3, rows))  # 1, x and x² for each model
    for start in range(0, len(places), width):
        chosen = places[start : start + width]
        own, scaling = powers[: len(chosen)], data.z_scores.only(chosen)
        own[:, 1] = data.train.design.T[chosen]
        if not data.recipe.standardize:
            own[:, 1] = scaling.apply(own[:, 1].T).T
        with np.errstate(all="ignore"):  # whatever overflows never arrives
            np.square(own[:, 1], out=own[:, 2])
            found = _newton(own, labels)
        units = zip(scaling.centre.tolist(), scaling.spread.tolist(), strict=True)
        for (centre, spread), figures in zip(units, found.tolist(), strict=True):
            slope, bias_variance, covariance, variance, log_likelihood = figures
            is_sure = all(0 < each * rows < MOST_INFLATION for each in (bias_variance, variance))
            if not (is_sure and spread > FAINTEST_SPREAD * abs(centre)):
                yield None
                continue
            shift = centre / spread
            bias_error = (bias_variance - 2 * shift * covariance + shift**2 * variance) ** 0.5
            yield LoneSlope(slope / spread, (bias_error, variance**0.5 / spread), log_likelihood)


def _newton(powers: Array, labels: Array) -> Array:
    """Return each slope, three entries of its covariance and its log-likelihood, or else NaN."""
    rows, line = len(labels), powers[:, :2]
    wanted = line @ labels  # at the best weights, the sums of p and px equal those of y and yx
    weights = _normal_start(wanted, rows)
    p = np.empty((len(powers), 1, rows))
    for _ in range(MOST_STEPS):
        np.matmul(-weights[:, None], line, out=p)
        np.exp(p, out=p)
        np.reciprocal(np.add(p, 1, out=p), out=p)
        sums = np.vecdot(powers, p)
        v, vx, vxx = (sums - np.vecdot(powers, p * p)).T
        covariance = np.array([[vxx, -vx], [-vx, v]]).T / (v * vxx - vx * vx)[:, None, None]
        gradient = sums[:, :2] - wanted
        step = np.vecdot(covariance, gradient[:, None])
        decrement = np.vecdot(gradient, step)
        before, weights = weights, weights - step
        if not (decrement > CLOSE_ENOUGH * rows).any():
            break
    # ln(1 - p) is ln p - z, so the rows of class 0 only need their sum of z.
    others = np.array([rows, 0]) - wanted
    log_likelihood = np.log(p, out=p).sum(axis=(1, 2)) - np.vecdot(before, others) + decrement / 2
    entries = covariance.reshape(-1, 4)[:, [0, 1, 3]]
    found = np.column_stack([weights[:, 1], entries, log_likelihood])
    found[~((abs(decrement) <= CLOSE_ENOUGH * rows) & np.isfinite(log_likelihood))] = np.nan
    return found


def _normal_start(wanted: Array, rows: int) -> Array:
    """Return what would be best if x were normal within each class. It is on z-scores."""
    ones, total = wanted.T
    above, below = total / ones, -total / (rows - ones)  # the classes' means
    slope = (above - below) / (1 + above * below)
    return np.column_stack([np.log(ones / (rows - ones)) - slope * (above + below) / 2, slope])
