"""What the buttons and the form under a private reply do to the weights."""

from typing import ClassVar

from bot.actions.action import WEIGHT, Action
from bot.wording import MINUS, exact
from engine.errors import Refusal
from engine.session import Session

STEP = 0.5
PLACES = {"w1": 1, "w2": 2, "b": 0}  # among the weights


def dials_of(session: Session) -> list[str]:
    """Name the weights that a thumb can move: all of them, or none if there are too many."""
    if session.data.is_softmax or len(session.weights) > len(PLACES):
        return []
    return [name for name, place in PLACES.items() if place < len(session.weights)]


def _place(session: Session, dial: str) -> int:
    if dial not in dials_of(session):
        raise Refusal(
            f"The model has changed since that message, and has no {dial} to set by hand. "
            "/show brings it up."
        )
    return PLACES[dial]


class Nudge(Action, frozen=True):
    """One step of one weight, from wherever it is by then, so that every tap counts."""

    command: ClassVar[str] = "weights"
    is_dial, sets_weights = True, True
    dial: str
    is_up: bool

    def apply(self, session: Session) -> Session:
        place, weights = _place(session, self.dial), session.weights.copy()
        sign = 1 if self.is_up else -1
        room = WEIGHT.high - sign * weights[place]
        if room <= 0:
            limit = exact(sign * WEIGHT.high)
            raise Refusal(f"By hand, {self.dial} stops at {limit}. Move another weight.")
        weights[place] = round(weights[place] + sign * min(STEP, room), 12)
        return session.with_weights(weights)

    def __str__(self) -> str:
        return f"{self.dial} {'+' if self.is_up else MINUS}"


class BiasNudge(Nudge, frozen=True):
    command = "bias"


def nudge(dial: str, is_up: bool) -> Nudge:
    return BiasNudge(dial, is_up) if dial == "b" else Nudge(dial, is_up)


class ExactValues(Action, frozen=True):
    """What was typed into the form. The other weights stay."""

    command: ClassVar[str] = "weights"
    is_dial, sets_weights = True, True
    values: dict[str, float]

    def __post_init__(self) -> None:
        for dial, value in self.values.items():
            WEIGHT.check(dial, value)

    def apply(self, session: Session) -> Session:
        weights = session.weights.copy()
        for dial, value in self.values.items():
            weights[_place(session, dial)] = value
        return session.with_weights(weights)

    def __str__(self) -> str:
        return ", ".join(f"{dial}={exact(value)}" for dial, value in self.values.items())


class ExactBias(ExactValues, frozen=True):
    command = "bias"


def exact_values(typed: dict[str, str]) -> ExactValues:
    """Read a form, where a phone may write a decimal comma. An empty field keeps its weight."""
    values = {}
    for dial, text in typed.items():
        try:
            if text.strip():
                values[dial] = float(text.replace(MINUS, "-").replace(",", "."))
        except ValueError:
            raise Refusal(f"{dial} must be a number, such as -1.5, not “{text}”.") from None
    if not values:
        raise Refusal("The form was empty, so nothing changed. Type a number for a weight.")
    return ExactBias(values) if list(values) == ["b"] else ExactValues(values)
