"""Numbers as people write them: 1,234.5 and 1.234,5 and −3 and $12 and 45 %."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bot.tables.cells import SEAM, Cell
from bot.tables.hints import DecimalMark
from engine.arrays import Array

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
_BARE = re.compile(f"[-0-9.,eENA{SEAM}]*")
_MARKS: dict[str, DecimalMark] = {".": "point", ",": "comma"}
_GAPS: dict[Cell, Cell] = {"": "nan", "NA": "nan"}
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


def plain_numbers(cells: list[Cell]) -> tuple[Array, set[DecimalMark]] | None:
    """Quickly read a column with nothing to decide: its values, and any mark that it shows."""
    texts = [cell for cell in cells if type(cell) is str]
    joined = SEAM.join(texts)
    if not _BARE.fullmatch(joined):
        return None
    marks = {mark for sign, mark in _MARKS.items() if sign in joined}
    if marks and marks != {style.mark for style in styles_of(texts[:200]) if style and style.mark}:
        return None
    if "comma" in marks:
        if len(marks) > 1 or len(texts) < len(cells):
            return None
        cells = [*joined.replace(",", ".").split(SEAM)]
    try:
        values = np.fromiter(map(float, map(_GAPS.get, cells, cells)), float, len(cells))
    except ValueError:
        return None
    return None if np.isinf(values).any() else (values, marks)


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
