"""Carries a model over to other rows or terms, so that it stays the same in the data's units."""

import numpy as np

from engine.arrays import Array
from engine.dataset import Dataset
from engine.features import Feature


def carry_weights(weights: Array, old: Dataset, new: Dataset) -> Array:
    """Return the weights for the new data. They are all 0 if none of the model fits it.

    A new term starts at 0. A term that goes is held at 0, which on z-scores is its mean.
    """
    if old.is_softmax and sorted(old.classes) == sorted(new.classes):
        weights = _against_new_reference(weights, old, new)
    elif old.classes != new.classes:
        return new.zero_weights()
    if _is_recoded(old, new):
        return _recoded(weights, old, new)

    carried = new.zero_weights()
    shared = [name for name in new.names if name in old.names]
    if len(shared) == 1:  # only the intercept
        return carried
    source, target = ([data.names.index(name) for name in shared] for data in (old, new))
    was, now = old.scaling.only(source), new.scaling.only(target)
    kept = weights[source]
    is_same = np.array_equal([was.centre, was.spread], [now.centre, now.spread])
    carried[target] = kept if is_same else now.from_data_units(was.to_data_units(kept))
    return carried


def _against_new_reference(weights: Array, old: Dataset, new: Dataset) -> Array:
    """Softmax is unmoved by taking one class's weights from every class's."""
    order = [old.classes.index(name) for name in new.classes]
    every = np.column_stack([np.zeros(len(weights)), weights])[:, order]
    return np.asarray(every[:, 1:] - every[:, :1])


def _is_recoded(old: Dataset, new: Dataset) -> bool:
    """Whether a category has another reference level, so that its dummies mean something else."""
    shared = old.levels.keys() & new.levels.keys()
    return any(next(iter(old.levels[name])) != next(iter(new.levels[name])) for name in shared)


def _recoded(weights: Array, old: Dataset, new: Dataset) -> Array:
    """Solve for the weights on the new dummies that give each row the score that it had."""
    source, target = ([0, *shared_features(a, b)] for a, b in [(old, new), (new, old)])
    cells = {name: new.training_values(name) for name in old.columns}
    scores = old.design_at(cells)[:, source] @ weights[source]
    design = new.train.design[:, target]
    sizes = np.abs(design).max(axis=0).clip(min=np.finfo(float).tiny)
    carried = new.zero_weights()
    carried[target] = (np.linalg.lstsq(design / sizes, scores)[0].T / sizes).T
    return carried


def shared_features(data: Dataset, other: Dataset) -> list[int]:
    """Return the places of the weights whose term the other data has too, whatever its levels."""

    def term(feature: Feature) -> frozenset[tuple[str, str]]:
        return frozenset((p.column, p.name if p.level is None else "") for p in feature.parts)

    terms = set(map(term, other.features))
    return [at for at, feature in enumerate(data.features, start=1) if term(feature) in terms]
