"""A polynomial in two columns is a surface. Its boundary says more than any odds ratio could."""

from engine.session import Session


def is_about_a_surface(session: Session) -> bool:
    """Whether a fit bends in two numeric columns, and nobody asked about just one of them.

    An ordinary fit must bend in both. With a penalty, the boundary is the point of any bend.
    """
    data, fit = session.data, session.fit
    if fit is None or fit.about or fit.per:
        return False
    if len(data.columns) != 2 or data.levels or data.conditions:
        return False
    raised = {factor.column for term in data.recipe.terms for factor in term if factor.power > 1}
    interact = any(len({factor.column for factor in term}) > 1 for term in data.recipe.terms)
    return bool(raised) if fit.method == "l2" else len(raised) == 2 and interact


def degree(session: Session) -> int:
    return max(sum(factor.power for factor in term) for term in session.data.recipe.terms)
