"""Conditions cut a column into groups, within which all values are alike to the model."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Array, Indices
from engine.conditions import write_conditions
from engine.features import Part


def group_numbers(tests: Sequence[Part], values: Array) -> Indices:
    """Give the same number to values that pass and fail the same tests."""
    numbers = np.zeros(len(values), dtype=np.intp)
    for test in tests:
        numbers = np.unique(2 * numbers + test.evaluate(values), return_inverse=True)[1]
    return numbers


def find_groups(tests: Sequence[Part], values: Array) -> dict[str, float]:
    """Return each group's name and its middle value. The one that meets fewest tests is first."""
    numbers = group_numbers(tests, values)
    middles = np.array(
        [np.quantile(values[numbers == n], 0.5, method="lower") for n in np.unique(numbers)]
    )
    passed = np.array([test.evaluate(middles) for test in tests]).T
    order = np.lexsort((middles, passed.sum(axis=1)))
    return {_name(tests, passed, group): float(middles[group]) for group in order}


def _name(tests: Sequence[Part], passed: Array, group: int) -> str:
    """Keep only what tells a group from the others: age>60 needs no "and age>40"."""
    agrees, needed = passed == passed[group], list(range(len(tests)))
    for place in np.argsort(passed[group], kind="stable").tolist():
        rest = [other for other in needed if other != place]
        if rest and agrees[:, rest].all(axis=1).sum() == 1:
            needed = rest
    met = [
        condition if passed[group, place] else condition.opposite
        for place in needed
        if (condition := tests[place].condition)
    ]
    by_side = {condition.operator[0]: condition for condition in met}
    if len(met) == 2 and by_side.keys() == {">", "<"}:  # as in 40<age<=60
        floor = by_side[">"]
        return f"{floor.value}{floor.operator.replace('>', '<')}{by_side['<']}"
    return write_conditions(met)
