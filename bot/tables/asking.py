"""Finds the next question whose answer would change this model."""

from collections.abc import Sequence

from bot.tables.questions import FileQuestion, ask, reading
from engine.table import Column, Table
from engine.terms import Term


def next_question(table: Table, target: str | None, terms: Sequence[Term]) -> FileQuestion | None:
    """Return what must be settled first. Leave out a target that is already in use."""
    used = [table[target]] if target else []
    used += [table[f.column] for term in terms for f in term if not f.categorical]
    return next((_about(column) for column in used if column.doubt), None)


def _about(column: Column) -> FileQuestion:
    answers = [(label, reading(column.name, answer)) for label, answer in column.choices]
    return ask(column.doubt, *answers)
