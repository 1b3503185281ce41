"""The exact fit, against the clock."""

import time
from dataclasses import replace

from engine.errors import Refusal
from engine.exact.fit import exact_fit
from engine.exact.steps import read_steps
from engine.session import Session

TIME_LIMIT_S = 60.0


def fit_in_time(session: Session, l2: float | None, per: str | None, about: str | None) -> Session:
    """Return the session at its best weights, or refuse once the time limit has passed."""
    deadline = time.monotonic() + TIME_LIMIT_S

    def seconds_left() -> float:
        left = deadline - time.monotonic()
        if left <= 0:
            raise Refusal(
                f"The fit was stopped at the limit of {TIME_LIMIT_S:g} seconds, and the model is "
                "as it was. Try fewer terms with /features, fewer classes or fewer rows."
            )
        return left

    steps = read_steps(session.data, per) if per and per.strip() else ()
    weights, fit = exact_fit(session.data, float(l2 or 0), seconds_left)
    return session.with_weights(weights, replace(fit, per=steps) if steps else fit)
