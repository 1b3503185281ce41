"""Facts from the checks of a fit, and from its cross-validation."""

from functools import partial

from bot.actions.facts.fact import Fact, Unsuited, require, two_classes
from bot.wording import loss, named, number, percent, probability, three_places, whole
from bot.workers.timed_fit import time_left
from engine.arrays import Array
from engine.exact import cautions
from engine.exact.checks import SwayingRow, hosmer_lemeshow, most_swaying, spline_tests
from engine.exact.inference import kept_features
from engine.exact.result import TermTest
from engine.exact.validation import Validation, cross_validate, deal_folds
from engine.session import Session


def _root(session: Session) -> Array:
    if (root := cautions.ordinary_root(session)) is None:
        raise Unsuited
    return root


def _most_swaying(session: Session) -> SwayingRow:
    return most_swaying(session, cautions.cooks_distances(session, _root(session)))[0]


def _most_inflated(session: Session) -> tuple[str, float]:
    sizes = cautions.main_inflation(session, _root(session), time_left())
    require(sizes)
    return next(iter(sizes.items()))


def _most_curved(session: Session) -> TermTest:
    tests = spline_tests(session, _root(session), time_left())
    require(tests)
    return tests[0]


def _misfit_p(session: Session) -> float | None:
    grouped = hosmer_lemeshow(session.metrics, _root(session).shape[1])
    return None if grouped is None else grouped.test.p_value


def _validation(session: Session) -> Validation:
    folds = deal_folds(session.data.train.labels, session.data.recipe.seed)
    if session.fit is None or folds is None:
        raise Unsuited
    return cross_validate(session, folds, time_left())


def _auc_end(end: int, session: Session) -> float | None:
    interval = session.metrics.auc_interval
    return None if interval is None else interval[end]


FACTS = {
    "auc_low": Fact(partial(_auc_end, 0), three_places, two_classes),
    "auc_high": Fact(partial(_auc_end, 1), three_places, two_classes),
    "rows_per_weight": Fact(cautions.rows_per_slope, number, kept_features),
    "influential_row": Fact(lambda s: _most_swaying(s).row, whole),
    "cooks_distance": Fact(lambda s: _most_swaying(s).distance, number),
    "collinear_column": Fact(lambda s: _most_inflated(s)[0], named),
    "vif": Fact(lambda s: _most_inflated(s)[1], number),
    "curved_term": Fact(lambda s: _most_curved(s).term, named),
    "curvature_p_value": Fact(lambda s: _most_curved(s).p_value, probability),
    "hosmer_lemeshow_p_value": Fact(_misfit_p, probability),
    "cv_loss": Fact(lambda s: _validation(s).log_loss, loss),
    "cv_auc": Fact(lambda s: _validation(s).auc, three_places),
    "cv_accuracy": Fact(lambda s: _validation(s).accuracy, percent),
}
