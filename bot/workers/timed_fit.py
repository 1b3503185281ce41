"""The exact fit and its conclusions, against the clock."""

import time
from dataclasses import replace

from bot.workers.deadline import TIME_LIMIT_S, deadline
from engine.edits import with_recipe
from engine.errors import Refusal
from engine.exact.conclusions import completed, concluded, read_about
from engine.exact.fit import exact_fit
from engine.exact.likelihood import Patience
from engine.exact.steps import read_steps
from engine.session import Session

CONCLUDING_LIMIT_S = 15.0  # of the time limit; /export works out whatever is left


def fit_in_time(session: Session, l2: float | None, per: str | None, about: str | None) -> Session:
    """Return the session at its best weights, or refuse once the time limit has passed."""
    end = deadline()
    if (recipe := session.data.recipe).omit_every_reference:  # a new fit is coded as R's is
        session = with_recipe(session, replace(recipe, omit_every_reference=False))
    steps = read_steps(session.data, per) if per and per.strip() else ()
    column = read_about(session.data, about) if about and about.strip() else None
    weights, fit = exact_fit(session.data, float(l2 or 0), _clock(end))
    fitted = session.with_weights(weights, replace(fit, per=steps, about=column))
    return concluded(fitted, _clock(min(end, time.monotonic() + CONCLUDING_LIMIT_S)))


def completed_in_time(session: Session, spare_s: float = 0.0) -> Session:
    """Add the tests and intervals that /fit left out, as far as the time limit allows."""
    return completed(session, time_left(spare_s))


def time_left(spare_s: float = 0.0) -> Patience:
    """Return the clock for refits that a view needs. It runs out `spare_s` before the limit."""
    return _clock(deadline() - spare_s)


def _clock(end: float) -> Patience:
    def seconds_left() -> float:
        left = end - time.monotonic()
        if left <= 0:
            raise Refusal(
                f"The fit was stopped at the limit of {TIME_LIMIT_S:g} seconds, and the model is "
                "as it was. Try fewer terms with /features, fewer classes or fewer rows."
            )
        return left

    return seconds_left
