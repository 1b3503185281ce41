"""Reads an uploaded file: bytes to cells, cells to a table, and its columns to their types."""

import gc
from dataclasses import replace
from pathlib import PurePath

from bot.tables.arff import is_arff, read_arff
from bot.tables.codes import with_missing_option
from bot.tables.columns import type_columns
from bot.tables.counts import as_counted, expanded
from bot.tables.delimited import read_delimited
from bot.tables.layout import Layout, lay_out
from bot.tables.limits import check_file_size
from bot.tables.names import doubt_namesakes, meant_first
from bot.tables.packing import pack
from bot.tables.questions import Hints
from bot.tables.statistics_files import SPSS_STARTS, is_stata, read_statistics_file
from bot.tables.text_columns import check_not_only_ticks, in_declared_order
from bot.tables.workbook import read_workbook
from engine.errors import Refusal
from engine.table import Table

# Files that students upload by mistake, by how they start or by their extension.
_OTHER_KINDS = {
    "a picture": ((b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF"), ".heic .bmp .tif .tiff .svg"),
    "a PDF": ((b"%PDF",), ""),
    "a password-protected workbook, or one in the old .xls format": ((b"\xd0\xcf\x11\xe0",), ""),
    "a compressed archive": ((b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!"), ""),
    "an R, SAS or Parquet file": ((b"PAR1",), ".rds .rdata .rda .sas7bdat .xpt"),
    "a damaged or encrypted SPSS or Stata file": ((), ".sav .zsav .dta"),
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
        return _table(_read_layout(content, filename, hints), hints)
    finally:
        gc.enable()


def _table(layout: Layout, hints: Hints) -> Table:
    names = list(layout.columns)
    hints = as_counted(with_missing_option(layout.declared.merged(hints), names), names)
    layout = replace(layout, columns=meant_first(layout.columns, layout.namesakes, hints))

    def locate(row: int) -> str:
        """Counts give the rows other numbers, so until then they go by their place in the file."""
        if hints.count or hints.trials:
            return f"line {layout.lines[row]:,} of the file"
        return f"row {row + 1:,}"

    typed = type_columns(layout, hints, locate)
    ordered = [in_declared_order(column, layout.orders.get(column.name, ())) for column in typed]
    columns = doubt_namesakes(ordered, layout.namesakes)
    check_not_only_ticks(columns)
    return expanded(Table(columns, notes=layout.notes, misfits=layout.misfits), hints, locate)


def _read_layout(content: bytes, filename: str, hints: Hints) -> Layout:
    """Go by the content first: a workbook is often named .csv, and the other way round."""
    if content.startswith(b"PK\x03\x04"):
        return lay_out(read_workbook(content, hints.sheet), hints)
    if content.startswith(SPSS_STARTS) or is_stata(content):
        return read_statistics_file(content, hints)
    if is_arff(content):
        return read_arff(content)
    extension = PurePath(filename).suffix.lower()
    for kind, (starts, extensions) in _OTHER_KINDS.items():
        if content.startswith(starts) or extension in extensions.split():
            raise Refusal(
                f"The file is {kind}, which I cannot read as a table. "
                "Save your data as a plain CSV or .xlsx file, and upload that."
            )
    return lay_out(read_delimited(content), hints)
