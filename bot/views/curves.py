"""Fitted probabilities along one column, as curves with bands or as dots with intervals."""

from dataclasses import dataclass

import numpy as np

from bot.plots import theme
from bot.plots.chart import Chart, Dots, Frame, Key, Line, Mark
from bot.plots.theme import Pen, Wash
from bot.views.band import BAND, band_area
from bot.views.curve import CURVE_POINTS, OBSERVED
from bot.views.picture import sentences
from bot.views.rows import column_scale
from bot.views.scales import Scale, category_axis, number_axis
from bot.views.stage import pairs, strokes
from bot.wording import brief, ratios
from engine.arrays import Array
from engine.dataset import Dataset
from engine.description import levels_of
from engine.exact.contrast import Effect, Results
from engine.exact.curves import MOST_CURVES, FittedCurve, FittedCurves, effect_curves

COLOURS = theme.BLUE, theme.ORANGE, theme.GREEN, theme.DARK_PINK
DASHES = (), (14, 8), (4, 7), (20, 6, 4, 6)
SHAPES: tuple[theme.Symbol, ...] = "circle", "triangle", "square", "diamond"
MOST_GROUPS, FEWEST_IN_GROUP = 10, 10
MOST_HELD_NAMED, LONGEST_IN_KEY = 6, 16
ANY_BAND = Wash(theme.faded(theme.INK, 0.12))


@dataclass(frozen=True, eq=False)
class Drawing:
    """A chart, and what it was made from."""

    found: FittedCurves
    scale: Scale
    chart: Chart


def draw_curves(results: Results, effect: Effect, title: str, split: bool) -> Drawing:
    """Draw only where there are rows. A level's place is its turn, the reference first."""
    data, column = results.session.data, effect.column
    if levels := levels_of(data, column):
        scale = Scale(category_axis(data.table.short_name(column), list(map(brief, levels))))
        places, values = np.arange(len(levels), dtype=float), np.array(list(levels.values()))
    else:
        scale, cells = column_scale(data, column), data.training_values(column)
        values = np.unique(scale.grid(CURVE_POINTS)[1].clip(cells.min(), cells.max()))
        places = scale.place(values)
    found = effect_curves(results, effect, values, split)
    marks, keys = (_dots if levels else _lines)(data, found, places)
    heights = [curve.band[1] if curve.band else curve.p for curve in found.curves]
    if len(data.columns) == 1 and not data.is_softmax and not levels:
        middles, shares = _observed(data, data.training_values(column))
        marks.append(Dots(pairs(scale.place(middles), shares), OBSERVED))
        keys.append(Key("observed share", OBSERVED))
        heights.append(shares)
    label = "probability" if data.is_softmax else f"probability of {brief(data.classes[1])}"
    y = number_axis(label, 0.0, max(float(np.nanmax(np.concatenate(heights))), 1e-9), 0.04)
    return Drawing(found, scale, Chart(Frame(title, scale.axis, y, tuple(keys)), tuple(marks)))


def curve_name(data: Dataset, curve: FittedCurve) -> str:
    if data.is_softmax:
        return brief(data.classes[curve.outcome])
    if split_by(data, curve):
        return ratios.cell(data, *curve.group[0])
    return ratios.place(data, curve.group, lambda text: brief(data.table.short_name(text), 20))


def split_by(data: Dataset, curve: FittedCurve) -> str:
    """Name the column that makes the groups, if it is too long to repeat in the legend."""
    names = [data.table.short_name(column) for column, _ in curve.group]
    return names[0] if len(names) == 1 and len(names[0]) > LONGEST_IN_KEY else ""


def holding(data: Dataset, found: FittedCurves, most: int = MOST_HELD_NAMED) -> str:
    """Say, in plain text, where the other columns are held, and what the legend cannot."""
    split = split_by(data, found.curves[0])
    groups = f"The groups are by {brief(split)}." if split else ""
    if len(found.held) > most:
        return sentences(groups, f"The other {len(found.held)} columns are held at typical values.")
    held = ratios.place(data, found.held, lambda text: brief(data.table.short_name(text)))
    return sentences(groups, f"Held at {held}." if held else "")


def _pen(data: Dataset, found: FittedCurves, index: int) -> Pen:
    if len(found.curves) == 1:
        return theme.CURVE
    colours = theme.CLASS_COLOURS if data.is_softmax else COLOURS
    return Pen(colours[index], 5, DASHES[index % len(DASHES)])


def _lines(data: Dataset, found: FittedCurves, places: Array) -> tuple[list[Mark], list[Key]]:
    bands: list[Mark] = []
    lines: list[Mark] = []
    keys, is_alone = [], len(found.curves) == 1
    for index, curve in enumerate(found.curves):
        pen = _pen(data, found, index)
        lines.append(Line(pairs(places, curve.p), pen))
        keys.append(Key(curve_name(data, curve) or "model", pen))
        if curve.band and len(found.curves) <= MOST_CURVES:
            wash = theme.BAND if is_alone else Wash(theme.faded(pen.colour, 0.14))
            bands.append(band_area(places, curve.band, wash))
    if bands:
        keys.append(BAND if is_alone else BAND._replace(style=ANY_BAND))
    return bands + lines, keys


def _dots(data: Dataset, found: FittedCurves, places: Array) -> tuple[list[Mark], list[Key]]:
    """Nothing lies between levels, so nothing joins them. Groups stand side by side."""
    marks: list[Mark] = []
    keys, many = [], len(found.curves)
    size = float(np.clip(600 / (many * len(places)), 9, 26))
    for index, curve in enumerate(found.curves):
        at, colour = places + 0.7 * ((index + 0.5) / many - 0.5), _pen(data, found, index).colour
        if curve.band:
            ends = np.nan_to_num(np.column_stack(curve.band))
            marks.append(Line(strokes(pairs(at[:, None], ends)), Pen(colour, size / 6)))
        marker = theme.class_marker(index, size)
        if not data.is_softmax:
            marker = theme.Marker(SHAPES[index], size, colour, theme.PAPER)
        marks.append(Dots(pairs(at, curve.p), marker))
        keys.append(Key(curve_name(data, curve) or "model", marker))
    if found.curves[0].band:
        keys.append(Key("95% interval", Pen(theme.INK, 4)))
    return marks, keys


def _observed(data: Dataset, cells: Array) -> tuple[Array, Array]:
    """Return the median and the share of class 1 in groups of about equal size."""
    wanted = min(MOST_GROUPS, max(2, len(cells) // FEWEST_IN_GROUP))
    groups = np.searchsorted(np.quantile(cells, np.arange(1, wanted) / wanted), cells)
    members = [groups == group for group in np.unique(groups)]
    middles = np.array([np.median(cells[member]) for member in members])
    return middles, np.array([data.train.labels[member].mean() for member in members])
