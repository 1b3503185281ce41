"""Tests and intervals that need the model to be fitted again, with some weights held still."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.dataset import Dataset
from engine.errors import Refusal
from engine.exact.basis import find_basis, raw_design, safe_likelihood
from engine.exact.likelihood import Likelihood, Patience, unlimited
from engine.exact.newton import approach, minimise
from engine.exact.penalties import Firth
from engine.exact.profiles import CLOSE, held_at_zero, profile
from engine.exact.quasi_newton import Place, focus
from engine.exact.result import Profile
from engine.exact.shortcut import shortcut, well_determined
from engine.exact.warm_start import inverse_over, refit
from engine.session import Session

QUICK_WORK = 1e8  # all the profiles of a model this small take a fraction of a second
WORK_PER_ROW = 400  # the exponentials and logarithms, in multiplications

# The clock raises a Refusal. A refit that fails leaves the fit standing, with no answer.
_NO_ANSWER = (Refusal, np.linalg.LinAlgError)


@dataclass(frozen=True, eq=False)
class _FirthFit:
    """A stored Firth's fit, back on the safe columns on which it was made."""

    loss: Firth
    best: Place
    units: Array  # turns these weights into the data's units
    rugged: bool  # with no tied rows to hold it, the boundary can settle into several gaps


@dataclass(eq=False)
class Refits:
    """Refits of one fitted session. Each answer is None if it cannot be had, or not in time."""

    session: Session
    patience: Patience = unlimited

    def without(self, names: Collection[str]) -> tuple[float, int] | None:
        """Return χ² and its degrees of freedom for the likelihood-ratio test of these features.

        For Firth's fit the likelihoods are penalised, both by the whole model's penalty.
        """
        fit = self.session.fit
        if fit is None or not fit.standard_errors:
            return None
        try:
            with np.errstate(all="ignore"):
                return self._penalised_test(names) if fit.method == "firth" else self._test(names)
        except _NO_ANSWER:
            return None

    def profile(self, row: Array) -> Profile | None:
        """Return the interval and p-value of `row` @ Firth's coefficients, in the data's units."""
        fit = self.session.fit
        if fit is None or fit.method != "firth" or not fit.converged:
            return None
        try:
            with np.errstate(all="ignore"):
                firth = self._firth
                row = row @ firth.units
                size = float(np.abs(row).max())  # tiny units would underflow when squared
                found = profile(firth.loss, firth.best, row / size, firth.rugged) if size else None
        except _NO_ANSWER:
            return None
        return found and replace(found, low=found.low * size, high=found.high * size)

    def _test(self, names: Collection[str]) -> tuple[float, int] | None:
        found = self._least_loss_nearby(names)
        loss, weights = found or self._least_loss(without_features(self.session.data, names))
        whole_loss, whole_weights = self._whole
        if weights >= whole_weights or not math.isfinite(loss - whole_loss):
            return None
        return max(0.0, 2 * (loss - whole_loss)), whole_weights - weights

    def _least_loss_nearby(self, names: Collection[str]) -> tuple[float, int] | None:
        """Hold some weights at 0, starting from where the whole fit's bowl is then lowest."""
        if self._bowl is None:
            return None
        (likelihood, curvature), data = self._bowl, self.session.data
        free = np.tile([name not in names for name in data.names], len(data.classes) - 1)
        weights = self.session.weights.T.ravel()
        start = np.zeros(len(weights))
        start[free] = np.linalg.solve(curvature[free][:, free], curvature[free] @ weights)
        best = refit(likelihood, start, curvature, free=free)
        return None if best is None else (likelihood.loss(best), int(free.sum()))

    @cached_property
    def _bowl(self) -> tuple[Likelihood, Array] | None:
        """The loss and its curvature at the fit, if the data needs no care."""
        data, fit = self.session.data, self.session.fit
        if fit is None or fit.method != "maximum-likelihood" or fit.dropped:
            return None
        likelihood = Likelihood.of(data, self.patience)
        curvature = likelihood.derivatives(self.session.weights.T.ravel())[1]
        covariance = inverse_over(curvature)
        if covariance is None or not well_determined(data, covariance):
            return None
        return likelihood, curvature

    @cached_property
    def _whole(self) -> tuple[float, int]:
        data, fit = self.session.data, self.session.fit
        if fit and fit.method == "maximum-likelihood":
            kept = len(data.names) - len(fit.dropped)
            return -fit.log_likelihood, kept * (len(data.classes) - 1)
        return self._least_loss(data)

    def _least_loss(self, data: Dataset) -> tuple[float, int]:
        """Return the floor of the plain loss, and how many weights it takes to get there."""
        likelihood = Likelihood.of(data, self.patience)
        if found := shortcut(data, likelihood):
            return likelihood.loss(found[0]), likelihood.size
        _, likelihood = safe_likelihood(data, self.patience)
        if self.session.fit and self.session.fit.separation == "none":
            weights, arrived = minimise(likelihood)
            return likelihood.loss(weights) if arrived else math.nan, likelihood.size
        # Some weights run off for ever, but the loss still levels out.
        reached = approach(likelihood, CLOSE)
        loss = likelihood.loss(reached.weights) if reached.decrement < CLOSE else math.nan
        return loss, likelihood.size

    def _penalised_test(self, names: Collection[str]) -> tuple[float, int] | None:
        data, fit = self.session.data, self._firth
        rows = fit.units[[name in names for name in data.names]]
        rows = rows[rows.any(axis=1)]  # a dropped feature has no weight to hold
        if not len(rows):
            return None
        if fit.loss.size < len(data.names):
            rest = without_features(data, names)
            basis, _ = find_basis(raw_design(rest), rest.names, self.patience)
            if basis.mixing.shape[1] + len(rows) > fit.loss.size:
                return None  # a dropped feature could stand in for them
        null = held_at_zero(fit.loss, fit.best, np.linalg.qr(rows.T).Q.T, fit.rugged)
        return None if null is None else (max(0.0, 2 * (null.loss - fit.best.loss)), len(rows))

    @cached_property
    def _firth(self) -> _FirthFit:
        basis, likelihood = safe_likelihood(self.session.data, self.patience)
        weights = basis.from_data_units(self.session.coefficients)
        firth, best, mixing = focus(Firth(likelihood), weights, CLOSE / 1000)
        rugged = bool(self.session.fit and self.session.fit.separation == "complete")
        return _FirthFit(firth, best, basis.to_data_units(mixing), rugged)


