"""Finds the table in a grid: titles above it, its header, and notes or totals below it."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bot.tables.cells import Cell, Grid, quoted, tidy
from bot.tables.header import find_start
from bot.tables.limits import MAX_COLUMNS, MAX_MARGIN_ROWS, check_columns, check_rows
from bot.tables.numerals import is_numeral
from bot.wording import count
from engine.errors import Refusal, fold, listed

_TOTAL = re.compile(
    r"(grand |sub)?(totals?|sum|summe|gesamt|somme|totale|totaal|mean|average|avg|median|count"
    r"|min|max|sd|std|stdev|mittelwert|moyenne|promedio)\W*",
    re.IGNORECASE,
)
_RULE_OR_UNIT = re.compile(r"[-=:+| ]*|\(\D*\)|\[\D*\]")


@dataclass(frozen=True)
class Layout:
    columns: dict[str, list[Cell]]
    numbers: Sequence[int]  # each row's number in the file
    notes: tuple[str, ...]


def lay_out(grid: Grid, has_header: bool | None) -> Layout:
    if not grid.rows:
        raise Refusal("The file is empty. Check that you saved it, and upload it again.")
    widest = max(map(len, grid.rows))
    if widest > MAX_COLUMNS + MAX_MARGIN_ROWS:
        check_columns(widest)
    start, named = find_start(grid, has_header)
    header = grid.rows[start] if named else []
    first, end = start + named, _find_end(grid.rows, start + named)
    rows, numbers = grid.rows[first:end], grid.numbers[first:end]
    skipped = [*range(start), *range(end, len(grid.rows))]
    if clutter := _clutter(rows, header):
        skipped += [first + index for index in clutter]
        rows = [row for index, row in enumerate(rows) if index not in clutter]
        numbers = [number for index, number in enumerate(numbers) if index not in clutter]
    if not rows:
        raise Refusal(
            "The file has a header but no rows of data under it. "
            "Check that you saved the whole table, with one row for each case."
        )
    check_rows(len(rows))
    notes = [_skipped_note(grid, sorted(skipped))] if skipped else []
    if not named:
        notes.append("There is no header, so the columns are called col1, col2 and so on.")
    names = _with_row_names(tidy(header), rows) if named else [""] * _usual_length(rows)
    columns = _name_columns(names, _columns(rows, numbers, names))
    return Layout(columns, numbers, (*grid.notes, *notes))


def _find_end(rows: list[list[Cell]], first: int) -> int:
    """Return where the data stops, and any totals or lines of prose begin."""
    end = len(rows)
    while end > max(first + 1, len(rows) - MAX_MARGIN_ROWS):
        filled = [(place, text) for place, text in enumerate(tidy(rows[end - 1])) if text]
        place, label = filled[0] if filled else (0, "")
        is_prose = len(filled) <= 1 and not is_numeral(label)
        if not (is_prose or label.startswith("# ") or _TOTAL.fullmatch(label)):
            break
        cell = rows[end - 1][place : place + 1]
        if any(row[place : place + 1] == cell and len(row) > 1 for row in rows[first : end - 1]):
            break  # "Total" is one of this column's categories
        end -= 1
    return end


def _clutter(rows: list[list[Cell]], header: list[Cell]) -> set[int]:
    """Find comment lines, a rule or units under the header, and the header when it comes again."""
    again = None if all(map(is_numeral, tidy(header))) else header  # 0, 1, 2 may be data too
    found = {
        index
        for index, row in enumerate(rows)
        if row == again or (len(row) == 1 and str(row[0]).startswith("#"))
    }
    if header and rows and all(map(_RULE_OR_UNIT.fullmatch, tidy(rows[0]))):
        found.add(0)
    return found


def _skipped_note(grid: Grid, skipped: list[int]) -> str:
    shown = [
        f"{grid.numbers[index]:,} ({quoted(' '.join(filter(None, tidy(grid.rows[index]))))})"
        for index in skipped[:4]
    ]
    shown += [f"{grid.numbers[index]:,}" for index in skipped[4:]]
    return f"Skipped as not data: {'row' if len(shown) == 1 else 'rows'} {listed(shown)}."


def _usual_length(rows: list[list[Cell]]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def _with_row_names(names: list[str], rows: list[list[Cell]]) -> list[str]:
    """R's write.table starts each row with its number, and gives that column no name."""
    numbered = all(
        len(row) == len(names) + 1 and row[0] == str(number) and row[-1]
        for number, row in enumerate(rows, start=1)
    )
    return ["", *names] if numbered else names


def _columns(rows: list[list[Cell]], numbers: Sequence[int], names: list[str]) -> list[list[Cell]]:
    """Turn rows into columns. Rows may differ in length only by empty cells at the end."""
    width = len(names)
    if set(map(len, rows)) != {width}:
        named = max((place + 1 for place, name in enumerate(names) if name), default=width)
        for row, number in zip(rows, numbers, strict=True):
            if len(row) < named or any(str(cell).strip() for cell in row[width:]):
                raise Refusal(
                    f"Row {number:,} has {count(len(row), 'cell')}, but the table has "
                    f"{count(named, 'column')}, so I cannot tell which cell belongs where. Give "
                    "every row one cell for each column, and put quotes round a cell that holds "
                    "the separator."
                )
            row[len(names) :] = []
            row += [""] * (width - len(row))
    cells = list(itertools.chain.from_iterable(rows))
    return [cells[place::width] for place in range(width)]


def _name_columns(names: list[str], columns: list[list[Cell]]) -> dict[str, list[Cell]]:
    places: dict[str, int] = {}
    for place, name in enumerate(names, start=1):
        if name and places.setdefault(fold(name), place) != place:
            raise Refusal(
                f"Columns {places[fold(name)]} and {place} are both called {quoted(name)}. "
                "Give each column its own name and upload the file again."
            )
    named = {}
    for place, (name, cells) in enumerate(zip(names, columns, strict=True), start=1):
        if not name:
            if not any(str(cell).strip() for cell in cells):
                continue
            name = f"col{place}"
            while name in places:
                name += "_"
        named[name] = cells
    check_columns(len(named))
    if len(named) < 2:
        raise Refusal(
            "I found only one column, and a model needs an outcome and something to predict it "
            "from. Put each in its own column, with commas, semicolons or tabs between them."
        )
    return named
