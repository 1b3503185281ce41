"""How long a command may take, from the moment it arrives. Waiting counts."""

import time
from contextvars import ContextVar

TIME_LIMIT_S = 60.0

_deadline: ContextVar[float] = ContextVar("deadline")


def start_clock(limit_s: float = TIME_LIMIT_S) -> None:
    """Set the deadline for this task, and for the tasks and jobs that it starts."""
    _deadline.set(time.monotonic() + limit_s)


def deadline() -> float:
    """Return the `time.monotonic` at which to give up. Outside a command, the clock starts now."""
    return _deadline.get(time.monotonic() + TIME_LIMIT_S)
