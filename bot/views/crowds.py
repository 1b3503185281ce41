"""What an odds ratio comes to in 100 rows: the upper part of a picture that has only one column."""

from typing import NamedTuple

import numpy as np

from bot.plots import theme
from bot.plots.chart import Areas, Axis, Dots, Label, Mark
from bot.plots.theme import Wash
from bot.views.stage import boxes, pairs, scores_on
from bot.wording import brief, percent
from bot.wording.ratios import cell
from engine.arrays import Array
from engine.exact.comparisons import rows_along
from engine.exact.contrast import Effect, Results
from engine.model import class_probabilities

MOST_CROWDS = 4
ROWS = 100


class Crowd(NamedTuple):
    """The model's probabilities at one value of the column."""

    label: str
    chances: Array  # of each class


def crowds_of(results: Results, effect: Effect) -> list[Crowd]:
    """Return a crowd for each level, or for a step near the median. Too many give none."""
    session, column = results.session, effect.column
    ends = (end for c in effect.contrasts for end in (c.pair.start, c.pair.end))
    row = results.typical_row()
    values = np.array(list(dict.fromkeys(ends))) + (row[column] if effect.step else 0.0)
    if effect.form == "log":
        values *= row[column]
    if len(values) > MOST_CROWDS:
        return []
    cells = rows_along(row, column, values)
    most = 44 // max(len(values), 1)  # characters across one crowd
    names = [cell(session.data, column, value, lambda text: brief(text, most)) for value in values]
    if effect.form != "condition" and all(len(f"{column} = {name}") <= most for name in names):
        names = [f"{column} = {name}" for name in names]
    return list(map(Crowd, names, class_probabilities(scores_on(session, cells))))


def share_text(chance: float) -> str:
    return percent(chance) if chance >= 0.001 else "< 0.1%"


def crowd_marks(crowds: list[Crowd], classes: tuple[str, ...], x: Axis, top: float) -> list[Mark]:
    """Draw the crowds side by side over the whole width, between y = `top` and y = -0.5."""
    across, margin = (10, 0.12) if len(crowds) <= 3 else (5, 0.28)

    def at(shares: Array | float, downs: Array | float) -> Array:
        return pairs(x.low + shares * (x.high - x.low), top + downs * (-0.5 - top))

    marks: list[Mark] = [Areas(boxes(x.low, top, x.high, -0.5), Wash(theme.FLOOR))]
    down, along = np.divmod(np.arange(ROWS), across)
    size = {2: 22, 3: 17}.get(len(crowds), 14)
    for index, (label, chances) in enumerate(crowds):
        shares = (index + margin + (1 - 2 * margin) * along / (across - 1)) / len(crowds)
        points = at(shares, 0.17 + 0.67 * down / down.max())
        # The modelled class comes first, from the top left.
        owners = np.searchsorted(np.cumsum(chances[::-1]), (np.arange(ROWS) + 0.5) / ROWS)
        for outcome in range(len(classes)):
            own = points[owners == len(classes) - 1 - outcome]
            marks.append(Dots(own, theme.class_marker(outcome, size)))
        middle, likeliest = (index + 0.5) / len(crowds), int(chances.argmax())
        shown = likeliest if len(classes) > 2 else 1
        text = f"{share_text(chances[shown])} {brief(classes[shown], 44 // len(crowds))}"
        if len(text) > 48 // len(crowds):
            text = share_text(chances[shown])
        marks.append(Label(tuple(at(middle, 0.07)[0]), label, size=theme.LABEL_TYPE, halo=False))
        marks.append(Label(tuple(at(middle, 0.93)[0]), text, size=theme.LABEL_TYPE, halo=False))
    return marks
