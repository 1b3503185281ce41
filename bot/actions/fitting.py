"""The exact fit, and questions put to a model."""

from dataclasses import replace

from bot.actions.action import L2, SHARE, Action
from bot.wording import exact
from bot.wording.equations import query_answer
from bot.workers.costs import Size
from bot.workers.queue import Cost
from bot.workers.timed_fit import fit_in_time
from engine import query
from engine.dataset import Dataset
from engine.errors import Refusal
from engine.learning import FitOptions
from engine.session import Session


class ExactFit(Action, frozen=True):
    command, by_hand, reports_fit, is_slow = "fit", False, True, True
    l2: float | None = None
    per: str | None = None
    about: str | None = None

    def __post_init__(self) -> None:
        L2.check("l2", self.l2)

    @classmethod
    def as_before(cls, options: FitOptions | None, data: Dataset) -> "ExactFit":
        """Keep those of an earlier fit's options that still apply to these terms."""
        if options is None:
            return cls()
        amounts = set(data.columns) - {*data.levels, *data.groups}
        per = ", ".join(f"{name}={exact(step)}" for name, step in options.per if name in amounts)
        about = options.about if options.about in data.columns else None
        return cls(options.l2 or None, per or None, about)

    def apply(self, session: Session) -> Session:
        return fit_in_time(session, self.l2, self.per, self.about)

    def cost(self, size: Size) -> Cost:
        return size.to_fit()


class Predict(Action, frozen=True):
    command, changes, answers = "predict", False, True
    values: str | None = None
    probability: float | None = None

    def __post_init__(self) -> None:
        SHARE.check("probability", self.probability)

    def apply(self, session: Session) -> Session:
        if self.values is not None and self.probability is None:
            return replace(session, query=query.read_point(session.data, self.values))
        if self.probability is not None and self.values is None:
            return replace(session, query=query.solve_for(session, self.probability))
        example = query.example_values(session.data)
        raise Refusal(f"Give either values, as in /predict values:{example}, or a probability.")

    def note(self, before: Session, after: Session) -> str:
        if self.values is None:
            return query_answer(after, solved=True)
        return query_answer(after, given=query.given_values(after.data, self.values))
