"""Expands a table of counts, or of events out of trials, to one row for each case."""

from dataclasses import replace

import numpy as np

from bot.tables import answers
from bot.tables.asking import question_about
from bot.tables.limits import MAX_ROWS, check_cells
from bot.tables.questions import Hints, Unclear
from bot.tables.tally import Locate
from bot.wording import count, exact
from engine.arrays import Array
from engine.errors import Refusal, pick
from engine.identifiers import is_id, is_named_like_id
from engine.table import Column, Table


def as_counted(hints: Hints, names: list[str]) -> Hints:
    """Spell the counting columns as the file does. In them, 99 is just a number."""
    if hints.count and hints.trials:
        raise Refusal(
            "Give count or trials, not both. Use count if each row is one outcome and how often "
            "it occurred, and trials if the target counts events out of that many tries."
        )
    typed = [name for name in (hints.count, hints.trials, hints.events) if name]
    said = tuple((pick("column", name, names), answers.NO_CODES) for name in typed)
    return hints.merged(Hints(answers=said))


def expanded(table: Table, hints: Hints, locate: Locate) -> Table:
    if hints.count:
        column = table[hints.count]
        note = f"Each row of the file stands for as many cases as its {column.name} says."
        return _repeated(table, column, _counts(column, locate), note)
    if not hints.trials:
        return table
    trials = table[hints.trials]
    if not hints.events:  # the target is still to be chosen
        return table
    events = table[hints.events]
    if events is trials:
        raise Refusal(f"{events.name} cannot count both the events and the trials.")
    hits, tries = _counts(events, locate), _counts(trials, locate)
    note = f"{events.name} counts events out of {trials.name}, so each trial is now a row."
    if answers.FAILURES in trials.answers:
        tries = tries + hits
        note = f"{events.name} and {trials.name} count the two outcomes, so each case is now a row."
    if (too_many := np.flatnonzero(hits > tries)).size:
        row = int(too_many[0])
        raise Refusal(
            f"On {locate(row)}, {events.name} is {exact(hits[row])} but {trials.name} is only "
            f"{exact(tries[row])}. There cannot be more events than trials."
        )
    tries = np.where(np.isnan(hits), np.nan, tries)
    table = _repeated(table, trials, tries, f"{note} 1 is an event, and 0 is none.")
    runs = np.column_stack([hits, tries - hits])[~np.isnan(tries)].astype(np.intp).ravel()
    outcome = Column(events.name, np.repeat(np.resize([1.0, 0.0], len(runs)), runs))
    return replace(
        table, columns=tuple(outcome if c.name == events.name else c for c in table.columns)
    )


def _counts(column: Column, locate: Locate) -> Array:
    """Return a column's values, or refuse unless they are whole and not negative."""
    if answers.is_open(column):
        raise Unclear(question_about(column))
    if column.is_text or not column.filled:
        raise Refusal(f"{column.name} does not hold numbers, so it cannot count cases.")
    values = column.values
    if (wrong := np.flatnonzero((values < 0) | (values % 1 > 0))).size:
        row = int(wrong[0])
        raise Refusal(
            f"{column.name} is {exact(values[row])} on {locate(row)}, but a count must be a whole "
            "number, 0 or more. Weights and proportions cannot stand for cases."
        )
    return values


def _repeated(table: Table, counter: Column, counts: Array, note: str) -> Table:
    cases = float(np.nansum(np.minimum(counts, 1e15)))
    if not 0 < cases <= MAX_ROWS:
        raise Refusal(
            f"{counter.name} adds up to {cases:,.0f} cases, and a table needs from 1 to "
            f"{MAX_ROWS:,} rows once each case has its own."
        )
    # Row numbers would repeat, as if the same person had been measured again.
    kept = [
        column
        for column in table.columns
        if column is not counter and not (_names_rows(column) and is_named_like_id(column))
    ]
    if len(kept) < 2:
        raise Refusal(f"Besides {counter.name}, a model needs an outcome and a predictor.")
    check_cells(int(cases) * len(kept))
    repeats = np.nan_to_num(counts).astype(np.intp)
    columns = tuple(
        replace(
            column,
            values=np.repeat(column.values, repeats),
            answers=column.answers + ((answers.NAMES_ITS_ROW,) if column.is_identifier else ()),
        )
        for column in kept
    )
    notes = [note]
    if uncounted := int(np.isnan(counts).sum()):
        notes.append(f"Dropped {count(uncounted, 'line')} of the file with a missing count.")
    return replace(table, columns=columns, notes=(*table.notes, *notes), is_counted=True)


def _names_rows(column: Column) -> bool:
    return len(column.distinct) == len(column.values) and is_id(column)
