"""Asking a model about one new point: forwards from values, or backwards from a probability."""

import numpy as np

from engine.assignments import parse_assignments
from engine.dataset import LARGEST_VALUE, Dataset, Point
from engine.errors import Refusal, listed, pick
from engine.model import logit
from engine.numerals import SEAM, out_of, styles_of, values_of
from engine.session import Session
from engine.table import Column


def read_point(data: Dataset, text: str) -> Point:
    """Read "hours=3, program=B". A model of one column also takes the bare value."""
    if len(data.columns) == 1 and "=" not in text:
        text = f"{data.columns[0]}={text}"
    typed = parse_assignments(text, data.table.names)
    if unused := [name for name in typed if name not in data.columns]:
        raise Refusal(f"The model does not use {listed(unused)}. It uses {listed(data.columns)}.")
    if missing := [name for name in data.columns if name not in typed]:
        missing = list(map(data.table.short_name, missing))
        raise Refusal(f"Give a value for {listed(missing)} too, as in {example_values(data)}")
    point = tuple((name, _value(data, name, typed[name])) for name in data.columns)
    if not abs(data.design_of(point)).max() < LARGEST_VALUE:
        raise Refusal("Those values are too large to compute with. Stay nearer to the data.")
    return point


def _value(data: Dataset, name: str, text: str) -> float:
    if name in data.levels:
        return data.levels[name][pick(f"level of {name} called", text, data.levels[name])]
    return _number(data.table[name], text)


def _number(column: Column, typed: str) -> float:
    """Read a number as the file wrote it, such as $54,000 or 45% or 7,5, or else plainly."""
    text = " ".join(typed.replace(SEAM, "").split())
    if (score := out_of(text)) and column.unit == f"/{score[1]}":
        text = score[0]
    text = text.removeprefix(column.unit).removesuffix(column.unit).strip()
    (style,) = styles_of([text])
    if style is None or not np.isfinite(values_of([text], style.mark or "point")).all():
        raise Refusal(f"{column.name} needs a number such as 2.5, not “{typed[:50]}”.")
    if style.unit and column.unit not in ("", style.unit):
        raise Refusal(f"{column.name} is in {column.unit}, not in {style.unit}.")
    low, high = column.distinct[[0, -1]].tolist()
    point, comma = (float(values_of([text], style.mark or m)[0]) for m in ("point", "comma"))
    # In 1.234 the point may be the file's mark for thousands, or a decimal point as replies have.
    only_point_fits = low <= point <= high and not low <= comma <= high
    value = comma if column.decimal_comma and not ("." in text and only_point_fits) else point
    if style.unit == "%" and not column.unit and -1 <= low <= high <= 1:
        value /= 100  # a workbook shows 45% and holds 0.45
    return value


def example_values(data: Dataset, most: int = 6) -> str:
    """Write the first training row the way that `read_point` reads it."""
    columns = [data.table[name] for name in data.columns[:most]]
    row, short = data.train.rows[0], data.table.short_name
    cells = ", ".join(f"{short(c.name)}={c.label(c.values[row])}" for c in columns)
    return cells + (", …" if len(data.columns) > most else "")


def solve_for(session: Session, probability: float) -> Point:
    """Return the x at which p is `probability`: x = (logit(p) - b) / w."""
    data = session.data
    data.require_two_classes("Solving for a probability")
    if data.names[1:] != data.columns[:1]:
        raise Refusal(
            "Solving for a probability needs a model with one plain numeric term, "
            "such as /dataset hours. Here, give values instead."
        )
    if probability in (0, 1):
        raise Refusal("The curve never quite reaches 0 or 1. Choose a probability between them.")
    bias, slope = session.coefficients.tolist()
    if abs(slope) < 1 / LARGEST_VALUE:
        raise Refusal("The weight is 0, so p is the same everywhere. Run /train or /fit first.")
    return ((data.columns[0], (logit(probability) - bias) / slope),)


def outside_range(data: Dataset, point: Point) -> list[tuple[str, float, float]]:
    """Return (column, lowest, highest) wherever the point lies beyond the training rows."""
    beyond = []
    for name, value in point:
        seen = data.training_values(name)
        if name not in data.levels and not seen.min() <= value <= seen.max():
            beyond.append((name, float(seen.min()), float(seen.max())))
    return beyond
