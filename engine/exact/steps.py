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


def steps_of(data: Dataset, asked: dict[str, float]) -> list[float]:
    """Return a step for each weight. The intercept and the dummies can only go from 0 to 1."""
    steps = [1.0]
    for index, feature in enumerate(data.features, start=1):
        if feature.name in asked or all(part.level is not None for part in feature.parts):
            steps.append(asked.get(feature.name, 1.0))
        else:
            spread = middle_and_spread(data.train.design[:, index])[1]
            steps.append(readable_step(spread * float(data.scaling.spread[index])))
    return steps


def read_steps(data: Dataset, text: str) -> tuple[tuple[str, float], ...]:
    """Read "gre=100, gpa=0.5". A model with one numeric term also takes the bare number."""
    numeric = [f.name for f in data.features if any(part.level is None for part in f.parts)]
    if not numeric:
        raise Refusal("per is for numeric terms, and this model has only categories. Leave it out.")
    if len(numeric) == 1 and "=" not in text:
        text = f"{numeric[0]}={text}"
    steps = []
    for name, typed in parse_assignments(text, [*numeric, *data.levels]).items():
        if name not in numeric:
            raise Refusal(f"{name} is a category: each level is compared whole, with no step.")
        try:
            step = float(typed)
        except ValueError:
            step = math.nan
        if not STEP_RANGE[0] <= step <= STEP_RANGE[1]:
            raise Refusal(f"A step is a number above 0, as in {name}=10, not “{typed[:50]}”.")
        steps.append((name, step))
    return tuple(steps)
