"""The five things that most often make a sound calculation give a wrong conclusion.

A check that takes a `root` of the covariance, from `weights_root`, is for an ordinary binary fit.
"""

import itertools
from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.dataset import prepare
from engine.exact.basis import BLOCK_ROWS
from engine.exact.contrast import Effect
from engine.exact.fit import exact_fit
from engine.exact.inference import chi_squared_tail, kept_features, weights_root
from engine.exact.likelihood import Likelihood, Patience, unlimited
from engine.exact.newton import iterates
from engine.exact.result import Caution, TermTest
from engine.identifiers import repeated_ids
from engine.model import sigmoid
from engine.session import Session
from engine.terms import Factor

MOST_COOKS_DISTANCE = 1.0
MOST_INFLATION = 10.0  # GVIF^(1/df)
FEWEST_ROWS_PER_SLOPE = 10.0
CURVATURE_P = 0.01
LEVELLED_OUT = 1e-7  # a decrement: χ² is within this of its final value
NOTHING_NEW = 1e-7  # the share of a spline's column that the model's own columns leave


def find_cautions(
    session: Session, about: Effect | None, patience: Patience = unlimited
) -> tuple[Caution, ...]:
    """Return the cautions that trip."""
    influence = collinearity = bend = None
    fit = session.fit
    is_ordinary = fit and fit.method == "maximum-likelihood" and not session.data.is_softmax
    if is_ordinary and (roots := weights_root(session)) is not None:
        influence = _influence(session, roots[0])
        collinearity = _collinearity(session, roots[0], patience)
        if about and about.form == "number" and not influence:  # one far row can fake a bend
            bend = _curvature(session, roots[0], about.column, patience)
    every = influence, collinearity, _few_events(session), _repeated_ids(session), bend
    return tuple(filter(None, every))


def _influence(session: Session, root: Array) -> Caution | None:
    distances = cooks_distances(session, root)
    over = np.flatnonzero(distances > MOST_COOKS_DISTANCE)
    if not len(over):
        return None
    rows = session.data.train.rows[over[np.argsort(-distances[over])]] + 1
    return Caution("influence", float(distances[over].max()), rows=tuple(rows.tolist()))


def _collinearity(session: Session, root: Array, patience: Patience) -> Caution | None:
    found = main_inflation(session, root, patience)
    sizes = {column: gvif ** (1 / freedom) for column, (gvif, freedom) in found.items()}
    over = sorted((c for c in sizes if sizes[c] > MOST_INFLATION), key=lambda c: -sizes[c])
    return Caution("collinearity", sizes[over[0]], tuple(over)) if over else None


def _few_events(session: Session) -> Caution | None:
    rows = rows_per_slope(session)
    return Caution("few-events", rows) if rows < FEWEST_ROWS_PER_SLOPE else None


def _repeated_ids(session: Session) -> Caution | None:
    data = session.data
    for column, ids in repeated_ids(data.table, data.train.rows):
        if column.name != data.recipe.target:
            return Caution("repeated-ids", ids, (column.name,))
    return None


def _curvature(session: Session, root: Array, column: str, patience: Patience) -> Caution | None:
    if column not in session.data.names:  # it is only in an interaction
        return None
    test = curvature(session, root, column, patience)
    if test is None or test.p_value >= CURVATURE_P:
        return None
    return Caution("curvature", test.p_value, (column,))


def rows_per_slope(session: Session) -> float:
    """Return the rows of the rarest class for each weight but the intercept."""
    slopes = len(kept_features(session))
    return int(np.bincount(session.data.train.labels).min()) / slopes if slopes else np.inf


def cooks_distances(session: Session, root: Array) -> Array:
    """Return how far the weights would move without each training row, as R's cooks.distance.

    D = r² h / ((1 - h)² × weights), where r is Pearson's residual and h is the leverage.
    """
    train = session.data.train
    blocks = (
        train.design[at : at + BLOCK_ROWS] @ root for at in range(0, len(train.rows), BLOCK_ROWS)
    )
    variances = np.concatenate([np.vecdot(block, block) for block in blocks])  # of the scores
    margins = train.design @ session.weights * (2 * train.labels - 1)
    missed = sigmoid(-margins)  # |y - p|
    leverage = missed * sigmoid(margins) * variances
    # r² h = (y - p)² × the variance, which stays finite however sure the model is.
    room = np.maximum(1 - leverage, 1e-12)
    return np.asarray(missed**2 * variances / (room**2 * root.shape[1]))


