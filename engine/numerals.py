"""Numbers as people write them: 1,234.5 and 1.234,5 and −3 and $12 and 45 %."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from engine.arrays import Array

DecimalMark = Literal["point", "comma"]

SEAM = "\0"  # never in a cell, so that a whole column can be handled as one string
CURRENCIES = "$€£¥₹₩₽₺₪₫₱₦฿"
LONGEST = 60
_UNITS = CURRENCIES + "%"
# Texts that differ only in their digits are written the same way. Zero is special: 0,123.
_SHAPE = str.maketrans("12345678１２３４５６７８９０．−–－’", "9" * 17 + "0.---'")
_DRESSED = re.compile(
    rf"'?(?P<sign>[-+(]?)(?P<before>[{_UNITS}]?) ?(?P<late_sign>[-+(]?)"
    rf"(?P<digits>[09.,' ]*[09][.]?)(?:[eE][-+]?[09]{{1,3}})? ?(?P<after>[{_UNITS}]?)(?P<close>\)?)"
)
_WHOLE = r"(?:[09]*|9[09]{{0,2}}(?:[{0}' ][09]{{3}})+|9[09]?(?:,[09]{{2}})+[{0}][09]{{3}})"
_WITH_POINT = re.compile(_WHOLE.format(",") + r"(?:\.[09]*)?")
_WITH_COMMA = re.compile(_WHOLE.format(".") + r"(?:,[09]+)?")
_OUT_OF = re.compile(r"(-?[0-9][0-9.,]*) ?(?:/|out of) ?([0-9][0-9.,]*)")
_PLAIN = str.maketrans("(−–－．", "----.", _UNITS + ")'’ ")


@dataclass(frozen=True, eq=False)
class Style:
    """How a number is written."""

    mark: DecimalMark | None  # its decimal mark, if the text shows which that is
    ambiguous: bool  # 1,234 and 1.234 have one value with each mark
    unit: str


def styles_of(texts: Sequence[str]) -> list[Style | None]:
    """Return how each tidy text writes a number, or None if it is no number."""
    return list(map(_style, SEAM.join(texts).translate(_SHAPE).split(SEAM))) if texts else []


def is_numeral(text: str) -> bool:
    return _style(text.translate(_SHAPE)) is not None


def values_of(texts: Sequence[str], mark: DecimalMark) -> Array:
    """Read numerals that all have this decimal mark, or none."""
    joined = SEAM.join(texts).translate(_PLAIN)
    plain = (
        joined.replace(",", "") if mark == "point" else joined.replace(".", "").replace(",", ".")
    )
    return np.fromiter(map(float, plain.split(SEAM)), float, len(texts))


def out_of(text: str) -> tuple[str, str] | None:
    """Split a score such as "7 / 10" into its two numerals."""
    match = _OUT_OF.fullmatch(text)
    return (match[1], match[2]) if match and all(map(is_numeral, match.groups())) else None


@lru_cache(maxsize=2**16)
def _style(shape: str) -> Style | None:
    match = _DRESSED.fullmatch(shape) if len(shape) <= LONGEST else None
    if not match:
        return None
    sign, unit = match["sign"] + match["late_sign"], match["before"] + match["after"]
    if len(sign) > 1 or len(unit) > 1 or (sign == "(") != bool(match["close"]):
        return None
    digits = match["digits"]
    point, comma = _WITH_POINT.fullmatch(digits), _WITH_COMMA.fullmatch(digits)
    if point and comma:
        return _one(None, "." in digits or "," in digits, unit)
    return _one("point" if point else "comma", False, unit) if point or comma else None


_one = lru_cache(Style)  # equal styles are one object
