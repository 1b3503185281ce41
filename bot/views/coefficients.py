"""Each column's odds ratios after a fit, and each term's plain weight before it."""

import math
from typing import NamedTuple

import numpy as np

from bot.plots import theme
from bot.plots.chart import Axis, Chart, Dots, Frame, Key, Label, Line, Mark
from bot.plots.theme import Pen
from bot.views import bend
from bot.views.crowds import crowd_marks, crowds_of, share_text
from bot.views.digits import digits_picture
from bot.views.picture import Picture, sentences
from bot.views.scales import category_axis, number_axis, ratio_axis
from bot.views.stage import pairs, strokes
from bot.wording import brief, count, escape, named, number, ratios, shorten, term_label
from bot.wording.description import ratio_and_interval
from bot.wording.sentence import outcome_in_words
from engine.catalogue import PIXELS
from engine.dataset import Dataset
from engine.exact.contrast import Results
from engine.session import Session

MOST_ROWS, MOST_ROOMY_ROWS, ROW_PIXELS, FRAME_PIXELS = 60, 9, 27, 190
ROOMY_ROW_PIXELS, LABEL_FOOT, LABEL_HEIGHT = 62, 12, 30
PLOT_PIXELS = 740  # across, when the rows carry their own labels
LETTER_WIDTH = 0.53  # of the type size, generously: only the drawing process has the fonts
INTERVAL, NO_CHANGE = Pen(theme.INK, 3.5), Pen(theme.ORANGE, 2.5)
NAME_ROOM, LEVEL_ROOM = 26, 18  # characters, beside a row's numbers
LONGEST_LABEL, LONGEST_LARGE_LABEL = 64, 54


class ForestRow(NamedTuple):
    """One row of the forest plot. Odds ratios are held as their logarithms."""

    outcome: int
    name: str
    value: float
    reading: str
    interval: tuple[float, float] | None = None


def coefficients_picture(session: Session) -> Picture:
    data = session.data
    if data.recipe.upload is None and data.names[1:] == list(PIXELS):
        return digits_picture(session)
    if session.fit is None:
        return _weights_picture(session)
    results = Results(session, session.fit)
    if results.about and bend.suits(results):
        return bend.bend_picture(results, results.about)
    return ratios_picture(results)


def _weights_picture(session: Session) -> Picture:
    data = session.data
    names = [brief(term_label(data, name), NAME_ROOM) for name in data.names[1:]]
    every = [
        ForestRow(outcome, name, weight, number(weight))
        for outcome, weights in enumerate(session.weights[1:].reshape(len(names), -1).T.tolist(), 1)
        for name, weight in zip(names, weights, strict=True)
    ]
    rows = _largest(every)
    reach = max(abs(row.value) for row in rows)
    unit = "weight, on z-scores" if data.recipe.standardize else "weight"
    x = number_axis(unit, -reach, reach, 0.08)
    frame = _frame("Weights", x, rows, [*_class_keys(data, rows), Key("no change", NO_CHANGE)])
    lesson = (
        f"A weight above 0 raises the odds of {_whose(data)}, and one below 0 lowers them. "
        "These weights are not fitted, so they have no intervals: `/fit` gives those."
    )
    return Picture(
        Chart(frame, tuple(_forest(rows, frame))),
        f"A plot of weights, with a line at 0. {_listing(rows)}",
        sentences(lesson, _left_out(every)),
    )


def ratios_picture(results: Results) -> Picture:
    data, every = results.session.data, _ratios(results)
    rows = _largest(every)
    values = [0.0, *(row.value for row in rows)]
    bounds = [bound for row in rows for bound in row.interval or ()]
    # One vast interval must not flatten the others: it runs off the plot instead.
    spare = max(1.5 * (max(values) - min(values)), math.log(30 if len(rows) > 1 else 1e20))
    low = max(min(values + bounds), min(values) - spare)
    high = min(max(values + bounds), max(values) + spare)
    x = ratio_axis("odds ratio (log scale)", low, high)
    keys = [Key("95% interval", INTERVAL)] if bounds else []
    keys.append(Key("same odds", NO_CHANGE))
    alt_text = f"A plot of odds ratios, with a line at 1. {_listing(rows)}"
    caption = sentences(_how_to_read(data, every), _left_out(every))

    is_lonely = len(results.columns) == 1 and 0 < len(rows) <= 3
    crowds = crowds_of(results, results.effects[0]) if is_lonely else []
    if not crowds:
        frame = _frame("Odds ratios", x, rows, [*_class_keys(data, rows), *keys])
        return Picture(Chart(frame, tuple(_forest(rows, frame))), alt_text, caption)

    classes = [Key(brief(name), theme.class_marker(at, 18)) for at, name in enumerate(data.classes)]
    top = -0.5 - (2.6, 3.2, 3.8)[len(rows) - 1]
    y = Axis("", len(rows) - 0.6, top)
    frame = Frame("What the model expects of 100 rows", x, y, (*classes, *keys))
    marks = *_forest(rows, frame), *crowd_marks(crowds, data.classes, x, top)
    shares = "; ".join(f"{crowd.label}: {share_text(crowd.chances[1])}" for crowd in crowds)
    alt_text += f" Above it, 100 dots show the probability of {brief(data.classes[1])}. {shares}."
    return Picture(Chart(frame, marks), alt_text, caption)


