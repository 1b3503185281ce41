"""How good a model's predictions are."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Indices
from engine.model import log_loss, predict, sigmoid

Z_95 = 1.959963984540054  # 95% of a normal distribution lies within this many deviations


class Confusion(NamedTuple):
    """True and false positives and negatives. "Positive" means predicted to be class 1."""

    tp: int
    fp: int
    tn: int
    fn: int

    @property
    def precision(self) -> float | None:
        """The share of positive predictions that are right, if there are any."""
        return self.tp / (self.tp + self.fp) if self.tp + self.fp else None

    @property
    def recall(self) -> float:
        """The share of class 1 that is found: the true positive rate."""
        return self.tp / (self.tp + self.fn)

    @property
    def false_positive_rate(self) -> float:
        """The share of class 0 that raises a false alarm."""
        return self.fp / (self.fp + self.tn)


@dataclass(frozen=True, eq=False)
class Metrics:
    """A model's scores on some rows, judged against their true labels."""

    scores: Array
    labels: Indices
    threshold: float

    @cached_property
    def log_loss(self) -> float:
        """The mean log-loss. The threshold plays no part in it."""
        return log_loss(self.scores, self.labels)

    @cached_property
    def predictions(self) -> Indices:
        """Each row's predicted class."""
        return predict(self.scores, self.threshold)

    @cached_property
    def matrix(self) -> Indices:
        """Counts of rows by true class (down) and predicted class (across)."""
        classes = 2 if self.scores.ndim == 1 else self.scores.shape[1] + 1
        cells = np.bincount(self.labels * classes + self.predictions, minlength=classes**2)
        return cells.reshape(classes, classes)

    @property
    def rows(self) -> int:
        return len(self.labels)

    @cached_property
    def errors(self) -> int:
        return self.rows - int(self.matrix.trace())

    @property
    def accuracy(self) -> float:
        return (self.rows - self.errors) / self.rows

    @property
    def baseline(self) -> float:
        """The accuracy of always guessing the commonest class."""
        return int(self.matrix.sum(axis=1).max()) / self.rows

    # The rest is for two classes only.

    @property
    def confusion(self) -> Confusion:
        (tn, fp), (fn, tp) = self.matrix.tolist()
        return Confusion(tp, fp, tn, fn)

    @property
    def separates(self) -> bool:
        """Whether every row is strictly on its own side of z = 0."""
        return bool((self.scores * (2 * self.labels - 1) > 0).all())

    @cached_property
    def _positives_by_cut(self) -> tuple[Indices, Indices]:
        """False and true positives as the threshold comes down past each distinct score."""
        order = np.argsort(-self.scores)
        # Rows with equal scores cross the threshold together, so count only after the last one.
        ends = np.flatnonzero(np.diff(self.scores[order], append=-np.inf))
        true_positives = np.cumsum(self.labels[order])[ends]
        return ends + 1 - true_positives, true_positives

    def roc(self) -> tuple[Array, Array]:
        """Return false and true positive rates: (0, 0), then one point per distinct score."""
        false, true = self._positives_by_cut
        return np.append(0.0, false / false[-1]), np.append(0.0, true / true[-1])

    def precision_recall(self) -> tuple[Array, Array]:
        """Return precision and recall at each distinct score, from the highest down."""
        false, true = self._positives_by_cut
        return true / (true + false), true / true[-1]

    @property
    def auc(self) -> float:
        """The area under the ROC curve: the chance that a class 1 row outscores a class 0 row."""
        false_rate, true_rate = self.roc()
        return float(np.trapezoid(true_rate, false_rate))

    @property
    def auc_interval(self) -> tuple[float, float] | None:
        """DeLong's 95% interval for the AUC, from how much each row's own share of it varies.

        There is none with a single row of some class, or if no share varies, as at an AUC of 1.
        """
        false_rate, true_rate = self.roc()
        variance, auc = 0.0, self.auc
        # A class 0 row's share is the height of the ROC curve where that row is passed.
        false, true = self._positives_by_cut
        for passed, shares in [(false, true_rate), (true, 1 - false_rate)]:
            if (rows := int(passed[-1])) < 2:
                return None
            squares = ((shares[:-1] + shares[1:]) / 2 - auc) ** 2
            variance += float(np.diff(passed, prepend=0) @ squares) / (rows - 1) / rows
        reach = Z_95 * variance**0.5
        return (max(auc - reach, 0.0), min(auc + reach, 1.0)) if reach > 1e-12 else None

    @property
    def average_precision(self) -> float:
        """The area under the steps of the precision-recall curve."""
        precision, recall = self.precision_recall()
        return float(precision @ np.diff(recall, prepend=0))

    def calibration(self) -> tuple[Array, Array, Indices]:
        """Cut the rows by p into groups of about equal size, so that a rare event fills them all.

        Return each group's mean p, its real share of class 1, and its size.
        """
        probabilities, bins = sigmoid(self.scores), 10 if self.rows >= 100 else 5
        # Rows with equal scores stay together, in the group that holds the middle one of them.
        _, score, ties = np.unique(self.scores, return_inverse=True, return_counts=True)
        middle_ranks = np.cumsum(ties) - ties / 2
        groups = (middle_ranks * bins // self.rows).astype(np.intp)[score]
        sizes = np.bincount(groups)
        used = sizes > 0
        predicted = np.bincount(groups, probabilities)[used] / sizes[used]
        observed = np.bincount(groups, self.labels)[used] / sizes[used]
        return predicted, observed, sizes[used]
