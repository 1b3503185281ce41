"""The whole of /fit: check the data, choose the method, and find the weights."""

import itertools
from dataclasses import replace

import numpy as np

from engine.arrays import Array, Mask
from engine.dataset import Dataset
from engine.errors import Refusal
from engine.exact.basis import CONSTANT, Basis, find_basis, raw_design, shrink_rows
from engine.exact.diagnosis import far_outliers
from engine.exact.head_start import rough_steps
from engine.exact.likelihood import (
    Likelihood,
    Patience,
    covariance_root,
    standard_errors,
    unlimited,
)
from engine.exact.newton import Objective, minimise
from engine.exact.penalties import RUNAWAY_L2, SEPARATED_SOFTMAX_L2, Firth, Ridge
from engine.exact.quasi_newton import firth_fit
from engine.exact.result import Fit
from engine.exact.separation import find_separation
from engine.exact.shortcut import shortcut
from engine.recipe import exclusion_command


def exact_fit(
    data: Dataset, l2: float = 0.0, patience: Patience = unlimited, separated: bool = False
) -> tuple[Array, Fit]:
    """Return the best weights, on the scale that training uses, and what is known about them.

    `separated` saves finding out, for a caller that knows the classes to be completely separated.
    """
    rows, terms = data.train.design.shape
    if terms > rows and not l2:
        raise Refusal(
            f"The model has {terms} terms, counting the intercept, and only {rows} training rows, "
            "so many different weights fit equally well. Choose fewer terms with /features, "
            "or add a penalty: /fit l2:1"
        )
    likelihood = Likelihood.of(data, patience)
    if not (l2 or separated) and (found := ordinary_fit(data, likelihood)):
        return found
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            coefficients, fit = _careful_fit(data, likelihood, l2, separated)
    except np.linalg.LinAlgError:
        raise _too_extreme(data) from None
    known = [error for error in fit.standard_errors if error is not None]
    if not np.isfinite([*coefficients.flat, *known, fit.firth_gain]).all():
        raise _too_extreme(data)
    return _on_training_scale(data, coefficients), fit


def ordinary_fit(data: Dataset, likelihood: Likelihood) -> tuple[Array, Fit] | None:
    """Fit data that needs no care, which is most data. Return None for the rest."""
    if not (found := shortcut(data, likelihood)):
        return None
    weights, covariance = found
    errors = standard_errors(data.scaling.to_data_units(np.eye(len(data.names))), covariance)
    fit = Fit("maximum-likelihood", "none", -likelihood.loss(weights), standard_errors=errors)
    return likelihood.shaped(weights), fit


def _too_extreme(data: Dataset) -> Refusal:
    """Say why the numbers needed more digits than a float has."""
    if not (far := far_outliers(data)):
        return Refusal(
            "These terms hold numbers too large or too small to compute a fit with. "
            "Use units that bring them nearer to 1, or lower powers."
        )
    worst = max(far, key=lambda outlier: abs(outlier.value))
    command = exclusion_command(data.recipe, [worst.row])
    return Refusal(
        f"Row {worst.row} has {worst.column} = {worst.value:g}, so far out that the fit cannot "
        f"tell the other rows apart. Leave it out with {command}, "
        "or try /features with lower powers or scale:false."
    )


def _on_training_scale(data: Dataset, coefficients: Array) -> Array:
    """One value 10¹³ times the others gives them all the same z-score, to a float's digits."""
    weights = data.scaling.from_data_units(coefficients)
    kept = data.scaling.to_data_units(weights)[0]
    if (abs(kept - coefficients[0]) > 1e-5 * (1 + abs(kept))).any() and far_outliers(data):
        raise _too_extreme(data)
    return weights


def _careful_fit(
    data: Dataset, likelihood: Likelihood, l2: float, separated: bool
) -> tuple[Array, Fit]:
    """Fit data that may be badly scaled, collinear or separated. Return the data's units."""
    design = raw_design(data)
    basis, dropped = find_basis(design, data.names, likelihood.patience)
    if separated:
        fit = Fit("maximum-likelihood", "complete", 0.0)
    else:
        fit = _diagnose(data, basis, replace(likelihood, design=shrink_rows(basis.apply(design))))
    if len(data.names) > len(design):  # too few rows to tell which terms are redundant
        dropped = {name: why for name, why in dropped.items() if why == CONSTANT}
    fit = replace(fit, dropped=tuple(dropped.items()))

    penalised = bool(l2) or (data.is_softmax and fit.separation != "none")
    runaway = None if l2 or not penalised else _runaway_levels(data, fit, design)
    if penalised:
        # The penalty is on each term's own weight, so the columns must stay unmixed.
        kept = [name not in dropped for name in data.names]
        basis = Basis(basis.scaling, np.eye(len(kept))[:, kept])
    likelihood = replace(likelihood, design=basis.apply(design))
    del design  # it can take 160 MB

    if penalised:
        weights, fit = _ridge_fit(data, basis, likelihood, replace(fit, l2=l2), runaway)
    else:
        weights, fit = _free_fit(basis, likelihood, fit)
    fit = replace(fit, log_likelihood=-likelihood.loss(weights))
    return basis.to_data_units(likelihood.shaped(weights)), fit


