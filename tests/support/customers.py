"""A made-up table of any size, with a column of each common kind."""

import csv
import io
from dataclasses import dataclass

import numpy as np

COLUMNS = ("bought", "age", "income", "region", "rating")


@dataclass(frozen=True)
class Customers:
    rows: int
    columns: int = len(COLUMNS)  # the further ones are noise
    padding: str = ""  # it lengthens every name and label
    seed: int | None = None  # without one, nothing can be tuned to the rows

    def name(self, word):
        return word + self.padding

    def file(self, name="customers.csv"):
        random, rows = np.random.default_rng(self.seed), self.rows
        age, income = random.normal(40, 12, rows), random.lognormal(10, 0.5, rows)
        region = random.choice(["north", "south", "east", "west"], rows)
        bought = random.logistic(size=rows) < (age - 40) / 15 + (region == "east") - income / 50_000
        noise = random.normal(size=(self.columns - len(COLUMNS), rows)).round(2)
        columns = [
            map(self.name, np.where(bought, "yes", "no").tolist()),
            age.round(1).tolist(),
            income.round(2).tolist(),
            map(self.name, region.tolist()),
            random.integers(1, 4, rows).tolist(),
            *noise.tolist(),
        ]
        names = map(self.name, [*COLUMNS, *(f"score{n}" for n in range(len(noise)))])
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([names, *zip(*columns, strict=True)])
        return name, text.getvalue().encode()

    def unclear_file(self):
        """Its amounts, such as 1.107, may have a decimal point or a mark for thousands."""
        lines = [f"{n}.{100 + 7 * n};{n % 3 % 2}" for n in range(1, 40)]
        header = f"{self.name('amount')};{self.name('bought')}"
        return "unclear.csv", "\n".join([header, *lines]).encode()
