"""Cells as a file holds them, before anything is known about the table that they form."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.tables.hints import DecimalMark
from bot.wording import shorten

Cell = str | float  # only a workbook has floats

_EXCEL_ERRORS = {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
MISSING = {"", "na", "n/a", "nan", "?", *_EXCEL_ERRORS}
_INVISIBLE = re.compile("[\x01-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
SEAM = "\0"  # never in a cell, so that a whole column can be handled as one string


@dataclass(frozen=True)
class Grid:
    """A file's rows, without the blank ones."""

    rows: list[list[Cell]]
    numbers: Sequence[int]  # each row's number, as a spreadsheet shows it
    decimal: DecimalMark | None = None  # what the separator implies
    notes: tuple[str, ...] = ()


def tidy(cells: Iterable[Cell]) -> list[str]:
    """Return each cell as it looks: single spaces, joined accents, nothing invisible."""
    texts = [cell if isinstance(cell, str) else f"{cell:.15g}" for cell in cells]
    joined = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", SEAM.join(texts))).split())
    trimmed = joined.replace(f" {SEAM}", SEAM).replace(f"{SEAM} ", SEAM)
    return trimmed.split(SEAM) if texts else []


def quoted(text: str) -> str:
    return f"“{shorten(text, 40)}”"
