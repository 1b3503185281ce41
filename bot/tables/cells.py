"""Cells as a file holds them, before anything is known about the table that they form."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import cast

from bot.wording import shorten
from engine.numerals import SEAM, DecimalMark

Cell = str | float  # a text file has no floats

# In lower case. No label is ever written like the first of these.
NEVER_LABELS = {"", "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
DASHES = {"-", "--", "–", "—", "−"}
MISSING = {*NEVER_LABELS, *DASHES, "na", "n/a", "<na>", "nan", "null", "\\n", "?", "."}
_INVISIBLE = re.compile("[\x01-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_IN_SINGLE_QUOTES = re.compile(f"{SEAM}' ?([^{SEAM}]*?) ?'(?={SEAM})")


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
