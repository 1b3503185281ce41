"""The step that an odds ratio is for: per hour, per 100 points, per 10,000 seconds."""

import math

from engine.assignments import parse_assignments
from engine.dataset import Dataset
from engine.errors import Refusal
from engine.exact.basis import middle_and_spread

PLAIN_SPREADS = (0.15, 15.0)  # for a column that varies this much, a step of 1 reads well
STEP_RANGE = (1e-100, 1e100)


def readable_step(spread: float) -> float:
    """Return a power of ten that is about as large as the usual differences between rows."""
    if not spread or PLAIN_SPREADS[0] <= spread <= PLAIN_SPREADS[1]:
        return 1.0
    return 10.0 ** math.floor(math.log10(2 * spread))


def two_values(data: Dataset, column: str) -> tuple[float, float] | None:
    """Return a numeric column's values if it has just two, as when 1 and 2 stand for the sexes."""
    first_few = data.table[column].values[data.train.rows[:8]].tolist()  # they usually settle it
    if column in data.levels or len(set(first_few)) > 2:
        return None
    values = data.training_values(column)
    low, high = float(values.min()), float(values.max())
    return (low, high) if low < high and ((values == low) | (values == high)).all() else None


def step_of(data: Dataset, column: str, asked: dict[str, float]) -> float:
    """Return the step for a numeric column."""
    if column in asked:
        return asked[column]
    if both := two_values(data, column):
        return both[1] - both[0]
    return readable_step(middle_and_spread(data.training_values(column))[1])


def ratio_of(data: Dataset, column: str, asked: dict[str, float]) -> float:
    """Return the step for a logged column, which multiplies it: a doubling, unless asked."""
    both = two_values(data, column)
    return asked.get(column) or (both[1] / both[0] if both else 2.0)


def steps_of(data: Dataset, asked: dict[str, float]) -> list[float]:
    """Return a step for each weight. Only a number or its log, alone, can have one but 1."""
    steps = [1.0]
    for feature in data.features:
        first, *rest = feature.parts
        if not rest and first.is_plain:
            steps.append(step_of(data, first.column, asked))
        elif not rest and first.log and first.power == 1:
            steps.append(math.log(ratio_of(data, first.column, asked)))
        else:
            steps.append(1.0)
    return steps


def read_steps(data: Dataset, text: str) -> tuple[tuple[str, float], ...]:
    """Read "gre=100, gpa=0.5". A model with one numeric column also takes the bare number."""
    parts = [part for feature in data.features for part in feature.parts]
    numeric = list(
        dict.fromkeys(part.column for part in parts if part.level is None and not part.condition)
    )
    if not numeric:
        raise Refusal("per is for numeric terms, and this model has only categories. Leave it out.")
    if len(numeric) == 1 and "=" not in text:
        text = f"{numeric[0]}={text}"
    for name in data.logged:
        text = text.replace(f"log({name})", name)
    compound = [name for name in data.names[1:] if name not in data.columns]
    steps = []
    for name, typed in parse_assignments(text, [*data.columns, *compound]).items():
        if name in compound:
            raise Refusal(
                f"{name} has no odds ratio of its own. "
                f"Give the step of a numeric column, as in {numeric[0]}=10."
            )
        if name in data.groups:
            raise Refusal(f"{name} enters as a condition, which holds or not, with no step.")
        if name not in numeric:
            raise Refusal(f"{name} is a category: each level is compared whole, with no step.")
        try:
            step = float(typed)
        except ValueError:
            step = math.nan
        if not STEP_RANGE[0] <= step <= STEP_RANGE[1]:
            raise Refusal(f"A step is a number above 0, as in {name}=10, not “{typed[:50]}”.")
        if step <= 1 and name in data.logged:
            raise Refusal(f"A step multiplies a logged column: {name}=10 is a tenfold rise.")
        if step != 1 and two_values(data, name) == (0, 1):
            raise Refusal(
                f"{name} is only ever 0 or 1, so 1 is compared with 0. Leave it out of per."
            )
        steps.append((name, step))
    return tuple(steps)
