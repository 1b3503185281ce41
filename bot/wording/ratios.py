"""How an odds ratio and what it compares are written, alike in text and in pictures."""

import math
from collections.abc import Callable

from bot.wording import brief, exact, odds
from engine.dataset import Dataset, Point
from engine.errors import all_of
from engine.exact.contrast import Contrast, Effect
from engine.exact.inference import Estimate
from engine.long_names import shortened

RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

Shortener = Callable[[str], str]  # fits a name from the data to the room that there is


def _ratios(estimate: Estimate) -> list[str]:
    """Write an odds ratio and any bounds alike, with enough digits to tell 1.002 from 1."""
    logs = [estimate.log_ratio, *(estimate.log_interval or ())]
    near = [abs(log) for log in logs[1:] if 1e-6 < abs(log) < 0.01]
    # Inside a wide interval, an estimate's closeness to 1 is chance, and needs no more digits.
    size = max(abs(logs[0]), (max(logs) - min(logs)) / 4)
    if 1e-6 < size < 0.05:
        near.append(size / 10)
    decimals = -math.floor(math.log10(min(near))) if near else 0
    return [
        f"{math.exp(log):.{decimals}f}" if near and abs(log) < 2 else _as_in_print(odds(log))
        for log in logs
    ]


def _as_in_print(text: str) -> str:
    """Write 1.69e-05 as 1.69×10⁻⁵, since these figures go into a report."""
    digits, _, power = text.partition("e")
    return f"{digits}×10{str(int(power)).translate(RAISED)}" if power else text


def odds_ratio(estimate: Estimate) -> str:
    return _ratios(estimate)[0]


def interval(estimate: Estimate) -> str:
    """Write the odds ratio's 95% interval, or nothing if there is none."""
    return " to ".join(_ratios(estimate)[1:])


def step_size(step: float) -> str:
    return f"{step:,.0f}" if step % 1 == 0 and step < 1e12 else exact(step)


def rise(ratio: float) -> str:
    """Name the step of a logged column."""
    return "doubling" if ratio == 2 else f"{step_size(ratio)}-fold rise"


def cell(data: Dataset, column: str, value: float, cut: Shortener = brief) -> str:
    """Write a value, a level, or the group that conditions put it in."""
    if group := data.group_of(column, value):
        return cut(shortened(group, data.table.names))
    return cut(data.table[column].label(value)) if column in data.levels else exact(value)


def place(data: Dataset, point: Point, cut: Shortener = brief) -> str:
    """Write "sex = F, age = 40 and visits>0"."""
    said = []
    for column, value in point:
        text = cell(data, column, value, cut)
        said.append(text if data.group_of(column, value) else f"{cut(column)} = {text}")
    return all_of(said)


def compared(data: Dataset, effect: Effect, contrast: Contrast, cut: Shortener = brief) -> str:
    """Write "per 100", "per doubling", "B vs A" or "20 → 30", and any stratum."""
    pair = contrast.pair
    start, end = (cell(data, pair.column, value, cut) for value in (pair.start, pair.end))
    if effect.step:
        text = f"per {step_size(effect.step)}"
    elif effect.form == "log":
        text = f"per {rise(pair.end)}"
    else:
        text = f"{start} → {end}" if effect.form == "power" else f"{end} vs {start}"
    return f"{text} at {place(data, pair.stratum, cut)}" if pair.stratum else text
