"""Facts about how well a model does, and how least squares does on the same rows."""

import numpy as np

from bot.actions.facts.fact import Fact, plain_columns, require, two_classes
from bot.views.quality import commonest_mistake
from bot.wording import count, loss, named, number, percent, probability, three_places, whole
from engine.arrays import Array
from engine.model import least_squares, sigmoid
from engine.session import Session

MOST_CELLS_FOR_A_LINE = 1_000_000  # keeps least squares instant


def _calibration(session: Session) -> str:
    predicted, observed, sizes = session.metrics.calibration()
    return (
        f"the group with the highest p, of {count(int(sizes[-1]), 'row')}, has a mean p of "
        f"{probability(predicted[-1])} and a real share of {observed[-1]:.3f}"
    )


def _commonest_mistake(session: Session) -> str:
    require(session.metrics.errors)
    matrix = session.metrics.matrix
    cell = commonest_mistake(matrix)
    true, called = (named(session.data.classes[k]) for k in cell)
    return (
        f"the commonest mistake, on {count(int(matrix[cell]), 'row')}, is to call “{true}” "
        f"“{called}”: a false negative for “{true}”, and a false positive for “{called}”"
    )


def _rises(session: Session) -> int:
    """Count the epochs that raised the loss, in a run short enough to be recorded whole."""
    require(len(session.run) == session.epoch + 1)
    return int(np.count_nonzero(np.diff([point.loss for point in session.run]) > 0))


def _has_line(session: Session) -> bool:
    return two_classes(session) and session.data.train.design.size <= MOST_CELLS_FOR_A_LINE


def _line(session: Session) -> Array:
    return least_squares(session.data.train.design, session.data.train.labels)


def _outputs(session: Session) -> Array:
    return session.data.train.design @ _line(session)


def _line_boundary(session: Session) -> float:
    require(plain_columns(session) == 1)
    bias, slope = session.data.scaling.to_data_units(_line(session)).tolist()
    require(slope)
    return float((0.5 - bias) / slope)


FACTS = {
    "loss": Fact(lambda s: s.metrics.log_loss, loss),
    "accuracy": Fact(lambda s: s.metrics.accuracy, percent),
    "right": Fact(lambda s: s.metrics.rows - s.metrics.errors, whole),
    "errors": Fact(lambda s: s.metrics.errors, whole),
    "baseline": Fact(lambda s: s.metrics.baseline, percent),
    "commonest_mistake": Fact(_commonest_mistake),
    "rises": Fact(_rises),
    "log_likelihood": Fact(lambda s: -s.metrics.rows * s.metrics.log_loss, number),
    "test_rows": Fact(lambda s: s.test_metrics and s.test_metrics.rows, whole),
    "test_loss": Fact(lambda s: s.test_metrics and s.test_metrics.log_loss, loss),
    "test_accuracy": Fact(lambda s: s.test_metrics and s.test_metrics.accuracy, percent),
    "tp": Fact(lambda s: s.metrics.confusion.tp, whole, two_classes),
    "fp": Fact(lambda s: s.metrics.confusion.fp, whole, two_classes),
    "tn": Fact(lambda s: s.metrics.confusion.tn, whole, two_classes),
    "fn": Fact(lambda s: s.metrics.confusion.fn, whole, two_classes),
    "flagged": Fact(lambda s: s.metrics.predictions.sum(), whole, two_classes),
    "precision": Fact(lambda s: s.metrics.confusion.precision, percent, two_classes),
    "recall": Fact(lambda s: s.metrics.confusion.recall, percent, two_classes),
    "false_positive_rate": Fact(
        lambda s: s.metrics.confusion.false_positive_rate, percent, two_classes
    ),
    "auc": Fact(lambda s: s.metrics.auc, three_places, two_classes),
    "average_precision": Fact(lambda s: s.metrics.average_precision, three_places, two_classes),
    "calibration": Fact(_calibration, needs=two_classes),
    "line_boundary": Fact(_line_boundary, number, _has_line),
    "line_lowest": Fact(lambda s: round(_outputs(s).min(), 9), number, _has_line),
    "line_highest": Fact(lambda s: _outputs(s).max(), number, _has_line),
    "line_lowest_squashed": Fact(lambda s: sigmoid(_outputs(s).min()), probability, _has_line),
    "line_right": Fact(
        lambda s: np.sum((_outputs(s) >= 0.5) == s.metrics.labels), whole, _has_line
    ),
    "lowest_p": Fact(lambda s: sigmoid(s.metrics.scores.min()), probability, _has_line),
}
