"""Facts about the exact fit."""

from collections.abc import Callable

import numpy as np

from bot.teaching.facts.fact import Fact, name, only_if, require, two_classes
from bot.wording import exact, number, odds, probability
from engine.errors import listed
from engine.exact.inference import Estimate, estimates
from engine.exact.result import Fit
from engine.session import Session

SEPARATIONS = {"none": "no", "quasi": "quasi-complete", "complete": "complete"}


def _fit(session: Session) -> Fit:
    assert session.fit
    return session.fit


def _is_ordinary(session: Session) -> bool:
    fit = session.fit
    return fit is not None and fit.converged and fit.method == "maximum-likelihood"


def _first(session: Session) -> Estimate:
    """Return the first term's estimate, unless the fit dropped that term."""
    found = [each for each in estimates(session) if each.name == session.data.names[1]]
    require(found)
    return found[0]


def _inferred(
    part: Callable[[Estimate], float | None], write: Callable[[float], str], per_step: bool = False
) -> Fact:
    def fact(session: Session) -> str:
        estimate = _first(session)
        value = part(estimate)
        require(value is not None)
        return write((value or 0.0) * (estimate.step if per_step else 1))

    return fact


def _deviance(session: Session) -> float:
    return -2 * _fit(session).log_likelihood


def _null_deviance(session: Session) -> float:
    sizes = np.bincount(session.data.train.labels)
    return float(-2 * sizes @ np.log(sizes / sizes.sum()))


def _dropped(session: Session) -> str:
    dropped = _fit(session).dropped
    require(dropped)
    return listed([name(term) for term, _ in dropped], most=3)


def _firth_weight(session: Session) -> str:
    require(_fit(session).method == "firth")
    return number(_first(session).coefficient)


def _report(session: Session) -> str:
    from bot.replies.fit_report import report_sentence

    return report_sentence(session)


FACTS: dict[str, Fact] = {
    **only_if(
        two_classes,
        {
            "step": lambda s: exact(_first(s).step),
            "step_ratio": _inferred(lambda e: e.coefficient, odds, per_step=True),
            "ratio_low": _inferred(lambda e: e.low, odds, per_step=True),
            "ratio_high": _inferred(lambda e: e.high, odds, per_step=True),
            "standard_error": _inferred(lambda e: e.standard_error, number),
            "p_value": _inferred(lambda e: e.p_value, probability),
        },
    ),
    **only_if(
        lambda s: s.fit,
        {
            "separation": lambda s: f"{SEPARATIONS[_fit(s).separation]} separation",
            "dropped": _dropped,
            "firth_weight": _firth_weight,
            "report": _report,
        },
    ),
    **only_if(
        _is_ordinary,
        {
            "best_weight": lambda s: number(_first(s).coefficient),
            "deviance": lambda s: number(_deviance(s)),
            "null_deviance": lambda s: number(_null_deviance(s)),
            "aic": lambda s: number(_deviance(s) + 2 * len(estimates(s))),
            "mcfadden": lambda s: f"{1 - _deviance(s) / _null_deviance(s):.3f}",
        },
    ),
}
