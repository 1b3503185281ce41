"""What an exact fit says about the world: standard errors, p-values and 95% intervals."""

import math
from dataclasses import asdict, dataclass, replace

import numpy as np

from engine.arrays import Array
from engine.dataset import Dataset
from engine.exact.basis import safe_likelihood
from engine.exact.likelihood import Likelihood, covariance_root
from engine.exact.result import Fit, Profile
from engine.exact.shortcut import well_determined
from engine.exact.steps import steps_of
from engine.features import Feature
from engine.metrics import Z_95
from engine.model import log_softmax, sigmoid
from engine.session import Session


@dataclass(frozen=True)
class Estimate:
    """One weight in the data's units, or a sum of weights. What is not known is None."""

    outcome: str  # the class whose odds it is about, against class 0
    name: str
    coefficient: float
    step: float = 1.0
    standard_error: float | None = None
    p_value: float | None = None
    low: float | None = None  # the ends of the coefficient's 95% interval
    high: float | None = None
    is_odds_ratio: bool = False  # whether e^(coefficient × step) is a column's odds ratio

    @property
    def log_ratio(self) -> float:
        return self.coefficient * self.step

    @property
    def log_interval(self) -> tuple[float, float] | None:
        if self.low is None or self.high is None:
            return None
        low, high = sorted([self.low * self.step, self.high * self.step])
        return low, high

    @property
    def includes_one(self) -> bool:
        """Whether the odds ratio has an interval, and 1 is in it."""
        return self.log_interval is not None and self.log_interval[0] <= 0 <= self.log_interval[1]


def with_inference(estimate: Estimate, fit: Fit, profile: Profile | None) -> Estimate:
    """Add the interval and the p-value: from the profile for Firth's fit, and otherwise Wald's.

    Wald's treat the likelihood as a symmetric bell, and under separation it is nothing like one.
    """
    if fit.method == "firth":
        return replace(estimate, **asdict(profile)) if profile else estimate
    weight, error = estimate.coefficient, estimate.standard_error
    if not error:
        return estimate
    p_value = math.erfc(abs(weight / error) / math.sqrt(2))
    return replace(estimate, p_value=p_value, low=weight - Z_95 * error, high=weight + Z_95 * error)


def estimates(session: Session) -> list[Estimate]:
    """Return every weight that was not dropped, class after class, each intercept first."""
    data, fit = session.data, session.fit
    kept = kept_features(session)
    plain = {feature.name for feature in kept if _stands_alone(feature, kept)}
    steps = steps_of(data, dict(fit.per) if fit else {})
    errors = iter(fit.standard_errors if fit else ())
    by_class = session.tidy_coefficients.reshape(len(steps), -1).T.tolist()
    every = [
        Estimate(outcome, name, weight, step, next(errors, None), is_odds_ratio=name in plain)
        for outcome, weights in zip(data.classes[1:], by_class, strict=True)
        for name, weight, step in zip(data.names, weights, steps, strict=True)
    ]
    if fit is None:
        return every
    if fit.standard_errors:  # a weight that lacks one is infinite, whatever size it has been given
        every = [replace(e, is_odds_ratio=False) if e.standard_error is None else e for e in every]
    dropped, profiles = dict(fit.dropped), dict(fit.profiles)
    return [with_inference(e, fit, profiles.get(e.name)) for e in every if e.name not in dropped]


def kept_features(session: Session) -> list[Feature]:
    """Return the features that a fit has not dropped."""
    dropped = dict(session.fit.dropped) if session.fit else {}
    return [feature for feature in session.data.features if feature.name not in dropped]


def _stands_alone(feature: Feature, features: list[Feature]) -> bool:
    """Whether this is a column or one of its dummies, and no other term reads that column."""
    first, *rest = feature.parts
    others = (part.column for f in features if f.term != feature.term for part in f.parts)
    return not rest and first.power == 1 and first.column not in others


def probability_interval(session: Session, design: Array) -> tuple[Array, Array] | None:
    """Return the 95% band of p for rows of X: (n,) for two classes, or (n, k) for softmax.

    The band is made on the log-odds of each class, so it stays between 0 and 1. It is Wald's, so
    only an ordinary fit has one.
    """
    if session.fit is None or session.fit.method != "maximum-likelihood":
        return None
    if (root := weights_root(session)) is None:
        return None
    # spread[i] @ spread[i]ᵀ is the covariance of row i's scores.
    spread = np.asarray(design @ root).transpose(1, 0, 2)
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


def weights_root(session: Session) -> Array | None:
    """Return a root of the covariance of the session's weights, (k - 1, m + 1, weights)."""
    if session.fit is None or not session.fit.standard_errors:
        return None
    data, others = session.data, len(session.data.classes) - 1
    root = covariance_root(Likelihood.of(data).derivatives(session.weights.T.ravel())[1])
    if root is not None and well_determined(data, root @ root.T):
        return root.reshape(others, len(data.names), -1)
    basis, likelihood = safe_likelihood(data)
    weights = basis.from_data_units(session.coefficients)
    root = covariance_root(likelihood.derivatives(weights.T.ravel())[1])
    if root is None:
        return None
    by_class = np.split(root, others)
    return np.array([data.scaling.from_data_units(basis.to_data_units(r)) for r in by_class])


@dataclass(frozen=True)
class Summary:
    """The fit beside a model with no slopes. Under a penalty, some of these are None."""

    deviance: float  # -2 × the log-likelihood
    null_deviance: float
    slopes: int  # the likelihood-ratio test's degrees of freedom
    aic: float | None
    likelihood_ratio: float | None  # for Firth's fit, of the penalised likelihoods

    @property
    def mcfadden_r2(self) -> float:
        return 1 - self.deviance / self.null_deviance

    @property
    def p_value(self) -> float | None:
        if self.likelihood_ratio is None:
            return None
        return chi_squared_tail(self.likelihood_ratio, self.slopes)


def summarise(data: Dataset, fit: Fit) -> Summary:
    counts = np.bincount(data.train.labels)
    null = -2 * float(counts @ np.log(counts / counts.sum()))
    deviance, intercepts = -2 * fit.log_likelihood, len(counts) - 1
    slopes = (len(data.features) - len(fit.dropped)) * intercepts
    plain = fit.converged and fit.method == "maximum-likelihood"
    aic = deviance + 2 * (slopes + intercepts) if plain else None
    ratio = max(0.0, null - deviance if plain else 2 * fit.firth_gain)
    is_tested = slopes and fit.standard_errors and fit.method != "l2"
    return Summary(deviance, null, slopes, aic, ratio if is_tested else None)


def chi_squared_tail(value: float, freedom: int) -> float:
    """Return the chance that χ² is above `value`."""
    from scipy.special import chdtrc  # slow to import, and only a fit needs it

    return float(chdtrc(freedom, max(value, 0.0)))
