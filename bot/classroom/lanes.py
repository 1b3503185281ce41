"""What each action costs, which chooses where it waits and runs."""

from bot import actions
from bot.actions import Action
from bot.workers.costs import Size
from bot.workers.queue import Cost
from bot.workers.threads import compute
from engine.session import Session

DIALS = (actions.Weights, actions.Bias, actions.Threshold, actions.LearningRate)


def cost_of(action: Action | None, size: Size) -> Cost:
    match action:
        case actions.Train(epochs=epochs, batch=batch):
            return size.to_train(epochs, batch)
        case actions.Features():
            return Cost(size.to_fit().seconds, size.at_most().to_look().memory)
        case actions.ExactFit() | actions.DataChange() | actions.Target():  # these may refit
            return size.to_fit()
    return size.to_look()


def is_instant(action: Action | None, session: Session) -> bool:
    """Whether it is so little work that the trip to a thread would cost as much."""
    return isinstance(action, DIALS) and session.data.is_cloud


async def applied(action: Action, session: Session) -> Session:
    if is_instant(action, session):
        return action.apply(session)
    return await compute(lambda: action.apply(session), cost_of(action, Size.of(session)))
