"""The 95% band round a fitted curve."""

from dataclasses import replace

import numpy as np

from bot.plots import theme
from bot.plots.chart import Areas, Chart, Key
from bot.plots.theme import Wash
from bot.views.picture import Picture
from bot.views.stage import pairs
from engine.arrays import Array

BAND = Key("95% band", theme.BAND)


def band_area(places: Array, ends: tuple[Array, Array], wash: Wash = theme.BAND) -> Areas:
    lower, upper = (pairs(places, np.nan_to_num(end)) for end in ends)
    return Areas(np.concatenate([lower, upper[::-1]])[None], wash)


def for_a_step(picture: Picture, view: str) -> Picture:
    """Take the band off the model, as a lesson may fit long before it teaches intervals."""
    chart = picture.chart
    if view != "model" or not isinstance(chart, Chart) or BAND not in chart.frame.legend:
        return picture
    legend = tuple(key for key in chart.frame.legend if key != BAND)
    marks = tuple(m for m in chart.marks if not (isinstance(m, Areas) and m.wash == BAND.style))
    return replace(
        picture, chart=replace(chart, frame=chart.frame._replace(legend=legend), marks=marks)
    )
