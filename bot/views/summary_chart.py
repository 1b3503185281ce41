"""The summary as a table with small plots: shares for each level, a histogram for each outcome.

Places are in pixels, from the top left of the table.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from unicodedata import east_asian_width

import numpy as np

from bot.plots import theme
from bot.plots.chart import Areas, Axis, Chart, Dots, Frame, Key, Label, Line, Mark
from bot.plots.theme import Colour, Wash
from bot.views.bins import Bins
from bot.views.stage import boxes, pairs
from bot.wording import brief, count, exact, percent, ratios
from bot.wording.description import mean_and_deviation, ratio_and_interval
from engine.arrays import Array
from engine.dataset import Dataset
from engine.description import ColumnSummary, Level
from engine.exact.comparisons import rounded
from engine.exact.contrast import Contrast
from engine.exact.crude import Crude

WIDTH, FRAME_PIXELS, LEGEND_ROW, KEYS_IN_ROW = 756, 86, 31, 3
TALLEST, HEAD, TITLE, ROW, ROOMY_ROW, TALLEST_ROW = 1150, 34, 48, 34, 60, 280
PLOT_LEFT, PLOT_RIGHT, FIGURES_LEFT, ROOMY_FIGURES_LEFT = 178, 298, 308, 290
MOST_LEVELS = 6
NAME_ROOM, LABEL_ROOM, ROOMY_LABEL_ROOM, RATIO_ROOM, FIGURES_ROOM = 34, 12, 20, 20, 15  # characters
MEAN = theme.Marker("diamond", 15, theme.PAPER, theme.INK, 2.5)


class Block(NamedTuple):
    """All that is said of one column."""

    summary: ColumnSummary
    crude: Crude

    @property
    def why_unknown(self) -> str:
        if self.crude.fit:
            return "no OR where an outcome has no rows"
        return "no OR: it never varies, or could not be fitted in time"


class _Row(NamedTuple):
    label: str
    figures: str = ""
    ratio: str = ""
    shares: Array | None = None  # of the classes, in a level
    outcome: int | None = None  # whose histogram goes here

    @property
    def fitting_ratio(self) -> str:
        """The interval goes only if the figures beside it leave no room."""
        fits = len(self.figures) + len(self.ratio) <= FIGURES_ROOM + RATIO_ROOM
        return self.ratio if fits else self.ratio.split(" (")[0]


def summary_chart(
    data: Dataset, sizes: tuple[int, ...], blocks: list[Block], ranked: list[Block]
) -> tuple[Chart, int]:
    """Draw as many columns as a phone can show, the strongest if not all. Say how many that is."""
    rows: dict[str, list[_Row]] = {}
    for block in ranked:
        more = rows | {block.summary.column: list(_rows(data, block))}
        if rows and HEAD + sum(TITLE + ROW * len(own) for own in more.values()) > TALLEST:
            break
        rows = more
    keys = _keys(data, sizes, [row for own in rows.values() for row in own])
    around = FRAME_PIXELS + LEGEND_ROW * min(4, -(-len(keys) // KEYS_IN_ROW))
    fixed, lines = HEAD + TITLE * len(rows) + 8, sum(map(len, rows.values()))
    height = min(max((theme.SIZE - around - fixed) / lines, ROW), TALLEST_ROW)
    tall = max(theme.SIZE, round(around + fixed + height * lines))

    sheet = _Sheet(data, height)
    sheet.head([block.summary for block in ranked[: len(rows)]])
    for block in blocks if len(rows) == len(blocks) else ranked[: len(rows)]:
        sheet.add(block, rows[block.summary.column])
    title = "Each column by outcome"
    frame = Frame(title, Axis("", 0, WIDTH), Axis("", tall - around, 0), keys, pixels_tall=tall)
    return Chart(frame, tuple(sheet.marks)), len(rows)


def _keys(data: Dataset, sizes: tuple[int, ...], rows: list[_Row]) -> tuple[Key, ...]:
    """Many classes get no counts, and no keys at all unless bars need them."""
    names = [brief(name, 18) for name in data.classes]
    if len(names) <= MOST_LEVELS:
        names = [f"{name} ({size:,})" for name, size in zip(names, sizes, strict=True)]
    elif all(row.shares is None for row in rows):
        names = []
    keys = tuple(map(Key, names, map(Wash, theme.CLASS_COLOURS)))
    return (*keys, Key("mean", MEAN)) if any(row.outcome is not None for row in rows) else keys


def _cut(text: str, room: int) -> str:
    """Shorten to `room` ordinary letters. Capitals are wider, and so is Chinese."""
    widths = [
        1.8 if c in "MW" or east_asian_width(c) == "W" else 1.2 if c.isupper() else 1 for c in text
    ]
    return brief(text, round(room * len(text) / sum(widths))) if text else text


def _ratio(contrast: Contrast) -> str:
    return ratio_and_interval(contrast.change).replace(" to ", "–")


def _rows(data: Dataset, block: Block) -> Iterator[_Row]:
    summary, effect = block.summary, block.crude.effect
    contrasts = effect.contrasts if effect else ()
    if summary.levels:
        yield from _level_rows(data, summary.levels, contrasts)
        return
    by_class = {c.change.outcome: _ratio(c) for c in contrasts}
    is_simple = len(by_class) == len(contrasts)
    if effect and contrasts and is_simple:  # class 0 has no ratio, which leaves room for the step
        by_class[data.classes[0]] = brief(ratios.compared(data, effect, contrasts[0]), RATIO_ROOM)
    for outcome, spread in enumerate(summary.spreads):
        name, (mean, deviation) = data.classes[outcome], mean_and_deviation(spread)
        figures = f"{mean} ± {deviation}" if spread.deviation is not None else mean
        ratio = by_class.get(name, "") if is_simple else ""
        yield _Row(name, figures if len(figures) <= FIGURES_ROOM else mean, ratio, outcome=outcome)
    if effect and not is_simple and not data.is_softmax:
        for contrast in contrasts[:MOST_LEVELS]:
            yield _Row(ratios.compared(data, effect, contrast), ratio=_ratio(contrast))


def _level_rows(
    data: Dataset, levels: tuple[Level, ...], contrasts: tuple[Contrast, ...]
) -> Iterator[_Row]:
    """Give the reference and the commonest other levels. Softmax has too many odds ratios."""
    reference, *others = levels
    room = MOST_LEVELS if len(others) <= MOST_LEVELS else MOST_LEVELS - 1
    common = sorted(others, key=lambda level: -sum(level.counts))[:room]
    found = {} if data.is_softmax else {c.pair.end: _ratio(c) for c in contrasts}
    for level in [reference, *(level for level in others if level in common)]:
        rows = sum(level.counts)
        shares = np.array(level.counts) / max(rows, 1)
        figures = count(rows, "row")
        if rows and not data.is_softmax:
            figures = f"{percent(shares[1])} of {rows:,}"
        ratio = "reference" if found and level is reference else found.get(level.value, "")
        yield _Row(level.label, figures, ratio, shares)
    if len(others) > room:
        yield _Row(f"and {len(others) - room} more")


@dataclass
class _Sheet:
    """With few rows, each plot has a line of its own, under its words."""

    data: Dataset
    row_height: float
    marks: list[Mark] = field(default_factory=list)
    top: float = HEAD

    def write(
        self, x: float, y: float, text: str, side: float = 0, colour: Colour = theme.INK
    ) -> None:
        if text:
            self.marks.append(Label((x, y), text, (side, 0.5), colour, halo=False))

    def head(self, summaries: list[ColumnSummary]) -> None:
        kinds = []
        if any(summary.levels for summary in summaries) and not self.data.is_softmax:
            kinds.append(f"% {brief(self.data.classes[1], 14)}")
        if any(summary.spreads for summary in summaries):
            kinds.append("mean ± SD")
        self.write(FIGURES_LEFT + 130, HEAD / 2, ", or ".join(kinds), 1, theme.MUTED)
        self.write(WIDTH, HEAD / 2, "crude odds ratio (95%)", 1, theme.MUTED)

    def add(self, block: Block, rows: list[_Row]) -> None:
        summary, is_roomy = block.summary, self.row_height >= ROOMY_ROW
        self._title(block)
        bins = Bins.of(self.data, summary.column) if summary.spreads else None
        for row in rows:
            y, bottom = self.top + self.row_height / 2, self.top + self.row_height - 5
            box = PLOT_LEFT, max(self.top + 5, y - 14), PLOT_RIGHT, min(bottom, y + 14)
            if is_roomy:
                y = self.top + 16
                box = 8, y + 18, WIDTH - 8, bottom - (22 if bins and self.row_height > 120 else 0)
            has_plot = row.shares is not None or row.outcome is not None
            room = LABEL_ROOM if has_plot and not is_roomy else ROOMY_LABEL_ROOM
            self.write(8, y, _cut(row.label, room))
            self.write(ROOMY_FIGURES_LEFT if is_roomy else FIGURES_LEFT, y, row.figures)
            is_words = row.ratio[:1].isalpha()
            self.write(WIDTH, y, row.fitting_ratio, 1, theme.MUTED if is_words else theme.INK)
            if row.shares is not None:
                self._bar(row.shares, *box)
            elif bins and row.outcome is not None:
                self._histogram(bins, row.outcome, summary.spreads[row.outcome].mean, *box)
                if box[3] < bottom - 20 and row.outcome == len(summary.spreads) - 1:
                    self._ends(bins, bottom - 4)
            self.top += self.row_height

    def _title(self, block: Block) -> None:
        (summary, crude), y = block, self.top + TITLE - 19
        self.marks.append(Line(pairs(np.array([0, WIDTH]), self.top + 5), theme.HAIRLINE))
        notes = [f"{summary.missing:,} missing"] if summary.missing else []
        contrasts = crude.effect.contrasts if crude.effect else ()
        if not crude.effect or not contrasts:
            notes.append("no odds ratio")
        elif self.data.is_softmax and (summary.levels or crude.effect.shapes):
            notes.append("ratios in Details")
        if crude.fit and crude.fit.method == "firth":
            notes.append("Firth")
        note = " · ".join(notes)
        name = _cut(self.data.table.short_name(summary.column), min(NAME_ROOM, 46 - len(note)))
        self.marks.append(Label((0, y), name, (0, 0.5), theme.VIOLET, theme.LABEL_TYPE + 2, False))
        self.write(WIDTH, y, note, 1, theme.MUTED)
        self.top += TITLE

    def _ends(self, bins: Bins, y: float) -> None:
        """Name the middles of the first and last bins."""
        inset = (WIDTH - 16) / len(bins.counts) / 2
        ends = [(8 + inset, bins.low, " or less"), (WIDTH - 8 - inset, bins.high, " or more")]
        for (x, value, beyond), is_open in zip(ends, bins.open_ends, strict=True):
            text = exact(rounded(value, bins.high - bins.low, 3))
            self.write(x, y, text + beyond if is_open else text, 0.5, theme.MUTED)

    def _bar(self, shares: Array, left: float, top: float, right: float, bottom: float) -> None:
        """Stack the classes. Of two, the modelled one starts at the left, to be compared."""
        order = range(len(shares)) if self.data.is_softmax else (1, 0)
        start = left
        for outcome in order:
            end = start + shares[outcome] * (right - left)
            bar = boxes(start, min(bottom, top + max(28, (bottom - top) / 2)), end, top)
            self.marks.append(Areas(bar, Wash(theme.CLASS_COLOURS[outcome])))
            start = end

    def _histogram(self, bins: Bins, outcome: int, mean: float, *box: float) -> None:
        left, top, right, bottom = box
        counts = bins.counts[:, outcome]
        edges = np.linspace(left, right, len(counts) + 1)
        heights = np.where(counts > 0, np.maximum(counts / counts.max() * (bottom - top), 1.5), 0)
        gap = 1 if edges[1] - edges[0] > 12 else 0
        bars = boxes(edges[:-1] + gap, bottom, edges[1:] - gap, bottom - heights)
        at = np.interp(mean, [bins.low, bins.high], (edges[1:] + edges[:-1])[[0, -1]] / 2)
        self.marks += [
            Line(pairs(edges[[0, -1]], bottom), theme.HAIRLINE),
            Areas(bars, Wash(theme.CLASS_COLOURS[outcome])),
            Dots(pairs(at, bottom - 4), MEAN),
        ]
