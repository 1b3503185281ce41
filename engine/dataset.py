"""A table and a recipe make a dataset: the matrix X and the labels y, split to train and test."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Array, Indices
from engine.conditions import Condition, write_conditions
from engine.errors import Refusal, listed
from engine.features import INTERCEPT, Feature, Part, design_matrix, expand, find_levels
from engine.groups import find_groups
from engine.labels import MAX_CLASSES as MAX_CLASSES
from engine.labels import label_rows
from engine.recipe import Recipe
from engine.rows import held_out_rows, span_of, usable_rows
from engine.scaling import Scaling
from engine.table import Column, Table
from engine.terms import Factor, columns_of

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

    @cached_property
    def read_columns(self) -> list[str]:
        """Every column that the model needs: the target's, the terms', and those that pick rows."""
        choosers = (condition.column for condition in (*self.recipe.where, *self.recipe.test))
        target = self.table.source_of(self.recipe.target)
        return list(dict.fromkeys([target, *self.columns, *choosers]))

    @cached_property
    def target_condition(self) -> Condition | None:
        return self.table.condition(self.recipe.target)

    @cached_property
    def logged(self) -> set[str]:
        """The columns whose logarithm is taken, and which must therefore stay above 0."""
        return {factor.column for term in self.recipe.terms for factor in term if factor.log}

    @cached_property
    def conditions(self) -> dict[str, list[Part]]:
        """The conditions among the terms, by column."""
        found: dict[str, list[Part]] = {}
        for part in dict.fromkeys(p for f in self.features for p in f.parts if p.condition):
            found.setdefault(part.column, []).append(part)
        return found

    @cached_property
    def groups(self) -> dict[str, dict[str, float]]:
        """Like `levels`, for a column that only conditions read: a value in each named group."""
        otherwise = {p.column for f in self.features for p in f.parts if not p.condition}
        return {
            column: find_groups(tests, self.training_values(column))
            for column, tests in self.conditions.items()
            if column not in otherwise
        }

    def kinds(self, column: str) -> dict[str, float]:
        """Return a column's groups, or else its levels. An amount has none."""
        return self.groups.get(column) or self.levels.get(column, {})

    def group_of(self, column: str, value: float) -> str | None:
        """Name the group that a value is in, if only conditions read the column."""
        for name, member in self.groups.get(column, {}).items():
            both = np.array([value, member])
            if not any(np.ptp(test.evaluate(both)) for test in self.conditions[column]):
                return name
        return None

    def plain_factor(self, column: str) -> Factor:
        """Return a column as it would enter alone: as it first does, without any power."""
        return next(f.base for term in self.recipe.terms for f in term if f.column == column)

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
        return self.recipe.is_cloud

    @property
    def is_softmax(self) -> bool:
        return len(self.classes) > 2

    @property
    def outcome(self) -> str | None:
        """The target's value whose probability is modelled. Softmax has no single one."""
        if self.is_softmax:
            return None
        if self.target_condition:
            return self.classes[1]
        target = self.table[self.recipe.target]
        return target.label(target.values[self.train.rows[self.train.labels.argmax()]])

    @property
    def other_outcome(self) -> str | None:
        """The value that could be modelled instead, if the data is a table with just two."""
        if self.is_cloud or len(self.outcomes) != 2:
            return None
        return next(value for value in self.outcomes if value != self.outcome)

    @property
    def example_outcome(self) -> str:
        """A class to suggest modelling against the rest: the last that is not a rarity."""
        sizes = np.bincount(self.train.labels)
        return self.outcomes[int(np.flatnonzero(sizes >= sizes.max() / 10)[-1])]

    def predicts_the_same(self, other: "Dataset") -> bool:
        """Whether both have one outcome of one file, or of built-in data with the same columns."""
        first, second = (
            (d.recipe.upload, d.table.names, d.recipe.target, d.outcome, {*d.classes})
            for d in (self, other)
        )
        return first == second

    def training_values(self, column: str) -> Array:
        return self.table[column].at(self.train.rows)

    def zero_weights(self) -> Array:
        terms = len(self.names)
        return np.zeros((terms, len(self.classes) - 1) if self.is_softmax else terms)

    def design_at(self, points: Mapping[str, Array]) -> Array:
        """Return X for new points, given each column's values in the data's units."""
        return self.scaling.apply(design_matrix(self.features, points))

    def design_of(self, point: Point) -> Array:
        """Return X for one point: a single row."""
        return self.design_at({name: np.array([value]) for name, value in point})

    def can_score(self, point: Point) -> bool:
        """Whether a point has just these columns, each at a value that the model can take."""
        return [name for name, _ in point] == self.columns and not any(
            (name in self.logged and value <= 0)
            or (name in self.levels and value not in self.levels[name].values())
            for name, value in point
        )

    def require_two_classes(self, what: str) -> None:
        if self.is_softmax:
            raise Refusal(
                f"{what} needs two classes, and this data has {len(self.classes)}. To model one "
                f"class against the rest, use /target positive:{self.example_outcome}"
            )


