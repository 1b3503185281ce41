"""Whether a number's link with the log-odds is straight: would a spline fit better?"""

import itertools
from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.exact.inference import chi_squared_tail
from engine.exact.likelihood import Likelihood, Patience, unlimited
from engine.exact.newton import approach
from engine.exact.result import TermTest
from engine.exact.warm_start import refit
from engine.model import sigmoid
from engine.session import Session

MOST_BENDS = 2  # a spline with 3 df, less the straight term
LEVELLED_OUT = 1e-7  # a decrement: χ² is within this of its final value
NOTHING_NEW = 1e-7  # the share of a spline's column that the model's own columns leave


class Splines:
    """Tests on one ordinary two-class fit. `root` is that of its covariance."""

    def __init__(self, session: Session, root: Array, patience: Patience = unlimited) -> None:
        train, size, scores = session.data.train, root.shape[1], session.metrics.scores
        self._design = np.empty((len(scores), size + MOST_BENDS), order="F")
        # On the columns X @ root the information is the identity, so nothing needs solving for.
        self._straight = np.matmul(train.design, root, out=self._design[:, :size])
        self._variances = sigmoid(scores) * sigmoid(-scores)
        self._weights = (self._variances * scores) @ self._straight
        self._likelihood = Likelihood(self._straight, train.labels, 2, patience)
        self._loss = self._likelihood.loss(self._weights)

    def test(self, name: str, values: Array) -> TermTest | None:
        """Test a natural spline with 3 df in these values, if it adds anything to the model."""
        bends, size = self._new_parts(_bends(values)), len(self._weights)
        if not (freedom := len(bends)):
            return None
        self._design[:, size : size + freedom] = bends.T
        likelihood = replace(self._likelihood, design=self._design[:, : size + freedom])
        start = np.append(self._weights, np.zeros(freedom))
        best = refit(likelihood, start, np.eye(len(start)))
        if best is None:  # the spline may even separate the classes, but the loss levels out
            best = approach(likelihood, LEVELLED_OUT, start).weights
        chi2 = max(0.0, 2 * (self._loss - likelihood.loss(best)))
        return TermTest(name, chi2, freedom, chi_squared_tail(chi2, freedom))

    def _new_parts(self, bends: Array) -> Array:
        """Keep only what the model's columns cannot already do, with information 1."""
        weighted = bends * self._variances
        lengths = np.sqrt(np.vecdot(weighted, bends))
        bends = (bends - (weighted @ self._straight) @ self._straight.T) / lengths[:, None]
        squares, directions = np.linalg.eigh((bends * self._variances) @ bends.T)
        new = squares > NOTHING_NEW**2
        return np.asarray((directions[:, new] / np.sqrt(squares[new])).T @ bends)


def _bends(values: Array) -> Array:
    """Return, as rows, what makes a straight term a natural cubic spline with knots at thirds."""
    thirds = np.linspace(0, 1, 4)
    knots = np.quantile(values, thirds)
    if len(set(knots.tolist())) < len(knots):  # so many rows are tied that knots coincide
        distinct = np.unique(values)
        if len(distinct) < 3:
            return np.empty((0, len(values)))
        knots = np.quantile(distinct, thirds)
    x, knots = ((v - knots[0]) / (knots[-1] - knots[0]) for v in (values, knots))
    ramps = (np.maximum(x - knot, 0) for knot in knots[:-1])
    cubics = [ramp * ramp * ramp / (1 - knot) for ramp, knot in zip(ramps, knots, strict=False)]
    return np.array([a - b for a, b in itertools.pairwise(cubics)])
