"""The built-in datasets. data/README.md says where each file comes from."""

import csv
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

from engine.clouds import CENTRES, cloud
from engine.dataset import Dataset, prepare
from engine.recipe import Recipe
from engine.table import Column, Table
from engine.terms import plain_terms


@dataclass(frozen=True)
class BuiltIn:
    """A dataset, and the model that it starts with."""

    about: str
    target: str = "class"
    columns: tuple[str, ...] = ("x", "y")
    class_names: tuple[str, ...] = ()
    standardize: bool = False
    credit: str = ""


_TUMOURS = BuiltIn("", "malignant", ("size",), ("benign", "malignant"))
PIXELS = tuple(f"pixel_{row}_{column}" for row in range(8) for column in range(8))

CATALOGUE = {
    "separable": BuiltIn("two clouds that a line can split"),
    "overlap": BuiltIn("two clouds that mix, so some errors are unavoidable"),
    "xor": BuiltIn("pink in two opposite corners"),
    "rings": BuiltIn("a pink ring round a blue centre"),
    "imbalanced": BuiltIn("180 blue points and only 20 pink"),
    "hours": BuiltIn(
        "hours of study and exam results of 20 students",
        "passed",
        ("hours",),
        ("fail", "pass"),
        credit="Wikipedia, “Logistic regression”",
    ),
    "tumours": replace(_TUMOURS, about="six made-up tumours, malignant from size 3"),
    "tumours-outliers": replace(_TUMOURS, about="the six tumours and two very large ones"),
    "cancer": BuiltIn(
        "30 measurements of 569 breast tumours",
        "malignant",
        ("worst concave points",),
        ("benign", "malignant"),
        standardize=True,
        credit="Wolberg, Mangasarian, Street and Street, UCI, CC BY 4.0",
    ),
    "admissions": BuiltIn(
        "4,526 applicants to six departments at Berkeley in 1973",
        "admitted",
        ("sex",),
        ("rejected", "admitted"),
        credit="Bickel, Hammel and O'Connell, Science, 1975",
    ),
    "penguins": BuiltIn(
        "three species of penguin",
        "species",
        ("bill_length_mm", "flipper_length_mm"),
        standardize=True,
        credit="Horst, Hill and Gorman, CC0",
    ),
    "digits": BuiltIn(
        "1,797 handwritten digits of 8×8 pixels",
        "digit",
        PIXELS,
        tuple("0123456789"),
        standardize=True,
        credit="Alpaydin and Kaynak, UCI, CC BY 4.0",
    ),
}


def starting_recipe(name: str, noise: float, seed: int) -> Recipe:
    built_in = CATALOGUE[name]
    return Recipe(
        source=name,
        noise=noise,
        seed=seed,
        target=built_in.target,
        terms=plain_terms(*built_in.columns),
        standardize=built_in.standardize,
    )


@lru_cache(maxsize=64)
def load(recipe: Recipe) -> Dataset:
    """Prepare the built-in data that a recipe names."""
    if recipe.source in CENTRES:
        return prepare(cloud(recipe.source, recipe.noise, recipe.cloud_seed), recipe)
    return prepare(_read(recipe.source), recipe)


@cache
def _read(name: str) -> Table:
    header, *rows = csv.reader((files("engine") / "data" / f"{name}.csv").read_text().splitlines())
    if header[-1] == "count":  # each line stands for that many rows
        header, rows = header[:-1], [cells for *cells, count in rows for _ in range(int(count))]
    columns = map(_column, header, zip(*rows, strict=True))
    return Table(tuple(columns), CATALOGUE[name].class_names)


def _column(name: str, cells: tuple[str, ...]) -> Column:
    levels = sorted({cell for cell in cells if cell.isalpha()})
    read = levels.index if levels else float
    return Column(name, np.array([read(c) if c else np.nan for c in cells], float), tuple(levels))