def _ratios(results: Results) -> list[ForestRow]:
    """Return a row for each contrast: never the weight of a power or of an interaction."""
    data, rows = results.session.data, []
    for effect in results.effects:
        for contrast in effect.contrasts:
            change = contrast.change
            compared = ratios.compared(data, effect, contrast, lambda text: brief(text, LEVEL_ROOM))
            name = brief(data.table.short_name(effect.column), NAME_ROOM)
            if effect.form == "condition":
                name = ratios.compared(data, effect, contrast)
            elif effect.form in ("category", "two-values"):
                name += f" = {compared}"
            elif compared != "per 1":
                name += f" {compared}"
            outcome, reading = data.classes.index(change.outcome), ratio_and_interval(change)
            rows.append(ForestRow(outcome, name, change.log_ratio, reading, change.log_interval))
    return sorted(rows, key=lambda row: row.outcome)


def _largest(rows: list[ForestRow]) -> list[ForestRow]:
    cut = sorted((abs(row.value) for row in rows), reverse=True)[:MOST_ROWS]
    return [row for row in rows if abs(row.value) >= cut[-1]][:MOST_ROWS]


def _left_out(every: list[ForestRow]) -> str:
    if len(every) <= MOST_ROWS:
        return ""
    return f"Only the {MOST_ROWS} largest of {len(every):,} are drawn."


def _listing(rows: list[ForestRow]) -> str:
    return f"{'; '.join(f'{t.name}: {t.reading}' for t in rows[:12]) or 'No term is left'}."


def _class_keys(data: Dataset, rows: list[ForestRow]) -> list[Key]:
    shown = sorted({row.outcome for row in rows}) if data.is_softmax else []
    return [Key(brief(data.classes[at]), theme.class_marker(at, 18)) for at in shown]


def _frame(title: str, x: Axis, rows: list[ForestRow], keys: list[Key]) -> Frame:
    y = category_axis("", [row.name for row in rows] or [""], downward=True)
    row_pixels = ROW_PIXELS
    # A name cut short at the axis could lose the level or stratum that tells it from the next.
    if len(rows) <= MOST_ROOMY_ROWS or any(" at " in row.name for row in rows):
        y = Axis("", y.low + 0.05, y.high - 0.2)  # each name stands above its line instead
        row_pixels = ROOMY_ROW_PIXELS
    tall = max(theme.SIZE, row_pixels * len(rows) + FRAME_PIXELS + 31 * (len(keys) // 5))
    return Frame(title, x, y, tuple(keys), pixels_tall=tall)


def _forest(rows: list[ForestRow], frame: Frame) -> list[Mark]:
    """Draw each row. Where the axis does not name them, they carry their own labels."""
    x, is_roomy = frame.x, not frame.y.ticks
    pixel = (frame.y.low - frame.y.high) / (frame.pixels_tall - FRAME_PIXELS)
    marks: list[Mark] = []
    breaks: list[float] = []  # in the line of no change, where a label lies across it
    for at, row in enumerate(rows):
        if row.interval:
            ends = np.clip(row.interval, x.low, x.high)
            marks.append(Line(pairs(ends, at), INTERVAL))
            cap = at + pixel * (8 if is_roomy else 5) * np.array([-1, 1])
            closed = ends[ends == row.interval]
            marks.append(Line(strokes(pairs(closed[:, None], cap)), INTERVAL))
        else:
            marks.append(Line(pairs(np.array([0, row.value]), at), Pen(theme.RULE, 3)))
        marker = theme.class_marker(row.outcome, 24 if is_roomy else 18)
        marks.append(Dots(pairs(row.value, at), marker))
        if is_roomy:
            # Left-to-right marks stop an Arabic or Hebrew name from reversing the numbers.
            text = f"\u200e{row.name}\u200e:  {row.reading}"
            if len(text) > LONGEST_LABEL:  # the line shows the interval, but only words say whose
                text = text.rsplit(" (", 1)[0] if row.interval else text
            size = theme.LABEL_TYPE if len(text) <= LONGEST_LARGE_LABEL else theme.SMALL_TYPE
            foot = at - LABEL_FOOT * pixel
            marks.append(Label((row.value, foot), text, (0.5, 0), size=size))
            if _reaches_zero(x, row.value, len(text) * size * LETTER_WIDTH):
                breaks += foot - LABEL_HEIGHT * pixel, foot
    stretches = np.array([-9, *breaks, len(rows) + 9]).reshape(-1, 2)
    return [Line(strokes(pairs(0, stretches)), NO_CHANGE), *marks]


def _reaches_zero(x: Axis, centre: float, pixels: float) -> bool:
    """Whether a label this wide lies across 0, once it has been moved inside the plot."""
    half = pixels / 2 / PLOT_PIXELS * (x.high - x.low)
    return abs(min(max(centre, x.low + half), x.high - half)) <= half


def _whose(data: Dataset) -> str:
    if data.is_softmax:
        return f"each class against {named(data.classes[0])}"
    return escape(shorten(outcome_in_words(data, data.classes[1]), 80))


def _how_to_read(data: Dataset, rows: list[ForestRow]) -> str:
    intervals = [row.interval for row in rows if row.interval]
    crossing = sum(low <= 0 <= high for low, high in intervals)
    lesson = f"In the plot, right of 1 means higher odds of {_whose(data)}, and left means lower."
    if not crossing:
        return sentences(lesson, "No interval includes 1." if intervals else "")
    return (
        f"{lesson} {count(crossing, 'interval includes', 'intervals include')} 1, "
        "so the direction there is uncertain."
    )
