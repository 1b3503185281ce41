"""What an exact fit knows besides its weights."""

from dataclasses import dataclass
from typing import Literal

Method = Literal["maximum-likelihood", "firth", "l2"]
Separation = Literal["none", "quasi", "complete"]
CautionCode = Literal["influence", "collinearity", "few-events", "repeated-ids", "curvature"]


@dataclass(frozen=True)
class Profile:
    """What Firth's penalised likelihood says about one weight, in the data's units."""

    low: float  # the ends of the 95% profile interval
    high: float
    p_value: float  # of the penalised likelihood-ratio test against 0


@dataclass(frozen=True)
class TermTest:
    """The likelihood-ratio test of the model against the same model without one term."""

    term: str
    chi2: float
    df: int
    p_value: float


@dataclass(frozen=True)
class Caution:
    """A check that has tripped."""

    code: CautionCode
    figure: float  # the worst that the check found
    columns: tuple[str, ...] = ()
    rows: tuple[int, ...] = ()  # counted from 1, the worst first


@dataclass(frozen=True)
class Fit:
    """Stored with a session for as long as its weights are the fit's."""

    method: Method
    separation: Separation
    log_likelihood: float  # of the training rows at these weights, without any penalty
    converged: bool = True
    l2: float = 0.0
    dropped: tuple[tuple[str, str], ...] = ()  # (feature, why); its weight is 0
    per: tuple[tuple[str, float], ...] = ()  # (feature, the step that was asked for)
    # In the data's units, one per weight, class after class. Empty if there is no inference.
    # Under softmax, a weight that only a penalty keeps finite has None.
    standard_errors: tuple[float | None, ...] = ()
    # Firth's intervals and p-values, by weight. One that was not worked out has neither.
    profiles: tuple[tuple[str, Profile], ...] = ()
    firth_gain: float = 0.0  # Firth's penalised log-likelihood, less that with no slopes
    separated_rows: int = 0  # how many training rows can be predicted with certainty
    separating_terms: tuple[str, ...] = ()  # the features that do so together
    separated_classes: tuple[tuple[int, int], ...] = ()  # pairs that can be told apart perfectly
    about: str | None = None  # the column that was asked for as the report's subject
    contrast_profiles: tuple[tuple[str, Profile], ...] = ()  # like `profiles`, by `Pair.key`
    term_tests: tuple[TermTest, ...] = ()  # those that have been worked out
    cautions: tuple[Caution, ...] | None = None  # None until the checks have been made
