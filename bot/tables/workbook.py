"""Reads the sheet of an xlsx workbook that holds the table."""

import datetime
import io
from collections.abc import Sequence

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bot.tables.cells import Cell, Grid, quoted
from bot.tables.questions import MAX_ANSWERS, Hints, Unclear, ask
from bot.tables.workbook_size import measured_sheets
from engine.errors import Refusal, listed, pick
from engine.numerals import SEAM


def read_workbook(content: bytes, sheet: str | None) -> Grid:
    try:
        # Looking for merged cells means parsing a sheet twice.
        has_merges = any(b"mergeCell" in xml for xml in measured_sheets(content))
        return _read(CalamineWorkbook.from_filelike(io.BytesIO(content)), sheet, has_merges)
    except (Refusal, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # calamine is Rust, whose panics are not Exceptions
        raise Refusal(
            "The workbook is damaged or cut short. Open it in your spreadsheet, "
            "save it again as .xlsx or CSV, and upload that."
        ) from error


def _read(book: CalamineWorkbook, wanted: str | None, has_merges: bool) -> Grid:
    if wanted is not None:
        names = [pick("sheet", wanted, book.sheet_names)]
    else:
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    sheets = {name: book.get_sheet_by_name(name, load_merged_cells=has_merges) for name in names}
    sizes = {n: s.height * s.width for n, s in sheets.items() if s.height > 2 and s.width > 1}
    name = _main_sheet(sizes) if sizes else max(sheets, key=lambda name: sheets[name].height)
    first_row = (sheets[name].start or (0, 0))[0] + 1
    rows: list[list[Cell]] = []
    numbers = []
    for number, row in enumerate(_cells(sheets.pop(name), has_merges), start=first_row):
        cells = [
            c if type(c) is float or (type(c) is str and SEAM not in c) else _as_text(c)
            for c in row
        ]
        if type(cells[-1]) is float or any(str(cell).strip() for cell in cells):
            rows.append(cells)
            numbers.append(number)
    note = f"Read the sheet {quoted(name)}."
    if others := [quoted(other) for other in sizes if other != name]:
        note += f" For {listed(others, last='or')}, upload again with the sheet option."
    return Grid(rows, numbers, notes=(note,) if len(book.sheet_names) > 1 else ())


def _cells(sheet: CalamineSheet, has_merges: bool) -> Sequence[Sequence[object]]:
    """A merged cell holds for every row and column that it covers, unless it is a title."""
    rows = sheet.to_python()
    if not has_merges:
        return rows
    top, left = sheet.start or (0, 0)
    room = sheet.height * sheet.width  # merges cannot overlap, so together they cover no more
    for (first_row, first_column), (last_row, last_column) in sheet.merged_cell_ranges or ():
        covered = rows[first_row - top : last_row - top + 1] if first_row >= top else []
        start = first_column - left
        if not covered or not 0 <= start < len(covered[0]):
            continue
        width = min(last_column - left + 1, len(covered[0])) - start
        if width > 1 and covered[0].count("") == len(covered[0]) - 1:
            continue
        if (room := room - width * len(covered)) < 0:
            raise ValueError("merged cells overlap")
        for row in covered:
            row[start : start + width] = [covered[0][start]] * width
    return rows


def _main_sheet(sizes: dict[str, int]) -> str:
    """Take the first sheet with a table if the rest are small, like a codebook. Otherwise ask."""
    first, *others = sizes
    if any(2 * sizes[other] > sizes[first] for other in others):
        text = f"The workbook has tables on the sheets {listed([quoted(n) for n in sizes])}."
        if len(sizes) > MAX_ANSWERS:
            text += " For one without a button, upload it again with the sheet option."
        answers = [(name, Hints(sheet=name)) for name in sizes]
        raise Unclear(ask(f"{text} Which one is your data?", *answers))
    return first


def _as_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell.replace(SEAM, "")
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    return cell.isoformat(" ") if isinstance(cell, datetime.datetime) else str(cell)
