"""Conditions such as age>=30 and ward!=east: as terms, as the outcome, and to choose rows."""

import bisect
import operator
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array
from engine.column import Column, read_number
from engine.errors import Refusal, fold, listed, pick
from engine.long_names import named_by, spelled_out

MOST_CONDITIONS = 20
HINT = "A condition is a column, one of > >= < <= = !=, and a value, as in age>=30."

COMPARISONS = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
}
_OPPOSITES = {">": "<=", "<=": ">", "<": ">=", ">=": "<", "=": "!=", "!=": "="}
_SPELLINGS = {"≥": ">=", "=>": ">=", "≤": "<=", "=<": "<=", "==": "=", "≠": "!=", "<>": "!="}
SIGN = re.compile("|".join(sorted([*COMPARISONS, *_SPELLINGS], key=len, reverse=True)))
_QUOTED = re.compile(r"""["“][^"“”]+["”]|['‘][^'‘’]+['’]""")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


@dataclass(frozen=True)
class Condition:
    column: str
    operator: str
    value: str  # as it was typed: a number or a label, perhaps in quotes

    def __str__(self) -> str:
        return f"{self.column}{self.operator}{self.value}"

    @property
    def opposite(self) -> "Condition":
        return replace(self, operator=_OPPOSITES[self.operator])

    def cut(self, column: Column) -> float:
        """Return what the cells are compared with: a number, or a place among the labels."""
        value = self.value[1:-1] if _QUOTED.fullmatch(self.value) else self.value
        if not column.filled:
            raise Refusal(f"{column.name} is empty, so no row can meet {self}.")
        if _DATE.fullmatch(value) and _holds_dates(column):  # they sort as text does
            place = bisect.bisect_left(column.levels, value)
            return place if value in column.levels else place - 0.5
        if column.doubt:
            raise Refusal(f"{column.doubt} To settle that, name the column in /features.")
        if not column.is_text:
            return read_number(column, value)
        if self.operator not in ("=", "!="):
            raise Refusal(
                f"{column.name} holds labels, which have no order. "
                f"Use = or !=, as in {column.name}!={column.levels[0][:50]}"
            )
        return column.levels.index(pick(f"level of {column.name} called", value, column.levels))

    def holds(self, column: Column) -> Array:
        """Return 1 where it holds, 0 where it does not, and NaN where the cell is missing."""
        return np.where(np.isnan(column.values), np.nan, self.at(column.values, self.cut(column)))

    def at(self, values: Array, cut: float) -> Array:
        return np.where(COMPARISONS[self.operator](values, cut), 1.0, 0.0)

    def as_column(self, column: Column) -> Column:
        """Return an outcome with two labels: the opposite condition, then this one."""
        return Column(
            str(self), self.holds(column), (str(self.opposite), str(self)), notes=column.notes
        )


def _holds_dates(column: Column) -> bool:
    return column.is_text and all(map(_DATE.fullmatch, column.levels))


def take_condition(text: str, columns: Sequence[str], ends: str) -> tuple[Condition, str] | None:
    """Read the condition that the text starts with, and return the rest too.

    Its value runs to one of `ends`, unless it is in quotes. A column's name may hold signs itself.
    """
    known, longest = {fold(name): name for name in columns}, max(map(len, columns))
    signs = list(SIGN.finditer(text, 0, 2 * longest + 20))
    for sign in reversed(signs):
        typed = text[: sign.start()]
        if name := known.get(fold(typed)) or (sign is signs[0] and named_by(typed, columns)):
            break
    else:
        return None
    rest = text[sign.end() :].lstrip()
    quoted = _QUOTED.match(rest)
    value = quoted[0] if quoted else re.split(f"[{ends}]|\\Z", rest, maxsplit=1)[0]
    if not value.strip():
        raise Refusal(f"{name}{sign[0]} needs a value to compare with. {HINT}")
    condition = Condition(name, _SPELLINGS.get(sign[0], sign[0]), value.strip())
    return condition, rest[len(value) :].lstrip()


def find_condition(text: str, columns: Sequence[str]) -> Condition | None:
    """Read text that is one condition. Return None if it has no sign of comparison."""
    if not SIGN.search(text):
        return None
    text = spelled_out(text.strip(), columns)
    found = take_condition(text, columns, ends="\n")
    if found is None or found[1]:
        raise not_a_condition(text, columns)
    return _single(found[0], columns)


def parse_conditions(text: str, columns: Sequence[str]) -> tuple[Condition, ...]:
    """Read "ward!=east, age>=30", or "none"."""
    rest = "" if fold(text) == "none" else spelled_out(text, columns)
    conditions: list[Condition] = []
    while rest := rest.lstrip(", "):
        found = take_condition(rest, columns, ends=",")
        if found is None:
            raise not_a_condition(rest.split(",")[0], columns)
        conditions.append(_single(found[0], columns))
        rest = found[1]
        if len(conditions) > MOST_CONDITIONS:
            raise Refusal(f"At most {MOST_CONDITIONS} conditions can be joined. Use fewer.")
    return tuple(dict.fromkeys(conditions))


def _single(condition: Condition, columns: Sequence[str]) -> Condition:
    """Refuse a value that is really a second condition, joined as R or English would."""
    _, *joined = re.split(r"[&|;]+|\s(?:and|or)\s", condition.value, maxsplit=1, flags=re.I)
    if joined and take_condition(joined[0].strip(), columns, ends=","):
        raise Refusal(
            "Conditions are joined only by commas, in where and test, and a row must meet them "
            "all: age>=30, age<60. To keep two labels of three, leave out the third with !=."
        )
    return condition


def not_a_condition(typed: str, columns: Sequence[str]) -> Refusal:
    name, *value = SIGN.split(typed, maxsplit=1)
    if value and name.strip() and not re.search(r"^\s*[-0-9.]+\s*$|[(^]", name):
        pick("column", name, columns)
    quotes = "" if value else " A value that holds a comma goes in quotes."
    return Refusal(f"“{typed.strip()[:100]}” is not a condition. {HINT}{quotes}")


def write_conditions(conditions: Iterable[Condition]) -> str:
    """Write them for a sentence: "ward!=east and age>=30"."""
    return listed(list(map(str, conditions)), MOST_CONDITIONS)
