"""From the target's cells to the labels y: 0 for the reference class, then 1, 2, ..."""

import numpy as np

from engine.arrays import Array, Indices
from engine.errors import Refusal, pick
from engine.recipe import Recipe
from engine.rows import eligible_rows
from engine.table import Column, Table

MAX_CLASSES = 20


def label_rows(
    table: Table, target: Column, rows: Indices, recipe: Recipe
) -> tuple[Indices, tuple[str, ...], tuple[str, ...]]:
    """Number the classes, the reference as 0. Return the labels, outcomes and class names."""
    cells = target.at(rows)
    values = np.unique(cells)
    _check_classes(table, target, values, recipe)
    labels = (cells > values[0]).astype(np.intp) if len(values) == 2 else values.searchsorted(cells)
    outcomes = tuple(target.label(value) for value in values.tolist())
    if table.class_names:
        names = tuple(table.class_names[int(value)] for value in values)
    else:  # a bare number would read badly in a sentence
        names = outcomes if target.is_text else tuple(f"{target.name}={o}" for o in outcomes)
    spellings = {word: index for words in (names, outcomes) for index, word in enumerate(words)}
    offered = spellings if table.class_names else outcomes

    def find(typed: str) -> int:
        return spellings[pick(f"outcome of {target.name} called", typed, offered)]

    if recipe.positive is not None:
        chosen = find(recipe.positive)
        other = names[1 - chosen] if len(names) == 2 else f"not {names[chosen]}"
        return (labels == chosen).astype(np.intp), outcomes, (other, names[chosen])
    if recipe.reference_class is None:
        return labels, outcomes, names
    first = find(recipe.reference_class)
    order = [first, *(index for index in range(len(names)) if index != first)]
    outcomes, names = (tuple(words[index] for index in order) for words in (outcomes, names))
    return np.argsort(order)[labels], outcomes, names


def _check_classes(table: Table, target: Column, values: Array, recipe: Recipe) -> None:
    if len(values) > 2 and (values % 1).any():
        raise Refusal(
            f"{target.name} is a continuous measurement, with {len(values):,} different values. "
            "Logistic regression predicts classes: choose a target such as pass or fail, "
            f"or cut it with a condition, as in {_example_cut(target)}."
        )
    if len(values) > MAX_CLASSES:
        raise Refusal(
            f"{target.name} has {len(values):,} different values, over the limit of "
            f"{MAX_CLASSES} classes. Choose a target with fewer"
            + ("." if target.is_text else f", or cut it, as in {_example_cut(target)}.")
        )
    if len(values) < 2:
        cause = "that is not excluded " if recipe.exclude else "in use "
        value = target.label(values[0])
        raise Refusal(
            f"Only one class is left: every row {cause}has "
            f"{value if table.condition(target.name) else f'{target.name} = {value}'}. "
            "A model needs rows of both outcomes."
        )
    if recipe.exclude:
        wanted = eligible_rows(table, recipe) & ~np.isnan(target.values)
        lost = np.setdiff1d(target.values[wanted], values)
        if len(lost):
            raise Refusal(
                f"That leaves no row with {target.name} = {target.label(lost[0])}. "
                "Keep some rows of every class."
            )


def _example_cut(target: Column) -> str:
    middle = float(np.nanquantile(target.values, 0.5, method="lower"))
    return f"{target.name}>{target.label(middle)}"
