"""Gives each column its type: numbers, categories, or a question for the student."""

from dataclasses import replace

import numpy as np

from bot.tables import answers
from bot.tables.cells import Cell, loose_values, plain_numbers, quoted
from bot.tables.codes import recoding_note, without_codes
from bot.tables.layout import Layout
from bot.tables.questions import Hints
from bot.tables.tally import Locate, Tally
from bot.tables.text_columns import AS_CATEGORIES, are_codes, as_categories, as_text, as_ticks
from bot.wording import count, exact
from engine import numerals
from engine.arrays import Array
from engine.errors import listed
from engine.numerals import DecimalMark
from engine.table import Column

MOST_STRAYS = 0.05  # of a column's cells
FEWEST_NUMBERS = 0.1  # a column with a smaller share of numbers is plainly text
FEW_WORDS = 3  # numbers among more words than these are likelier labels, such as tickets
STRAYS_LISTED = 50
_MARKS: tuple[DecimalMark, ...] = ("point", "comma")


def type_columns(layout: Layout, hints: Hints, locate: Locate) -> list[Column]:
    columns: dict[str, Column] = {}
    tallies: list[Tally] = []
    shown: set[DecimalMark] = set()
    for name, cells in layout.columns.items():
        said = hints.about(name)
        if answers.CATEGORIES not in said and (plain := plain_numbers(cells)):
            columns[name] = Column(name, plain[0], decimal_comma="comma" in plain[1])
            shown |= plain[1]
        else:
            literal = (answers.AS_WRITTEN,) if hints.words == "categories" else ()
            tallies.append(Tally(name, cells, said + literal, locate))
    shown.update(*(tally.marks for tally in tallies if tally.is_mostly_numbers))
    # A file is saved with one decimal mark, so a clear column speaks for an unclear one.
    in_file = shown.pop() if len(shown) == 1 else None if shown else layout.decimal
    columns |= {tally.name: _typed(tally, hints, in_file) for tally in tallies}
    has_commas = (hints.decimal or in_file) == "comma"
    return [
        _finished(columns[name], cells, hints.about(name), has_commas)
        for name, cells in layout.columns.items()
    ]


def _finished(column: Column, cells: list[Cell], said: tuple[str, ...], has_commas: bool) -> Column:
    if column.is_text:
        return replace(column, answers=said)
    for typed, meant in map(loose_values, answers.slips(said)):
        is_slip = column.values == typed
        notes = *column.notes, recoding_note(exact(typed), exact(meant), int(is_slip.sum()))
        column = replace(column, values=np.where(is_slip, meant, column.values), notes=notes)
    if np.fmin.reduce(column.values) == 1 == np.fmax.reduce(column.values):
        is_blank = np.array([not str(cell).strip() for cell in cells])
        if ticks := as_ticks(column.name, "1", column.values == 1, is_blank):
            return replace(ticks, answers=said)
    has_commas = has_commas or column.decimal_comma
    return without_codes(replace(column, answers=said, decimal_comma=has_commas))


def _typed(tally: Tally, hints: Hints, in_file: DecimalMark | None) -> Column:
    if not (tally.numbers or tally.words or answers.AS_WRITTEN in tally.said):
        return Column(tally.name, np.full(len(tally.codes), np.nan))
    if tally.numbers < FEWEST_NUMBERS * (tally.numbers + tally.words) or are_codes(tally):
        return as_text(tally)
    if answers.CATEGORIES in tally.said:
        return as_categories(tally)
    if tally.words and not _words_are_strays(tally):
        column = as_categories(tally)
        if hints.words == "categories" or (not tally.is_mostly_numbers and column.is_identifier):
            return column
        if hints.words is None and answers.WORDS_ARE_MISSING not in tally.said:
            choices = [("The text is missing", answers.WORDS_ARE_MISSING), AS_CATEGORIES]
            has_few_words = tally.is_mostly_numbers and tally.is_word.sum() <= FEW_WORDS
            return _ask(
                tally,
                f"{tally.name} holds numbers, but also text in {count(tally.words, 'row')}, such "
                f"as {tally.example(tally.is_word)}. Is that text missing, or is every value a "
                "category?",
                *(choices if has_few_words else reversed(choices)),
            )
    answered = [mark for mark in _MARKS if mark in tally.said]
    return _as_numbers(tally, answered[0] if answered else hints.decimal, in_file)


