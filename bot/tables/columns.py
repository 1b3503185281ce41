"""Gives each column its type: numbers, categories, or a question for the student."""

import itertools
import operator
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, reduce

import numpy as np

from bot.tables import numerals
from bot.tables.cells import MISSING, Cell, quoted, tidy
from bot.tables.hints import DecimalMark, Hints
from bot.tables.labels import categories
from bot.tables.layout import Layout
from bot.wording import count, exact
from engine.arrays import Array, Mask
from engine.errors import listed
from engine.table import Column

MOST_STRAYS = 0.05  # of a column's cells
FEWEST_NUMBERS = 0.1  # a column with a smaller share of numbers is plainly text
STRAYS_LISTED = 50
_DATE_OR_TIME = re.compile(
    r"(\d{1,4}([-/.])\d\d?\2\d{1,4}|\d\d?[- ][a-z]{3,9}[- ]\d{2,4}|[a-z]{3,9} \d\d?, \d{4}"
    r"|\d\d?:\d\d)([ t:,.].*)?",
    re.IGNORECASE,
)
_MEASURE = re.compile(r"(\D{0,4}?) ?[-−]?\d[\d.,]* ?(\D{0,12})")


def type_columns(layout: Layout, implied: DecimalMark | None, hints: Hints) -> tuple[Column, ...]:
    columns: dict[str, Column] = {}
    readings: list[_Reading] = []
    shown: set[DecimalMark] = set()
    for name, cells in layout.columns.items():
        if plain := numerals.plain_numbers(cells):
            columns[name] = Column(name, plain[0])
            shown |= plain[1]
        else:
            readings.append(_Reading(name, cells, layout.numbers))
    shown.update(*(reading.marks for reading in readings if reading.is_mostly_numbers))
    # A file is saved with one decimal mark, so a clear column speaks for an unclear one.
    in_file = shown.pop() if len(shown) == 1 else None if shown else implied
    columns |= {reading.name: reading.column(hints, in_file) for reading in readings}
    return tuple(columns[name] for name in layout.columns)


