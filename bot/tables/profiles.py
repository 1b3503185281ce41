"""What a column usually holds, against which a doubtful row's cells are judged."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from bot.tables.cells import MISSING, Cell, loose_values, tidy
from engine.arrays import Array

SAMPLE_ROWS = 200


class ColumnProfile:
    """Most questions are answered from a sample, so that a long table costs no more."""

    def __init__(self, cells: list[Cell], sample: Sequence[int]) -> None:
        self.cells, self._sample = cells, sample

    @cached_property
    def _texts(self) -> list[str]:
        """The sample's cells, without the gaps."""
        texts = tidy(self.cells[row] for row in self._sample)
        return [text for text in texts if text.casefold() not in MISSING]

    @cached_property
    def usual(self) -> Array:
        """The sample's numbers."""
        values = loose_values(self._texts)
        return values[np.isfinite(values)]

    @cached_property
    def values(self) -> Array:
        """Every row's number, or NaN."""
        return loose_values(self.cells)

    @property
    def is_numeric(self) -> bool:
        return 2 * len(self.usual) > len(self._texts)

    @property
    def is_always_filled(self) -> bool:
        return 0 < len(self._texts) == len(self._sample)

    @cached_property
    def labels(self) -> set[str]:
        """The column's labels in lower case, if it has a few that recur."""
        labels = {text.casefold() for text in self._texts}
        return labels if not self.is_numeric and 2 * len(labels) <= len(self._texts) else set()

    def text(self, row: int) -> str:
        """Return a row's cell, or nothing for a gap."""
        (text,) = tidy([self.cells[row]])
        return "" if text.casefold() in MISSING else text

    def number(self, row: int) -> float | None:
        value = float(loose_values([self.cells[row]])[0])
        return value if self.is_numeric and np.isfinite(value) else None

    def fits(self, row: int) -> bool | None:
        """Whether a cell is of its column's kind. None if it is a gap, or any text would do."""
        if not (text := self.text(row)):
            return None
        if self.is_numeric:
            return self.number(row) is not None
        if not self.labels:
            return None
        return text.casefold() in self.labels or self.cells.count(self.cells[row]) > 1

    def is_unusual(self, value: float) -> bool:
        """Whether no case has such a number: a fraction among whole ones, or 9 among 0 and 1."""
        if (self.usual % 1).any():
            return False
        is_two_valued = len(np.unique(self.usual)) <= 2 < len(self.usual) / 2
        return bool(value % 1 or (is_two_valued and value > self.usual.max()))


def profiles_of(columns: list[list[Cell]], suspects: set[int]) -> list[ColumnProfile]:
    """Profile each column by rows from all over the table that are above suspicion."""
    rows = len(columns[0])
    spread = range(0, rows, rows // SAMPLE_ROWS + 1)
    sample = [row for row in spread if row not in suspects]
    return [ColumnProfile(cells, sample) for cells in columns]
