"""Measures a workbook before it is opened: a small file can ask for any amount of memory."""

import io
import re
import zipfile

from bot.tables import limits
from engine.errors import Refusal

MAX_PARTS = 2_000
_HAS_CONTENT = rb"""["'][^<>/]*+>(?!</(?:\w+:)?c>)"""  # a cell with only a format is never loaded
_COLUMN = re.compile(rb"""r=["']([A-Za-z]++)[0-9]++""" + _HAS_CONTENT)
_ROW = rb"""r=["'][A-Za-z]++([0-9]{%d,}+)""" + _HAS_CONTENT
_SHARED_TEXT = re.compile(rb"""t=["']s["'][^<>]*+><(?:\w+:)?v>([0-9]{1,9})<""")


def measured_sheets(content: bytes) -> list[bytes]:
    """Return each sheet's XML, or refuse a workbook that is over a limit."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        if "xl/workbook.xml" not in archive.namelist() or len(parts) > MAX_PARTS:
            raise Refusal(
                "The file is a zip archive or another kind of document, not an .xlsx workbook "
                "that I can read. Save the table itself as .xlsx or CSV, and upload that."
            )
        limits.check_unpacked_size(sum(part.file_size for part in parts))
        # A part that is longer than it claims is cut off here, and then fails its checksum.
        unpacked = {part.filename: archive.open(part).read(part.file_size + 1) for part in parts}
    sheets = [xml for xml in unpacked.values() if b"sheetData" in xml]
    room = limits.MAX_SHEET_CELLS
    for xml in sheets:
        room -= _check_extent(xml, room)
    for name, xml in unpacked.items():
        if name.lower().endswith("sharedstrings.xml"):
            _check_shared_text(xml, sheets)
    return sheets


def _check_extent(xml: bytes, room: int) -> int:
    """Return about how many cells a sheet spans, as all up to the farthest one are loaded."""
    letters = max(set(_COLUMN.findall(xml)), key=_column_number, default=b"A")
    width = _column_number(letters)
    advice = "If the table is smaller, delete the stray cell, or copy the table to a new workbook."
    if width > limits.MAX_COLUMNS + limits.MAX_MARGIN_ROWS:
        raise Refusal(
            f"A sheet has a cell in column {letters[:9].decode()}, past the limit of "
            f"{limits.MAX_COLUMNS} columns. {advice}"
        )
    # Only long row numbers can matter, and skipping the rest is much quicker.
    digits = len(str(room // width // 10))
    height = max(map(int, re.findall(_ROW % digits, xml)), default=0)
    if height > limits.MAX_ROWS + limits.MAX_MARGIN_ROWS:
        raise Refusal(
            f"A sheet has a cell in row {height:,}, past the limit of {limits.MAX_ROWS:,} rows. "
            f"{advice}"
        )
    if width * height > room:
        raise Refusal(
            f"A sheet reaches column {letters.decode()} and row {height:,}, which takes the "
            f"workbook over the limit of {limits.MAX_SHEET_CELLS:,} cells, counting empty ones. "
            f"{advice}"
        )
    return width * height


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters[:9].upper():
        number = 26 * number + letter - ord("A") + 1
    return number


def _check_shared_text(strings: bytes, sheets: list[bytes]) -> None:
    """A text is stored once, but unpacked for every cell that shows it."""
    lengths = [len(text) for text in re.split(rb"<(?:\w+:)?si\b", strings)[1:]]
    if max(lengths, default=0) * limits.MAX_SHEET_CELLS > 4 * limits.MAX_UNPACKED_BYTES:
        uses = (int(index) for xml in sheets for index in _SHARED_TEXT.findall(xml))
        limits.check_unpacked_size(sum(lengths[index] for index in uses))
