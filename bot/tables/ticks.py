"""A column that is ticked or left blank is yes and no."""

import re
from collections.abc import Sequence

import numpy as np

from bot.tables.cells import quoted
from engine.arrays import Mask
from engine.errors import Refusal
from engine.table import Column

MARKS = {
    "x",
    "×",
    "✓",
    "✔",
    "✔\ufe0f",
    "☑",
    "✅",
    "√",
    "*",
    "1",
    "y",
    "yes",
    "true",
    "checked",
    "on",
}
FEWEST_BLANKS = 0.2  # with fewer, any other word is a constant with gaps
_NOT_TICKS = {"no", "n", "false", "none", "unchecked"}
_MEANS_YES = " is yes, and blank is no."
_REMARKS = re.compile(r"\b(notes?|comments?|remarks?)\b", re.IGNORECASE)


def as_ticks(name: str, label: str, is_ticked: Mask, is_blank: Mask) -> Column | None:
    """Return a column with just one label as no and yes, if its blanks mean no."""
    if label.casefold() in MARKS:
        is_tick = bool(is_blank.any())
    else:
        is_remark = label.casefold() in _NOT_TICKS or _REMARKS.search(name)
        is_tick = float(is_blank.mean()) >= FEWEST_BLANKS and not is_remark
    if not is_tick:
        return None
    values = np.where(is_ticked, 1.0, np.where(is_blank, 0.0, np.nan))
    return Column(name, values, ("no", "yes"), notes=(quoted(label) + _MEANS_YES,))


def check_not_only_ticks(columns: Sequence[Column]) -> None:
    if all(column.notes and column.notes[0].endswith(_MEANS_YES) for column in columns):
        raise Refusal(
            "Every column is ticked or blank, so a case with no tick looks like an empty line and "
            "would be lost. Add a column that numbers the cases, and upload the file again."
        )
