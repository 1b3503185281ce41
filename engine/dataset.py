"""A table and a recipe make a dataset: the matrix X and the labels y, split to train and test."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Array, Indices
from engine.clouds import CENTRES
from engine.errors import Refusal, listed, pick
from engine.features import INTERCEPT, Feature, design_matrix, expand, find_levels
from engine.recipe import Recipe
from engine.scaling import Scaling
from engine.table import Column, Table
from engine.terms import columns_of

MAX_CLASSES = 20
SAMPLE_SHARE = 0.9
MAX_DESIGN_CELLS = 20_000_000
LARGEST_VALUE = 1e100  # products of two such numbers are still finite

Point = tuple[tuple[str, float], ...]  # (column, value) for each column in use


@dataclass(frozen=True, eq=False)
class Split:
    """The training rows or the test rows."""

    rows: Indices  # (n,) their places in the table
    design: Array  # (n, m + 1) on the scale that training uses
    labels: Indices  # (n,)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Everything about a model's data that does not depend on its weights."""

    recipe: Recipe
    table: Table
    features: tuple[Feature, ...]
    levels: dict[str, dict[str, float]]  # by categorical column; the reference comes first
    outcomes: tuple[str, ...]  # the target's values as the data writes them; any reference first
    classes: tuple[str, ...]  # what to call class 0, class 1, ... in a sentence
    z_scores: Scaling
    scaling: Scaling  # the one that training uses: `z_scores`, or none
    train: Split
    test: Split | None

    @cached_property
    def names(self) -> list[str]:
        """A name for each weight: the intercept, then the features."""
        return [INTERCEPT, *(feature.name for feature in self.features)]

    @cached_property
    def columns(self) -> list[str]:
        """The table's columns that the terms read."""
        return columns_of(self.recipe.terms)

    @property
    def splits(self) -> list[Split]:
        """The training rows, then any test rows."""
        return [self.train, self.test] if self.test else [self.train]

    @property
    def rows(self) -> int:
        """How many rows are in use, for training or testing."""
        return sum(len(split.rows) for split in self.splits)

    @property
    def is_cloud(self) -> bool:
        return self.recipe.upload is None and self.recipe.source in CENTRES

    @property
    def is_softmax(self) -> bool:
        return len(self.classes) > 2

    @property
    def outcome(self) -> str | None:
        """The target's value whose probability is modelled. Softmax has no single one."""
        if self.is_softmax:
            return None
        target = self.table[self.recipe.target]
        return target.label(target.values[self.train.rows[self.train.labels.argmax()]])

    @property
    def other_outcome(self) -> str | None:
        """The value that could be modelled instead, if the data is a table with just two."""
        if self.is_cloud or len(self.outcomes) != 2:
            return None
        return next(value for value in self.outcomes if value != self.outcome)

    def predicts_the_same(self, other: "Dataset") -> bool:
        """Whether both have one outcome of one file, or of built-in data with the same columns."""
        first, second = (
            (d.recipe.upload, d.table.names, d.recipe.target, d.outcome, {*d.classes})
            for d in (self, other)
        )
        return first == second

    def training_values(self, column: str) -> Array:
        return self.table[column].values[self.train.rows]

    def zero_weights(self) -> Array:
        terms = len(self.names)
        return np.zeros((terms, len(self.classes) - 1) if self.is_softmax else terms)

    def design_at(self, points: Mapping[str, Array]) -> Array:
        """Return X for new points, given each column's values in the data's units."""
        return self.scaling.apply(design_matrix(self.features, points))

    def design_of(self, point: Point) -> Array:
        """Return X for one point: a single row."""
        return self.design_at({name: np.array([value]) for name, value in point})

    def require_two_classes(self, what: str) -> None:
        if self.is_softmax:
            raise Refusal(
                f"{what} needs two classes, and this data has {len(self.classes)}. To model one "
                f"class against the rest, use /target positive:{self.outcomes[-1]}"
            )


def prepare(table: Table, recipe: Recipe) -> Dataset:
    """Follow a recipe, or refuse with the reason why no model can be made from it."""
    target = table[recipe.target]
    used = [table[name] for name in columns_of(recipe.terms)]
    _check_columns(target, used, recipe)
    rows = _usable_rows(table, [target, *used], recipe)
    labels, outcomes, classes = _label(table, target, rows, recipe)
    levels = find_levels(table, rows, recipe.terms, dict(recipe.references))
    features = expand(table, recipe.terms, levels, recipe.omit_every_reference)
    if len(rows) * len(features) > MAX_DESIGN_CELLS:
        raise Refusal(
            f"{len(rows):,} rows × {len(features)} terms is over the limit of "
            f"{MAX_DESIGN_CELLS // 10**6} million design cells. Use fewer rows or terms."
        )

    def split(part: Indices) -> Split:
        design = design_matrix(features, {c.name: c.values[rows[part]] for c in used})
        _check_size(design, features)
        return Split(rows[part], design, labels[part])

    train, *test = map(split, _hold_out(labels, classes, recipe))
    z_scores = Scaling.z_scores(train.design)
    scaling = z_scores if recipe.standardize else Scaling.none(len(features) + 1)
    for part in (train, *test):  # in place, since X can take 160 MB
        np.subtract(part.design, scaling.centre, out=part.design)
        np.divide(part.design, scaling.spread, out=part.design)
        part.design.flags.writeable = False
    held_out = test[0] if test else None
    return Dataset(
        recipe, table, features, levels, outcomes, classes, z_scores, scaling, train, held_out
    )