def _free_fit(basis: Basis, likelihood: Likelihood, fit: Fit) -> tuple[Array, Fit]:
    """Find the maximum of the likelihood, or Firth's fit if there is none."""
    if fit.separation == "none":
        weights, converged = minimise(likelihood)
    else:
        firth = Firth(likelihood)
        weights, converged = firth_fit(firth)
        gain = firth.loss(firth.without_slopes()) - firth.loss(weights)
        fit = replace(fit, method="firth", firth_gain=gain)
    errors = _errors(basis, likelihood, weights) if converged else ()
    return weights, replace(fit, converged=bool(errors), standard_errors=errors)


def _runaway_levels(data: Dataset, fit: Fit, design: Array) -> Mask | None:
    """Mark the weights that separate, if they are all dummies and some other slope is left."""
    runaway = np.array([name in fit.separating_terms for name in data.names])
    dummies = all(np.isin(design[:, index], (0, 1)).all() for index in np.flatnonzero(runaway))
    others = len(data.features) - len(fit.dropped) - len(fit.separating_terms)
    return runaway if fit.separation == "quasi" and dummies and others else None


def _ridge_fit(
    data: Dataset, basis: Basis, likelihood: Likelihood, fit: Fit, runaway: Mask | None
) -> tuple[Array, Fit]:
    """Fit with a penalty on z-scores, so that units do not matter. The intercept goes free.

    A level that lacks some class sends its own weights off for ever, while the others level out.
    A faint penalty on that level alone leaves those others, and their errors, as good as exact.
    """
    strengths = (data.z_scores.spread / basis.scaling.spread) ** 2
    strengths[0] = 0.0
    if runaway is not None:
        ridge = Ridge(likelihood, RUNAWAY_L2 * (strengths * runaway) @ basis.mixing)
        weights, converged = minimise(ridge)
        if converged and (errors := _errors(basis, ridge, weights)):
            # The intercept runs away too, if it is the reference level that lacks a class.
            sound = itertools.cycle([False, *~runaway[1:]])
            known = tuple(error if next(sound) else None for error in errors)
            return weights, replace(fit, method="l2", l2=RUNAWAY_L2, standard_errors=known)
    l2 = fit.l2 or SEPARATED_SOFTMAX_L2
    ridge = Ridge(likelihood, l2 * strengths @ basis.mixing)
    head_start = list(rough_steps(ridge))
    weights, converged = minimise(ridge, head_start[-1] if head_start else None)
    return weights, replace(fit, method="l2", l2=l2, converged=converged)


def _errors(basis: Basis, objective: Objective, weights: Array) -> tuple[float, ...]:
    """Return the standard errors in the data's units, or none if the loss is too flat."""
    root = covariance_root(objective.derivatives(weights)[1])
    if root is None:
        return ()
    return standard_errors(basis.to_data_units(np.eye(basis.mixing.shape[1])), root @ root.T)


def _diagnose(data: Dataset, basis: Basis, likelihood: Likelihood) -> Fit:
    """Start the record of a fit with what separates, if anything does."""
    verdict = find_separation(likelihood)
    fit = Fit("maximum-likelihood", verdict.kind, 0.0)
    if verdict.kind == "none":
        return fit
    direction = basis.mixing @ verdict.direction.reshape(likelihood.classes - 1, -1).T
    sizes = np.abs(direction[1:]).max(axis=1)
    beats = [verdict.won[likelihood.labels == c].all(axis=0) for c in range(likelihood.classes)]
    pairs = itertools.combinations(range(likelihood.classes), 2)
    return replace(
        fit,
        separated_rows=int(verdict.won.all(axis=1).sum()),
        separating_terms=tuple(
            data.names[index + 1] for index in np.flatnonzero(sizes > 1e-6 * sizes.max())
        ),
        separated_classes=tuple((a, b) for a, b in pairs if beats[a][b] and beats[b][a]),
    )
