"""The last few fits of one data set, fitted again on the same rows so that they can be compared."""

import itertools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Indices, Mask
from engine.dataset import Dataset, prepare
from engine.errors import Refusal
from engine.exact.fit import exact_fit
from engine.exact.inference import chi_squared_tail, summarise
from engine.exact.likelihood import Patience, unlimited
from engine.exact.penalties import asked_l2
from engine.exact.refits import without_features
from engine.exact.result import Fit
from engine.exact.validation import Validation, cross_validate, deal_folds
from engine.features import references_among
from engine.recipe import Recipe
from engine.session import PastFit, Session
from engine.table import Column, Table
from engine.terms import Term, columns_of

MOST_RIVALS = 4
ROUNDING = 1e-6
NO_RIVAL = "There is no exact fit of these rows and this outcome to compare yet. Run /fit."


class Model(NamedTuple):
    """What tells one fit from another."""

    terms: tuple[Term, ...]
    l2: float = 0.0
    references: tuple[tuple[str, str], ...] = ()  # they change a fit only under a penalty


@dataclass(frozen=True, eq=False)
class Rival:
    """A model on the shared rows. Under a penalty it has no AIC and no shadow."""

    model: Model
    fit: Fit
    weights: int
    aic: float | None
    validation: Validation
    shadow: Array | None  # as much of some fixed noise as its columns can reproduce


class Nesting(NamedTuple):
    """The likelihood-ratio test of a model against one that can do all that it can, and more."""

    smaller: Rival
    larger: Rival
    chi2: float
    df: int
    p_value: float


@dataclass(frozen=True, eq=False)
class Contest:
    rivals: tuple[Rival, ...]  # the one with no terms, then the oldest to the newest
    nestings: tuple[Nesting, ...]
    rows: int
    skipped: tuple[Model, ...]  # they cannot be fitted to the rows now in use

    @property
    def best(self) -> Rival:
        return min(self.rivals, key=lambda rival: round(rival.validation.log_loss, 9))

    @property
    def simplest(self) -> Rival:
        """The smallest model that is within a standard error of the best."""
        best = self.best.validation
        close = [
            rival
            for rival in self.rivals
            if rival.validation.log_loss - best.log_loss
            <= rival.validation.error_against(best) + 1e-9
        ]
        return min(close, key=lambda rival: (rival.weights, rival.validation.log_loss))


def compare(session: Session, patience: Patience = unlimited) -> Contest:
    """Line up the session's fit and its past ones, on those of its training rows that all have."""
    data = session.data
    if np.bincount(data.train.labels).min() < 2:
        raise Refusal(
            "Some outcome has only one training row, so no fit can both learn from it and be "
            "tested on it. Comparing needs at least two rows of each outcome."
        )
    models, skipped = [], []
    shared = np.ones(len(data.train.rows), dtype=bool)
    for model in _distinct(session)[:MOST_RIVALS]:
        complete = shared & _complete(data, model)
        if np.bincount(data.train.labels[complete], minlength=len(data.classes)).min() < 2:
            skipped.append(model)
        else:
            models.append(model)
            shared = complete
    if not models:
        raise Refusal(NO_RIVAL)
    table, labels = _table_of(data, models, shared), data.train.labels[shared]
    folds = deal_folds(labels, data.recipe.seed)
    assert folds is not None
    noise = np.random.default_rng(0).normal(size=len(labels))

    def on_shared_rows(model: Model) -> Dataset:
        recipe = Recipe(
            data.recipe.source,
            target=data.recipe.target,
            terms=model.terms,
            references=references_among(data.table, data.train.rows[shared], model.references),
            standardize=True,
        )
        return prepare(table, recipe)

    rivals: list[Rival] = []
    for model in models:
        try:
            rows = on_shared_rows(model)
            if not rivals:
                bare = without_features(rows, rows.names[1:])
                rivals.append(_rival(bare, Model(()), folds, noise, patience))
            rivals.append(_rival(rows, model, folds, noise, patience))
            del rows  # it can take 160 MB
        except Refusal:
            patience()  # if time is up, that is no fault of this model
            if session.fit and model is models[0]:
                raise
            skipped.append(model)
    if len(rivals) < 2:
        raise Refusal(NO_RIVAL)
    in_order = rivals[0], *reversed(rivals[1:])
    pairs = itertools.permutations(in_order, 2)
    nestings = filter(None, (_nesting(smaller, larger, noise) for smaller, larger in pairs))
    return Contest(in_order, tuple(nestings), len(labels), tuple(skipped))


def _distinct(session: Session) -> list[Model]:
    """Return the models that were fitted to this outcome, newest first, whatever their rows."""
    data, found = session.data, dict[object, Model]()
    own = [PastFit(data.recipe, session.fit)] if session.fit else []

    def question(recipe: Recipe) -> object:
        chosen = recipe.positive if len(data.outcomes) > 2 else None  # two are just swapped
        return recipe.source, recipe.upload, recipe.target, chosen

    for recipe, fit in (*own, *session.past_fits):
        if question(recipe) == question(data.recipe):
            references = recipe.references if fit.method == "l2" else ()
            model = Model(recipe.terms, asked_l2(fit, len(data.classes)), references)
            found.setdefault((frozenset(map(frozenset, model.terms)), model.l2), model)
    return list(found.values())


def _complete(data: Dataset, model: Model) -> Mask:
    gaps = [np.isnan(data.training_values(column)) for column in columns_of(model.terms)]
    return np.asarray(~np.any(gaps, axis=0))


def _table_of(data: Dataset, models: list[Model], shared: Mask) -> Table:
    """Return the columns in use, and a target that is missing in every row but the shared ones."""
    labels = np.full(data.table.rows, np.nan)
    labels[data.train.rows[shared]] = data.train.labels[shared]
    used = (data.table[name] for name in columns_of(t for model in models for t in model.terms))
    return Table((*used, Column(data.recipe.target, labels)))


def _rival(data: Dataset, model: Model, folds: Indices, noise: Array, patience: Patience) -> Rival:
    weights, fit = exact_fit(data, model.l2, patience)
    validation = cross_validate(Session(data, weights, fit=fit), folds, patience)
    summary, design, shadow = summarise(data, fit), data.train.design, None
    if summary.aic is not None:
        kept = [name not in dict(fit.dropped) for name in data.names]
        design = design if all(kept) else design[:, kept]
        shadow = design @ np.linalg.lstsq(design, noise, rcond=0)[0]
    size = summary.slopes + len(data.classes) - 1
    return Rival(model, fit, size, summary.aic, validation, shadow)


def _nesting(smaller: Rival, larger: Rival, noise: Array) -> Nesting | None:
    """Test a nested pair. Names cannot tell which are: `dose` is nested in `C(dose)`.

    What the larger model leaves of the noise is at right angles to all that it can reproduce,
    and to the smaller one's shadow only if it can reproduce the smaller one's columns too.
    """
    if smaller.shadow is None or larger.shadow is None or smaller.weights >= larger.weights:
        return None
    if abs((noise - larger.shadow) @ smaller.shadow) > ROUNDING:
        return None
    chi2 = max(0.0, 2 * (larger.fit.log_likelihood - smaller.fit.log_likelihood))
    freedom = larger.weights - smaller.weights
    return Nesting(smaller, larger, chi2, freedom, chi_squared_tail(chi2, freedom))
