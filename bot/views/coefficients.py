"""Each term's effect: odds ratios after a fit, plain weights before it, and images for digits."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bot.plots import theme
from bot.plots.chart import Areas, Axis, Chart, ColourBar, Dots, Frame, Key, Label, Line, Mark
from bot.plots.theme import Pen, Wash
from bot.views.picture import Picture, sentences
from bot.views.scales import category_axis, number_axis, ratio_axis
from bot.views.stage import boxes, pairs, strokes
from bot.wording import brief, count, exact, named, number, odds
from engine.catalogue import PIXELS
from engine.exact.inference import estimates
from engine.session import Session

MOST_ROWS, MOST_ROOMY_ROWS, ROW_PIXELS, FRAME_PIXELS = 60, 7, 27, 190
INTERVAL, NO_ASSOCIATION = Pen(theme.INK, 3.5), Pen(theme.ORANGE, 2.5)
NAME_ROOM = 26  # characters, beside a row's numbers


class Effect(NamedTuple):
    """One row of the plot. Odds ratios are held as their logarithms."""

    outcome: int
    name: str
    value: float
    interval: tuple[float, float] | None = None


def coefficients_picture(session: Session) -> Picture:
    data = session.data
    if data.recipe.upload is None and data.names[1:] == list(PIXELS):
        return _images(session)
    every = _ratios(session) if session.fit else _weights(session)
    write: Callable[[float], str] = odds if session.fit else number
    cut = sorted((abs(effect.value) for effect in every), reverse=True)[:MOST_ROWS]
    effects = [effect for effect in every if abs(effect.value) >= cut[-1]][:MOST_ROWS]

    values = [0.0, *(effect.value for effect in effects)]
    bounds = [bound for effect in effects for bound in effect.interval or ()]
    # One vast interval must not flatten the others: it runs off the plot instead.
    spare = max(1.5 * (max(values) - min(values)), math.log(30))
    low = max(min(values + bounds), min(values) - spare)
    high = min(max(values + bounds), max(values) + spare)
    if session.fit:
        title, x = "Odds ratios", ratio_axis("odds ratio (log scale)", low, high)
        keys = [Key("95% interval", INTERVAL)] * bool(bounds) + [
            Key("no association", NO_ASSOCIATION)
        ]
    else:
        unit = "weight, on z-scores" if data.recipe.standardize else "weight"
        title, x = "Weights", number_axis(unit, min(low, -high), max(high, -low), 0.08)
        keys = [Key("no association", NO_ASSOCIATION)]
    if data.is_softmax:
        shown = sorted({effect.outcome for effect in effects})
        keys = [Key(brief(data.classes[at]), theme.class_marker(at, 18)) for at in shown] + keys

    roomy = len(effects) <= MOST_ROOMY_ROWS
    y = category_axis("", [effect.name for effect in effects] or [""], downward=True)
    if roomy:  # each name stands above its line, where it has the whole width
        y = Axis("", y.low + 0.05, y.high - 0.2)
    tall = max(theme.SIZE, ROW_PIXELS * len(effects) + FRAME_PIXELS + 31 * (len(keys) // 5))
    frame = Frame(title, x, y, tuple(keys), pixels_tall=tall)
    marks = _forest(effects, x, write if roomy else None)

    listing = "; ".join(f"{effect.name}: {_reading(effect, write)}" for effect in effects[:12])
    alt_text = (
        f"A plot of {title.lower()}, with a line at no association. {listing or 'No term is left'}."
    )
    left_out = f"Only the {MOST_ROWS} largest of {len(every):,} are drawn." * (
        len(every) > MOST_ROWS
    )
    return Picture(
        Chart(frame, tuple(marks)), alt_text, sentences(_lesson(session, every), left_out)
    )


def _ratios(session: Session) -> list[Effect]:
    effects = []
    for each in estimates(session):
        if each.name != session.data.names[0]:
            step, low, high = each.step, each.low, each.high
            name = brief(each.name, NAME_ROOM) + f" per {exact(step)}" * (step != 1)
            interval = None if low is None or high is None else (low * step, high * step)
            outcome = session.data.classes.index(each.outcome)
            effects.append(Effect(outcome, name, each.coefficient * step, interval))
    return effects


def _weights(session: Session) -> list[Effect]:
    names = session.data.names[1:]
    by_class = session.weights[1:].reshape(len(names), -1).T.tolist()
    return [
        Effect(outcome, brief(name, NAME_ROOM), weight)
        for outcome, weights in enumerate(by_class, start=1)
        for name, weight in zip(names, weights, strict=True)
    ]


def _reading(effect: Effect, write: Callable[[float], str]) -> str:
    between = " to ".join(map(write, effect.interval or ()))
    return write(effect.value) + f" ({between})" * bool(between)


def _forest(effects: list[Effect], x: Axis, write: Callable[[float], str] | None) -> list[Mark]:
    """Draw a row for each effect. With `write`, the rows carry their names and numbers."""
    marks: list[Mark] = [Line(pairs(0, np.array([-9, len(effects) + 9])), NO_ASSOCIATION)]
    for row, effect in enumerate(effects):
        if effect.interval:
            ends = np.clip(effect.interval, x.low, x.high)
            marks.append(Line(pairs(ends, row), INTERVAL))
            cap = 0.014 * len(effects) * np.array([-1, 1]) * (1 if write else 0.6) + row
            closed = ends[ends == effect.interval]
            marks.append(Line(strokes(pairs(closed[:, None], cap)), INTERVAL))
        else:
            marks.append(Line(pairs(np.array([0, effect.value]), row), Pen(theme.RULE, 3)))
        marker = theme.class_marker(effect.outcome, 26 if write else 18)
        marks.append(Dots(pairs(effect.value, row), marker))
        if write:
            above = row - 0.024 * (len(effects) + 0.25)
            # Left-to-right marks stop an Arabic or Hebrew name from reversing the numbers.
            text = f"\u200e{effect.name}\u200e:  {_reading(effect, write)}"
            marks.append(Label((effect.value, above), text, (0.5, 0), size=theme.LABEL_TYPE))
    return marks


def _lesson(session: Session, effects: list[Effect]) -> str:
    data = session.data
    whose = (
        f"each class against {named(data.classes[0])}"
        if data.is_softmax
        else named(data.classes[1])
    )
    if not session.fit:
        return (
            f"A weight above 0 raises the odds of {whose}, and one below 0 lowers them. "
            "These weights are not fitted, so they have no intervals: `/fit` gives those."
        )
    intervals = [effect.interval for effect in effects if effect.interval]
    crossing = sum(low <= 0 <= high for low, high in intervals)
    lesson = (
        f"In the plot, a term right of 1 goes with higher odds of {whose}, and left with lower."
    )
    if not crossing:
        return lesson + " No interval includes 1." * bool(intervals)
    return (
        f"{lesson} {count(crossing, 'interval includes', 'intervals include')} 1, "
        "so the direction there is uncertain."
    )


def _images(session: Session) -> Picture:
    """Draw each class's weights as an 8×8 image."""
    weights, names = session.weights[1:].reshape(len(PIXELS), -1), session.data.classes
    if session.data.is_softmax:
        # Adding the same to every class changes no p, so the reference can have an image too.
        weights = np.column_stack([np.zeros(len(PIXELS)), weights])
        weights -= weights.mean(axis=1, keepdims=True)
    else:
        names = names[1:]
    across, down = (4, 3) if len(names) > 1 else (1, 1)
    reach = float(np.quantile(abs(weights), 0.99))
    middle = len(theme.WEIGHT_SHADES) // 2
    shades = np.rint(middle * (1 + np.clip(weights / (reach or 1), -1, 1))).T
    row, column = np.divmod(np.arange(len(PIXELS)), 8)
    tile_row, tile_column = np.divmod(np.arange(len(names)), across)
    pitch = 12 if across > 1 else 9
    left, top = 9 * tile_column[:, None] + column, pitch * tile_row[:, None] + row
    cells = boxes(left.ravel(), top.ravel(), left.ravel() + 1, top.ravel() + 1)
    marks: list[Mark] = [
        Areas(cells[shades.ravel() == index], Wash(colour))
        for index, colour in enumerate(theme.WEIGHT_SHADES)
    ]
    for name, x, y in zip(names, left[:, 0].tolist(), top[:, 0].tolist(), strict=True):
        marks.append(Label((x + 4, y), name, (0.5, -0.4), size=32, halo=False))
    wide = 9 * across - 1
    high = pitch * (down - 1) + 8.0
    bar = ColourBar("ink here counts against or for", theme.WEIGHT_SHADES, ((0, "−"), (1, "+")))
    frame = Frame(
        "The weights as images", Axis("", 0, wide), Axis("", high, high - 1.09 * wide), bar=bar
    )
    story = "Ink on a pink pixel counts for that digit, and ink on a blue pixel counts against it."
    blank = "Every weight is still 0: try `/train 50` or `/fit`." * (not weights.any())
    return Picture(
        Chart(frame, tuple(marks)),
        f"{count(len(names), 'image')} of 8 by 8 weights, one for each digit modelled. {story}",
        sentences(story, "Each image is relative to the average digit." * (across > 1), blank),
    )
