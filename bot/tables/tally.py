"""One column's cells, sorted into numbers, words and gaps. Each different cell is seen once."""

import itertools
import operator
import re
from collections.abc import Callable
from functools import reduce

import numpy as np

from bot.tables import answers
from bot.tables.cells import (
    DASHES,
    MISSING,
    NEVER_LABELS,
    Cell,
    loose_values,
    quoted,
    texts_in,
    tidy,
)
from bot.tables.codes import declared_missing
from engine import numerals
from engine.arrays import Array, Mask
from engine.numerals import SEAM, DecimalMark

Locate = Callable[[int], str]  # says where a case is, given its place among the cases
MEASURE = re.compile(r"(\D{0,4}?) ?([-−]?\d[\d.,]*) ?(\D{0,12})")


class Tally:
    def __init__(self, name: str, cells: list[Cell], said: tuple[str, ...], locate: Locate) -> None:
        self.name, self.said, self.locate = name, said, locate
        first_rows: dict[Cell, int] = {}
        firsts = np.fromiter(
            map(first_rows.setdefault, cells, itertools.count()), np.intp, len(cells)
        )
        self.cells = list(first_rows)
        self.codes = (np.cumsum(firsts == np.arange(len(cells))) - 1)[firsts]
        self.counts = np.bincount(self.codes)
        if len(texts_in(self.cells)) == len(self.cells):
            self.stored, self.texts = np.full(len(self.cells), np.nan), tidy(self.cells)
        else:  # a workbook's own numbers need no reading, and stand aside as blanks meanwhile
            self.stored = np.array([np.nan if isinstance(c, str) else c for c in self.cells])
            self.texts = tidy(cell if isinstance(cell, str) else "" for cell in self.cells)
        self.unit = self._take_off_units()
        styles = numerals.styles_of(self.texts)
        order = {style: place for place, style in enumerate(dict.fromkeys(styles))}
        style_codes = np.fromiter(map(order.__getitem__, styles), np.intp)
        self.written = {style: style_codes == code for style, code in order.items() if style}
        self.marks = {style.mark for style in self.written if style.mark}
        is_other = style_codes == order.get(None, -1)
        self.is_number = ~is_other | np.isfinite(self.stored)
        self.is_word = is_other
        gaps = self._gaps()
        others = map(str.casefold, self.at(is_other))
        self.is_word[self.is_word] = ~np.fromiter(map(gaps.__contains__, others), bool)
        self.numbers = int(self.counts[self.is_number].sum())
        self.words = int(self.counts[self.is_word].sum())
        self.is_mostly_numbers = self.numbers > self.words

    def _gaps(self) -> set[str]:
        declared = {value.casefold() for value in declared_missing(self.said)}
        has_plus = "+" in self.texts or "++" in self.texts
        return (MISSING - DASHES if has_plus else MISSING) | declared

    def _take_off_units(self) -> str:
        """Leave 7 of "7 / 10" if all are out of 10, and 5 of "5 kg" if the student says so."""
        joined = SEAM.join(self.texts)
        if ("/" in joined or "out of" in joined) and any(map(numerals.out_of, self.texts[:20])):
            scores = {text: score for text in self.texts if (score := numerals.out_of(text))}
            totals = {total for _, total in scores.values()}
            if answers.SHARES in self.said:
                shares = {text: _percent(*score) for text, score in scores.items()}
                self.texts = [shares.get(text, text) for text in self.texts]
                return "%"
            if answers.CATEGORIES not in self.said and (
                len(totals) == 1 or answers.AMOUNTS in self.said
            ):
                self.texts = [scores.get(text, (text,))[0] for text in self.texts]
                return f"/{totals.pop()}" if len(totals) == 1 else ""
        if answers.AMOUNTS in self.said:
            measures = list(map(MEASURE.fullmatch, self.texts))
            self.texts = [m[2] if m else t for m, t in zip(measures, self.texts, strict=True)]
            return next((m[1].strip() + m[3] for m in measures if m and (m[1] or m[3])), "")
        return ""

    def spellings(self) -> list[str]:
        """Return every different cell as text, also the stored numbers."""
        return self.texts if np.isnan(self.stored).all() else tidy(self.cells)

    def is_label(self, keep_gaps: bool) -> Mask:
        """Return which cells are labels, when the column is read as categories."""
        is_label: Mask = self.is_number | self.is_word
        declared = declared_missing(self.said)
        if keep_gaps:
            gaps = NEVER_LABELS | {value.casefold() for value in declared}
            is_label |= np.array([text.casefold() not in gaps for text in self.texts])
        if declared:
            is_label &= ~np.isin(self.values("point"), loose_values(declared))
        return is_label

    def values(self, mark: DecimalMark) -> Array:
        values = self.stored.copy()
        for style, cells in self.written.items():
            values[cells] = numerals.values_of(self.at(cells), style.mark or mark)
        return values

    def where(self, test: Callable[[numerals.Style], bool]) -> Mask:
        """Return the cells that are numbers written in such a style."""
        masks = [cells for style, cells in self.written.items() if test(style)]
        return reduce(operator.or_, masks, np.zeros(len(self.cells), dtype=bool))

    def at(self, cells: Mask) -> list[str]:
        return list(itertools.compress(self.texts, cells.tolist()))

    def example(self, cells: Mask) -> str:
        return self.describe(int(np.argmax(cells[self.codes])))

    def describe(self, row: int) -> str:
        (text,) = tidy([self.cells[self.codes[row]]])
        return f"{quoted(text)} ({self.locate(row)})"


def _percent(score: str, total: str) -> str:
    part, whole = loose_values([score, total]).tolist()
    return f"{100 * part / whole:.10f}" if whole else ""
