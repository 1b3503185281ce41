"""Guesses at how long a command takes, which choose where it runs."""

from bot.actions import Action, Bias, ExactFit, LearningRate, Threshold, Train, Weights
from bot.workers.threads import Lane, compute
from engine.session import Session

QUICK_WORK = 20_000_000  # multiplications, in well under a tenth of a second
QUICK_STEPS = 5000
NEWTON_STEPS = 10
DIALS = (Weights, Bias, Threshold, LearningRate)


async def applied(action: Action, session: Session) -> Session:
    return await compute(lambda: action.apply(session), _lane_to_apply(action, session))


def _lane_to_apply(action: Action, session: Session) -> Lane:
    rows = len(session.data.train.labels)
    one_pass = rows * session.weights.size
    match action:
        case Train(epochs=epochs, batch=batch):
            steps = epochs * rows / min(batch or rows, rows)
            is_long = steps > QUICK_STEPS or epochs * one_pass > QUICK_WORK
            return Lane.LONG if is_long else Lane.QUICK
        case ExactFit() if NEWTON_STEPS * session.weights.size * one_pass > QUICK_WORK:
            return Lane.FITS
    return Lane.AT_ONCE if isinstance(action, DIALS) else Lane.QUICK


def lane_to_word(action: Action | None, before: Session) -> Lane:
    if isinstance(action, Train) and action.animate:
        return _lane_to_apply(action, before)  # an animation retraces the training
    return Lane.AT_ONCE if isinstance(action, DIALS) and before.data.is_cloud else Lane.QUICK
