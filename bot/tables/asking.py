"""Rule 2: what could be read in two ways is asked, but only if it would change this model."""

import difflib
from collections.abc import Sequence

import numpy as np

from bot.tables import answers
from bot.tables.cells import quoted
from bot.tables.grouped import grouping_question
from bot.tables.questions import FileQuestion, Hints, ask, reading
from bot.wording import shorten
from engine.table import Column, Table
from engine.terms import Term

MOST_ROWS_OF_A_SLIP = 2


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
    """A slip such as "yess" would turn a model of two classes into one of three."""
    if not 3 <= len(target.levels) <= 30:
        return None
    places = target.values[~np.isnan(target.values)].astype(np.intp)
    sizes = dict(zip(target.levels, np.bincount(places, minlength=30).tolist(), strict=False))
    common = {
        label.casefold(): label for label, size in sizes.items() if size > MOST_ROWS_OF_A_SLIP
    }
    for label, size in sizes.items():
        if not 0 < size <= MOST_ROWS_OF_A_SLIP or answers.OWN_CLASS + label in target.answers:
            continue
        nearest = difflib.get_close_matches(label.casefold(), common, n=1, cutoff=0.8)
        if len(common) == 2 and all(sizes[other] > 2 * size for other in common.values()):
            nearest = difflib.get_close_matches(label.casefold(), common, n=2, cutoff=0)
        if len(common) < 2 or not nearest:
            continue
        row = int(np.argmax(target.values == target.levels.index(label))) + 1
        where = f"only row {row:,}" if size == 1 else f"only {size} rows, such as row {row:,}"
        text = f"{target.name} is {quoted(label)} in {where}. Is that a slip, or another outcome?"
        slips = [(common[key], f"{answers.MEANS}{label}\n{common[key]}") for key in nearest]
        return ask(
            _with_quoted_name(text, target),
            *[(f"It means {quoted(meant)}", reading(target.name, said)) for meant, said in slips],
            ("It is missing", reading(target.name, answers.MISSING + label)),
            ("Another outcome", reading(target.name, answers.OWN_CLASS + label)),
        )
    return None
