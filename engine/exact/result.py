"""What an exact fit knows besides its weights."""

from dataclasses import dataclass
from typing import Literal

Separation = Literal["none", "quasi", "complete"]


@dataclass(frozen=True)
class Fit:
    """Stored with a session for as long as its weights are the fit's."""

    method: Literal["maximum-likelihood", "firth", "l2"]
    separation: Separation
    log_likelihood: float
    converged: bool = True
    l2: float = 0.0
    dropped: tuple[tuple[str, str], ...] = ()  # (feature, why); its weight is 0
    per: tuple[tuple[str, float], ...] = ()  # (feature, the step that its odds ratio is for)