def inflation(session: Session, root: Array) -> dict[str, tuple[float, int]]:
    """Return each column's generalised variance inflation and its df, as R's car::vif.

    GVIF = det(C) × det(C⁻¹) over the column's own block of the slopes' covariance C.
    The session must have only main effects: see `main_effects`.
    """
    kept = kept_features(session)
    slopes = root[[session.data.names.index(feature.name) for feature in kept]]
    slopes = slopes / np.linalg.norm(slopes, axis=1, keepdims=True)
    inverse = np.linalg.inv(np.linalg.qr(slopes.T, mode="r"))  # a root of C⁻¹
    owners = np.array([feature.parts[0].column for feature in kept])
    found = {}
    for column in dict.fromkeys(owners.tolist()):
        own = owners == column
        sizes = (np.linalg.slogdet(side[own] @ side[own].T)[1] for side in (slopes, inverse))
        found[column] = float(np.exp(sum(sizes))), int(own.sum())
    return found


def main_effects(session: Session, patience: Patience = unlimited) -> Session:
    """Return the fit of each column as it stands. Powers and products are collinear by design."""
    data = session.data
    plain = all(len(f.parts) == 1 and f.parts[0].power == 1 for f in data.features)
    if plain and len(data.recipe.terms) == len(data.columns):
        return session
    terms = tuple((Factor(name, categorical=name in data.levels),) for name in data.columns)
    main = prepare(data.table, replace(data.recipe, terms=terms))
    weights, fit = exact_fit(main, patience=patience)
    return Session(main, weights, fit=fit)


def main_inflation(
    session: Session, root: Array, patience: Patience
) -> dict[str, tuple[float, int]]:
    """Return `inflation` in the model of main effects alone. One column has none."""
    if len(session.data.columns) < 2:
        return {}
    main = main_effects(session, patience)
    roots = root[None] if main is session else weights_root(main)
    return {} if roots is None or not kept_features(main) else inflation(main, roots[0])


def curvature(
    session: Session, root: Array, column: str, patience: Patience = unlimited
) -> TermTest | None:
    """Test a natural spline with 3 df against a column's straight term, if it has the values."""
    train, size = session.data.train, root.shape[1]
    bends = _spline_bends(session.data.training_values(column))
    if not bends.size:
        return None
    # On the columns X @ root the information is the identity, so the weights need no solving for.
    design = np.empty((len(bends), size + bends.shape[1]), order="F")
    straight = np.matmul(train.design, root, out=design[:, :size])
    scores = train.design @ session.weights
    variances = sigmoid(scores) * sigmoid(-scores)
    start = (variances * scores) @ straight

    # Keep only what the model's columns cannot already do.
    lengths = np.sqrt(variances @ bends**2)
    bends = (bends - straight @ ((bends.T * variances) @ straight).T) / lengths
    squares, directions = np.linalg.eigh((bends.T * variances) @ bends)
    new = squares > NOTHING_NEW**2
    if not (freedom := int(new.sum())):
        return None
    design[:, size : size + freedom] = bends @ (directions[:, new] / np.sqrt(squares[new]))

    likelihood = Likelihood(design[:, : size + freedom], train.labels, 2, patience)
    start = np.append(start, np.zeros(freedom))
    for reached in iterates(likelihood, start):
        if reached.decrement < LEVELLED_OUT:
            break
    chi2 = max(0.0, 2 * (likelihood.loss(start) - likelihood.loss(reached.weights)))
    return TermTest(column, chi2, freedom, chi_squared_tail(chi2, freedom))


def _spline_bends(values: Array) -> Array:
    """Return the columns that make a straight term a natural cubic spline with knots at thirds."""
    thirds = np.linspace(0, 1, 4)
    knots = np.quantile(values, thirds)
    if len(set(knots.tolist())) < len(knots):  # so many rows are tied that knots coincide
        distinct = np.unique(values)
        if len(distinct) < 3:
            return np.empty((len(values), 0))
        knots = np.quantile(distinct, thirds)
    x, knots = ((v - knots[0]) / (knots[-1] - knots[0]) for v in (values, knots))
    ramps = (np.maximum(x - knot, 0) for knot in knots[:-1])
    cubics = [ramp * ramp * ramp / (1 - knot) for ramp, knot in zip(ramps, knots, strict=False)]
    return np.column_stack([a - b for a, b in itertools.pairwise(cubics)])