def _words_are_strays(tally: Tally) -> bool:
    few = tally.is_mostly_numbers and tally.words <= MOST_STRAYS * len(tally.codes)
    return few and len({word.casefold() for word in tally.at(tally.is_word)}) == tally.words


def _as_numbers(tally: Tally, hint: DecimalMark | None, in_file: DecimalMark | None) -> Column:
    if len(tally.marks) > 1 and hint is None:
        point = tally.example(tally.where(lambda style: style.mark == "point"))
        comma = tally.example(tally.where(lambda style: style.mark == "comma"))
        return _ask(
            tally,
            f"{tally.name} mixes decimal points and commas: {point} and {comma}. If both are "
            "numbers, which mark did you mean to use?",
            ("Decimal point", "point"),
            ("Decimal comma", "comma"),
        )
    unclear = tally.where(lambda style: style.ambiguous)
    own = next(iter(tally.marks)) if len(tally.marks) == 1 else None
    mark = own or hint or in_file
    if mark is None and unclear.any():
        text = tally.at(unclear)[0]
        point, comma = (exact(numerals.values_of([text], m)[0]) for m in _MARKS)
        question = f"In {tally.name}, is {tally.example(unclear)} {point} or {comma}?"
        return _ask(tally, question, (point, "point"), (comma, "comma"))
    values = tally.values(mark or "point")
    notes = [_strays_note(tally)] if tally.words else []
    if unclear.any() and not (own or hint):
        text, value = tally.at(unclear)[0], values[unclear][0]
        if mark == "comma" or ("," in text and text[0] not in "$£"):
            other = "comma" if mark == "point" else "point"
            notes.append(
                f"{quoted(text)} is read as {exact(value)}. "
                f"If that is wrong, upload again with decimal:{other}."
            )
    column = _on_one_scale(tally, values)
    return (
        column
        if column.doubt
        else replace(column, notes=tuple(notes), decimal_comma=mark == "comma")
    )


def _on_one_scale(tally: Tally, values: Array) -> Column:
    """Return the column of these numbers, unless they are on different scales."""
    if np.isinf(values).any():
        return _ask(
            tally,
            f"{tally.name} holds {tally.example(np.isinf(values))}, which is too large to "
            "compute with. Correct it and upload the file again.",
        )
    units = {
        unit: tally.where(lambda style, unit=unit: style.unit == unit)  # type: ignore[misc]
        for unit in sorted({style.unit for style in tally.written} - {""})
    }
    scales = list(units.values())
    if "%" in units and (fractions := ~units["%"] & (values != 0) & (abs(values) <= 1)).any():
        scales.append(fractions)  # 0.5 beside 40% may mean 50%
    if len(scales) > 1:
        return _ask(
            tally,
            f"{tally.name} mixes units: {tally.example(scales[0])} and "
            f"{tally.example(scales[-1])}. Write all in one unit and upload the file again.",
        )
    return Column(tally.name, values[tally.codes], unit=tally.unit or "".join(units))


def _strays_note(tally: Tally) -> str:
    rows = np.flatnonzero(tally.is_word[tally.codes])
    strays = [tally.describe(row) for row in rows[:STRAYS_LISTED]]
    strays += [f"{len(rows) - len(strays):,} more"] if len(rows) > len(strays) else []
    verb = "is not a number, so it counts" if len(rows) == 1 else "are not numbers, so they count"
    return f"{listed(strays, most=len(strays))} {verb} as missing."


def _ask(tally: Tally, question: str, *choices: tuple[str, str]) -> Column:
    return replace(as_categories(tally), doubt=question, choices=choices)
