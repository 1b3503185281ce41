"""Every check of a fit with its figure, whether or not it trips."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Indices
from engine.exact import cautions
from engine.exact.inference import chi_squared_tail, kept_features
from engine.exact.likelihood import Patience, unlimited
from engine.exact.result import Caution, TermTest
from engine.exact.splines import Splines
from engine.metrics import Metrics
from engine.model import sigmoid
from engine.session import Session
from engine.terms import term_name

LISTED_ROWS = 10
GROUPS = 10
MISFIT_P = 0.05


class SwayingRow(NamedTuple):
    row: int  # counted from 1
    distance: float  # Cook's
    label: int
    probability: float  # of class 1


@dataclass(frozen=True, eq=False)
class Grouped:
    """The Hosmer-Lemeshow test: rows of class 1 against those expected, in groups by p."""

    sizes: Indices
    observed: Array
    expected: Array
    test: TermTest

    @property
    def largest_gap(self) -> float:
        """How far any group's share of class 1 is from its mean p."""
        return float((abs(self.observed - self.expected) / self.sizes).max())


@dataclass(frozen=True, eq=False)
class Checks:
    """Only an ordinary two-class fit has more than the first three."""

    tripped: tuple[Caution, ...]
    rows_per_slope: float
    is_ordinary: bool = False
    swaying: tuple[SwayingRow, ...] = ()  # the worst first, as in the next two
    inflation: tuple[tuple[str, float], ...] = ()  # GVIF^(1/df), among the main effects
    bends: tuple[TermTest, ...] = ()
    grouped: Grouped | None = None


def check(session: Session, patience: Patience = unlimited) -> Checks:
    """Check the session's fit on its training rows."""
    general = cautions.of_any_fit(session)
    if (root := cautions.ordinary_root(session)) is None:
        return Checks(general, cautions.rows_per_slope(session))
    distances = cautions.cooks_distances(session, root)
    inflation = cautions.main_inflation(session, root, patience)
    bends = spline_tests(session, root, patience)
    influence = cautions.influence(session, distances)
    curved = [] if influence else map(cautions.curved, bends)  # one far row can fake a bend
    return Checks(
        tuple(filter(None, [influence, cautions.collinearity(inflation), *general, *curved])),
        cautions.rows_per_slope(session),
        is_ordinary=True,
        swaying=most_swaying(session, distances),
        inflation=tuple(inflation.items()),
        bends=bends,
        grouped=hosmer_lemeshow(session.metrics, root.shape[1]),
    )


def most_swaying(session: Session, distances: Array) -> tuple[SwayingRow, ...]:
    train, worst = session.data.train, np.argsort(-distances, kind="stable")[:LISTED_ROWS]
    chances = sigmoid(session.metrics.scores[worst])
    columns = train.rows[worst] + 1, distances[worst], train.labels[worst], chances
    return tuple(map(SwayingRow._make, zip(*(c.tolist() for c in columns), strict=True)))


def spline_tests(session: Session, root: Array, patience: Patience) -> tuple[TermTest, ...]:
    """Test each number or logarithm that is a term by itself."""
    data, splines = session.data, Splines(session, root, patience)
    alone = [feature.parts[0] for feature in kept_features(session) if len(feature.parts) == 1]
    numbers = [part for part in alone if part.is_plain or (part.log and part.power == 1)]
    found = (splines.test(n.name, n.evaluate(data.training_values(n.column))) for n in numbers)
    tests = filter(None, found)
    return tuple(sorted(tests, key=lambda test: (test.p_value, -test.chi2)))


def term_inflation(session: Session) -> dict[str, tuple[float, int]]:
    """Return each term's GVIF and df, as R's car::vif. It takes an ordinary fit of two terms."""
    terms = [term_name(feature.term) for feature in kept_features(session)]
    if len(set(terms)) < 2 or (root := cautions.ordinary_root(session)) is None:
        return {}
    return cautions.inflation(session, root, terms)


def hosmer_lemeshow(metrics: Metrics, weights: int) -> Grouped | None:
    """Cut the rows at the tenths of p, as R's hoslem.test, and sum (O - E)² / E over both classes.

    There is no test if the model has a weight for each distinct p, so that it cannot miss.
    """
    chances = sigmoid(metrics.scores.round(11))  # equal rows must not part over a last digit
    ordered = np.sort(chances)
    if np.count_nonzero(np.diff(ordered)) < weights:
        return None
    cuts = np.unique(np.quantile(ordered, np.arange(GROUPS + 1) / GROUPS))[1:-1]
    groups = np.searchsorted(cuts, chances)
    sizes = np.bincount(groups)
    used = sizes > 0
    observed, expected, others = (
        np.bincount(groups, values)[used].astype(float)
        for values in (metrics.labels, chances, sigmoid(-metrics.scores))
    )
    if (freedom := len(observed) - 2) < 1:
        return None
    variances = np.maximum(expected * others / sizes[used], 1e-12)
    chi2 = float(((observed - expected) ** 2 / variances).sum())
    test = TermTest("Hosmer–Lemeshow", chi2, freedom, chi_squared_tail(chi2, freedom))
    return Grouped(sizes[used], observed, expected, test)
