"""A recipe says which data a model learns from, without holding the data."""

import re
from dataclasses import dataclass

from engine.errors import Refusal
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
    target: str = "class"
    positive: str | None = None  # the outcome to model against all the others
    terms: tuple[Term, ...] = plain_terms("x", "y")
    references: tuple[tuple[str, str], ...] = ()  # (column, the level to compare against)
    standardize: bool = False


def parse_spans(text: str) -> tuple[Span, ...]:
    """Read row numbers such as "3, 7-9"."""
    spans = []
    for part in filter(None, map(str.strip, text.split(","))):
        match = re.fullmatch(r"([0-9]{1,9})(?:\s*[-–]\s*([0-9]{1,9}))?", part)
        if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
            raise Refusal(
                f"“{part[:50]}” is not a row or a rising range of rows. "
                "Rows count from 1; write them like this: 3, 7-9."
            )
        spans.append((int(match[1]), int(match[2] or match[1])))
    return tuple(spans)
