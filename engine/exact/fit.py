"""The whole of /fit: check the data, choose the method, and find the weights."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from engine.arrays import Array
from engine.dataset import Dataset
from engine.errors import Refusal
from engine.exact.basis import CONSTANT, Basis, find_basis, raw_design, shrink_rows
from engine.exact.diagnosis import far_outliers
from engine.exact.likelihood import Likelihood, Patience, unlimited
from engine.exact.newton import minimise
from engine.exact.penalties import Firth, Ridge
from engine.exact.quasi_newton import firth_fit
from engine.exact.result import Fit
from engine.exact.separation import find_separation
from engine.exact.shortcut import shortcut
from engine.exact.uncertainty import covariance_root, standard_errors

SEPARATED_SOFTMAX_L2 = 0.1


def exact_fit(data: Dataset, l2: float = 0.0, patience: Patience = unlimited) -> tuple[Array, Fit]:
    """Return the best weights, on the scale that training uses, and what is known about them."""
    rows, terms = data.train.design.shape
    if terms > rows and not l2:
        raise Refusal(
            f"The model has {terms} terms, counting the intercept, and only {rows} training rows, "
            "so many different weights fit equally well. Choose fewer terms with /features, "
            "or add a penalty: /fit l2:1"
        )
    likelihood = Likelihood(data.train.design, data.train.labels, len(data.classes), patience)
    if not l2 and (found := shortcut(data, likelihood)):
        weights, covariance = found
        errors = standard_errors(data.scaling.to_data_units(np.eye(terms)), covariance)
        fit = Fit("maximum-likelihood", "none", -likelihood.loss(weights), standard_errors=errors)
        return likelihood.shaped(weights), fit
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            coefficients, fit = _careful_fit(data, likelihood, l2)
    except np.linalg.LinAlgError:
        raise _too_extreme(data) from None
    known = [error for error in fit.standard_errors if error is not None]
    if not np.isfinite([*coefficients.flat, *known, fit.firth_gain]).all():
        raise _too_extreme(data)
    return _on_training_scale(data, coefficients), fit


def _too_extreme(data: Dataset) -> Refusal:
    """Say why the numbers needed more digits than a float has."""
    if not (far := far_outliers(data)):
        return Refusal(
            "These terms hold numbers too large or too small to compute a fit with. "
            "Use units that bring them nearer to 1, or lower powers."
        )
    worst = max(far, key=lambda outlier: abs(outlier.value))
    return Refusal(
        f"Row {worst.row} has {worst.column} = {worst.value:g}, so far out that the fit cannot "
        f"tell the other rows apart. Leave it out with /dataset current exclude:{worst.row}, "
        "or try /features with lower powers or scale:false."
    )


def _on_training_scale(data: Dataset, coefficients: Array) -> Array:
    """One value 10¹³ times the others gives them all the same z-score, to a float's digits."""
    weights = data.scaling.from_data_units(coefficients)
    kept = data.scaling.to_data_units(weights)[0]
    if (abs(kept - coefficients[0]) > 1e-5 * (1 + abs(kept))).any() and far_outliers(data):
        raise _too_extreme(data)
    return weights


def _careful_fit(data: Dataset, likelihood: Likelihood, l2: float) -> tuple[Array, Fit]:
    """Fit data that may be badly scaled, collinear or separated. Return the data's units."""
    design = raw_design(data)
    basis, dropped = find_basis(design, data.names, likelihood.patience)
    fit = _diagnose(data, basis, replace(likelihood, design=shrink_rows(basis.apply(design))))
    if len(data.names) > len(design):  # too few rows to tell which terms are redundant
        dropped = {name: why for name, why in dropped.items() if why == CONSTANT}
    fit = replace(fit, dropped=tuple(dropped.items()))

    if l2 or (data.is_softmax and fit.separation != "none"):
        kept = [name not in dropped for name in data.names]
        basis = Basis(basis.scaling, np.eye(len(kept))[:, kept])
        fit = replace(fit, method="l2", l2=l2 or SEPARATED_SOFTMAX_L2)
    elif fit.separation != "none":
        fit = replace(fit, method="firth")
    likelihood = replace(likelihood, design=basis.apply(design))
    del design  # it can take 160 MB

    if fit.method == "l2":
        # The penalty is on z-scores, so that units do not matter. The intercept goes free.
        strengths = fit.l2 * (data.z_scores.spread / basis.scaling.spread) ** 2 @ basis.mixing
        strengths[0] = 0.0
        weights, converged = minimise(Ridge(likelihood, strengths))
    elif fit.method == "firth":
        firth = Firth(likelihood)
        lowest = firth_fit(firth)
        weights, converged = lowest.weights, lowest.settled
        fit = replace(fit, firth_gain=firth.loss(firth.without_slopes()) - lowest.loss)
    else:
        weights, converged = minimise(likelihood)

    if converged and fit.method != "l2":
        root = covariance_root(likelihood, weights)
        converged = root is not None
        if root is not None:
            units = basis.to_data_units(np.eye(basis.mixing.shape[1]))
            fit = replace(fit, standard_errors=standard_errors(units, root @ root.T))
    fit = replace(fit, log_likelihood=-likelihood.loss(weights), converged=converged)
    return basis.to_data_units(likelihood.shaped(weights)), fit


def _diagnose(data: Dataset, basis: Basis, likelihood: Likelihood) -> Fit:
    """Start the record of a fit with what separates, if anything does."""
    verdict = find_separation(likelihood)
    fit = Fit("maximum-likelihood", verdict.kind, 0.0)
    if verdict.kind == "none":
        return fit
    direction = basis.mixing @ verdict.direction.reshape(likelihood.classes - 1, -1).T
    sizes = np.abs(direction[1:]).max(axis=1)
    beats = [verdict.won[likelihood.labels == c].all(axis=0) for c in range(likelihood.classes)]
    pairs = combinations(range(likelihood.classes), 2)
    return replace(
        fit,
        separated_rows=int(verdict.won.all(axis=1).sum()),
        separating_terms=tuple(
            data.names[index + 1] for index in np.flatnonzero(sizes > 1e-6 * sizes.max())
        ),
        separated_classes=tuple((a, b) for a, b in pairs if beats[a][b] and beats[b][a]),
    )