def _check_columns(target: Column, used: list[Column], recipe: Recipe) -> None:
    if target in used:
        raise Refusal(f"{target.name} is the outcome to predict, so it cannot also be a term.")
    # Writing C(column) answers any doubt: it says that the cells are categories.
    unsettled = {f.column for term in recipe.terms for f in term if not f.categorical}
    for column in [target, *(c for c in used if c.name in unsettled)]:
        if column.doubt:
            raise Refusal(column.doubt)


def _usable_rows(table: Table, columns: list[Column], recipe: Recipe) -> Indices:
    """Return the rows that are not excluded and miss no cell in the columns in use."""
    keep = np.ones(table.rows, dtype=bool)
    if recipe.sample is not None:
        order = np.random.RandomState(recipe.sample).permutation(table.rows)
        keep[order[round(SAMPLE_SHARE * table.rows) :]] = False
    for first, last in recipe.exclude:
        if last > table.rows:
            raise Refusal(f"There is no row {last}: the rows run from 1 to {table.rows}.")
        keep[first - 1 : last] = False
    if not keep.any():
        raise Refusal("That excludes every row. Leave some of each class in.")
    for column in columns:
        keep &= ~np.isnan(column.values)
        if not keep.any():
            raise Refusal(f"No row is left once those that miss {column.name} are dropped.")
    return np.flatnonzero(keep)


def _label(
    table: Table, target: Column, rows: Indices, recipe: Recipe
) -> tuple[Indices, tuple[str, ...], tuple[str, ...]]:
    """Number the classes, the reference as 0. Return the labels, outcomes and class names."""
    values, labels = np.unique(target.values[rows], return_inverse=True)
    _check_classes(target, values, recipe)
    outcomes = tuple(target.label(value) for value in values.tolist())
    if table.class_names:
        names = tuple(table.class_names[int(value)] for value in values)
    else:  # a bare number would read badly in a sentence
        names = outcomes if target.is_text else tuple(f"{target.name}={o}" for o in outcomes)
    spellings = {word: index for words in (names, outcomes) for index, word in enumerate(words)}
    offered = spellings if table.class_names else outcomes

    def find(typed: str) -> int:
        return spellings[pick(f"outcome of {target.name} called", typed, offered)]

    if recipe.positive is not None:
        chosen = find(recipe.positive)
        other = names[1 - chosen] if len(names) == 2 else f"not {names[chosen]}"
        return (labels == chosen).astype(np.intp), outcomes, (other, names[chosen])
    if recipe.reference_class is None:
        return labels, outcomes, names
    first = find(recipe.reference_class)
    order = [first, *(index for index in range(len(names)) if index != first)]
    outcomes, names = (tuple(words[index] for index in order) for words in (outcomes, names))
    return np.argsort(order)[labels], outcomes, names


def _check_classes(target: Column, values: Array, recipe: Recipe) -> None:
    if len(values) > 2 and (values % 1).any():
        raise Refusal(
            f"{target.name} is a continuous measurement, with {len(values):,} different values. "
            "Logistic regression predicts classes: choose a target such as pass or fail."
        )
    if len(values) > MAX_CLASSES:
        raise Refusal(
            f"{target.name} has {len(values):,} different values, over the limit of "
            f"{MAX_CLASSES} classes. Choose a target with fewer."
        )
    if len(values) < 2:
        cause = "that is not excluded " if recipe.exclude else "in use "
        raise Refusal(
            f"Only one class is left: every row {cause}has {target.name} = "
            f"{target.label(values[0])}. A model needs rows of both outcomes."
        )
    if recipe.exclude:
        lost = np.setdiff1d(target.values[~np.isnan(target.values)], values)
        if len(lost):
            raise Refusal(
                f"That leaves no row with {target.name} = {target.label(lost[0])}. "
                "Keep some rows of every class."
            )


def _hold_out(labels: Indices, classes: tuple[str, ...], recipe: Recipe) -> list[Indices]:
    """Return the training rows, then any test rows. The split is scikit-learn's for the seed."""
    if not recipe.holdout:
        return [np.arange(len(labels))]
    order = np.random.RandomState(recipe.seed).permutation(len(labels))
    cut = math.ceil(recipe.holdout * len(labels))
    train, test = np.sort(order[cut:]), np.sort(order[:cut])
    for kind, part, needed in [("training", train, len(classes)), ("test", test, 2)]:
        counts = np.bincount(labels[part], minlength=len(classes))
        if np.count_nonzero(counts) < needed:
            absent = listed([classes[index] for index in np.flatnonzero(counts == 0)], last="or")
            raise Refusal(
                f"A holdout of {recipe.holdout:g} with seed {recipe.seed} leaves the {kind} rows "
                f"with no “{absent}”. Try another holdout or another /seed."
            )
    return [train, test]


def _check_size(design: Array, features: tuple[Feature, ...]) -> None:
    largest = np.maximum(design.max(axis=0), -design.min(axis=0))
    for feature, size in zip(features, largest[1:], strict=True):
        if not size < LARGEST_VALUE:
            raise Refusal(f"{feature.name} is too large to compute with. Use smaller units.")
