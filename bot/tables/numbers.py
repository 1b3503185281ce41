"""Reads a whole column of numbers at once, where there is nothing to ask."""

from collections.abc import Sequence

import numpy as np

from bot.tables.cells import Cell, texts_in, tidy
from engine.arrays import Array
from engine.numerals import SEAM, DecimalMark, out_of, styles_of, values_of

_BARE = f"-0123456789.,eENA{SEAM}".encode()
_MARKS: dict[str, DecimalMark] = {".": "point", ",": "comma"}
_GAPS: dict[Cell, Cell] = {"": "nan", "NA": "nan"}


def plain_numbers(cells: list[Cell]) -> tuple[Array, set[DecimalMark]] | None:
    """Quickly read a column with nothing to decide: its values, and any mark that it shows."""
    texts = texts_in(cells)
    joined = SEAM.join(texts)
    if not joined.isascii() or joined.encode().translate(None, _BARE):
        return None
    marks = {mark for sign, mark in _MARKS.items() if sign in joined}
    if marks and marks != {style.mark for style in styles_of(texts[:200]) if style and style.mark}:
        return None
    if "comma" in marks:
        if len(marks) > 1 or len(texts) < len(cells):
            return None
        cells = [*joined.replace(",", ".").split(SEAM)]
    has_gaps = "N" in joined or not all(texts)
    try:
        filled = map(_GAPS.get, cells, cells) if has_gaps else cells
        values = np.fromiter(map(float, filled), float, len(cells))
    except ValueError:
        return None
    return None if np.isinf(values).any() else (values, marks)


def loose_values(cells: Sequence[Cell]) -> Array:
    """Read each cell by itself, "7 / 10" as 7, with NaN for what is no number."""
    if plain := plain_numbers(list(cells)):
        return plain[0]
    texts = [score[0] if "/" in t and (score := out_of(t)) else t for t in tidy(cells)]
    styles = styles_of(texts)
    values = np.full(len(texts), np.nan)
    for style in filter(None, set(styles)):
        places = [place for place, other in enumerate(styles) if other is style]
        values[places] = values_of([texts[place] for place in places], style.mark or "point")
    return values
