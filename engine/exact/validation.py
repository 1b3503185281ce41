"""Cross-validation: fit without one fold of the rows, judge on that fold, and do so for each."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array, Indices, Mask
from engine.dataset import Dataset, Split
from engine.errors import Refusal
from engine.exact.fit import exact_fit
from engine.exact.likelihood import Likelihood, Patience, unlimited
from engine.exact.newton import minimise
from engine.exact.penalties import Firth, Ridge, asked_l2
from engine.exact.warm_start import refit
from engine.metrics import Metrics
from engine.scaling import Scaling
from engine.session import Session

FOLDS = 10


@dataclass(frozen=True, eq=False)
class Validation:
    """Each fold's figures, from the fit that did not see it."""

    losses: Array
    aucs: Array | None  # for two classes
    accuracies: Array

    @property
    def log_loss(self) -> float:
        return float(self.losses.mean())

    @property
    def auc(self) -> float | None:
        return None if self.aucs is None else float(self.aucs.mean())

    @property
    def accuracy(self) -> float:
        return float(self.accuracies.mean())

    def error_against(self, other: "Validation") -> float:
        """Return the standard error of the gap in log-loss, from how it varies between folds."""
        return float((self.losses - other.losses).std(ddof=1) / len(self.losses) ** 0.5)


def deal_folds(labels: Indices, seed: int) -> Indices | None:
    """Give each row a fold, with the classes spread evenly, as scikit-learn's StratifiedKFold.

    Every fold needs every class, so a class of under 10 rows means fewer folds, and of 1, none.
    """
    members = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]
    if (count := min(FOLDS, *map(len, members))) < 2:
        return None
    random, folds, dealt = np.random.RandomState(seed), np.empty_like(labels), 0
    for rows in sorted(members, key=lambda rows: rows[0]):
        folds[rows] = random.permutation(np.sort(np.arange(dealt, dealt + len(rows)) % count))
        dealt += len(rows)
    return folds


def cross_validate(session: Session, folds: Indices, patience: Patience = unlimited) -> Validation:
    """Judge the way in which the session was fitted, on its training rows."""
    refits = _FoldFits(session, folds, patience)
    judged = [
        Metrics(refits.scores(fold), part.labels, 0.5) for fold, part in enumerate(refits.parts)
    ]
    return Validation(
        np.array([metrics.log_loss for metrics in judged]),
        None if session.data.is_softmax else np.array([metrics.auc for metrics in judged]),
        np.array([metrics.accuracy for metrics in judged]),
    )


class _FoldFits:
    """Each fold's fit starts from the whole fit. Its answer does not depend on where it starts."""

    def __init__(self, session: Session, folds: Indices, patience: Patience) -> None:
        assert session.fit
        data, dropped = session.data, dict(session.fit.dropped)
        self._data, self._fit, self._folds, self._patience = data, session.fit, folds, patience
        kept = np.flatnonzero([name not in dropped for name in data.names])
        self._start = session.weights[kept].T.ravel()
        # With the rows in order of fold, and then over again, the other folds are always one slice.
        order = np.argsort(folds.astype(np.int8), kind="stable")
        design = np.empty((2 * len(order), len(kept)), order="F")
        for place, column in enumerate(kept):
            design[: len(order), place] = data.train.design[:, column].take(order)
        design[len(order) :] = design[: len(order)]
        labels = np.tile(data.train.labels[order], 2)

        def between(start: int, end: int) -> Likelihood:
            return Likelihood(design[start:end], labels[start:end], len(data.classes), patience)

        ends = np.bincount(folds).cumsum().tolist()
        spans = list(zip([0, *ends], ends, strict=False))
        self.parts = [between(start, end) for start, end in spans]
        self._rests = [between(end, start + len(order)) for start, end in spans]
        # The gradient and the curvature are sums over rows, so a fold's share can be taken away.
        shares = [part.derivatives(self._start) for part in self.parts]
        self._gradients, self._curvatures = map(np.array, zip(*shares, strict=True))

    def scores(self, fold: int) -> Array:
        """Return z for a fold's rows."""
        part = self.parts[fold]
        if (weights := self._quick_fit(fold)) is not None:
            return part.design @ part.shaped(weights)
        inside = self._folds == fold
        l2 = asked_l2(self._fit, len(self._data.classes))
        separated = self._fit.separation == "complete"  # then any of its rows are too
        try:
            weights, _ = exact_fit(_on_rows(self._data, ~inside), l2, self._patience, separated)
        except Refusal as refusal:
            lead = "Cross-validation fits the model again without some rows, and that failed."
            raise Refusal(f"{lead} {refusal}") from None
        return np.asarray(self._data.train.design[inside] @ weights)

    def _quick_fit(self, fold: int) -> Array | None:
        fit, rest, start = self._fit, self._rests[fold], self._start
        others = np.arange(len(self.parts)) != fold
        gradient, curvature = self._gradients[others].sum(0), self._curvatures[others].sum(0)
        if fit.method == "maximum-likelihood":
            return refit(rest, start, curvature, gradient)
        if fit.method == "l2" and not fit.standard_errors:
            # A penalty on z-scores is one on these weights times the other folds' own spreads.
            spreads = Scaling.z_scores(rest.design).spread
            ridge = Ridge(rest, fit.l2 * np.append(0, spreads[1:] ** 2))
            best = refit(ridge, start, curvature + ridge.stiffness, gradient + ridge.pull(start))
            return minimise(ridge, start)[0] if best is None else best
        if fit.method == "firth" and fit.separation == "quasi":  # else there are several peaks
            return refit(Firth(rest), start, curvature)
        return None


def _on_rows(data: Dataset, chosen: Mask) -> Dataset:
    """Return some of the training rows. Training keeps its scale, and z-scores are made anew."""
    train = data.train
    split = Split(train.rows[chosen], np.asfortranarray(train.design[chosen]), train.labels[chosen])
    own, scaling = Scaling.z_scores(split.design), data.scaling
    z_scores = Scaling(scaling.centre + own.centre * scaling.spread, own.spread * scaling.spread)
    return replace(data, z_scores=z_scores, train=split, test=None)
