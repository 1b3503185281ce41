"""Asking a model about one new point: forwards from values, or backwards from a probability."""

from engine.assignments import parse_assignments
from engine.column import Column, read_number
from engine.dataset import LARGEST_VALUE, Dataset, Point
from engine.errors import Refusal, listed, pick
from engine.exact.comparisons import typical
from engine.model import logit
from engine.session import Session


def given_values(data: Dataset, text: str) -> dict[str, str]:
    """Read "hours=3, program=B". A model of one column also takes the bare value."""
    if len(data.columns) == 1 and "=" not in text:
        text = f"{data.columns[0]}={text}"
    if "=" not in text:
        raise Refusal(f"Write each value as column=value, as in {example_values(data)}")
    typed = parse_assignments(text, data.table.names)
    if unused := [name for name in typed if name not in data.columns]:
        raise Refusal(f"The model does not use {listed(unused)}. It uses {listed(data.columns)}.")
    return typed


def read_point(data: Dataset, text: str) -> Point:
    """Return a value for each of the model's columns: the one given, or else a typical one."""
    typed = given_values(data, text)
    point = tuple(
        (name, _value(data, name, typed[name]) if name in typed else typical(data, name))
        for name in data.columns
    )
    return checked(data, point)


def checked(data: Dataset, point: Point) -> Point:
    """Refuse a point for which the model has no answer."""
    for name, value in point:
        if value <= 0 and name in data.logged:
            raise Refusal(f"The model takes the log of {name}, so {name} must be above 0.")
    if not abs(data.design_of(point)).max() < LARGEST_VALUE:
        raise Refusal("Those values are too large to compute with. Stay nearer to the data.")
    return point


def _value(data: Dataset, name: str, text: str) -> float:
    if name in data.levels:
        return data.levels[name][pick(f"level of {name} called", text, data.levels[name])]
    return read_number(data.table[name], text)


def example_values(data: Dataset, most: int = 6) -> str:
    """Write the first training row the way that `read_point` reads it."""
    columns = [data.table[name] for name in data.columns[:most]]
    row, short = data.train.rows[0], data.table.short_name
    cells = ", ".join(f"{short(c.name)}={_typed(c, c.values[row])}" for c in columns)
    return cells + (", …" if len(data.columns) > most else "")


def _typed(column: Column, value: float) -> str:
    """Nobody would type all fifteen digits of a computed number."""
    label = column.label(value)
    return f"{value:.3g}" if not column.is_text and abs(value) < 100 and len(label) > 12 else label


def solve_for(session: Session, probability: float) -> Point:
    """Return the x at which p is `probability`: x = (logit(p) - b) / w."""
    data = session.data
    data.require_two_classes("Solving for a probability")
    if data.names[1:] != data.columns[:1]:
        raise Refusal(
            "Solving for a probability needs a model with one plain numeric term, "
            "such as /dataset name:hours. Here, give values instead."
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
