"""Splits a text file into cells, finding its separator."""

import csv
import io
import itertools
import operator
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import cast

from bs4.dammit import UnicodeDammit

from bot.tables.cells import Cell, Grid, tidy
from bot.tables.limits import MAX_MARGIN_ROWS, check_rows
from engine.errors import Refusal
from engine.numerals import SEAM, DecimalMark, is_numeral, out_of

ALIGNED = "  "  # columns lined up with spaces, whose cells may hold single spaces
SEPARATORS = ("\t", ";", "|", ",", ALIGNED, " ")  # on a tie, the one less usual inside a cell
NOT_UNICODE = "If any names look garbled, save the file as “CSV UTF-8” and upload it again."
QUOTES = "\"'"  # on a tie, single quotes are left for `tidy` to take off
_SINGLE_QUOTED = re.compile(r"(?:^|[,;|\s])'[^'\n]*[,;|\s][^'\n]*'(?:[,;|\s]|$)")
BATCH_ROWS = 10_000
SAMPLE_ROWS = 100
SAMPLE_CHARACTERS = 200_000


def read_delimited(content: bytes) -> Grid:
    text, notes = decode(content)
    sample = text.lstrip()[:SAMPLE_CHARACTERS]
    dialects = itertools.product(SEPARATORS, QUOTES if _SINGLE_QUOTED.search(sample) else '"')
    separator, quote = max(dialects, key=lambda dialect: _merit(sample, *dialect))
    rows: list[list[str]] = []
    numbers: list[int] = []
    lines, done = _split(text, separator, quote), 0
    batch: list[list[str]] = []
    try:
        while True:
            batch.extend(itertools.islice(lines, BATCH_ROWS))
            if not batch:
                break
            filled = _which_are_filled(batch)
            rows += itertools.compress(batch, filled)
            numbers += itertools.compress(itertools.count(done + 1), filled)
            done, batch = done + len(batch), []
            check_rows(len(rows) - 2 * MAX_MARGIN_ROWS)
    except csv.Error:
        raise Refusal(
            f"Line {done + len(batch) + 1:,} of the file has a quotation mark ({quote}) that is "
            "not closed where its cell ends, or a cell that is far too long. Correct that line "
            "and upload the file again."
        ) from None
    decimal: DecimalMark | None = "point" if separator == "," else None
    return Grid(cast(list[list[Cell]], rows), numbers, decimal, notes, separator)


def _which_are_filled(rows: list[list[str]]) -> list[bool]:
    if all(rows) and all(map(str.strip, map(operator.itemgetter(0), rows))):
        return [True] * len(rows)
    return [bool("".join(row).strip()) for row in rows]


def decode(content: bytes) -> tuple[str, tuple[str, ...]]:
    # A byte-order mark decides, or else the first that fits. Statistics misread short files.
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if text and decoded.contains_replacement_characters:
        raise Refusal(
            "The file is not text that I can read. In your spreadsheet, save the table as "
            "“CSV UTF-8” or as .xlsx, and upload that."
        )
    is_unicode = (decoded.original_encoding or "utf").startswith("utf")
    return text.replace(SEAM, "").removesuffix("\x1a"), () if is_unicode else (NOT_UNICODE,)


def _split(text: str, separator: str, quote: str) -> Iterator[list[str]]:
    lines: Iterator[str] = io.StringIO(text, newline=None)
    if separator == ALIGNED:
        lines, separator = (re.sub(r"\s{2,}", "\t", line.strip()) for line in lines), "\t"
    elif separator == " ":
        lines = (line.strip().replace("\t", " ") for line in lines)
    elif '" ' in text:  # spaces after a closing quote are no reason to refuse
        padding = re.compile(rf'" +(?=[{separator}\n]|\Z)')
        lines = (padding.sub('"', line) for line in lines)
    return csv.reader(
        lines, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True
    )


def _merit(sample: str, separator: str, quote: str) -> float:
    """The right separator gives rows of one length, and cuts the numbers out cleanly."""
    rows: list[list[str]] = []
    with suppress(csv.Error):  # the rows before it still count
        rows.extend(itertools.islice(filter(any, _split(sample, separator, quote)), SAMPLE_ROWS))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    width, agreeing = widths.most_common(1)[0]
    cells = tidy(cell for row in rows if len(row) == width for cell in row[:50] if cell)
    numeric = sum(is_numeral(cell) or bool(out_of(cell)) for cell in cells) / max(len(cells), 1)
    # A stray sign of a likelier kind inside the cells means that they were cut in the wrong place.
    uncut = sum(";" in cell or "|" in cell or cell == "/" for cell in cells) / max(len(cells), 1)
    return agreeing / len(rows) * (1 + numeric - uncut)
