"""model.json: the model alone, so that equal states give equal files."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from engine.arrays import Array
from engine.exact.checks import term_inflation
from engine.exact.contrast import Results
from engine.exact.crude import Crude, crude_fits
from engine.exact.inference import Estimate, estimates, kept_features
from engine.exact.marginal import marginal_effects
from engine.features import INTERCEPT
from engine.metrics import Metrics
from engine.session import Session

Named = tuple[str, str, float | None]  # a class, a weight's name and a value


def model_json(session: Session, revision: int, crude: Sequence[Crude] = ()) -> bytes:
    """`crude` saves making the crude fits again, for a caller that has them."""
    data, recipe = session.data, session.data.recipe
    model = {
        "revision": revision,
        "dataset": recipe.source,
        "noise": recipe.noise,
        "seed": recipe.seed,
        "learning_rate": session.learning_rate,
        "threshold": session.threshold,
        "epoch": session.epoch,
        "surface": session.surface,
        "rows": len(data.train.rows),
        "outcome": data.outcome,
        "coefficients": _weights(session, session.coefficients),
        "standardized_coefficients": _weights(session, session.standardized_coefficients),
        **_metrics(session.metrics),
        "test": _metrics(session.test_metrics) if session.test_metrics else None,
        "fit": _fit(session, crude),
    }
    return (json.dumps(model, indent=2, ensure_ascii=False) + "\n").encode()


def kept_names(session: Session) -> list[str]:
    """Return the intercept and every feature that a fit has not dropped."""
    return [INTERCEPT, *(feature.name for feature in kept_features(session))]


def _weights(session: Session, weights: Array) -> object:
    places = [session.data.names.index(name) for name in kept_names(session)]
    return _by_term(session, (weights[places].T.ravel() + 0.0).tolist())


def _by_term(session: Session, values: Iterable[object]) -> object:
    """Name values that come class after class."""
    names, remaining = kept_names(session), iter(values)
    if not session.data.is_softmax:
        return dict(zip(names, remaining, strict=True))
    return {key: {name: next(remaining) for name in names} for key in session.data.outcomes[1:]}


def _metrics(metrics: Metrics) -> dict[str, object]:
    two_classes = metrics.scores.ndim == 1
    return {
        "log_loss": metrics.log_loss,
        "accuracy": metrics.accuracy,
        "auc": metrics.auc if two_classes else None,
        "confusion": metrics.confusion._asdict() if two_classes else None,
    }


def _fit(session: Session, crude: Sequence[Crude]) -> dict[str, object] | None:
    if (fit := session.fit) is None:
        return None
    terms = estimates(session) if fit.standard_errors else []
    marginals = marginal_effects(Results(session, fit), errors=False, only_slopes=True)
    return {
        "method": fit.method,
        "separation": fit.separation,
        "log_likelihood": fit.log_likelihood,
        "converged": fit.converged,
        "l2": fit.l2,
        "standard_errors": _by_term(session, (t.standard_error for t in terms)) if terms else None,
        "p_values": _by_term(session, (t.p_value for t in terms)) if terms else None,
        "intervals": _by_term(session, map(_interval, terms)) if terms else None,
        "term_tests": {
            t.term: {"chi2": t.chi2, "df": t.df, "p": t.p_value} for t in fit.term_tests
        },
        "cautions": None if fit.cautions is None else [caution.code for caution in fit.cautions],
        "crude": _by_outcome(session, _crude_weights(crude or crude_fits(session))),
        "vif": {term: gvif for term, (gvif, _) in term_inflation(session).items()} or None,
        "auc_interval": None if session.data.is_softmax else session.metrics.auc_interval,
        "marginal_effects": _by_outcome(
            session, ((m.outcome, m.name, m.change) for m in marginals)
        ),
    }


def _crude_weights(fits: Sequence[Crude]) -> Iterator[Named]:
    """Under softmax, a weight that lacks an error where others have one is infinite."""
    for crude in fits:
        has_errors = crude.fit and crude.fit.standard_errors
        for weight in crude.weights:
            is_infinite = has_errors and weight.standard_error is None
            yield weight.outcome, weight.name, None if is_infinite else weight.coefficient + 0.0


def _by_outcome(session: Session, values: Iterable[Named]) -> object:
    data, found = session.data, defaultdict[str, dict[str, float | None]](dict)
    for outcome, name, value in values:
        found[outcome][name] = value
    if not data.is_softmax:
        return found[data.classes[1]]
    keys = zip(data.outcomes, data.classes, strict=True)
    return {key: found[outcome] for key, outcome in keys if outcome in found}


def _interval(estimate: Estimate) -> list[float] | None:
    return None if estimate.low is None or estimate.high is None else [estimate.low, estimate.high]
