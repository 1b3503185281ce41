"""Cells as a file holds them, and their text or numbers where there is nothing to ask."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from bot.wording import shorten
from engine.arrays import Array
from engine.numerals import SEAM, DecimalMark, out_of, styles_of, values_of

Cell = str | float  # a text file has no floats

# In lower case. No label is ever written like the first of these.
NEVER_LABELS = {"", "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
DASHES = {"-", "--", "–", "—", "−"}
MISSING = {*NEVER_LABELS, *DASHES, "na", "n/a", "<na>", "nan", "null", "\\n", "?", "."}
_INVISIBLE = re.compile("[\x01-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_IN_SINGLE_QUOTES = re.compile(f"{SEAM}' ?([^{SEAM}]*?) ?'(?={SEAM})")
_BARE = f"-0123456789.,eENA{SEAM}".encode()
_MARKS: dict[str, DecimalMark] = {".": "point", ",": "comma"}
_GAPS: dict[Cell, Cell] = {"": "nan", "NA": "nan"}


@dataclass(frozen=True)
class Grid:
    """A file's lines as cells, without the blank ones."""

    rows: list[list[Cell]]
    numbers: Sequence[int]  # each line's number, as a spreadsheet shows it
    decimal: DecimalMark | None = None  # what the separator implies
    notes: tuple[str, ...] = ()
    separator: str = ""


def tidy(cells: Iterable[Cell]) -> list[str]:
    """Return each cell as it looks: single spaces, joined accents, no quotes, nothing invisible."""
    cells = list(cells)
    if len(texts := texts_in(cells)) < len(cells):
        texts = [cell if isinstance(cell, str) else f"{cell:.15g}" for cell in cells]
    joined = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", SEAM.join(texts))).split())
    trimmed = joined.replace(f" {SEAM}", SEAM).replace(f"{SEAM} ", SEAM)
    if "'" in trimmed:
        trimmed = _IN_SINGLE_QUOTES.sub(rf"{SEAM}\1", SEAM + trimmed + SEAM)[1:-1]
    return trimmed.split(SEAM) if texts else []


def texts_in(cells: list[Cell]) -> list[str]:
    """Return the cells that are text. Joining them is the quickest test that all of them are."""
    try:
        "".join(cast(list[str], cells))
    except TypeError:
        return [cell for cell in cells if type(cell) is str]
    return cast(list[str], cells)


def quoted(text: str) -> str:
    return f"“{shorten(text, 40)}”"


def plain_numbers(cells: list[Cell]) -> tuple[Array, set[DecimalMark]] | None:
    """Quickly read a column with nothing to decide: its values, and any mark that it shows."""
    if not _is_bare(SEAM.join(texts_in(cells[:20]))):
        return None
    texts = texts_in(cells)
    joined = SEAM.join(texts)
    if not _is_bare(joined):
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


def _is_bare(text: str) -> bool:
    return not text.encode().translate(None, _BARE)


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
