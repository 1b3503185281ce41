"""Finds the table in a grid: titles above it, its header, and what is no case below that."""

import itertools
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from bot.tables.cells import Cell, Grid, quoted, tidy
from bot.tables.header import find_start
from bot.tables.limits import MAX_COLUMNS, MAX_MARGIN_ROWS, check_cells, check_columns, check_rows
from bot.tables.misfits import CELLS_JUDGED, find_misfits
from bot.tables.names import join_headers, lacks_row_names, name_columns
from bot.tables.profiles import SAMPLE_ROWS, profiles_of
from bot.tables.questions import Hints
from bot.wording import count, shorten
from engine.errors import Refusal, listed
from engine.numerals import DecimalMark, is_numeral

Item = TypeVar("Item")

LINES_QUOTED = 12
LINES_LISTED = 200
_RULE_OR_UNIT = re.compile(r"[-=:+| ]*|\(\D*\)|\[\D*\]")


@dataclass(frozen=True)
class Layout:
    """The cells of each column, one for each case."""

    columns: dict[str, list[Cell]]
    lines: Sequence[int]  # where each case is in the file
    notes: tuple[str, ...] = ()
    decimal: DecimalMark | None = None  # what the kind of file implies
    misfits: int = 0  # skipped lines that could be rows after all
    namesakes: dict[str, list[str]] = field(default_factory=dict)
    declared: Hints = field(default_factory=Hints)  # what the file itself says about its columns
    orders: Mapping[str, Sequence[str]] = field(default_factory=dict)  # of their labels, likewise

    def __post_init__(self) -> None:
        if not self.lines:
            raise Refusal(
                "The file has a header but no rows of data under it. "
                "Check that you saved the whole table, with one row for each case."
            )
        check_rows(len(self.lines))
        check_columns(len(self.columns))
        if len(self.columns) < 2:
            raise Refusal(
                "I found only one column, and a model needs an outcome and something to predict "
                "it from. Put each in its own column, with commas, semicolons or tabs between them."
            )


def lay_out(grid: Grid, hints: Hints) -> Layout:
    if not grid.rows:
        raise Refusal("The file is empty. Check that you saved it, and upload it again.")
    widest = max(map(len, grid.rows))
    if widest > MAX_COLUMNS + MAX_MARGIN_ROWS:
        check_columns(widest)
    start, named = find_start(grid, hints.header)
    header, first = grid.rows[start] if named else [], start + named
    clutter = _clutter(grid.rows, first, header)
    if hints.keep_rows:
        clutter = {place for place in clutter if len(grid.rows[place]) > (len(header) or widest)}
    places = _without(range(first, len(grid.rows)), {place - first for place in clutter})
    if not places:
        return Layout({}, [])
    rows = [grid.rows[place] for place in places] if clutter else grid.rows[first:]
    check_rows(len(rows) - MAX_MARGIN_ROWS)

    names = tidy(header) if named else [""] * Counter(map(len, rows)).most_common(1)[0][0]
    if named and lacks_row_names(names, rows, grid.separator):
        names.insert(0, "")
    lines = [grid.numbers[place] for place in places] if clutter else grid.numbers[first:]
    columns, short = _columns(rows, lines, names)
    misfits = find_misfits(columns, short)
    if named and len(names) == len(header):
        names = _full_names(grid, start, rows[0] if 0 in misfits else None)
    if hints.keep_rows:
        misfits = set()
    else:
        _check_short_rows(grid, rows, lines, columns, [r for r in short if r not in misfits])

    skipped = sorted({*range(start), *clutter, *(places[row] for row in misfits)})
    notes = [*grid.notes, _skipped_note(grid, skipped)] if skipped else [*grid.notes]
    if not named:
        notes.append("There is no header, so the columns are called col1, col2 and so on.")
    by_name, namesakes = name_columns(names, [_without(cells, misfits) for cells in columns])
    restorable = sum(place >= first and len(grid.rows[place]) <= len(names) for place in skipped)
    lines = _without(lines, misfits)
    return Layout(by_name, lines, tuple(notes), grid.decimal, restorable, namesakes)


def _without(items: Sequence[Item], places: set[int]) -> list[Item]:
    """Copy the stretches between a few places, which is far quicker than testing every item."""
    if not places and isinstance(items, list):
        return items
    kept: list[Item] = []
    for before, after in itertools.pairwise([-1, *sorted(places), len(items)]):
        kept += items[before + 1 : after]
    return kept


