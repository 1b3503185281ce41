"""An exact fit done again, after its rows or its outcome have changed."""

from bot.timed_fit import fit_in_time
from engine.errors import Refusal
from engine.learning import FitOptions
from engine.session import Session


def fit_again(session: Session, options: FitOptions) -> Session:
    """Fit with the options that still apply. If no fit can be had, the session stays as it is."""
    data = session.data
    per = ", ".join(f"{name}={step!r}" for name, step in options.per if name in data.columns)
    about = options.about if options.about in data.columns else None
    try:
        return fit_in_time(session, options.l2, per, about)
    except Refusal:
        return session
