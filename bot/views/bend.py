"""A column with a power has no one odds ratio, so its picture is the fitted curve."""

from functools import partial

import numpy as np

from bot.plots import theme
from bot.plots.chart import Areas, Chart, Dots, Frame, Key, Label, Line, Mark
from bot.plots.theme import Pen, Wash
from bot.views.curve import CURVE_POINTS, MIDPOINT, OBSERVED
from bot.views.picture import Picture, sentences
from bot.views.rows import column_scale
from bot.views.scales import number_axis
from bot.views.stage import pairs, scores_on
from bot.wording import brief, escape, exact
from bot.wording.ratios import place
from engine.arrays import Array
from engine.dataset import Dataset
from engine.exact.comparisons import rows_along
from engine.exact.contrast import Effect, Results
from engine.exact.inference import probability_interval
from engine.model import sigmoid

PENS = (
    Pen(theme.BLUE, 5),
    Pen(theme.ORANGE, 5, (14, 8)),
    Pen(theme.GREEN, 5, (4, 7)),
    Pen(theme.DARK_PINK, 5, (20, 6, 4, 6)),
)
MOST_GROUPS, FEWEST_IN_GROUP = 10, 10
MOST_HELD_NAMED = 6
LONGEST_IN_TITLE = 20  # the axis gives a longer name


def suits(results: Results) -> bool:
    about = results.about
    is_curve = about is not None and about.form == "power" and len(about.shapes) <= len(PENS)
    return is_curve and not results.session.data.is_softmax


def bend_picture(results: Results, effect: Effect) -> Picture:
    """Draw p against the column, once for each stratum, with the other columns held still."""
    session, column = results.session, effect.column
    data, typical = session.data, results.typical_row()
    scale, cells = column_scale(data, column), data.training_values(column)
    places, values = scale.grid(CURVE_POINTS)
    seen = (values >= cells.min()) & (values <= cells.max())
    places, values = places[seen], values[seen]
    is_alone = len(effect.shapes) == 1

    bands: list[Mark] = []
    marks: list[Mark] = []
    keys, heights = [], []
    for ((_, stratum), shape), pen in zip(effect.shapes.items(), PENS, strict=False):
        rows_at = partial(rows_along, typical | dict(stratum), column)
        heights.append(sigmoid(scores_on(session, rows_at(values))))
        marks.append(Line(pairs(places, heights[-1]), theme.CURVE if is_alone else pen))
        keys.append(Key(place(data, stratum) or "model", theme.CURVE if is_alone else pen))
        if band := probability_interval(session, data.design_at(rows_at(values))):
            lower, upper = map(np.nan_to_num, band)
            outline = np.concatenate([pairs(places, lower), pairs(places, upper)[::-1]])
            wash = theme.BAND if is_alone else Wash(theme.faded(pen.colour, 0.12))
            bands.append(Areas(outline[None], wash))
            heights.append(upper)
        if shape.turns:
            turns = np.array(shape.turns)
            points = pairs(scale.place(turns), sigmoid(scores_on(session, rows_at(turns))))
            marks.append(Dots(points, MIDPOINT))
            if is_alone and len(turns) == 1:
                side = 2.2 if shape.rises_first else -1.2  # inside the bend, where there is room
                marks.append(Label(tuple(points[0]), f"turns at {exact(turns[0])}", (0.5, side)))
    if bands:
        keys.append(Key("95% band", theme.BAND if is_alone else Wash(theme.faded(theme.INK, 0.12))))
    if len(data.columns) == 1:
        middles, shares = _observed(data, cells)
        marks.insert(0, Dots(pairs(scale.place(middles), shares), OBSERVED))
        keys.append(Key("observed share", OBSERVED))
        heights.append(shares)

    label = f"probability of {brief(data.classes[1])}"
    y = number_axis(label, 0.0, max(float(np.max(np.concatenate(heights))), 1e-9), 0.04)
    short = data.table.short_name(column)
    title = "The fitted curve" if len(short) > LONGEST_IN_TITLE else f"The fitted curve of {short}"
    frame = Frame(title, scale.axis, y, tuple(keys))
    held = [(name, at) for name, at in typical.items() if name not in (column, *effect.partners)]
    holding = f"The curve is drawn at {place(data, tuple(held))}." if held else ""
    if len(held) > MOST_HELD_NAMED:
        holding = "The other columns are held at their medians or reference levels."
    turning = [exact(turn) for shape in effect.shapes.values() for turn in shape.turns]
    alt_text = sentences(
        f"The fitted {label} against {short}.",
        f"It turns at {', '.join(turning)}." if turning else "It bends, but never turns.",
        holding,
    )
    return Picture(Chart(frame, (*bands, *marks)), alt_text, escape(holding))


def _observed(data: Dataset, cells: Array) -> tuple[Array, Array]:
    """Return the median and the share of class 1 in groups of about equal size."""
    wanted = min(MOST_GROUPS, max(2, len(cells) // FEWEST_IN_GROUP))
    groups = np.searchsorted(np.quantile(cells, np.arange(1, wanted) / wanted), cells)
    members = [groups == group for group in np.unique(groups)]
    middles = np.array([np.median(cells[member]) for member in members])
    return middles, np.array([data.train.labels[member].mean() for member in members])
