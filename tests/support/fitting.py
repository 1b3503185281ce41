"""Sessions on made-up columns, for the tests of the exact fit."""

import numpy as np

from engine.dataset import prepare
from engine.recipe import Recipe
from engine.session import Session
from engine.table import Column, Table
from engine.terms import parse_terms

HOURS = [0.5, 0.75, 1, 1.25, 1.5, 1.75, 1.75, 2, 2.25, 2.5]
HOURS = np.array([*HOURS, 2.75, 3, 3.25, 3.5, 4, 4.25, 4.5, 4.75, 5, 5.5])
PASSED = np.array([0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 1, 1, 1, 1, 1])


def column(name, cells):
    if not isinstance(cells[0], str):
        return Column(name, np.array(cells, dtype=float))
    levels = sorted(set(map(str, cells)))
    return Column(name, np.array([levels.index(cell) for cell in cells], float), tuple(levels))


def session_on(columns, y, terms=None, standardize=True, **settings):
    """Return an untrained session, as if these columns and the target `y` had been uploaded."""
    table = Table(tuple(column(name, cells) for name, cells in (columns | {"y": y}).items()))
    terms = parse_terms(terms or ", ".join(columns), table.names)
    recipe = Recipe("made.csv", 1, target="y", terms=terms, standardize=standardize, **settings)
    data = prepare(table, recipe)
    return Session(data, data.zero_weights())


def random_problem(random, rows, terms, classes=2, strength=1.0):
    """Draw columns, and labels from a true softmax model of them. Every class occurs."""
    x = random.normal(size=(rows, terms))
    scores = strength * x @ random.normal(size=(terms, classes)) / np.sqrt(terms)
    y = (scores + random.gumbel(size=scores.shape)).argmax(axis=1)
    y[:classes] = np.arange(classes)
    return x, y


def named(x):
    return {f"x{index}": values for index, values in enumerate(x.T)}


def counted(names, cells, **settings):
    """Return a session on a table of counts: (events, rows) for each value, or tuple of values."""
    keys = [key if isinstance(key, tuple) else (key,) for key in cells]
    rows = [key for key, (_, size) in zip(keys, cells.values(), strict=True) for _ in range(size)]
    y = [int(row < events) for events, size in cells.values() for row in range(size)]
    return session_on(dict(zip(names.split(), zip(*rows, strict=True), strict=True)), y, **settings)


def u_shape(sign=1, turn=42):
    """Draw ages, and an outcome that is rarest at `turn`, or with sign -1 commonest."""
    random = np.random.default_rng(0)
    age = random.integers(18, 81, 500).astype(float)
    return age, (sign * (((age - turn) / 16) ** 2 - 1.5) > random.logistic(size=500)).astype(int)
