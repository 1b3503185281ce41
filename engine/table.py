"""Data as it arrives: named columns of numbers or categories."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.errors import pick
from engine.long_names import short_names


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, or for a text column positions in `levels`. NaN marks a missing cell."""

    name: str
    values: Array
    levels: tuple[str, ...] = ()  # in sort order
    doubt: str = ""  # a question about how to read the column, asked before it is used
    unit: str = ""  # a currency or percent sign that the numbers carried
    notes: tuple[str, ...] = ()  # what its owner should know about how it was read
    choices: tuple[tuple[str, str], ...] = ()  # ways to settle the doubt: (label, answer)
    answers: tuple[str, ...] = ()  # what its owner has said about how to read it
    decimal_comma: bool = False  # whether the file wrote 7.5 as 7,5

    @property
    def is_text(self) -> bool:
        return bool(self.levels)

    @cached_property
    def is_identifier(self) -> bool:
        """Whether this is text that differs in every row, from which nothing can be learnt."""
        return not self.doubt and 1 < len(self.levels) == self.filled

    @cached_property
    def filled(self) -> int:
        """How many cells are not missing."""
        return int(np.count_nonzero(~np.isnan(self.values)))

    @cached_property
    def distinct(self) -> Array:
        """The values that occur, in order."""
        return np.unique(self.values[~np.isnan(self.values)])

    def label(self, value: float) -> str:
        """Return a value as the file wrote it."""
        return self.levels[int(value)] if self.is_text else f"{value + 0.0:.15g}"


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length."""

    columns: tuple[Column, ...]
    class_names: tuple[str, ...] = ()  # words for a built-in target's 0 and 1
    notes: tuple[str, ...] = ()  # how an upload was read: its sheet, the rows skipped
    misfits: int = 0  # how many of the skipped lines could be read as rows after all
    is_counted: bool = False  # whether counts in the file were expanded to these rows

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def names(self) -> list[str]:
        return list(self._by_name)

    def __getitem__(self, name: str) -> Column:
        """Find a column whatever its case, or refuse and name the nearest."""
        return self._by_name.get(name) or self._by_name[pick("column", name, self._by_name)]

    def short_name(self, name: str) -> str:
        """Return a column's name, or if that is a whole question, the part that tells it apart."""
        return short_names(tuple(self._by_name)).get(name, name)

    def only(self, names: list[str]) -> "Table":
        """Return just these columns. Notes and choices stay behind: they may quote other cells."""
        return Table(tuple(replace(self[name], choices=()) for name in names))
