"""The five things that most often make a sound calculation give a wrong conclusion.

A check that takes a `root` of the covariance, from `ordinary_root`, is for an ordinary fit.
"""

from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.dataset import prepare
from engine.exact.contrast import Effect
from engine.exact.fit import exact_fit
from engine.exact.inference import kept_features, weights_root
from engine.exact.likelihood import Likelihood, Patience, unlimited
from engine.exact.result import Caution, TermTest
from engine.exact.splines import Splines
from engine.identifiers import repeated_ids
from engine.model import sigmoid
from engine.session import Session

MOST_COOKS_DISTANCE = 1.0
MOST_INFLATION = 10.0  # GVIF^(1/df)
FEWEST_ROWS_PER_SLOPE = 10.0
CURVATURE_P = 0.01


def find_cautions(
    session: Session, about: Effect | None, patience: Patience = unlimited
) -> tuple[Caution, ...]:
    """Return the cautions that trip."""
    swayed = inflated = bend = None
    if (root := ordinary_root(session)) is not None:
        swayed = influence(session, cooks_distances(session, root))
        inflated = collinearity(main_inflation(session, root, patience))
        is_straight = about and about.form == "number" and about.column in session.data.names
        if about and is_straight and not swayed:  # one far row can fake a bend
            values = session.data.training_values(about.column)
            bend = curved(Splines(session, root, patience).test(about.column, values))
    return tuple(filter(None, [swayed, inflated, *of_any_fit(session), bend]))


def ordinary_root(session: Session) -> Array | None:
    """Return a root of the covariance, if this is an ordinary fit of two classes."""
    fit = session.fit
    if fit is None or fit.method != "maximum-likelihood" or session.data.is_softmax:
        return None
    roots = weights_root(session)
    return None if roots is None else roots[0]


def of_any_fit(session: Session) -> tuple[Caution, ...]:
    return tuple(filter(None, [_few_events(session), _repeated_ids(session)]))


def influence(session: Session, distances: Array) -> Caution | None:
    over = np.flatnonzero(distances > MOST_COOKS_DISTANCE)
    if not len(over):
        return None
    rows = session.data.train.rows[over[np.argsort(-distances[over])]] + 1
    return Caution("influence", float(distances[over].max()), rows=tuple(rows.tolist()))


def collinearity(sizes: dict[str, float]) -> Caution | None:
    over = [column for column, size in sizes.items() if size > MOST_INFLATION]
    return Caution("collinearity", sizes[over[0]], tuple(over)) if over else None


def curved(test: TermTest | None) -> Caution | None:
    if test is None or test.p_value >= CURVATURE_P:
        return None
    return Caution("curvature", test.p_value, (test.term,))


def _few_events(session: Session) -> Caution | None:
    rows = rows_per_slope(session)
    return Caution("few-events", rows) if rows < FEWEST_ROWS_PER_SLOPE else None


def _repeated_ids(session: Session) -> Caution | None:
    data = session.data
    for column, ids in repeated_ids(data.table, data.train.rows):
        if column.name != data.recipe.target:
            return Caution("repeated-ids", ids, (column.name,))
    return None


def rows_per_slope(session: Session) -> float:
    """Return the rows of the rarest class for each weight but the intercept."""
    slopes = len(kept_features(session))
    return int(np.bincount(session.data.train.labels).min()) / slopes if slopes else np.inf


def cooks_distances(session: Session, root: Array) -> Array:
    """Return how far the weights would move without each training row, as R's cooks.distance.

    D = r² h / ((1 - h)² × weights), where r is Pearson's residual and h is the leverage.
    """
    train = session.data.train
    variances = Likelihood.of(session.data).score_variances(root)
    margins = train.design @ session.weights * (2 * train.labels - 1)
    missed = sigmoid(-margins)  # |y - p|
    leverage = missed * sigmoid(margins) * variances
    # r² h = (y - p)² × the variance, which stays finite however sure the model is.
    room = np.maximum(1 - leverage, 1e-12)
    return np.asarray(missed**2 * variances / (room**2 * root.shape[1]))


def inflation(session: Session, root: Array, owners: list[str]) -> dict[str, tuple[float, int]]:
    """Return the generalised variance inflation and df of each owner of slopes, as R's car::vif.

    GVIF = det(C) × det(C⁻¹) over the owner's block of the slopes' covariance C.
    """
    kept = kept_features(session)
    slopes = root[[session.data.names.index(feature.name) for feature in kept]]
    slopes = slopes / np.linalg.norm(slopes, axis=1, keepdims=True)
    inverse = np.linalg.inv(np.linalg.qr(slopes.T, mode="r"))  # a root of C⁻¹
    found = {}
    for owner in dict.fromkeys(owners):
        own = np.array(owners) == owner
        sizes = (np.linalg.slogdet(side[own] @ side[own].T)[1] for side in (slopes, inverse))
        found[owner] = float(np.exp(sum(sizes))), int(own.sum())
    return found


def main_effects(session: Session, patience: Patience = unlimited) -> Session:
    """Return the fit of each column as it stands. Powers and products are collinear by design."""
    data = session.data
    plain = all(len(f.parts) == 1 and f.parts[0].power == 1 for f in data.features)
    if plain and len(data.recipe.terms) == len(data.columns):
        return session
    terms = tuple((data.plain_factor(name),) for name in data.columns)
    main = prepare(data.table, replace(data.recipe, terms=terms))
    weights, fit = exact_fit(main, patience=patience)
    return Session(main, weights, fit=fit)


def main_inflation(session: Session, root: Array, patience: Patience) -> dict[str, float]:
    """Return each column's GVIF^(1/df) among the main effects, the largest first."""
    if len(session.data.columns) < 2:
        return {}
    main = main_effects(session, patience)
    roots = root[None] if main is session else weights_root(main)
    if roots is None or not (kept := kept_features(main)):
        return {}
    found = inflation(main, roots[0], [feature.parts[0].column for feature in kept])
    sizes = {column: gvif ** (1 / freedom) for column, (gvif, freedom) in found.items()}
    return dict(sorted(sizes.items(), key=lambda item: -item[1]))
