"""Data as it arrives: named columns of numbers or categories."""

from dataclasses import dataclass, replace
from functools import cached_property

from engine.column import Column as Column
from engine.conditions import SIGN, Condition, find_condition
from engine.errors import fold, pick
from engine.long_names import named_by, short_names, spelled_out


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
        """Find a column whatever its case, or refuse and name the nearest.

        A condition such as "stay>4" gives a column that is worked out, and is not one of `columns`.
        """
        if name in self._by_name:
            return self._by_name[name]
        if condition := self.condition(name):
            return condition.as_column(self._by_name[condition.column])
        return self._by_name[pick("column", name, self._by_name)]

    def condition(self, name: str) -> Condition | None:
        """Return the condition that a name spells, unless a column is itself called that."""
        if name in self._by_name or not SIGN.search(name):
            return None
        whole = spelled_out(name, self.names)
        if fold(whole) in map(fold, self.names) or named_by(name, self.names):
            return None
        return find_condition(name, self.names)

    def source_of(self, name: str) -> str:
        """Return the column that is read for a name: stay, for "stay>4"."""
        condition = self.condition(name)
        return condition.column if condition else self[name].name

    def short_name(self, name: str) -> str:
        """Return a column's name, or if that is a whole question, the part that tells it apart."""
        return short_names(tuple(self._by_name)).get(name, name)

    def only(self, names: list[str]) -> "Table":
        """Return just these columns. Notes and choices stay behind: they may quote other cells."""
        return Table(tuple(replace(self[name], choices=()) for name in names))
