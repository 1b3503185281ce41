"""The actions that set a model by hand."""

from dataclasses import replace

import numpy as np

from bot.actions.action import COORDINATE, SHARE, WEIGHT, Action
from bot.wording import equals_probability, exact, named
from bot.wording.equations import query_answer
from engine import query
from engine.errors import Refusal
from engine.model import predict, sigmoid
from engine.session import Session


class Weights(Action, frozen=True):
    command, is_dial, sets_weights = "weights", True, True
    w1: float
    w2: float | None = None

    def __post_init__(self) -> None:
        WEIGHT.check("w1", self.w1)
        WEIGHT.check("w2", self.w2)

    def apply(self, session: Session) -> Session:
        session.data.require_two_classes("/weights")
        weights = session.weights.copy()
        weights[1] = self.w1
        if self.w2 is not None:
            if len(weights) < 3:
                raise Refusal("This model has one term, so it has one weight. Leave w2 out.")
            weights[2] = self.w2
        return session.with_weights(weights)


class Bias(Action, frozen=True):
    command, is_dial, sets_weights = "bias", True, True
    value: float

    def __post_init__(self) -> None:
        WEIGHT.check("The bias", self.value)

    def apply(self, session: Session) -> Session:
        session.data.require_two_classes("/bias")
        return session.with_weights(np.append(self.value, session.weights[1:]))


class Threshold(Action, frozen=True):
    command, is_dial = "threshold", True
    value: float

    def __post_init__(self) -> None:
        SHARE.check("The threshold", self.value)

    def apply(self, session: Session) -> Session:
        session.data.require_two_classes("/threshold")
        return replace(session, threshold=float(self.value))

    def note(self, before: Session, after: Session) -> str:
        change = (
            f"Threshold {exact(before.threshold)} → **{exact(after.threshold)}**. "
            "It changes verdicts, not probabilities or log-loss."
        )
        if not after.query:
            return change
        scores = after.scores_at(after.query)
        old, new = (int(predict(scores, session.threshold)[0]) for session in (before, after))
        return (
            f"{change}\nThe query point, at p {equals_probability(float(sigmoid(scores[0])))}, is "
            f"{'still' if old == new else 'now'} predicted **{named(after.data.classes[new])}**."
        )


class Probability(Action, frozen=True):
    command, answers = "probability", True
    x: float
    y: float

    def __post_init__(self) -> None:
        COORDINATE.check("x", self.x)
        COORDINATE.check("y", self.y)

    def apply(self, session: Session) -> Session:
        if not session.data.is_cloud:
            example = query.example_values(session.data)
            raise Refusal(
                f"/probability is for the point clouds. Here, use /predict values:{example}"
            )
        given = {"x": float(self.x), "y": float(self.y)}
        point = tuple((name, given[name]) for name in session.data.columns)
        return replace(session, query=query.checked(session.data, point))

    def note(self, before: Session, after: Session) -> str:
        return query_answer(after)


class ToggleSurface(Action, frozen=True):
    command = "surface"
    visible: bool | None = None

    def apply(self, session: Session) -> Session:
        visible = not session.surface if self.visible is None else self.visible
        if visible:
            session.data.require_two_classes("The surface")
            if len(session.data.columns) != 2 or session.data.levels:
                raise Refusal(
                    "The surface stands over two numeric columns. "
                    "Choose two with /features, or load a cloud such as /dataset name:overlap."
                )
        return replace(session, surface=visible)

    def note(self, before: Session, after: Session) -> str:
        return f"The 3-D surface is **{'on' if after.surface else 'off'}**."


class Reset(Action, frozen=True):
    command, restarts, staff_only = "reset", True, "reset the class model"

    def apply(self, session: Session) -> Session:
        return Session.new()
