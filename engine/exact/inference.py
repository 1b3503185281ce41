"""What an exact fit says about the world: standard errors, p-values and 95% intervals."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.exact.basis import find_basis, raw_design
from engine.exact.likelihood import Likelihood
from engine.exact.shortcut import well_determined
from engine.exact.steps import steps_of
from engine.exact.uncertainty import covariance_root
from engine.model import log_softmax, sigmoid
from engine.session import Session

Z_95 = 1.959963984540054  # 95% of a normal distribution lies within this many deviations


@dataclass(frozen=True)
class Estimate:
    """One weight in the data's units. Its odds ratio is e^(coefficient × step)."""

    outcome: str  # the class whose odds it is about, against class 0
    name: str
    coefficient: float
    step: float = 1.0
    standard_error: float | None = None

    @property
    def p_value(self) -> float | None:
        """Wald's test: how often chance alone would put the estimate this far from 0."""
        if self.standard_error is None:
            return None
        return math.erfc(abs(self.coefficient / self.standard_error) / math.sqrt(2))

    @property
    def low(self) -> float | None:
        return self._bound(-Z_95)

    @property
    def high(self) -> float | None:
        return self._bound(Z_95)

    def _bound(self, errors: float) -> float | None:
        if self.standard_error is None:
            return None
        return self.coefficient + errors * self.standard_error


def estimates(session: Session) -> list[Estimate]:
    """Return every weight that was not dropped, class after class, each intercept first."""
    data, fit = session.data, session.fit
    dropped = dict(fit.dropped) if fit else {}
    steps = steps_of(data, dict(fit.per) if fit else {})
    errors = iter(fit.standard_errors if fit else ())
    by_class = session.tidy_coefficients.reshape(len(steps), -1).T.tolist()
    every = [
        Estimate(outcome, name, coefficient, step, next(errors, None))
        for outcome, coefficients in zip(data.classes[1:], by_class, strict=True)
        for name, coefficient, step in zip(data.names, coefficients, steps, strict=True)
    ]
    return [estimate for estimate in every if estimate.name not in dropped]


def probability_interval(session: Session, design: Array) -> tuple[Array, Array] | None:
    """Return the 95% band of p for rows of X: (n,) for two classes, or (n, k) for softmax.

    The band is made on the log-odds of each class, so it stays between 0 and 1.
    """
    spread = score_spread(session, design)
    if spread is None:
        return None
    scores = design @ session.weights
    if scores.ndim == 1:
        reach = Z_95 * np.linalg.norm(spread[:, 0], axis=1)
        return sigmoid(scores - reach), sigmoid(scores + reach)
    log_p = log_softmax(scores)
    log_odds, reach = np.empty_like(log_p), np.empty_like(log_p)
    for own in range(log_p.shape[1]):
        others = log_p.copy()
        others[:, own] = -np.inf
        log_rest = np.logaddexp.reduce(others, axis=1)
        log_odds[:, own] = log_p[:, own] - log_rest
        slopes = -np.exp(others - log_rest[:, None])  # of these log-odds, by each class's score
        slopes[:, own] = 1.0
        reach[:, own] = Z_95 * np.linalg.norm(slopes[:, None, 1:] @ spread, axis=(1, 2))
    return sigmoid(log_odds - reach), sigmoid(log_odds + reach)


def score_spread(session: Session, design: Array) -> Array | None:
    """Return S, (n, k - 1, weights), such that S[i] @ S[i]ᵀ is the covariance of row i's scores."""
    if session.fit is None or not session.fit.standard_errors:
        return None
    root = _training_root(session)
    return None if root is None else np.asarray(design @ root).transpose(1, 0, 2)


def _training_root(session: Session) -> Array | None:
    """Return a root of the covariance of the session's weights, (k - 1, m + 1, weights)."""
    data, others = session.data, len(session.data.classes) - 1
    likelihood = Likelihood(data.train.design, data.train.labels, others + 1)
    root = covariance_root(likelihood, session.weights.T.ravel())
    if root is not None and well_determined(data, root @ root.T):
        return root.reshape(others, len(data.names), -1)
    design = raw_design(data)
    basis, _ = find_basis(design, data.names)
    likelihood = Likelihood(basis.apply(design), data.train.labels, others + 1)
    kept = basis.mixing.any(axis=1)
    scaled = basis.scaling.from_data_units(session.coefficients)[kept]
    weights = np.asarray(np.linalg.solve(basis.mixing[kept], scaled))
    root = covariance_root(likelihood, weights.T.ravel())
    if root is None:
        return None
    by_class = np.split(root, others)
    return np.array([data.scaling.from_data_units(basis.to_data_units(r)) for r in by_class])