def prepare(table: Table, recipe: Recipe) -> Dataset:
    """Follow a recipe, or refuse with the reason why no model can be made from it."""
    target = table[recipe.target]
    used = [table[name] for name in columns_of(recipe.terms)]
    _check_columns(table, target, used, recipe)
    rows = usable_rows(table, [target, *used], recipe)
    labels, outcomes, classes = label_rows(table, target, rows, recipe)
    levels = find_levels(table, rows, recipe.terms, dict(recipe.references))
    features = expand(table, recipe.terms, levels, recipe.omit_every_reference)
    _check_terms(table, rows, features, recipe)
    if len(rows) * len(features) > MAX_DESIGN_CELLS:
        raise Refusal(
            f"{len(rows):,} rows × {len(features)} terms is over the limit of "
            f"{MAX_DESIGN_CELLS // 10**6} million design cells. Use fewer rows or terms."
        )

    def split(rows: Indices, labels: Indices) -> Split:
        design = design_matrix(features, {column.name: column.at(rows) for column in used})
        _check_size(design, features)
        return Split(rows, design, labels)

    if recipe.holdout or recipe.test:
        is_test = held_out_rows(table, [target, *used], recipe)[rows]
        _check_split(table, labels[~is_test], labels[is_test], classes, recipe)
        train, test = (split(rows[part], labels[part]) for part in (~is_test, is_test))
    else:
        train, test = split(rows, labels), None
    if recipe.standardize:
        scaling = z_scores = Scaling.standardize(train.design)
    else:
        scaling, z_scores = Scaling.none(len(features) + 1), Scaling.z_scores(train.design)
    train.design.flags.writeable = False
    if test:
        test.design[:] = scaling.apply(test.design)
        test.design.flags.writeable = False
    return Dataset(
        recipe, table, features, levels, outcomes, classes, z_scores, scaling, train, test
    )


def _check_columns(table: Table, target: Column, used: list[Column], recipe: Recipe) -> None:
    source = table[table.source_of(recipe.target)]
    if source in used:
        role = "is" if source is target else f"decides {target.name},"
        raise Refusal(f"{source.name} {role} the outcome to predict, so it cannot also be a term.")
    # Writing C(column) answers any doubt: it says that the cells are categories.
    unsettled = {f.column for term in recipe.terms for f in term if not f.categorical}
    for column in [target, *(c for c in used if c.name in unsettled)]:
        if column.doubt:
            raise Refusal(column.doubt)


def _check_terms(
    table: Table, rows: Indices, features: tuple[Feature, ...], recipe: Recipe
) -> None:
    """Refuse a log of 0 or less, and a condition that is the same in every row of the table."""
    for part in dict.fromkeys(p for f in features for p in f.parts if p.condition or p.log):
        column = table[part.column]
        if part.condition and not np.ptp(passed := part.evaluate(column.distinct)):
            rule = "Every" if passed[0] else "No"
            raise Refusal(
                f"{rule} row has {part.name}, so that term tells no rows apart. {span_of(column)}"
            )
        if part.log and len(bad := rows[column.values[rows] <= 0]):
            numbers = listed([str(row + 1) for row in bad.tolist()], 8)
            where = ", ".join([*map(str, recipe.where), f"{column.name}>0"])
            raise Refusal(
                f"log({column.name}) needs values above 0, and {column.name} is 0 or less in "
                f"{'row' if len(bad) == 1 else 'rows'} {numbers}. Use the term {column.name}>0 "
                f"instead, or first leave such rows out: /dataset name:current where:{where}"
            )


def _check_split(
    table: Table, train: Indices, test: Indices, classes: tuple[str, ...], recipe: Recipe
) -> None:
    cause = f"A holdout of {recipe.holdout:g} with seed {recipe.seed}"
    cure = "Try another holdout or another /seed."
    if recipe.test:
        cause = f"Testing on {write_conditions(recipe.test)}"
        cure = "Choose other test rows, or clear them with test:none."
    for kind, labels, needed in [("training", train, len(classes)), ("test", test, 2)]:
        counts = np.bincount(labels, minlength=len(classes))
        if recipe.test and not len(labels):
            span = span_of(table[recipe.test[0].column])
            raise Refusal(f"{cause} leaves no {kind} rows. {span} {cure}")
        if np.count_nonzero(counts) < needed:
            absent = listed([classes[index] for index in np.flatnonzero(counts == 0)], last="or")
            raise Refusal(f"{cause} leaves the {kind} rows with no “{absent}”. {cure}")


def _check_size(design: Array, features: tuple[Feature, ...]) -> None:
    with np.errstate(over="ignore"):  # a sum of squares is quick, and clears nearly every column
        squares = np.vecdot(design.T, design.T).tolist()
    for place, feature in enumerate(features, start=1):
        if not (squares[place] < LARGEST_VALUE or abs(design[:, place]).max() < LARGEST_VALUE):
            raise Refusal(f"{feature.name} is too large to compute with. Use smaller units.")
