"""What a fact is, and the conditions that facts and quiz questions share."""

from collections.abc import Callable
from typing import Any, NamedTuple

from bot.wording import percent
from engine.session import Session


class Unsuited(Exception):
    """This model has no such number, or does not make a fair question."""


def require(condition: object) -> None:
    if not condition:
        raise Unsuited


class Fact(NamedTuple):
    """A number or some words about a model. Asking a model that has none raises Unsuited."""

    find: Callable[[Session], Any]  # None if the model has none
    write: Callable[[Any], str] = str
    needs: Callable[[Session], object] = lambda _: True  # which models it suits
    as_number: Callable[[Any], float] = float  # where `write` takes more than the number

    @property
    def is_percentage(self) -> bool:
        """Whether the value is a share, so that 0.8 is written 80%."""
        return self.write is percent

    def value(self, session: Session) -> float | str:
        found = self._found(session)
        return found if isinstance(found, str) else self.as_number(found)

    def text(self, session: Session) -> str:
        return self.write(self._found(session))

    def _found(self, session: Session) -> Any:
        found = self.find(session) if self.needs(session) else None
        require(found is not None)
        return found


def two_classes(session: Session) -> bool:
    return not session.data.is_softmax


def cloud(session: Session) -> bool:
    return session.data.is_cloud


def plain_columns(session: Session) -> int:
    """Return the number of terms if each is simply a numeric column, or else 0."""
    data = session.data
    return len(data.columns) if two_classes(session) and data.names[1:] == data.columns else 0
