"""Gathers the spellings of a label into one level, and puts the levels in order."""

import re
import unicodedata

import numpy as np

from bot.tables.cells import SEAM
from engine.arrays import Array, Indices, Mask

MOST_LEVELS_ORDERED = 1_000  # more could never be terms, so any order will do


def categories(texts: list[str], counts: Indices, present: Mask) -> tuple[Array, tuple[str, ...]]:
    """Return each text's place among the levels, and the levels in their commonest spellings."""
    folded = unicodedata.normalize("NFKC", SEAM.join(texts)).casefold()
    keys = re.sub(rf"\.(?<=[^\W\d]\.)(?={SEAM}|\Z)", "", folded).split(SEAM)  # "Yes." is "yes"
    commonest_first = np.argsort(-counts, kind="stable")
    places = commonest_first[present[commonest_first]]
    leaders: dict[str, int] = {}
    leader_of = [leaders.setdefault(keys[place], place) for place in places.tolist()]
    if len(leaders) <= MOST_LEVELS_ORDERED:
        leaders = {key: leaders[key] for key in sorted(leaders, key=_sort_key)}
    ordered = list(leaders.values())
    values = np.full(len(texts), np.nan)
    values[ordered] = np.arange(len(ordered))
    values[places] = values[leader_of]
    return values, tuple(texts[place] for place in ordered)


def _sort_key(label: str) -> tuple[list[str | float], str]:
    """Sort as a person would: "week 2" before "week 10", −1 before 0, and "é" beside "e"."""
    plain = "".join(c for c in unicodedata.normalize("NFD", label) if not unicodedata.combining(c))
    pieces = re.split(r"((?:^-)?[0-9]+(?:\.[0-9]+)?)", plain)
    return [float(piece) if odd % 2 else piece for odd, piece in enumerate(pieces)], label
