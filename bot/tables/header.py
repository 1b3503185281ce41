"""Decides which row names the columns, by how each row differs from the data below it."""

import itertools
import math
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto

from bot.tables.cells import MISSING, Grid, loose_values, quoted, tidy
from bot.tables.limits import MAX_MARGIN_ROWS
from bot.tables.questions import Hints, Unclear, ask

SAMPLE_ROWS = 2 * MAX_MARGIN_ROWS + 20


class Sign(Enum):
    """What a cell says about its row."""

    BLANK = auto()
    WORD = auto()  # a word above numbers: surely a name
    ODD = auto()  # a label that never recurs, or a number far from the rest: perhaps a name
    TEXT = auto()  # in a column where every cell differs: it says nothing
    LABEL = auto()  # recurs in its column: probably data
    NUMBER = auto()  # like the numbers below: surely data


@dataclass(frozen=True)
class Row:
    texts: list[str]
    signs: Counter[Sign]
    is_full: bool  # it reaches across the table, as a title does not

    @property
    def is_data(self) -> bool:
        like_data = self.signs[Sign.NUMBER] + self.signs[Sign.LABEL]
        return not self.signs[Sign.WORD] and like_data > self.signs[Sign.ODD]

    @property
    def is_header(self) -> bool:
        words, numbers = self.signs[Sign.WORD], self.signs[Sign.NUMBER]
        return words > numbers or not (numbers or self.signs[Sign.LABEL])

    @property
    def merit(self) -> tuple[bool, int]:
        """Group names above a header are fewer than the names in it, and units are bracketed."""
        names = {text for text in self.texts if text and text[0] not in "([{"}
        return self.is_header, len(names) - self.signs[Sign.NUMBER] - self.signs[Sign.LABEL]


def find_start(grid: Grid, has_header: bool | None) -> tuple[int, bool]:
    """Return the place of the table's first row, and whether that row is a header."""
    rows = _study([tidy(row) for row in grid.rows[:SAMPLE_ROWS]])
    full = [place for place, row in enumerate(rows[: MAX_MARGIN_ROWS + 1]) if row.is_full] or [0]
    candidates = []
    for place in full:
        if rows[place].is_data and all(row.is_data for row in rows[place + 1 : place + 2]):
            break
        candidates.append(place)
        if rows[place].is_header and _data_follows(grid, rows, place):
            break
    if not candidates:
        return _without_clear_header(grid, rows, full[0], has_header)
    best = max(candidates, key=lambda place: (rows[place].merit, place))
    while best - 1 in candidates and _heads(grid, rows, best - 1):
        best -= 1
    if not rows[best].is_header or not any(rows[place].signs[Sign.WORD] for place in candidates):
        best = best if rows[best].signs[Sign.ODD] and rows[best].is_header else candidates[0]
    if has_header is None and not rows[best].is_header and not _counts_up(rows[best].texts):
        raise _question(grid, rows, best)
    return best, has_header is not False


def _heads(grid: Grid, rows: list[Row], place: int) -> bool:
    """Whether a row is the header of the wordy one under it, which holds units or questions.

    With two columns it is more likely a detail of the export, such as "Course, Statistics".
    """
    upper, lower = rows[place : place + 2]
    touches = grid.numbers[place + 1] == grid.numbers[place] + 1
    repeats_a_few = upper.is_header and all(upper.texts) and upper.merit[1] >= 0.75 * lower.merit[1]
    return touches and len(upper.texts) > 2 and (upper.merit == lower.merit or repeats_a_few)


def _data_follows(grid: Grid, rows: list[Row], place: int) -> bool:
    """Whether the very next line of the file is a row of this table's data."""
    if place + 1 == len(rows) or grid.numbers[place + 1] != grid.numbers[place] + 1:
        return False
    return rows[place + 1].is_full and bool(rows[place + 1].is_data)


def _without_clear_header(
    grid: Grid, rows: list[Row], first: int, has_header: bool | None
) -> tuple[int, bool]:
    # Rows with many gaps are data too, and must not be skipped as titles.
    while first and rows[first - 1].is_data:
        first -= 1
    above = rows[first - 1].texts if first else []
    if has_header is not False and sum(map(bool, above)) > 1 and not above[0].startswith("#"):
        return first - 1, True  # a header with names left out
    if has_header is None and _counts_up(rows[first].texts):
        raise _question(grid, rows, first)
    return first, bool(has_header)


def _counts_up(texts: list[str]) -> bool:
    """pandas names columns 0, 1, 2, ... if nobody else does."""
    numbers = [text for text in texts if text.isdigit()]
    return len(numbers) > 2 and numbers == [str(number) for number in range(len(numbers))]


def _question(grid: Grid, rows: list[Row], place: int) -> Unclear:
    shown = quoted(", ".join(rows[place].texts))
    text = f"Is line {grid.numbers[place]} of the file ({shown}) the names of the columns, or data?"
    return Unclear(ask(text, ("Column names", Hints(header=True)), ("Data", Hints(header=False))))


def _study(sample: list[list[str]]) -> list[Row]:
    if 1 < sample.count(sample[0]) <= 1 + len(sample) // 10:
        # A header that is repeated further down would pass for labels that recur.
        sample = [sample[0], *(row if row != sample[0] else [] for row in sample[1:])]
    columns = [list(column) for column in itertools.zip_longest(*sample, fillvalue="")]
    body = min(len(sample) // 2, MAX_MARGIN_ROWS)  # from here on it is surely data
    in_use = [2 * sum(map(bool, column[body:])) > len(sample) - body for column in columns]
    rows = []
    for texts, signs in zip(
        sample, zip(*(_signs(c, body) for c in columns), strict=True), strict=True
    ):
        filled = sum(bool(text) and used for text, used in zip(texts, in_use, strict=False))
        tally = Counter(signs)
        is_full = 2 * filled > sum(in_use) or (len(texts) == 2 and not texts[0] and bool(filled))
        rows.append(Row(texts, tally, is_full))
    return rows


def _signs(texts: list[str], body: int) -> list[Sign]:
    keys = [text.casefold() for text in texts]
    values = loose_values(texts).tolist()
    numbers = {place: value for place, value in enumerate(values) if not math.isnan(value)}
    below = [place for place in range(body, len(texts)) if keys[place] not in MISSING]
    is_numeric = 2 * sum(place in numbers for place in below) > len(below)
    repeats = Counter(key for key in keys if key not in MISSING)
    is_categorical = 2 * len({keys[place] for place in below}) <= len(below)
    ordered = sorted(numbers.values())

    def sign(place: int) -> Sign:
        if keys[place] in MISSING:
            return Sign.BLANK
        if place in numbers:
            is_odd = is_numeric and texts[place].isdigit() and _is_far(numbers[place], ordered)
            return Sign.ODD if is_odd else Sign.NUMBER
        if is_numeric:
            return Sign.WORD
        if repeats[keys[place]] > 1:
            return Sign.LABEL
        return Sign.ODD if is_categorical and below else Sign.TEXT

    return [sign(place) for place in range(len(texts))]


def _is_far(value: float, ordered: list[float]) -> bool:
    """Whether this is a year among much smaller numbers, as in the header "name, 2023, 2024"."""
    return 1900 <= value <= 2100 and len(ordered) > 2 and value > 3 * abs(ordered[-2])