def without_features(data: Dataset, names: Collection[str]) -> Dataset:
    """Return the same training rows with fewer features."""
    kept = [place for place, name in enumerate(data.names) if name not in names]
    return replace(
        data,
        features=tuple(feature for feature in data.features if feature.name not in names),
        z_scores=data.z_scores.only(kept),
        scaling=data.scaling.only(kept),
        train=replace(data.train, design=data.train.design.T[kept].T),
        test=None,
    )


def with_profiles(
    session: Session, first: Sequence[str], patience: Patience = unlimited, everything: bool = False
) -> Session:
    """Give Firth's fit the profiles that it lacks, for as long as there is time.

    A large model gets only those of the weights in `first`, unless `everything` is asked for.
    """
    fit, names = session.fit, session.data.names
    if fit is None or fit.method != "firth":
        return session
    work = session.data.train.design.size * (len(names) ** 2 + WORK_PER_ROW)
    wanted = [*first, *names] if everything or work <= QUICK_WORK else first
    refits, profiles, dropped = Refits(session, patience), dict(fit.profiles), dict(fit.dropped)
    for name in dict.fromkeys(wanted):
        if name in profiles or name in dropped:
            continue
        if found := refits.profile(np.eye(len(names))[names.index(name)]):
            profiles[name] = found
    in_order = tuple((name, profiles[name]) for name in names if name in profiles)
    return replace(session, fit=replace(fit, profiles=in_order))
