"""Gives every column a name of its own, from a header of one line or two."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bot.tables import answers
from bot.tables.cells import Cell, quoted, tidy
from bot.tables.questions import Hints
from engine.errors import fold
from engine.numerals import is_numeral
from engine.table import Column

ROW_NAMES = "row"  # for the unnamed first column in which R and pandas number the rows


def join_headers(upper: Sequence[Cell], lower: Sequence[Cell], prefer_lower: bool) -> list[str]:
    """Name the columns from two lines, where a name above may span several names below."""
    words = ["" if is_numeral(text) and not prefer_lower else text for text in tidy(lower)]
    pairs = list(itertools.zip_longest(tidy(upper), words, fillvalue=""))
    groups: list[str] = []
    for top, _ in pairs:
        groups.append(top or (groups[-1] if groups else ""))
    spans = Counter(group for group, name in zip(groups, words, strict=False) if name)
    repeats = Counter(words)
    names = []
    for (top, name), group in zip(pairs, groups, strict=True):
        if not name or name[0] in "([{" or name.endswith("Response"):
            names.append(top or name)
        elif group and spans[group] > 1:
            names.append(name if repeats[name] == 1 else f"{group} {name}")
        else:
            names.append(name if not top or (prefer_lower and repeats[name] == 1) else top)
    return names


def lacks_row_names(names: list[str], rows: list[list[Cell]], separator: str) -> bool:
    """R's write.table starts each row with its name, and leaves that column out of the header."""
    if len(rows[0]) != len(names) + 1 or set(map(len, rows)) != {len(names) + 1}:
        return False
    firsts = tidy(row[0] for row in rows)
    if len(set(firsts)) < len(rows) or not any(row[-1] for row in rows):
        return False
    if separator != "," or not all(map(str.isdecimal, firsts)):
        return True
    # Decimal commas cut a row into one cell too many as well.
    numbers = [float(first) for first in firsts]
    has_points = any("." in str(cell) for row in rows[:100] for cell in row)
    are_dense = max(numbers) <= (20 if len(rows) >= 10 else 1) * len(rows)
    return min(numbers) >= 1 and (has_points or are_dense)


def name_columns(
    names: list[str], columns: list[list[Cell]]
) -> tuple[dict[str, list[Cell]], dict[str, list[str]]]:
    """Return the columns by name, and for a name that several share, what each is called now."""
    taken = {fold(name) for name in names}
    named: dict[str, list[Cell]] = {}
    namesakes: dict[str, list[str]] = {}
    for place, (name, cells) in enumerate(zip(names, columns, strict=True), start=1):
        if not name:
            if not any(str(cell).strip() for cell in cells):
                continue
            numbers_rows = place == 1 and any(names) and _are_row_numbers(cells)
            name = _free(ROW_NAMES if numbers_rows else f"col{place}", taken)
        sharing = namesakes.setdefault(fold(name), [])
        if any(named[other] == cells for other in sharing):
            continue  # the same column twice
        if sharing:
            name = _free(f"{name} ({len(sharing) + 1})", taken)
        sharing.append(name)
        named[name] = cells
    return named, {group[0]: group for group in namesakes.values() if len(group) > 1}


def _are_row_numbers(cells: list[Cell]) -> bool:
    sample = tidy(cells[:1000])
    return len(set(sample)) == len(sample) and bool(re.fullmatch(r"[0-9]+", "".join(sample)))


def _free(name: str, taken: set[str]) -> str:
    while fold(name) in taken:
        name += "_"
    taken.add(fold(name))
    return name


def meant_first(
    columns: dict[str, list[Cell]], namesakes: dict[str, list[str]], hints: Hints
) -> dict[str, list[Cell]]:
    """Give a shared name to the column that the student meant by it."""
    columns = dict(columns)
    for name, group in namesakes.items():
        for place in answers.values_after(answers.NAMESAKE, hints.about(name))[-1:]:
            meant = group[int(place) - 1]
            columns[name], columns[meant] = columns[meant], columns[name]
    return columns


def doubt_namesakes(columns: list[Column], namesakes: dict[str, list[str]]) -> tuple[Column, ...]:
    """A shared name is harmless until it is used. Then the question is which column it means."""
    by_name = {column.name: column for column in columns}
    for name, group in namesakes.items():
        if not answers.values_after(answers.NAMESAKE, by_name[name].answers):
            choices = tuple(
                (f"Number {place}, {_start(by_name[other])}", f"{answers.NAMESAKE}{place}")
                for place, other in enumerate(group, start=1)
            )
            doubt = f"{len(group)} columns are called {quoted(name)}. Which one do you mean?"
            by_name[name] = replace(by_name[name], doubt=doubt, choices=choices)
        for other in group:
            said = (*by_name[other].answers, answers.SHARES_ITS_NAME)
            by_name[other] = replace(by_name[other], answers=said)
    return tuple(by_name.values())


def _start(column: Column) -> str:
    first = [column.label(value) for value in column.values[:50].tolist() if value == value]
    return f"starting {quoted(', '.join(first[:3]))}" if first else "starting with gaps"
