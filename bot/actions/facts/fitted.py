"""Facts about the exact fit, written as its report writes them."""

from bot.actions.facts.fact import Fact, only_if, require, two_classes
from bot.wording import escape, named, number, probability, ratios, term_label
from bot.wording.fit_report import fit_report
from engine.errors import listed
from engine.exact.inference import Estimate, Summary, estimates, summarise
from engine.exact.result import Fit
from engine.session import Session

SEPARATIONS = {"none": "no ", "quasi": "quasi-complete ", "complete": "complete "}


def _fit(session: Session) -> Fit:
    assert session.fit
    return session.fit


def _summary(session: Session) -> Summary:
    return summarise(session.data, _fit(session))


def _first(session: Session) -> Estimate:
    """Return the first term's estimate, unless the fit dropped that term."""
    found = [each for each in estimates(session) if each.name == session.data.names[1]]
    require(found)
    return found[0]


def _known(value: float | None) -> float:
    require(value is not None)
    return value or 0.0


def _dropped(session: Session) -> str:
    return listed(
        [named(term_label(session.data, term)) for term, _ in _fit(session).dropped], most=3
    )


FACTS: dict[str, Fact] = {
    **only_if(
        lambda s: two_classes(s) and _first(s).is_odds_ratio,
        {
            "step": lambda s: ratios.step_size(_first(s).step),
            "step_ratio": lambda s: ratios.odds_ratio(_first(s)),
        },
    ),
    **only_if(
        lambda s: two_classes(s) and _first(s).is_odds_ratio and _first(s).log_interval,
        {"interval": lambda s: ratios.interval(_first(s))},
    ),
    **only_if(
        lambda s: two_classes(s) and _first(s).standard_error is not None,
        {
            "standard_error": lambda s: number(_known(_first(s).standard_error)),
            "p_value": lambda s: probability(_known(_first(s).p_value)),
        },
    ),
    **only_if(
        lambda s: s.fit,
        {
            "separation": lambda s: f"{SEPARATIONS[_fit(s).separation]}separation",
            "report": lambda s: escape(fit_report(s).sentence),
        },
    ),
    **only_if(lambda s: s.fit and s.fit.dropped, {"dropped": _dropped}),
    **only_if(
        lambda s: s.fit and s.fit.method == "firth",
        {"firth_weight": lambda s: number(_first(s).coefficient)},
    ),
    **only_if(
        lambda s: s.fit and s.fit.converged and s.fit.method == "maximum-likelihood",
        {
            "best_weight": lambda s: number(_first(s).coefficient),
            "deviance": lambda s: number(_summary(s).deviance, 4),
            "null_deviance": lambda s: number(_summary(s).null_deviance, 4),
            "aic": lambda s: number(_known(_summary(s).aic), 4),
            "mcfadden": lambda s: f"{max(_summary(s).mcfadden_r2, 0):.3f}",
            "test_p_value": lambda s: probability(_known(_summary(s).p_value)),
        },
    ),
}
