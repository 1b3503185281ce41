"""Crude odds ratios: each column fitted alone, on the rows of the whole model."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array
from engine.dataset import Dataset
from engine.description import cross_table, levels_of
from engine.errors import Refusal
from engine.exact.contrast import Effect, Results
from engine.exact.counted import fit_counts
from engine.exact.fit import exact_fit, ordinary_fit
from engine.exact.inference import Estimate
from engine.exact.likelihood import Likelihood, Patience, unlimited
from engine.exact.refits import with_profiles
from engine.exact.result import Fit
from engine.features import INTERCEPT, design_matrix, expand
from engine.scaling import Scaling
from engine.session import Session


@dataclass(frozen=True, eq=False)
class Crude:
    """One column alone. It is never penalised, except by Firth's method where it separates."""

    column: str
    fit: Fit | None = None  # None if the column never varies, or cannot be fitted in time
    weights: tuple[Estimate, ...] = ()  # class after class, without the intercepts
    effect: Effect | None = None


def crude_fits(session: Session, patience: Patience = unlimited) -> list[Crude]:
    """Keep only each fit's findings, so that one column's X is in memory at a time."""
    return [_crude(session, name, patience) for name in session.data.columns]


def crude_results(session: Session, column: str, patience: Patience = unlimited) -> Results | None:
    """Fit one column alone, with the steps that the session's own fit was asked for."""
    alone = _alone(session.data, column)
    # One ordinary number takes milliseconds, so it is fitted even when time is up.
    is_quick = alone.zero_weights().size == 2 and not levels_of(alone, column)
    try:
        if not (found := ordinary_fit(alone, Likelihood.of(alone)) if is_quick else None):
            patience()
            found = _read_off(alone, column) or exact_fit(alone, patience=patience)
    except Refusal:
        return None
    weights, fit = found
    fit = replace(fit, per=session.fit.per if session.fit else ())
    fitted = with_profiles(Session(alone, weights, fit=fit), [], patience)
    results = Results(fitted, fitted.fit or fit)
    return results if fit.converged and results.columns else None


def _crude(session: Session, column: str, patience: Patience) -> Crude:
    if not (results := crude_results(session, column, patience)):
        return Crude(column)
    if results.fit.method == "l2" and not results.fit.standard_errors:
        return Crude(column, results.fit)  # separated softmax: no weight is finite
    slopes = tuple(weight for weight in results.weights if weight.name != INTERCEPT)
    return Crude(column, results.fit, slopes, results.effect(column))


def _alone(data: Dataset, column: str) -> Dataset:
    """Keep the column's own terms. One that is only in interactions gets its factors instead."""
    terms = [term for term in data.recipe.terms if {f.column for f in term} == {column}]
    factors = (f for term in data.recipe.terms for f in term if f.column == column)
    terms = terms or [(factor,) for factor in dict.fromkeys(factors)]
    features = expand(data.table, terms, data.levels)
    design = design_matrix(features, {column: data.training_values(column)})
    z_scores = Scaling.standardize(design)
    return replace(
        data,
        recipe=replace(data.recipe, terms=tuple(terms), standardize=True),
        features=features,
        z_scores=z_scores,
        scaling=z_scores,
        train=replace(data.train, design=design),
        test=None,
    )


def _read_off(alone: Dataset, column: str) -> tuple[Array, Fit] | None:
    """Fit by counting, if the features are a dummy for each level but the first."""
    levels = list(levels_of(alone, column).values())
    if len(levels) != len(alone.names):
        return None
    dummies = design_matrix(alone.features, {column: np.array(levels)})[:, 1:]
    counts = cross_table(alone, column, levels)
    if not (np.array_equal(dummies, np.eye(len(levels))[:, 1:]) and counts.any(axis=1).all()):
        return None
    coefficients, fit = fit_counts(counts, alone.names)
    return alone.scaling.from_data_units(coefficients), fit
