"""Whether each whole term earns its place: R's drop1(test = "LRT")."""

from engine.dataset import Dataset
from engine.exact.refits import Refits
from engine.exact.result import TermTest
from engine.exact.summary import chi_squared_tail
from engine.terms import Term, term_name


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
    powers = {(f.column, f.categorical): f.power for f in other}
    return term != other and all(f.power <= powers.get((f.column, f.categorical), 0) for f in term)


def term_test(refits: Refits, term: Term) -> TermTest | None:
    """Return None if there is no test: under L2, for a redundant term, or when time is up."""
    found = refits.without([f.name for f in refits.session.data.features if f.term == term])
    return TermTest(term_name(term), *found, chi_squared_tail(*found)) if found else None
