"""Tells the columns that name a case, such as a student number, from those that measure it."""

import re

import numpy as np

from engine.arrays import Array, Indices
from engine.table import Column, Table

FEWEST_ROWS_FOR_ID = 20  # in fewer rows, 1, 2, 3, ... may well be doses or hours
_PERSON = (
    "student|subject|subj|participant|patient|respondent|person|customer|user|client|employee"
    "|passenger|member|pupil|child|animal|mouse|rat|case|record"
)
# What a name suggests, and the fewest IDs that bear it out when they repeat. Fewer are groups.
_ID_NAMES = {
    re.compile(rf"id|uuid|({_PERSON}) ?(id|no|nr|num|number|code|name)"): 3,
    re.compile(_PERSON): 6,
    re.compile(r".* (id|uuid)|id .*|.*identifier"): 10,
}
_ROW_NAME = re.compile(r"row( ?(no|num|number|names?))?|unnamed 0")
_COUNTER_NAME = re.compile(r"|(.* )?(no|nr|num|number|code|key|\w*nummer)|index|obs")


def name_words(name: str) -> str:
    """Write "StudentID" and "student_id" alike, as "student id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def is_named_like_id(column: Column) -> bool:
    name = name_words(column.name)
    return any(pattern.fullmatch(name) for pattern in [*_ID_NAMES, _ROW_NAME])


def is_id(column: Column) -> bool:
    """Whether a column says who or which a row is, even if each ID has several rows."""
    name, values = name_words(column.name), column.distinct
    if column.is_identifier:
        return True
    if len(values) < 3 or column.unit or values[0] < 0 or (values % 1).any():
        return False
    if column.is_text and name == "subject" and not any(map(str.isdigit, column.levels[0])):
        return False  # art, biology, ...
    if any(pattern.fullmatch(name) and len(values) >= few for pattern, few in _ID_NAMES.items()):
        return True
    if column.is_text or len(values) < 0.9 * column.filled:
        return False
    if is_named_like_id(column):
        return True
    counts_up = bool((np.diff(column.values) == 1).all())
    is_long = len(values) >= FEWEST_ROWS_FOR_ID
    if is_long and _are_serial_numbers(values):
        return True
    if re.fullmatch(r"col\d+", name):  # with no name to go by, only the first column is suspect
        return name == "col1" and (counts_up or (is_long and float(np.median(values)) >= 10_000))
    are_close = values[-1] - values[0] < 2 * len(values) == 2 * column.filled
    if _COUNTER_NAME.fullmatch(name):
        rises = (np.diff(column.values) > 0).all()
        return bool(are_close or _digits(values[0]) == _digits(values[-1]) > 3 or rises)
    if name.endswith("id"):  # orderid, but also uric acid
        return bool(are_close)
    return counts_up and is_long and values[0] in (0, 1)


def _digits(value: float) -> int:
    return len(f"{value:.0f}")


def _are_serial_numbers(values: Array) -> bool:
    """In any language, IDs are long, start alike and end in any digit. Revenues spread widely."""
    is_long = _digits(values[0]) in (7, 8, 9, 11, 12)  # 10 or 13 digits is a time
    start_alike = values[-1] - values[0] < 0.05 * values[0]
    return bool(is_long and start_alike and np.count_nonzero(values % 10) > len(values) / 2)


def repeated_ids(table: Table, rows: Indices) -> list[tuple[Column, int]]:
    """Return each ID column that repeats within these rows, and how many IDs it has there."""
    found = []
    for column in table.columns:
        if not column.is_identifier and is_id(column):
            values = column.values[rows]
            values = values[~np.isnan(values)]
            if (ids := len(np.unique(values))) < len(values):
                found.append((column, ids))
    return found
