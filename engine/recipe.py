"""A recipe says which data a model learns from, without holding the data."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from engine.clouds import CENTRES
from engine.conditions import Condition
from engine.errors import Refusal, fold
from engine.terms import Term, plain_terms

Span = tuple[int, int]  # first and last row, counted from 1


@dataclass(frozen=True)
class Recipe:
    """The defaults are a new channel's."""

    source: str = "separable"  # a built-in dataset, or an upload's file name
    upload: int | None = None
    noise: float = 0.3
    seed: int = 1
    holdout: float = 0.0
    exclude: tuple[Span, ...] = ()
    target: str = "class"  # a column, or a condition such as "stay>4"
    positive: str | None = None  # the outcome to model against all the others
    terms: tuple[Term, ...] = plain_terms("x", "y")
    references: tuple[tuple[str, str], ...] = ()  # (column, the level to compare against)
    standardize: bool = False
    reference_class: str | None = None  # under softmax; the first in sort order if None
    omit_every_reference: bool = False  # as models stored in format 1 code their interactions
    sample: int | None = None  # homework's seed: for 90% of a table's rows, or a cloud's own points
    where: tuple[Condition, ...] = ()  # a row is used if it meets them all
    test: tuple[Condition, ...] = ()  # and tested on if it meets all these; never with a holdout
    undrawn: tuple[Span, ...] = ()  # the rows that were excluded when the holdout was drawn

    @property
    def is_cloud(self) -> bool:
        return self.upload is None and self.source in CENTRES

    @property
    def cloud_seed(self) -> int:
        return self.seed + 100 * (self.sample or 0)


def parse_spans(text: str) -> tuple[Span, ...]:
    """Read row numbers such as "3, 7-9", or "none"."""
    if fold(text) == "none":
        return ()
    spans = []
    for part in filter(None, map(str.strip, text.split(","))):
        match = re.fullmatch(r"([0-9]{1,9})(?:\s*[-–]\s*([0-9]{1,9}))?", part)
        if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
            raise Refusal(
                f"“{part[:50]}” is not a row or a rising range of rows. "
                "Rows count from 1; write them like this: 3, 7-9, or none."
            )
        spans.append((int(match[1]), int(match[2] or match[1])))
    return _merged(spans)


def covers(spans: tuple[Span, ...], others: tuple[Span, ...]) -> bool:
    return _merged([*spans, *others]) == _merged(spans)


def write_spans(spans: Iterable[Span]) -> str:
    return ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in _merged(spans))


def exclusion_command(recipe: Recipe, rows: Iterable[int]) -> str:
    """Write the command that leaves out these rows as well as those that are out already."""
    spans = [*recipe.exclude, *((row, row) for row in rows)]
    return f"/dataset name:current exclude:{write_spans(spans)}"


def _merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    merged: list[Span] = []
    for first, last in sorted(spans):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(last, merged[-1][1])
        else:
            merged.append((first, last))
    return tuple(merged)
