"""Rule 2: what could be read in two ways is asked, but only if it would change this model."""

import difflib
from collections.abc import Sequence
from functools import partial

import numpy as np

from bot.tables import answers
from bot.tables.cells import quoted
from bot.tables.grouped import grouping_question
from bot.tables.questions import FileQuestion, Hints, ask, reading
from bot.wording import shorten
from engine.table import Column, Table
from engine.terms import Term

MOST_ROWS_OF_A_SLIP = 2
MOST_LABELS = 30  # with more, mending a few slips would still leave too many classes


def next_question(
    table: Table, target: str | None, terms: Sequence[Term], optional: bool = False
) -> FileQuestion | None:
    """Return what must be settled first. Leave out a target that is already in use.

    The terms are `optional` if the student did not name them, so a column may be left out.
    """
    if target:
        source = table[table.source_of(target)]
        if source.doubt:
            return question_about(source)
        outcome = table[target]
        if question := _about_rare_label(outcome) or grouping_question(table, outcome):
            return question
    for factor in (factor for term in terms for factor in term):
        column = table[factor.column]
        if column.doubt and not (factor.categorical and _c_settles(column)):
            return question_about(column, table, optional)
    return None


def _c_settles(column: Column) -> bool:
    """C(column) says that numbers and dates are categories, but not whether 99 or NA is one."""
    settled = {answers.CATEGORIES, "point"}
    return not column.choices or any(answer in settled for _, answer in column.choices)


def question_about(
    column: Column, table: Table | None = None, optional: bool = False
) -> FileQuestion:
    offered = [(label, reading(column.name, answer)) for label, answer in column.choices]
    # A survey has the same doubt about many columns, and one tap should do for them all.
    alike = [c for c in table.columns if c.choices == column.choices] if table and offered else []
    if len(alike) > 1:
        label, answer = column.choices[0]
        everywhere = Hints(answers=tuple((other.name, answer) for other in alike))
        offered.insert(1, (f"{label}, in all {len(alike)} such columns", everywhere))
    if optional:
        offered.append(("Leave the column out", reading(column.name, answers.LEAVE_OUT)))
    return ask(_with_quoted_name(column.doubt, column), *offered)


def _with_quoted_name(text: str, column: Column) -> str:
    """A name that is a sentence of its own needs quotes inside another."""
    if len(column.name.split()) < 4 or f"“{column.name[:20]}" in text:
        return text
    return text.replace(column.name, f"“{shorten(column.name, 200)}”", 1)


def _about_rare_label(target: Column) -> FileQuestion | None:
    """A slip such as "yess" or 11 would turn a model of two classes into one of three."""
    if not 3 <= len(target.distinct) <= MOST_LABELS:
        return None
    values, counts = np.unique(target.values[~np.isnan(target.values)], return_counts=True)
    # An answer finds a number again by its text, so that must have every digit.
    write = target.label if target.is_text else partial(np.format_float_positional, trim="-")
    sizes = dict(zip(map(write, values), counts.tolist(), strict=True))
    for value, (label, size) in zip(values, sizes.items(), strict=True):
        if size > MOST_ROWS_OF_A_SLIP or answers.OWN_CLASS + label in target.answers:
            continue
        if (meant := _slip_for(label, sizes, target.is_text)) is None:
            continue
        row = int(np.argmax(target.values == value)) + 1
        where = f"only row {row:,}" if size == 1 else f"only {size} rows, such as row {row:,}"
        offered = [
            *((f"It means {quoted(m)}", f"{answers.MEANS}{label}\n{m}") for m in meant),
            ("It is missing", answers.MISSING + label),
        ]
        text = f"{target.name} is {quoted(label)} in {where}. Is that a slip"
        if value % 1 == 0:  # a fraction cannot be a class
            text += ", or another outcome"
            offered.append(("Another outcome", answers.OWN_CLASS + label))
        buttons = [(button, reading(target.name, answer)) for button, answer in offered]
        return ask(_with_quoted_name(f"{text}?", target), *buttons)
    return None


def _slip_for(rare: str, sizes: dict[str, int], is_text: bool) -> list[str] | None:
    """Return what a rare label may mean, the likeliest first, or None if it looks like no slip."""
    common = [label for label, size in sizes.items() if size > MOST_ROWS_OF_A_SLIP]
    if len(common) < 2:
        return None

    def nearest(most: int, likeness: float) -> list[str]:
        keys = {label.casefold(): label for label in common}
        return [keys[k] for k in difflib.get_close_matches(rare.casefold(), keys, most, likeness)]

    # Many rare numbers make a measurement or a count, so they are weighed together.
    strays = sizes[rare] if is_text else sum(n for n in sizes.values() if n <= MOST_ROWS_OF_A_SLIP)
    are_few = all(sizes[label] > 2 * strays for label in common)
    if are_few and len(common) == 2:
        return nearest(2, 0)
    if is_text:
        return nearest(1, 0.8) or None
    low, high, value = float(common[0]), float(common[-1]), float(rare)
    return nearest(2, 0.5) if are_few and max(low - value, value - high) > high - low else None
