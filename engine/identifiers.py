"""Tells the columns that name a case, such as a student number, from those that measure it."""

import re

import numpy as np

from engine.arrays import Array, Indices
from engine.table import Column, Table

FEWEST_ROWS_FOR_ID = 20  # in fewer rows, 1, 2, 3, ... may well be doses or hours
FEWEST_REPEATED_IDS = 5  # fewer values are groups
_PERSON = (
    "student|subject|subj|participant|patient|respondent|person|customer|user|client|employee"
    "|passenger|member|pupil|child|animal|case|record"
)
_ID_NAME = re.compile(
    rf"(.* )?(id|uuid|identifier)|id .*|({_PERSON}|p|s|u|response)id"
    r"|row( ?(no|num|number|names?))?|unnamed 0"
)
_PERSON_NAME = re.compile(rf"({_PERSON})( (no|nr|num|number|code|name))?")
_COUNTER_NAME = re.compile(r"|(.* )?(no|nr|num|number|code|key)|index|obs")


def name_words(name: str) -> str:
    """Write "StudentID" and "student_id" alike, as "student id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def is_id(column: Column) -> bool:
    """Whether a column says who or which a row is, even if each ID has several rows."""
    name, values = name_words(column.name), column.distinct
    if column.is_identifier:
        return True
    if len(values) < 3 or column.unit or (values % 1).any():
        return False
    if _ID_NAME.fullmatch(name) or _PERSON_NAME.fullmatch(name):
        return len(values) >= min(FEWEST_REPEATED_IDS, column.filled)
    if column.is_text or len(values) < 0.9 * column.filled:
        return False
    counts_up = bool((np.diff(column.values) == 1).all())
    is_long = len(values) >= FEWEST_ROWS_FOR_ID
    if is_long and _are_serial_numbers(values):
        return True
    if re.fullmatch(r"col\d+", name):  # with no name to go by, only the first column is suspect
        rises = bool((np.diff(column.values) > 0).all()) and values[-1] <= 2 * len(values)
        is_large = float(np.median(values)) >= 10_000
        return name == "col1" and (counts_up or (is_long and (rises or is_large)))
    return bool(_COUNTER_NAME.fullmatch(name)) or (counts_up and is_long and values[0] in (0, 1))


def _are_serial_numbers(values: Array) -> bool:
    """In any language, IDs are long, start alike and end in any digit. Ten digits is a time."""
    shortest, longest = (len(f"{value:.0f}") for value in values[[0, -1]])
    start_alike = values[-1] - values[0] < 0.05 * values[0]
    end_anyhow = np.count_nonzero(values % 10) > len(values) / 2
    return bool(7 <= shortest == longest != 10 and start_alike and end_anyhow)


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
