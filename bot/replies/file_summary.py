"""The reply to /upload: a few lines on what is modelled, and the details behind them."""

from collections import defaultdict

import numpy as np

from bot.tables import answers
from bot.tables.choosing import Choice, coded_columns, describe, unsuitable_columns
from bot.tables.grouped import is_named_like_count
from bot.wording import count, escape, shorten
from engine.conditions import write_conditions
from engine.dataset import Dataset
from engine.errors import listed
from engine.table import Column

NAMES_IN_SHORT = 6
NOTES_IN_SHORT = 4
LONGEST_SHORT_NOTE = 220


def upload_summary(choice: Choice) -> str:
    """Say in Discord Markdown what is modelled, on which rows, and what was skipped or left out."""
    data = choice.data
    notes = _notes(data)
    lines = [
        _outcome(data),
        _rows(data),
        *(f"- {escape(shorten(note, LONGEST_SHORT_NOTE))}" for note in notes[:NOTES_IN_SHORT]),
    ]
    if choice.left_out:
        names = [escape(data.table.short_name(name)) for name, _ in choice.left_out]
        lines.append(f"- Left out: {listed(names, most=NAMES_IN_SHORT)}.")
    return "\n".join(lines)


def upload_details(choice: Choice) -> str:
    """Return all that the summary leaves out. It may pass one message's length."""
    data = choice.data
    notes = [
        escape(note)
        for place, note in enumerate(_notes(data))
        if place >= NOTES_IN_SHORT or len(note) > LONGEST_SHORT_NOTE
    ]
    if len(gaps := _gaps(data)) > NAMES_IN_SHORT:
        notes.append(f"Missing: {listed(gaps, most=len(gaps))}.")
    coded = coded_columns(data)
    predictors = [data.table[name] for name in data.columns]
    sections = [
        _section("Predictors", [_predictor(data, c, c in coded) for c in predictors]),
        _section("Why columns were left out", _left_out(choice)),
        _section("How it was read", notes),
        _section("Not used", _unused(choice)),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def about_file(data: Dataset) -> str:
    """Say it all for a model of an upload, whatever its terms are by now."""
    choice = Choice(data, unsuitable_columns(data))
    return f"{upload_summary(choice)}\n\n{upload_details(choice)}"


def _section(title: str, items: list[str]) -> list[str]:
    return [f"**{title}**", *(f"- {item}" for item in items)] if items else []


def _in_use(data: Dataset) -> list[Column]:
    return [data.table[name] for name in data.read_columns]


def _outcome(data: Dataset) -> str:
    target = escape(shorten(data.recipe.target, 200))
    labels = np.concatenate([split.labels for split in data.splits])
    sizes = [count(int(size), "row") for size in np.bincount(labels)]
    # A numeric target's classes carry its name, as in "passed=1".
    prefix = "" if data.table[data.recipe.target].is_text else f"{data.recipe.target}="
    names = [escape(shorten(name.replace(prefix, "", 1), 100)) for name in data.classes]
    if data.is_softmax:
        each = [f"{name} ({size})" for name, size in zip(names, sizes, strict=True)]
        return (
            f"Modelling **{target}**: {listed(each, most=len(each))}. "
            f"The others are compared with {names[0]}, the reference."
        )
    subject = "of" if data.target_condition else f"that **{target}** is"
    return (
        f"Modelling the chance {subject} **{names[1]}** ({sizes[1]}) "
        f"rather than {names[0]} ({sizes[0]})."
    )


def _gaps(data: Dataset) -> list[str]:
    total, short = data.table.rows, data.table.short_name
    gappy = [column for column in _in_use(data) if column.filled < total]
    return [f"{escape(short(c.name))} in {total - c.filled:,}" for c in gappy]


def _rows(data: Dataset) -> str:
    total, used = data.table.rows, data.rows
    if used == total:
        return f"**Using all {total:,} rows.**"
    where, missing = write_conditions(data.recipe.where), listed(_gaps(data), most=NAMES_IN_SHORT)
    which = f", those with {escape(where)}" if where else ""
    return f"**Using {used:,} of {total:,} rows{which}.**" + (
        f" Missing: {missing}." if missing else ""
    )


def _notes(data: Dataset) -> list[str]:
    """Return what was decided in reading the table and the columns in use, as plain text."""
    notes = [*data.table.notes]
    by_note = defaultdict(list)
    for column in _in_use(data):
        for note in column.notes:
            by_note[note].append(data.table.short_name(column.name))
    notes += [f"{listed(names, most=NAMES_IN_SHORT)}: {note}" for note, names in by_note.items()]
    notes += [
        f"Each row is one case. If it stands for several, upload again with count:{column.name}"
        for column in data.table.columns
        if is_named_like_count(column)
        and not (column.is_text or data.table.is_counted or answers.CASES in column.answers)
    ]
    return notes


def _left_out(choice: Choice) -> list[str]:
    by_reason = defaultdict(list)
    for name, why in choice.left_out:
        by_reason[why].append(name)
    return [_reason(choice.data.table[names[0]], names, why) for why, names in by_reason.items()]


def _reason(first: Column, names: list[str], why: str) -> str:
    if why != first.doubt:
        return f"{_names(names)}: {escape(why)}"
    # A question about a column names the column itself.
    return f"{escape(why)} To choose, name it in `/features`." if first.choices else escape(why)


def _predictor(data: Dataset, column: Column, holds_codes: bool) -> str:
    name, levels = escape(column.name), list(data.levels.get(column.name, ()))
    if not levels:
        kind = describe(column) + (", used as amounts, not categories" if holds_codes else "")
        return f"{name}: {escape(kind if len(column.distinct) > 2 else f'numbers, {kind}')}"
    reference = escape(shorten(levels[0], 40))
    return f"{name}: {count(len(levels), 'category', 'categories')}, reference {reference}"


def _unused(choice: Choice) -> list[str]:
    """List by type the columns that were simply not asked for."""
    data = choice.data
    mentioned = {*data.read_columns, *dict(choice.left_out)}
    by_type = defaultdict(list)
    for column in data.table.columns:
        if column.name not in mentioned:
            kind = "Unclear" if column.doubt else "Text" if column.is_text else "Numbers"
            by_type[kind if column.filled else "Empty"].append(column.name)
    return [f"{kind}: {_names(names)}" for kind, names in by_type.items()]


def _names(names: list[str]) -> str:
    return ", ".join(map(escape, names))
