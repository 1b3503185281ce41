"""Made-up data for the races against other libraries."""

import numpy as np

from engine.arrays import Array
from engine.dataset import Dataset, prepare
from engine.model import sigmoid
from engine.recipe import Recipe
from engine.table import Column, Table
from engine.terms import plain_terms

TOLERANCES = [1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-10, 1e-12]  # the loosest first


def problem(rows: int, terms: int, badly_scaled: bool) -> tuple[Array, Array]:
    """Draw correlated columns. Badly scaled ones are off centre, in units from 0.001 to 10,000."""
    random = np.random.default_rng(rows + terms)
    x = random.normal(size=(rows, terms)) + 0.5 * random.normal(size=(rows, 1))
    scores = x @ random.normal(size=terms) * 1.5 / np.sqrt(terms) - 0.5
    y = (random.random(rows) < sigmoid(scores)).astype(float)
    x = (x + 5) * np.logspace(4, -3, terms) if badly_scaled else x
    return np.asfortranarray(x), y  # column after column, as a data frame or an upload holds them


def with_ones(x: Array) -> Array:
    return np.column_stack([np.ones(len(x)), x])


def uploaded(x: Array, y: Array) -> Dataset:
    columns = [Column(f"x{index}", values) for index, values in enumerate(x.T)]
    terms = plain_terms(*(column.name for column in columns))
    recipe = Recipe("benchmark.csv", 1, target="y", terms=terms, standardize=True)
    return prepare(Table((*columns, Column("y", y))), recipe)
