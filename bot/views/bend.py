"""A column with a power has no one odds ratio, so its picture is the fitted curve."""

from dataclasses import replace

import numpy as np

from bot.plots.chart import Dots, Label, Mark
from bot.views.curve import MIDPOINT
from bot.views.curves import draw_curves, holding
from bot.views.picture import Picture, sentences
from bot.views.stage import pairs, scores_on
from bot.wording import escape, exact
from engine.exact.comparisons import rows_along
from engine.exact.contrast import Effect, Results
from engine.exact.curves import MOST_CURVES
from engine.model import sigmoid

LONGEST_IN_TITLE = 20  # the axis gives a longer name


def suits(results: Results) -> bool:
    about = results.about
    is_curve = about is not None and about.form == "power" and len(about.shapes) <= MOST_CURVES
    return is_curve and not results.session.data.is_softmax


def bend_picture(results: Results, effect: Effect) -> Picture:
    """Draw p against the column, once for each stratum, and mark where it turns."""
    session, short = results.session, results.session.data.table.short_name(effect.column)
    title = "The fitted curve" if len(short) > LONGEST_IN_TITLE else f"The fitted curve of {short}"
    drawing = draw_curves(results, effect, title, split=False)
    marks: list[Mark] = []
    for (_, stratum), shape in effect.shapes.items():
        if not shape.turns:
            continue
        turns = np.array(shape.turns)
        rows = rows_along(dict(drawing.found.held + stratum), effect.column, turns)
        points = pairs(drawing.scale.place(turns), sigmoid(scores_on(session, rows)))
        marks.append(Dots(points, MIDPOINT))
        if len(effect.shapes) == len(turns) == 1:
            side = 2.2 if shape.rises_first else -1.2  # inside the bend, where there is room
            marks.append(Label(tuple(points[0]), f"turns at {exact(turns[0])}", (0.5, side)))
    held = holding(session.data, drawing.found)
    turning = [exact(turn) for shape in effect.shapes.values() for turn in shape.turns]
    alt_text = sentences(
        f"The fitted {drawing.chart.frame.y.label} against {short}.",
        f"It turns at {', '.join(turning)}." if turning else "It bends, but never turns.",
        held,
    )
    chart = replace(drawing.chart, marks=(*drawing.chart.marks, *marks))
    return Picture(chart, alt_text, escape(held))
