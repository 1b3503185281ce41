"""Gathers the spellings of a label into one level, and notices where that would be a guess."""

import re
import unicodedata
from collections import defaultdict

import numpy as np

from engine.arrays import Array, Indices, Mask
from engine.numerals import SEAM

MOST_LEVELS_ORDERED = 1_000  # more could never be terms, so any order will do
SPELLED_OUT = ("yes", "no", "true", "false", "male", "female")
_ORDINARY = {*SPELLED_OUT, *(word[0] for word in SPELLED_OUT), "x", "ok", "ja", "si", "sí"}
_GENOTYPE = re.compile(r"(([a-z])/?\2[ ;]?)+")
_REGIONS = {"eu", "emea", "apac", "latam", "europe", "asia"}


def keys_of(texts: list[str]) -> list[str]:
    """Return what is left of each label without its case and a final full stop."""
    folded = unicodedata.normalize("NFKC", SEAM.join(texts)).casefold()
    return re.sub(rf"\.(?<=[^\W\d]\.)(?={SEAM}|\Z)", "", folded).split(SEAM)


def categories(
    texts: list[str], keys: list[str], counts: Indices, present: Mask
) -> tuple[Array, tuple[str, ...]]:
    """Return each text's place among the levels, and the levels in their commonest spellings."""
    commonest_first = np.argsort(-counts, kind="stable")
    places = commonest_first[present[commonest_first]]
    leaders: dict[str, int] = {}
    in_order = places.tolist()
    leader_of = list(map(leaders.setdefault, map(keys.__getitem__, in_order), in_order))
    if len(leaders) <= MOST_LEVELS_ORDERED:
        leaders = {key: leaders[key] for key in sorted(leaders, key=_sort_key)}
    ordered = list(leaders.values())
    values = np.full(len(texts), np.nan)
    values[ordered] = np.arange(len(ordered))
    values[places] = values[leader_of]
    return values, tuple(map(texts.__getitem__, ordered))


def _sort_key(label: str) -> tuple[list[str | float], str]:
    """Sort as a person would: "week 2" before "week 10", −1 before 0, and "é" beside "e"."""
    plain = "".join(c for c in unicodedata.normalize("NFD", label) if not unicodedata.combining(c))
    pieces = re.split(r"((?:^-)?[0-9]+(?:\.[0-9]+)?)", plain.casefold())
    return [float(piece) if odd % 2 else piece for odd, piece in enumerate(pieces)], label


def case_variants(texts: list[str], keys: list[str]) -> list[str]:
    """Return spellings whose case may carry meaning, as in BB, Bb and bb, or Co and CO."""
    spellings: dict[str, set[str]] = defaultdict(set)
    for text, key in zip(texts, keys, strict=True):
        spellings[key].add(text.removesuffix("."))
    for key, variants in spellings.items():
        if len(variants) > 1 and key not in _ORDINARY:
            is_symbol = len(key) == 1 or (len(key) == 2 and key.title() in variants)
            if _GENOTYPE.fullmatch(key) or (is_symbol and key.isalpha()):
                return sorted(variants)
    return []


def gap_like_label(gaps: list[str], levels: tuple[str, ...]) -> str:
    """Return a sign for a gap that looks like the labels around it, as NA does beside EMEA."""
    if len(levels) == 1 and "null" in gaps:
        return "null"  # a gene is present or null
    others = [level for level in levels if level.casefold() not in _ORDINARY]
    codes = [level for level in others if re.fullmatch("[A-Z]{2,5}", level)]
    keys = {level.casefold() for level in levels}
    lacks_america = _REGIONS & keys and not any("america" in key for key in keys)
    if "NA" in gaps and (2 * len(codes) > len(levels) or lacks_america):
        return "NA"
    symbols = [level for level in others if re.fullmatch("[A-Z][a-z]?", level)]
    return "Na" if "Na" in gaps and 2 * len(symbols) > len(levels) else ""


def abbreviations(levels: tuple[str, ...]) -> dict[str, str]:
    """Return each level such as Y that may be short for another, such as Yes."""
    spellings = {level.casefold(): level for level in levels[:10]}
    words = [word for word in SPELLED_OUT if word in spellings and word[0] in spellings]
    return {spellings[word[0]]: spellings[word] for word in words}
