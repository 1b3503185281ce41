"""Values that stand for "no answer": those that the student lists, and those that look like it."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bot.tables import answers
from bot.tables.cells import loose_values, tidy
from bot.tables.questions import Hints
from bot.wording import count, exact
from engine.arrays import Array
from engine.assignments import parse_assignments
from engine.errors import listed, pick
from engine.table import Column

_CODE = re.compile(r"-?[789]+(\.[789]+)?")


def with_missing_option(hints: Hints, names: Sequence[str]) -> Hints:
    """Turn the option "-77, trust=98, 99" into answers: −77 anywhere, and 98 or 99 in trust."""
    everywhere, by_column = hints.missing or "", {}
    if "=" in everywhere:
        known = "|".join(map(re.escape, names))
        first = re.search(rf"(?:^|,)\s*(?:{known})\s*=", everywhere, re.IGNORECASE)
        start = first.start() if first else len(everywhere)
        everywhere, rest = everywhere[:start], everywhere[start:]
        if "=" in everywhere:
            pick("column", everywhere.partition("=")[0].rpartition(",")[2], names)
        by_column = parse_assignments(rest, names)
    said = [
        (name, answers.MISSING + value)
        for name, values in {"": everywhere, **by_column}.items()
        for value in tidy(re.split("[,;]", values))
        if value
    ]
    return hints.merged(Hints(answers=tuple(said)))


def declared_missing(said: tuple[str, ...]) -> list[str]:
    """Return the values that are missing. One answer may list several, each on its own line."""
    return [v for values in answers.values_after(answers.MISSING, said) for v in values.split("\n")]


def is_code(text: str) -> bool:
    return bool(_CODE.fullmatch(text))


def without_codes(column: Column) -> Column:
    """Blank the numbers that are declared missing, and doubt any others that look like codes."""
    if declared := declared_missing(column.answers):
        is_declared = np.isin(column.values, loose_values(declared))
        if is_declared.any():
            found = [exact(value) for value in np.unique(column.values[is_declared]).tolist()]
            note = recoding_note(listed(found, last="or"), "missing", int(is_declared.sum()))
            values = np.where(is_declared, np.nan, column.values)
            column = replace(column, values=values, notes=(*column.notes, note))
    if answers.NO_CODES in column.answers or not (codes := _far_codes(column.values)):
        return column
    times = [int(np.count_nonzero(column.values == code)) for code in codes]
    shown = listed([exact(code) for code in codes])
    if max(times) == 1:
        if max(map(abs, codes)) < 10:
            return column
        note = f"{shown} is used as a number. If it means no answer, upload with missing:"
        return replace(column, notes=(*column.notes, f"{note}{codes[0]:.15g}"))
    others = column.values[~np.isin(column.values, codes)]
    span = f"{exact(np.nanmin(others))} to {exact(np.nanmax(others))}"
    return doubt_codes(column, [f"{code:.15g}" for code in codes], sum(times), f"run from {span}")


def doubt_codes(column: Column, codes: list[str], rows: int, others: str) -> Column:
    shown = listed([code.replace("-", "−") for code in codes], last="or")
    doubt = (
        f"{column.name} is {shown} in {count(rows, 'row')}, and its other values {others}. "
        f"Does {shown} mean that the answer is missing?"
    )
    choices = (
        ("Yes, missing", answers.MISSING + "\n".join(codes)),
        ("No, a real value", answers.NO_CODES),
    )
    return replace(column, doubt=doubt, choices=choices)


def recoding_note(written: str, meant: str, rows: int) -> str:
    return f"{written} counts as {meant}, in {count(rows, 'row')}."


def _far_codes(values: Array) -> list[float]:
    """Return the values made of 7s, 8s or 9s that lie far beyond all the others."""
    values = values[~np.isnan(values)]
    if not len(values):
        return []
    # A typo beyond a code must not hide it, and nor must −1, which is a code too beside −9.
    if not is_code(f"{(top := values.max()):.15g}") and np.count_nonzero(values == top) == 1:
        values = values[values < top] if len(values) > 2 else values
    if not any(is_code(f"{end:.15g}") for end in (values.min(), values.max())):
        return []
    distinct: list[float] = np.unique(values).tolist()
    small = [value for value in (-3.0, -2.0, -1.0) if value in distinct and 0 not in distinct]
    if small and is_code(f"{distinct[0]:.15g}") and float(np.quantile(values, 0.3)) >= 1:
        return sorted([*small, *_far_codes(values[~np.isin(values, small)])])
    low, high = 0, len(distinct)
    while low < high and is_code(f"{distinct[low]:.15g}"):
        low += 1
    while low < high and is_code(f"{distinct[high - 1]:.15g}"):
        high -= 1
    if high - low < 2:
        return []
    # The 7 of a scale from 1 to 7 is no code, so what is near joins the ordinary values.
    while high < len(distinct) and not _is_far(distinct[high], distinct[low:high]):
        high += 1
    while low and not _is_far(distinct[low - 1], distinct[low:high]):
        low -= 1
    return distinct[:low] + distinct[high:]


def _is_far(code: float, others: list[float]) -> bool:
    lowest, highest = others[0], others[-1]
    if code < 0 <= lowest or 0 < 10 * code < lowest:
        return True
    gap, span = max(lowest - code, code - highest), highest - lowest
    widest_step = float(np.diff(others).max())
    if abs(code) < 10:  # doses of 1, 2, 4 and 8 are no scale with a code
        return widest_step <= 1 and gap >= max(3, 0.75 * span)
    return gap > span / 2 and gap > 3 * widest_step
