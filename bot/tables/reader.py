"""Reads an uploaded file: bytes to cells, cells to a table, and its columns to their types."""

import gc
from pathlib import PurePath

import numpy as np

from bot.tables.cells import Grid
from bot.tables.columns import type_columns
from bot.tables.delimited import read_delimited
from bot.tables.hints import Hints
from bot.tables.layout import lay_out
from bot.tables.limits import check_file_size
from bot.tables.packing import pack
from bot.tables.workbook import read_workbook
from engine.errors import Refusal
from engine.table import Table

# Files that students upload by mistake, by how they start or by their extension.
_OTHER_KINDS = {
    "a picture": ((b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF"), ".heic .bmp .tif .tiff .svg"),
    "a PDF": ((b"%PDF",), ""),
    "a password-protected workbook, or one in the old .xls format": ((b"\xd0\xcf\x11\xe0",), ""),
    "a compressed archive": ((b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!"), ""),
    "a statistics program's own file": ((b"$FL2", b"<stata_dta>", b"PAR1"), ".rds .rdata .dta"),
    "a document": ((b"{\\rtf", b"<!DOCTYPE", b"<!doctype", b"<html", b"<?xml"), ""),
    "JSON or code": ((b'{"', b'[{"'), ".json .ipynb .py .r"),
}


def read_packed(content: bytes, filename: str, hints: Hints) -> bytes:
    """Return a file's table in its stored form, or refuse with the cause."""
    return pack(read_table(content, filename, hints))


def read_table(content: bytes, filename: str, hints: Hints) -> Table:
    check_file_size(len(content))
    gc.disable()  # it would search a million new rows for cycles, again and again
    try:
        grid = _read_grid(content, filename, hints)
        layout = lay_out(grid, hints.header)
        table = Table(type_columns(layout, grid.decimal, hints), notes=layout.notes)
    finally:
        gc.enable()
    _check_last_row(table, layout.numbers[-1])
    return table


def _check_last_row(table: Table, number: int) -> None:
    """Totals with no label would pass for one more case, and add a class to a 0/1 target."""
    numeric = [c.values for c in table.columns if not c.is_text and not np.isnan(c.values[-1])]
    with np.errstate(all="ignore"):
        sums = [np.isclose(v[-1], np.nansum(v[:-1])) and v[-1] > 1 for v in numeric]
    if table.rows > 5 and len(sums) > 1 and all(sums):
        raise Refusal(
            f"Row {number:,} holds the totals of the rows above it. "
            "Delete it and upload the file again."
        )


def _read_grid(content: bytes, filename: str, hints: Hints) -> Grid:
    """Go by the content first: a workbook is often named .csv, and the other way round."""
    if content.startswith(b"PK\x03\x04"):
        return read_workbook(content, hints.sheet)
    extension = PurePath(filename).suffix.lower()
    for kind, (starts, extensions) in _OTHER_KINDS.items():
        if content.startswith(starts) or extension in extensions.split():
            raise Refusal(
                f"The file is {kind}, which I cannot read as a table. "
                "Save your data as a plain CSV or .xlsx file, and upload that."
            )
    return read_delimited(content)
