"""What a fact is, and the wording that facts share."""

from collections.abc import Callable, Mapping

from engine.session import Session

Fact = Callable[[Session], str]


class Unsuited(Exception):
    """This model has no such number, or does not make a fair question."""


def require(condition: object) -> None:
    if not condition:
        raise Unsuited


def only_if(condition: Callable[[Session], object], facts: Mapping[str, Fact]) -> dict[str, Fact]:
    """Limit facts to the models for which they make sense."""

    def limited(fact: Fact) -> Fact:
        def checked(session: Session) -> str:
            require(condition(session))
            return fact(session)

        return checked

    return {name: limited(fact) for name, fact in facts.items()}


def two_classes(session: Session) -> bool:
    return not session.data.is_softmax


def plain_columns(session: Session) -> int:
    """Return the number of terms if each is simply a numeric column, or else 0."""
    data = session.data
    return len(data.columns) if two_classes(session) and data.names[1:] == data.columns else 0
