"""One column of data, and how to read a number that was typed for it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Array, Indices
from engine.errors import Refusal
from engine.numerals import SEAM, out_of, styles_of, values_of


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
        return len(self.values) - int(np.count_nonzero(np.isnan(self.values)))

    @cached_property
    def distinct(self) -> Array:
        """The values that occur, in order."""
        return np.unique(self.values[~np.isnan(self.values)])

    def at(self, rows: Indices) -> Array:
        """Return the cells of some rows, in the table's order, to be read and not changed."""
        return self.values if len(rows) == len(self.values) else self.values[rows]

    def label(self, value: float) -> str:
        """Return a value as the file wrote it."""
        return self.levels[int(value)] if self.is_text else f"{value + 0.0:.15g}"

    def labels_at(self, rows: Indices) -> list[str]:
        """Return the labels that occur in some rows, in order."""
        return list(map(self.label, np.intersect1d(self.values[rows], self.distinct)))


def read_number(column: Column, typed: str) -> float:
    """Read a number as the file wrote it, such as $54,000 or 45% or 7,5, or else plainly."""
    text = " ".join(typed.replace(SEAM, "").split())
    if (score := out_of(text)) and column.unit == f"/{score[1]}":
        text = score[0]
    text = text.removeprefix(column.unit).removesuffix(column.unit).strip()
    (style,) = styles_of([text])
    if style is None or not np.isfinite(values_of([text], style.mark or "point")).all():
        raise Refusal(f"{column.name} needs a number such as 2.5, not “{typed[:50]}”.")
    if style.unit and column.unit not in ("", style.unit):
        raise Refusal(f"{column.name} is in {column.unit}, not in {style.unit}.")
    low, high = column.distinct[[0, -1]].tolist()
    point, comma = (float(values_of([text], style.mark or m)[0]) for m in ("point", "comma"))
    # In 1.234 the point may be the file's mark for thousands, or a decimal point as replies have.
    only_point_fits = low <= point <= high and not low <= comma <= high
    value = comma if column.decimal_comma and not ("." in text and only_point_fits) else point
    if style.unit == "%" and not column.unit and -1 <= low <= high <= 1:
        value /= 100  # a workbook shows 45% and holds 0.45
    return value
