"""The live numbers that a text can quote, as in "the log-loss is {loss}"."""

from collections.abc import Mapping

from bot.actions.facts import data, fitted, performance, weights
from bot.actions.facts.fact import Unsuited
from engine.session import Session

__all__ = ["FACTS", "Unsuited", "fill"]

FACTS = data.FACTS | weights.FACTS | performance.FACTS | fitted.FACTS


class _Facts:
    """Works out only what a text asks for: {loss}, or {before.loss} for another model."""

    def __init__(self, session: Session, extras: Mapping[str, "str | _Facts"]) -> None:
        self.session, self.extras = session, extras

    def __getitem__(self, name: str) -> "str | _Facts":
        return self.extras[name] if name in self.extras else FACTS[name](self.session)

    __getattr__ = __getitem__


def fill(
    text: str, session: Session, values: Mapping[str, str] | None = None, **others: Session
) -> str:
    """Replace each {name}. Raises Unsuited if the model has no such number."""
    models = {name: _Facts(other, {}) for name, other in others.items()}
    return text.strip().format_map(_Facts(session, {**models, **(values or {})}))
