"""The slow half of a report: the tests, profiles and checks that need the model fitted again.

They are stored with the fit, so that wording it or drawing it later costs next to nothing.
"""

from contextlib import suppress
from dataclasses import replace

from engine.dataset import Dataset
from engine.errors import Refusal, fold, listed, pick
from engine.exact.cautions import find_cautions
from engine.exact.contrast import Effect, Results
from engine.exact.inference import chi_squared_tail
from engine.exact.likelihood import Patience, unlimited
from engine.exact.refits import Refits, with_profiles
from engine.exact.result import Fit, Profile, TermTest
from engine.session import Session
from engine.terms import Term, term_name

MOST_OTHER_PROFILES = 24  # contrasts in the picture, beyond those in the sentence


def read_about(data: Dataset, typed: str) -> str:
    """Return the model's column that was typed."""
    known = {fold(str(f)): f.column for term in data.recipe.terms for f in term}
    known |= {fold(name): name for name in [*data.table.names, *data.columns]}
    name, choices = known.get(fold(typed)), listed(data.columns, 8, "or")
    if name == data.read_columns[0]:
        raise Refusal(f"{name} is the outcome. about takes a column that predicts it: {choices}.")
    if name and name not in data.columns:
        raise Refusal(
            f"{name} is not in the model. Add it with /features first, or choose {choices}."
        )
    return name or pick("column of the model called", typed, data.columns)


def concluded(session: Session, patience: Patience = unlimited) -> Session:
    """Add what the report on the `about` column needs, for as long as there is time."""
    if session.fit is None:
        return session
    data, about = session.data, Results(session, session.fit).about
    if session.fit.about and (about is None or about.column != session.fit.about):
        _refuse_dropped(data, session.fit, session.fit.about)
    contrasts = about.contrasts if about else ()
    moved = [data.names[place] for c in contrasts for place in c.difference.nonzero()[0]]
    session = with_profiles(session, moved, patience)
    return _with_refits(session, about, terms_about(data, about.column) if about else [], patience)


def completed(session: Session, patience: Patience = unlimited) -> Session:
    """Add every term's test and every weight's profile, for an export."""
    if session.fit is None:
        return session
    about = Results(session, session.fit).about
    session = _with_refits(session, about, droppable(session.data), patience)
    return with_profiles(session, [], patience, everything=True)


def _refuse_dropped(data: Dataset, fit: Fit, column: str) -> None:
    names = {f.name for f in data.features if any(part.column == column for part in f.parts)}
    why = next(why for name, why in fit.dropped if name in names)
    raise Refusal(
        f"{column} gets no weight, because {why}. Choose another column for about, "
        "or change the terms with /features."
    )


def _with_refits(
    session: Session, about: Effect | None, terms: list[Term], patience: Patience
) -> Session:
    fit, refits = session.fit, Refits(session, patience)
    assert fit
    cautions = fit.cautions
    if cautions is None:
        with suppress(Refusal):  # time is up, but the fit itself stands
            cautions = find_cautions(session, about, patience)
    tests, profiles = _tests(refits, fit, terms), _contrast_profiles(refits, fit, about)
    fit = replace(fit, cautions=cautions, term_tests=tests, contrast_profiles=profiles)
    return replace(session, fit=fit)


def _tests(refits: Refits, fit: Fit, terms: list[Term]) -> tuple[TermTest, ...]:
    known = {test.term: test for test in fit.term_tests}
    return tuple(filter(None, (known.get(term_name(t)) or term_test(refits, t) for t in terms)))


def _contrast_profiles(
    refits: Refits, fit: Fit, about: Effect | None
) -> tuple[tuple[str, Profile], ...]:
    """Profile the odds ratios of Firth's fit that are not simply one weight's.

    A fit whose cautions are known has been here before, and keeps what was found then.
    """
    if fit.method != "firth" or about is None or fit.cautions is not None:
        return fit.contrast_profiles
    results, contrasts = Results(refits.session, fit), list(about.contrasts)
    if len(fit.profiles) == len(results.weights):  # the model is small, so there is time for more
        others = [c for e in results.effects if e.column != about.column for c in e.contrasts]
        contrasts += [c for c in others if c.change.name == c.pair.key][:MOST_OTHER_PROFILES]
    found = (
        (c.pair.key, refits.profile(c.difference)) for c in contrasts if c.change.name == c.pair.key
    )
    return tuple((key, profile) for key, profile in found if profile)


def droppable(data: Dataset) -> list[Term]:
    """Return the terms that no interaction contains. Testing a without a:b would mean little."""
    terms = data.recipe.terms
    return [term for term in terms if not any({*term} < {*other} for other in terms)]


def terms_about(data: Dataset, column: str) -> list[Term]:
    """Return the terms whose tests speak of a column.

    Beside a², the test of a depends on where a's zero happens to be, so it is left out.
    """
    terms = [term for term in droppable(data) if any(f.column == column for f in term)]
    return [term for term in terms if not any(_is_lower(term, other) for other in terms)]


def _is_lower(term: Term, other: Term) -> bool:
    powers = {factor.base: factor.power for factor in other}
    return term != other and all(f.power <= powers.get(f.base, 0) for f in term)


def term_test(refits: Refits, term: Term) -> TermTest | None:
    """Test a term as R's drop1 does. There is none under L2, if it is redundant, or out of time."""
    found = refits.without([f.name for f in refits.session.data.features if f.term == term])
    return TermTest(term_name(term), *found, chi_squared_tail(*found)) if found else None