def _clutter(rows: list[list[Cell]], first: int, header: list[Cell]) -> set[int]:
    """Find comments, a rule or units under the header, the header again, and footnotes."""
    end = _find_end(rows, first)
    again = None if all(map(is_numeral, tidy(header))) else header  # 0, 1, 2 may be data too
    found = set(range(end, len(rows)))
    if rows.count(again) > 1 or min(map(len, rows)) == 1:  # type: ignore[arg-type]
        found.update(
            place
            for place, row in enumerate(rows[first:end], start=first)
            if row == again or (len(row) == 1 and str(row[0]).startswith("#"))
        )
    if header and first < end and all(map(_RULE_OR_UNIT.fullmatch, tidy(rows[first]))):
        found.add(first)
    return found


def _find_end(rows: list[list[Cell]], first: int) -> int:
    """Return where the data stops, and any lines of prose begin."""
    end = len(rows)
    while end > max(first + 1, len(rows) - MAX_MARGIN_ROWS):
        filled = [(place, text) for place, text in enumerate(tidy(rows[end - 1])) if text]
        place, label = filled[0] if filled else (0, "")
        is_prose = len(filled) <= 1 and not is_numeral(label)
        is_cut_at_commas = ": " in label and len(rows[end - 1]) > max(map(len, rows[: first + 1]))
        if not (is_prose or is_cut_at_commas or label.startswith("# ")):
            break
        cell = rows[end - 1][place : place + 1]
        if any(row[place : place + 1] == cell and len(row) > 1 for row in rows[first : end - 1]):
            break  # it is one of this column's categories
        end -= 1
    return end


def _full_names(grid: Grid, start: int, below: list[Cell] | None) -> list[str]:
    """Fill in blank or repeated names from a second header, below the first or above it."""
    names = tidy(header := grid.rows[start])
    if all(names) and len(set(names)) == len(names):
        return names
    if below is not None:
        return join_headers(header, below, prefer_lower=False)[: len(names)]
    if start and grid.numbers[start - 1] + 1 == grid.numbers[start]:
        above = grid.rows[start - 1]
        if len(above) == len(header) and len(set(tidy(above)) - {""}) > 1:
            return join_headers(above, header, prefer_lower=True)
    return names


def _skipped_note(grid: Grid, skipped: list[int]) -> str:
    """Skipped lines have no row number, so they go by their text and their place in the file."""
    shown = [
        f"{grid.numbers[place]:,} ({quoted(shorten(_as_line(grid.rows[place]), 28))})"
        for place in skipped[:LINES_QUOTED]
    ]
    shown += [f"{grid.numbers[place]:,}" for place in skipped[LINES_QUOTED:]]
    noun = "line" if len(shown) == 1 else "lines"
    return f"Skipped as not data: the file's {noun} {listed(shown, most=LINES_LISTED)}."


def _as_line(row: list[Cell]) -> str:
    return " ".join(filter(None, tidy(row)))


def _columns(
    rows: list[list[Cell]], lines: Sequence[int], names: list[str]
) -> tuple[list[list[Cell]], list[int]]:
    """Turn rows into columns. Also return the rows that stop before the last named column."""
    width, short = len(names), []
    if set(map(len, rows)) != {width}:
        named = max((place + 1 for place, name in enumerate(names) if name), default=width)
        for place, row in enumerate(rows):
            if len(row) > width and any(str(cell).strip() for cell in row[width:]):
                raise uneven_line(lines[place], len(row), named)
            if len(row) < named:
                short.append(place)
        check_cells(len(rows) * width)
        padding: list[Cell] = [""] * width
        rows = [row if len(row) == width else (row + padding)[:width] for row in rows]
    cells = list(itertools.chain.from_iterable(rows))
    return [cells[place::width] for place in range(width)], short


def _check_short_rows(
    grid: Grid,
    rows: list[list[Cell]],
    lines: Sequence[int],
    columns: list[list[Cell]],
    short: list[int],
) -> None:
    """A row may leave off empty last cells, but not one in the middle, which shifts the rest."""
    profiles = profiles_of(columns, set(short) if 2 * len(short) < len(rows) else set())
    # With spaces between cells, or in a lone short row, any cell may be the one that is lost.
    is_habit = len(short) > 1 and not grid.separator.startswith(" ")
    for place in short[:SAMPLE_ROWS]:
        length = len(rows[place])
        is_shifted = any(
            here.is_numeric != following.is_numeric == is_numeral(here.text(place))
            and here.fits(place) is False
            for here, following in itertools.pairwise(profiles[: length + 1][-CELLS_JUDGED:])
        )
        next_one = profiles[length]
        if is_shifted or (next_one.is_numeric and next_one.is_always_filled and not is_habit):
            raise uneven_line(lines[place], length, len(columns))


def uneven_line(line: int, cells: int, columns: int) -> Refusal:
    return Refusal(
        f"Line {line:,} of the file has {count(cells, 'cell')}, but the table has "
        f"{count(columns, 'column')}, so I cannot tell which cell belongs where. Give every row "
        "one cell for each column, and put quotes round a cell that holds the separator."
    )
