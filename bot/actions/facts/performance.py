"""Facts about how well a model does, and how least squares does on the same rows."""

import numpy as np

from bot.actions.facts.fact import Fact, only_if, plain_columns, require, two_classes
from bot.wording import count, loss, named, number, percent, probability
from engine.arrays import Array
from engine.metrics import Metrics
from engine.model import least_squares, sigmoid
from engine.session import Session

MOST_CELLS_FOR_A_LINE = 1_000_000  # keeps least squares instant


def _test(session: Session) -> Metrics:
    assert session.test_metrics
    return session.test_metrics


def _precision(session: Session) -> str:
    precision = session.metrics.confusion.precision
    require(precision is not None)
    return percent(precision or 0)


def _calibration(session: Session) -> str:
    predicted, observed, sizes = session.metrics.calibration()
    return (
        f"the group with the highest p, of {count(int(sizes[-1]), 'row')}, has a mean p of "
        f"{probability(predicted[-1])} and a real share of {observed[-1]:.3f}"
    )


def _commonest_mistake(session: Session) -> str:
    matrix = session.metrics.matrix
    mistakes = matrix - np.diag(matrix.diagonal())
    require(mistakes.any())
    true, called = (named(session.data.classes[k]) for k in divmod(mistakes.argmax(), len(matrix)))
    return (
        f"the commonest mistake, on {count(int(mistakes.max()), 'row')}, is to call “{true}” "
        f"“{called}”: a false negative for “{true}”, and a false positive for “{called}”"
    )


def _rises(session: Session) -> str:
    """Count the epochs that raised the loss, in a run short enough to be recorded whole."""
    require(len(session.run) == session.epoch + 1)
    return str(np.count_nonzero(np.diff([point.loss for point in session.run]) > 0))


def _line(session: Session) -> Array:
    return least_squares(session.data.train.design, session.data.train.labels)


def _outputs(session: Session) -> Array:
    return session.data.train.design @ _line(session)


def _line_boundary(session: Session) -> str:
    require(plain_columns(session) == 1)
    bias, slope = session.data.scaling.to_data_units(_line(session)).tolist()
    require(slope)
    return number((0.5 - bias) / slope)


FACTS: dict[str, Fact] = {
    "loss": lambda s: loss(s.metrics.log_loss),
    "accuracy": lambda s: percent(s.metrics.accuracy),
    "right": lambda s: f"{s.metrics.rows - s.metrics.errors:,}",
    "errors": lambda s: f"{s.metrics.errors:,}",
    "baseline": lambda s: percent(s.metrics.baseline),
    "commonest_mistake": _commonest_mistake,
    "rises": _rises,
    "log_likelihood": lambda s: number(-s.metrics.rows * s.metrics.log_loss),
    **only_if(
        lambda s: s.data.test,
        {
            "test_rows": lambda s: f"{_test(s).rows:,}",
            "test_loss": lambda s: loss(_test(s).log_loss),
            "test_accuracy": lambda s: percent(_test(s).accuracy),
        },
    ),
    **only_if(
        two_classes,
        {
            "tp": lambda s: f"{s.metrics.confusion.tp:,}",
            "fp": lambda s: f"{s.metrics.confusion.fp:,}",
            "tn": lambda s: f"{s.metrics.confusion.tn:,}",
            "fn": lambda s: f"{s.metrics.confusion.fn:,}",
            "flagged": lambda s: f"{s.metrics.predictions.sum():,}",
            "precision": _precision,
            "recall": lambda s: percent(s.metrics.confusion.recall),
            "false_positive_rate": lambda s: percent(s.metrics.confusion.false_positive_rate),
            "auc": lambda s: f"{s.metrics.auc:.3f}",
            "average_precision": lambda s: f"{s.metrics.average_precision:.3f}",
            "calibration": _calibration,
        },
    ),
    **only_if(
        lambda s: two_classes(s) and s.data.train.design.size <= MOST_CELLS_FOR_A_LINE,
        {
            "line_boundary": _line_boundary,
            "line_lowest": lambda s: number(round(_outputs(s).min(), 9)),
            "line_highest": lambda s: number(_outputs(s).max()),
            "line_lowest_squashed": lambda s: probability(float(sigmoid(_outputs(s).min()))),
            "line_right": lambda s: f"{((_outputs(s) >= 0.5) == s.data.train.labels).sum():,}",
            "lowest_p": lambda s: probability(float(sigmoid(s.metrics.scores.min()))),
        },
    ),
}