class _Reading:
    """One column's cells. Each different cell is looked at only once."""

    def __init__(self, name: str, cells: list[Cell], row_numbers: Sequence[int]) -> None:
        self.name, self.row_numbers = name, row_numbers
        places: dict[Cell, int] = {}
        codes = [places.setdefault(cell, len(places)) for cell in cells]
        self.cells, self.codes = list(places), np.array(codes)
        self.counts = np.bincount(self.codes)
        # A workbook's own numbers need no reading, and stand aside as blanks meanwhile.
        self.stored = np.array([np.nan if isinstance(c, str) else c for c in self.cells])
        self.texts = tidy(cell if isinstance(cell, str) else "" for cell in self.cells)
        styles = numerals.styles_of(self.texts)
        self.styles = {style: place for place, style in enumerate(dict.fromkeys(styles))}
        self.style_codes = np.fromiter(map(self.styles.__getitem__, styles), np.intp)
        self.written = {s: self.style_codes == code for s, code in self.styles.items() if s}
        self.marks = {style.mark for style in self.written if style.mark}
        self.is_word = self.style_codes == self.styles.get(None, -1)
        self.is_number = ~self.is_word | np.isfinite(self.stored)
        self.is_word[self.is_word] = [t.casefold() not in MISSING for t in self._at(self.is_word)]
        self.numbers = int(self.counts[self.is_number].sum())
        self.words = int(self.counts[self.is_word].sum())
        self.is_mostly_numbers = self.numbers > self.words

    def column(self, hints: Hints, in_file: DecimalMark | None) -> Column:
        for answer in hints.about(self.name):
            hints = replace(hints, words="missing" if answer == "words:missing" else "categories")
        if self.numbers < FEWEST_NUMBERS * (self.numbers + self.words):
            return self._as_text(hints)
        if self.words and not self._words_are_strays():
            if hints.words == "categories" or (
                not self.is_mostly_numbers and self._categories.is_identifier
            ):
                return self._categories
            if hints.words is None:
                return self._ask(
                    f"{self.name} holds numbers, but also text in {count(self.words, 'row')}, such "
                    f"as {self._example(self.is_word)}. What is that text?",
                    ("Missing values", "words:missing"),
                    ("All are categories", "words:categories"),
                )
        return self._as_numbers(hints.decimal, in_file)

    def _words_are_strays(self) -> bool:
        few = self.is_mostly_numbers and self.words <= MOST_STRAYS * len(self.codes)
        return few and len({word.casefold() for word in self._at(self.is_word)}) == self.words

    def _as_text(self, hints: Hints) -> Column:
        column = self._categories
        if hints.words == "categories" or column.is_identifier or len(column.levels) < 3:
            return column
        spellings = {level.casefold(): level for level in column.levels[:10]}
        for word in ("yes", "no", "true", "false", "male", "female"):
            if word in spellings and word[0] in spellings:
                return self._ask(
                    f"{self.name} holds both {quoted(spellings[word[0]])} and "
                    f"{quoted(spellings[word])}. If they mean the same, write them one way and "
                    "upload the file again. If not, upload it with words:categories."
                )
        sample = column.levels[:: len(column.levels) // 200 + 1]
        measures = [match.groups() for match in map(_MEASURE.fullmatch, sample) if match]
        if sum(bool(_DATE_OR_TIME.fullmatch(level)) for level in sample) > 0.8 * len(sample):
            kind, cure = "dates or times", "turn them into plain numbers, such as days or minutes"
        elif len(measures) > 0.8 * len(sample) and _share_a_unit(measures):
            kind, cure = "numbers with a unit", "move the unit to the header"
        else:
            return column
        return self._ask(
            f"{self.name} holds {kind}, such as {self._example(self.is_word)}. To use them as "
            f"amounts, {cure}. To use them as categories, write C({self.name})."
        )

    def _as_numbers(self, hint: DecimalMark | None, in_file: DecimalMark | None) -> Column:
        if len(self.marks) > 1 and hint is None:
            point, comma = (self._example(self._marked(mark)) for mark in ("point", "comma"))
            return self._ask(
                f"{self.name} mixes decimal points and commas: {point} and {comma}. If both are "
                "numbers, upload the file again with decimal:point or decimal:comma, whichever "
                "you meant to use."
            )
        unclear = self._any([cells for style, cells in self.written.items() if style.ambiguous])
        own = next(iter(self.marks)) if len(self.marks) == 1 else None
        mark = own or hint or in_file
        if mark is None and unclear.any():
            text = self._at(unclear)[0]
            point, comma = (exact(numerals.values_of([text], m)[0]) for m in ("point", "comma"))
            return self._ask(
                f"In {self.name}, is {self._example(unclear)} {point} or {comma}? Upload the file "
                f"again with decimal:point for {point}, or decimal:comma for {comma}."
            )
        values = self._values(mark or "point")
        notes = [self._strays_note()] if self.words else []
        if unclear.any() and not (own or hint):
            text, value = self._at(unclear)[0], values[unclear][0]
            if "," in text or mark == "comma":
                other = "comma" if mark == "point" else "point"
                notes.append(
                    f"{quoted(text)} is read as {exact(value)}. "
                    f"If that is wrong, upload again with decimal:{other}."
                )
        return self._checked(values, notes)

    def _values(self, mark: DecimalMark) -> Array:
        values = self.stored.copy()
        for style, cells in self.written.items():
            values[cells] = numerals.values_of(self._at(cells), style.mark or mark)
        return values

    def _checked(self, values: Array, notes: list[str]) -> Column:
        """Return the column of these numbers, unless they are on different scales."""
        if np.isinf(values).any():
            return self._ask(
                f"{self.name} holds {self._example(np.isinf(values))}, which is too large to "
                "compute with. Correct it and upload the file again."
            )
        units = {
            unit: self._any([cells for style, cells in self.written.items() if style.unit == unit])
            for unit in sorted({style.unit for style in self.written} - {""})
        }
        scales = list(units.values())
        if "%" in units and (fractions := ~units["%"] & (values != 0) & (abs(values) <= 1)).any():
            scales.append(fractions)  # 0.5 beside 40% may mean 50%
        if len(scales) > 1:
            return self._ask(
                f"{self.name} mixes units: {self._example(scales[0])} and "
                f"{self._example(scales[-1])}. Write all in one unit and upload the file again."
            )
        return Column(self.name, values[self.codes], unit="".join(units), notes=tuple(notes))

    def _strays_note(self) -> str:
        rows = np.flatnonzero(self.is_word[self.codes])
        strays = [self._describe(row) for row in rows[:STRAYS_LISTED]]
        strays += [f"{len(rows) - len(strays):,} more"] if len(rows) > len(strays) else []
        verb = (
            "is not a number, so it counts" if len(rows) == 1 else "are not numbers, so they count"
        )
        return f"{listed(strays, most=len(strays))} {verb} as missing."

    @cached_property
    def _categories(self) -> Column:
        texts = self.texts if np.isnan(self.stored).all() else tidy(self.cells)
        values, levels = categories(texts, self.counts, self.is_number | self.is_word)
        return Column(self.name, values[self.codes], levels)

    def _ask(self, question: str, *choices: tuple[str, str]) -> Column:
        return replace(self._categories, doubt=question, choices=choices)

    def _marked(self, mark: str) -> Mask:
        return self._any([cells for style, cells in self.written.items() if style.mark == mark])

    def _any(self, masks: list[Mask]) -> Mask:
        return reduce(operator.or_, masks, np.zeros(len(self.cells), dtype=bool))

    def _at(self, cells: Mask) -> list[str]:
        return list(itertools.compress(self.texts, cells.tolist()))

    def _example(self, cells: Mask) -> str:
        return self._describe(int(np.argmax(cells[self.codes])))

    def _describe(self, row: int) -> str:
        (text,) = tidy([self.cells[self.codes[row]]])
        return f"{quoted(text)} (row {self.row_numbers[row]:,})"


def _share_a_unit(measures: list[tuple[str, ...]]) -> bool:
    """Whether texts such as "5 kg" and "USD 12" are amounts, unlike "Q3" and "2nd"."""
    units = {(before.strip(), after.casefold().rstrip("s.")) for before, after in measures}
    (before, after), *others = units
    is_currency = before.isupper() and (len(before) == 3 or before[-1] in numerals.CURRENCIES)
    return not others and (is_currency or (not before and after != "th"))
