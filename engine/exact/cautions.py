"""The five things that most often make a sound calculation give a wrong conclusion."""

import numpy as np

from engine.arrays import Array
from engine.exact import checks
from engine.exact.contrast import Effect
from engine.exact.inference import weights_root
from engine.exact.likelihood import Patience, unlimited
from engine.exact.result import Caution
from engine.identifiers import repeated_ids
from engine.session import Session

MOST_COOKS_DISTANCE = 1.0
MOST_INFLATION = 10.0  # GVIF^(1/df)
FEWEST_ROWS_PER_SLOPE = 10.0
CURVATURE_P = 0.01


def find_cautions(
    session: Session, about: Effect | None, patience: Patience = unlimited
) -> tuple[Caution, ...]:
    """Return the cautions that trip."""
    influence = collinearity = curvature = None
    fit = session.fit
    is_ordinary = fit and fit.method == "maximum-likelihood" and not session.data.is_softmax
    if is_ordinary and (roots := weights_root(session)) is not None:
        influence = _influence(session, roots[0])
        collinearity = _collinearity(session, roots[0], patience)
        if about and about.form == "number" and not influence:  # one far row can fake a bend
            curvature = _curvature(session, roots[0], about.column, patience)
    every = influence, collinearity, _few_events(session), _repeated_ids(session), curvature
    return tuple(filter(None, every))


def _influence(session: Session, root: Array) -> Caution | None:
    distances = checks.cooks_distances(session, root)
    over = np.flatnonzero(distances > MOST_COOKS_DISTANCE)
    if not len(over):
        return None
    rows = session.data.train.rows[over[np.argsort(-distances[over])]] + 1
    return Caution("influence", float(distances[over].max()), rows=tuple(rows.tolist()))


def _collinearity(session: Session, root: Array, patience: Patience) -> Caution | None:
    found = checks.main_inflation(session, root, patience)
    sizes = {column: gvif ** (1 / freedom) for column, (gvif, freedom) in found.items()}
    over = sorted((c for c in sizes if sizes[c] > MOST_INFLATION), key=lambda c: -sizes[c])
    return Caution("collinearity", sizes[over[0]], tuple(over)) if over else None


def _few_events(session: Session) -> Caution | None:
    rows = checks.rows_per_slope(session)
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
    test = checks.curvature(session, root, column, patience)
    if test is None or test.p_value >= CURVATURE_P:
        return None
    return Caution("curvature", test.p_value, (column,))
