"""What the kinds of question share. Each raises Unsuited rather than ask about a near tie."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random

import numpy as np

from bot.actions import play
from bot.actions.dials import Probability
from bot.actions.facts.fact import cloud, require
from bot.actions.fitting import Predict
from bot.wording import exact, named, number, two_places
from engine.arrays import Array
from engine.dataset import Point
from engine.model import sigmoid
from engine.session import Session

MOST_VALUES_TYPED = 3


@dataclass(frozen=True)
class Trial:
    """An experiment that has been run, and the key of the choice that it proved right."""

    before: Session
    experiment: str
    after: Session
    answer: str
    values: Mapping[str, str] = field(default_factory=dict)  # for the text, besides the facts
    numbers: Mapping[str, float] = field(default_factory=dict)  # each choice's, if it has one
    setup: tuple[str, ...] = ()  # what was run on the given model to get `before`
    point: Point = ()  # what the question is about, to be marked in its picture


Kind = Callable[[Session, Random], Trial]


def direction(before: float, after: float, clear: float) -> str:
    """Return "up", "down" or "same". A change too small to be `clear` makes no fair question."""
    if abs(after - before) < 1e-12:
        return "same"
    require(abs(after - before) >= clear)
    return "up" if after > before else "down"


def matching(measured: float, numbers: Mapping[str, float], within: float = 1e-3) -> str:
    """Return the choice whose number the engine gave."""
    key = min(numbers, key=lambda key: abs(numbers[key] - measured))
    require(abs(numbers[key] - measured) <= within)
    return key


def typed(value: float) -> str:
    """Write a number for a command line."""
    return f"{round(value, 4) + 0.0:g}"


def prepared(session: Session, *wanted: tuple[bool, str]) -> tuple[Session, tuple[str, ...]]:
    """Run each command whose condition is true. Return the session and those commands."""
    setup = tuple(line for needed, line in wanted if needed)
    return play(session, *setup), setup


@dataclass(frozen=True)
class Case:
    """One point for a question to follow."""

    label: str
    design: Array  # its row of X
    point: Point = ()  # empty if it has too many values to type

    def z(self, session: Session) -> float:
        return float(self.design @ session.weights)

    def p(self, session: Session) -> float:
        return float(sigmoid(self.z(session)))


def pick_case(session: Session, random: Random, low: float = 0.1, high: float = 0.9) -> Case:
    """Choose a point, on or beside a training row, whose p is between `low` and `high`."""
    data, p = session.data, sigmoid(session.metrics.scores)
    places = np.flatnonzero((low < p) & (p < high)).tolist()
    require(places)
    place = random.choice(places)
    row = data.train.rows[place]
    if len(data.columns) > MOST_VALUES_TYPED or data.levels:
        return Case(f"row {row + 1}", data.train.design[place])
    point = tuple(
        (column, _rounded(session, data.table[column].values[row])) for column in data.columns
    )
    where = ", ".join(f"{named(column)} = {exact(value)}" for column, value in point)
    case = Case(f"the point at {where}", data.design_of(point)[0], point)
    require(low < case.p(session) < high)
    return case


def _rounded(session: Session, value: float) -> float:
    return round(float(value), 1) + 0.0 if cloud(session) else float(f"{value:.3g}")


def query_command(session: Session, point: Point) -> str:
    """Write the command that puts a point in the picture, if there is a point."""
    if not point:
        return ""
    if cloud(session) and session.data.columns == ["x", "y"]:
        return str(Probability(point[0][1], point[1][1]))
    return str(Predict(", ".join(f"{column}={value:.12g}" for column, value in point)))


def as_choice(value: float) -> str:
    """Write a choice's number. All get the same form, so that none stands out."""
    return two_places(value) if abs(value) < 1000 else number(value)
