"""Facts about the exact fit, written as its report writes them."""

from collections.abc import Callable
from functools import partial

from bot.actions.facts.fact import Fact, require, two_classes
from bot.actions.facts.weights import exp
from bot.wording import escape, named, number, probability, ratios, term_label, three_places
from bot.wording.description import moved_by, points, points_interval
from bot.wording.fit_report import fit_report
from engine.description import describe_column
from engine.errors import listed
from engine.exact.contrast import Results
from engine.exact.crude import crude_results
from engine.exact.inference import Estimate, Summary, estimates, summarise
from engine.exact.marginal import Marginal, marginal_effects
from engine.session import Session

SEPARATIONS = {"none": "no", "quasi": "quasi-complete", "complete": "complete"}
four_digits = partial(number, digits=4)


def _is_best(session: Session) -> bool:
    fit = session.fit
    return bool(fit and fit.converged and fit.method == "maximum-likelihood")


def _summary(session: Session) -> Summary:
    assert session.fit
    return summarise(session.data, session.fit)


def _first(session: Session) -> Estimate:
    """Return the first term's estimate, unless the fit dropped that term."""
    found = [each for each in estimates(session) if each.name == session.data.names[1]]
    require(found)
    return found[0]


def _has_ratio(session: Session) -> bool:
    return two_classes(session) and _first(session).is_odds_ratio


def _has_error(session: Session) -> bool:
    return two_classes(session) and _first(session).standard_error is not None


def _dropped(session: Session) -> str | None:
    if not (session.fit and session.fit.dropped):
        return None
    return listed([named(term_label(session.data, term)) for term, _ in session.fit.dropped], 3)


def _column(session: Session) -> str:
    """Name the column that the report is about, or before a fit the first."""
    about = Results(session, session.fit).about if session.fit else None
    return about.column if about else session.data.columns[0]


def _crude(session: Session) -> Estimate:
    """Return that column's first crude odds ratio."""
    results = crude_results(session, _column(session))
    require(results and results.effects[0].contrasts)
    assert results
    return results.effects[0].contrasts[0].change


def _marginal(session: Session) -> Marginal | None:
    """Return that column's average marginal effect, or its first level's."""
    if session.fit is None:
        return None
    every = marginal_effects(Results(session, session.fit), columns=[_column(session)])
    return every[0] if every else None


def _mean(session: Session, outcome: int) -> float | None:
    spreads = describe_column(session.data, _column(session)).spreads
    return spreads[outcome].mean if spreads else None


def _of_marginal(write: Callable[[Marginal], str]) -> Fact:
    return Fact(lambda s: (found := _marginal(s)) and (write(found) or None), escape, two_classes)


FACTS = {
    "column": Fact(lambda s: s.data.table.short_name(_column(s)), named),
    "negative_mean": Fact(lambda s: _mean(s, 0), number, two_classes),
    "positive_mean": Fact(lambda s: _mean(s, 1), number, two_classes),
    "crude_ratio": Fact(_crude, ratios.odds_ratio, two_classes, lambda crude: exp(crude.log_ratio)),
    "crude_interval": Fact(lambda s: ratios.interval(_crude(s)) or None, needs=two_classes),
    "marginal_effect": Fact(
        _marginal, lambda m: points(m.per_step), two_classes, lambda m: 100 * m.per_step
    ),
    "marginal_step": _of_marginal(moved_by),
    "marginal_interval": _of_marginal(points_interval),
    "step": Fact(lambda s: _first(s).step, ratios.step_size, _has_ratio),
    "step_ratio": Fact(_first, ratios.odds_ratio, _has_ratio, lambda first: exp(first.log_ratio)),
    "interval": Fact(lambda s: ratios.interval(_first(s)) or None, needs=_has_ratio),
    "standard_error": Fact(lambda s: _first(s).standard_error, number, _has_error),
    "p_value": Fact(lambda s: _first(s).p_value, probability, _has_error),
    "separation": Fact(lambda s: s.fit and f"{SEPARATIONS[s.fit.separation]} separation"),
    "report": Fact(lambda s: s.fit and fit_report(s).sentence, escape),
    "dropped": Fact(_dropped),
    "firth_weight": Fact(
        lambda s: _first(s).coefficient, number, lambda s: s.fit and s.fit.method == "firth"
    ),
    "best_weight": Fact(lambda s: _first(s).coefficient, number, _is_best),
    "deviance": Fact(lambda s: _summary(s).deviance, four_digits, _is_best),
    "null_deviance": Fact(lambda s: _summary(s).null_deviance, four_digits, _is_best),
    "aic": Fact(lambda s: _summary(s).aic, four_digits, _is_best),
    "mcfadden": Fact(lambda s: max(_summary(s).mcfadden_r2, 0), three_places, _is_best),
    "test_p_value": Fact(lambda s: _summary(s).p_value, probability, _is_best),
}
