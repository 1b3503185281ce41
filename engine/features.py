"""From terms to the columns of the design matrix X."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import mul

import numpy as np

from engine.arrays import Array, Indices
from engine.conditions import Condition
from engine.errors import Refusal, fold, pick
from engine.table import Column, Table
from engine.terms import MAX_TERMS, Factor, Term, too_many_terms

INTERCEPT = "Intercept"
MOST_LABELS = 300


@dataclass(frozen=True)
class Part:
    """A column or its log, raised to a power; or 1 where it is at `level` or meets `condition`."""

    column: str
    name: str
    power: int = 1
    level: float | None = None
    log: bool = False
    condition: Condition | None = None
    cut: float = 0.0  # what the condition compares with

    @property
    def is_plain(self) -> bool:
        """Whether this is the column's own number."""
        return self.power == 1 and self.level is None and not (self.log or self.condition)

    def evaluate(self, values: Array) -> Array:
        if self.condition:
            return self.condition.at(values, self.cut)
        if self.level is not None:
            return np.where(values == self.level, 1.0, 0.0)
        if self.log:  # no row is at 0 or below, but the edge of a picture may be
            values = np.log(np.maximum(values, np.finfo(float).smallest_subnormal))
        return values if self.power == 1 else values**self.power


@dataclass(frozen=True)
class Feature:
    """One column of X, the product of its parts. A categorical term gives one per dummy."""

    name: str
    parts: tuple[Part, ...]
    term: Term  # the one that it comes from


def find_levels(
    table: Table, rows: Indices, terms: Iterable[Term], references: Mapping[str, str]
) -> dict[str, dict[str, float]]:
    """Return each categorical column's labels and values in these rows, the reference first."""
    levels: dict[str, dict[str, float]] = {}
    for factor in itertools.chain(*terms):
        column = table[factor.column]
        if column.name in levels or not (factor.categorical or column.is_text):
            continue
        values = np.unique(column.at(rows))
        if factor.condition and len(values) > MOST_LABELS:
            raise Refusal(
                f"{column.name} has {len(values):,} labels. A condition can be a term on at most "
                f"{MOST_LABELS}, though on any number it can choose rows, in /dataset."
            )
        if not factor.condition and len(values) > MAX_TERMS + 1:
            raise too_many_terms(f" {column.name} has {len(values):,} levels, and each needs one.")
        found = {column.label(value): value for value in values.tolist()}
        if column.name in references:
            first = pick(f"level of {column.name} called", references[column.name], found)
            found = {first: found[first]} | found
        levels[column.name] = found
    return levels


def references_among(
    table: Table, rows: Indices, references: Iterable[tuple[str, str]]
) -> tuple[tuple[str, str], ...]:
    """Keep each (column, reference level) that some of these rows have."""
    return tuple(
        (name, level)
        for name, level in references
        if fold(level) in map(fold, table[name].labels_at(rows))
    )


def expand(
    table: Table,
    terms: Sequence[Term],
    levels: Mapping[str, Mapping[str, float]],
    omit_every_reference: bool = False,
) -> tuple[Feature, ...]:
    """Give each term its columns of X, with a dummy for each level of a category.

    The reference level has none if another term already stands for it. In `sex, sex:drug`, `sex`
    stands for the reference drug, but no term gives the reference sex a weight for the drug.
    """
    features: dict[str, Feature] = {}
    seen: set[frozenset[Part]] = set()
    for term in terms:
        covered = term if omit_every_reference or len(term) == 1 else _covered(table, term, terms)
        choices = [_parts(f, table[f.column], levels, f in covered) for f in term]
        if len(features) + math.prod(map(len, choices)) > MAX_TERMS:
            raise too_many_terms(" Each level of a category counts, apart from the first.")
        for parts in itertools.product(*choices):
            if (product := frozenset(parts)) in seen:
                continue
            seen.add(product)
            name = ":".join(part.name for part in parts)
            while name == INTERCEPT or name in features:  # a file's column may be called x^2
                name += "′"
            features[name] = Feature(name, parts, term)
    return tuple(features.values())


def _covered(table: Table, term: Term, terms: Sequence[Term]) -> Term:
    """Return the factors without which the term is part of an earlier one, or the intercept.

    This is the rule of R's model.matrix, except that R takes `a:x` to hold `a` even when x is a
    number, and its fit then changes with the reference level.
    """

    def spelled_out(factors: Term) -> set[Factor]:
        return {
            replace(f, categorical=True) if table[f.column].is_text or f.condition else f
            for f in factors
        }

    def holds(whole: set[Factor], part: set[Factor]) -> bool:
        return part <= whole and all(factor.categorical for factor in whole - part)

    order = sorted(terms, key=len)
    earlier = [set(), *map(spelled_out, order[: order.index(term)])]
    rests = {factor: spelled_out(term) - spelled_out((factor,)) for factor in term}
    return tuple(f for f in term if any(holds(other, rests[f]) for other in earlier))


def _parts(
    factor: Factor, column: Column, levels: Mapping[str, Mapping[str, float]], omit_reference: bool
) -> list[Part]:
    if condition := factor.condition:
        return [Part(column.name, str(factor), condition=condition, cut=condition.cut(column))]
    if not (factor.categorical or column.is_text):
        return [Part(column.name, str(factor), factor.power, log=factor.log)]
    if factor.log:
        raise Refusal(f"{column.name} holds categories, which have no logarithm. Use it as it is.")
    if factor.power != 1:
        raise Refusal(f"{column.name} holds categories, which have no powers. Use it as it is.")
    every = list(levels[column.name].items())
    # A lone level keeps its dummy, so that the fit can name it as a constant.
    if omit_reference and len(every) > 1:
        del every[0]
    return [Part(column.name, f"{column.name}[{label}]", level=value) for label, value in every]


def design_matrix(features: Sequence[Feature], columns: Mapping[str, Array]) -> Array:
    """Return X, (n, m + 1), in the data's own units."""
    rows = len(next(iter(columns.values())))
    design = np.empty((rows, len(features) + 1), order="F")  # each column in one piece is faster
    design[:, 0] = 1.0
    with np.errstate(over="ignore", invalid="ignore"):  # callers refuse what is not finite
        for index, feature in enumerate(features, start=1):
            design[:, index] = reduce(mul, (p.evaluate(columns[p.column]) for p in feature.parts))
    return design
